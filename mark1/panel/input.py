"""This module hands pygame's events to the controls: mouse, fingers, keys and dropped files."""

import math
from collections.abc import Callable
from functools import partial
from pathlib import Path

import pygame

from mark1.geometry import Point
from mark1.operating.controller import ControllerState
from mark1.operating.operator import Operator
from mark1.panel.controls import Action, Control
from mark1.panel.dialogs import files
from mark1.panel.dialogs.cards import ask_for_card, named_by
from mark1.panel.dialogs.classes import ask_for_classes
from mark1.panel.dialogs.decks import ask_for_deck
from mark1.panel.dialogs.dialog import Dialog
from mark1.panel.state import PanelState
from mark1.panel.views.camera import PadControl

TIP_DELAY = 0.6
PRESSES = pygame.MOUSEBUTTONDOWN, pygame.FINGERDOWN
LIFTS = pygame.MOUSEBUTTONUP, pygame.FINGERUP
_MOUSE = "mouse"
_TRACKPAD = -1  # the touch_id of fingers that only steer the mouse, as on a Mac's trackpad
_ARROWS = {
    pygame.K_LEFT: (-1, 0),
    pygame.K_RIGHT: (1, 0),
    pygame.K_UP: (0, -1),
    pygame.K_DOWN: (0, 1),
}
_PAGES = {pygame.K_PAGEUP: -1, pygame.K_PAGEDOWN: 1}
_VIEWS = {pygame.K_m: "magnify", pygame.K_t: "test", pygame.K_l: "learned", pygame.K_p: "patch"}
_NOTCHES = {"+": 1, "=": 1, "-": -1}
_ENTER = (pygame.K_RETURN, pygame.K_KP_ENTER)
_REPEATING = (*_ARROWS, pygame.K_TAB, pygame.K_BACKSPACE, pygame.K_F5)


def shortcut(event: pygame.Event) -> int | None:
    """Return the key that is pressed with Ctrl or Cmd. With Alt too it is AltGr, which types."""
    commanding = (
        event.mod & (pygame.KMOD_CTRL | pygame.KMOD_META) and not event.mod & pygame.KMOD_ALT
    )
    return letter_of(event) if commanding else None


def letter_of(event: pygame.Event) -> int:
    """Return the Latin letter of a key. On a keyboard such as the Russian, go by its place."""
    if not pygame.K_a <= event.key <= pygame.K_z and 0 <= event.scancode - pygame.KSCAN_A < 26:
        return int(event.scancode) - pygame.KSCAN_A + pygame.K_a
    return int(event.key)


def pointer_of(event: pygame.Event) -> object:
    """Return a name for the mouse or the finger that made an event, or None if neither did.

    SDL repeats the first finger's events as the mouse's. Those give None, so a tap counts once.
    """
    if event.type in (pygame.FINGERDOWN, pygame.FINGERMOTION, pygame.FINGERUP):
        return None if event.touch_id == _TRACKPAD else (event.touch_id, event.finger_id)
    if event.type in (pygame.MOUSEBUTTONDOWN, pygame.MOUSEMOTION, pygame.MOUSEBUTTONUP):
        return None if getattr(event, "touch", False) else _MOUSE
    return None


def button_of(event: pygame.Event) -> int:
    """Return the mouse button of an event. A finger counts as the left button."""
    return int(getattr(event, "button", pygame.BUTTON_LEFT))


