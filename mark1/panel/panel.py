"""This is the whole panel, without a window: events go in, and a picture comes out."""

import os
from collections.abc import Iterable
from pathlib import Path

import pygame

from mark1.errors import Mark1Error
from mark1.geometry import Point
from mark1.operating import wording
from mark1.operating.controller import Controller
from mark1.panel import tour
from mark1.panel.controls import Control
from mark1.panel.dialogs import files
from mark1.panel.input import Input, shortcut
from mark1.panel.layout import Layout, fitting
from mark1.panel.scene import Scene
from mark1.panel.state import PanelState
from mark1.panel.views.bay import BayView
from mark1.panel.views.camera import CameraView
from mark1.panel.views.dials import ServiceView, SettingsView
from mark1.panel.views.explanation import ExplanationView, TourView
from mark1.panel.views.learned import LearnedView
from mark1.panel.views.magnifier import MagnifierView
from mark1.panel.views.name_strip import NameStripView
from mark1.panel.views.patching import PatchingView
from mark1.panel.views.plugboard import PlugboardView
from mark1.panel.views.readout import ReadoutView
from mark1.panel.views.recorder import RecorderView
from mark1.panel.views.responses import ResponsesView
from mark1.panel.views.retina import RetinaView
from mark1.panel.views.scores import ScoresView
from mark1.panel.views.trainer import TrainerView
from mark1.panel.views.view import View

VIEWS = (
    CameraView, RetinaView, BayView, ReadoutView, PlugboardView, RecorderView, TourView,
    MagnifierView, ScoresView, LearnedView, PatchingView, ServiceView, SettingsView,
    ExplanationView, ResponsesView, TrainerView, NameStripView,
)  # fmt: skip


class Panel:
    density = 1.0  # pixels to one of the window's own units, on a HiDPI screen

    def __init__(
        self,
        controller: Controller,
        size: tuple[int, int],
        kept: Path | None = None,
        large_text: bool = False,
    ) -> None:
        self.take_over(controller, size, kept)
        self.state.large_text = large_text

    def take_over(self, controller: Controller, size: tuple[int, int], kept: Path | None) -> None:
        """Show this controller's work, with fresh views and nothing open."""
        self.controller, self.state = controller, PanelState(controller, kept)
        self.input = Input(self.state, self.controls)
        self.resize(size)

    @property
    def surface(self) -> pygame.Surface:
        return self.scene.picture.surface

    def resize(self, size: tuple[int, int]) -> None:
        self.layout = self.fitting(size)
        self.scene = Scene(size, self.layout, self.make_views(), self.input)

    def fitting(self, size: tuple[int, int]) -> Layout:
        return fitting(size, self.state.large_text)

    def make_views(self) -> list[View]:
        return [view(self.state, self.layout) for view in VIEWS]

    @property
    def views(self) -> list[View]:
        return self.scene.views

    def settle(self) -> None:
        """Wait for whatever is under way on other threads."""
        self.controller.settle()
        for view in self.views:
            view.settle()

    def controls(self) -> list[Control]:
        if self.state.dialog:
            return self.state.dialog.controls()
        return [control for view in self.views for control in view.controls()]

    def frame(self, events: Iterable[pygame.Event], seconds: float) -> bool:
        """Answer the events and let `seconds` pass. Return whether `surface` has changed."""
        controller, state = self.controller, self.state
        controller.collect()
        for event in events:
            self._handle(event)
        if self.fitting(self.surface.size) is not self.layout:
            self.resize(self.surface.size)
        controller.refresh()
        state.selection.follow_step()
        if state.autosave:
            state.autosave.update(seconds, controller.running)
        self.input.rested += seconds
        changed = self.scene.draw(seconds)
        with controller.reporting_errors():
            state.capture.take(self.surface, seconds)
        controller.advance(seconds, state.selection.magnified)
        return changed

    def greet(self) -> None:
        """Offer the latest kept work, or on a first visit the tour."""
        if not (autosave := self.state.autosave):
            return
        if kept := autosave.files():
            with self.controller.reporting_errors():
                files.offer_earlier_work(self.state, autosave, kept[0])
        elif not os.path.lexists(autosave.folder / tour.SEEN):
            self.state.tour = tour.Tour(self.controller, autosave.folder)

    def close(self) -> None:
        """Keep the user's work and close, or ask them first if it cannot be kept."""
        with self.controller.reporting_errors():
            self.state.capture.finish()
        self.controller.stop()
        if failure := self.keep():
            # Closing again is no answer: on a Mac, Cmd+Q comes both as a key and as QUIT.
            files.warn_not_saved(self.state, failure)
        else:
            self.state.closed = True

    def keep(self) -> Mark1Error | None:
        """Save the work now, or give the reason why that cannot be done."""
        return self.state.autosave.flush() if self.state.autosave else None

    def _handle(self, event: pygame.Event) -> None:
        try:
            if event.type == pygame.QUIT or (
                event.type == pygame.KEYDOWN and shortcut(event) == pygame.K_q
            ):
                self.close()
            else:
                self.input.handle(event, self.locate)
        except (Mark1Error, OSError) as error:
            complaint = wording.complaint(error)
            if self.state.dialog:
                self.state.dialog.complaint = complaint
            else:
                self.controller.say(complaint, alarm=True)

    def locate(self, event: pygame.Event) -> Point:
        """Return the place in the layout at which the mouse or a finger made an event."""
        if hasattr(event, "pos"):
            x, y = ((place + 0.5) * self.density for place in event.pos)
        else:  # a finger's place is a share of the window
            x, y = event.x * self.surface.width, event.y * self.surface.height
        return self.scene.picture.point((x, y))
