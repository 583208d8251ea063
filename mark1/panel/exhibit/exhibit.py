"""The exhibit is a panel that visitors cannot leave or spoil, and that looks after itself."""

import gc
import traceback
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import numpy as np
import pygame

from mark1.operating.controller import Controller
from mark1.operating.operator import Operator
from mark1.operating.wording import Line, Wording, sentence
from mark1.panel.exhibit import layout, text, views
from mark1.panel.exhibit.demonstration import demonstrate
from mark1.panel.exhibit.logs import Logs, Visit
from mark1.panel.input import LIFTS, PRESSES, button_of, letter_of, pointer_of
from mark1.panel.layout import Layout
from mark1.panel.panel import Panel
from mark1.panel.views.view import View

_TO_LEAVE = pygame.KMOD_CTRL, pygame.KMOD_ALT, pygame.KMOD_SHIFT  # with Q


class VisitController(Controller):
    """Runs one visit. It keeps the drawings private, counts the lessons, and logs complaints."""

    def __init__(self, operator: Operator, words: Wording, logs: Logs) -> None:
        operator.private = True
        self.lessons, self._logs = 0, logs
        super().__init__(operator, words)

    def teach(self, label: str) -> None:
        super().teach(label)
        if not self.card and self.pad.retina(self.machine).any():
            self.lessons += 1

    def say(self, line: Line | str, alarm: bool = False) -> None:
        if alarm and isinstance(line, str):  # an error's message, which is for the staff
            self._logs.error(line)
            line = sentence("readout.trouble")
        super().say(line, alarm)


class Exhibit(Panel):
    """Shows the machine to one visitor after another, and keeps its logs in the folder `logs`.

    After `idle` seconds untouched, it starts again in the first of its `texts`, and demonstrates.
    """

    controller: VisitController

    def __init__(
        self,
        operator: Operator,
        size: tuple[int, int],
        idle: float,
        logs: Path,
        texts: Sequence[Wording] = (),
    ) -> None:
        self._start, self._loader = operator.work, operator.loader
        self._idle, self._logs = idle, Logs(logs)
        self._texts = texts or text.load(["en"])
        self._rng = np.random.default_rng(0)
        self._untouched = self._wait = 0.0
        self._demonstration: Iterator[float] | None = None
        self._visit: Visit | None = None
        self._spoilt = False  # so it must start again before anything else
        super().__init__(VisitController(operator, self._texts[0], self._logs), size)

    @property
    def demonstrating(self) -> bool:
        return self._demonstration is not None

    def frame(self, events: Iterable[pygame.Event], seconds: float) -> bool:
        events = list(events)
        if any(map(_asks_to_leave, events)):
            self.keep()
            self.state.closed = True
        try:
            self._keep_time(seconds)
            return super().frame(self._admit(events), seconds)
        except Exception:
            self._logs.error(f"The exhibit starts again after an error\n{traceback.format_exc()}")
            self._spoilt = True
            return False

    def start_again(self) -> None:
        self._spoilt = True
        if self._visit and self._visit.presses == 1:
            self._visit = None  # this key alone is no visit

    def keep(self) -> None:
        """Log the visit under way. That is all that an exhibit keeps."""
        if self._visit:
            self._logs.visit(self._visit, self.controller.lessons)
            self._visit = None

    def fitting(self, size: tuple[int, int]) -> Layout:
        return layout.upright() if size[1] > size[0] else layout.landscape()

    def make_views(self) -> list[View]:
        state, layout = self.state, self.layout
        self._invitation = views.InvitationView(state, layout)
        return [
            *(view(state, layout) for view in views.SHOWN),
            views.TitleView(state, layout, self._texts),
            views.KeysView(state, layout, self.start_again),
            views.LargeExplanation(state, layout),
            self._invitation,
            views.AboutView(state, layout),
        ]

    def _admit(self, events: Iterable[pygame.Event]) -> list[pygame.Event]:
        """Pass on only touches and the main button. Nothing lights up for a passing pointer."""
        touches, held = [], set(self.input.grips)
        for event in events:
            pointer = pointer_of(event) if button_of(event) == pygame.BUTTON_LEFT else None
            if pointer and event.type in PRESSES:
                if self._welcome(event):
                    held.add(pointer)
                    touches.append(event)
            elif pointer in held:
                self._note_touch()
                touches.append(event)
                if event.type in LIFTS:
                    held.remove(pointer)
                    touches.append(pygame.Event(pygame.WINDOWLEAVE))
        return touches

    def _welcome(self, press: pygame.Event) -> bool:
        """Count a press as part of a visit, and return whether it is to work a control.

        One that ends a demonstration does so only on the pad or the title, as the rest will change.
        """
        works, at = True, self.locate(press)
        if self.layout.pad.holds(at):
            self.state.selection.opened = None  # the ABOUT card makes way for a drawing
        if self.demonstrating:
            works = self.layout.pad.holds(at) or self.layout.plates["title"].holds(at)
            self._reset(self._texts[0])
        self._note_touch()
        self._visit = self._visit or Visit()
        self._visit.presses += 1
        return works

    def _note_touch(self) -> None:
        if self._visit:
            self._visit.seconds += self._untouched
        self._untouched = 0

    def _keep_time(self, seconds: float) -> None:
        """Start again if that is due, and take the demonstration as far as it has got by now."""
        self._untouched += seconds
        self._wait -= seconds
        if self._untouched >= self._idle and (self._spoilt or not self.demonstrating):
            self._reset(self._texts[0])
            self._demonstration, self._wait = demonstrate(self.controller, self._rng), 0
        elif self._spoilt:
            self._reset(self.controller.words)
        while self._demonstration and self._wait <= 0:
            if (pause := next(self._demonstration, None)) is None:
                self._spoilt = True  # for another round
                break
            self._wait += pause
        self._invitation.wanted = self.demonstrating

    def _reset(self, words: Wording) -> None:
        """Go back to the start. Nothing of the last visitor is kept, not even for undoing."""
        self.keep()
        operator, closed = Operator(self._start, loader=self._loader), self.state.closed
        self.take_over(VisitController(operator, words, self._logs), self.surface.size, None)
        self._demonstration, self._spoilt, self.state.closed = None, False, closed
        gc.collect()  # the old surfaces are large, but too few to set the collector off


def _asks_to_leave(event: pygame.Event) -> bool:
    if event.type != pygame.KEYDOWN:
        return False
    return letter_of(event) == pygame.K_q and all(event.mod & each for each in _TO_LEAVE)
