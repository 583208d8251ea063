"""A simulated hand, which writes a form a little differently every time.

A form is written as points `x,y` in a box from 0,0 (top left) to 10,10:

    0,10 5,0! 10,10 | 2,{6/7} 8,6

The pen curves smoothly through the points, turns a corner at `!` and lifts at `|`.
Braces hold alternatives, of which each card takes one.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np
from numpy.typing import NDArray

from mark1.hardware.compiled import kernel

CARD = 48  # pixels a side
_STEPS = 5  # straight pieces from one point to the next

Floats = NDArray[np.float32]


@dataclass(frozen=True)
class Hand:
    """How far a writer strays: standard deviations, with lengths as a share of the height."""

    width: float = 0.75  # the box's usual width
    stretch: float = 0.22  # of that width, on a log scale
    slant: float = 0.18
    turn: float = 0.09  # radians
    warp: float = 0.05  # of the whole form, so that joints hold
    aim: float = 0.03  # at each point
    drift: float = 0.025  # of each stroke
    overshoot: float = 0.06  # past the end of a stroke, or short of it
    bow: float = 0.2  # of a line that was meant to be straight, in radians
    rounding: float = 0.4  # of corners
    pen: tuple[float, float] = (0.04, 0.16)  # thinnest and thickest


def write(
    forms: Sequence[str], cards: int, hand: Hand, rng: np.random.Generator
) -> NDArray[np.uint8]:
    """Cards in black on white, each showing one of the forms."""
    variants = [_variants(form) for form in forms]
    odds = [1 / len(forms) / len(group) for group in variants for _ in group]
    table = _table([variant for group in variants for variant in group])
    chosen = table[rng.choice(len(table), cards, p=odds)]
    points, corner, down = chosen[..., :2] / 10 - 0.5, chosen[..., 2] > 0, chosen[..., 3] > 0

    # Some writers are neat and some are hasty.
    haste = rng.uniform(0.4, 1.5, (cards, 1, 1)).astype(np.float32)

    def stray(by: float, *shape: int) -> Floats:
        return rng.standard_normal((cards, *shape), np.float32) * haste * np.float32(by)

    path = _trace(points, corner, down, hand, stray)
    path = _distort(path, hand, stray)
    pens = np.exp(rng.uniform(*np.log(hand.pen), cards)).astype(np.float32)
    paper = np.full((cards, CARD, CARD), 255, np.uint8)
    _ink(np.ascontiguousarray(path), np.ascontiguousarray(down), pens, paper)
    return paper


def _variants(form: str) -> list[str]:
    pieces = [piece.split("/") for piece in re.split("[{}]", form)]
    return ["".join(choice) for choice in product(*pieces)]


def _table(forms: list[str]) -> Floats:
    """For each form and point: x, y, is it a corner, does the pen stay down after it."""
    rows = []
    for form in forms:
        row = []
        for stroke in form.split("|"):
            words = stroke.split()
            for left, word in enumerate(words, 1 - len(words)):
                x, y = word.rstrip("!").split(",")
                row.append((float(x), float(y), word.endswith("!"), left != 0))
        rows.append(row)
    longest = max(map(len, rows))
    return np.array([row + row[-1:] * (longest - len(row)) for row in rows], np.float32)


def _trace(points, corner, down, hand, stray):  # type: ignore[no-untyped-def]
    """The pen's path (cards, points, steps, 2), from each point to the next."""
    count = points.shape[1]
    arrives = np.roll(down, 1, axis=1)
    stroke = np.cumsum(~arrives, axis=1) - 1
    points = points + stray(hand.aim, count, 2)
    points += np.take_along_axis(stray(hand.drift, count, 2), stroke[..., None], axis=1)

    def chords():  # type: ignore[no-untyped-def]
        ahead = (np.roll(points, -1, axis=1) - points) * down[..., None]
        length = np.linalg.norm(ahead, axis=2, keepdims=True)
        return ahead / (length + 1e-6), length

    ahead, length = chords()
    outwards = np.roll(ahead, 1, axis=1) * ~down[..., None] - ahead * ~arrives[..., None]
    points += outwards * stray(hand.overshoot, count, 1)
    ahead, length = chords()
    behind = np.roll(ahead, 1, axis=1)
    through = ahead + behind
    through /= np.linalg.norm(through, axis=2, keepdims=True) + 1e-6
    smooth = np.where(corner[..., None], np.abs(stray(hand.rounding, count, 1)).clip(0, 1), 1)
    leaving = smooth * through + (1 - smooth) * ahead + stray(hand.bow, count, 2)
    entering = smooth * through + (1 - smooth) * behind + stray(hand.bow, count, 2)
    knots = [points, leaving * length, np.roll(points, -1, 1), np.roll(entering, -1, 1) * length]
    t = np.linspace(0, 1, _STEPS + 1, dtype=np.float32)
    hermite = [(1 + 2 * t) * (1 - t) ** 2, t * (1 - t) ** 2, t * t * (3 - 2 * t), t * t * (t - 1)]
    return np.stack(hermite, 1) @ np.stack(knots, 2)


