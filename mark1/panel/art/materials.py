"""These functions draw the cabinet: enamelled plates, and windows of paper or dark glass."""

from functools import lru_cache

import numpy as np
import pygame

from mark1.panel.art import fittings
from mark1.panel.art.canvas import Canvas
from mark1.panel.art.colours import BAKELITE, BLACK, ENAMEL, WHITE, Colour
from mark1.panel.art.sprite import Sprite
from mark1.panel.layout import Box

CARD_SHADOW = 12


def plate(canvas: Canvas, box: Box, colour: Colour) -> None:
    """Draw a painted steel plate, lit from above and screwed to the cabinet."""
    rect = canvas.rect(box)
    face = canvas.surface.subsurface(rect.clip(canvas.surface.get_rect()))
    tile = _paint(colour, canvas.scale)
    for x in range(0, rect.w, tile.width):
        face.fblits([(tile, (x, y)) for y in range(0, rect.h, tile.height)])
    face.blit(pygame.transform.smoothscale(_lighting(), rect.size), (0, 0), None, pygame.BLEND_MULT)
    canvas.frame(box, canvas.sprite(_plate_edge))
    for number in range(4):
        corner = box.inset(9).at(number % 2, number // 2)
        canvas.put(corner, fittings.screw, (box.x + box.y + 5 * number) % 7 * 0.45)


def window(canvas: Canvas, box: Box, colour: Colour) -> None:
    """Draw an opening in a plate, with a bakelite surround."""
    canvas.fill(box, colour)
    surround(canvas, box)


def surround(canvas: Canvas, box: Box) -> None:
    canvas.frame(box, canvas.sprite(_surround), overhang=6)


def card(canvas: Canvas, box: Box, colour: Colour) -> None:
    """Draw a label that floats above the panel."""
    canvas.frame(box, canvas.sprite(_card, colour), overhang=CARD_SHADOW)


def outline(canvas: Canvas, box: Box, colour: Colour, width: float = 2) -> None:
    canvas.frame(box, canvas.sprite(_outline, colour, width), overhang=3)


def chassis(canvas: Canvas, box: Box) -> None:
    """Draw the steel that carries potentiometers."""
    canvas.put(box.centre, _chassis, round(box.w, 1), round(box.h, 1))


def _chassis(scale: float, w: float, h: float) -> Sprite:
    sprite = Sprite(scale, w + 4, h + 4)
    shape = sprite.box(w, h, 3)
    sprite.paint(sprite.box(w + 2, h + 2, 4, y=0.5), BLACK, 0.85)
    sprite.paint(shape, (44, 48, 52))
    sprite.paint(shape, BLACK, 0.14 + 0.28 * sprite.y / h)
    sprite.bevel(shape, 1.6, 0.22, 0.5)
    return sprite


@lru_cache(16)
def _paint(colour: Colour, scale: float) -> pygame.Surface:
    """Return a seamless tile of hammered paint, made of smoothed noise lit from one side."""
    side = round(192 * scale)
    noise = np.random.default_rng(1960).standard_normal((side, side))
    waves = np.fft.fftfreq(side)[:, None] ** 2 + np.fft.rfftfreq(side) ** 2
    dents = np.fft.irfft2(np.fft.rfft2(noise) * np.exp(-waves * (5 * scale) ** 2), (side, side))
    slope = dents - np.roll(dents, (1, 1), (0, 1))
    grain = 1 if colour == ENAMEL else 0.5
    shade = grain * (1.5 * slope / slope.std() + 0.7 * noise)
    return pygame.surfarray.make_surface(np.clip(shade[..., None] + colour, 0, 255).astype(int))


@lru_cache(1)
def _lighting() -> pygame.Surface:
    x, y = np.mgrid[0:1:32j, 0:1:32j]
    light = 255 * (1 - 0.16 * y - 0.14 * (x - 0.35) ** 2)
    return pygame.surfarray.make_surface(np.dstack([light] * 3).astype(int))


def _plate_edge(scale: float) -> Sprite:
    sprite = Sprite(scale, 24)
    shape = sprite.box(23, 23, 5)
    sprite.bevel(shape, 2.6, 0.42, 0.7)
    sprite.paint(-shape, (6, 7, 8))
    return sprite


def _surround(scale: float) -> Sprite:
    sprite = Sprite(scale, 52)
    outer, opening = sprite.box(50, 50, 7), sprite.box(39, 39, 3)
    rim = np.maximum(outer, -opening)
    sprite.paint(np.maximum(-sprite.box(38, 38, 4, y=2), outer), BLACK, 0.34, blur=7)
    sprite.paint(rim, BAKELITE)
    sprite.bevel(rim, 2, 0.3, 0.8)
    return sprite


def _card(scale: float, colour: Colour) -> Sprite:
    sprite = Sprite(scale, 56)
    shape = sprite.box(32, 32, 5)
    sprite.paint(sprite.box(35, 35, 8, y=3), BLACK, 0.6, blur=13)
    sprite.paint(shape, colour)
    sprite.paint(abs(shape + 0.5) - 0.5, WHITE, 0.22)
    return sprite


def _outline(scale: float, colour: Colour, width: float) -> Sprite:
    sprite = Sprite(scale, 22)
    sprite.paint(abs(sprite.box(19, 19, 6)) - width / 2, colour)
    return sprite
