"""These functions paint keys, lamps and knobs. Each takes the scale, then what decides its look."""

import math

import numpy as np

from mark1.panel.art.colours import (
    AMBER,
    BAKELITE,
    BLACK,
    BLUE,
    BRASS,
    FILAMENT,
    GLASS,
    IVORY,
    RUST,
    STEEL,
    WHITE,
    Colour,
)
from mark1.panel.art.sprite import Sprite, mix, polar

SWEEP = math.radians(140)  # from the middle of a knob's travel to either stop
POT = 25  # the side of a potentiometer's place in the bay


def key(scale: float, w: float, h: float, colour: Colour, hover: bool, down: bool) -> Sprite:
    """Paint a push-button in its socket. An amber one is lit from within."""
    sprite = Sprite(scale, w + 10, h + 10)
    if colour == AMBER:
        sprite.paint(sprite.box(w + 1, h + 1, 6), AMBER, 0.42, blur=9)
    sprite.paint(sprite.box(w, h, 5, y=0.9), WHITE, 0.16)
    sprite.paint(sprite.box(w, h, 5), (8, 8, 9))
    sprite.paint(sprite.box(w - 3, h - 3, 4), mix(colour, BLACK, 0.58))
    cap = sprite.box(w - 3, h - 5.5, 4, y=0.6 if down else -1.3)
    sprite.paint(cap, mix(colour, WHITE, 0.13) if hover else colour)
    shade = 0.19 if down else 0.09
    sprite.paint(cap, RUST if colour == AMBER else BLACK, shade + 0.26 * sprite.y / h)
    if colour == AMBER:
        bulb = np.exp(-((sprite.x / w * 2.6) ** 2) - (sprite.y / h * 3) ** 2)
        sprite.paint(cap, FILAMENT, 0.6 * bulb)
    sprite.bevel(cap, 1.8, 0.25 + sum(colour) / 1500, 0.25)
    return sprite


def lamp(scale: float, radius: float, glow: float) -> Sprite:
    """Paint a domed amber lens in a steel bezel."""
    sprite = Sprite(scale, radius * 3.2)
    bezel = sprite.disc(radius)
    sprite.paint(sprite.disc(radius * 1.05, y=radius * 0.1), BLACK, 0.6, blur=radius * 0.3)
    sprite.paint(sprite.disc(radius * 1.1), AMBER, 0.6 * glow, blur=radius)
    sprite.paint(bezel, mix(STEEL, FILAMENT, 0.5 * glow))
    sprite.paint(
        bezel, BLACK, 0.34 - 0.32 * np.cos(2 * sprite.bearing() + 1.1) + sprite.y / radius / 6
    )
    sprite.paint(sprite.disc(radius * 0.86), BLACK, 0.8)
    _lens(sprite, radius * 0.82, (66, 40, 16), glow, 0.75, 0.5)
    return sprite


def bulb(scale: float, pitch: float, glow: float) -> Sprite:
    """Paint one of the retina's small lamps."""
    sprite = Sprite(scale, pitch * 2)
    sprite.paint(sprite.disc(pitch * 0.48), (255, 140, 20), 0.42 * glow, blur=pitch)
    _lens(sprite, pitch * 0.37, (44, 37, 31), glow, 0.5, 0.2)
    return sprite


def _lens(
    sprite: Sprite, radius: float, unlit: Colour, glow: float, shade: float, glint: float
) -> None:
    """Paint a lamp's dome, with so much `shade` at its edge and so bright a `glint`."""
    glass = sprite.disc(radius)
    away = glass / radius + 1
    sprite.paint(glass, mix(unlit, AMBER, glow))
    sprite.paint(glass, mix(BLACK, RUST, glow), shade * away**3)
    sprite.paint(glass, FILAMENT, glow * np.exp(-2.7 * away**2))
    spot = sprite.disc(radius / 6, -radius * 0.44, -radius * 0.6)
    sprite.paint(spot, WHITE, glint, blur=radius / 3)


