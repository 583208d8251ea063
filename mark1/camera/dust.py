"""Removing the marks that are not writing: specks, and whatever intrudes at the border."""

import numpy as np

from mark1.camera.filters import Ink, Mask, pen_width
from mark1.camera.marks import Marks, Numbers

SPECK = 0.3  # of a square as wide as the pen: a lesser mark is dust
MARGIN = 0.15  # of the picture's side: what stays this near the border may be something else

# Shares of the drawing's span.
STROKE = 0.2  # a shorter mark is a dot, or dust
APART = 0.12  # a mark at the border that is further off than this is a neighbour
REACH = 1.5  # in a photo, nothing further off belongs to the drawing
ACCENT = 0.8  # how far a dot may lie above or below


def is_speck(marks: Marks, pen: float) -> Mask:
    """Say which marks are too small for a pen of this width to have made."""
    return np.asarray(marks.area < SPECK * pen**2)


def only_drawing(ink: Ink, is_photo: bool) -> Ink:
    """Keep the main mark of a picture, its other strokes, and dots such as those of an i."""
    marks, side = Marks(ink > 0), min(ink.shape)
    margin = int(MARGIN * side) + 1
    middle = np.zeros(ink.shape, np.bool_)
    middle[margin:-margin, margin:-margin] = True
    at_edge = (marks.contact > 0) & ~marks.overlapping(middle)
    real = marks.overlapping(ink > 127)
    drawn = real & (marks.span >= 0.1 * side) & (2 * marks.area < marks.span**2)
    if (drawn & ~at_edge if is_photo else drawn & (marks.contact == 0)).any():
        real &= ~at_edge | (marks.span < 0.8 * side)  # the box of a form, or the edge of a desk
    if marks.span[real].max(initial=0) < max(1, side / 64):
        return np.zeros_like(ink)

    inner = real & ~at_edge if (drawn & ~at_edge).any() else real
    main = np.where(inner, marks.prominence if side > 128 else marks.span, -1).argmax()
    is_main, span = np.arange(marks.count) == main, marks.span[main]
    if is_photo:
        real &= np.maximum(*_gaps(marks, is_main)) <= np.where(at_edge, APART, REACH) * span
    pen = pen_width(marks.pixels(is_main))
    real &= is_main | ~is_speck(marks, pen)
    strokes = real & (marks.span >= STROKE * span)
    return ink * marks.pixels(strokes | _dots(marks, real & ~strokes, strokes, pen))


def _dots(marks: Marks, dots: Mask, strokes: Mask, pen: float) -> Mask:
    """Say which dots belong to the strokes, because they lie among them, or above or below."""
    down, across = _gaps(marks, strokes)
    among = np.maximum(down, across) <= 2 * pen
    if np.sum(dots & ~among) > 4:  # the paper is dusty
        return np.asarray(dots & among & (marks.span > 3 * pen))
    left, right = marks.left[strokes].min(), marks.right[strokes].max()
    span = max(right - left, marks.bottom[strokes].max() - marks.top[strokes].min())
    in_line = abs(marks.left + marks.right - left - right) <= span
    return np.asarray(dots & (among | (in_line & (down <= ACCENT * span))))


def _gaps(marks: Marks, chosen: Mask) -> tuple[Numbers, Numbers]:
    """Return how far each mark lies, down and across, from the box round the chosen ones."""
    down = np.maximum(
        marks.top - marks.bottom[chosen].max(), marks.top[chosen].min() - marks.bottom
    )
    across = np.maximum(
        marks.left - marks.right[chosen].max(), marks.left[chosen].min() - marks.right
    )
    return down, across
