"""The bench: one machine, taken through the stages one after another."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, field
from typing import Any

from mark1.hardware.machine import Machine
from mark1.hardware.report import Report
from mark1.hardware.score import Score
from mark1.hardware.settings import Settings
from mark1.lab import formulas
from mark1.lab.cards import Cards, Shelf
from mark1.lab.schema import Change, Damage, Measured, Probe, Stage, Test, Train, Zero

TRIALS_AT_ONCE = 10_000

# Given a title and a total, opens a progress bar and yields the function that moves it on.
Progress = Callable[[str, int | None], AbstractContextManager[Callable[[int], None]]]


@contextmanager
def silent(_title: str, _total: int | None) -> Iterator[Callable[[int], None]]:
    yield lambda _: None


@dataclass
class Outcome:
    """What one stage gave. It is filled in as the stage goes, so an interruption loses nothing."""

    stage: Stage
    settings: Settings  # as the stage began
    measures: dict[str, Any] = field(default_factory=dict)
    cards: Cards | None = None
    score: Score | None = None
    report: Report | None = None
    watched: list[float] = field(default_factory=list)

    def history(self) -> list[dict[str, Any]]:
        passes = self.report.history if self.report else []
        watched = dict(enumerate(self.watched, 1))
        return [
            {"stage": self.stage.name, "pass": number}
            | one._asdict()
            | {"watched_accuracy": watched.get(number)}
            for number, one in enumerate(passes, 1)
        ]


@dataclass
class Bench:
    machine: Machine
    shelf: Shelf
    progress: Progress = silent
    outcomes: list[Outcome] = field(default_factory=list)

    def perform(self, stage: Stage) -> None:
        """A bench has no folder, so a save stage is left to its caller."""
        machine = self.machine
        self.outcomes.append(outcome := Outcome(stage, machine.settings))
        match stage:
            case Train():
                self._train(stage, outcome)
            case Test():
                with self.progress("Testing", None):
                    self._score(self.shelf.deal(stage, machine.settings), outcome)
            case Change() | Damage():
                machine.change(**stage.settings)
            case Zero():
                machine.zero()
            case Probe():
                outcome.measures = formulas.probe(machine, stage.probe, stage.overlap)

    def branch(self) -> "Bench":
        """A second bench that goes its own way from here."""
        return Bench(self.machine.copy(), self.shelf, self.progress, list(self.outcomes))

    def _train(self, stage: Train, outcome: Outcome) -> None:
        machine, exam = self.machine, stage.exam()
        cards = self.shelf.deal(stage, machine.settings)
        watched = self.shelf.deal(exam, machine.settings) if exam else None
        epochs = stage.epochs if stage.trials is None else stage.trials
        training = machine.training(*cards, epochs, stage.shuffle)
        report = outcome.report = training.report
        with self.progress("Training", stage.trials or epochs * len(cards.labels)) as advance:

            def look(shown: int) -> None:
                advance(shown)
                if watched and len(outcome.watched) < report.epochs:
                    outcome.watched.append(machine.score(*watched).accuracy)

            if stage.trials is None:
                training.finish(look)
            left = stage.trials
            while left and not training.done:
                shown = len(training.advance(min(left, TRIALS_AT_ONCE)).cards)
                advance(shown)
                left -= shown
        self._score(cards, outcome)
        outcome.measures |= {
            "passes": report.epochs,
            "converged": report.converged,
            "at_stops": machine.potentiometers.at_stops / len(machine.potentiometers),
        }

    def _score(self, cards: Cards, outcome: Outcome) -> None:
        score = self.machine.score(*cards)
        outcome.cards, outcome.score = cards, score
        outcome.measures = {
            "accuracy": score.accuracy,
            "lamp_accuracy": score.lamp_accuracy,
            "matched_accuracy": matched_accuracy(score),
            "no_answer": score.no_answer,
            "total": score.total,
        }


def matched_accuracy(score: Score) -> float:
    """Accuracy under the best naming of the responses, for a machine that was told no names."""
    from scipy.optimize import linear_sum_assignment

    counts = score.confusion[:, :-1]
    return float(counts[linear_sum_assignment(counts, maximize=True)].sum() / score.total)


def judge(stage: Stage, measures: dict[str, Any]) -> list[dict[str, Any]]:
    """Each of the stage's expectations, and whether it was met."""
    if not isinstance(stage, Measured):
        return []
    return [
        {
            "stage": stage.name,
            "measure": measure,
            "rule": rule,
            "bound": bound,
            "value": (value := measures.get(measure)),
            "met": value is not None and sign * (value - bound) >= 0,
        }
        for rule, sign in (("at_least", 1), ("at_most", -1))
        for measure, bound in getattr(stage, rule).items()
    ]
