"""What every command shares: results on standard output, everything else on standard error."""

import io
import json
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout, suppress
from typing import Annotated, Any, TextIO, cast

import typer
from rich.console import Console

from mark1.errors import Mark1Error
from mark1.errors import printable as printable

# Markup is off so that file and class names stay text.
out = Console(markup=False, highlight=False, emoji=False, soft_wrap=True)
err = Console(markup=False, highlight=False, emoji=False, soft_wrap=True, stderr=True)

JsonFlag = Annotated[bool, typer.Option("--json", help="Print one JSON value instead of text.")]


def note(text: str) -> None:
    """Print one line on standard error."""
    err.print(printable(text))


def print_json(value: object) -> None:
    print(json.dumps(value, indent=2, allow_nan=False))


@contextmanager
def guarded_output() -> Iterator[None]:
    """Let standard output take any character, and make a closed pipe or a full disk harmless.

    Results that cannot be written raise a Mark1Error. Notes that cannot be written are dropped.
    """
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    with (
        redirect_stdout(sys.stdout and cast(TextIO, _Output(sys.stdout, essential=True))),
        redirect_stderr(sys.stderr and cast(TextIO, _Output(sys.stderr, essential=False))),
    ):
        yield


class _Output:
    """A stream that is flushed at every write, and that goes nowhere once a write has failed."""

    def __init__(self, stream: TextIO, essential: bool) -> None:
        self._stream, self._essential = stream, essential

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)

    def write(self, text: str) -> int:
        try:
            self._stream.write(text)
            self._stream.flush()
        except OSError as error:
            with suppress(OSError):  # or Python tries the rest again as it exits
                os.dup2(os.open(os.devnull, os.O_WRONLY), self._stream.fileno())
            if self._essential:
                raise Mark1Error(f"cannot write the output: {error.strerror}") from error
        return len(text)


@contextmanager
def progress_bar(title: str, total: int | None = None) -> Iterator[Callable[[int], None]]:
    """Show a progress bar on a terminal during the block, and give a function that moves it on."""
    if not err.is_terminal:
        yield lambda _: None
        return
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TimeElapsedColumn

    columns = "{task.description}", BarColumn(), TaskProgressColumn(), TimeElapsedColumn()
    with Progress(*columns, console=err, transient=True) as progress:
        task = progress.add_task(title, total=total)
        yield lambda amount: progress.advance(task, amount)
