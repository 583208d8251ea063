"""Tooltips and the help float over the panel."""

import math
from collections.abc import Sequence

import pygame

from mark1.panel.art import materials
from mark1.panel.art.canvas import LEADING, MIDDLE, RIGHT, Canvas
from mark1.panel.art.colours import AMBER, FADED, INK, NAVY, PAPER, RUST
from mark1.panel.art.lettering import width, wrapped
from mark1.panel.art.typefaces import LEGEND
from mark1.panel.layout import Box
from mark1.panel.views.view import View

KEYS = {
    "Letters, digits": "Teach that class",
    "Backspace": "A new card",
    "F2": "A card of any class",
    "Space, F5, F8": "Run or pause, step, zero",
    "Ctrl+E": "Explain; then Space goes on",
    "Ctrl+M": "Magnify the knobs",
    "Ctrl+T, Ctrl+L": "Test, learned",
    "Ctrl+P": "Patch the wires",
    "?": "Why that answer",
    "Ctrl+Z, Ctrl+Y": "Undo, redo",
    "Ctrl+R": "The plain rule, on or off",
    "F3, F4": "Deck, classes",
    "F6, F7": "1960 machine, wide machine",
    "Tab, Enter": "Choose any control, press it",
    "Arrows": "Move about, or turn a dial",
    "Plus, minus": "Turn the chosen knob",
    "Delete": "Knock its unit out, or back in",
    "Page Up, Down": "Another bank of knobs",
    "Esc": "Close, or let go",
    "Ctrl+O, Ctrl+S": "Open, save",
    "F9, F12": "Film, photo",
    "F1, F10": "This help, larger text",
    "F11": "Full screen",
    "Ctrl+Q": "Quit",
}


def dim(canvas: Canvas, box: Box) -> None:
    canvas.surface.fill((108, 110, 112), canvas.rect(box), pygame.BLEND_MULT)


def tooltip_box(canvas: Canvas, text: str, near: Box) -> Box:
    size = canvas.enlarged(15)
    lines = wrapped(text, size, 22 * size)
    w = min(22 * size, max(width(line, size) for line in lines)) + 25
    h = len(lines) * size * LEADING + 17
    room = canvas.layout.whole.inset(12, 16)
    x = min(max(near.centre[0] - w / 2, room.x), room.right - w)
    return Box(x, near.bottom + 8 if near.bottom + h < room.bottom else near.y - h - 8, w, h)


def tooltip(canvas: Canvas, text: str, box: Box) -> None:
    materials.card(canvas, box, PAPER)
    canvas.paragraph(text, box.inset(12, 8), 15, INK)


def help_on_parts(canvas: Canvas, views: Sequence[View]) -> None:
    size = canvas.enlarged(16.5)
    for view in views:
        heading, text = view.about
        if heading:
            w = min(view.box.w - 32, 640)
            h = min(len(wrapped(text, size, w - 36)) * size * LEADING + 60, view.box.h - 12)
            _card(canvas, box := Box.around(view.box.centre, w, h), heading)
            canvas.paragraph(text, box.trim(18, 43, 18, 9), 16.5, INK)
    line = canvas.layout.plates["readout"].inset(16, 6)
    materials.card(canvas, line, AMBER)
    text = "Click or press a key for the list of keys. Esc goes back."
    canvas.label(text, line.inset(12), 17, INK, MIDDLE)


def help_on_keys(canvas: Canvas) -> None:
    whole = canvas.layout.whole
    columns, size = 2 if whole.w > whole.h else 1, canvas.enlarged(17)
    rows = math.ceil(len(KEYS) / columns)
    box = Box.around(whole.centre, 26 * size * columns + 36, 1.9 * size * rows + 72)
    _card(canvas, box, "KEYS")
    canvas.text("Press any key or click to go back", (box.right - 18, box.y + 25), 14, FADED, RIGHT)
    cells = box.trim(18, 54, 18, 18).grid(columns, rows)
    for number, (keys, meaning) in enumerate(KEYS.items()):
        left, right = cells[number % rows * columns + number // rows].row(8.5 * size, 0, gap=size)
        canvas.label(keys, left, 17, NAVY, RIGHT)
        canvas.label(meaning, right, 17, INK)


def _card(canvas: Canvas, box: Box, heading: str) -> None:
    materials.card(canvas, box, PAPER)
    canvas.text(heading, (box.x + 18, box.y + 25), 17, RUST, face=LEGEND)
