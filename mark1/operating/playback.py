"""The machine learns at once. A playback shows afterwards, slowly, what it went through."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

from mark1.operating import explanation, wording
from mark1.operating.cards import Card
from mark1.operating.explanation import ExplanationStage
from mark1.operating.run import Step
from mark1.operating.teaching import Teaching
from mark1.operating.wording import Line, sentence
from mark1.operating.work import Work

PULSE_SECONDS = 0.6  # for the knobs to turn through one pulse. The real pace is not recorded
CORRECTION_SECONDS = 2.4  # the most for all the pulses of one correction
PAUSE_SECONDS = 2.6  # before a rehearsal, so that the correction is seen by itself
REHEARSED_SECONDS = 0.22  # for each card that is shown of a rehearsal


@dataclass(frozen=True, eq=False)
class Moment:
    """A moment is one view of a step. With no `card`, the pad is before the camera."""

    step: Step
    line: Line
    card: Card | None = None
    seconds: float = PULSE_SECONDS
    motors_ran: bool = True
    stage: ExplanationStage | None = None  # of an explanation
    rehearsal_follows: bool = False

    @property
    def work(self) -> Work:
        return self.step.after if self.motors_ran else self.step.before


class Playback:
    """A playback is a list of moments, played in turn. The last one stays in view.

    `showing` is the single showing of a card that EXPLAIN would take apart.
    """

    def __init__(self, moments: Sequence[Moment] = (), showing: Step | None = None) -> None:
        self.moments, self.showing = moments, showing
        self.place, self._elapsed = 0, 0.0
        places = (place for place, moment in enumerate(moments) if moment.rehearsal_follows)
        self.end_of_correction = next(places, None)

    @property
    def moment(self) -> Moment | None:
        return self.moments[self.place] if self.moments else None

    @property
    def at_end(self) -> bool:
        return self.place >= len(self.moments) - 1

    @property
    def moment_is_over(self) -> bool:
        return self._elapsed >= self.moments[self.place].seconds

    @property
    def knobs_added(self) -> int:
        """How many knobs each meter has added up so far, while that stage is being explained."""
        if self.moment and self.moment.stage is ExplanationStage.ADDING:
            return explanation.added_after(self._elapsed)
        return 0

    def update(self, seconds: float) -> bool:
        """Let time pass, and return whether the next moment is due."""
        self._elapsed += seconds
        return not self.at_end and self.moment_is_over

    def go_to(self, place: int) -> None:
        self.place, self._elapsed = max(0, min(place, len(self.moments) - 1)), 0.0

    def explained(self) -> "Playback":
        """Return a playback that takes the showing apart in stages, and then goes on as this."""
        assert self.showing
        rest = [moment for moment in self.moments if moment.motors_ran]
        stages = [
            Moment(
                self.showing, line, rest[0].card, math.inf, stage >= ExplanationStage.MOTORS, stage
            )
            for stage, line in explanation.lines(self.showing, more=len(rest) > 1).items()
        ]
        return Playback(stages + rest)


def of_card(step: Step, seconds: float) -> Playback:
    """Show a card of the deck as it was answered, for so many seconds, and then as corrected."""
    line = sentence("step.card", label=step.card.label) + wording.account(step)
    moments = [Moment(step, line, step.card)]
    if step.pulsed:
        moments.insert(0, Moment(step, wording.answered("step", step), step.card, seconds, False))
    return Playback(moments, step)


def of_lesson(lesson: Teaching) -> list[Moment]:
    """Show each pulse of the correction, and then some cards of the rehearsal."""
    seconds = min(PULSE_SECONDS, CORRECTION_SECONDS / len(lesson.correction))
    moments = [Moment(step, wording.account(step), None, seconds) for step in lesson.correction]
    if lesson.rehearsal:
        line = moments[-1].line + sentence("rehearsal.follows")
        moments[-1] = replace(moments[-1], line=line, seconds=PAUSE_SECONDS, rehearsal_follows=True)
        private = any(drawing.private for drawing in lesson.last.after.drawings)
        for step in lesson.rehearsal:
            card = None if private else step.card
            moments.append(
                Moment(step, wording.rehearsed("rehearsal.so_far", step), card, REHEARSED_SECONDS)
            )
        moments.append(Moment(lesson.rehearsal[-1], wording.lesson(lesson)))
    return moments
