"""Aiming the camera: how a picture's ink comes to fall on the 20 x 20 photocells."""

from typing import Literal

import numpy as np
from numpy.typing import NDArray

from mark1.hardware.compiled import in_parallel, kernel

Framing = Literal["fixed", "centre", "upright"]
SIDE = 20


def frame(ink: NDArray[np.uint8], framing: Framing) -> NDArray[np.bool_]:
    """The (N, 20, 20) retinas for an (N, H, W) stack of ink, from 0 (paper) to 255."""
    ink = np.ascontiguousarray(ink, np.uint8)
    retinas = np.zeros((len(ink), SIDE, SIDE), np.bool_)
    batch = 1 + 2_000_000 // max(1, ink.shape[1] * ink.shape[2])
    in_parallel(
        lambda at: _frame(
            ink[at : at + batch], framing != "fixed", framing == "upright", retinas[at : at + batch]
        ),
        range(0, len(ink), batch),
    )
    return retinas


@kernel
def _frame(ink: NDArray[np.uint8], aimed: bool, upright: bool, out: NDArray[np.bool_]) -> None:
    height, width = ink.shape[1:]
    for n in range(len(ink)):
        m = sx = sy = sxx = syy = sxy = 0.0
        for y in range(height):
            for x in range(width):
                v = float(ink[n, y, x])
                m += v
                sx += v * x
                sy += v * y
                sxx += v * x * x
                syy += v * y * y
                sxy += v * x * y
        if m == 0:
            continue
        cx, cy, slant = (width - 1) / 2, (height - 1) / 2, 0.0
        zx = zy = SIDE / max(height, width)
        if aimed:
            cx, cy = sx / m, sy / m
            vx, vy = sxx / m - cx * cx + 0.1, syy / m - cy * cy + 0.1
            zx = zy = 4.8 / np.sqrt(max(vx, vy))
            if upright:
                slant = (sxy / m - cx * cy) / (vy + 0.05 * vx)
                vx -= slant * (sxy / m - cx * cy)
                zx, zy = 4.8 / np.sqrt(max(vx, vy / 5)), 4.8 / np.sqrt(max(vy, vx / 5))
        light = np.zeros((SIDE + 2, SIDE + 2))
        k = int(2 * max(zx, zy)) + 1
        for y in range(height * k):
            dy = (y + 0.5) / k - 0.5 - cy
            for x in range(width * k):
                v = float(ink[n, y // k, x // k])
                if v:
                    r = zy * dy + 10.5
                    c = zx * ((x + 0.5) / k - 0.5 - cx - slant * dy) + 10.5
                    if 0 <= r < SIDE + 1 and 0 <= c < SIDE + 1:
                        i, j = int(r), int(c)
                        light[i, j] += v * (i + 1 - r) * (j + 1 - c)
                        light[i, j + 1] += v * (i + 1 - r) * (c - j)
                        light[i + 1, j] += v * (r - i) * (j + 1 - c)
                        light[i + 1, j + 1] += v * (r - i) * (c - j)
        level = min(0.25 * light.max(), 127 * k * k / (zx * zy))
        for i in range(SIDE):
            for j in range(SIDE):
                out[n, i, j] = light[i + 1, j + 1] > level
