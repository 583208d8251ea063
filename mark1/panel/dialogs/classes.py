"""These dialogs add, rename and remove classes."""

import re
import unicodedata
from functools import partial

from mark1.errors import Mark1Error
from mark1.machine.classes import as_classes
from mark1.operating import rebuilding
from mark1.operating.operator import Operator
from mark1.panel.controls import Action
from mark1.panel.dialogs.dialog import Choice, Dialog
from mark1.panel.state import PanelState

LONGEST_NAME = 40
COMMAS = "[,;\N{FULLWIDTH COMMA}\N{IDEOGRAPHIC COMMA}\N{ARABIC COMMA}]"
BUILDING = "Changing the classes…"


def ask_for_classes(state: PanelState, chosen: str | None = None) -> None:
    classes = state.controller.work.classes

    def new_name() -> str:
        name = _tidied(dialog.typed)
        if name in classes:
            raise Mark1Error(f"there is a class called {name} already")
        return name

    keys: dict[str, Action] = {
        "ADD": lambda: state.submit(Operator.add_class, new_name(), waiting=BUILDING),
        "NEW SET": lambda: ask_for_new_classes(state, dialog.typed),
    }
    if chosen:
        keys = {
            "RENAME": lambda: state.submit(Operator.rename_class, chosen, new_name()),
            "REMOVE": state.action(Operator.remove_class, chosen, waiting=BUILDING),
        }
    state.dialog = dialog = Dialog(
        "CLASSES",
        f"Type a name to add a class, or pick one to rename or remove it. {_cost(state)}",
        keys | {"CLOSE": state.dismiss},
        [
            Choice(
                name,
                partial(ask_for_classes, state, None if name == chosen else name),
                name == chosen,
            )
            for name in classes
        ],
        columns=6,
        typed=chosen or "",
        prompt="The class's name",
    )


def _cost(state: PanelState) -> str:
    """Say what adding or removing a class will do to what the machine has learned."""
    operator = state.controller.operator
    if rebuilding.keeps_all(operator.machine):
        return "The other classes keep their knobs as they are."
    if operator.can_retrain:
        return "Adding or removing rebuilds this machine from zero, and then retrains it."
    return "Adding or removing shares out its knobs afresh, so it forgets some or all it learned."


def ask_for_new_classes(state: PanelState, typed: str) -> None:
    def start() -> None:
        text = dialog.typed
        parts = re.split(COMMAS, text)
        names = [_tidied(name) for name in (parts if parts[1:] else text.split()) if name.strip()]
        if len(names) < 2:
            raise Mark1Error("type two names or more, with commas or spaces between them")
        state.controller.operator.check_room(len(as_classes(names)))
        state.submit(Operator.new_classes, names, waiting=BUILDING)

    state.dialog = dialog = Dialog(
        "NEW SET OF CLASSES",
        "Type their names, with commas or spaces between them. You get a new machine, and UNDO "
        "brings this one back.",
        {"START": start, "CANCEL": partial(ask_for_classes, state)},
        typed=typed,
        selected=False,
        prompt="sun, moon, star",
    )


def _tidied(typed: str) -> str:
    name = unicodedata.normalize("NFC", " ".join(typed.split()))
    if not 0 < len(name) <= LONGEST_NAME:
        raise Mark1Error(f"type a name of 1 to {LONGEST_NAME} characters first")
    return name
