"""Remake the panel's film and pictures in assets/ by letting a scripted visitor work the panel."""

import math
import os
from pathlib import Path

import numpy as np
import pygame
from PIL import Image

import mark1
from mark1.operating import decks
from mark1.operating.controller import Controller
from mark1.operating.explanation import ExplanationStage
from mark1.operating.run import RISING
from mark1.panel import capture
from mark1.panel.exhibit.exhibit import Exhibit
from mark1.panel.panel import Panel
from tests.panel.visitor import FRAME, Visitor

ASSETS = Path(__file__).parent.parent / "assets"
POINTER = [(0, 0), (0, 27), (7, 21), (12, 32), (17, 30), (12, 19), (21, 19)]


def main() -> None:
    controller = Controller(mark1.Operator(mark1.Machine("AEOX"), decks.FIRST))
    panel = Panel(controller, (1600, 900))
    reel = capture.Film(panel.surface, width=960)

    def expose() -> None:
        frame, (x, y) = panel.surface.copy(), visitor.at
        arrow = [(x + across, y + down) for across, down in POINTER]
        pygame.draw.polygon(frame, "white", arrow)
        pygame.draw.polygon(frame, "black", arrow, 2)
        reel.add(frame, FRAME, wait=True)

    def press(name: str) -> None:
        (x, y), (to_x, to_y) = visitor.at, visitor.control(name).box.at(0.8, 0.7)
        for step in range(1, 19):
            visitor.at = x + (to_x - x) * step / 18, y + (to_y - y) * step / 18
            visitor.send()
        visitor.click(visitor.at)

    def finish_run() -> None:
        """Off camera, at full speed."""
        visitor.each_frame, controller.pace.speed = lambda: None, math.inf
        while controller.running:
            visitor.send()
        controller.pace.speed = RISING
        visitor.wait(3)

    visitor = Visitor(panel, expose)
    visitor.at = (200, 330)
    visitor.wait(0.3)
    visitor.draw("E", steps=7)
    press("TEACH E")
    visitor.wait(1.6)
    visitor.draw("X", steps=9)
    visitor.wait(0.6)
    press("EXPLAIN")
    press("TEACH X")
    for stage in ExplanationStage:
        visitor.wait(0.7 if stage.number < ExplanationStage.ADDING.number else 1.6)
        if stage is ExplanationStage.MOTORS:
            save(panel.surface, "panel-explain.png")
        visitor.press(pygame.K_SPACE)
    visitor.draw("A", steps=9)
    press("TEACH A")
    while controller.playback.moment:  # the correction, and then the rehearsal
        visitor.send()
    visitor.wait(0.6)
    press("RUN")
    visitor.wait(1.8)
    finish_run()
    visitor.each_frame = expose
    visitor.draw("O")
    visitor.wait(2)
    reel.save(ASSETS / "panel.gif", colours=96)
    visitor.each_frame = lambda: None
    photograph(visitor, "panel.png")

    for name in "TEST", *["KNOCK OUT"] * 5:
        visitor.click(name)
    visitor.wait(1)
    visitor.click(next(c.id for c in panel.controls() if c.id.startswith("misread")))
    visitor.click("WHY")
    photograph(visitor, "panel-test.png")

    for name in "WHY", "CLOSE", "WIDE", "RUN":
        visitor.click(name)
    finish_run()
    visitor.draw("A")
    visitor.click("LEARNED")
    photograph(visitor, "panel-wide.png")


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
    """Both ways up, side by side: a visitor's lesson, and the demonstration."""
    sheet = pygame.Surface((1280 + 16 + 405, 720))
    sheet.fill("white")
    for size, corner in [((1280, 720), 0), ((405, 720), 1296)]:
        operator = mark1.Operator(mark1.Machine("AEOX"), decks.FIRST)
        visitor = Visitor(Exhibit(operator, size, 60, Path(os.devnull)))
        for letter in "XE":
            visitor.draw(letter)
            visitor.click(f"TEACH {letter}")
            visitor.wait(0.8)
        if corner:
            visitor.send(seconds=60)
            visitor.wait(10.5)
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
    main()
    layouts()
    wire_xor()
    exhibit()
