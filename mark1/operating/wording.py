"""These functions choose the sentences that say what has happened, and the facts that fill them.

The words themselves are in words.toml, so that they can be replaced by those of another language.
Every count is taken from the weights before and after, and never from what the rule intended.
"""

import tomllib
from collections.abc import Mapping
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from mark1.errors import Mark1Error
from mark1.hardware.presets import R_UNITS_1960
from mark1.machine.confidence import is_doubtful
from mark1.machine.machine import Machine
from mark1.machine.report import Report
from mark1.machine.trainer import Training
from mark1.operating import decks
from mark1.operating.cards import Card
from mark1.operating.run import Act, Step
from mark1.operating.snapshot import Snapshot
from mark1.operating.teaching import Teaching
from mark1.operating.work import Work
from mark1.plural import counted
from mark1.reading import Page
from mark1.stimuli.registry import BEYOND_SMALL_FIELDS

Line = list[tuple[str, dict[str, object]]]  # for each sentence, its key and its facts
MINUS = "\N{MINUS SIGN}"


class Wording:
    """Turns keys and facts into text. `table` has the sections and keys of words.toml."""

    def __init__(self, table: Mapping[str, Mapping[str, str]]) -> None:
        self.table = table

    def __call__(self, key: str, /, **facts: object) -> str:
        section, name = key.split(".")
        shown = {name: f"{n:,}" if isinstance(n, int) else n for name, n in facts.items()}
        return self.table[section][name].format_map(shown)

    def line(self, line: Line | str) -> str:
        if isinstance(line, str):
            return line
        return " ".join(text for key, facts in line if (text := self(key, **facts)))


ENGLISH = Wording(tomllib.loads(Path(__file__).with_name("words.toml").read_text("utf-8")))


def sentence(key: str, **facts: object) -> Line:
    """Return a line of one sentence. Lines are joined with +."""
    return [(key, facts)]


def signed(value: float, plus: str = "+") -> str:
    """Write a number with its sign, and with no more digits than a meter has room for."""
    value = round(float(value), 9)  # a sum of fractions may be a hair off
    digits = f"{abs(value):,.0f}" if abs(value) >= 1000 else f"{round(abs(value), 3):.4g}"
    return f"{MINUS if value < 0 else plus if value else ''}{digits}"


def percent(share: float) -> str:
    """Write a share as a percentage, rounded down so that 100% means all."""
    return f"{int(round(1000 * share, 6)) / 10:g}%"


def response_name(machine: Machine, r_unit: int) -> str:
    return str(machine.classes[r_unit]) if machine.settings.code == "one-hot" else f"R{r_unit + 1}"


def response_names(machine: Machine, chosen: ArrayLike) -> str:
    """List the first few of the chosen R-units."""
    names = [response_name(machine, r_unit) for r_unit in np.flatnonzero(chosen).tolist()]
    return ", ".join(names if len(names) <= 6 else [*names[:5], "…"])


def complaint(error: Mark1Error | OSError) -> str:
    """Make a sentence of an error's message. One that opens with a file name keeps its case."""
    text = str(error)
    if isinstance(error, OSError):
        text = f"cannot use {error.filename}: {error.strerror}"
    if text.partition(" ")[0].isalpha():
        text = text[0].upper() + text[1:]
    return text.rstrip(".") + "."


# Reading


def welcome(machine: Machine) -> Line:
    line = sentence("welcome.start")
    if machine.settings.preset == "mark1" and len(machine.classes) <= R_UNITS_1960:
        line += sentence("welcome.wide")
    return line


def reading(snapshot: Snapshot) -> Line:
    """Say what the machine makes of the drawing on the pad."""
    machine = snapshot.machine
    if not snapshot.cells.any():
        key = "unlit"
    elif snapshot.answer < 0:
        key = "tie" if snapshot.weights.any() else "untrained"
    elif np.array_equal(snapshot.lamps, machine.codes[snapshot.answer]):
        key = "doubtful" if is_doubtful(snapshot.confidence) else "sure"
    elif machine.settings.code == "binary":
        key = "no_code"
    else:
        key = "lamps" if snapshot.lamps.any() else "no_lamp"
    names, runner_up = response_names(machine, snapshot.lamps), machine.classes[snapshot.runner_up]
    return sentence(f"reading.{key}", answer=snapshot.name, runner_up=str(runner_up), names=names)


def card_read(card: Card, snapshot: Snapshot) -> Line:
    key = "reading.card" if snapshot.answer >= 0 else "reading.card_unanswered"
    return sentence(key, label=card.label, answer=snapshot.name)


def several(page: Page, place: int) -> Line:
    """Speak of a pad with several characters, of which the one at `place` is in view."""
    if place < len(page.characters) - 1:
        return sentence("pad.one_of_several", number=place + 1, count=len(page.characters))
    text = " / ".join(page.text.splitlines())
    return sentence("pad.several", text=text if len(text) <= 40 else f"{text[:40]}…")


# Learning


def answered(section: str, step: Step) -> Line:
    """Say what the machine answered to the step's first card."""
    if step.answer < 0:
        key = "none"
    elif step.before.machine.settings.procedure == "spontaneous":
        key = "no_teacher"
    else:
        key = "right" if step.answer == step.target else "wrong"
    answer = step.before.classes[step.answer]
    return sentence(f"{section}.{key}", label=step.card.label, answer=answer)


