"""This module runs the panel: in a window, or for so many frames with none."""

import os
import sys
import time
from collections import deque
from collections.abc import Callable
from functools import partial

import pygame

from mark1.errors import Mark1Error
from mark1.operating.background_task import BackgroundTask
from mark1.operating.operator import Operator
from mark1.operating.warm_up import warm_up
from mark1.panel.art import fittings
from mark1.panel.art.canvas import MIDDLE, Canvas
from mark1.panel.art.colours import CABINET, IVORY
from mark1.panel.art.typefaces import NAMEPLATE
from mark1.panel.layout import CENTRE, fitting, landscape
from mark1.panel.panel import Panel

RATE = 60
IDLE_MS = 200
TRAINERS_TURN_MS = 4  # the least it gets between frames, however long they take to draw
SWITCH_SECONDS = 0.0002  # or the compiler and the trainer would keep the interpreter for 5 ms
SCREEN_LOST = pygame.WINDOWEXPOSED, pygame.WINDOWSIZECHANGED, pygame.WINDOWDISPLAYCHANGED
SMALLEST = (540, 540)


class Window:
    def __init__(
        self, size: tuple[int, int] | None, full_screen: bool, kiosk: bool = False
    ) -> None:
        """Open a window. A kiosk's keeps the screen awake, and the keyboard to itself."""
        os.environ.setdefault("SDL_WINDOWS_DPI_AWARENESS", "permonitorv2")
        os.environ.setdefault("SDL_MOUSE_FOCUS_CLICKTHROUGH", "1")
        os.environ.setdefault("SDL_IME_SHOW_UI", "1")  # an input method's list of candidates
        os.environ.setdefault("SDL_VIDEO_ALLOW_SCREENSAVER", "0" if kiosk else "1")
        os.environ.setdefault("SDL_ALLOW_ALT_TAB_WHILE_GRABBED", "0")
        os.environ.setdefault("XDG_RUNTIME_DIR", os.devnull)  # or Wayland's library complains
        try:
            pygame.display.init()  # and not pygame.init, which would look for a sound card
            unseen = pygame.display.get_driver() in ("offscreen", "dummy")
        except pygame.error:
            unseen = True
        if unseen and not (pygame.display.get_init() and os.environ.get("SDL_VIDEODRIVER")):
            raise Mark1Error("there is no display to open the panel on; `mark1 train` needs none")
        if pygame.display.get_driver() == "x11":  # shared memory beats OpenGL there
            os.environ.setdefault("SDL_FRAMEBUFFER_ACCELERATION", "0")
        layout = fitting(desktop := pygame.display.get_desktop_sizes()[0])
        scale = 0.9 * layout.scale(desktop)
        size = size or (round(layout.whole.w * scale), round(layout.whole.h * scale))
        if kiosk and full_screen:  # a kiosk may have no window manager to enlarge the window
            size = desktop
        self.sdl = pygame.Window("Mark I Perceptron", size, resizable=True, allow_high_dpi=True)
        self.sdl.minimum_size = min(SMALLEST[0], size[0]), min(SMALLEST[1], size[1])
        self.sdl.set_icon(Canvas((1600, 900), landscape()).sprite(fittings.lamp, 22, 1.0))
        self._full_screen, self._kiosk = False, kiosk
        self.sdl.grab_keyboard = kiosk and full_screen
        if full_screen:
            self._switch_screen()
        pygame.key.set_repeat(400, 50)

    @property
    def size(self) -> tuple[int, int]:
        return self.sdl.get_surface().size

    def wait_for(self, prepare: Callable[[], Operator]) -> Operator | None:
        """Show the name plate until `prepare` has ended. None if the window is closed first."""
        ready: list[Operator] = []
        task = BackgroundTask()
        task.start(prepare, ready.append)
        while not ready:
            canvas = Canvas(self.size, fitting(self.size))
            canvas.surface.fill(CABINET)
            canvas.text("MARK I PERCEPTRON", CENTRE, 44, IVORY, MIDDLE, face=NAMEPLATE)
            self.sdl.get_surface().blit(canvas.surface)
            self.sdl.flip()
            task.finish(0.1)
            if pygame.event.get(pygame.QUIT):
                return None
        return ready[0]

    def run(self, panel: Panel) -> list[float]:
        """Run until closed. Returns the milliseconds that recent frames took."""
        sys.setswitchinterval(SWITCH_SECONDS)
        try:
            return self._loop(panel)
        except BaseException:
            panel.keep()
            raise

    def _loop(self, panel: Panel) -> list[float]:
        clock, still = pygame.Clock(), 0.0
        BackgroundTask().start(partial(warm_up, panel.controller.machine), lambda _: None)
        times: deque[float] = deque(maxlen=100_000)
        while not panel.state.closed:
            seconds, events = clock.tick(RATE) / 1000, pygame.event.get()
            active = panel.controller.running or panel.state.capture.filming
            if not events and still > 1 and not active:
                events = [e for e in [pygame.event.wait(IDLE_MS)] if e.type != pygame.NOEVENT]
                seconds = 1 / RATE if events else IDLE_MS / 1000
                clock.tick()
            for event in events:
                if self._kiosk and event.type == pygame.MOUSEMOTION:
                    pygame.mouse.set_visible(not event.touch)
                elif not self._kiosk and event.type == pygame.KEYUP and event.key == pygame.K_F11:
                    self._switch_screen()
            if (size := self.size) != panel.surface.size:
                panel.resize(size)
            panel.density = size[0] / self.sdl.size[0]
            began = time.perf_counter()
            changed = panel.frame(events, seconds)
            lost = any(event.type in SCREEN_LOST for event in events)
            if changed or lost:
                panel.scene.copy_to(self.sdl.get_surface(), whole=lost)
                self.sdl.flip()
                if dialog := panel.state.dialog:
                    entry = panel.scene.picture.rect(dialog.entry)
                    pygame.key.set_text_input_rect([side / panel.density for side in entry])
            still = 0 if changed or events or panel.controller.commands.busy else still + seconds
            times.append(1000 * (time.perf_counter() - began))
            if panel.controller.running:
                pygame.time.wait(TRAINERS_TURN_MS)
        return list(times)

    def _switch_screen(self) -> None:
        self._full_screen = not self._full_screen
        if self._full_screen:
            self.sdl.set_fullscreen(desktop=True)
        else:
            self.sdl.set_windowed()


def run_headless(panel: Panel, frames: int, run: bool) -> list[float]:
    """Run frames with no window and no wait between them, and time each in milliseconds."""
    sys.setswitchinterval(SWITCH_SECONDS)
    controller, times = panel.controller, []
    warm_up(controller.machine)
    if run:
        controller.advance(0)  # which fetches the deck
    controller.settle()
    controller.refresh()
    panel.scene.draw(0)
    for _ in range(frames):
        if controller.alarm:
            raise Mark1Error(controller.line)
        began = time.perf_counter()
        if run and not (controller.running or controller.commands.busy):
            controller.start_or_pause()
        panel.frame([], 1 / RATE)
        times.append(1000 * (time.perf_counter() - began))
    panel.controller.settle()
    return times
