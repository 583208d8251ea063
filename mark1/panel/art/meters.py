"""These functions draw centre-zero meters: round ones if there is room, or else edgewise ones."""

import math

import numpy as np

from mark1.panel.art import fittings
from mark1.panel.art.canvas import MIDDLE, Canvas
from mark1.panel.art.colours import (
    AMBER,
    BAKELITE,
    BLACK,
    BLUE,
    FILAMENT,
    INK,
    NAVY,
    RUST,
    WHITE,
)
from mark1.panel.art.sprite import Field, Sprite, mix, polar
from mark1.panel.layout import Box

_SWING = math.radians(40)


def meter(canvas: Canvas, box: Box, deflection: float, figure: str) -> None:
    """Draw a meter whose needle stands between -1 and 1, and its reading in figures."""
    draw = _edgewise if box.h < max(0.42 * box.w, 40) else _round
    draw(canvas, box, deflection, figure)


def _edgewise(canvas: Canvas, box: Box, deflection: float, figure: str) -> None:
    """Draw an edgewise meter. A band of colour shows the needle even under the figure."""
    w, h, (x, y) = round(box.w), round(box.h), box.centre
    rim, reach = (4, w / 2 - 24) if h >= 26 else (2, w / 2 - 4)
    canvas.put(box.centre, _edgewise_face, w, h, rim, reach)
    face, swing = box.inset(rim), deflection * reach
    band = Box(min(x, x + swing), face.y, abs(swing), face.h)
    canvas.fill(band, AMBER if swing > 0 else BLUE, 0.6)
    if h >= 26 or not figure:  # on a small meter it would pass for a comma
        length = h * 0.26 - 5 if figure else face.h - 2  # a short one keeps clear of the figure
        canvas.put((x + swing, face.bottom - 1 - length / 2), _needle, length)
    size = min(17, face.h * 0.84)
    if h < 30:  # a small meter has no room for larger text
        size /= canvas.layout.text_size
    canvas.text(
        figure, (x, y - face.h * (0.13 if h >= 26 else 0.04)), size, INK, MIDDLE, face.w - 2
    )


def _round(canvas: Canvas, box: Box, deflection: float, figure: str) -> None:
    w, h = round(box.w), round(box.h)
    canvas.put(box.centre, _round_face, w, h)
    drop, radius = _movement(w, h)
    angle, hidden = deflection * _SWING, drop - _sill(h) - 3
    middle = polar(angle, (hidden + radius + 4) / 2, (box.centre[0], box.centre[1] + drop))
    canvas.put_turned(middle, canvas.sprite(_needle, radius + 4 - hidden), angle)
    canvas.put(box.centre, _round_glass, w, h)
    cover = h / 2 - _sill(h)
    at = box.centre[0], box.bottom - cover / 2 + 0.3
    if figure:
        size = min(cover * 0.7, 20) / canvas.layout.text_size**0.5
        canvas.text(figure, at, size, FILAMENT, MIDDLE, w - 20)
    else:
        canvas.put(at, fittings.screw, 1.2)


def _movement(w: float, h: float) -> tuple[float, float]:
    """Return how far the pivot lies below the meter's middle, and the radius of the scale."""
    radius = (w / 2 - 20) / math.sin(_SWING)
    return radius - h * 0.36 + 7, radius


def _sill(h: float) -> float:
    """Return where the cover over the movement begins."""
    return h / 2 - max(18, (h - 28) / 3.6)


def _case(scale: float, w: float, h: float, rim: float) -> tuple[Sprite, Field]:
    sprite = Sprite(scale, w + 10, h + 10)
    case, face = sprite.box(w, h, rim + 2), sprite.box(w - 2 * rim, h - 2 * rim, rim * 0.6)
    sprite.paint(sprite.box(w, h, rim + 2, y=rim / 3), BLACK, 0.6, blur=5)
    sprite.paint(case, BAKELITE)
    sprite.bevel(case, rim / 2, 0.42, 0.8)
    sprite.paint(face, (253, 243, 212))
    backlight = np.exp(-((sprite.x / w * 2.1) ** 2) - (sprite.y / h * 1.2 - 0.35) ** 2)
    sprite.paint(face, (178, 132, 66), 0.5 * (1 - backlight))
    under_rim = sprite.box(w - 2 * rim, h - 2 * rim, rim, y=rim / 3)
    sprite.paint(face, BLACK, 0.36 * np.clip(0.8 + under_rim / rim, 0, 1) ** 2)
    return sprite, face