def pot(scale: float, glow: float) -> Sprite:
    """Paint a potentiometer's knob, whose cap is lit while its A-unit fires."""
    sprite = Sprite(scale, POT + 4)
    body, cap = sprite.disc(8.6), sprite.disc(7.2)
    sprite.paint(sprite.arc(10.7, 1.8, -SWEEP, SWEEP), BLACK, 0.5)
    sprite.paint(sprite.disc(9, 0.5, 1.5), BLACK, 0.75, blur=3)
    sprite.paint(sprite.disc(9.8), (255, 205, 120), 0.4 * glow, blur=9)
    sprite.paint(body, BAKELITE)
    sprite.bevel(body, 2.2, 0.42, 0.8)
    sprite.paint(cap, mix((34, 32, 32), (255, 232, 178), glow))
    sprite.paint(cap, mix(BLACK, RUST, glow), 0.2 + (sprite.y + sprite.x / 2) / 26)
    return sprite


def pointer(scale: float, lit: bool, turn: float) -> Sprite:
    """Paint a potentiometer's index line and its track, at `turn` of the way to a stop."""
    sprite = Sprite(scale, POT + 4)
    colour = AMBER if turn > 0 else BLUE
    if turn:
        sprite.paint(sprite.arc(10.7, 2, 0, turn * SWEEP), colour)
    if abs(turn) == 1:
        sprite.paint(sprite.ray(turn * SWEEP, 10, 12, 3.6), WHITE)
    sprite.paint(sprite.ray(turn * SWEEP, -1, 7.4, 2.6 if lit else 1.6), BAKELITE if lit else IVORY)
    return sprite


def motor(scale: float, up: bool, glow: float) -> Sprite:
    """Paint the light behind a knob whose motor is running."""
    sprite = Sprite(scale, POT + 8)
    sprite.paint(sprite.disc(13), AMBER if up else BLUE, 0.8 * glow, blur=6)
    return sprite


def ring(scale: float, radius: float, width: float, colour: Colour) -> Sprite:
    sprite = Sprite(scale, 2 * radius + width + 4)
    sprite.paint(sprite.ring(radius, width + 1.6), BLACK, 0.6)
    sprite.paint(sprite.ring(radius, width), colour)
    return sprite


def flag(scale: float, colour: Colour, plus: bool) -> Sprite:
    """Paint a ring with a sign on it, round a unit that a photocell feeds."""
    sprite = Sprite(scale, POT + 10)
    sprite.paint(sprite.ring(12.5, 2.2), colour)
    sprite.paint(sprite.disc(6, 9.5, -9.5), colour)
    sprite.paint(sprite.sign(plus, 3, 1.7, 9.5, -9.5), BLACK)
    return sprite


def cross(scale: float) -> Sprite:
    """Paint the blanking cap over a knocked-out unit."""
    sprite = Sprite(scale, POT)
    sprite.paint(sprite.disc(12), (16, 17, 19), 0.88)
    for angle in (-math.pi / 4, math.pi / 4):
        sprite.paint(sprite.ray(angle, -6, 6, 1.6), STEEL, 0.8)
    return sprite


def plug(scale: float, radius: float, colour: Colour, hollow: bool = True) -> Sprite:
    sprite = Sprite(scale, radius * 3)
    body = sprite.disc(radius)
    sprite.paint(sprite.disc(radius * 1.15, y=radius / 6), BLACK, 0.8, blur=radius / 2)
    sprite.paint(body, colour)
    sprite.bevel(body, radius / 2, 0.6, 0.6)
    if hollow:
        sprite.paint(sprite.disc(radius * 0.36), BLACK, 0.7)
    return sprite


def graduations(scale: float, radius: float, turns: tuple[float, ...]) -> Sprite:
    sprite = Sprite(scale, 2 * radius + 18)
    for turn in turns:
        sprite.paint(sprite.ray(turn * SWEEP, radius + 3.5, radius + 7, 1.3), IVORY, 0.85)
    return sprite


