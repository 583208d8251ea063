"""The plain line that says what has just happened."""

from collections.abc import Sequence

import numpy as np

from mark1.errors import Mark1Error
from mark1.hardware.presets import R_UNITS_1960
from mark1.machine.classes import label_text
from mark1.machine.confidence import is_doubtful
from mark1.machine.machine import Machine
from mark1.machine.report import Report
from mark1.operating import decks
from mark1.operating.run import DeckRun, Progress
from mark1.operating.snapshot import Snapshot
from mark1.operating.teaching import Rehearsal, Teaching
from mark1.operating.work import Work
from mark1.plural import counted
from mark1.reading import Page
from mark1.stimuli.registry import BEYOND_SMALL_FIELDS

WELCOME = "Draw on the pad and press TEACH, or press RUN to train on a deck."
EXPLAIN_WHICH = (
    "Press the TEACH key for your drawing, and that step will be explained. "
    "Or press EXPLAIN again, for a card of the deck."
)
MINUS = "\N{MINUS SIGN}"


def welcome(machine: Machine) -> str:
    small = machine.settings.preset == "mark1" and len(machine.classes) <= R_UNITS_1960
    return WELCOME + " For the whole alphabet, press WIDE." * small


def signed(value: float, plus: str = "+") -> str:
    digits = f"{abs(value):,.0f}" if abs(value) >= 1000 else f"{round(abs(value), 3):.4g}"
    return f"{MINUS if value < 0 else plus if value else ''}{digits}"


def response_name(machine: Machine, r_unit: int) -> str:
    return str(machine.classes[r_unit]) if machine.settings.code == "one-hot" else f"R{r_unit + 1}"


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


def named_by(typed: str, classes: list[str]) -> list[str]:
    """The class of that name, or those that begin so, or the one in that place."""
    if typed in classes:
        return [typed]
    for part in (slice(None), slice(len(typed))):
        if alike := [name for name in classes if name[part].casefold() == typed.casefold()]:
            return alike
    if any(name.isdigit() for name in classes):
        return []
    return [name for digit, name in zip("1234567890", classes, strict=False) if digit == typed]


def unclear_key(letter: str, names: Sequence[str]) -> str:
    if not names:
        return f"No class is called {letter}. CLASSES can add one."
    some = listed(names) if len(names) < 5 else f"{len(names)} classes"
    return (
        f"The key {letter} fits {some}, so nothing was taught. Press the TEACH key that you mean."
    )


def reading(machine: Machine, snapshot: Snapshot) -> str:
    if not snapshot.cells.any():
        return "No photocell is lit, so there is no answer."
    if not snapshot.weights.any():
        return "No answer: it has learned nothing yet. Press TEACH to say what this is."
    if snapshot.answer < 0:
        return "No answer: the strongest responses are level."
    name, lit = machine.classes[snapshot.answer], np.flatnonzero(snapshot.lamps)
    if np.array_equal(snapshot.lamps, machine.codes[snapshot.answer]):
        doubt = f", but is in doubt: {machine.classes[snapshot.runner_up]} comes close"
        doubt *= is_doubtful(snapshot.confidence)
        return f"It reads {name}{doubt}. TEACH it if that is wrong, or take a NEW CARD."
    if machine.settings.code == "binary":
        return f"The lamps spell no class. The nearest code is that of {name}."
    if not len(lit):
        return f"No lamp is lit. The strongest response is {name}."
    return (
        f"Lamps are lit for {listed([machine.classes[r] for r in lit])}. The strongest is {name}."
    )


def several(page: Page, place: int) -> str:
    """Of a pad with several characters, of which the one at `place` is before the camera."""
    if place < len(page.characters) - 1:
        return f"It sees one character at a time. This is {place + 1} of {len(page.characters):,}…"
    text = " / ".join(page.text.splitlines())
    text = text if len(text) <= 40 else f"{text[:40]}…"
    return f"It read “{text}”, one character after another. TEACH would take it as one drawing."


def holding(label: str, snapshot: Snapshot) -> str:
    if snapshot.answer < 0:
        return f"The card shows {label}, and it gives no answer."
    name = snapshot.machine.classes[snapshot.answer]
    return f"The card shows {label}, and it reads {name}. WHY shows which photocells say so."


def mistake(progress: Progress) -> str:
    """A card's answer, while the motors have yet to run."""
    line = f"The card shows {progress.card.label}, and it answers {_answer(progress)}"
    if progress.before.settings.procedure == "spontaneous":
        return f"{line}, with no teacher to heed…"
    return f"{line}: {'right' if progress.shown.right[0] else 'wrong'}…"


