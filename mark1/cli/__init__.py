"""The `mark1` command: thin wrappers over the Python interface, which import it only when run."""

import sys
from typing import Annotated

import typer

import mark1
from mark1.cli import classify, experiment, lesson, panel, run, show, train
from mark1.cli.console import err
from mark1.errors import Mark1Error

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)

app.command()(panel.panel)
app.command()(train.train)
app.command()(train.test)
app.command()(classify.classify)
app.command()(classify.see)
app.command()(show.show)
app.command()(run.run)
app.command()(experiment.experiment)
app.command()(lesson.lesson)


@app.callback(invoke_without_command=True)
def overview(
    version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False,
) -> None:
    """The Mark I Perceptron of 1960. With no command, opens its front panel."""
    if version:
        print(f"mark1 {mark1.__version__}")
        raise typer.Exit


def main(arguments: list[str] | None = None) -> None:
    """Exit with 0 when done, 1 for a failed expectation, 2 for bad input, 130 when interrupted."""
    try:
        app((sys.argv[1:] if arguments is None else arguments) or ["panel"], prog_name="mark1")
    except Mark1Error as error:
        err.print(f"mark1: {error}")
        sys.exit(2)
    except MemoryError:
        err.print("mark1: there is not enough memory for this: use fewer cards or A-units")
        sys.exit(2)
