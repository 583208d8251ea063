"""Machines, training runs and scores in plain words."""

from typing import TYPE_CHECKING, Any

from mark1.cli.console import out, printable
from mark1.plural import counted

if TYPE_CHECKING:
    from mark1.hardware.machine import Machine
    from mark1.hardware.report import Report
    from mark1.hardware.score import Score


def print_lines(lines: dict[str, str]) -> None:
    width = max(map(len, lines))
    for heading, text in lines.items():
        out.print(f"{heading:{width}}", style="bold", end="  ")
        out.print(printable(text))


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


def confusion_line(score: "Score") -> str:
    pairs = [f"{true} as {answer} ({times})" for true, answer, times in score.most_confused()]
    return ", ".join(pairs) or "nothing"


def score_json(score: "Score") -> dict[str, Any]:
    pairs = score.most_confused()
    return {
        "accuracy": score.accuracy,
        "total": score.total,
        "no_answer": score.no_answer,
        "lamp_accuracy": score.lamp_accuracy,
        "most_confused": [dict(zip(("label", "answer", "count"), p, strict=True)) for p in pairs],
    }
