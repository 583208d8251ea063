"""The gallery shows the drawings that have been taught, and can relabel and delete them."""

from functools import partial

from mark1.operating import files
from mark1.operating.controller import Command
from mark1.operating.operator import Operator
from mark1.operating.work import Drawing
from mark1.panel.controls import Action
from mark1.panel.dialogs.dialog import Choice, Dialog, Preview
from mark1.panel.state import PanelState
from mark1.plural import counted


def show_gallery(state: PanelState, page: int = 0, news: str = "") -> None:
    drawings = state.controller.operator.work.drawings
    some = f"{counted(len(drawings), 'drawing')}, latest first. Pick one to relabel or delete it."
    keys: dict[str, Action] = {
        "EXPORT ALL": state.action(files.export_drawings, state.folder),
        "FORGET ALL": state.action(Operator.forget_drawings),
    }

    def pick(drawing: Drawing) -> None:
        _ask_about(state, drawing, dialog.page)

    state.dialog = dialog = Dialog(
        "YOUR DRAWINGS",
        news or (some if drawings else "There are none yet. Each one that you TEACH is kept here."),
        (keys if drawings else {}) | {"CLOSE": state.dismiss},
        [
            Choice(one.label, partial(pick, one), preview=partial(Preview, [one.picture]))
            for one in reversed(drawings)
        ],
        columns=7,
    )
    dialog.turn(page)


def _ask_about(state: PanelState, drawing: Drawing, page: int) -> None:
    controller = state.controller

    def submit(command: Command, *arguments: object) -> None:
        def done(line: str) -> None:
            controller.say(line)
            if state.dialog is asking:
                show_gallery(state, page, line)

        controller.pause_and_submit(command, *arguments, then=done)

    def to_pad() -> None:
        state.dismiss()
        controller.put_on_pad(drawing.picture)

    state.dialog = asking = Dialog(
        "A DRAWING",
        f"It was taught as {drawing.label}. Pick another class to relabel it, and to teach it so.",
        {
            "PUT ON THE PAD": to_pad,
            "DELETE": partial(submit, Operator.delete_drawing, drawing),
            "BACK": partial(show_gallery, state, page),
        },
        [
            Choice(
                name, partial(submit, Operator.teach, drawing.picture, name), name == drawing.label
            )
            for name in controller.work.classes
        ],
        columns=6,
        picture=drawing.picture,
    )
