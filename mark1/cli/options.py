"""Arguments and options that several commands take."""

import inspect
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Annotated, Any, Literal, get_args, get_origin

import typer
from pydantic.fields import FieldInfo

from mark1.hardware.settings import Settings
from mark1.stimuli import BUILT_IN

DATA_HELP = (
    f"A built-in deck ({', '.join(BUILT_IN)}), some of its classes (letters:AEOX), "
    "a folder or zip, a table, an IDX, NumPy or parquet file, or the panel's work."
)
SavedMachine = Annotated[
    Path, typer.Argument(metavar="MACHINE", help="A saved machine, or the panel's work.")
]
Ink = Annotated[
    Literal["dark", "light"] | None,
    typer.Option(
        help="Which tone is the ink in a data set. It is worked out if not given. "
        "Giving it also says that a table's rows are pictures."
    ),
]
Labels = Annotated[
    str | None,
    typer.Option(
        metavar="WHERE",
        help='Where the labels are, if that is unclear: a file, a column, "first" or "last", '
        'or a pattern for the pictures\' paths, such as "*_{label}" or "{label}/*".',
    ),
]
Rows = Annotated[
    str | None,
    typer.Option(
        metavar="NAMES",
        help="DATA is a photo of a sheet, or a folder of them, with a row of examples for each "
        "class. Name the rows from the top, as ABC or heart,star.",
    ),
]
Cards = Annotated[
    int | None, typer.Option(metavar="N", help="Cards for each class of a built-in deck.")
]


def with_settings(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command an option for every setting. It receives those given, as `settings`."""
    about = "Not random: a table as `show --wiring` writes it, or photocells, edges or masks."
    wiring = FieldInfo(annotation=str, description=about)
    fields = Settings.model_fields | {"wiring": wiring}

    @wraps(command)
    def gather(**arguments: Any) -> None:
        values = {name: arguments.pop(name, None) for name in fields}
        given = {name: value for name, value in values.items() if value is not None}
        command(settings=given, **arguments)

    own = inspect.signature(command, eval_str=True).parameters
    options = [_option(name, field) for name, field in fields.items()]
    parameters = [parameter for name, parameter in own.items() if name != "settings"] + options
    gather.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    gather.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return gather


def _option(name: str, field: FieldInfo) -> inspect.Parameter:
    """Describe one setting as a keyword parameter, from which typer makes an option."""
    kind: Any = field.annotation
    text, metavar = field.description, "FILE" if kind is str else "N"
    if get_origin(kind) is Literal:  # the settings check the word, so every interface says the same
        text, metavar, kind = f"{text} One of: {', '.join(get_args(kind))}.", "NAME", str
    option = typer.Option(help=text, metavar=metavar)
    annotation = Annotated[kind | None, option]
    return inspect.Parameter(
        name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=annotation
    )
