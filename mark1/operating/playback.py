"""Showing slowly what has been done at once."""

import math
from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass, replace

from mark1.machine.machine import Machine
from mark1.operating import wording
from mark1.operating.cards import Card
from mark1.operating.explanation import ExplanationStage, sentences
from mark1.operating.run import Progress
from mark1.operating.teaching import Teaching

STEP_SECONDS, ALL_STEPS_SECONDS = 0.45, 1.8
PAUSE_SECONDS = 1.2  # before a rehearsal, so that the correction is seen by itself
STAGE_SECONDS = 0.22


@dataclass(frozen=True, eq=False)
class Moment:
    """The machine as it stood, for so many seconds. With no card, the pad is before the camera."""

    machine: Machine
    card: Card | None
    line: str
    seconds: float
    before: Machine  # as it was when this card came
    rehearsal: bool = False
    stage: ExplanationStage | None = None  # of an explanation
    step: Progress | None = None  # the first that the motors take for this card
    corrected: Machine | None = None  # as this card left it, before any rehearsal
    explained: bool = False


class Playback:
    def __init__(self) -> None:
        self._moments: deque[Moment] = deque()
        self._past: list[Moment] = []
        self.elapsed = 0.0  # seconds of the present moment

    @property
    def moment(self) -> Moment | None:
        return self._moments[0] if self._moments else None

    def add(self, moments: Iterable[Moment]) -> None:
        self._moments.extend(moments)

    def update(self, seconds: float) -> None:
        self.elapsed += seconds
        if not self._moments or self.elapsed >= self._moments[0].seconds:
            self.skip()

    def skip(self) -> None:
        self.elapsed = 0.0
        self._past = [*self._past, self._moments.popleft()] if self._moments else []

    def back(self) -> None:
        if self._past:
            self.elapsed = 0.0
            self._moments.appendleft(self._past.pop())

    def clear(self) -> Moment | None:
        """Drop what is left, and give the last of it, which says how things ended."""
        last = self._moments[-1] if self._moments else None
        self._moments.clear()
        self.skip()
        return last


def mistake_and_correction(step: Progress, seconds: float) -> list[Moment]:
    """A card of the deck, as the machine answered it and then as the motors left it."""
    card, line = step.card, f"The card shows {step.card.label}. {wording.showing(step)}"
    end = Moment(step.after, card, line, 0, step.before, step=step)
    if not step.shown.corrected[0]:
        return [end]
    return [Moment(step.before, card, wording.mistake(step), seconds, step.before, step=step), end]


def explained(end: Moment) -> list[Moment]:
    """The step that led to `end`, in stages that each wait for the viewer."""
    step = end.step
    assert step
    stages = [
        Moment(
            step.after if stage.turned else step.before,
            end.card,
            sentence,
            math.inf,
            step.before,
            stage=stage,
            step=step,
        )
        for stage, sentence in sentences(step).items()
    ]
    return [*stages, replace(end, explained=True)]


def moments_of(lesson: Teaching) -> list[Moment]:
    """Each step of the motors, and then some cards of the rehearsal."""
    count, rehearsal = max(lesson.steps), lesson.rehearsal
    before = lesson.steps[1].before
    each = min(STEP_SECONDS, ALL_STEPS_SECONDS / len(lesson.steps))
    moments = [
        Moment(
            step.after,
            None,
            wording.step(step, number, count),
            each if number < count else PAUSE_SECONDS,
            before,
            step=lesson.steps[1],
        )
        for number, step in lesson.steps.items()
        if number < count or rehearsal
    ]
    if rehearsal:
        line = f"Rehearsing {wording.rehearsed(rehearsal)}…"
        moments += [
            Moment(s.after, s.card, line, STAGE_SECONDS, s.before, True) for s in rehearsal.stages
        ]
    end = Moment(lesson.machine, None, wording.lesson(lesson), 0, before, step=lesson.steps[1])
    return [*moments, replace(end, corrected=lesson.steps[count].after)]
