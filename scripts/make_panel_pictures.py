"""Remake the panel's film and pictures in assets/ by letting a scripted visitor work the panel.

Run it from the top of the project, as `python -m scripts.make_panel_pictures`. Name some of its
functions after that to make only their pictures.
"""

import math
import os
import sys
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pygame
from PIL import Image

import mark1
from mark1.operating import decks
from mark1.operating.controller import Controller
from mark1.operating.run import RISING
from mark1.panel import capture
from mark1.panel.exhibit.exhibit import Exhibit
from mark1.panel.exhibit.text import LANGUAGES, load
from mark1.panel.panel import Panel
from tests.panel.visitor import FRAME, Visitor

ASSETS = Path(__file__).parent.parent / "assets"
POINTER = [(0, 0), (0, 27), (7, 21), (12, 32), (17, 30), (12, 19), (21, 19)]
_BOWL = np.linspace(0.5, 6.0, 36)
SMALL_A = [
    *zip(0.47 + 0.24 * np.cos(_BOWL), 0.5 - 0.27 * np.sin(_BOWL), strict=True),
    *zip(np.full(6, 0.705), np.linspace(0.52, 0.26, 6), strict=True),
    *zip(0.705 + 0.06 * np.linspace(0, 1, 12) ** 4, np.linspace(0.26, 0.78, 12), strict=True),
]


def film() -> None:
    """Teach a letter, run the deck, and then correct a small a by hand."""
    controller = Controller(mark1.Operator(mark1.Machine("AEOX"), decks.FIRST))
    controller.operator.plain = True
    panel = Panel(controller, (1600, 900))
    reel = capture.Film(panel.surface, width=960)

    def expose() -> None:
        frame, (x, y) = panel.surface.copy(), visitor.at
        arrow = [(x + across, y + down) for across, down in POINTER]
        pygame.draw.polygon(frame, "white", arrow)
        pygame.draw.polygon(frame, "black", arrow, 2)
        reel.add(frame, FRAME, wait=True)

    def press(name: str, until: Callable[[], bool] = lambda: True) -> None:
        (x, y), (to_x, to_y) = visitor.at, visitor.control(name).box.at(0.8, 0.7)
        for step in range(1, 25):
            visitor.at = x + (to_x - x) * step / 24, y + (to_y - y) * step / 24
            visitor.send()
        visitor.send(visitor.mouse(pygame.MOUSEBUTTONDOWN, visitor.at))
        while not until():
            visitor.send()
        visitor.send(visitor.mouse(pygame.MOUSEBUTTONUP, visitor.at))

    visitor = Visitor(panel, expose)
    visitor.at = (200, 330)
    visitor.wait(0.3)
    visitor.draw("E", steps=7)
    press("TEACH E")
    visitor.wait(2)
    press("RUN")
    visitor.wait(2.6)
    visitor.each_frame = lambda: None
    finish_run(visitor)
    visitor.each_frame = expose
    visitor.drag([panel.layout.pad.at(*point) for point in SMALL_A])
    visitor.wait(1.4)
    press("up 0", until=lambda: panel.state.motion.drawn.lamps[0])
    visitor.wait(1.2)
    press("MAGNIFY")
    visitor.wait(1)
    for r_unit in set(np.flatnonzero(controller.snapshot.lamps).tolist()) - {0}:
        press(f"down {r_unit}", until=lambda r=r_unit: not panel.state.motion.drawn.lamps[r])
    visitor.wait(2.5)
    reel.save(ASSETS / "panel.gif", colours=96)


def stills() -> None:
    operator = mark1.Operator(mark1.Machine("AEOX"), decks.FIRST)
    visitor = Visitor(panel := Panel(Controller(operator), (1600, 900)))
    visitor.draw("E")
    visitor.click("TEACH E")
    visitor.draw("X")
    for name in "EXPLAIN", "TEACH X", *["NEXT"] * 6:
        visitor.click(name)
    visitor.wait(1)
    save(panel.surface, "panel-explain.png")

    visitor.click("RUN")
    finish_run(visitor)
    visitor.draw("O")
    photograph(visitor, "panel.png")

    for name in "TEST", *["KNOCK OUT"] * 5:
        visitor.click(name)
    visitor.wait(1)
    misread = (control.id for control in panel.controls() if control.id.startswith("misread"))
    visitor.click(next(misread))
    while not visitor.has("WHY"):  # that card got no answer
        visitor.click(next(misread))
    visitor.click("WHY")
    photograph(visitor, "panel-test.png")

    for name in "WHY", "REPAIR", "CLOSE", "WIDE", "RUN":
        visitor.click(name)
    finish_run(visitor)
    visitor.draw("A")
    visitor.click("LEARNED")
    photograph(visitor, "panel-wide.png")


