"""This module films training that is over, by taking a panel with no window through it again.

Training always ends the same, so nothing has to be noted as it goes, and its length is known.
"""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL import Image

from mark1.gif import save_gif
from mark1.machine.machine import Machine
from mark1.machine.trainer import Training
from mark1.operating.cards import Cards
from mark1.operating.controller import Controller
from mark1.operating.error_curve import ErrorCurve
from mark1.operating.operator import Operator
from mark1.operating.undo import Change
from mark1.operating.work import Work
from mark1.panel.capture import as_image
from mark1.panel.panel import Panel

SIZE = 1280, 720
FRAMES = 60  # of training, shared among the episodes
FRAME_SECONDS = 0.15
HELD_SECONDS = 2.5  # at the end of each episode
CARDS_AT_ONCE = 10_000


class Episode(NamedTuple):
    """An episode is one stretch of training, or with no cards one turn of the controls."""

    before: Machine
    after: Machine
    ending: str  # the panel's line when it is over
    deck: str | None = None
    cards: Cards | None = None
    shuffle: bool = True


def film(path: Path, episodes: Sequence[Episode], advance: Callable[[int], object]) -> None:
    """Write a GIF of the episodes. `advance` is told how many more cards have been shown again."""
    replay = Replay(episodes[0].before, advance)
    trainings = sum(episode.cards is not None for episode in episodes)
    for episode in episodes:
        replay.play(episode, max(1, FRAMES // max(trainings, 1)))
    save_gif(path, replay.frames, replay.seconds)


class Replay:
    def __init__(self, machine: Machine, advance: Callable[[int], object]) -> None:
        self.panel = Panel(Controller(Operator(machine)), SIZE)
        self.frames: list[Image.Image] = []
        self.seconds: list[float] = []
        self._advance, self._curve = advance, ErrorCurve()
        self._deck: str | None = None

    def play(self, episode: Episode, frames: int) -> None:
        self._deck, machine = episode.deck or self._deck, episode.after
        total = episode.after.presentations - episode.before.presentations
        if episode.cards and total:
            machine, cards = episode.before.copy(), episode.cards
            training = machine.training(cards.retinas, cards.labels, total, episode.shuffle)
            self.panel.controller.start_or_pause()
            self._train(training, machine, cards, _stops(total, frames))
            self.panel.controller.start_or_pause()
        self._take(machine, episode.ending, HELD_SECONDS)

    def _train(self, training: Training, machine: Machine, cards: Cards, stops: list[int]) -> None:
        done = 0
        for stop in stops:
            while done < stop:
                shown = training.advance(min(stop - done, CARDS_AT_ONCE))
                self._curve, done = self._curve.extended(shown.right), done + len(shown.cards)
                self._advance(len(shown.cards))
            self.panel.controller.card = cards.card(int(shown.cards[-1]))
            line = f"Card {done:,} of {stops[-1]:,}, in pass {(done - 1) // len(cards.labels) + 1}."
            self._take(machine.copy(), line, FRAME_SECONDS)

    def _take(self, machine: Machine, line: str, seconds: float) -> None:
        controller = self.panel.controller
        work = Work(machine, self._deck, curve=self._curve)
        controller.operator.apply(work, Change("the run", key=self))
        controller.settle()
        controller.refresh()
        controller.say(line)
        self.panel.scene.draw(seconds)
        self.frames.append(as_image(self.panel.surface))
        self.seconds.append(seconds)


def _stops(cards: int, frames: int) -> list[int]:
    """The cards that get a frame: each one at first, and then ever fewer."""
    spread = np.geomspace(cards, 1, frames).round()[::-1]
    return sorted({min(max(int(due), frame), cards) for frame, due in enumerate(spread, 1)})
