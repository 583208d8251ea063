"""The command `mark1 read`, which prints the text of words and pages."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

import mark1
from mark1.cli.console import JsonFlag, note, out, print_json, printable, progress_bar
from mark1.cli.options import Ink, SavedMachine
from mark1.errors import Mark1Error, UnreadablePictures

if TYPE_CHECKING:
    from mark1.reading import Page

SHOWN = 10  # the most lines of a page that a note on doubts repeats


def read(
    saved: SavedMachine,
    pictures: Annotated[list[str], typer.Argument(metavar="PICTURE...", help="Picture files.")],
    plot: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Draw the answers on the picture: .png, .svg, .pdf."),
    ] = None,
    ink: Ink = None,
    as_json: JsonFlag = False,
) -> None:
    """Read a number, a word or a page of separated writing."""
    from mark1 import camera, reading

    if plot:
        from mark1 import plots
        from mark1.cli import read_pages

        plots.check_target(plot)
        read_pages.check_count(len(pictures))
    machine = mark1.Machine.load(saved)
    files, causes = [], {}
    with progress_bar("Reading", len(pictures)) as advance:
        for n, file in enumerate(pictures):
            try:
                pages = [reading.read_page(machine, page, ink) for page in camera.pages_of(file)]
                files.append((file, pages))
            except Mark1Error as error:  # the other pictures keep their text
                causes[n] = str(error)
            advance(1)
    if not as_json:
        for file, pages in files:
            if len(pictures) > 1:
                out.print(printable(f"{file}:"))
            _print(file, pages)
    elif files:
        print_json([_as_json(file, pages) for file, pages in files])
    if plot and files:
        read_pages.save(files, plot)
    if causes:
        raise UnreadablePictures(causes)


def _print(file: str, pages: list["Page"]) -> None:
    """Print the text of a file. Doubts go in notes, so that a script gets the text alone."""
    for number, page in enumerate(pages, 1):
        name = file if len(pages) == 1 else f"page {number} of {file}"
        if number > 1:
            out.print()
        if not page.characters:
            note(f"Note: the camera finds no writing in {name}.")
            continue
        for line in page.text.split("\n"):
            out.print(printable(line))
        lines = zip(page.text.split("\n"), page.marked.split("\n"), strict=True)
        if doubts := [marked for line, marked in lines if marked != line]:
            note(f"Note: in {name}, the characters in brackets are doubtful:")
            for line in doubts[:SHOWN]:
                note(f"  {line}")
            if len(doubts) > SHOWN:
                note(f"  and others in {len(doubts) - SHOWN:,} more of its lines; --json gives all")


def _as_json(file: str, pages: list["Page"]) -> dict[str, Any]:
    """Describe a file's text. If it has several pages, each character says which it is on."""
    characters = []
    for number, page in enumerate(pages, 1):
        where = {"page": number} if len(pages) > 1 else {}
        for label, box, confidence, _ in page.characters:
            characters.append({"label": label, "box": box, "confidence": confidence, **where})
    return {
        "file": file,
        "text": "\n\n".join(page.text for page in pages),
        "characters": characters,
    }
