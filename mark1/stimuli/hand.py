"""A simulated hand, which writes a form a little differently every time.

A form is written as points `x,y` in a box from 0,0 (top left) to 10,10:

    0,10 5,0! 10,10 | 2,{6/7} 8,6

The pen curves smoothly through the points, turns a corner at `!` and lifts at `|`.
Braces hold alternatives, of which each card takes one.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import product
from math import log

import numpy as np
from numpy.typing import NDArray

from mark1.stimuli.pen import draw

Floats = NDArray[np.float32]
Flags = NDArray[np.bool_]
# Random errors of a given size, with a first axis of cards and then the given shape.
Stray = Callable[..., Floats]

_BATCH = 1000  # cards at a time

# Cubic Hermite weights, which turn two points and their tangents into five straight pieces.
_T = np.linspace(0, 1, 6, dtype=np.float32)
_CURVE = np.stack(
    [(1 + 2 * _T) * (1 - _T) ** 2, _T * (1 - _T) ** 2, _T**2 * (3 - 2 * _T), _T**2 * (_T - 1)], 1
)


@dataclass(frozen=True)
class Hand:
    """A style of writing. From `stretch` on, standard deviations, as a share of the box."""

    width: float = 0.75  # of the box, against its height
    lean: float = 0  # the usual slant, to the right
    pen: tuple[float, float] = (0.1, 0.1)  # thinnest and thickest
    stretch: float = 0  # of the width, on a log scale
    slant: float = 0
    turn: float = 0  # in radians
    tumble: float = 0  # the share of cards that lie at any angle at all
    warp: float = 0  # of the whole form, so that joints hold
    aim: float = 0  # at each point
    drift: float = 0  # of each stroke
    overshoot: float = 0  # past the end of a stroke, or short of it
    bow: float = 0  # of the pen's heading at each point, in radians
    rounding: float = 0  # of corners, where 1 is no corner at all


def write(
    forms: Sequence[str], cards: int, hand: Hand, rng: np.random.Generator
) -> NDArray[np.uint8]:
    """Cards in black on white, each showing one of the forms."""
    groups = [_variants(form) for form in forms]
    odds = [1 / len(groups) / len(group) for group in groups for _ in group]
    table = _table([variant for group in groups for variant in group])
    return np.concatenate(
        [
            _copy(table[rng.choice(len(table), min(_BATCH, cards - done), p=odds)], hand, rng)
            for done in range(0, cards, _BATCH)
        ]
    )


def _copy(forms: Floats, hand: Hand, rng: np.random.Generator) -> NDArray[np.uint8]:
    """A card for each of these rows of `_table`."""
    cards = len(forms)
    points = np.asarray(forms[..., :2] / 10 - 0.5, np.float32)
    corner, down = forms[..., 2:3] > 0, forms[..., 3:] > 0
    # Some writers are neat and some are hasty.
    haste = rng.uniform(0.3, 1.5, (cards, 1, 1)).astype(np.float32)

    def stray(by: float, *shape: int) -> Floats:
        # Without its tails, which would make some cards illegible.
        normal = rng.standard_normal((cards, *shape), np.float32).clip(-1.8, 1.8)
        return np.asarray(normal * haste * by, np.float32)

    path = _trace(_miss(points, down, hand, stray), corner, down, hand, stray)
    tumbled = (rng.random(cards) < hand.tumble) * rng.uniform(0, 2 * np.pi, cards)
    path = _distort(path, tumbled.astype(np.float32)[:, None, None], hand, stray)
    return draw(path, down[..., 0], np.exp(rng.uniform(log(hand.pen[0]), log(hand.pen[1]), cards)))


def _variants(form: str) -> list[str]:
    pieces = [piece.split("/") for piece in re.split("[{}]", form)]
    return ["".join(choice) for choice in product(*pieces)]


def _table(forms: list[str]) -> Floats:
    """For each form and point: x, y, whether it is a corner, and whether the pen stays down."""
    rows = []
    for form in forms:
        row = []
        for stroke in form.split("|"):
            words = stroke.split()
            for number, word in enumerate(words, 1):
                x, y = word.rstrip("!").split(",")
                row.append((float(x), float(y), word.endswith("!"), number < len(words)))
        rows.append(row)
    longest = max(map(len, rows))
    return np.array([row + row[-1:] * (longest - len(row)) for row in rows], np.float32)


def _next(values: Floats) -> Floats:
    return np.roll(values, -1, axis=1)


def _unit(vectors: Floats) -> Floats:
    return vectors / (_length(vectors) + np.float32(1e-6))


def _length(vectors: Floats) -> Floats:
    return np.hypot(vectors[..., :1], vectors[..., 1:])


def _miss(points: Floats, down: Flags, hand: Hand, stray: Stray) -> Floats:
    """Where the pen really goes: near each point, and past or short of each stroke's ends."""
    count = points.shape[1]
    starts = ~np.roll(down, 1, axis=1)
    ahead = _unit(_next(points) - points) * down
    outwards = np.roll(ahead, 1, axis=1) * ~down - ahead * starts
    drift = np.take_along_axis(stray(hand.drift, count, 2), starts.cumsum(axis=1) - 1, axis=1)
    return points + drift + stray(hand.aim, count, 2) + outwards * stray(hand.overshoot, count, 1)


def _trace(points: Floats, corner: Flags, down: Flags, hand: Hand, stray: Stray) -> Floats:
    """The curve from each point to the next, as (cards, points, steps, 2)."""
    count = points.shape[1]
    chord = (_next(points) - points) * down
    ahead, length = _unit(chord), _length(chord)
    behind = np.roll(ahead, 1, axis=1)
    smooth = np.where(corner, abs(stray(hand.rounding, count, 1)).clip(max=1), 1)
    through = smooth * _unit(ahead + behind)
    leaving = through + (1 - smooth) * ahead + stray(hand.bow, count, 2)
    arriving = through + (1 - smooth) * behind + stray(hand.bow, count, 2)
    return _CURVE @ np.stack([points, leaving * length, _next(points), _next(arriving) * length], 2)


def _distort(path: Floats, angle: Floats, hand: Hand, stray: Stray) -> Floats:
    """Warp, stretch, slant and turn the whole form."""
    x, y = path[..., 0], path[..., 1]
    waves = [np.cos(np.pi * x), np.cos(np.pi * y), 3 * x * y]
    x, y = (axis + sum(stray(hand.warp, 1, 1) * wave for wave in waves) for axis in (x, y))
    # Much past seven to one, the retina would show any outline as one bar.
    x = x * hand.width * np.exp(stray(hand.stretch, 1, 1).clip(-2, 2))
    x -= y * (hand.lean + stray(hand.slant, 1, 1))
    angle = angle + stray(hand.turn, 1, 1)
    cos, sin = np.cos(angle), np.sin(angle)
    return np.stack([x * cos - y * sin, x * sin + y * cos], -1)
