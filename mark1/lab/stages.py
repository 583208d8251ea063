"""Taking one machine through the stages of a run file."""

import operator
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, field
from itertools import zip_longest
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mark1.lab import formulas, solver
from mark1.lab.cards import DataFiles, ShownCards, already_seen, deal, originals
from mark1.lab.results import Measures, Verdict
from mark1.lab.schema import (
    ProbeStage,
    SettingStage,
    ShowingStage,
    Stage,
    TestStage,
    TrainStage,
    TransferStage,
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
    """Stand in for a progress bar, and show nothing."""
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

    def history(self) -> Iterator[tuple[object, ...]]:
        """Yield a row of history.csv for each pass."""
        passes = zip_longest(self.report.history if self.report else [], self.watched)
        for number, (one, watched) in enumerate(passes, 1):
            yield self.stage.name, number, *one, watched


@dataclass
class StageRunner:
    """A machine, and the outcomes of the stages that it has been through."""

    machine: Machine
    data: DataFiles
    progress: Progress = silent
    outcomes: list[StageOutcome] = field(default_factory=list)
    recording: Recording | None = None

    def perform(self, stage: Stage) -> None:
        """Carry out one stage. Writing a save stage's file is left to the caller."""
        machine = self.machine
        self.outcomes.append(outcome := StageOutcome(stage, machine.copy()))
        match stage:
            case TrainStage():
                self._train(stage, outcome)
            case TestStage():
                with self.progress("Testing", None):
                    self._test(stage, outcome)
            case TransferStage():
                transfer(machine, stage.settings)
            case SettingStage():
                machine.change(**stage.settings)
            case ZeroStage():
                machine.zero()
            case ProbeStage():
                outcome.measures = formulas.probe(machine, stage.probe, stage.overlap)

    def branch(self) -> "StageRunner":
        """Return a copy of this runner, which can go on with other stages."""
        return StageRunner(self.machine.copy(), self.data, self.progress, list(self.outcomes))

    def paths(self) -> tuple[NDArray[np.int64], NDArray[np.float64]] | None:
        """Return the recording's counts of cards and its weights, ending with the present ones."""
        if not (self.recording and len(self.recording.cards)):
            return None
        cards, samples = self.recording.cards, self.recording.weights
        if self.recording.shown == cards[-1] and np.array_equal(samples[-1], self.machine.weights):
            return cards, samples
        return np.append(cards, self.recording.shown), np.append(samples, [self.machine.weights], 0)

    def _train(self, stage: TrainStage, outcome: StageOutcome) -> None:
        """Train on the stage's cards, and then score them and measure the potentiometers."""
        machine = self.machine
        cards, *watched = (deal(one, machine.settings, self.data) for one in showings(stage))
        if stage.shift or stage.rotate:  # a moved card gives another retina, but is the same card
            for source in stage.sources:
                machine.remember(originals(stage, source, machine.settings, self.data).retinas)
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
                corrections = sum(one.corrections for one in report.history)
            else:
                corrections, left = 0, stage.trials
                while left and not training.done:
                    shown = training.advance(min(left, TRIALS_AT_ONCE))
                    advance(len(shown.cards))
                    corrections += int(shown.corrected.sum())
                    left -= len(shown.cards)
        outcome.shown = machine.presentations - outcome.before.presentations
        self._score(cards, outcome)
        outcome.measures |= {
            "passes": report.epochs,
            "converged": report.converged,
            "at_stops": machine.potentiometers.at_stops / len(machine.potentiometers),
            "furthest": float(abs(machine.weights).max()),
            "corrections": corrections,
        }

    def _test(self, stage: TestStage, outcome: StageOutcome) -> None:
        """Score the stage's cards. Unless it asks for them, those trained on are left out."""
        cards = deal(stage, self.machine.settings, self.data)
        seen = already_seen(stage, self.machine, self.data)
        if stage.fresh:
            cards = ShownCards(cards.retinas[~seen], cards.labels[~seen])
        if len(cards.labels):
            self._score(cards, outcome)
        else:
            outcome.measures = {**dict.fromkeys(stage.measures), "total": 0}
        outcome.measures["seen"] = int(seen.sum())

    def _score(self, cards: ShownCards, outcome: StageOutcome) -> None:
        """Put the machine's score on these cards into the outcome."""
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


def transfer(machine: Machine, settings: dict[str, Any]) -> None:
    """Set the weights by hand in new hardware, whose stuck potentiometers stand at the middle."""
    weights, stuck = machine.weights, machine.settings.stuck_motors
    machine.change(stuck_motors=0)
    machine.set_weights(np.zeros_like(weights))
    machine.change(**{"stuck_motors": stuck} | settings)
    machine.set_weights(weights)


def matched_accuracy(score: Score) -> float:
    """Return the accuracy under the best naming of the answers, for learning with no teacher."""
    from scipy.optimize import linear_sum_assignment

    counts = score.confusion[:, :-1]
    return float(counts[linear_sum_assignment(counts, maximize=True)].sum() / score.total)


def judge(stage: Stage, measures: Measures) -> Iterator[Verdict]:
    """Yield each of the stage's expectations, and whether it was met."""
    for rule, holds in ("at_least", operator.ge), ("at_most", operator.le):
        for name, bound in getattr(stage, rule, {}).items():
            value = measures.get(name)
            met = value is not None and holds(value, bound)
            yield Verdict(
                stage=stage.name, measure=name, rule=rule, bound=bound, value=value, met=met
            )
