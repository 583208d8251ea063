"""Any picture, as a file, a PIL image or an array, brought to one form: upright 8-bit grey."""

import os
import warnings
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageOps, UnidentifiedImageError

from mark1 import limits
from mark1.errors import Mark1Error
from mark1.hardware.tone import FORCED, toned

Grey = NDArray[np.uint8]

SIDE = 1024  # larger pictures are averaged down to this


def grey(picture: Any, name: str = "the picture") -> Grey:
    """One picture as (H, W) grey, with its brightest pixel at 255."""
    if isinstance(picture, str | os.PathLike):
        pixels = _from_file(os.fspath(picture))
    elif isinstance(picture, Image.Image):
        pixels = _from_image(picture, getattr(picture, "filename", "") or name)
    else:
        pixels = as_array(picture, name)
    if pixels.ndim == 2:
        pixels = pixels[..., None]
    if pixels.ndim != 3 or pixels.shape[2] > 4:
        raise Mark1Error(f"{name} has shape {pixels.shape}, not (height, width[, colours])")
    check_size(*pixels.shape[:2], name)
    pixels = _shrink(pixels)
    colours, alpha = (
        (pixels[..., :-1], pixels[..., -1]) if pixels.shape[2] % 2 == 0 else (pixels, None)
    )
    colours = exposed(colours[None], name)[0]
    if alpha is not None and alpha.min() < alpha.max():
        alpha = exposed(alpha[None], name)[0]
        if np.ptp(colours[alpha > 127], axis=0).max() < 64:
            return toned(~alpha, FORCED["dark"])  # one colour on nothing: what shows is the ink
        colours = ~(~colours * (alpha[..., None] / np.float32(255))).astype(np.uint8)
    return exposed(_clearest(colours)[None], name)[0]


def exposed(stack: NDArray[Any], name: str) -> Grey:
    """Scale each picture so that its brightest pixel is 255, whatever its type and range."""
    rows = np.asarray(stack).reshape(len(stack), -1)
    if rows.dtype == np.uint8:
        top = rows.max(axis=1, keepdims=True)
        dim = np.flatnonzero(top < 255)
        rows = rows.copy()
        rows[dim] = _scaled(rows[dim], top[dim])
    else:
        with np.errstate(over="ignore", invalid="ignore"):
            rows = rows.astype(np.float32)
            rows -= np.minimum(rows.min(axis=1, keepdims=True), 0)
        top = rows.max(axis=1, keepdims=True)
        if not np.isfinite(top).all():
            raise Mark1Error(f"{name} has pixels that are not finite numbers")
        rows = _scaled(rows, top)
    return rows.reshape(stack.shape)


def as_array(pixels: Any, name: str) -> NDArray[Any]:
    try:
        array = np.asarray(pixels)
    except ValueError as error:
        raise Mark1Error(f"{name} has rows of different lengths") from error
    if array.dtype.kind not in "biuf":
        what = f"an array of {array.dtype}" if array.ndim else f"a {type(pixels).__name__}"
        raise Mark1Error(f"{name} is {what}, not an array of numbers, a PIL image or a path")
    return array


def check_size(height: int, width: int, name: str) -> None:
    if height * width == 0:
        raise Mark1Error(f"{name} has no pixels")
    if height * width > limits.PICTURE_PIXELS:
        raise Mark1Error(f"{name} is {width:,} x {height:,} pixels; {_LIMIT}")


_LIMIT = f"the limit is {limits.PICTURE_PIXELS // 10**6} megapixels"


def _scaled(rows: NDArray[Any], top: NDArray[Any]) -> Grey:
    # Just over a half, so that a tie rounds the same way at every scale.
    return (rows * (np.float32(255) / np.where(top > 0, top, 1)) + np.float32(0.501)).astype(
        np.uint8
    )


def _from_file(path: str) -> NDArray[Any]:
    if not Path(path).is_file():
        cause = "it is not a file" if Path(path).exists() else "there is no such file"
        raise Mark1Error(f"cannot read {path}: {cause}")
    try:
        with warnings.catch_warnings(action="ignore"):
            image = Image.open(path)
    except Image.DecompressionBombError as error:
        raise Mark1Error(f"{path} is too large; {_LIMIT}") from error
    except UnidentifiedImageError as error:
        raise Mark1Error(f"cannot read {path}: it is not a picture") from error
    except Exception as error:
        raise Mark1Error(f"cannot read {path}: {error}") from error
    with image:
        return _from_image(image, path)


def _from_image(image: Image.Image, name: str) -> NDArray[Any]:
    check_size(image.height, image.width, name)
    try:
        image = ImageOps.exif_transpose(image)
        if image.has_transparency_data:
            image = image.convert("RGBA")
        elif image.mode not in ("L", "RGB", "I", "F") and not image.mode.startswith("I;16"):
            image = image.convert("RGB")
        return np.asarray(image)
    except Exception as error:
        raise Mark1Error(f"cannot read {name}: the picture is damaged ({error})") from error


def _shrink(pixels: NDArray[Any]) -> NDArray[Any]:
    step = -(-max(pixels.shape[:2]) // SIDE)
    if step == 1:
        return pixels
    planes = [Image.fromarray(plane.astype(np.float32)) for plane in np.moveaxis(pixels, 2, 0)]
    return np.dstack([np.asarray(plane.reduce(step)) for plane in planes])


def _clearest(colours: Grey) -> Grey:
    if colours.shape[2] == 1:
        return colours[..., 0]
    return np.asarray(Image.fromarray(colours).convert("L"))
