"""These functions paint the marks of faulty parts, which differ in shape as well as in colour."""

import math
from itertools import pairwise

import numpy as np

from mark1.panel.art.colours import BLACK, BLUE, IVORY, RUST, STEEL
from mark1.panel.art.fittings import POT
from mark1.panel.art.sprite import Sprite, mix


def cracked(scale: float, pitch: float) -> Sprite:
    """Paint a dead photocell as clouded glass with a crack across it."""
    sprite = Sprite(scale, pitch)
    sprite.paint(sprite.disc(pitch * 0.38), (96, 100, 104))
    crack = np.array([(-0.3, -0.3), (0.06, -0.1), (-0.08, 0.08), (0.3, 0.3)]) * pitch
    for start, end in [*pairwise(crack), (crack[1], crack[1] + pitch * np.array([0.22, -0.14]))]:
        sprite.paint(sprite.line(start, end, pitch * 0.1), BLACK)
    return sprite


def misreading(scale: float, pitch: float) -> Sprite:
    """Paint a broken ring round a photocell that noise has switched."""
    sprite = Sprite(scale, pitch * 1.3)
    for quarter in range(4):
        middle = (quarter - 1.5) * math.pi / 2
        sprite.paint(sprite.arc(pitch * 0.48, pitch * 0.12, middle - 0.4, middle + 0.4), BLUE)
    return sprite


def seized(scale: float) -> Sprite:
    """Paint rust and a steel strap over a knob whose motor is stuck."""
    sprite = Sprite(scale, POT + 4)
    sprite.paint(sprite.disc(11.5), mix(RUST, BLACK, 0.25), 0.5, blur=2)
    strap = sprite.box(24, 5, 1.5, y=3.5)
    sprite.paint(strap - 1, BLACK, 0.8)
    sprite.paint(strap, STEEL)
    sprite.bevel(strap, 1.2, 0.5, 0.5)
    for x in (-9.3, 9.3):
        sprite.paint(sprite.disc(1.2, x, 3.5), BLACK, 0.85)
    return sprite


def speed_bar(scale: float, speed: float) -> Sprite:
    """Paint a bar under a knob whose motor turns by only this share of a step."""
    sprite = Sprite(scale, POT + 4, POT + 6)
    sprite.paint(sprite.line((-7, 11.5), (7, 11.5), 4), BLACK)
    sprite.paint(sprite.line((-7, 11.5), (7, 11.5), 2.2), STEEL, 0.3)
    sprite.paint(sprite.line((-7, 11.5), (-6.99 + 14 * speed, 11.5), 2.2), IVORY)
    return sprite
