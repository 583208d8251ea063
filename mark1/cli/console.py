"""What every command shares: results on standard output, everything else on standard error."""

import io
import json
import os
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout, suppress
from typing import Annotated, Any, TextIO, cast

import typer
from rich.console import Console

from mark1.errors import Mark1Error

# Markup is off so that file and class names stay text.
out = Console(markup=False, highlight=False, emoji=False, soft_wrap=True)
err = Console(markup=False, highlight=False, emoji=False, soft_wrap=True, stderr=True)

JsonFlag = Annotated[bool, typer.Option("--json", help="Print one JSON value instead of text.")]


def printable(text: str) -> str:
    """Names on one line, with escapes for control characters and bytes that were never text."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]", lambda odd: ascii(odd[0])[1:-1], text)


def note(text: str) -> None:
    err.print(printable(text))


def print_json(value: object) -> None:
    print(json.dumps(value, indent=2, allow_nan=False))


@contextmanager
def guarded_output() -> Iterator[None]:
    """Standard output that takes any character, and names a closed pipe or a full disk."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    with redirect_stdout(sys.stdout and cast(TextIO, _Output(sys.stdout))):
        yield


class _Output:
    def __init__(self, stream: TextIO) -> None:
        self._stream = stream

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)

    def write(self, text: str) -> int:
        try:
            written = self._stream.write(text)
            self._stream.flush()
        except OSError as error:
            with suppress(OSError):  # or Python tries the rest again as it exits
                os.dup2(os.open(os.devnull, os.O_WRONLY), self._stream.fileno())
            raise Mark1Error(f"cannot write the output: {error.strerror}") from error
        return written


@contextmanager
def progress_bar(title: str, total: int | None = None) -> Iterator[Callable[[int], None]]:
    """A bar that vanishes when done, and a function that moves it on. Terminals only."""
    if not err.is_terminal:
        yield lambda _: None
        return
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TimeElapsedColumn

    columns = "{task.description}", BarColumn(), TaskProgressColumn(), TimeElapsedColumn()
    with Progress(*columns, console=err, transient=True) as progress:
        task = progress.add_task(title, total=total)
        yield lambda amount: progress.advance(task, amount)
