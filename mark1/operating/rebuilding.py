"""These changes need a new machine: other classes, other wires, another preset or deck."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mark1.hardware import presets
from mark1.hardware.settings import CELLS
from mark1.machine.classes import Label, label_text
from mark1.machine.machine import Machine
from mark1.operating import decks
from mark1.operating.work import Work
from mark1.stimuli import is_built_in
from mark1.stimuli.built_in import classes_of
from mark1.stimuli.deck import Deck


def keeps_all(machine: Machine) -> bool:
    """Return whether each class has knobs of its own, which a change of classes leaves alone."""
    return machine.settings.source_sets == "shared" and machine.settings.code == "one-hot"


def with_classes(
    work: Work, classes: Sequence[Label], source: str | None, can_retrain: bool = True
) -> Work:
    """Return a machine with the same wires and other classes, which keep their knobs if they can.

    Disjoint source sets must be shared out afresh, and do better if they are retrained from zero.
    So they keep some of their knobs only if they cannot be retrained.
    """
    old = work.machine
    machine = old.for_classes(classes)
    rows = dict(zip(work.classes, old.weights, strict=False))
    names = [label_text(name) for name in machine.classes]
    kept = [rows[name] for name in names if name in rows]
    shared = old.settings.source_sets == "shared"
    one_hot = old.settings.code == machine.settings.code == "one-hot"
    if not (kept and one_hot and (shared or not can_retrain)):
        return work.restarted(machine, source)
    # A new class starts no higher than the mean of the others, so that it wins no card from them.
    start = np.floor(np.mean(kept, axis=0) / old.settings.step) * old.settings.step
    if not shared:
        start[:] = 0
    weights = np.array([rows.get(name, start) for name in names])
    if not shared:
        machine = old.for_classes(classes, _sparing_feeds(weights))
    machine.set_weights(weights)
    machine.state = replace(machine.state, presentations=old.presentations, seen=old.state.seen)
    return replace(work, machine=machine, source=source)


def _sparing_feeds(weights: NDArray[np.float64]) -> NDArray[np.intp]:
    """Share out the A-units equally, so that each R-unit keeps those it has turned furthest."""
    r_units, a_units = weights.shape
    feeds, shares = np.full(a_units, -1), np.bincount(np.arange(a_units) % r_units)
    for r_unit, row in enumerate(abs(weights)):
        furthest = np.argsort(-row, kind="stable")[: min(shares[r_unit], np.count_nonzero(row))]
        feeds[furthest] = r_unit
        shares[r_unit] -= len(furthest)
    feeds[feeds < 0] = np.arange(r_units).repeat(shares)
    return feeds


def afresh(work: Work, classes: Sequence[Label], source: str | None, **changes: Any) -> Work:
    """Return a work with a new machine, which has the old one's settings but for the changes."""
    settings = _departures(work.machine) | {"preset": work.machine.settings.preset} | changes
    return work.restarted(Machine(classes, **settings), source)


def unwired(work: Work) -> Work:
    """Return a machine with no wires, whose A-units each fire on one lit wire."""
    units = len(work.machine.plugboard)
    wiring = np.zeros((units, CELLS), np.int8)
    return afresh(work, work.machine.classes, work.source, wiring=wiring, thresholds=np.ones(units))


def with_preset(work: Work, preset: str) -> Work:
    """Return a machine of another preset. A wide one gets all 26 letters, and that of 1960 four."""
    settings = {
        name: value
        for name, value in _departures(work.machine).items()
        if name not in (*presets.PRESETS[preset], "code") or value == "fixed"
    }
    classes, source = work.machine.classes, work.source
    if preset == "wide" and source and source.startswith("letters:"):
        source = decks.ALPHABET
    elif preset == "mark1" and source == decks.ALPHABET:
        source = decks.FIRST
    if source and source != work.source:
        classes = _with_own(classes_of(source), work)
    return work.restarted(Machine(classes, preset, **settings), source)


def with_deck(work: Work, source: str, deck: Deck) -> Work:
    """Give the machine the deck's classes and framing. If it has those classes, it is kept."""
    machine, settings = work.machine.copy(), work.machine.settings
    if deck.framing or settings.framing == "fixed":
        machine.change(framing=deck.framing or presets.PRESETS[settings.preset]["framing"])
    work = replace(work, machine=machine)
    if set(deck.classes).isdisjoint(work.classes):
        return afresh(work, deck.classes, source)
    if set(classes := _with_own(deck.classes, work)) == set(work.classes):
        return replace(work, source=source)
    return with_classes(work, classes, source)


def _with_own(classes: Sequence[str], work: Work) -> list[Label]:
    """Return a deck's classes, and those that the user has added to the present deck's."""
    if work.source and is_built_in(work.source):
        own = set(work.classes) - set(classes_of(work.source))
    else:
        own = {drawing.label for drawing in work.drawings}
    names = dict(zip(work.classes, work.machine.classes, strict=True))
    wanted = dict.fromkeys([*classes, *(name for name in names if name in own)])
    return [names.get(name, name) for name in wanted]


def _departures(machine: Machine) -> dict[str, Any]:
    """Return the settings in which a machine departs from its preset."""
    return presets.departures(machine.settings, len(machine.classes))