def _turned(section: str, step: Step) -> Line:
    up, down = step.knobs_turned()
    if not step.pulsed:
        return sentence("turned.leaked" if up or down else "turned.no_pulse", knobs=up + down)
    if not (up or down):
        return sentence("turned.no_motion")
    key = f"{section}.once" if step.cards == 1 else f"{section}.repeatedly"
    return sentence(key, showings=step.cards, knobs=up + down, up=up, down=down)


def margin(key: str, work: Work) -> Line:
    """Name the margin, if one is in force."""
    return sentence(key, margin=f"{work.margin:g}") if work.margin else []


def outcome(now: Snapshot, earlier: int) -> Line:
    """Say what the machine reads, beside the class that it answered `earlier`."""
    if now.answer < 0:
        return sentence("outcome.none")
    return sentence("outcome.still" if now.answer == earlier else "outcome.now", answer=now.name)


def account(step: Step) -> Line:
    """Say what the machine answered, which knobs then turned, and what it answers now."""
    line = answered("answered", step) + _turned("turned", step)
    procedure = step.before.machine.settings.procedure
    if step.for_margin:
        line += margin("turned.margin", step.before)
    elif step.pulsed and step.answer == step.target and procedure == "correct":
        line += sentence("turned.wrong_side")
    if not step.answer == step.now.answer == step.target:
        line += outcome(step.now, step.answer)
    by_teach = step.act is Act.CORRECTION and procedure != "spontaneous"
    if by_teach and step.after.plain and not step.lamps_right:
        line += sentence("outcome.lamps")
    return line


def rehearsed(key: str, step: Step) -> Line:
    """Count the cards of a rehearsal, and the knobs that they turned."""
    line = sentence(key, cards=step.cards, knobs=sum(step.knobs_turned()))
    return line + margin("rehearsal.margin", step.before)


def lesson(lesson: Teaching) -> Line:
    """Give the account of a whole TEACH, in which each of its two acts is counted by itself."""
    correction, last = lesson.correction[-1], lesson.last
    if not lesson.rehearsal:
        return account(correction)
    line = answered("answered", correction) + _turned("turned", correction)
    line += rehearsed("rehearsal.deck" if lesson.with_deck else "rehearsal.drawings", last)
    return line + outcome(last.now, correction.answer)


def sum_changed(key: str, step: Step, r_unit: int) -> Line:
    before, after = signed(step.was.sums[r_unit]), signed(step.now.sums[r_unit])
    return sentence(key, name=response_name(step.now.machine, r_unit), before=before, after=after)


def pushed(step: Step, r_unit: int) -> Line:
    """Give the account of a meter's plus or minus key."""
    lamp = sentence("hand.lamp_on" if step.now.lamps[r_unit] else "hand.lamp_off")
    return _turned("hand", step) + sum_changed("hand.sum", step, r_unit) + lamp


def passing(training: Training, work: Work) -> Line:
    number, cards = training.report.epochs + 1, len(training.retinas)
    line = sentence("run.passing", number=number, passes=training.epochs, cards=cards)
    return line + margin("run.margin", work)


def ending(report: Report, source: str | None = None) -> Line:
    """Say how a run ended and, if it went badly, name the likely cause."""
    last, advice = report.history[-1], sentence("run.invitation")
    if report.converged and not last.errors:
        return sentence("run.finished", number=report.epochs) + advice
    causes = report.causes
    if causes and (name := (source or "").partition(":")[0]) in BEYOND_SMALL_FIELDS:
        advice = sentence("run.beyond", name=name)
    elif causes:
        cause = causes[0].words(brief=True, wide="WIDE")
        advice = sentence("run.cause", cause=cause[0].upper() + cause[1:])
    right = last.cards - last.errors
    return sentence("run.stopped", number=report.epochs, right=right, cards=last.cards) + advice


# Changes that only the full panel can make. It speaks English.


def dead_units(machine: Machine) -> str:
    return f"Knocked out: {machine.dead_units.sum():,} of {machine.settings.a_units:,} A-units."


def new_machine(work: Work) -> str:
    settings, classes = work.machine.settings, len(work.classes)
    line = f"A new machine: {settings.a_units:,} A-units wired from seed {settings.seed}, "
    line += f"{classes} classes"
    if settings.code == "binary":
        line += f" in a binary code on {work.machine.r_units} R-units"
    shown = ["the deck"] if work.from_decks else []
    if work.usable_drawings:
        shown.insert(0, f"your {counted(len(work.usable_drawings), 'drawing')}")
    if shown:
        line += f", retrained on {' and '.join(shown)}"
    return f"{line}. {what_runs(work)}"


def what_runs(work: Work) -> str:
    if not work.source:
        return "RUN shows it your drawings."
    drawings = " and your drawings" if work.usable_drawings else ""
    return f"RUN shows it the deck “{decks.title(work.source)}”{drawings}."


def summary(work: Work) -> str:
    cards = counted(work.machine.presentations, "card")
    drawings = counted(len(work.drawings), "drawing")
    return f"a machine of {len(work.classes)} classes that has seen {cards}, and {drawings}."
