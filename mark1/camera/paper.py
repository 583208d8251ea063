"""Finding the paper: the sheet is cut out from the desk or margin round it, and set straight."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from mark1.camera.filters import Grey, Ink, Mask, closed, highest, lowest, quantile, rim, shrunk
from mark1.camera.loading import exposed
from mark1.camera.marks import Marks

SURVEY = 320  # pixels: a photo is searched at this size
SMALLEST = 100  # pixels: a shorter picture has no room for a desk
TRIED = 24  # regions, best first; many are the same one, found with different settings
RIPPLE = 10  # grey levels by which JPEG disturbs a plain ground
STROKE = 20  # grey levels: the least that a stroke differs from its paper


class Cutout(NamedTuple):
    """The part of a picture that holds the paper."""

    grey: Grey
    to_picture: NDArray[np.float64]  # a 2 x 3 matrix, from these pixels to the picture's
    on_paper: Mask | None = None  # the corners of a torn or tilted sheet still show the desk


def find_paper(grey: Grey, is_page: bool) -> Cutout:
    """Cut the paper out of a picture. If it fills the picture, the whole picture is returned."""
    grey, left, top = _without_margin(grey)
    outline = _outline(grey, is_page) if max(grey.shape) >= SMALLEST else None
    if outline is None:
        return Cutout(grey, np.array([[1.0, 0, left], [0, 1, top]]))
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
    return Cutout(grey, to_picture, on_paper)


def without_desk(ink: Ink, on_paper: Mask) -> Ink:
    """Remove the scraps of desk that were cut out with the sheet. They lie along its outline."""
    reach = 2 + max(ink.shape) // 200
    outline = on_paper & ~lowest(np.pad(on_paper, 1), reach)[1:-1, 1:-1]
    marks = Marks(ink > 0)
    along = marks.area_in(outline) / reach
    return ink * marks.pixels(along < 0.4 * marks.span)


def _without_margin(grey: Grey) -> tuple[Grey, int, int]:
    """Cut a photo out of the plain ground that it was pasted on. Also return its left and top."""
    covered = cv2.absdiff(grey, np.full_like(grey, grey[0, 0])) > RIPPLE
    blur = 2 + min(grey.shape) // 100
    rows, columns = (np.flatnonzero(covered.mean(axis) > 0.25)[blur:-blur] for axis in (1, 0))
    if min(len(rows), len(columns)) > 16 and min(grey[0].std(), grey[:, 0].std()) < RIPPLE / 2:
        inside = np.s_[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1]
        # A filled rectangle is covered all over too, but has no strokes in its middle.
        small = shrunk(grey[inside], 64)
        strokes = cv2.absdiff(small, cv2.medianBlur(small, 9)) > 3
        if covered[inside].mean() > 0.995 and strokes[8:-8, 8:-8].sum() > max(8, strokes.sum() / 5):
            return exposed(grey[inside]), columns[0], rows[0]
    return grey, 0, 0


def _outline(grey: Grey, is_page: bool) -> NDArray[Any] | None:
    """Return the corners of the smooth region that is most like a sheet on a desk, if any is."""
    small = cv2.GaussianBlur(shrunk(grey, SURVEY), (3, 3), 0)
    unlike_border = cv2.absdiff(small, np.full_like(small, quantile(rim(small), 0.5))) > STROKE
    if not lowest(unlike_border, 5).any() and rim(unlike_border).mean() < 0.1:
        return None  # there is nothing but strokes on one tone
    wiped = cv2.medianBlur(small, 15)
    for _, hull in sorted(_smooth_regions(small), key=lambda found: -found[0])[:TRIED]:
        inside = cv2.fillConvexPoly(np.zeros_like(small), hull, 1) > 0
        if _is_sheet(small, wiped, inside, is_page):
            points = cv2.findNonZero(lowest(inside, 1).view(np.uint8))
            return ((cv2.convexHull(points) + 0.5) * len(grey) / len(small)).astype(np.float32)
    return None


def _smooth_regions(small: Grey) -> Iterator[tuple[float, NDArray[Any]]]:
    """Yield the outline of each large region that has no edges, with a score.

    The score is highest if the region is large, light, rectangular and clear of the border.
    No one setting suits every desk, so the picture is tried with its rules and strokes left in
    and wiped out, and with edges of several strengths.
    """
    for wiped in (
        small,
        cv2.medianBlur(small, 7),
        closed(small, 2),
        closed(small, 7),
        ~closed(~small, 4),
    ):
        edges = highest(wiped, 1) - lowest(wiped, 1)
        for strength in 4, 8, 16:
            smooth = highest(lowest(edges < strength, 2), 2).view(np.uint8)
            for contour in cv2.findContours(smooth, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]:
                # The area of a hole is positive, and that of a region is negative.
                if (size := -cv2.contourArea(contour, oriented=True)) < small.size / 70:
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


def _is_sheet(small: Grey, wiped: Grey, inside: Mask, is_page: bool) -> bool:
    """Say whether a region is paper with something else round it.

    It might instead be the inside of a drawn box, a filled shape, or the lit part of a page.
    `wiped` is the picture with its strokes and grain smoothed away.
    """
    near = highest(inside, 2)
    outside = lowest(~near, 4)
    detail = highest(cv2.absdiff(small, wiped), 1)
    paper, desk = quantile(small[inside], 0.6), quantile(small[outside], 0.8)
    is_grained = quantile(detail[outside], 0.3) > 1 + 1.5 * quantile(detail[inside], 0.4)
    # At the edge of a sheet the tone steps, where a drawn line or a soft shadow leaves it smooth.
    steps = highest(cv2.absdiff(wiped, cv2.blur(wiped, (9, 9))), 3)
    step = quantile(steps[near & ~inside], 0.4)
    if rim(inside).mean() > 0.25:  # a desk on one side must be told from a shadow there
        on_desk = step > 3 and desk < (0.9 if is_grained else 0.4) * paper
    elif rim(inside).mean() > 0.02:
        on_desk = step > 3 and desk < 0.9 * paper
    else:
        on_desk = step > 1 or is_grained
    marks = Marks((detail > STROKE) | (small < paper // 3))
    if is_page and desk < 0.9 * paper and not rim(inside).any():  # so it is not dense writing
        is_written = marks.overlapping(lowest(inside, 5)).any()
    else:  # what joins the dark outside may be the middle of one bold letter, or the next line
        is_written = np.any(
            (marks.span > (5 if is_page else 14)) & ~marks.overlapping(~lowest(inside, 2))
        )
    is_blank = desk < paper - RIPPLE and (is_grained or is_page) and inside.mean() > 0.15
    return bool(on_desk and outside.mean() > 0.01 and (is_written or is_blank))