def knob(scale: float, radius: float, turn: float) -> Sprite:
    """Paint a fluted bakelite knob with a spun brass cap."""
    sprite = Sprite(scale, 2.7 * radius)
    angle, bearing = turn * SWEEP, sprite.bearing()
    skirt, cap = sprite.disc(radius), sprite.disc(radius * 0.44)
    grip = sprite.disc(radius * 0.73) - radius * 0.045 * np.cos(10 * (bearing - angle))
    sprite.paint(sprite.disc(radius, radius / 16, radius / 7), BLACK, 0.65, blur=radius / 3)
    sprite.paint(skirt, BAKELITE)
    sprite.bevel(skirt, radius / 8, 0.35, 0.8)
    sprite.paint(sprite.disc(radius * 0.78, radius / 20, radius / 9), BLACK, 0.8, blur=radius / 5)
    sprite.paint(grip, (40, 37, 36))
    sprite.bevel(grip, radius / 6, 0.42, 0.8)
    sprite.paint(cap, mix(BRASS, WHITE, 0.25))
    sprite.paint(cap, (50, 34, 8), 0.33 - 0.3 * np.cos(2 * bearing + 1.2))
    sprite.paint(sprite.ray(angle, radius * 0.54, radius * 0.94, radius / 10), IVORY)
    return sprite


def screw(scale: float, turn: float) -> Sprite:
    sprite = Sprite(scale, 12)
    head = sprite.disc(3.7)
    sprite.paint(sprite.disc(4.6, y=0.4), BLACK, 0.6, blur=1.5)
    sprite.paint(head, STEEL)
    sprite.paint(head, BLACK, 0.3 + (sprite.y + sprite.x / 2) / 11)
    sprite.paint(sprite.ray(turn, -3.2, 3.2, 1.1), BLACK, 0.8)
    return sprite


def slide(scale: float, on: bool, hover: bool) -> Sprite:
    """Paint a slide switch, which uncovers amber when it is pushed to the right."""
    sprite = Sprite(scale, 44, 24)
    sprite.paint(sprite.box(38, 17, 8.5, y=0.9), WHITE, 0.16)
    sprite.paint(sprite.box(38, 17, 8.5), (8, 8, 9))
    if on:
        sprite.paint(sprite.box(33, 12, 6), mix(AMBER, RUST, 0.35), 0.95 + sprite.y / 30)
    button = sprite.disc(7.6, 10.5 if on else -10.5)
    sprite.paint(button - 1, BLACK, 0.6, blur=2)
    sprite.paint(button, mix(STEEL, WHITE, 0.6 if hover else 0.2))
    sprite.bevel(button, 3, 0.6, 0.6)
    return sprite


def turned(scale: float, up: bool) -> Sprite:
    """Paint the mark on a knob that has just turned: a triangle that points up or down."""
    sprite = Sprite(scale, POT + 8)
    x, y = sprite.x - 9, (sprite.y - 8.4) * (1 if up else -1)
    triangle = np.maximum(abs(x) * 0.85 - y * 0.52 - 2.5, y - 3.6)
    sprite.paint(triangle - 1.5, BLACK, 0.9)
    sprite.paint(triangle, AMBER if up else BLUE)
    return sprite


def turning_arrow(scale: float, radius: float, length: float, colour: Colour) -> Sprite:
    """Paint an arrow over a knob, clockwise for a `length` up to 1 and the other way down to -1."""
    sprite, way = Sprite(scale, 2 * radius + 16), math.copysign(1, length)
    start, end = -0.75 * way, -0.75 * way + 1.5 * length
    sprite.paint(sprite.arc(radius, 2.8, start, end), colour)
    for side in (-4.5, 4.5):
        barb = polar(end - way * 7 / radius, radius + side)
        sprite.paint(sprite.line(polar(end, radius), barb, 2.8), colour)
    return sprite


def signed_bulb(scale: float, pitch: float, weight: float) -> Sprite:
    """Paint a lit photocell that speaks for an answer (amber, plus) or against it (blue, minus)."""
    sprite, strength = Sprite(scale, pitch * 2), abs(weight)
    colour, glass = AMBER if weight > 0 else BLUE, sprite.disc(pitch * (0.32 + 0.15 * strength))
    sprite.paint(sprite.disc(pitch * 0.5), colour, 0.4 * strength**2, blur=pitch)
    sprite.paint(sprite.disc(pitch * 0.4), GLASS)
    sprite.paint(glass, mix((128, 124, 116), colour, min(1.6 * strength, 1)))
    if strength > 0.3:
        sprite.paint(sprite.sign(weight > 0, pitch * 0.2, pitch * 0.11), BLACK, 0.85)
    return sprite
