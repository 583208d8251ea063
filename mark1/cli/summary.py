"""Describing machines, training runs and scores in plain words, and printing tables."""

from collections.abc import Container, Sequence
from typing import TYPE_CHECKING, Any

from rich.cells import cell_len

from mark1.cli.console import out, printable
from mark1.plural import counted

if TYPE_CHECKING:
    from mark1.machine.machine import Machine
    from mark1.machine.report import Report
    from mark1.machine.score import Score
    from mark1.stimuli.deck import Deck


def print_lines(lines: dict[str, str]) -> None:
    """Print each text after its heading, with the texts lined up."""
    width = max(map(len, lines))
    for heading, text in lines.items():
        out.print(f"{heading:{width}}", style="bold", end="  ")
        out.print(printable(text))


def print_table(
    heads: Sequence[Any], rows: Sequence[Sequence[Any]], right: Container[int] = ()
) -> None:
    """Print a blank line and a table. No row is cut short or folded, so that it can be copied."""
    cells = [[printable(str(cell)) for cell in row] for row in (heads, *rows)]
    widths = [max(map(cell_len, column)) for column in zip(*cells, strict=True)]
    out.print()
    for row in cells:
        gaps = [" " * (width - cell_len(cell)) for cell, width in zip(row, widths, strict=True)]
        padded = [gaps[n] + cell if n in right else cell + gaps[n] for n, cell in enumerate(row)]
        out.print("  ".join(padded).rstrip(), style="bold" if row is cells[0] else None)


def deck_line(deck: "Deck") -> str:
    part = f", {deck.part} part" if deck.part else ""
    labels = f", labelled by {deck.labelled_by}" if deck.labelled_by else ""
    cards, classes = counted(len(deck), "card"), counted(len(deck.classes), "class")
    names = " ".join(deck.classes[:12])
    if len(deck.classes) > 12:
        names += " ..."
    shape = getattr(deck.pictures, "shape", ())
    read_as = f", read as {shape[2]} x {shape[1]} pictures" if shape and deck.labelled_by else ""
    return f"{deck.name}{part}: {cards} of {classes} ({names}){read_as}{labels}"


def machine_line(machine: "Machine") -> str:
    s = machine.settings
    return (
        f"{s.preset}{', the 1960 machine' if s.preset == 'mark1' else ''}: "
        f"{counted(s.a_units, 'A-unit')}, {counted(machine.r_units, 'R-unit')}, {s.code} code, "
        f"seed {s.seed}"
    )


def stops_line(machine: "Machine") -> str:
    bay = machine.potentiometers
    return f"{bay.at_stops:,} of {counted(len(bay), 'potentiometer')} at their stops"


def report_line(report: "Report") -> str:
    passes = counted(report.epochs, "pass")
    if report.converged:
        return f"after {passes}: the last one needed no correction"
    if not report.history or report.settings.procedure != "correct":
        return f"after the {passes} asked for"
    last = report.history[-1]
    return f"at the limit of {passes}; the last still corrected {counted(last.corrections, 'card')}"


def score_line(score: "Score") -> str:
    return (
        f"{score.accuracy:.2%} right of {counted(score.total, 'card')}, "
        f"no answer to {score.no_answer:.2%}"
    )


def confusion_line(score: "Score", most: int = 5) -> str:
    pairs = [f"{true} as {answer} ({times})" for true, answer, times in score.most_confused(most)]
    return ", ".join(pairs) or "nothing"


def score_json(score: "Score | None") -> Any:
    """Return a score's figures as a JSON object, or None if there is no score."""
    if not score:
        return None
    pairs = score.most_confused()
    return {
        "accuracy": score.accuracy,
        "total": score.total,
        "no_answer": score.no_answer,
        "lamp_accuracy": score.lamp_accuracy,
        "most_confused": [dict(zip(("label", "answer", "count"), p, strict=True)) for p in pairs],
    }
