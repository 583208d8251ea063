"""The plain line that says what has just happened."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from mark1.errors import Mark1Error
from mark1.hardware.machine import Machine
from mark1.hardware.report import Report
from mark1.panel.sight import Sight
from mark1.plural import counted

WELCOME = "Draw on the pad and press TEACH, or press RUN to train on a deck."


def percent(share: float) -> str:
    """Rounded down, so that 100% means all."""
    return f"{int(round(1000 * share, 6)) / 10:g}%"


def listed(names: Sequence[object]) -> str:
    *others, last = map(str, names)
    if len(others) > 4:
        return f"{len(names)} responses"
    return f"{', '.join(others)} and {last}" if others else last


def complaint(error: Mark1Error | OSError) -> str:
    """An error's message, made to stand alone. One that opens with a file name keeps its case."""
    text = (
        f"cannot use {error.filename}: {error.strerror}"
        if isinstance(error, OSError)
        else str(error)
    )
    opening = text.partition(" ")[0]
    return (text[:1].upper() + text[1:] if opening.isalpha() else text).rstrip(".") + "."


def reading(machine: Machine, sight: Sight) -> str:
    if not sight.cells.any():
        return "No photocell is lit, so there is no answer."
    if not sight.weights.any():
        return "No answer: it has learned nothing yet. Press TEACH to say what this is."
    if sight.answer < 0:
        return "No answer: the strongest responses are level."
    name, lit = machine.classes[sight.answer], np.flatnonzero(sight.lamps)
    if np.array_equal(sight.lamps, machine.codes[sight.answer]):
        return f"It reads {name}. TEACH it if that is wrong, or CLEAR the pad for another."
    if machine.settings.code == "binary":
        return f"The lamps spell no class. The nearest code is that of {name}."
    if not len(lit):
        return f"No lamp is lit. The strongest response is {name}."
    return (
        f"Lamps are lit for {listed([machine.classes[r] for r in lit])}. The strongest is {name}."
    )


def lesson(machine: Machine, label: str, answer: int, turned: NDArray[np.float64]) -> str:
    """What the machine answered to one card, and what its motors then did."""
    given = "nothing" if answer < 0 else str(machine.classes[answer])
    right = answer >= 0 and given == label
    up, down = int((turned > 0).sum()), int((turned < 0).sum())
    if up or down:
        motors = f"Turned {counted(up, 'potentiometer')} up and {down:,} down."
    else:
        motors = "Nothing had to turn." if right else "No potentiometer could turn."
    if machine.settings.procedure == "spontaneous":
        return f"Answered {given}, with no teacher to heed. {motors}"
    if right and (up or down) and machine.settings.procedure == "correct":
        return f"Answered {given}: right, but not firmly. {motors}"
    return f"Answered {given}{': right' if right else ''}. {motors}"


def ending(report: Report) -> str:
    last, advice = report.history[-1], "Now draw something for it to read."
    if report.converged and not last.errors:
        return f"Finished: pass {report.epochs} needed no correction. {advice}"
    passes, right = counted(report.epochs, "pass"), last.cards - last.errors
    result = f"Stopped after {passes}. The last had {right:,} of {last.cards:,} cards right."
    if report.obstacles:
        cause = report.obstacles[0].partition("; ")[0].replace("the preset 'wide'", "WIDE")
        advice = f"{cause[0].upper()}{cause[1:]}."
    return f"{result} {advice}"
