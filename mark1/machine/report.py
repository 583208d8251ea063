"""The record of a training run, and what stood in its way."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mark1.hardware import presets
from mark1.hardware.retina import Retinas
from mark1.hardware.settings import Settings
from mark1.machine.classes import Label
from mark1.machine.seen import fingerprints

POOR = 0.1  # the share of errors that calls for an explanation
HARMLESS = {"seed", "framing", "shake"}  # settings that a deck may bring, or that never hinder


class Pass(NamedTuple):
    """One showing of the deck: its cards, those answered wrongly, and those that ran a motor."""

    cards: int = 0
    errors: int = 0
    corrections: int = 0


class Bookmark(NamedTuple):
    """Where a pass was left, so that the same deck goes on from there."""

    deck: int  # a checksum
    began: int  # the machine's presentations at the start of the pass
    so_far: Pass


@dataclass(frozen=True)
class Cause:
    """One thing that stood in the way of learning."""

    kind: Literal["dead units", "unusual settings", "beyond 1960", "same pictures", "blank cards"]
    count: int = 0
    total: int = 0
    names: tuple[Label, ...] = ()

    def words(self, brief: bool = False, wide: str = "the preset 'wide'") -> str:
        """Describe the cause. `wide` is the name by which the reader knows that preset."""
        share = f"{self.count:,} of {self.total:,}"
        advice = (
            "; either the labels contradict each other, or the framing removes the difference, "
            "which framing 'fixed' would keep"
        )
        return {
            "dead units": f"{share} A-units are dead",
            "unusual settings": "unusual settings may be the cause: "
            + ", ".join(map(str, self.names)),
            "beyond 1960": f"these cards seem beyond the 1960 machine: try {wide}",
            "same pictures": f"{' and '.join(map(repr, self.names))} have pictures that reach the "
            f"retina identically ({self.count:,} found){'' if brief else advice}",
            "blank cards": f"{share} cards leave the retina unlit and get no answer",
        }[self.kind]


@dataclass(eq=False)
class Report:
    """The completed passes, and why training stopped. The rest is as it was at the last pass."""

    retinas: Retinas
    targets: NDArray[np.int32]
    classes: list[Label]
    settings: Settings
    dead_units: int = 0
    own_wiring: bool = False
    history: list[Pass] = field(default_factory=list)
    stopped: Literal["converged", "epochs", "unfinished"] = "unfinished"

    @property
    def epochs(self) -> int:
        return len(self.history)

    @property
    def converged(self) -> bool:
        return self.stopped == "converged"

    @property
    def obstacles(self) -> list[str]:
        return [cause.words() for cause in self.causes]

    @property
    def causes(self) -> list[Cause]:
        """Why the cards were not learned, the weightiest reason first."""
        if not self.history or not self.history[-1].errors or self.targets[0] < 0:
            return []
        causes, hopeless = self._faulty_cards()
        last = self.history[-1]
        if last.errors - hopeless > POOR * last.cards:
            return self._faulty_machine() + causes
        return causes

    def _faulty_machine(self) -> list[Cause]:
        classes, on_1960 = len(self.classes), self.settings.preset == "mark1"
        departures = presets.departures(self.settings, classes)
        unusual = departures.keys() - HARMLESS
        if presets.FINE_WIRING.items() <= departures.items():  # as a deck brings it
            unusual -= presets.FINE_WIRING.keys()
        unusual |= {"wiring"} if self.own_wiring else set()
        given_time = self.epochs > 4  # early errors need no excuse
        causes = []
        if self.dead_units and given_time:
            causes.append(Cause("dead units", self.dead_units, self.settings.a_units))
        elif unusual and given_time:
            causes.append(Cause("unusual settings", names=tuple(sorted(unusual))))
        if on_1960 and (classes > presets.R_UNITS_1960 or (given_time and not causes)):
            causes.append(Cause("beyond 1960"))
        return causes

    def _faulty_cards(self) -> tuple[list[Cause], int]:
        """Return the faults in the cards themselves, and how many errors they may account for."""
        prints = fingerprints(self.retinas)
        targets = self.targets[prints != 0]
        _, first, which = np.unique(prints[prints != 0], return_index=True, return_inverse=True)
        # Each lit card's class is set beside that of the first card that looks the same.
        pairs = np.sort([targets, targets[first[which]]], axis=0).T
        clashes = Counter(map(tuple, pairs[pairs[:, 0] != pairs[:, 1]].tolist()))

        causes = [
            Cause("same pictures", count, names=(self.classes[one], self.classes[other]))
            for (one, other), count in clashes.most_common(5)
        ]
        if blank := len(prints) - len(targets):
            causes.append(Cause("blank cards", blank, len(self.retinas)))
        return causes, blank + 2 * clashes.total()

    def __repr__(self) -> str:
        return f"<Report: {self.epochs} passes, stopped: {self.stopped}>"

    def _repr_html_(self) -> str:
        from mark1.plots import figures, notebook

        right = [1 - one.errors / one.cards for one in self.history]
        curves = {"": {"Answered rightly during the pass": right}}
        rows = [
            (n, f"{one.errors:,}", f"{one.corrections:,}") for n, one in enumerate(self.history, 1)
        ]
        figure = figures.learning(curves) if right else None
        return notebook.view(self, figure, ["Pass", "Errors", "Corrections"], rows)