class Input:
    """The input keeps track of what the mouse, each finger and the keyboard are on.

    Any number of fingers can draw at once. Of the other controls, only the latest is held.
    """

    def __init__(self, state: PanelState, controls: Callable[[], list[Control]]) -> None:
        self.state, self._controls = state, controls
        self.hovered: Control | None = None
        self.grips: dict[object, tuple[Control, Point]] = {}  # what each pointer pressed, and where
        self._focus: str | None = None  # the id that Tab last chose
        self._focus_in: Dialog | None = None  # the dialog that was open then
        self.rested = 0.0  # seconds for which the pointer or the focus has stayed on one control
        self._keys_down: set[int] = set()

    @property
    def focused(self) -> str | None:
        """The id of the control that the keyboard has chosen. Each dialog opens with none."""
        return self._focus if self._focus_in is self.state.dialog else None

    @property
    def held(self) -> Control | None:
        """The control that was pressed last, of those that are still held down."""
        return next((control for control, _ in reversed(self.grips.values())), None)

    def handle(self, event: pygame.Event, locate: Callable[[pygame.Event], Point]) -> None:
        if pointer := pointer_of(event):
            if event.type in PRESSES:
                self._press(pointer, locate(event), button_of(event))
            else:
                self._move(pointer, locate(event))
            if event.type in LIFTS and button_of(event) == pygame.BUTTON_LEFT:
                self._let_go(pointer)
        elif event.type == pygame.MOUSEWHEEL:
            if self.state.dialog:
                self.state.dialog.turn(-event.y)
            elif (control := self.pointed_at()) and not self.state.helping:
                control.turn(event.y)
        elif event.type == pygame.WINDOWLEAVE and self.hovered is not self.held:
            self._hover(None, None)
        elif event.type == pygame.KEYDOWN:
            if event.key not in self._keys_down or event.key in _REPEATING:
                self._keys_down.add(event.key)
                self._key(event)
        elif event.type == pygame.KEYUP:
            self._keys_down.discard(event.key)
            if not self.held:
                self.state.controller.release()  # of a TEACH that was pressed from the keyboard
        elif event.type == pygame.TEXTINPUT and self.state.dialog:
            self._focus = None
            self.state.dialog.type(lambda typed: typed + event.text)
        elif event.type == pygame.TEXTEDITING and self.state.dialog:
            self.state.dialog.composing = event.text
        elif event.type == pygame.DROPFILE:
            files.open_path(self.state, Path(event.file))

    def pointed_at(self) -> Control | None:
        """Return the control under the pointer, as it now stands."""
        return self._find(self.hovered.id) if self.hovered else None

    def _find(self, wanted: str | None) -> Control | None:
        return next((control for control in self._controls() if control.id == wanted), None)

    def _control_at(self, at: Point) -> Control | None:
        return next((control for control in self._controls() if control.box.holds(at)), None)

    def _move(self, pointer: object, at: Point) -> None:
        if pointer in self.grips:
            control, start = self.grips[pointer]
            control.drag(at, start)
        elif pointer == _MOUSE:
            self._hover(self._control_at(at), at)

    def _hover(self, control: Control | None, at: Point | None) -> None:
        if (control and control.id) != (self.hovered and self.hovered.id):
            self.rested = 0
            if self.hovered:
                self.hovered.point(None)
        self.hovered = control
        if control:
            control.point(at)

    def _press(self, pointer: object, at: Point, button: int) -> None:
        if button not in (pygame.BUTTON_LEFT, pygame.BUTTON_RIGHT):
            return
        if self.state.helping:
            return self.state.turn_help()
        self._let_go(pointer)  # in case its lifting was never reported
        control = self._control_at(at)
        if self.grips and not control:
            return  # a palm on the cabinet disturbs nobody
        for other, (held, _) in list(self.grips.items()):
            if not isinstance(held, PadControl):
                self._let_go(other)
        self._focus = None
        self._hover(control, at)
        self.rested = -math.inf  # no tip for what has been used
        if control and button == pygame.BUTTON_RIGHT:
            control.remove()
        elif control:
            self.grips[pointer] = control, at
            control.press(at)

    def _let_go(self, pointer: object) -> None:
        if pointer in self.grips:
            control, _ = self.grips.pop(pointer)
            control.release()

    def _key(self, event: pygame.Event) -> None:
        state, controller = self.state, self.state.controller
        key, letter = shortcut(event) or event.key, event.unicode
        dialog, focused = state.dialog, self._find(self.focused)
        commanding = shortcut(event) is not None
        if dialog and dialog.composing:
            return  # Enter, Escape and the arrows are for the input method
        if key == pygame.K_F12:
            state.capture.photograph()
        elif key == pygame.K_F10:
            state.large_text = not state.large_text
        elif state.helping:
            if key == pygame.K_ESCAPE:
                state.dismiss()
            else:
                state.turn_help()
        elif key == pygame.K_TAB:
            self._tab(-1 if event.mod & pygame.KMOD_SHIFT else 1)
        elif key in _ENTER and focused:
            focused.activate()
        elif dialog and commanding and key == pygame.K_v:
            dialog.type(lambda typed: typed + " ".join(pygame.scrap.get_text().splitlines()))
        elif dialog:
            self._answer(dialog, key)
        elif key == pygame.K_ESCAPE:
            if controller.stage:
                controller.skip_to_end()
            self._focus = state.selection.opened = None
            self._hover(None, None)
        elif command := self._commands(commanding).get(key):
            command()
        elif commanding:
            return
        elif letter == "?" and letter not in controller.work.classes:
            state.selection.switch_why()
        elif letter.isalnum() or letter in controller.work.classes:
            self._teach(letter)
        elif target := focused or self.pointed_at():
            if key in _ARROWS:
                target.nudge(*_ARROWS[key])
            elif key == pygame.K_DELETE:
                target.remove()
            elif letter in _NOTCHES:
                target.turn(_NOTCHES[letter])

    def _answer(self, dialog: Dialog, key: int) -> None:
        actions = list(dialog.keys.values())
        if key in _ENTER or key == pygame.K_ESCAPE:
            actions[0 if key in _ENTER else -1]()
        elif key == pygame.K_BACKSPACE:
            dialog.type(lambda typed: typed[:-1])
        elif key in _ARROWS:
            self._tab(sum(_ARROWS[key]))
        elif key in _PAGES:
            dialog.turn(_PAGES[key])

    def _tab(self, way: int) -> None:
        controls = self._controls()
        ids = [control.id for control in controls]
        place = ids.index(self.focused) + way if self.focused in ids else min(way, 0)
        control = controls[place % len(controls)]
        self._focus, self._focus_in = control.id, self.state.dialog
        self._hover(control, control.box.centre)

    def _commands(self, commanding: bool) -> dict[int, Action]:
        state, controller = self.state, self.state.controller
        if commanding:
            return {
                pygame.K_z: controller.undo,
                pygame.K_u: controller.undo,
                pygame.K_y: controller.redo,
                pygame.K_r: state.switch_rule,
                pygame.K_e: controller.explain,
                **{
                    key: partial(state.selection.open_or_close, view)
                    for key, view in _VIEWS.items()
                },
                pygame.K_o: partial(files.ask_to_open, state),
                pygame.K_s: partial(files.ask_to_save, state),
            }
        commands: dict[int, Action] = {
            pygame.K_SPACE: controller.start_or_pause,
            pygame.K_BACKSPACE: controller.new_card,
            pygame.K_F1: state.turn_help,
            pygame.K_F2: partial(ask_for_card, state),
            pygame.K_F3: partial(ask_for_deck, state),
            pygame.K_F4: partial(ask_for_classes, state),
            pygame.K_F5: controller.step,
            pygame.K_F6: state.action(Operator.switch, "mark1"),
            pygame.K_F7: state.action(Operator.switch, "wide"),
            pygame.K_F8: state.action(Operator.zero),
            pygame.K_F9: state.capture.film_or_stop,
            **{key: partial(state.selection.page, way) for key, way in _PAGES.items()},
        }
        if controller.stage:
            commands |= dict.fromkeys((pygame.K_SPACE, pygame.K_RIGHT, *_ENTER), controller.go_on)
            commands[pygame.K_LEFT] = controller.go_back
        elif controller.state is ControllerState.REVIEWING:
            commands[pygame.K_SPACE] = controller.go_on
        return commands

    def _teach(self, letter: str) -> None:
        controller = self.state.controller
        names = named_by(letter, controller.work.classes)
        if len(names) == 1:
            controller.teach(names[0])
        elif names:
            controller.say(f"The key {letter} fits {len(names)} classes. Press the TEACH you mean.")
        else:
            controller.say(f"No class is called {letter}. CLASSES can add one.")
