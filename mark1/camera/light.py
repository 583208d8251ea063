"""Evening the light: each pixel is measured against the bare paper at that place."""

from typing import NamedTuple

import cv2
import numpy as np

from mark1.camera.filters import Grey, Ink, Mask, closed, lowest, quantile, shrunk

SURVEY = 400  # pixels: the width of the strokes is judged at this size
THUMBNAIL = 64  # pixels: a smaller picture has no room for the edge of a shadow
FAINTEST = 8  # grey levels: the least depth that is ever ink
GRAIN = 2.0  # ink is at least this many times as deep as the usual grain


class Evened(NamedTuple):
    """A picture whose paper has been made 0 everywhere."""

    depth: Ink  # how much darker than the paper each pixel is
    floor: int  # the least depth that stands out from the grain
    is_photo: bool  # a drawing made on a computer has paper of exactly one tone


def even_light(grey: Grey, on_paper: Mask | None, is_dark: bool, is_page: bool) -> Evened:
    """Take the shade of the paper out of a picture. `is_dark` says which tone the ink is."""
    if not is_dark:
        grey = ~grey
    white = quantile(grey, 0.9)
    is_photo = bool(np.count_nonzero(grey == grey.max()) < grey.size / 8)
    if is_photo and min(grey.shape) > THUMBNAIL:
        grey = cv2.GaussianBlur(grey, (3, 3), 0.4 + max(grey.shape) / 2000)
    if not is_page and _has_two_tones(grey, is_photo):
        paper = np.full_like(grey, max(white, grey.max() * (not is_photo)))
    else:
        reach = _reach(grey, is_page)
        paper = closed(grey if on_paper is None else grey * on_paper, reach)
    depth = cv2.subtract(paper, grey)
    grain = quantile(depth[paper - depth > white // 2], 0.5) if is_photo else 0
    depth = np.maximum(depth, grain) - grain
    floor = max(FAINTEST, round(GRAIN * grain))
    depth *= depth > floor // 2
    if is_dark:  # light multiplies, so ink in a shadow differs less from its paper
        depth = cv2.divide(depth, np.maximum(paper, white // 3 + 1), scale=white)
    if on_paper is not None:
        depth *= on_paper
    # A scanner may bleach the paper, but leaves the pen short of black.
    return Evened(depth, floor, is_photo or grey.min() > 31)


def _has_two_tones(grey: Grey, is_photo: bool) -> bool:
    """Say whether a picture is plain ink on evenly lit paper, so that any dark patch is ink."""
    low, high = quantile(grey, 0.01), quantile(grey, 0.99)
    between = cv2.inRange(grey, low + (high - low) // 5 + 1, high - (high - low) // 8 - 1)
    return (not is_photo or low < 0.3 * high) and lowest(between, 2).mean() < 1


def _reach(grey: Grey, is_page: bool) -> int:
    """Choose how far to look for bare paper: just far enough to wipe out the strokes.

    Strokes have crisp edges and shadows have soft ones, so a longer reach that wipes out no more
    crisp edge would only turn shadows into ink.
    """
    if max(grey.shape) <= THUMBNAIL:
        return 1 + int(max(grey.shape)) // 5
    small = cv2.GaussianBlur(shrunk(grey, SURVEY), (3, 3), 0)
    parts = (64, 32, 16, 8) if is_page else (64, 32, 16, 8, 4, 2)
    reaches = [max(2, min(small.shape) // part) for part in parts]
    wiped = [closed(small, reach) for reach in reaches]
    left = [_crispness(cv2.subtract(wiped[-1], one)) for one in (small, *wiped)]
    enough = next(n for n, crisp in enumerate(left[1:]) if crisp <= 0.1 * left[0] + SURVEY)
    scale: float = max(grey.shape) / max(small.shape)
    return int(1.5 * reaches[enough] * scale)


def _crispness(depth: Ink) -> float:
    """Measure how much crisp edge there is. Grain is too faint to count, and shadow too soft."""
    bends = np.abs(cv2.Laplacian(depth, cv2.CV_32F, ksize=3))
    return float(np.square(np.maximum(bends - 16, 0)).sum()) / 4
