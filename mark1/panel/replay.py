"""This module films training that is over, by taking a panel with no window through it again.

Training always ends the same, so nothing has to be noted as it goes, and its length is known.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from mark1.gif import save_gif
from mark1.machine.machine import Machine
from mark1.operating.cards import Cards
from mark1.operating.controller import Controller
from mark1.operating.operator import Operator
from mark1.operating.run import Act, Run
from mark1.operating.work import Work
from mark1.panel.capture import as_image
from mark1.panel.panel import Panel

SIZE = 1280, 720
FRAMES = 60  # of training, shared among the episodes
FRAME_SECONDS = 0.15
HELD_SECONDS = 2.5  # at the end of each episode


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
    panel = Panel(Controller(Operator(episodes[0].before)), SIZE)
    controller, frames, seconds = panel.controller, [], []
    trainings = sum(episode.cards is not None for episode in episodes)
    for episode in episodes:
        shots = _shots(controller, episode, max(1, FRAMES // max(trainings, 1)), advance)
        for work, line, held in shots:
            controller.operator.work = work
            controller.refresh()
            controller.say(line)
            panel.scene.draw(held)
            frames.append(as_image(panel.surface))
            seconds.append(held)
    save_gif(path, frames, seconds)


def _shots(
    controller: Controller, episode: Episode, frames: int, advance: Callable[[int], object]
) -> Iterator[tuple[Work, str, float]]:
    """Yield each frame's work, its line, and the seconds for which it is held."""
    before = episode.before
    work = replace(controller.work, machine=before, source=episode.deck or controller.work.source)
    total, done = episode.after.presentations - before.presentations, 0
    if episode.cards and total:
        run = Run(Act.DECK, work, episode.cards, total, episode.shuffle)
        controller.start_or_pause()
        for stop in _stops(total, frames):
            step = run.advance(work, stop - done)
            work, controller.card, done = step.after, step.card, stop
            advance(step.cards)
            line = f"Card {done:,} of {total:,}, in pass {(done - 1) // len(run.cards) + 1}."
            yield work, line, FRAME_SECONDS
        controller.start_or_pause()
    else:
        work = replace(work, machine=episode.after)
    yield work, episode.ending, HELD_SECONDS


def _stops(cards: int, frames: int) -> list[int]:
    """Return the cards that get a frame: each one at first, and then ever fewer."""
    spread = np.geomspace(cards, 1, frames).round()[::-1]
    return sorted({min(max(int(due), frame), cards) for frame, due in enumerate(spread, 1)})
