"""`mark1 read`."""

from pathlib import Path
from typing import Annotated

import typer

import mark1
from mark1.cli.console import JsonFlag, note, out, print_json, printable, progress_bar
from mark1.cli.options import Ink, SavedMachine
from mark1.errors import Mark1Error, UnreadablePictures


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
    if plot:
        from mark1 import plots
        from mark1.plots import read_pages

        plots.check_target(plot)
        if len(pictures) > read_pages.MOST:
            raise Mark1Error(f"--plot draws at most {read_pages.MOST} pictures")
    machine = mark1.Machine.load(saved)
    pages, causes = [], {}
    with progress_bar("Reading", len(pictures)) as advance:
        for n, file in enumerate(pictures):
            try:
                pages.append((file, mark1.read(machine, file, ink)))
            except Mark1Error as error:  # the other pictures keep their text
                causes[n] = str(error)
            advance(1)
    if as_json and pages:
        fields = ("label", "box", "confidence")
        print_json(
            [
                {
                    "file": file,
                    "text": page.text,
                    "characters": [{f: getattr(one, f) for f in fields} for one in page.characters],
                }
                for file, page in pages
            ]
        )
    for file, page in [] if as_json else pages:
        if len(pictures) > 1:
            out.print(printable(f"{file}:"))
        for line in page.text.split("\n") if page.text else []:
            out.print(printable(line))
        if not page.characters:
            note(f"Note: the camera finds no writing in {file}.")
    if plot and pages:
        read_pages.save(pages, plot)
    if causes:
        raise UnreadablePictures(causes)
