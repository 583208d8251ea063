"""This module paints small pictures with smooth edges.

A shape is an array that gives each pixel's distance from the shape's edge, negative inside it.
"""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
import pygame
from numpy.typing import ArrayLike, NDArray
from PIL import Image, ImageDraw

from mark1.geometry import Point, segment
from mark1.panel.art.colours import BLACK, Colour

Field = NDArray[Any]


class Sprite:
    """A sprite is a transparent picture with its origin in the middle, square unless given `h`."""

    def __init__(self, scale: float, w: float, h: float | None = None) -> None:
        columns, rows = max(1, round(w * scale)), max(1, round((h or w) * scale))
        self.scale = scale
        self.x = (np.arange(columns, dtype=np.float32)[None, :] - (columns - 1) / 2) / scale
        self.y = (np.arange(rows, dtype=np.float32)[:, None] - (rows - 1) / 2) / scale
        self._planes = np.zeros((4, rows, columns), np.float32)

    def disc(self, radius: float, x: float = 0, y: float = 0) -> Field:
        return np.sqrt((self.x - x) ** 2 + (self.y - y) ** 2) - radius

    def ring(self, radius: float, width: float) -> Field:
        return abs(self.disc(radius)) - width / 2

    def box(self, w: float, h: float, corner: float, y: float = 0) -> Field:
        across, down = abs(self.x) - w / 2 + corner, abs(self.y - y) - h / 2 + corner
        outside = np.sqrt(np.maximum(across, 0) ** 2 + np.maximum(down, 0) ** 2)
        return np.asarray(outside + np.minimum(np.maximum(across, down), 0) - corner)

    def line(self, start: Point, end: Point, width: float) -> Field:
        return np.asarray(segment(self.x, self.y, start, end) - width / 2)

    def ray(self, angle: float, near: float, far: float, width: float) -> Field:
        return self.line(polar(angle, near), polar(angle, far), width)

    def sign(self, plus: bool, arm: float, width: float, x: float = 0, y: float = 0) -> Field:
        """Return the shape of a plus or a minus."""
        bar = self.line((x - arm, y), (x + arm, y), width)
        return np.minimum(bar, self.line((x, y - arm), (x, y + arm), width)) if plus else bar

    def bearing(self) -> Field:
        """Return each pixel's angle, clockwise from straight up."""
        return np.arctan2(self.x, -self.y)

    def arc(self, radius: float, width: float, start: float, end: float) -> Field:
        beyond = (abs(self.bearing() - (start + end) / 2) - abs(end - start) / 2) * radius
        return np.maximum(self.ring(radius, width), beyond)

    def paint(self, shape: Field, colour: Colour, opacity: ArrayLike = 1, blur: float = 0) -> None:
        cover = np.clip(0.5 - shape / max(blur, 1 / self.scale), 0, 1)
        if blur:
            cover = cover * cover * (3 - 2 * cover)
        cover = cover * np.clip(opacity, 0, 1).astype(np.float32)
        paint = np.array([*colour, 255], np.float32)[:, None, None]
        self._planes += (paint - self._planes) * cover

    def bevel(self, shape: Field, width: float, light: float, dark: float) -> None:
        """Light the edge of a shape from the upper left."""
        down, across = np.gradient(shape, 1 / self.scale)
        facing = -(0.9 * down + 0.4 * across) * np.clip(1 + shape / width, 0, 1)
        self.paint(shape, (255, 252, 240), facing * light)
        self.paint(shape, BLACK, -facing * dark)

    def surface(self) -> pygame.Surface:
        red, green, blue, alpha = self._planes
        straight = 255 / np.maximum(alpha, 1e-3)
        pixels = np.dstack([blue * straight, green * straight, red * straight, alpha])
        data = np.clip(pixels + 0.5, 0, 255).astype(np.uint8).tobytes()
        return pygame.image.frombytes(data, alpha.shape[::-1], "BGRA")


def polar(angle: float, radius: float, origin: Point = (0, 0)) -> Point:
    return origin[0] + radius * math.sin(angle), origin[1] - radius * math.cos(angle)


def mix(first: Colour, second: Colour, share: float) -> Colour:
    """Return the colour that lies this share of the way from the first to the second."""
    red, green, blue, _ = pygame.Color(first).lerp(second, share)
    return red, green, blue


def stroke(
    points: Sequence[Point], width: float, colour: Colour, opacity: float
) -> tuple[pygame.Surface, list[int]]:
    """Paint a smooth line through points given in pixels. Return it and its top left corner."""
    fine = 4 if width < 3 else 3
    path = np.array(points)
    corner = np.floor(path.min(axis=0) - width).astype(int)
    columns, rows = np.ceil(path.max(axis=0) + width).astype(int) - corner
    mask = Image.new("L", (columns * fine, rows * fine))
    along = ((path - corner) * fine).ravel().tolist()
    ImageDraw.Draw(mask).line(along, round(255 * opacity), max(1, round(width * fine)))
    surface = pygame.Surface((columns, rows), pygame.SRCALPHA)
    surface.fill(colour)
    pygame.surfarray.pixels_alpha(surface)[:] = np.asarray(mask.reduce(fine)).T
    return surface, corner.tolist()
