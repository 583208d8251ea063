"""One machine, taken through the stages one after another."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, field
from itertools import zip_longest

import numpy as np
from numpy.typing import NDArray

from mark1.lab import formulas, solver
from mark1.lab.cards import DataFiles, ShownCards, deal
from mark1.lab.results import Measures, Row, Verdict
from mark1.lab.schema import (
    ChangeStage,
    DamageStage,
    ProbeStage,
    ShowingStage,
    Stage,
    TestStage,
    TrainStage,
    ZeroStage,
    showings,
)
from mark1.machine.machine import Machine
from mark1.machine.recording import Recording
from mark1.machine.report import Report
from mark1.machine.score import Score

TRIALS_AT_ONCE = 10_000
HISTORY = ("stage", "pass", "cards", "errors", "corrections", "watched_accuracy")

# Given a title and a total, opens a progress bar and yields the function that moves it on.
Progress = Callable[[str, int | None], AbstractContextManager[Callable[[int], None]]]


@contextmanager
def silent(_title: str, _total: int | None) -> Iterator[Callable[[int], None]]:
    yield lambda _: None


@dataclass
class StageOutcome:
    """What one stage gave. It is filled in as the stage goes, so an interruption loses nothing."""

    stage: Stage
    before: Machine  # a copy, as the stage began
    measures: Measures = field(default_factory=dict)
    cards: ShownCards | None = None
    score: Score | None = None
    report: Report | None = None
    shown: int = 0  # cards, in training
    watched: list[float] = field(default_factory=list)

    def history(self) -> Iterator[Row]:
        passes = zip_longest(self.report.history if self.report else [], self.watched)
        for number, (one, watched) in enumerate(passes, 1):
            yield dict(zip(HISTORY, (self.stage.name, number, *one, watched), strict=True))


@dataclass
class StageRunner:
    machine: Machine
    data: DataFiles
    progress: Progress = silent
    outcomes: list[StageOutcome] = field(default_factory=list)
    recording: Recording | None = None

    def perform(self, stage: Stage) -> None:
        """A save stage is left to the caller, who has the folder."""
        machine = self.machine
        self.outcomes.append(outcome := StageOutcome(stage, machine.copy()))
        match stage:
            case TrainStage():
                self._train(stage, outcome)
            case TestStage():
                with self.progress("Testing", None):
                    self._score(deal(stage, machine.settings, self.data), outcome)
            case ChangeStage() | DamageStage():
                machine.change(**stage.settings)
            case ZeroStage():
                machine.zero()
            case ProbeStage():
                outcome.measures = formulas.probe(machine, stage.probe, stage.overlap)

    def branch(self) -> "StageRunner":
        """A second runner that goes its own way from here."""
        return StageRunner(self.machine.copy(), self.data, self.progress, list(self.outcomes))

    def paths(self) -> tuple[NDArray[np.int64], NDArray[np.float64]] | None:
        """The recording's counts of cards and its samples, and then the machine as it stands."""
        if not (self.recording and len(self.recording.cards)):
            return None
        cards, samples = self.recording.cards, self.recording.weights
        if self.recording.shown == cards[-1] and np.array_equal(samples[-1], self.machine.weights):
            return cards, samples
        return np.append(cards, self.recording.shown), np.append(samples, [self.machine.weights], 0)

    def _train(self, stage: TrainStage, outcome: StageOutcome) -> None:
        machine = self.machine
        cards, *watched = (deal(one, machine.settings, self.data) for one in showings(stage))
        epochs = stage.epochs if stage.trials is None else stage.trials
        training = machine.training(*cards, epochs, stage.shuffle, self.recording)
        report = outcome.report = training.report
        with self.progress("Training", stage.trials or epochs * len(cards.labels)) as advance:

            def look(shown: int) -> None:
                advance(shown)
                if watched and len(outcome.watched) < report.epochs:
                    outcome.watched.append(machine.score(*watched[0]).accuracy)

            if stage.trials is None:
                training.finish(look)
            left = stage.trials
            while left and not training.done:
                shown = len(training.advance(min(left, TRIALS_AT_ONCE)).cards)
                advance(shown)
                left -= shown
        outcome.shown = machine.presentations - outcome.before.presentations
        self._score(cards, outcome)
        outcome.measures |= {
            "passes": report.epochs,
            "converged": report.converged,
            "at_stops": machine.potentiometers.at_stops / len(machine.potentiometers),
            "furthest": float(abs(machine.weights).max()),
        }

    def _score(self, cards: ShownCards, outcome: StageOutcome) -> None:
        score = self.machine.score(*cards)
        outcome.cards, outcome.score = cards, score
        outcome.measures = {
            "accuracy": score.accuracy,
            "lamp_accuracy": score.lamp_accuracy,
            "matched_accuracy": matched_accuracy(score),
            "no_answer": score.no_answer,
            "total": score.total,
        }
        if isinstance(outcome.stage, ShowingStage) and outcome.stage.solve:
            outcome.measures |= solver.solve(self.machine, cards.retinas, score.targets)


def matched_accuracy(score: Score) -> float:
    """Accuracy under the best naming of the responses, for a machine that was told no names."""
    from scipy.optimize import linear_sum_assignment

    counts = score.confusion[:, :-1]
    return float(counts[linear_sum_assignment(counts, maximize=True)].sum() / score.total)


def judge(stage: Stage, measures: Measures) -> Iterator[Verdict]:
    """Each of the stage's expectations, and whether it was met."""
    for rule, sign in ("at_least", 1), ("at_most", -1):
        for name, bound in getattr(stage, rule, {}).items():
            value = measures.get(name)
            met = value is not None and sign * (value - bound) >= 0
            yield Verdict(
                stage=stage.name, measure=name, rule=rule, bound=bound, value=value, met=met
            )
