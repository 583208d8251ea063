"""These dialogs open and save files, and ask about the work that is kept without asking."""

import os
import time
from collections.abc import Callable, Container
from functools import cache, partial
from pathlib import Path
from typing import get_args

from mark1 import outputs
from mark1.camera import grey
from mark1.errors import Mark1Error
from mark1.files import unused
from mark1.operating import files, wording, work
from mark1.operating.autosave import Autosave
from mark1.operating.files import MACHINE_SUFFIX, FileKind
from mark1.operating.operator import Operator
from mark1.operating.pad import Sheet
from mark1.panel.controls import Action
from mark1.panel.dialogs.dialog import ROWS, SAMPLES, Choice, Dialog, Preview
from mark1.panel.dialogs.previews import deck_preview
from mark1.panel.state import PanelState
from mark1.plural import counted
from mark1.stimuli.readers.formats.work_file import SUFFIX


def open_path(state: PanelState, path: Path) -> None:
    controller, waiting = state.controller, f"Opening {path.name}…"
    if files.kind_of(path) != "picture":
        return state.submit(files.open_file, path, waiting=waiting)
    state.dismiss()
    controller.pause_and_submit(
        lambda _: Sheet(grey(path), path),
        then=lambda card: controller.edit_pad().put(card),
        waiting=waiting,
    )


def ask_to_open(state: PanelState, folder: Path | None = None) -> None:
    here = folder or state.folder

    def pick(path: Path) -> None:
        if path.is_dir():
            return ask_to_open(state, path)
        if not path.exists():
            raise Mark1Error(f"there is nothing called {path.name} in {path.parent}")
        state.folder = path.parent
        open_path(state, path)

    keys: dict[str, Action] = {
        "OPEN": lambda: pick(_typed_path(dialog, here)),
        "FOLDER AS DECK": partial(open_path, state, here),
    }
    if kept := state.autosave and state.autosave.files():
        keys["EARLIER WORK"] = partial(ask_for_earlier_work, state, kept)
    state.dialog = dialog = Dialog(
        "OPEN",
        f"A machine, saved work, a picture or a deck, in {here}",
        keys | {"CANCEL": state.dismiss},
        _listing(here, pick, get_args(FileKind)),
        columns=2,
        rows=ROWS,
        prompt="Or type a path",
    )


def ask_for_earlier_work(state: PanelState, kept: list[Path]) -> None:
    state.dialog = Dialog(
        "EARLIER WORK",
        "The panel has kept these without asking. The latest comes first.",
        {"BACK": partial(ask_to_open, state), "CANCEL": state.dismiss},
        [
            Choice(
                time.strftime("%d %b %Y, %H:%M", time.localtime(path.stat().st_mtime)),
                partial(open_path, state, path),
                preview=cache(partial(_preview, path)),
            )
            for path in kept
        ],
    )


def _preview(path: Path) -> Preview:
    """Return a work's latest drawings or else some of its deck, with a note of its classes."""
    try:
        earlier = work.read(path)
    except Mark1Error:
        return Preview([], "It cannot be opened")
    classes, pictures = earlier.classes, [drawing.picture for drawing in earlier.drawings]
    names = " ".join(classes) if len(" ".join(classes)) < 16 else counted(len(classes), "class")
    note = f"{names}  ·  {counted(len(pictures), 'drawing')}"
    return Preview(pictures[-SAMPLES:] or deck_preview(earlier.source).pictures, note)


def ask_to_save(state: PanelState, folder: Path | None = None, name: str | None = None) -> None:
    here = folder or state.folder

    def save(path: Path) -> None:
        if path.is_dir():
            return ask_to_save(state, path, dialog.typed)
        outputs.check(path, work.OUTPUT if path.suffix.lower() == SUFFIX else outputs.MACHINE)
        state.folder, write = path.parent, state.action(files.save, path)
        if path.exists():
            back = partial(ask_to_save, state, here, path.name)
            question = f"There is a file called {path.name} already."
            state.dialog = Dialog("SAVE", question, {"REPLACE": write, "CANCEL": back})
        else:
            write()

    def save_typed(suffix: str) -> None:
        if (path := _typed_path(dialog, here)).is_dir():
            return ask_to_save(state, path, name)
        if files.kind_of(path, by_name=True) in ("machine", "work"):
            return save(path if suffix == SUFFIX else path.with_suffix(suffix))
        save(path.with_name(path.name + suffix))

    def capture(take: Action) -> None:
        state.folder = here
        take()
        state.dismiss()

    state.dialog = dialog = Dialog(
        "SAVE",
        f"The whole work is the machine with its deck and your drawings. It goes in {here}",
        {
            "WHOLE WORK": partial(save_typed, SUFFIX),
            "MACHINE ONLY": partial(save_typed, MACHINE_SUFFIX),
            "PHOTO": partial(capture, state.capture.photograph),
            "FILM": partial(capture, state.capture.film_or_stop),
            "CANCEL": state.dismiss,
        },
        _listing(here, save, ("folder", "machine", "work")),
        columns=2,
        rows=ROWS,
        typed=name or unused(here / f"work{SUFFIX}").stem,
        prompt="A name for the file, such as your own",
    )


def offer_earlier_work(state: PanelState, autosave: Autosave, path: Path) -> None:
    summary = wording.summary(work.read(path))

    def resume(operator: Operator) -> str:
        # It is read afresh, since another window may add to it while the question stands.
        line = files.resume(operator, autosave.read(path))
        if asked_for_plain:
            operator.plain = True
        return line

    asked_for_plain = state.controller.work.plain
    state.dialog = Dialog(
        "YOUR EARLIER WORK",
        f"You left {summary} If you start afresh, OPEN can find it.",
        {"CONTINUE": state.action(resume), "START AFRESH": state.dismiss},
    )


def warn_not_saved(state: PanelState, failure: Mark1Error) -> None:
    state.dialog = Dialog(
        "YOUR WORK IS NOT SAVED",
        wording.complaint(failure),
        {
            "SAVE ELSEWHERE": partial(ask_to_save, state),
            "QUIT ANYWAY": partial(setattr, state, "closed", True),
            "CANCEL": state.dismiss,
        },
    )


def _typed_path(dialog: Dialog, folder: Path) -> Path:
    if not (typed := dialog.typed.strip()):
        raise Mark1Error("pick a file or type its name first")
    return Path(os.path.normpath(folder / os.path.expanduser(typed)))  # noqa: PTH111


def _listing(
    folder: Path, pick: Callable[[Path], object], kinds: Container[FileKind]
) -> list[Choice]:
    paths = (path for path in folder.iterdir() if not path.name.startswith("."))
    entries = [
        (kind, path)
        for path in paths
        if (kind := files.kind_of(path, by_name=True)) and kind in kinds
    ]
    entries.sort(key=lambda entry: (entry[0] != "folder", entry[1].name.casefold()))
    above = folder.parent
    return [
        Choice(above.name or str(above), partial(pick, above), legend="UP TO"),
        *(Choice(path.name, partial(pick, path), legend=kind.upper()) for kind, path in entries),
    ]
