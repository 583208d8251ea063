"""The test at the end of `mark1 train`, which leaves out every card that was trained on."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mark1 import Deck, Machine
from mark1.cli import data, summary
from mark1.hardware.retina import Retinas
from mark1.machine.score import Score
from mark1.plural import counted
from mark1.stimuli import is_built_in


class TestCards(NamedTuple):
    """The test cards from one source, whose `name` is as the user typed it."""

    name: str
    part: str
    retinas: Retinas
    labels: NDArray[np.str_]


def held_from(decks: list[Deck], retinas: Retinas, held: NDArray[np.bool_]) -> list[TestCards]:
    """Sort the held-out cards of pooled decks by the deck that they came from."""
    ends = np.cumsum([len(deck) for deck in decks])[:-1]
    return [
        TestCards(deck.name, "validation", own[mask], deck.labels[mask])
        for deck, own, mask in zip(
            decks, np.split(retinas, ends), np.split(held, ends), strict=True
        )
        if mask.any()
    ]


class Exam:
    """A trained machine's score on the test cards that it has not seen, in all and by source."""

    def __init__(self, machine: Machine, sources: list[TestCards]) -> None:
        self.sources, self.seen = sources, 0
        self.scores: list[tuple[str, Score]] = []
        for name, part, retinas, labels in sources:
            new = ~data.seen_cards(machine, retinas, name, "test" if is_built_in(name) else part)
            self.seen += int(np.count_nonzero(~new))
            if new.any():
                self.scores.append((name, machine.score(retinas[new], labels[new])))
        self.score = _pooled([score for _, score in self.scores]) if self.scores else None
        self.part = sources[0].part if len({one.part for one in sources}) == 1 else ""

    def lines(self, name_sources: bool) -> dict[str, str]:
        """Say what the test gave, what it left out and, if asked, whose cards it used."""
        if not self.score:
            return {"Test": f"none: it was trained on all {counted(self.seen, 'test card')}"}
        text = summary.score_line(self.score)
        if self.part:
            text += f", from the {self.part} part"
        lines = {"Test": text}
        if name_sources:
            each = (f"{name}, {s.accuracy:.2%} of {s.total:,}" for name, s in self.scores)
            lines["Tested on"] = "; ".join(each)
        if self.seen:
            lines["Left out"] = f"{counted(self.seen, 'test card')} that it was trained on"
        return lines

    def as_json(self) -> dict[str, Any]:
        about = {
            "name": " + ".join(one.name for one in self.sources),
            "part": self.part or None,
            "sources": [{"name": name, **summary.score_json(one)} for name, one in self.scores],
        }
        return {
            "test_accuracy": self.score.accuracy if self.score else None,
            "test": summary.score_json(self.score) if self.score else None,
            "seen": self.seen,
            "tested_on": about if self.sources else None,
        }


def _pooled(scores: list[Score]) -> Score:
    """Join one machine's scores on several decks into one."""
    targets = np.concatenate([score.targets for score in scores])
    answers = np.concatenate([score.answers for score in scores])
    lamps_right = sum(round(score.lamp_accuracy * score.total) for score in scores)
    return Score(scores[0].classes, targets, answers, lamps_right / len(targets))
