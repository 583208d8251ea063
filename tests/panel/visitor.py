"""A scripted visitor, who works a panel with real pygame events: for tests and for pictures."""

from collections.abc import Callable, Sequence
from itertools import pairwise

import numpy as np
import pygame

from mark1.geometry import Point
from mark1.panel.controls import Control
from mark1.panel.panel import Panel

FRAME = 1 / 60
_RING = np.linspace(0.3, 6.7, 41)
HANDWRITING: dict[str, list[list[Point]]] = {
    "A": [[(0.25, 0.83), (0.52, 0.17), (0.76, 0.84)], [(0.33, 0.6), (0.71, 0.57)]],
    "E": [
        [(0.72, 0.18), (0.33, 0.21), (0.3, 0.5), (0.29, 0.81), (0.5, 0.81), (0.73, 0.79)],
        [(0.31, 0.5), (0.64, 0.48)],
    ],
    "O": [list(zip(0.5 - 0.26 * np.sin(_RING), 0.5 - 0.32 * np.cos(_RING), strict=True))],
    "X": [[(0.27, 0.19), (0.5, 0.52), (0.75, 0.82)], [(0.73, 0.18), (0.49, 0.5), (0.26, 0.83)]],
}  # fmt: skip
_KEYS = [*b"aeoxqsupyzt1?+ \r\t\x1b\x08\x7f", *range(pygame.K_F1, pygame.K_F12 + 1)]
_ODD_EVENTS = (
    pygame.Event(pygame.QUIT),
    pygame.Event(pygame.WINDOWCLOSE),
    pygame.Event(pygame.DROPFILE, file="."),
    pygame.Event(pygame.TEXTINPUT, text="rude"),
    pygame.Event(pygame.MOUSEWHEEL, x=0, y=2),
)


def written_on(control: Control) -> str:
    return f"{getattr(control, 'legend', '')} {getattr(control, 'text', '')}".strip()


class Visitor:
    """Waits for the panel's other threads at every frame, so a script always ends the same."""

    def __init__(self, panel: Panel, each_frame: Callable[[], object] = lambda: None) -> None:
        self.panel, self.each_frame = panel, each_frame
        self.at: Point = (0, 0)

    def send(self, *events: pygame.Event, seconds: float = FRAME) -> None:
        self.panel.settle()
        self.panel.frame(events, seconds)
        self.panel.settle()
        self.panel.controller.refresh()
        self.each_frame()

    def wait(self, seconds: float, tick: float = FRAME) -> None:
        for _ in range(round(seconds / tick)):
            self.send(seconds=tick)

    def control(self, name: str) -> Control:
        """Find a control by its id or, as a person would, by what is written on it."""
        controls = self.panel.controls()
        found = {written_on(c): c for c in controls} | {c.id: c for c in controls}
        first, space, rest = name.partition(" ")
        return found.get(name) or found[first.lower() + space + rest]

    def has(self, name: str) -> bool:
        return any(name in (c.id, written_on(c)) for c in self.panel.controls())

    def hold(self, name: str, seconds: float, tick: float = 0.1) -> None:
        at = self.control(name).box.centre
        self.send(self.mouse(pygame.MOUSEBUTTONDOWN, at))
        self.wait(seconds, tick)
        self.send(self.mouse(pygame.MOUSEBUTTONUP, at))

    def mouse(self, kind: int, at: Point, button: int = 1, touch: bool = False) -> pygame.Event:
        self.at = at
        position = [int(side / self.panel.density) for side in self.panel.scene.picture.pixel(at)]
        return pygame.Event(kind, pos=position, button=button, touch=touch)

    def move(self, at: Point) -> None:
        self.send(self.mouse(pygame.MOUSEMOTION, at))

    def click(self, target: str | Point, button: int = 1) -> None:
        self.drag([self.control(target).box.centre if isinstance(target, str) else target], button)

    def drag(self, points: Sequence[Point], button: int = 1) -> None:
        self.send(self.mouse(pygame.MOUSEBUTTONDOWN, points[0], button))
        for point in points[1:]:
            self.move(point)
        self.send(self.mouse(pygame.MOUSEBUTTONUP, points[-1], button))

    def draw(self, letter: str, steps: int = 1, shift: float = 0) -> None:
        """Write A, E, O or X on the pad, taking `steps` frames over each straight piece."""
        for stroke in HANDWRITING[letter]:
            pieces = [np.linspace(*ends, steps + 1)[1:] for ends in pairwise(stroke)]
            points = np.vstack([stroke[0], *pieces]) + shift
            self.drag([self.panel.layout.pad.at(*point) for point in points])

    def press(self, key: int, letter: str = "", mod: int = 0, scancode: int = 0) -> None:
        self.send(
            *(
                pygame.Event(kind, key=key, mod=mod, unicode=letter, scancode=scancode)
                for kind in (pygame.KEYDOWN, pygame.KEYUP)
            )
        )

    def fumble(self, rng: np.random.Generator) -> None:
        """One tap, drag, key or other event, at random. Taps mostly land on some control."""
        boxes = [self.panel.layout.whole, *(control.box for control in self.panel.controls())]
        box, kind = boxes[rng.integers(len(boxes))], rng.random()
        if kind < 0.7:
            points = [box.at(*rng.random(2)) for _ in range(rng.integers(1, 5))]
            self.drag(points, int(rng.choice([1, 1, 1, 1, 2, 3])))
        elif kind < 0.95:
            key = int(rng.choice(_KEYS))
            mod = rng.choice([0, 0, pygame.KMOD_LCTRL, pygame.KMOD_LALT, pygame.KMOD_LMETA])
            self.press(key, chr(key) if key < 128 else "", int(mod))
        else:
            self.send(_ODD_EVENTS[rng.integers(len(_ODD_EVENTS))])

    def type(self, text: str) -> None:
        self.send(pygame.Event(pygame.TEXTINPUT, text=text))
