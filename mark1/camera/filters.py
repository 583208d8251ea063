"""Small operations on pictures, which several stages use."""

from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

Grey = NDArray[Any]  # 8-bit pixels, where 0 is black
Ink = NDArray[Any]  # 8-bit pixels, where 0 is paper and 255 is full ink
Mask = NDArray[np.bool_]

# The camera shares whole pictures among its own threads. OpenCV's would only slow small pictures
# down, and may hang a process that forks.
cv2.setNumThreads(0)


def rim(pictures: NDArray[Any]) -> NDArray[Any]:
    """Return the outermost pixels of a picture, or of each picture in a stack."""
    top, bottom = pictures[..., 0, :], pictures[..., -1, :]
    return np.concatenate([top, bottom, pictures[..., 0], pictures[..., -1]], axis=-1)


def area(masks: Mask) -> NDArray[np.int64]:
    """Count the pixels that are set in each mask of a stack."""
    bits = np.packbits(masks.reshape(len(masks), -1), axis=1)
    return np.asarray(np.bitwise_count(bits).sum(axis=1, dtype=np.int64))


def square(reach: int) -> Grey:
    """Make the kernel that takes in every pixel within `reach` of its middle."""
    return np.ones((2 * reach + 1, 2 * reach + 1), np.uint8)


def highest(picture: NDArray[Any], reach: int) -> NDArray[Any]:
    """Give each pixel the highest value within `reach` of it. On a mask, this grows the marks."""
    return cv2.dilate(picture.view(np.uint8), square(reach)).view(picture.dtype)


def lowest(picture: NDArray[Any], reach: int) -> NDArray[Any]:
    """Give each pixel the lowest value within `reach` of it. On a mask, this thins the marks."""
    return cv2.erode(picture.view(np.uint8), square(reach)).view(picture.dtype)


def closed(grey: Grey, reach: int) -> Grey:
    """Wipe out dark things up to twice `reach` wide. What touches the border goes on past it."""
    padded = cv2.copyMakeBorder(grey, reach, reach, reach, reach, cv2.BORDER_REPLICATE)
    return lowest(highest(padded, reach), reach)[reach:-reach, reach:-reach]


def shrunk(grey: Grey, side: int) -> Grey:
    """Average a picture down until it is no longer than `side`."""
    scale = min(1, side / max(grey.shape))
    height, width = (max(1, round(scale * length)) for length in grey.shape)
    return cv2.resize(grey, (width, height), interpolation=cv2.INTER_AREA)


def quantile(pixels: Grey, share: float) -> int:
    """Return the level that this share of the pixels do not exceed, or 0 if there are none."""
    counts = np.bincount(pixels.ravel()[:: 1 + pixels.size // 2**16 * 2], minlength=1).cumsum()
    return int(counts.searchsorted(share * counts[-1]))


def pen_width(strokes: Mask) -> float:
    """Estimate the width of the strokes in pixels, from their area and their outline."""
    outline = sum(np.count_nonzero(rows[1:] != rows[:-1]) for rows in (strokes, strokes.T))
    # A stroke has two sides, and a slanting side has about a quarter more edge than length.
    return float(max(1, 2.5 * np.count_nonzero(strokes) / max(outline, 1)))
