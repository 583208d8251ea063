"""Framing: how a drawing's ink comes to fall on the 20 x 20 photocells.

    measure the ink (moments.py) -> aim and zoom (aim.py) -> defocus (lens.py) -> light (cells.py)

The last two steps redraw every stroke about as wide, whatever the pen was. All of this stands in
for the operator who lined up each card; nothing says that the 1960 camera did any of it.

It is numpy and OpenCV on many pictures at once, so the first drawing waits for no compiler. Tones
and lens weights are small whole numbers, whose sums in float32 are exact on every processor.
"""

from collections.abc import Sequence

import cv2
import numpy as np

from mark1.camera.filters import Ink, Mask, shrunk
from mark1.camera.framing import aim, cells, lens, moments
from mark1.hardware.settings import SIDE, Framing

LONGEST = 64  # pixels; a larger picture is cropped to its ink, and averaged down
BATCH = 512  # cards at a time; with fewer, threads would wait for each other's Python


def frame(inks: Ink | Sequence[Ink], framing: Framing) -> Mask:
    """Return the (N, 20, 20) retinas for N pictures of ink, from 0 (paper) to 255."""
    retinas, look = np.zeros((len(inks), SIDE, SIDE), np.bool_), cells.LOOKS[framing]
    for first in range(0, len(inks), BATCH):
        stack, whole = _stacked(inks[first : first + BATCH], crop=framing != "fixed")
        tones = moments.in_tones(stack)
        ink = moments.measure(tones)
        view = whole if framing == "fixed" else aim.at(ink, whole, framing)
        focus = lens.focus(ink.pen, view, look.blur)
        retinas[first : first + BATCH] = cells.light(lens.expose(tones, view, focus), focus, look)
    if framing == "fixed":
        for retina, picture in zip(retinas, inks, strict=True):
            if picture.shape == retina.shape:  # a pixel to a photocell, so it needs no lens
                retina[:] = picture > picture.max() // 2
    return retinas


def _stacked(inks: Ink | Sequence[Ink], crop: bool) -> tuple[Ink, aim.Aim]:
    """Return the pictures as one stack of small ones, and the aim that shows each as it lies."""
    if isinstance(inks, np.ndarray) and (side := max(inks.shape[1:])) <= LONGEST:
        return inks, aim.square_on(*np.tile([*inks.shape[1:], side], (len(inks), 1)).T)
    small, spans = zip(*(_small(ink, crop) for ink in inks), strict=True)
    heights, widths = np.array([ink.shape for ink in small]).T
    stack = np.zeros((len(small), heights.max(), widths.max()), np.uint8)
    for sheet, ink in zip(stack, small, strict=True):
        sheet[: len(ink), : ink.shape[1]] = ink
    return stack, aim.square_on(heights, widths, spans)


def _small(ink: Ink, crop: bool) -> tuple[Ink, float]:
    """Return the drawing at a small size, and the side of the whole picture at that scale."""
    if (side := max(ink.shape)) <= LONGEST:
        return ink, side
    if crop and ink.any():
        left, top, width, height = cv2.boundingRect(ink)
        ink = ink[top : top + height, left : left + width]
    small = shrunk(ink, 2 * SIDE)
    gain = 255 // max(small.max(), 1)  # averaging makes a hairline pale
    return small * gain, side * max(small.shape) / max(ink.shape)
