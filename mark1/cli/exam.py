"""Scoring for `train` and `test`, which keeps apart the cards that a machine was trained on."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mark1 import Machine
from mark1.cli import summary
from mark1.cli.console import note
from mark1.hardware.retina import Retinas
from mark1.machine.classes import class_numbers, label_text
from mark1.machine.score import Score
from mark1.plural import counted
from mark1.stimuli import is_built_in
from mark1.stimuli.hold_out import trained_on

Mask = NDArray[np.bool_]


class TestCards(NamedTuple):
    """The cards to score from one source, whose `name` is as the user typed it."""

    name: str
    part: str
    retinas: Retinas
    labels: NDArray[np.str_]


class Exam:
    """One machine's answers to some cards. Those of a class that it lacks count as wrong."""

    def __init__(self, machine: Machine, sources: list[TestCards]) -> None:
        self.sources = sources
        self.seen = np.concatenate([_seen(machine, cards) for cards in sources])
        labels = np.concatenate([cards.labels for cards in sources])
        self.lacking = sorted({*labels.tolist()} - {*map(label_text, machine.classes)})
        self._classes = [*machine.classes, *self.lacking]
        self._targets = class_numbers(labels, self._classes, len(labels))
        _, lamps, self._answers = machine.read(np.concatenate([one.retinas for one in sources]))
        known = self._targets < len(machine.classes)
        self._lamps_right = known.copy()
        self._lamps_right[known] = (lamps[known] == machine.codes[self._targets[known]]).all(axis=1)
        self.whole = self._score(slice(None))
        self.unseen = self.score(~self.seen)

    def score(self, cards: Mask) -> Score | None:
        """Return the score on some of the cards, or None if there are none."""
        return self._score(cards) if cards.any() else None

    def by_source(self) -> list[tuple[str, Score]]:
        """Return the score on the unseen cards of each source that has any."""
        origins = np.repeat(range(len(self.sources)), [len(one.labels) for one in self.sources])
        scores = (self.score(~self.seen & (origins == n)) for n in range(len(self.sources)))
        return [(one.name, score) for one, score in zip(self.sources, scores, strict=True) if score]

    def lines(self) -> dict[str, str]:
        """Say how the machine did on the cards that it was trained on, and on the others."""
        lines = {}
        if recalled := self.score(self.seen):
            cards = counted(recalled.total, "card")
            lines["Seen"] = f"{recalled.accuracy:.2%} right of {cards} that it was trained on"
        if self.unseen:
            lines["Test"] = summary.score_line(self.unseen)
        else:
            lines["Test"] = "none: it was trained on every one of these cards"
        return lines

    def as_json(self) -> dict[str, Any]:
        """Return the score on all the cards, how many were seen, and the score on the others."""
        unseen = summary.score_json(self.unseen)
        return {**summary.score_json(self.whole), "seen": int(self.seen.sum()), "unseen": unseen}

    def _score(self, cards: Mask | slice) -> Score:
        lamp_accuracy = float(self._lamps_right[cards].mean())
        return Score(self._classes, self._targets[cards], self._answers[cards], lamp_accuracy)


def warn_if_forgetful(machine: Machine) -> None:
    """Say so if a trained machine comes from a file that holds no memory of its cards."""
    if machine.presentations and not len(machine.state.seen.in_order):
        note("Note: an older mark1 saved this machine, so its training cards cannot be told apart.")


def _seen(machine: Machine, cards: TestCards) -> Mask:
    """Tell which cards the machine was trained on, and mention any that only look like such."""
    matches = machine.has_seen(cards.retinas)
    seen = trained_on(matches, cards.name, cards.part)
    if (alike := int(matches.sum() - seen.sum())) and not is_built_in(cards.name):
        note(
            f"Note: to the retina, {alike:,} of the {len(seen):,} cards in the {cards.part} part "
            "look just like training cards. So few are taken for chance, and are scored."
        )
    return seen
