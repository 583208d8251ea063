"""A round pen, which inks paths onto cards."""

import math

import numpy as np
from numpy.typing import NDArray

from mark1 import speed

Floats = NDArray[np.float32]

CARD = 40  # pixels a side
_DRAWING = 32  # pixels along a drawing's longer side


def draw(path: NDArray[np.complex64], down: NDArray[np.bool_], pens: Floats) -> NDArray[np.uint8]:
    """Return a card for each path, with the path fitted to it and drawn in black on white.

    `path` is (cards, points), as x + iy, and `down` says from which points the pen goes on to the
    next. `pens` has the width at each point, as a share of the drawing's longer side.
    """
    xy = np.array([path.real, path.imag])
    low, high = xy.min(axis=2, keepdims=True), xy.max(axis=2, keepdims=True)
    x, y = (xy - (low + high) / 2) * (_DRAWING / (high - low).max(axis=0)) + (CARD - 1) / 2
    card, point = np.nonzero(down)
    ends = np.array([x[card, point], y[card, point], x[card, point + 1], y[card, point + 1]])
    reach = np.float32(_DRAWING / 2) * pens[card, point] + 0.5  # the edge is one pixel soft
    corners = np.minimum(ends[:2], ends[2:]) - reach, np.maximum(ends[:2], ends[2:]) + reach
    boxes = (np.vstack(corners) + 1).clip(0, CARD).astype(np.uint32)
    paper = np.full((len(down), CARD, CARD), 255, np.uint8)
    speed.for_job(math.inf)(_ink)(paper, card.copy(), ends, reach, boxes)
    return paper


def _ink(
    paper: NDArray[np.uint8],
    cards: NDArray[np.intp],
    ends: Floats,
    reach: Floats,
    boxes: NDArray[np.uint32],
) -> None:
    """Darken the pixels within reach of each straight line, which all lie in its box."""
    zero, one, white = np.float32(0), np.float32(1), np.float32(255)
    for line in range(len(cards)):
        ax, ay = ends[0, line], ends[1, line]
        dx, dy = ends[2, line] - ax, ends[3, line] - ay
        scale = one / (dx * dx + dy * dy + np.float32(1e-9))
        for row in range(boxes[1, line], boxes[3, line]):
            for column in range(boxes[0, line], boxes[2, line]):
                x, y = np.float32(column) - ax, np.float32(row) - ay
                along = min(one, max(zero, (x * dx + y * dy) * scale))
                x, y = x - along * dx, y - along * dy
                tone = white * max(zero, np.sqrt(x * x + y * y) + one - reach[line])
                paper[cards[line], row, column] = min(paper[cards[line], row, column], tone)
