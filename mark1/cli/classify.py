"""The commands `mark1 classify` and `mark1 see`, which take pictures of one drawing each."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple

import typer

import mark1
from mark1 import outputs
from mark1.cli.console import JsonFlag, note, out, print_json, printable, progress_bar
from mark1.cli.options import Ink, SavedMachine
from mark1.errors import Mark1Error, UnreadablePictures
from mark1.files import csv_bytes
from mark1.hardware.settings import Framing
from mark1.plural import counted

if TYPE_CHECKING:
    from mark1 import Machine
    from mark1.reading import Answer

STEPS = 50  # of the progress bar, each of 32 pictures or more


class Result(NamedTuple):
    file: str
    row: int | None  # from 1, in a file of many pictures
    answer: "Answer"

    def __str__(self) -> str:
        return f"{self.file}, row {self.row}" if self.row else self.file


def classify(
    saved: SavedMachine,
    sources: Annotated[
        list[str],
        typer.Argument(
            metavar="PICTURES...", help="Picture files, folders, zips, tables or arrays."
        ),
    ],
    table: Annotated[
        Path | None, typer.Option("--out", metavar="CSV", help="Write the answers here.")
    ] = None,
    kaggle: Annotated[
        bool, typer.Option("--kaggle", help="Write them as ImageId,Label, with none left empty.")
    ] = False,
    ink: Ink = None,
    as_json: JsonFlag = False,
) -> None:
    """Say what each picture shows."""
    if table:
        outputs.check(table, outputs.ANSWERS)
    elif kaggle:
        raise Mark1Error("--kaggle needs a file to write: add --out entry.csv")
    machine = mark1.Machine.load(saved)
    results = _results(machine, sources, ink)
    faults = {n: str(one.answer.cause) for n, one in enumerate(results) if one.answer.unreadable}
    if len(faults) < len(results):
        if table:
            _write(results, table, machine if kaggle else None)
        if as_json:
            print_json([_as_json(one) for one in results])
        elif table:
            out.print(printable(_tally(results, table)))
        else:
            _print(results, named=len(results) > 1 or results[0].file != sources[0])
    if faults:
        raise UnreadablePictures(faults)


def _results(machine: "Machine", sources: list[str], ink: Ink) -> list[Result]:
    from mark1.reading import Answer, classify
    from mark1.stimuli.deck import file_of
    from mark1.stimuli.readers import read_pictures

    results = []
    with progress_bar("Loading pictures"):
        piles = read_pictures(sources, ink)
    with progress_bar("Classifying", sum(len(pile.pictures) for pile in piles)) as advance:
        for name, pictures, its_ink, fault in piles:
            if fault:
                results.append(Result(name, None, Answer(None, 0.0, fault, unreadable=True)))
            step = max(32 if isinstance(pictures, list) else 2048, len(pictures) // STEPS)
            for start in range(0, len(pictures), step):
                some = pictures[start : start + step]
                for n, answer in enumerate(classify(machine, some, its_ink), start):
                    own = file_of(pictures[n])
                    results.append(Result(own or name, None if own else n + 1, answer))
                advance(len(some))
    return results


def _as_json(result: Result) -> dict[str, Any]:
    file, row, (label, confidence, cause, _) = result
    more = {key: value for key, value in [("row", row), ("cause", cause)] if value}
    return {"file": file, "label": label, "confidence": confidence, **more}


def _remark(answer: "Answer") -> str:
    from mark1.machine.confidence import is_doubtful

    return answer.cause or ("doubtful" if is_doubtful(answer.confidence) else "")


def _print(results: list[Result], named: bool) -> None:
    """Print the answers. A script that reads them gets the labels alone, and doubts as notes."""
    for result in results:
        label, confidence, cause, _ = result.answer
        line = f"no answer ({cause})" if label is None else str(label)
        if named:
            line = f"{result}: {line}"
        if cause or not _remark(result.answer):
            out.print(printable(line))
        elif out.is_terminal:
            out.print(printable(f"{line} (doubtful, confidence {confidence:.2f})"))
        else:
            out.print(printable(line))
            note(f"Note: the answer for {result} is doubtful, confidence {confidence:.2f}.")


def _write(results: list[Result], path: Path, entrant: "Machine | None") -> None:
    if entrant:
        labels = (entrant.classes[0] if a.label is None else a.label for _, _, a in results)
        table = csv_bytes([("ImageId", "Label"), *enumerate(labels, 1)])
    else:
        rows = ((f, row, a.label, round(a.confidence, 4), _remark(a)) for f, row, a in results)
        table = csv_bytes([("file", "row", "label", "confidence", "note"), *rows])
    outputs.write(path, outputs.ANSWERS, table)


def _tally(results: list[Result], path: Path) -> str:
    answers = [one.answer for one in results if one.answer.label is not None]
    return (
        f"{counted(len(results), 'picture')}: {len(answers):,} answered, "
        f"{sum(bool(_remark(one)) for one in answers):,} of them doubtfully. Written to {path}"
    )


def see(
    picture: Annotated[str, typer.Argument(metavar="PICTURE", help="A picture file.")],
    framing: Annotated[Framing, typer.Option(help="How the camera is aimed.")] = "centre",
    as_json: JsonFlag = False,
) -> None:
    """Show the 400 photocells that a picture lights."""
    from mark1 import camera

    (retina,) = camera.see([picture], framing)
    rows = ["".join("#" if cell else "." for cell in row) for row in retina]
    if as_json:
        print_json({"file": picture, "retina": rows, "lit": int(retina.sum())})
    else:
        print("\n".join(" ".join(row) for row in rows))  # spaced, so that cells look square
