"""What every command shares: results on standard output, everything else on standard error."""

import json
from typing import Annotated

import typer
from rich.console import Console

# Markup is off so that file and class names stay text.
out = Console(markup=False, highlight=False, emoji=False, soft_wrap=True)
err = Console(markup=False, highlight=False, emoji=False, soft_wrap=True, stderr=True)

JsonFlag = Annotated[bool, typer.Option("--json", help="Print one JSON value instead of text.")]


def print_json(value: object) -> None:
    print(json.dumps(value, indent=2, allow_nan=False))
