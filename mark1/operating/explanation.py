"""EXPLAIN takes one showing of a card apart into stages, and says something about each."""

from dataclasses import replace
from enum import IntEnum, auto

import numpy as np

from mark1.hardware.response import NO_ANSWER
from mark1.operating import wording
from mark1.operating.run import Step
from mark1.operating.snapshot import Snapshot
from mark1.operating.wording import Line, sentence, signed

ADDING_RATE, SLOWLY_FOR, DOUBLING = 2.0, 3.0, 0.2  # knobs a second; seconds; seconds to double


class ExplanationStage(IntEnum):
    CARD = auto()
    PHOTOCELLS = auto()
    UNITS = auto()
    ADDING = auto()
    ANSWER = auto()
    VERDICT = auto()
    MOTORS = auto()
    SUMS = auto()


def added_after(seconds: float) -> int:
    """Return how many knobs a meter has added: the first few one by one, and the rest in a rush."""
    rush = min(max(seconds - SLOWLY_FOR, 0) / DOUBLING, 20)
    return int(ADDING_RATE * min(seconds, SLOWLY_FOR) * 2 ** int(rush))


def as_far_as(snapshot: Snapshot, stage: ExplanationStage, added: int) -> Snapshot:
    """Return the snapshot without the things that come after this stage."""
    if stage >= ExplanationStage.ANSWER:
        return snapshot
    sums = [row[snapshot.terms(r)[:added]].sum() for r, row in enumerate(snapshot.weights)]
    return replace(
        snapshot,
        retina=snapshot.retina & (stage >= ExplanationStage.PHOTOCELLS),
        cells=snapshot.cells & (stage >= ExplanationStage.PHOTOCELLS),
        firing=snapshot.firing & (stage >= ExplanationStage.UNITS),
        sums=np.array(sums),
        lamps=np.zeros_like(snapshot.lamps),
        answer=NO_ANSWER,
        added=added,
    )


def lines(step: Step, more: bool) -> dict[ExplanationStage, Line]:
    """Return the line for each stage. If there is `more` to the lesson, the last one says so."""
    was = step.was
    return {
        ExplanationStage.CARD: sentence("explain.card", label=step.card.label),
        ExplanationStage.PHOTOCELLS: sentence("explain.photocells", lit=int(was.cells.sum())),
        ExplanationStage.UNITS: sentence(
            "explain.units", firing=int(was.firing.sum()), units=was.firing.size
        ),
        ExplanationStage.ADDING: sentence("explain.adding"),
        ExplanationStage.ANSWER: _answer(was),
        ExplanationStage.VERDICT: _verdict(step),
        ExplanationStage.MOTORS: _motors(step.now),
        ExplanationStage.SUMS: _new_sums(step, was) + (sentence("explain.more") if more else []),
    }


def _answer(was: Snapshot) -> Line:
    if was.answer < 0:
        return sentence("explain.no_answer")
    if was.machine.settings.code == "binary":
        return sentence("explain.code", answer=was.name)
    return sentence("explain.highest", answer=was.name, sum=signed(was.sums[was.answer]))


def _verdict(step: Step) -> Line:
    settings = step.before.machine.settings
    if settings.procedure == "spontaneous":
        key = "no_teacher"
    elif step.answer != step.target:
        key = "wrong"
    elif settings.procedure == "forced":
        key = "forced"
    else:
        key = "wrong_side" if step.pulsed and not step.for_margin else "right"
    line = sentence(f"explain.{key}", label=step.card.label)
    if step.for_margin:
        line += wording.margin("turned.margin", step.before)
    shaken = settings.shake and not step.before.plain
    if shaken or settings.noise or settings.meter_noise or settings.trainer_error:
        line += sentence("explain.chance")
    return line


def _motors(now: Snapshot) -> Line:
    line: Line = []
    turned, idle = now.turned[:, now.firing], int(np.count_nonzero(now.turned[:, ~now.firing]))
    for key, moved in ("explain.up", turned > 0), ("explain.down", turned < 0):
        if moved.any():
            names = wording.response_names(now.machine, moved.any(axis=1))
            line += sentence(key, names=names, knobs=int(moved.sum()))
    line = line or sentence("explain.none_firing")
    return line + sentence("explain.idle_moved" if idle else "explain.idle_still", knobs=idle)


def _new_sums(step: Step, was: Snapshot) -> Line:
    """Name the sum that rose most, and the wrong answer's sum or else the one that fell most."""
    change = step.now.sums - was.sums
    fallen = int(change.argmin())
    if was.machine.settings.code == "one-hot" and was.answer >= 0 and change[was.answer] < 0:
        fallen = was.answer
    line: Line = []
    for r_unit in dict.fromkeys([int(change.argmax()), fallen]):
        if change[r_unit]:
            line += wording.sum_changed("explain.sum", step, r_unit)
    return (line or sentence("explain.same_sums")) + wording.outcome(step.now, was.answer)
