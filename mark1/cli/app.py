"""The commands, gathered under one name."""

import sys
from typing import Annotated

import typer

import mark1
from mark1.cli import classify, experiment, lesson, panel, read, run, show, test, train
from mark1.cli.console import guarded_output, note
from mark1.errors import Mark1Error

COMMANDS = (
    panel.panel,
    train.train,
    test.test,
    classify.classify,
    read.read,
    classify.see,
    show.show,
    run.run,
    experiment.experiment,
    lesson.lesson,
)


# The plain style of help is the quicker one, and it prints no type beside a switch.
app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
for function in COMMANDS:
    app.command(short_help=function.__doc__)(function)


@app.callback(invoke_without_command=True)
def overview(
    version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False,
) -> None:
    """The Mark I Perceptron of 1960. With no command, opens its front panel, as `panel` does."""
    if version:
        print(f"mark1 {mark1.__version__}")
        raise typer.Exit


def _with_command(arguments: list[str] | None) -> list[str] | None:
    """Put `panel` before arguments that name no command, but only options or a saved file."""
    words = sys.argv[1:] if arguments is None else arguments
    commands = {function.__name__ for function in COMMANDS}
    first = words[0].lower() if words else "-"
    fits_panel = first not in ("--help", "--version") and (first[:1] == "-" or ".mark1" in first)
    if fits_panel and commands.isdisjoint(words):
        return ["panel", *words]
    return arguments  # left to read sys.argv itself, typer expands *.png on Windows


@guarded_output()
def carry_out(arguments: list[str] | None) -> int:
    """Run a command and give its exit status. Whatever the user can mend is told in one line."""
    try:
        return app(_with_command(arguments), prog_name="mark1", standalone_mode=False) or 0
    except Mark1Error as error:
        note(f"mark1: {error}")
    except MemoryError:
        note("mark1: there is not enough memory for this: use fewer cards or A-units")
    except Exception as error:
        if not hasattr(error, "format_message"):  # typer does not export its usage errors
            raise
        command = getattr(getattr(error, "ctx", None), "command_path", "mark1")
        note(f"mark1: {error.format_message().removesuffix('.')} (see {command} --help)")
    return 2
