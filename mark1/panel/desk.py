"""The paperwork round the bench: the questions that the panel asks, help, and pictures of it."""

import os
import unicodedata
from collections.abc import Callable
from functools import partial
from pathlib import Path

import pygame

from mark1.errors import Mark1Error
from mark1.files import check_writable
from mark1.panel import decks, errands, film, workshop
from mark1.panel.bench import Bench
from mark1.panel.chore import Chore
from mark1.panel.controls import Action
from mark1.panel.dialog import ROWS, Choice, Dialog
from mark1.panel.work import check_room
from mark1.plural import counted

LONGEST_NAME = 40


class Desk:
    def __init__(self, bench: Bench, folder: Path, kept: Path | None) -> None:
        """Files go to `folder` until the visitor picks another. Earlier work lies in `kept`."""
        self.bench, self.folder, self.kept = bench, folder, kept
        self.dialog: Dialog | None = None
        self.helping = False
        self.darkroom = Chore()
        self._film: film.Film | None = None
        self._wanted: set[str] = set()

    def dismiss(self) -> None:
        self.dialog, self.helping = None, False

    def show_help(self) -> None:
        self.helping = True

    def closing(self, command: Callable[..., object], *arguments: object) -> Action:
        """An answer to a dialog, which puts it away and gives the bench a command."""

        def answer() -> None:
            self.dismiss()
            self.bench.do(partial(command, self.bench, *arguments))

        return answer

    # Decks and classes

    def ask_for_deck(self) -> None:
        work = self.bench.work
        sources = dict.fromkeys([None, *decks.OFFERED, work.source])
        self.dialog = Dialog(
            "DECK",
            "A deck of other classes builds a new machine. “My drawings” holds the "
            f"{counted(len(work.drawings), 'drawing')} that you have taught.",
            {
                "FROM A FILE": self.ask_to_open,
                "EXPORT DRAWINGS": self.closing(errands.export_drawings, self.folder),
                "FORGET DRAWINGS": self.closing(workshop.forget_drawings),
                "CLOSE": self.dismiss,
            },
            [
                Choice(
                    decks.title(source),
                    self.closing(workshop.pick_deck, source),
                    source == work.source,
                )
                for source in sources
            ],
        )

    def ask_for_classes(self, chosen: str | None = None) -> None:
        classes = self.bench.work.classes

        def new_name() -> str:
            name = unicodedata.normalize("NFC", " ".join((dialog.typed or "").split()))
            if not name or len(name) > LONGEST_NAME:
                raise Mark1Error(f"type a name of 1 to {LONGEST_NAME} characters first")
            if name in classes:
                raise Mark1Error(f"there is a class called {name} already")
            return name

        def add() -> None:
            check_room(len(classes) + 1)
            self.closing(workshop.set_classes, [*classes, new_name()])()

        def rename() -> None:
            self.closing(workshop.rename_class, chosen, new_name())()

        def remove() -> None:
            if len(classes) <= 2:
                raise Mark1Error("a machine needs at least 2 classes to tell apart")
            self.closing(workshop.set_classes, [name for name in classes if name != chosen])()

        keys: dict[str, Action] = {"RENAME": rename, "REMOVE": remove} if chosen else {"ADD": add}
        self.dialog = dialog = Dialog(
            "CLASSES",
            "Type a name to add a class, or pick one to rename or remove it. Adding or removing "
            "builds a new machine and retrains it on your drawings.",
            keys | {"CLOSE": self.dismiss},
            [
                Choice(
                    name,
                    partial(self.ask_for_classes, None if name == chosen else name),
                    name == chosen,
                )
                for name in classes
            ],
            columns=6,
            typed=chosen or "",
            prompt="The class's name",
        )

    # Files

    def ask_to_open(self, folder: Path | None = None) -> None:
        here = folder or self.folder

        def open_(path: Path) -> None:
            if path.is_dir():
                return self.ask_to_open(path)
            if not path.exists():
                raise Mark1Error(f"there is nothing called {path.name} in {path.parent}")
            if path.parent != self.kept:
                self.folder = path.parent
            self.closing(errands.open_file, path)()

        keys: dict[str, Action] = {
            "OPEN": lambda: open_(self._typed_path(here)),
            "FOLDER AS DECK": self.closing(errands.open_file, here),
        }
        if self.kept and self.kept.is_dir():
            keys["EARLIER WORK"] = partial(self.ask_to_open, self.kept)
        self.dialog = Dialog(
            "OPEN",
            f"A machine, a picture or a deck, in {here}",
            keys | {"CANCEL": self.dismiss},
            _listing(here, open_),
            columns=2,
            rows=ROWS,
            typed="",
            prompt="Or type a path",
        )

    def ask_to_save(self, folder: Path | None = None, name: str | None = None) -> None:
        here = folder or self.folder

        def save(path: Path) -> None:
            if path.is_dir():
                return self.ask_to_save(path, name)
            if path.suffix != errands.MACHINE_SUFFIX:
                path = path.with_name(path.name + errands.MACHINE_SUFFIX)
            check_writable(path)
            self.folder, write = path.parent, self.closing(errands.save_machine, path)
            if path.exists():
                back = partial(self.ask_to_save, here, path.name)
                question = f"There is a file called {path.name} already."
                self.dialog = Dialog("SAVE", question, {"REPLACE": write, "CANCEL": back})
            else:
                write()

        self.dialog = Dialog(
            "SAVE",
            f"Save the machine in {here}",
            {"SAVE": lambda: save(self._typed_path(here)), "CANCEL": self.dismiss},
            _listing(here, save, ("folder", "machine")),
            columns=2,
            rows=ROWS,
            typed=name or errands.unused(here, "machine", errands.MACHINE_SUFFIX).name,
            prompt="The file's name",
        )

    def _typed_path(self, folder: Path) -> Path:
        if not (self.dialog and (typed := (self.dialog.typed or "").strip())):
            raise Mark1Error("pick a file or type its name first")
        return Path(os.path.normpath(folder / os.path.expanduser(typed)))  # noqa: PTH111

    # Pictures of the panel

    @property
    def filming(self) -> bool:
        return self._film is not None or "film" in self._wanted

    def photograph(self) -> None:
        self._wanted.add("photo")

    def film_or_stop(self) -> None:
        path = errands.unused(self.folder, "mark1", ".gif")
        if self._film:
            reel, self._film = self._film, None
            self._develop(partial(reel.save, path), path)
        else:
            check_writable(path)
            self._wanted.add("film")
            self.bench.say(
                f"Filming, for up to {film.LONGEST} seconds. Press STOP to save the GIF."
            )

    def expose(self, surface: pygame.Surface, seconds: float) -> None:
        """Take what has been asked for from the finished frame."""
        wanted, self._wanted = self._wanted, set()
        self.darkroom.finish()
        if "photo" in wanted:
            path = errands.unused(self.folder, "mark1", ".png")
            self._develop(partial(film.still, surface.copy(), path), path)
        if "film" in wanted:
            self._film = film.Film(surface)
        if self._film:
            self._film.expose(surface, seconds)
            if self._film.full:
                self.film_or_stop()

    def finish(self) -> None:
        if self._film:
            self.film_or_stop()
        self.darkroom.finish(None)

    def _develop(self, save: Action, path: Path) -> None:
        self.darkroom.finish(None)
        self.darkroom.start(save, lambda _: self.bench.say(f"Saved {path.name} in {path.parent}"))


def _listing(
    folder: Path, pick: Callable[[Path], object], kinds: tuple[str, ...] = ()
) -> list[Choice]:
    entries = [
        (errands.kind_of(path), path) for path in folder.iterdir() if not path.name.startswith(".")
    ]
    entries.sort(key=lambda entry: (entry[0] != "folder", entry[1].name.casefold()))
    if all(kind == "work" for kind, _ in entries):
        entries.reverse()  # their names are dates, and the latest is the one most wanted
    return [
        Choice(
            folder.parent.name or str(folder.parent), partial(pick, folder.parent), legend="UP TO"
        )
    ] + [
        Choice(path.name, partial(pick, path), legend=kind.upper())
        for kind, path in entries
        if kind and (kind in kinds or not kinds)
    ]
