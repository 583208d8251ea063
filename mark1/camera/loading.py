"""Bringing a file, a Pillow image or an array to one form, which is upright 8-bit grey."""

from typing import Any, Literal, NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image

from mark1.camera.filters import Grey, highest
from mark1.camera.opening import check_size, file_pixels, image_pixels
from mark1.camera.pictures import as_array, as_file
from mark1.errors import Mark1Error

Bounds = NDArray[np.float64]

LONGEST = 1024  # larger pictures are averaged down to this
BAND = 2**17  # pixels that are scaled at a time


class Loaded(NamedTuple):
    """One picture, ready for the camera."""

    grey: Grey  # with its brightest pixel at 255
    name: str
    shape: tuple[int, int]  # of the upright picture, before it was averaged down
    ink: Literal["dark"] | None = None  # where the picture's transparency shows it


def grey(picture: Any, name: str = "the picture") -> Grey:
    """Return one picture as (H, W) grey."""
    return load(picture, name).grey


def load(picture: Any, name: str = "the picture", longest: int = LONGEST) -> Loaded:
    """Load one picture, averaged down to at most `longest` pixels. Errors call it by `name`."""
    try:
        pixels, name = _pixels(picture, name)
        pixels = np.atleast_3d(pixels) if pixels.ndim > 1 else pixels
        if pixels.ndim == 3 and pixels.shape[0] <= 4 < pixels.shape[2]:
            pixels = np.moveaxis(pixels, 0, 2)
        if pixels.ndim != 3 or not 1 <= pixels.shape[2] <= 4:
            raise Mark1Error(f"{name} has shape {pixels.shape}, not (height, width[, colours])")
        shape = pixels.shape[0], pixels.shape[1]
        check_size(*shape, name)
        is_dark = is_below_zero(pixels)
        pixels = _shrunk(pixels, name, longest)
        if (cover := _cover(pixels)) is not None:  # whatever shows is ink, unless it is a stencil
            pixels, is_dark = ~cover, (cover > 127).mean() < 0.7
        return Loaded(_opaque(pixels), name, shape, "dark" if is_dark else None)
    except MemoryError as error:
        raise Mark1Error(f"cannot read {name}: there is not enough memory for it") from error


def _pixels(picture: Any, name: str) -> tuple[NDArray[Any], str]:
    """Return the pixels of any kind of picture, and its own name if it has one."""
    if isinstance(picture, Image.Image):
        return image_pixels(picture, getattr(picture, "filename", "") or name), name
    if not (file := as_file(picture)):
        return as_array(picture, name), name
    name = file.name or name
    return file_pixels(file.source, name), name


def is_below_zero(pixels: Any) -> bool:
    """Say whether the paper is 0 and the ink is negative, as `with_polarity` may leave them."""
    is_signed = isinstance(pixels, np.ndarray) and pixels.dtype.kind in "if"
    return is_signed and bool(pixels.min() < 0 and pixels.max() <= 0)


def exposed(pixels: NDArray[Any], axis: Any = None) -> Grey:
    """Bring pixels of any type to 8 bits, from zero or any lower pixel up to the brightest one.

    With `axis=(1, 2)`, each picture of a stack is scaled by itself.
    """
    if pixels.dtype == np.uint8 and pixels.max(axis).min() == 255:
        return pixels
    return _scaled(pixels, *_range(pixels, axis, "a picture"))


def _range(pixels: NDArray[Any], axis: Any, name: str) -> tuple[Bounds, Bounds]:
    """Return the levels of black and white: zero or any lower pixel, and the brightest one."""
    low = np.minimum(pixels.min(axis, keepdims=True).astype(float), 0)
    high = pixels.max(axis, keepdims=True).astype(float)
    if not (np.maximum(-low, high) < 1e38).all():
        raise Mark1Error(f"{name} has pixels that are not finite numbers")
    return low, high


def _scaled(pixels: NDArray[Any], low: Bounds, high: Bounds) -> Grey:
    """Map the levels from `low` to `high` onto 0 to 255."""
    gain = np.where(high > low, 255, 0) / np.maximum(high - low, 1e-30)
    scaled = np.multiply(pixels, gain, dtype=np.float32)
    # Just over a half, so that a tie rounds the same way at every scale.
    scaled += (0.501 - low * gain).astype(np.float32)
    return np.asarray(scaled, np.uint8)


def _shrunk(pixels: NDArray[Any], name: str, longest: int) -> Grey:
    """Bring (H, W, channels) to 8 bits and at most `longest`, in bands so as to spare memory."""
    height, width, channels = pixels.shape
    levels = None if pixels.dtype == np.uint8 else _range(pixels, None, name)
    step = -(-max(height, width) // longest)
    rows = step * (1 + BAND // (step * width))
    bands = []
    for y in range(0, height, rows):
        band = _scaled(pixels[y : y + rows], *levels) if levels else pixels[y : y + rows]
        if step > 1:  # Pillow weighs colours by their opacity
            image = Image.fromarray(band[..., 0] if channels == 1 else band)
            band = np.atleast_3d(np.asarray(image.reduce(step)))
        bands.append(band)
    return np.vstack(bands)


def _cover(pixels: Grey) -> Grey | None:
    """Return the opacity of a picture that is one colour on a clear ground, and else None."""
    if pixels.shape[2] in (1, 3) or np.ptp(pixels[..., -1]) == 0:
        return None
    alpha = exposed(pixels[..., -1:])
    return alpha if (np.ptp(pixels[..., :-1][alpha[..., 0] > 127], axis=0) < 32).all() else None


def _opaque(pixels: Grey) -> Grey:
    """Make grey from (H, W, channels), where a second or fourth channel is opacity."""
    if pixels.shape[2] in (1, 3):
        return exposed(_clearest(pixels))
    colours, alpha = pixels[..., :-1], exposed(pixels[..., -1:])
    if alpha.min() == alpha.max():
        return _opaque(colours if alpha.any() else alpha)
    opacity = alpha.astype(np.uint16)
    ground = _ground(colours, alpha[..., 0] == 255)
    return _opaque(((colours * opacity + ground * (255 - opacity) + 254) // 255).astype(np.uint8))


def _ground(colours: Grey, solid: NDArray[np.bool_]) -> Grey:
    """Choose what to lay a picture on: white, unless it is a dark sheet with a clear margin."""
    box = np.count_nonzero(solid.any(axis=0)) * np.count_nonzero(solid.any(axis=1))
    if np.count_nonzero(solid) > max(0.95 * box, solid.size / 4):
        usual = np.median(colours[solid], axis=0).astype(np.uint8)
        if usual.mean() < 128:
            return np.asarray(usual)
    return np.full(1, 255, np.uint8)


def _clearest(colours: Grey) -> Grey:
    """Return the brightness, unless the darkest or lightest channel shows the pen much better."""
    if colours.shape[2] == 1:
        return colours[..., 0]
    channels = cv2.split(colours)
    views = cv2.cvtColor(colours, cv2.COLOR_RGB2GRAY), np.min(channels, 0), np.max(channels, 0)
    # The fourth power lets the pen's edges outweigh grain and faint rules.
    edges = (highest(view, 1) - view for view in views)
    contrasts = [np.square(np.square(edge[::2, ::2], dtype=np.float32)).sum() for edge in edges]
    return np.asarray(views[np.argmax(np.multiply(contrasts, (1.5, 1, 1)))])
