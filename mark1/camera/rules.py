"""Removing the lines that are not writing: ruled paper, underlines, tables and boxes."""

from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from mark1.camera.filters import Ink, Mask, highest, lowest, pen_width, quantile, shrunk
from mark1.camera.marks import SOLID_INK, Marks

SMALLEST = 48  # pixels: a narrower picture has no room for rules
DARKER = 1.25  # a stroke this many times as deep as a rule is told from it
PALE_RULE = 1.8  # where rules are few, the pen must be this many times as deep as they are
LONG = 3  # times the height of the writing: a straight line as long as this is no stroke


def without_rules(depth: Ink, floor: int, height: float = 0) -> Ink:
    """Rub out thin straight lines, and keep the strokes that cross them.

    If the `height` of the writing is known, a rule is any line much longer than a character.
    Otherwise it must run right across the paper. `depth` itself is returned if there are none.
    """
    if min(depth.shape) < SMALLEST:
        return depth
    piece, way = max(12, round(1.3 * height) or max(depth.shape) // 14), _direction(depth, floor)
    across, rows = _lines(depth, floor, way, piece, height)
    down, columns = _lines(depth.T, floor, way.conjugate(), piece, height)
    if not height and max(len(rows), len(columns)) < 4:
        # A drawing that is cropped to its box has a few such lines too, but none is paler than it.
        palest_stroke = quantile(depth, 0.998) / PALE_RULE
        across, down = across * (across < palest_stroke), down * (down < palest_stroke)
    longest = max(across.any(axis=0).sum(), down.any(axis=0).sum())
    if longest <= (height or 0.4 * max(depth.shape)):
        return depth
    rest = _rub_out(_rub_out(depth, across, floor, way), down.T, floor, way * 1j)
    # Where a rule is darker than usual, or meets another, scraps are left that never leave it.
    ruled, marks = highest(np.maximum(across, down.T), 3), Marks(rest > 2 * floor)
    strokes = np.where(ruled, lowest(rest, 1) > np.float32(DARKER) * ruled + floor, rest)
    scraps = ~marks.overlapping(strokes > 0)
    return np.where(highest(marks.pixels(scraps), 1) & (ruled > 0), 0, rest)


def _direction(depth: Ink, floor: int) -> complex:
    """Return the direction within 45 degrees of level that most edges run along or across."""
    small = cv2.GaussianBlur(shrunk(np.minimum(depth, min(255, 3 * floor)), 600), (5, 5), 0)
    across, down = cv2.spatialGradient(small)
    slopes = (across + np.complex64(1j) * down)[::2, ::2]
    # The fourth power makes directions that are a right angle apart count as the same.
    return complex(np.exp(1j * np.angle(np.square(np.square(slopes)).sum()) / 4))


def _line(way: complex, reach: int) -> Ink:
    """Make a kernel that runs in this direction, for `reach` pixels on each side of its middle."""
    x, y = round(reach * way.real), round(reach * way.imag)
    kernel = np.zeros((2 * abs(y) + 1, 2 * abs(x) + 1), np.uint8)
    return cv2.line(kernel, (abs(x) - x, abs(y) - y), (abs(x) + x, abs(y) + y), 1)


def _lines(
    depth: Ink, floor: int, way: complex, piece: int, height: float
) -> tuple[Ink, list[int]]:
    """Find the rules that run across in this direction, in straight pieces of length `piece`.

    Return their depth at each pixel, and a list with the depth of each rule.
    """
    # Thickening a line lets it waver, and leaves the gaps between letters open.
    thickened = cv2.dilate(depth, _line(way * 1j, 1 + piece // 40))
    straight = cv2.morphologyEx(thickened, cv2.MORPH_OPEN, _line(way, piece // 2))
    marks = Marks(straight > floor // 2)
    is_long = marks.width >= (LONG * height or 0.8 * depth.shape[1])
    # A rule that cuts a corner or runs into a shadow is shorter, but is no darker than the others.
    is_short = ~is_long & (marks.contact > 0) & (marks.width > piece)
    ruled = np.zeros_like(straight)
    levels: list[int] = []
    for n in *np.flatnonzero(is_long), *np.flatnonzero(is_short):
        box = np.s_[marks.top[n] : marks.bottom[n], marks.left[n] : marks.right[n]]
        own = marks.numbers[box] == n + 1
        # A stroke may lie along most of a rule, so the rule is measured where it is faintest.
        faint, usual = np.quantile((thickened[box] * own).max(axis=0), (0.15, 0.5))
        level = round(min(usual, 1.15 * faint + floor / 2))
        # A rule is thin, and has no gaps. A row of small letters is broad, and has many.
        is_thin = np.quantile(own.sum(axis=0), 0.15) < max(10, piece / 3)
        is_alike = is_long[n] or (len(levels) > 3 and level < DARKER * max(levels))
        if is_thin and is_alike and quantile(straight[box][own], 0.5) > 0.4 * level:
            levels.append(level)
            ruled[box][own] = level
    return ruled, levels


def _rub_out(depth: Ink, ruled: Ink, floor: int, way: complex) -> Ink:
    """Remove what is no deeper than the rules, and mend the strokes that crossed them."""
    ruled = highest(ruled, 1)
    near = ruled > 0
    darker = near & (depth > np.float32(DARKER) * ruled + floor / 2)
    rest = depth * (~near | darker)
    gap = _line(way * 1j, round(pen_width(near) * 0.6) + 1)
    bridged = cv2.morphologyEx(cv2.dilate(rest, _line(way, 1)), cv2.MORPH_CLOSE, gap)
    # A darker stroke needs no mending, which would only give it burrs.
    return np.where(highest(darker, 2), rest, np.minimum(bridged, depth))


def without_boxes(depth: Ink, ink: Ink) -> Ink:
    """Rub out the boxes of a form and the cells of a table, or return `depth` if there are none.

    A rectangular hole in the ink is a box if it, or another of its height, has writing inside.
    """
    solid = ink >= SOLID_INK
    holes, heights = [], []
    contours, _ = cv2.findContours(solid.view(np.uint8), cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)
    for contour in contours:
        hull = cv2.convexHull(contour)
        sides = cv2.minAreaRect(hull)[1]
        is_hole = cv2.contourArea(contour, oriented=True) > 0.5 * sides[0] * sides[1]
        if is_hole and min(sides) > 16 and cv2.contourArea(hull) > 0.88 * sides[0] * sides[1]:
            left, top, width, height = cv2.boundingRect(hull)
            holes.append((hull, height))
            inside = _filled((height, width), [hull - (left, top)])
            inside = lowest(inside, 2 + int(min(sides)) // 10)
            written = solid[top : top + height, left : left + width] & inside
            if written.any(axis=1).sum() > 0.15 * height:
                heights.append(height)
    boxes = [hull for hull, height in holes if np.isclose(heights, height, rtol=0.2).any()]
    if not boxes:
        return depth
    inside = _filled(depth.shape, boxes)
    marks = Marks(solid)
    lines = marks.pixels(marks.overlapping(highest(inside, 1) & ~inside))
    width = round(pen_width(lines))
    # Writing that touches a box keeps whatever reaches well inside it.
    kept = highest(solid & lowest(inside, 2 + width), 2 + width) & lowest(inside, 1)
    walls = highest(lines & highest(inside, 2 * width + 2), 2)
    return np.where(walls & ~kept, 0, depth)


def _filled(shape: tuple[int, ...], outlines: list[NDArray[Any]]) -> Mask:
    """Return a mask of what lies inside any of these convex outlines."""
    mask = np.zeros(shape, np.uint8)
    for outline in outlines:
        cv2.fillConvexPoly(mask, outline, 1)
    return cv2.polylines(mask, outlines, True, 0) > 0