def _distort(path, hand, stray):  # type: ignore[no-untyped-def]
    x, y = path[..., 0], path[..., 1]
    waves = [np.cos(np.pi * x), np.cos(np.pi * y), 3 * x * y]
    dx = sum(stray(hand.warp, 1, 1) * wave for wave in waves)
    dy = sum(stray(hand.warp, 1, 1) * wave for wave in waves)
    x, y = (x + dx) * hand.width * np.exp(stray(hand.stretch, 1, 1)), y + dy
    x = x - y * stray(hand.slant, 1, 1)
    turn = stray(hand.turn, 1, 1)
    return np.stack([x * np.cos(turn) - y * np.sin(turn), x * np.sin(turn) + y * np.cos(turn)], -1).astype(np.float32)


@kernel
def _ink(path: Floats, down: NDArray[np.bool_], pens: Floats, paper: NDArray[np.uint8]) -> None:
    """Fit each path on its card and draw it with a round pen."""
    for card in range(len(paper)):
        left = top = np.inf
        right = bottom = -np.inf
        for point in range(path.shape[1]):
            if down[card, point]:
                for step in range(_STEPS + 1):
                    x, y = path[card, point, step, 0], path[card, point, step, 1]
                    left, right = min(left, x), max(right, x)
                    top, bottom = min(top, y), max(bottom, y)
        zoom = 0.7 * CARD / max(right - left, bottom - top)
        x0, y0 = (CARD - 1 - zoom * (left + right)) / 2, (CARD - 1 - zoom * (top + bottom)) / 2
        reach = 0.35 * CARD * pens[card] + 0.5
        for point in range(path.shape[1]):
            if down[card, point]:
                line = path[card, point]
                for step in range(_STEPS):
                    ax, ay = x0 + zoom * line[step, 0], y0 + zoom * line[step, 1]
                    bx, by = x0 + zoom * line[step + 1, 0], y0 + zoom * line[step + 1, 1]
                    _line(paper[card], ax, ay, bx, by, reach)


@kernel
def _line(
    paper: NDArray[np.uint8], ax: float, ay: float, bx: float, by: float, reach: float
) -> None:
    dx, dy = bx - ax, by - ay
    scale = 1 / (dx * dx + dy * dy + 1e-9)
    for y in range(max(0, int(min(ay, by) - reach) + 1), min(CARD, int(max(ay, by) + reach) + 1)):
        for x in range(
            max(0, int(min(ax, bx) - reach) + 1), min(CARD, int(max(ax, bx) + reach) + 1)
        ):
            along = min(1.0, max(0.0, ((x - ax) * dx + (y - ay) * dy) * scale))
            away = np.sqrt((x - ax - along * dx) ** 2 + (y - ay - along * dy) ** 2)
            paper[y, x] = min(paper[y, x], int(255 * min(1.0, max(0.0, away + 1 - reach))))