def _signs(sprite: Sprite, x: float, y: float, arm: float) -> None:
    sprite.paint(sprite.sign(False, arm, 1.7, -x, y), NAVY)
    sprite.paint(sprite.sign(True, arm, 1.7, x, y), RUST)


def _round_face(scale: float, w: float, h: float) -> Sprite:
    sprite, _ = _case(scale, w, h, 6)
    drop, radius = _movement(w, h)
    _signs(sprite, w / 2 - 18, -h / 2 + 18, 3.6)
    sprite.y = sprite.y - drop
    sprite.paint(sprite.arc(radius - 9, 4, -_SWING, 0), NAVY, 0.85)
    sprite.paint(sprite.arc(radius - 9, 4, 0, _SWING), mix(AMBER, RUST, 0.4))
    sprite.paint(sprite.arc(radius - 6.5, 1, -_SWING, _SWING), INK)
    nearest = np.clip(np.round(sprite.bearing() / _SWING * 10), -10, 10)
    major = nearest % 5 == 0
    aside = abs(sprite.bearing() - nearest * _SWING / 10) * radius - np.where(major, 0.75, 0.45)
    ticks = np.maximum(
        aside, np.maximum(sprite.disc(radius) - 4 * major, -sprite.disc(radius - 6.5))
    )
    sprite.paint(ticks, INK)
    return sprite


def _round_glass(scale: float, w: float, h: float) -> Sprite:
    sprite, sill = Sprite(scale, w + 10, h + 10), _sill(h)
    face = sprite.box(w - 12, h - 12, 4)
    reflection = np.maximum(face, sprite.disc(w * 1.3, -w * 0.55, -w * 1.2 - h * 0.1))
    sprite.paint(reflection, WHITE, 0.1 - 0.36 * sprite.y / h)
    cover = np.maximum(sill - sprite.y, face - 2)
    sprite.paint(face, BLACK, 0.25 * np.clip(1 - (sill - sprite.y) / 5, 0, 1) ** 2)
    sprite.paint(cover, BAKELITE)
    sprite.paint(np.maximum(cover, face), WHITE, 0.3 * np.exp(-abs(sprite.y - sill) / 1.5))
    return sprite


def _needle(scale: float, length: float) -> Sprite:
    sprite = Sprite(scale, 12, length + 8)
    sprite.paint(sprite.line((2.5, 2 - length / 2), (2.5, length / 2), 2.6), BLACK, 0.16, blur=1.5)
    sprite.paint(sprite.line((0, -length / 2), (0, length / 2), 2), INK)
    return sprite


def _edgewise_face(scale: float, w: float, h: float, rim: float, reach: float) -> Sprite:
    """Paint an edgewise meter, whose scale goes `reach` to either side of zero."""
    sprite, face = _case(scale, w, h, rim)
    foot = h / 2 - rim - h / 16
    band = np.maximum(abs(sprite.y - foot) - h / 24, abs(sprite.x) - reach)
    sprite.paint(np.maximum(band, sprite.x), NAVY, 0.85)
    sprite.paint(np.maximum(band, -sprite.x), mix(AMBER, RUST, 0.4))
    if h >= 26:
        for mark in range(-10, 11):
            x, length = mark * reach / 10, h * (0.08 if mark % 5 else 0.14)
            sprite.paint(sprite.line((x, foot - 1), (x, foot - 1 - length), 0.9), INK, 0.75)
        _signs(sprite, w / 2 - 14, 0, 3.2)
    sprite.paint(np.maximum(face, sprite.y + h / 8), WHITE, 0.2)
    return sprite
