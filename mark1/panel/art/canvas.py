"""A canvas is a surface that is drawn on in drawing units, whatever its size in pixels."""

import copy
import math
from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import TypeVarTuple

import numpy as np
import pygame

from mark1.geometry import Point
from mark1.panel.art.colours import BLACK, IVORY, Colour
from mark1.panel.art.lettering import fitted, lettering, width, wrapped
from mark1.panel.art.sprite import Field, Sprite, stroke
from mark1.panel.art.typefaces import CLOSE_LEGEND, LEGEND, PROSE, Face
from mark1.panel.layout import Box, Layout

Look = TypeVarTuple("Look")  # the arguments of a painter, after the scale
LEFT, MIDDLE, RIGHT = 0.0, 0.5, 1.0
LEADING = 1.3
LARGE_ENOUGH = 28  # lettering of this size stays as it is when the rest is enlarged

_remembered_stroke = lru_cache(128)(stroke)


@lru_cache(2048)
def _painted(scale: float, painter: Callable[..., Sprite], *look: object) -> pygame.Surface:
    return painter(scale, *look).surface()


@lru_cache(1024)
def _trimmed(sprite: pygame.Surface) -> tuple[pygame.Surface, tuple[int, int]]:
    """Cut off a sprite's clear margins, which cost as much to draw as the rest."""
    rect = sprite.get_bounding_rect(2)
    return sprite.subsurface(rect), rect.topleft