def finish_run(visitor: Visitor) -> None:
    """Go to the end of the run at full speed."""
    controller = visitor.panel.controller
    controller.pace.speed = math.inf
    while controller.running:
        controller.advance(1)
        controller.settle()
    controller.pace.speed = RISING
    visitor.wait(3, tick=0.1)


def layouts() -> None:
    sheet = pygame.Surface((432 + 16 + 1024, 768))
    sheet.fill("white")
    for deck, size, corner in [(decks.FIRST, (432, 768), 0), ("letters-digits", (1024, 768), 448)]:
        loader = decks.DeckLoader(decks.DeckOptions(epochs=3, cards=400))
        operator = mark1.Operator(mark1.Machine(decks.classes_of(deck)), deck, loader)
        operator.show()
        visitor = Visitor(Panel(Controller(operator), size))
        visitor.draw("A")
        visitor.wait(2)
        sheet.blit(visitor.panel.surface, (corner, 0))
    save(sheet, "panel-layouts.png")


def wire_xor() -> None:
    left, right, bar = 83, 89, 329
    wiring = np.zeros((512, 400), int)
    wiring[0, bar], wiring[1, [left, right]], wiring[2, [right, left]] = 1, (1, -1), (1, -1)
    machine = mark1.Machine(["even", "odd"], wiring=wiring, thresholds=[1] * 512, framing="fixed")
    machine.set_weight(0, 0, 1)
    for unit in 1, 2:
        machine.set_feed(unit, 1)
        machine.set_weight(1, unit, 2)
    controller = Controller(mark1.Operator(machine, decks.XOR))
    controller.put_on_pad(mark1.load_deck(decks.XOR).pictures[1])
    visitor = Visitor(Panel(controller, (1280, 720)))
    visitor.click("PATCH")
    visitor.click("next a-unit")
    visitor.move((0, 0))
    visitor.wait(4)
    save(visitor.panel.surface, "panel-patch.png")


def exhibit() -> None:
    """Picture the exhibit both ways up, side by side: a lesson, and the ABOUT card in German."""
    sheet = pygame.Surface((1280 + 16 + 405, 720))
    sheet.fill("white")
    for size, corner in [((1280, 720), 0), ((405, 720), 1296)]:
        operator = mark1.Operator(mark1.Machine("AEOX"), decks.FIRST)
        visitor = Visitor(Exhibit(operator, size, 60, Path(os.devnull), load(LANGUAGES)))
        for letter in "XE":
            visitor.draw(letter)
            visitor.click(f"TEACH {letter}")
            visitor.wait(0.8)
        if corner:
            visitor.click("Deutsch")
            visitor.click("about")
        sheet.blit(visitor.panel.surface, (corner, 0))
    save(sheet, "exhibit.png")


def photograph(visitor: Visitor, name: str) -> None:
    """Put a firing unit in the plugboard, let everything come to rest, and save the picture."""
    firing = visitor.panel.controller.snapshot.firing.nonzero()[0]
    visitor.panel.state.selection.slot = firing[8]
    visitor.move((0, 0))
    visitor.wait(4)
    save(visitor.panel.surface, name)


def save(surface: pygame.Surface, name: str) -> None:
    picture = capture.as_image(surface)
    palette = picture.quantize(method=Image.Quantize.MAXCOVERAGE, kmeans=1000)
    picture.quantize(palette=palette).save(ASSETS / name, optimize=True)


if __name__ == "__main__":
    for make in film, stills, layouts, wire_xor, exhibit:
        if make.__name__ in sys.argv[1:] or not sys.argv[1:]:
            make()
