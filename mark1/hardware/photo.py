"""Ink in a photo: the paper's own shade is estimated everywhere, and taken away."""

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from scipy import ndimage

from mark1.hardware import marks
from mark1.hardware.compiled import kernel
from mark1.hardware.marks import Ink
from mark1.hardware.pictures import Grey
from mark1.hardware.rules import without_rules

Levels = NDArray[np.float32]

ROUGH = 400  # the side at which a photo is surveyed
DESK = 0.52  # what is dimmer than this share of the paper may be the desk under it
FAINTEST = 10  # grey levels between ink and paper


def leaning(grey: Grey, by_border: float) -> float:
    """Ink is the tone of the thin strokes. A page may lie on a dark desk, so the border can lie."""
    rough = _smooth(_rough(grey))
    windows = _windows(rough)
    thin = [
        [_sharpness(_closed(page, window) - page, most=12) for window in windows]
        for page in (rough, ~rough)
    ]
    dark, light = np.average(thin, axis=1, weights=[8, 4, 2, 1]) / (12**2 * min(rough.shape)) + 2
    if by_border < -0.6 and _is_on_desk(rough):
        return 1.0 if 2 * dark > light else -1.0
    # The notches of a bold light letter are thin and dark too, but it has no room for a sheet.
    broad = ndimage.minimum_filter(rough, min(rough.shape) // 5).max()
    if dark > light * (1.05 if by_border > 0 or 2 * int(broad) > int(rough.min()) + 255 else 2):
        return 1.0
    return -1.0 if light > 1.5 * dark else by_border


def ink(grey: Grey, dark: bool) -> Ink | None:
    """The ink of one photo, or None if it is cropped so close that no paper surrounds it."""
    page = _smooth(grey if dark else ~grey)
    paper = _paper(page)
    depth = paper - page
    grain = np.uint8(np.median(depth[::3, ::3]))
    depth = np.maximum(depth, grain) - grain
    floor = max(FAINTEST, 2 * int(grain))

    # Light multiplies, so ink in shadow differs less from its paper.
    light = paper + np.float32(8) if dark else ~paper + np.float32(24)
    usual = np.percentile(light[::8, ::8], 90)
    lit = light > DESK * usual
    evened = np.minimum(depth * usual / np.maximum(light, 0.3 * usual), 255).astype(np.uint8)
    evened, least = without_rules(evened * (depth > 0.6 * floor), lit, floor)
    trusted = (depth >= floor) & (lit | (evened > 0.45 * usual))
    found = _drawing(evened, evened * trusted, least)
    return None if _is_cropped(page, found) else found


def _is_on_desk(rough: Grey) -> bool:
    """Whether something large and light lies on a dark surround that is not a plain backdrop."""
    rim = np.concatenate([rough[0], rough[-1], rough[:, 0], rough[:, -1]])
    dim, usual, bright = np.percentile(rim, [10, 50, 75])
    sheet = ndimage.binary_opening(_filled(rough) > usual + 0.15 * (255 - usual), iterations=4)
    return bool(bright - dim > 8 and sheet.mean() > 0.35)


def _drawing(depth: Ink, trusted: Ink, floor: int) -> Ink:
    """The mark that stays largest as the threshold rises, and whatever is like it nearby."""
    levels = np.unique(np.geomspace(floor, max(floor, 0.8 * trusted.max()), 7).astype(int))
    found = [(*marks.main_mark(trusted, level), level) for level in levels]
    prominence, mark, level = max(found, key=lambda f: f[0] * f[2])
    ink = np.zeros_like(depth)
    if prominence * min(level / floor, 6) < 0.12 * min(depth.shape):
        return ink
    top, bottom, left, right = mark[: marks.RIGHT + 1]
    strokes = trusted[top:bottom, left:right]
    pen = np.percentile(strokes[strokes >= level], 60)

    reach = 2 * max(bottom - top, right - left)
    near = np.s_[max(top - reach, 0) : bottom + reach, max(left - reach, 0) : right + reach]
    faintest = max(0.4 * pen, 0.6 * floor)
    numbers, count = ndimage.label(depth[near] > faintest, np.ones((3, 3)))
    kept = np.zeros(count + 1, bool)
    kept[numbers[trusted[near] >= 0.7 * pen]] = True
    if not mark[marks.CONTACT]:
        own = numbers[
            top - near[0].start : bottom - near[0].start,
            left - near[1].start : right - near[1].start,
        ]
        rim = np.concatenate([numbers[0], numbers[-1], numbers[:, 0], numbers[:, -1]])
        kept[np.setdiff1d(rim, own)] = False
    strength = (depth[near] - np.float32(faintest)) / max(0.7 * pen - faintest, 1)
    ink[near] = 255 * np.clip(strength, 0, 1) * kept[numbers]
    return ink


def _is_cropped(page: Grey, found: Ink) -> bool:
    """Whether what passed for a desk along the border is itself a stroke of the drawing."""
    low, high = np.percentile(page[::2, ::2], [1, 99])
    dark = page < (low + high) / 2
    if high - low < 4 * FAINTEST or not (dark[[0, -1]].any() or dark[:, [0, -1]].any()):
        return False
    grey = np.abs(page - np.float32(low + high) / 2) < 0.3 * (high - low)
    if ndimage.minimum_filter(grey, 5).mean() > 0.01:
        return False  # more than two tones
    numbers, _ = ndimage.label(dark)
    largest = numbers == np.bincount(numbers[dark]).argmax()
    top, right, bottom, left = largest[0], largest[:, -1], largest[-1, ::-1], largest[::-1, 0]
    rim = np.concatenate([top, right, bottom, left])
    if not 0 < np.count_nonzero(np.diff(rim)) <= 20:
        return False  # clear of the border, all round it, or a grid
    if (strokes := found >= marks.STRONG).any():
        as_dark = page[strokes].min() > low - 0.15 * (high - low)
        return bool(as_dark and largest[strokes].mean() > 0.6)
    down, across = top.any() and bottom.any(), left.any() and right.any()
    off_centre = np.abs(np.argwhere(largest).mean(axis=0) / page.shape - 0.5).max()
    alone = largest.sum() > 0.7 * dark.sum() and rim.mean() < 0.7
    return bool(alone and ((down and across) or ((down or across) and off_centre < 0.15)))


def _paper(page: Grey) -> Grey:
    """The page as it would be with nothing drawn on it.

    The narrowest window that wipes out the crisp edges leaves the most shadow where it is.
    """
    # A blurred drawing is crisp from further away; it must then lie clear of the border.
    for side, tries in ((ROUGH, 4), (ROUGH // 2, 1)):
        rough = _smooth(_rough(page, side))
        windows = _windows(rough)[:tries]
        bare = _closed(_filled(rough), windows[-1])
        on_page = ndimage.minimum_filter(bare, 9) > 0.4 * bare.max()
        whole = _sharpness(bare - rough, on_page)
        if whole > 20 * side:
            break
    scale = max(page.shape) / max(rough.shape)
    # The grain of a crayoned shape is crisp too, and must not excuse leaving its body behind.
    slack = side + min(0.1 * whole, 0.1 * len(rough) * float((bare - rough).max()) ** 2)
    for window in windows:
        closed = _closed(rough, window)
        if _sharpness(np.maximum(bare, closed) - closed, on_page) <= slack:
            return _closed(page, int(1.5 * window * scale))
    return _closed(_filled(page), int(windows[-1] * scale))


def _rough(grey: Grey, side: int = ROUGH) -> Grey:
    return np.asarray(Image.fromarray(grey).reduce(-(-max(grey.shape) // side)))


def _smooth(grey: Grey) -> Grey:
    return np.asarray(
        ndimage.gaussian_filter(grey, min(0.8, min(grey.shape) / 200), output=np.float32).round(),
        np.uint8,
    )


def _windows(page: Grey) -> list[int]:
    return [max(3, min(page.shape) // part) for part in (32, 16, 8, 4)]


def _closed(page: Grey, window: int) -> Grey:
    """Wipe out dark things narrower than the window. What lies along the border goes on past it."""
    half = window // 2 + 1
    padded = np.pad(page, half, "edge")
    return np.array(ndimage.grey_closing(padded, 2 * half - 1)[half:-half, half:-half])


def _sharpness(picture: Grey, where: NDArray[np.bool_] | None = None, most: int = 255) -> float:
    """How much crisp edge there is. Grain is too faint to count, and shadows are too soft."""
    levels, total = picture.astype(np.float32), 0.0
    counted = np.ones(picture.shape, np.bool_) if where is None else where
    for rows, mask in ((levels, counted), (levels.T, counted.T)):
        bend = np.abs(rows[4:] - 2 * rows[2:-2] + rows[:-4])
        total += float((np.square(np.clip(bend - 8, 0, most)) * mask[2:-2]).sum())
    return total


@kernel
def _filled(page: Grey) -> Grey:
    """Fill every dark patch that does not reach the border, up to the level of its shore."""
    height, width = page.shape
    level = page.copy()
    level[1:-1, 1:-1] = 255
    for sweep in range(40):
        changed, way = False, 1 - 2 * (sweep % 2)
        for row in range(1, height - 1):
            y = row if way > 0 else height - 1 - row
            for column in range(1, width - 1):
                x = column if way > 0 else width - 1 - column
                drained = max(page[y, x], min(level[y - way, x], level[y, x - way]))
                if drained < level[y, x]:
                    changed |= level[y, x] - drained > 2
                    level[y, x] = drained
        if sweep and not changed:
            break
    return level