class Canvas:
    def __init__(self, size: tuple[int, int], layout: Layout) -> None:
        self.surface, self.layout = pygame.Surface(size, depth=32), layout
        self.scale = self._sprite_scale = layout.scale(size)
        x, y = layout.whole.centre
        self.left, self.top = size[0] / 2 - x * self.scale, size[1] / 2 - y * self.scale

    def zoomed(self, zoom: float) -> "Canvas":
        """Return the same surface, on which sprites come out `zoom` times their usual size."""
        zoomed = copy.copy(self)
        zoomed._sprite_scale = self.scale * zoom
        return zoomed

    def pixel(self, point: Point) -> Point:
        return self.left + point[0] * self.scale, self.top + point[1] * self.scale

    def point(self, pixel: Point) -> Point:
        return (pixel[0] - self.left) / self.scale, (pixel[1] - self.top) / self.scale

    def rect(self, box: Box) -> pygame.Rect:
        left, top = map(round, self.pixel((box.x, box.y)))
        right, bottom = map(round, self.pixel((box.right, box.bottom)))
        return pygame.Rect(left, top, max(1, right - left), max(1, bottom - top))

    def sprite(self, painter: Callable[[float, *Look], Sprite], *look: *Look) -> pygame.Surface:
        """Return what a painter makes at this scale. Each look is painted once."""
        return _painted(self._sprite_scale, painter, *look)

    def put(self, centre: Point, painter: Callable[[float, *Look], Sprite], *look: *Look) -> None:
        self._place(self.sprite(painter, *look), centre, MIDDLE)

    def put_turned(self, centre: Point, sprite: pygame.Surface, angle: float) -> None:
        """Put a sprite that is turned clockwise by `angle`, in radians."""
        self._place(pygame.transform.rotozoom(sprite, -math.degrees(angle), 1), centre, MIDDLE)

    def scatter(
        self,
        centres: Field,
        values: Field,
        painter: Callable[[float, *Look, float], Sprite],
        *look: *Look,
    ) -> None:
        """Put a sprite at each centre. That centre's value is the painter's last argument."""
        kinds, which = np.unique(values, return_inverse=True)
        sprites = [self.sprite(painter, *look, value) for value in kinds.tolist()]
        self._put_many(sprites, which, centres)

    def _put_many(self, sprites: list[pygame.Surface], which: Field, centres: Field) -> None:
        """Put many sprites of one size at once. `which` has the sprite's number for each centre."""
        if not len(centres):
            return
        pixels = centres * self.scale + (self.left, self.top)
        corners = np.floor(pixels - np.array(sprites[0].size) / 2 + 0.5).astype(int)
        pieces, margins = zip(*map(_trimmed, sprites), strict=True)
        places = (corners + np.array(margins)[which]).tolist()
        self.surface.fblits(zip(map(pieces.__getitem__, which.tolist()), places, strict=True))

    def stamp(
        self, centres: Field, painter: Callable[[float, *Look], Sprite], *look: *Look
    ) -> None:
        """Put the same sprite in many places."""
        self._put_many([self.sprite(painter, *look)], np.zeros(len(centres), int), centres)

    def frame(self, box: Box, sprite: pygame.Surface, overhang: float = 0) -> None:
        """Stretch a small square sprite over a box of any size, keeping its corners as they are."""
        rect = self.rect(box).inflate((2 * round(overhang * self.scale),) * 2)
        edge = min(sprite.width - 1, *rect.size) // 2

        def cuts(start: int, end: int) -> list[tuple[int, int, int, int]]:
            middle = (sprite.width // 2, 1, start + edge, end - start - 2 * edge)
            return [(0, edge, start, edge), middle, (sprite.width - edge, edge, end - edge, edge)]

        for x, w, left, wide in cuts(rect.left, rect.right):
            for y, h, top, high in cuts(rect.top, rect.bottom):
                if (piece := sprite.subsurface(x, y, w, h)).get_bounding_rect():
                    self.surface.blit(pygame.transform.scale(piece, (wide, high)), (left, top))

    def fill(self, box: Box, colour: Colour, opacity: float = 1) -> None:
        rect = self.rect(box)
        wash = pygame.Surface(rect.size, pygame.SRCALPHA)
        wash.fill((*colour, round(255 * opacity)))
        self.surface.blit(wash, rect)

    def line(
        self,
        points: Iterable[Point],
        width: float,
        colour: Colour,
        opacity: float = 1,
        moving: bool = False,
    ) -> None:
        """Draw a smooth line. Unless it is `moving`, it is remembered for the next frame."""
        pixels = tuple(self.pixel(point) for point in points)
        make = stroke if moving else _remembered_stroke
        self.surface.blit(*make(pixels, width * self.scale, colour, opacity))

    def text(
        self,
        text: str,
        at: Point,
        size: float,
        colour: Colour = IVORY,
        align: float = LEFT,
        room: float = math.inf,
        face: Face = PROSE,
    ) -> None:
        """Write one line, as much larger than `size` as the layout asks and `room` allows."""
        if self.layout.text_size > 1 and face is LEGEND:
            face = CLOSE_LEGEND
        text, size = fitted(text, face, size, self.enlarged(size), room)
        if width(text, size, face):
            self._place(lettering(text, face, round(size * self.scale, 1), colour), at, align)

    def label(
        self, text: str, box: Box, size: float, colour: Colour = IVORY, align: float = LEFT
    ) -> None:
        """Write one line that fits the width of a box, half way down it."""
        self.text(text, box.at(align, 0.5), size, colour, align, box.w)

    def enlarged(self, size: float) -> float:
        """Return the size that lettering has where there is room for the layout to enlarge it."""
        return min(size * self.layout.text_size, max(size, LARGE_ENOUGH))

    def legend(
        self, text: str, at: Point, size: float, align: float = LEFT, room: float = math.inf
    ) -> None:
        """Write capitals as if they were cut into a plate and filled with white."""
        self.text(text, (at[0], at[1] - 1), size, BLACK, align, room, LEGEND)
        self.text(text, at, size, IVORY, align, room, LEGEND)

    def paragraph(
        self, text: str, box: Box, size: float, colour: Colour, down: float = 0, align: float = LEFT
    ) -> None:
        """Write wrapped text, smaller if it must be. `down` of the spare height goes above it."""
        size = round(self.enlarged(size), 1)
        while len(lines := wrapped(text, size, box.w)) * size * LEADING > box.h and size > 10:
            size -= 0.5
        lines = lines[: max(1, int(box.h / size / LEADING))]
        top = box.y + (box.h - len(lines) * size * LEADING) * down
        for row, line in enumerate(lines):
            room = min(width(line, size), box.w)
            at = box.x + align * box.w, top + (row + 0.5) * size * LEADING
            self.text(line, at, size, colour, align, room)

    def _place(self, sprite: pygame.Surface, at: Point, align: float) -> None:
        x, y = self.pixel(at)
        corner = (x - sprite.width * align + 0.5) // 1, (y - sprite.height / 2 + 0.5) // 1
        self.surface.blit(sprite, corner)