def showing(progress: Progress) -> str:
    """What the machine answered to one card, and what its motors then did."""
    machine, given, right = progress.after, _answer(progress), progress.shown.right[0]
    turned = machine.weights - progress.before.weights
    up, down = int((turned > 0).sum()), int((turned < 0).sum())
    if up or down:
        motors = f"Turned {counted(up, 'potentiometer')} up and {down:,} down."
    else:
        motors = "Nothing had to turn." if right else "No potentiometer could turn."
    if machine.settings.procedure == "spontaneous":
        return f"Answered {given}, with no teacher to heed. {motors}"
    if right and (up or down) and machine.settings.procedure == "correct":
        return f"Answered {given}: right, but not firmly. {motors}"
    if (up or down) and not right:  # the answer on show is by now that of the turned knobs
        (now,) = machine.predict(progress.card.retina)
        now = "nothing" if now is None else label_text(now)
        then = f"but it still reads {now}" if now == given else f"and now it reads {now}"
        return f"It had answered {given}. {motors[:-1]}, {then}."
    return f"Answered {given}{': right' if right else ''}. {motors}"


def step(progress: Progress, number: int, count: int) -> str:
    return f"Step {number} of {count}. " * (count > 1) + showing(progress)


def rehearsed(rehearsal: Rehearsal) -> str:
    cards = f" and {counted(rehearsal.deck_cards, 'card')} of the deck" * bool(rehearsal.deck_cards)
    return f"your {counted(rehearsal.drawings, 'drawing')}{cards}"


def lesson(lesson: Teaching) -> str:
    first, count = lesson.steps[1], max(lesson.steps)
    label, line = first.card.label, showing(first)
    if count > 1:
        unclear = ", but not clearly" * bool(first.shown.right[0])
        line = f"It had answered {_answer(first)}{unclear}. The motors took {count:,} steps"
        line += f", and now it reads {label}{' clearly' * bool(unclear)}." if lesson.right else "."
    if not lesson.right and first.after.settings.procedure != "spontaneous":
        return f"{line} It still does not read {label}: the motors could do no more."
    return f"{line} Then it rehearsed {rehearsed(lesson.rehearsal)}." if lesson.rehearsal else line


def _answer(progress: Progress) -> str:
    answer = progress.shown.answers[0]
    return "nothing" if answer < 0 else label_text(progress.after.classes[answer])


def passing(run: DeckRun, epochs: int) -> str:
    cards = counted(len(run.cards), "card")
    return f"Pass {run.report.epochs + 1} of at most {epochs}, through {cards}."


def ending(report: Report, source: str | None = None, advising: bool = True) -> str:
    last, advice = report.history[-1], "Now draw something for it to read."
    if report.converged and not last.errors:
        return f"Finished: pass {report.epochs} needed no correction. {advice}"
    passes, right = counted(report.epochs, "pass"), last.cards - last.errors
    result = f"Stopped after {passes}. The last had {right:,} of {last.cards:,} cards right."
    if advising and report.causes:
        cause = report.causes[0].words(brief=True, wide="WIDE")
        advice = f"{cause[0].upper()}{cause[1:]}."
        if (name := (source or "").partition(":")[0]) in BEYOND_SMALL_FIELDS:
            advice = f"No A-unit sees enough of such a card: see mark1 experiment {name}."
    return f"{result} {advice}"


def damage(machine: Machine) -> str:
    dead = machine.dead_units
    line = f"Knocked out: {dead.sum():,} of {len(dead):,} A-units."
    return line if dead.any() else "Every A-unit is working."


def new_machine(work: Work) -> str:
    s, classes, taught = work.machine.settings, len(work.classes), len(work.usable_drawings)
    line = f"A new machine: {s.a_units:,} A-units wired from seed {s.seed}, {classes} classes"
    line += f" in a binary code on {work.machine.r_units} R-units" * (s.code == "binary")
    shown = [f"your {counted(taught, 'drawing')}"] * bool(taught) + ["the deck"] * bool(
        work.from_decks
    )
    line += f", retrained on {' and '.join(shown)}" * bool(shown)
    return f"{line}. {what_runs(work)}"


def kept_learning(work: Work) -> str:
    return f"It now has {len(work.classes)} classes, and keeps what it learned. {what_runs(work)}"


def what_runs(work: Work) -> str:
    if not work.source:
        return "RUN shows it your drawings."
    drawings = " and your drawings" * bool(work.usable_drawings)
    return f"RUN shows it the deck “{decks.title(work.source)}”{drawings}."


def summary(work: Work) -> str:
    cards = counted(work.machine.presentations, "card")
    drawings = f", and {counted(len(work.drawings), 'drawing')}" if work.drawings else ""
    return f"a machine of {len(work.classes)} classes that has seen {cards}{drawings}."
