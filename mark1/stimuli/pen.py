"""A round pen, which inks paths onto cards."""

import numpy as np
from numpy.typing import NDArray

from mark1.hardware.compiled import kernel, subroutine

CARD = 48  # pixels a side
_DRAWING = 36  # pixels along a drawing's longer side


def draw(
    paths: NDArray[np.float32], down: NDArray[np.bool_], pens: NDArray[np.float64]
) -> NDArray[np.uint8]:
    """A card for each path, fitted to it, in black on white.

    `paths` is (cards, lines, points, 2), and only the lines with the pen `down` are drawn.
    A pen's width is a share of the drawing's longer side.
    """
    paper = np.full((len(paths), CARD, CARD), 255, np.uint8)
    _draw(np.ascontiguousarray(paths), np.ascontiguousarray(down), pens, paper)
    return paper


@kernel
def _draw(
    paths: NDArray[np.float32],
    down: NDArray[np.bool_],
    pens: NDArray[np.float64],
    paper: NDArray[np.uint8],
) -> None:
    cards, lines, points, _ = paths.shape
    for card in range(cards):
        path = paths[card]
        left = top = np.inf
        right = bottom = -np.inf
        for line in range(lines):
            for point in range(points if down[card, line] else 0):
                x, y = path[line, point, 0], path[line, point, 1]
                left, right, top, bottom = min(left, x), max(right, x), min(top, y), max(bottom, y)
        zoom = _DRAWING / max(right - left, bottom - top)
        x0, y0 = (CARD - 1 - zoom * (left + right)) / 2, (CARD - 1 - zoom * (top + bottom)) / 2
        for line in range(lines):
            for point in range(1, points if down[card, line] else 0):
                ax, ay = x0 + zoom * path[line, point - 1, 0], y0 + zoom * path[line, point - 1, 1]
                bx, by = x0 + zoom * path[line, point, 0], y0 + zoom * path[line, point, 1]
                _segment(paper[card], ax, ay, bx, by, _DRAWING * pens[card] / 2)


@subroutine
def _segment(
    paper: NDArray[np.uint8], ax: float, ay: float, bx: float, by: float, radius: float
) -> None:
    """Darken the pixels near a straight line, with an edge one pixel soft."""
    dx, dy, reach = bx - ax, by - ay, radius + 0.5
    scale = 1 / (dx * dx + dy * dy + 1e-9)
    top, bottom = max(0, int(min(ay, by) - reach + 1)), min(CARD, int(max(ay, by) + reach + 1))
    left, right = max(0, int(min(ax, bx) - reach + 1)), min(CARD, int(max(ax, bx) + reach + 1))
    for y in range(top, bottom):
        for x in range(left, right):
            along = min(1.0, max(0.0, ((x - ax) * dx + (y - ay) * dy) * scale))
            away = np.sqrt((x - ax - along * dx) ** 2 + (y - ay - along * dy) ** 2)
            paper[y, x] = min(paper[y, x], int(255 * min(1.0, max(0.0, away + 1 - reach))))
