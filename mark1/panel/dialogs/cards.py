"""This dialog puts a card of any class on the pad, for those who would rather not draw."""

from functools import partial

from mark1.errors import Mark1Error
from mark1.panel.dialogs.dialog import Choice, Dialog
from mark1.panel.state import PanelState


def named_by(typed: str, classes: list[str]) -> list[str]:
    """Return the class of that name, or those that begin so, or the one in that place."""
    if typed in classes:
        return [typed]
    for part in (slice(None), slice(len(typed))):
        if alike := [name for name in classes if name[part].casefold() == typed.casefold()]:
            return alike
    if any(name.isdigit() for name in classes):
        return []
    return [name for digit, name in zip("1234567890", classes, strict=False) if digit == typed]


def ask_for_card(state: PanelState) -> None:
    controller, classes = state.controller, state.controller.work.classes

    def fetch(name: str) -> None:
        state.dismiss()
        controller.fetch_card(name)

    def fetch_typed() -> None:
        typed = dialog.typed.strip()
        names = named_by(typed, classes)
        if len(names) != 1:
            raise Mark1Error("type the name of one class, or pick it")
        fetch(names[0])

    state.dialog = dialog = Dialog(
        "A CARD FOR THE PAD",
        "Type or pick a class, and one of its cards goes on the pad, as if you had drawn it.",
        {"FETCH": fetch_typed, "CANCEL": state.dismiss},
        [Choice(name, partial(fetch, name)) for name in classes],
        columns=min(6, len(classes)),
        prompt="The class's name",
    )
