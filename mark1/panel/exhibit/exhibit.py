"""The exhibit is a panel that visitors cannot leave or spoil, and that looks after itself."""

import gc
import logging
from collections.abc import Iterable, Iterator
from contextlib import closing, suppress
from logging.handlers import RotatingFileHandler
from pathlib import Path

import numpy as np
import pygame

from mark1.operating.controller import Controller
from mark1.operating.operator import Operator
from mark1.operating.wording import ENGLISH, Wording
from mark1.panel.exhibit import layout, views
from mark1.panel.exhibit.demonstration import demonstrate
from mark1.panel.input import letter_of
from mark1.panel.layout import Layout
from mark1.panel.panel import Panel
from mark1.panel.views.view import View

LOG_BYTES = 2**19  # in each of two files
# The exhibit has no WIDE key and no settings, so it gives no advice about them.
_INVITATION = ENGLISH("run.invitation")
WORDS = Wording(
    {
        **ENGLISH.table,
        "welcome": {**ENGLISH.table["welcome"], "wide": ""},
        "run": {**ENGLISH.table["run"], "cause": _INVITATION, "beyond": _INVITATION},
    }
)
_TO_LEAVE = pygame.KMOD_CTRL, pygame.KMOD_ALT, pygame.KMOD_SHIFT  # with Q


class Exhibit(Panel):
    def __init__(self, operator: Operator, size: tuple[int, int], idle: float, log: Path) -> None:
        """After `idle` seconds untouched, it starts again and works by itself."""
        self._start, self._loader = operator.work, operator.loader
        self._idle, self._log = idle, log
        self._rng = np.random.default_rng(0)
        self._untouched = self._wait = 0.0
        self._demonstration: Iterator[float] | None = None
        self._spoilt = False  # so it must start again before anything else
        super().__init__(Controller(operator, WORDS), size)

    @property
    def demonstrating(self) -> bool:
        return self._demonstration is not None

    def frame(self, events: Iterable[pygame.Event], seconds: float) -> bool:
        try:
            touches = self._admit(events)
            self._keep_time(seconds)
            return super().frame(touches, seconds)
        except Exception:
            _log_error(self._log)
            self._spoilt = True
            return False

    def start_again(self) -> None:
        self._spoilt = True

    def fitting(self, size: tuple[int, int]) -> Layout:
        return layout.upright() if size[1] > size[0] else layout.landscape()

    def make_views(self) -> list[View]:
        state, layout = self.state, self.layout
        self._invitation = views.InvitationView(state, layout)
        keys = views.KeysView(state, layout, self.start_again)
        shown = [view(state, layout) for view in views.SHOWN]
        return [*shown, keys, views.LargeExplanation(state, layout), self._invitation]

    def _admit(self, events: Iterable[pygame.Event]) -> list[pygame.Event]:
        """Only a finger or the main button counts, and nothing lights up for a pointer."""
        touches, held = [], bool(self.input.held)
        for event in events:
            if event.type == pygame.KEYDOWN and all(event.mod & each for each in _TO_LEAVE):
                self.state.closed |= letter_of(event) == pygame.K_q
            elif event.type == pygame.MOUSEBUTTONDOWN and event.button == 1:
                self._spoilt |= self.demonstrating
                # The touch that ends a demonstration may begin a drawing, but presses no key.
                held = not self.demonstrating or self.layout.pad.holds(self.locate(event))
                if held:
                    touches.append(event)
                self._untouched = 0
            elif event.type == pygame.MOUSEMOTION and held:
                touches.append(event)
                self._untouched = 0
            elif event.type == pygame.MOUSEBUTTONUP and event.button == 1:
                touches += [event, pygame.Event(pygame.WINDOWLEAVE)]
                held = False
        return touches

    def _keep_time(self, seconds: float) -> None:
        self._untouched += seconds
        self._wait -= seconds
        unattended = self._untouched >= self._idle
        if self._spoilt or (unattended and not self.demonstrating):
            self._reset()
            if unattended:
                self._demonstration, self._wait = demonstrate(self.controller, self._rng), 0
        while self._demonstration and self._wait <= 0:
            if (pause := next(self._demonstration, None)) is None:
                self._spoilt = True  # for another round
                break
            self._wait += pause
        self._invitation.wanted = self.demonstrating

    def _reset(self) -> None:
        """Go back to the start. Nothing of the last visitor is kept, not even for undoing."""
        operator, closed = Operator(self._start, loader=self._loader), self.state.closed
        self.take_over(Controller(operator, WORDS), self.surface.size, None)
        self._demonstration, self._spoilt, self.state.closed = None, False, closed
        gc.collect()  # the old surfaces are large, but too few to set the collector off


def _log_error(path: Path) -> None:
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        with closing(RotatingFileHandler(path, "a", LOG_BYTES, 1, "utf-8")) as handler:
            handler.setFormatter(logging.Formatter("%(asctime)s %(message)s"))
            (logger := logging.Logger(__name__)).addHandler(handler)
            logger.exception("The exhibit starts again after an error")
