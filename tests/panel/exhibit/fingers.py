"""Fingers on a touch screen, with the events that SDL sends for them: for tests and the soak."""

import numpy as np
import pygame

from mark1.geometry import Point
from tests.panel.visitor import Visitor

_AS_MOUSE = {
    pygame.FINGERDOWN: pygame.MOUSEBUTTONDOWN,
    pygame.FINGERMOTION: pygame.MOUSEMOTION,
    pygame.FINGERUP: pygame.MOUSEBUTTONUP,
}
MOST_FINGERS = 5


class Fingers:
    """Each method takes a finger's number. The first finger down is repeated as the mouse."""

    def __init__(self, visitor: Visitor, touch_id: int = 1) -> None:
        self.visitor, self.touch_id = visitor, touch_id
        self.places: dict[int, Point] = {}
        self._first: int | None = None

    def down(self, finger: int, target: str | Point) -> None:
        if not self.places:
            self._first = finger
        at = self.visitor.control(target).box.centre if isinstance(target, str) else target
        self._send(pygame.FINGERDOWN, finger, at)

    def move(self, finger: int, at: Point) -> None:
        self._send(pygame.FINGERMOTION, finger, at)

    def up(self, finger: int) -> None:
        self._send(pygame.FINGERUP, finger, self.places[finger])
        del self.places[finger]
        if finger == self._first:
            self._first = None

    def tap(self, finger: int, target: str | Point) -> None:
        self.down(finger, target)
        self.up(finger)

    def fumble(self, rng: np.random.Generator) -> None:
        """Put one of several fingers down, or move it, or lift it. Most land on some control."""
        panel, finger = self.visitor.panel, int(rng.integers(MOST_FINGERS))
        boxes = [panel.layout.whole, *[panel.layout.pad] * 5, *(c.box for c in panel.controls())]
        if finger not in self.places:
            self.down(finger, boxes[rng.integers(len(boxes))].at(*rng.random(2)))
        elif rng.random() < 0.6:
            self.move(finger, tuple(self.places[finger] + rng.normal(0, 40, 2)))
        else:
            self.up(finger)

    def _send(self, kind: int, finger: int, at: Point) -> None:
        self.places[finger], panel = at, self.visitor.panel
        x, y = np.divide(panel.scene.picture.pixel(at), panel.surface.size).tolist()
        events = [pygame.Event(kind, touch_id=self.touch_id, finger_id=finger, x=x, y=y)]
        if finger == self._first:
            events.insert(0, self.visitor.mouse(_AS_MOUSE[kind], at, touch=True))
        self.visitor.send(*events)
