"""Opening the decks that a run file names, and checking their sizes before any work."""

import os
from collections import Counter
from dataclasses import replace
from functools import cache

import numpy as np

from mark1 import limits
from mark1.errors import Mark1Error, check_names, nearest, within
from mark1.lab.runfile import RunFile
from mark1.lab.schema import ShowingStage, Source, TrainStage, showings
from mark1.machine.machine import Machine
from mark1.machine.seen import fingerprints
from mark1.stimuli import BUILT_IN, check_unambiguous, is_built_in, open_data
from mark1.stimuli.built_in import draw_deck
from mark1.stimuli.deck import Deck
from mark1.stimuli.hold_out import held_out

OpenDecks = dict[Source, Deck]


def open_decks(file: RunFile, seed: int, loaded: Machine | None) -> OpenDecks:
    """Read every data file, and draw a card or so of each class of every built-in deck."""
    places: dict[Source, int] = {}  # a stage's number, for messages
    taught: dict[Source, None] = {}  # the data files that are trained on, in order
    for combination in file.combinations:
        for number, stage in enumerate(combination.stages, 1):
            places |= {source: number for one in showings(stage) for source in one.sources}
            if isinstance(stage, TrainStage):
                taught |= {one: None for one in stage.sources if not is_built_in(one.name)}
    data_set = cache(open_data)

    @cache
    def read(source: Source) -> Deck:
        check_unambiguous(source.name, file.path.parent)
        if is_built_in(source.name):
            return draw_deck(source.name, 0, 1, fresh=False)
        if not os.path.exists(path := file.beside(source.name)):  # noqa: PTH110, as Path's can raise
            hint = nearest(source.name.partition(":")[0], BUILT_IN)
            raise Mark1Error(f"there is no file or folder {path}; for a built-in deck, {hint}")
        labels = source.labels
        if labels and os.path.isfile(file.beside(labels)):  # noqa: PTH113
            labels = str(file.beside(labels))
        data = data_set(path, source.ink, labels, source.rows)
        is_held_from = file.start.validation and path.resolve() in taught_paths
        if source.fresh and (is_held_from or not data.parts):
            return read(source._replace(fresh=False))
        return data.deck("test" if source.fresh else "train")

    decks, taught_paths = {}, {file.beside(source.name).resolve() for source in taught}
    for source, number in places.items():
        with within(f"stage {number}"):
            decks[source] = read(source)
    if share := file.start.validation:
        if not taught:
            raise Mark1Error(
                "validation is for data files: a built-in deck is tested on fresh cards"
            )
        own = {
            source: deck
            for source, deck in decks.items()
            if not is_built_in(source.name) and file.beside(source.name).resolve() in taught_paths
        }
        with within("validation"):
            decks |= _split(own, list(taught), share, seed, loaded)
    return decks


def _split(
    decks: OpenDecks, taught: list[Source], share: float, seed: int, loaded: Machine | None
) -> OpenDecks:
    """Hold out a share of all the `taught` cards. Tests get those, and trainings the others.

    The decks are split together, so that no card is held out of one and trained on in another.
    """
    machine = loaded or Machine(["off", "on"], framing=decks[taught[0]].framing or "upright")
    see = cache(lambda deck: machine.see(deck.pictures, deck.ink))
    retinas = np.concatenate([see(decks[source]) for source in taught])
    labels = np.concatenate([decks[source].labels for source in taught])
    prints = fingerprints(retinas)
    held = prints[held_out(labels, share, seed, prints, machine.has_seen(retinas))]
    split = {}
    for source, deck in decks.items():
        is_held = np.isin(fingerprints(see(deck)), held)
        split[source] = (
            replace(deck[is_held], part="validation") if source.fresh else deck[~is_held]
        )
        if not len(split[source]):
            raise Mark1Error(f"{source.name} has too few cards to hold out {share:.0%}")
    return split


def check_size(stage: ShowingStage, decks: OpenDecks, potentiometers: int) -> None:
    """Refuse a stage whose pass would have no cards, or too many."""
    counts = sum((_class_sizes(stage, one, decks[one]) for one in stage.sources), Counter[str]())
    if stage.solve and counts.total() * potentiometers > limits.SOLVED_TERMS:
        raise Mark1Error(
            f"solve: {counts.total():,} cards times {potentiometers:,} potentiometers is past the "
            f"limit of {limits.SOLVED_TERMS:,}: use fewer cards or A-units"
        )
    check_names(stage.favour, counts, "class")
    total = stage.repeat * sum(n * stage.favour.get(name, 1) for name, n in counts.items())
    if total > limits.CARDS:
        raise Mark1Error(f"{total:,} cards are past the limit of {limits.CARDS:,}")
    if not total:
        raise Mark1Error("favour leaves no cards")


def _class_sizes(stage: ShowingStage, source: Source, deck: Deck) -> Counter[str]:
    """Count the cards of each class that a stage takes from a deck, drawing it only if need be."""
    if not is_built_in(source.name):
        sizes = Counter(deck.labels.tolist())
        name, fewest = sizes.most_common()[-1]
        if fewest < (stage.cards or 0):
            raise Mark1Error(
                f"cards is {stage.cards:,}, but {source.name} has {fewest:,} of {name!r}"
            )
    elif (total := len(deck) * (stage.cards or 0)) > limits.DRAWN_CARDS:
        raise Mark1Error(
            f"{total:,} cards are past the limit of {limits.DRAWN_CARDS:,} in a built-in deck"
        )
    elif not stage.cards and (stage.repeat > 1 or stage.favour or stage.solve):
        return _usual_sizes(source)
    else:
        return Counter(dict.fromkeys(deck.classes, max(1, total // len(deck.classes))))
    return Counter(dict.fromkeys(sizes, stage.cards)) if stage.cards else sizes


@cache
def _usual_sizes(source: Source) -> Counter[str]:
    return Counter(draw_deck(source.name, 0, None, source.fresh).labels.tolist())
