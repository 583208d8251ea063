"""Reading a panel's state back from its pixels."""

from copy import copy
from itertools import pairwise
from unittest.mock import patch

import numpy as np
import pygame

from mark1.panel.art import canvas
from mark1.panel.layout import Box, landscape
from mark1.panel.views.knobs import knob_grid
from mark1.panel.views.retina import cell_centres
from mark1.panel.views.stations import arrange

layout = landscape()
CENTRES = knob_grid(layout.modules).centres


def pixels(visitor, box=None):
    """(rows, columns, 3) colours."""
    surface = visitor.panel.surface
    part = surface.subsurface(visitor.panel.scene.picture.rect(box)) if box else surface
    return pygame.surfarray.array3d(part).swapaxes(0, 1).astype(int)


def lettering(visitor, at=None):
    """Each piece of text on the screen, and the rectangle of its ink, by drawing it afresh.

    With `at`, only that of the view there.
    """
    pieces, texts, place, letter = [], {}, canvas.Canvas._place, canvas.lettering

    def lettered(text, *look):
        surface = letter(text, *look)
        texts[id(surface)] = text, surface
        return surface

    def placed(self, sprite, at, align):
        if id(sprite) in texts:
            x, y = self.pixel(at)
            corner = x - sprite.width * align, y - sprite.height / 2
            pieces.append((texts[id(sprite)][0], sprite.get_bounding_rect(90).move(corner)))
        place(self, sprite, at, align)

    visitor.send(seconds=0)
    scratch = copy(visitor.panel.scene.picture)
    scratch.surface = pygame.Surface((1, 1))
    with patch.object(canvas, "lettering", lettered), patch.object(canvas.Canvas, "_place", placed):
        for view in visitor.panel.views:
            if at is None or view.box.holds(at):
                view.update(0.1)
                view.engrave(scratch)
                visitor.panel.scene._draw_view(view)
    # An engraved legend is set twice, the first time as its shadow.
    return [one for one, other in pairwise([*pieces, ("", None)]) if not _twice(one, other)]


def _twice(one, other):
    return one[0] == other[0] and one[1].colliderect(other[1])


def words(visitor, where):
    """What can be read on a plate, or in a box."""
    box = visitor.panel.layout.plates[where] if isinstance(where, str) else where
    rect = visitor.panel.scene.picture.rect(box)
    return [
        text for text, place in lettering(visitor, box.centre) if rect.collidepoint(place.center)
    ]


def patches(visitor, centres, side):
    return [pixels(visitor, Box.around(tuple(centre), side, side)) for centre in centres]


def lit(visitor, centres, side):
    return np.array([np.median(patch[..., 0]) > 170 for patch in patches(visitor, centres, side)])


def lit_photocells(visitor):
    return lit(visitor, cell_centres(visitor.panel.layout.photocells), 6)


def lit_knobs(visitor):
    return lit(visitor, CENTRES, 10)


def stations(visitor):
    return arrange(visitor.panel.layout.meters, visitor.panel.controller.work)[0]


def lit_lamps(visitor):
    lamps = [station.lamp for station in stations(visitor)]
    return lit(visitor, [lamp.centre for lamp in lamps], lamps[0].w * 0.55)


def run_to_the_end(visitor):
    controller = visitor.panel.controller
    visitor.click("RUN")
    assert controller.running, controller.line
    while controller.running:
        visitor.send(seconds=0.5)


def rest(visitor):
    """Let lamps, needles and motors settle."""
    visitor.wait(3, tick=0.1)


def teach(visitor, letters):
    for letter in letters:
        visitor.draw(letter)
        visitor.click(f"TEACH {letter}")


def set_dial(visitor, board, name, value):
    """Open SETTINGS or SERVICE, click a dial round to a value, and close it again."""
    visitor.click(board)
    while (dial := visitor.control(f"dial {name}")).value != value:
        up = dial.values.index(value) > dial.values.index(dial.value)
        visitor.click(dial.box.at(0.8 if up else 0.2, 0.5))
    visitor.click("CLOSE")


def drop(visitor, path):
    visitor.send(pygame.Event(pygame.DROPFILE, file=str(path)))
    visitor.send()
