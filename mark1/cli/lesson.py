"""`mark1 lesson`: the story from one neuron to backpropagation."""

from pathlib import Path
from typing import Annotated, Any

import typer

from mark1.cli import console
from mark1.cli.console import JsonFlag


def _option(text: str, metavar: str) -> Any:
    """Make an option that only some lessons take. `mark1 lesson` lists which."""
    return typer.Option(help=f"In some lessons: {text[0].lower()}{text[1:]}", metavar=metavar)


def lesson(
    name: Annotated[str | None, typer.Argument(help="Leave it out to list the lessons.")] = None,
    out: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE", help="Save the picture: .gif for the animation, or .png, .svg or .pdf."
        ),
    ] = None,
    show: Annotated[
        bool | None,
        typer.Option(help="Open a window. Usual with a display, unless --out or --json is given."),
    ] = None,
    as_json: JsonFlag = False,
    seed: Annotated[int | None, _option("Fixes the points and the first weights.", "N")] = None,
    rate: Annotated[float | None, _option("The learning rate.", "X")] = None,
    epochs: Annotated[int | None, _option("The most passes over the examples.", "N")] = None,
    points: Annotated[int | None, _option("How many points to draw.", "N")] = None,
    noise: Annotated[float | None, _option("How far the moons are blurred.", "X")] = None,
    weights: Annotated[str | None, _option("The neuron's two weights.", "X,X")] = None,
    bias: Annotated[float | None, _option("The neuron's bias.", "X")] = None,
    hidden: Annotated[str | None, _option("Hidden layers' sizes; 0 for none.", "N,N")] = None,
    widths: Annotated[str | None, _option("The layer widths to compare.", "N,N")] = None,
    activation: Annotated[str | None, _option("sigmoid, tanh, relu or linear.", "NAME")] = None,
    loss: Annotated[str | None, _option("cross-entropy or squared.", "NAME")] = None,
    optimiser: Annotated[str | None, _option("descent or adam.", "NAME")] = None,
) -> None:
    """Work through a textbook lesson, from one neuron to backpropagation."""
    options = {
        key: value
        for key, value in locals().items()
        if value is not None and key not in ("name", "out", "show", "as_json")
    }
    from mark1 import Mark1Error, plots
    from mark1.textbook.lessons import LESSONS, teach
    from mark1.textbook.presenting import animation
    from mark1.textbook.presenting.lesson import FORMATS

    if name is None:
        if given := [*options, *(["out"] if out else []), *(["show"] if show else [])]:
            raise Mark1Error(f"--{given[0]} needs a lesson: choose from {', '.join(LESSONS)}")
        _list(as_json)
        return
    if show and as_json:
        raise Mark1Error("--json never opens a window: leave out --show")
    if show:
        animation.check_display()
    if out:
        plots.check_target(out, FORMATS)

    taught = teach(name.lower(), **options)
    if as_json:
        console.print_json(taught.numbers)
    else:
        _print(taught.paragraphs)
    if out:
        taught.save(out)
        console.note(f"Saved {out}")
    if show is None and not (out or as_json):
        show = animation.can_play()
        console.note(
            "Close the picture's window to finish."
            if show
            else f"No window can open here. To save the picture, add --out {name}.gif (or .png)."
        )
    if show:
        taught.show()


def _print(paragraphs: list[str]) -> None:
    """Print paragraphs wrapped for reading. An indented one is a table, and stays as it is."""
    from textwrap import fill

    width = min(console.out.width, 88)
    for paragraph in paragraphs:
        console.out.print(
            paragraph if paragraph.startswith(" ") else fill(paragraph, width), "\n", sep=""
        )


def _list(as_json: bool) -> None:
    """List the lessons, each with the options that it takes."""
    from mark1.textbook.lessons import LESSONS, defaults

    if as_json:
        console.print_json(
            [
                {"name": name, "summary": summary, "options": defaults(name)}
                for name, summary in LESSONS.items()
            ]
        )
        return
    for name, summary in LESSONS.items():
        console.out.print(f"{name:15}{summary}", style="bold")
        console.out.print(" " * 15 + " ".join(f"--{option}" for option in defaults(name)))
    console.out.print("\nStart with: mark1 lesson neuron")
