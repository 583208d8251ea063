"""The scene puts the picture together in layers, and redraws only what has changed.

bare plates -> backdrop (fixed markings) -> face (moving parts) -> picture (overlays)
"""

import copy
import math
from collections.abc import Sequence

import pygame

from mark1.panel import overlays
from mark1.panel.art import materials
from mark1.panel.art.canvas import Canvas
from mark1.panel.art.colours import AMBER, CABINET, WHITE, Colour
from mark1.panel.controls import Control
from mark1.panel.input import TIP_DELAY, Input
from mark1.panel.layout import GAP, Box, Layout
from mark1.panel.views import cables
from mark1.panel.views.bay import BayView
from mark1.panel.views.view import View

# What one frame redraws. That is all of a screen of 2560 x 1600; on a larger one, views take turns.
MOST_PIXELS = 4_200_000


class Scene:
    def __init__(
        self, size: tuple[int, int], layout: Layout, views: Sequence[View], input_: Input
    ) -> None:
        self._views, self.input, self.state = views, input_, input_.state
        self._backdrop, self._face, self._over = (Canvas(size, layout) for _ in range(3))
        self._plates: dict[tuple[Box, Colour], pygame.Surface] = {}
        self.picture = self._face
        self._face.surface.fill(CABINET)
        self._looks: dict[object, object] = {}
        self._shown: list[View] = []
        self._controls: dict[View, list[Control]] = {}  # as of this frame
        self._stale: set[tuple[int, ...]] = set()  # rectangles that the screen has yet to be given
        self._under_tip: tuple[pygame.Surface, pygame.Rect] | None = None
        self._waiting: list[View] = []  # changed, and left for the next frame

    @property
    def views(self) -> list[View]:
        """The views that can be seen."""
        shown: list[View] = []
        for view in self._views:
            if view.wanted:
                shown = [other for other in shown if not view.box.holds(other.box.centre)] + [view]
        return shown

    def draw(self, seconds: float) -> bool:
        """Bring `picture` up to date, and say whether it has changed."""
        if self._under_tip:
            self._stale.add(tuple(self._face.surface.blit(*self._under_tip)))
            self._under_tip = None
        shown, self._shown = self._shown, self.views
        controller, selection = self.state.controller, self.state.selection
        pulse = bool(controller.moment) and controller.readable
        self.state.motion.follow(controller.snapshot, seconds, pulse, selection.units)
        cabled = any(isinstance(view, BayView) for view in self._shown)
        routes = cables.routes(self._face.layout, selection) if cabled else []
        waiting = [view for view in self._waiting if view in self._shown]  # the longest first
        held, urgent = self.input.held, []
        for view in self._shown:
            if self._update(view, seconds) and view not in waiting:
                waiting.append(view)
            engraved = self._engrave(view, routes, view not in shown)
            if engraved or (view in waiting and held and view.box.holds(held.box.centre)):
                urgent.append(view)
        pixels, self._waiting = 0, []
        for view in dict.fromkeys(urgent + waiting):
            area = math.prod(self._rect(view).size)
            if view in urgent or not pixels or pixels + area <= MOST_PIXELS:
                self._draw_view(view)
                pixels += area
            else:
                self._waiting.append(view)
        return self._draw_overlays(pixels > 0)

    def copy_to(self, screen: pygame.Surface, whole: bool = False) -> None:
        """Bring a screen up to date that holds the picture as it was at the last call."""
        everything = tuple(screen.get_rect())
        for rect in [everything] if whole or everything in self._stale else self._stale:
            screen.blit(self.picture.surface, rect, rect)
        self._stale.clear()

    def _changed(self, what: object, look: object) -> bool:
        changed = what not in self._looks or self._looks[what] != look
        self._looks[what] = look
        return changed

    def _update(self, view: View, seconds: float) -> bool:
        """Let time pass for a view, and say whether it now looks different."""
        machine, moving = view.machine, view.update(seconds)
        build = machine.classes, machine.settings, machine.plugboard, view.words
        self._controls[view] = controls = view.controls()
        keys = [(control, self._handling(control)) for control in controls]
        return self._changed(view, (moving, build, keys, view.dimmed, view.pointed_out))

    def _engrave(self, view: View, routes: list[cables.Cable], new: bool) -> bool:
        """Renew its part of the backdrop, if that is needed."""
        backdrop = self._backdrop
        crossing = cables.crossing(routes, view.box.inset(-GAP), backdrop.layout)
        if not (self._changed((view, "markings"), (view.markings(), crossing, view.words)) or new):
            return False
        backdrop.surface.set_clip(rect := self._rect(view))
        if bare := self._plates.get((view.box, view.paint)):
            backdrop.surface.blit(bare, rect)
        else:
            backdrop.surface.fill(CABINET)
            materials.plate(backdrop, view.box, view.paint)
            self._plates[view.box, view.paint] = backdrop.surface.subsurface(rect).copy()
        view.engrave(backdrop)
        cables.draw(backdrop, crossing)
        return True

    def _draw_view(self, view: View) -> None:
        face, rect = self._face, self._rect(view)
        self._stale.add(tuple(rect))
        face.surface.set_clip(rect)
        face.surface.blit(self._backdrop.surface, rect, rect)
        view.draw(face)
        self._draw_controls(face, self._controls[view])
        if view.pointed_out:
            materials.outline(face, view.box.inset(2), AMBER, 3)
        if view.dimmed:
            overlays.dim(face, view.box.inset(-GAP / 2))
        face.surface.set_clip(None)

    def _rect(self, view: View) -> pygame.Rect:
        """Return a view's rectangle, with half of the gap round its plate, which cables cross."""
        return self._face.rect(view.box.inset(-GAP / 2))

    def _draw_overlays(self, redrawn: bool) -> bool:
        state, over = self.state, self._over
        dialog, tipped = state.dialog, self.input.rested >= TIP_DELAY and self.input.pointed_at()
        controls = dialog.controls() if dialog else []
        tip = (tipped.tip, tipped.box) if tipped and tipped.tip else None
        look = copy.copy(dialog), [self._handling(c) for c in controls], state.helping
        covering = self._changed("overlays", look)
        changed = self._changed("tip", tip) or covering or redrawn
        self.picture = over if dialog or state.helping else self._face
        if covering or (redrawn and self.picture is over):
            self._stale.add(tuple(over.surface.get_rect()))
        if self.picture is self._face:
            if tip:
                self._lay_tip(*tip)
        elif covering or redrawn:
            over.surface.blit(self._face.surface)
            overlays.dim(over, over.layout.whole)
            if dialog:
                dialog.draw(over)
                self._draw_controls(over, controls)
            elif state.helping == 1:
                overlays.help_on_parts(over, self.views)
            else:
                overlays.help_on_keys(over)
        return changed

    def _lay_tip(self, text: str, near: Box) -> None:
        """Draw a tip straight onto the face and keep what it hides, since a whole copy is slow."""
        face, box = self._face, overlays.tooltip_box(self._face, text, near)
        rect = face.rect(box.inset(-materials.CARD_SHADOW - 1)).clip(face.surface.get_rect())
        self._under_tip = face.surface.subsurface(rect).copy(), rect
        self._stale.add(tuple(rect))
        overlays.tooltip(face, text, box)

    def _handling(self, control: Control) -> tuple[bool, bool, bool]:
        """Return whether a control is under the pointer, held down, and chosen by the keyboard."""
        hovered, held = self.input.hovered, self.input.held
        return (
            hovered is not None and hovered.id == control.id,
            held is not None and held.id == control.id,
            self.input.focused == control.id,
        )

    def _draw_controls(self, canvas: Canvas, controls: list[Control]) -> None:
        for control in controls:
            hovered, held, focused = self._handling(control)
            control.draw(canvas, hovered, held)
            if focused:
                materials.outline(canvas, control.box, WHITE)
