"""Finding the paper: the sheet is cut out from the desk or margin round it, and set straight."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from mark1.camera.filters import Grey, Mask, closed, highest, lowest, quantile, rim, shrunk
from mark1.camera.marks import Marks

SURVEY = 320  # pixels: a photo is searched at this size
SMALLEST = 100  # pixels: a shorter picture has no room for a desk
RIPPLE = 10  # grey levels by which JPEG disturbs a plain ground
STROKE = 20  # grey levels: the least that a stroke differs from its paper


class Paper(NamedTuple):
    """The part of a picture that holds the paper."""

    grey: Grey
    to_picture: NDArray[np.float64]  # a 2 x 3 matrix, from these pixels to the picture's
    on_paper: Mask | None = None  # the corners of a torn or tilted sheet still show the desk


def find_paper(grey: Grey, is_page: bool) -> Paper:
    """Cut the paper out of a picture. If it fills the picture, the whole picture is returned."""
    left, top, width, height = _inside_margin(grey)
    grey = grey[top : top + height, left : left + width]
    outline = _outline(grey, is_page) if max(grey.shape) >= SMALLEST else None
    if outline is None:
        return Paper(grey, np.array([[1.0, 0, left], [0, 1, top]]))
    middle, sides, degrees = cv2.minAreaRect(outline)
    quarters = round(degrees / 90)
    width, height = (int(side) + 1 for side in np.roll(sides, quarters))
    to_sheet = cv2.getRotationMatrix2D(middle, degrees - 90 * quarters, 1)
    to_sheet[:, 2] += np.array([width, height]) / 2 - middle
    corners = cv2.transform(outline, to_sheet).astype(np.int32)
    on_paper = cv2.fillConvexPoly(np.zeros((height, width), np.uint8), corners, 1) > 0
    grey = cv2.warpAffine(grey, to_sheet, (width, height), flags=cv2.INTER_CUBIC)
    grey[~on_paper] = quantile(grey[on_paper], 0.5)
    to_picture = cv2.invertAffineTransform(to_sheet) + np.array([[0, 0, left], [0, 0, top]])
    return Paper(grey, to_picture, on_paper)


def _inside_margin(grey: Grey) -> tuple[int, int, int, int]:
    """Return the left, top, width and height of a photo that was pasted on a plain ground."""
    whole = 0, 0, grey.shape[1], grey.shape[0]
    covered = cv2.absdiff(grey, np.full_like(grey, grey[0, 0])) > RIPPLE
    rows, columns = (np.flatnonzero(covered.mean(axis) > 0.25) for axis in (1, 0))
    if min(len(rows), len(columns)) < 16 or np.ptp(grey[[0, 0, -1, -1], [0, -1, 0, -1]]) > RIPPLE:
        return whole
    blur = 1 + min(grey.shape) // 100
    top, bottom, left, right = (
        rows[0] + blur,
        rows[-1] - blur,
        columns[0] + blur,
        columns[-1] - blur,
    )
    inside = np.s_[top : bottom + 1, left : right + 1]
    if (
        covered[inside].mean() < 0.98
        or len(rows) * len(columns) > 0.85 * grey.size
        or not _has_strokes(shrunk(grey[inside], 64))
    ):
        return whole  # a drawing, or a filled rectangle
    return left, top, right + 1 - left, bottom + 1 - top


def _has_strokes(grey: Grey) -> bool:
    """Say whether thin marks stand out from their surroundings, away from the border."""
    strokes = cv2.absdiff(grey, cv2.medianBlur(grey, 11)) > STROKE / 2
    return bool(np.count_nonzero(strokes[9:-9, 9:-9]) > max(16, np.count_nonzero(strokes) / 2))


def _outline(grey: Grey, is_page: bool) -> NDArray[Any] | None:
    """Return the corners of the smooth region that is most like a sheet on a desk, if any is."""
    small = cv2.GaussianBlur(shrunk(grey, SURVEY), (3, 3), 0)
    unlike_border = cv2.absdiff(small, np.full_like(small, quantile(rim(small), 0.5))) > STROKE
    if not lowest(unlike_border, 5).any() and rim(unlike_border).mean() < 0.1:
        return None  # there is nothing but strokes on one tone
    for _, hull in sorted(_smooth_regions(small), key=lambda found: -found[0])[:4]:
        inside = cv2.fillConvexPoly(np.zeros_like(small), hull, 1) > 0
        if _is_sheet(small, inside, is_page):
            points = cv2.findNonZero(lowest(inside, 1).view(np.uint8))
            return ((cv2.convexHull(points) + 0.5) * len(grey) / len(small)).astype(np.float32)
    return None


def _smooth_regions(small: Grey) -> Iterator[tuple[float, NDArray[Any]]]:
    """Yield the outline of each large region that has no edges, with a score for its likeness
    to a sheet: large, light, four-cornered and clear of the picture's border.

    No one setting suits every desk, so the picture is tried with its rules and strokes left in
    and wiped out, and with edges of several strengths.
    """
    for wiped in small, cv2.medianBlur(small, 7), closed(small, 2), closed(small, 7):
        edges = highest(wiped, 1) - lowest(wiped, 1)
        for strength in 4, 8, 16:
            smooth = highest(lowest(edges < strength, 2), 2).view(np.uint8)
            for contour in cv2.findContours(smooth, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]:
                # The area of a hole is positive, and that of a region is negative.
                if (size := -cv2.contourArea(contour, oriented=True)) < small.size / 50:
                    continue
                hull = cv2.convexHull(contour)
                inside = cv2.fillConvexPoly(np.zeros_like(small), hull, 1)
                length = cv2.arcLength(hull, closed=True)
                cut_off = rim(inside).sum() / length
                solid = size / cv2.contourArea(hull)
                square = size / np.prod(cv2.minAreaRect(hull)[1])
                light = cv2.mean(small, inside)[0] + 64
                corners = len(cv2.approxPolyDP(hull, 0.02 * length, closed=True))
                if solid > 0.75 and corners < 7 and cut_off < 0.9:
                    yield size * light * square**3 * (1 - cut_off), hull


def _is_sheet(small: Grey, inside: Mask, is_page: bool) -> bool:
    """Say whether a region is paper with something else round it.

    It might instead be the inside of a drawn box, a filled shape, or the lit part of a page.
    """
    near = highest(inside, 2)
    outside, wiped = lowest(~near, 4), cv2.medianBlur(small, 15)
    detail = highest(cv2.absdiff(small, wiped), 1)
    paper, desk = quantile(small[inside], 0.6), quantile(small[outside], 0.8)
    is_grained = quantile(detail[outside], 0.3) > 1 + 1.5 * quantile(detail[inside], 0.4)
    # At the edge of a sheet the tone steps, where a drawn line or a soft shadow leaves it smooth.
    steps = highest(cv2.absdiff(wiped, cv2.blur(wiped, (9, 9))), 3)
    has_edge = quantile(steps[near & ~inside], 0.4) > 3
    if rim(inside).mean() > 0.25:  # a desk on one side must be told from a shadow there
        on_desk = has_edge and desk < (0.9 if is_grained else 0.4) * paper
    else:
        on_desk = has_edge or is_grained
    marks = Marks((detail > STROKE) | (small < paper // 3))
    is_written = np.any(
        (marks.span > (5 if is_page else 14)) & ~marks.overlapping(~lowest(inside, 2))
    )
    is_blank = desk < paper - RIPPLE and (is_grained or is_page) and inside.mean() > 0.15
    return bool(on_desk and lowest(outside, 2).any() and (is_written or is_blank))
