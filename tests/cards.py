"""Cards and machines that tests share."""

import math
from functools import cache
from unittest.mock import patch

import numpy as np
from hypothesis import strategies as st

import mark1
from mark1 import speed


def blots(classes, count, seed=0):
    """Noisy copies of one random pattern for each class: learnable, but not at once."""
    rng = np.random.default_rng(seed)
    patterns = rng.random((len(classes), 20, 20)) < 0.3
    numbers = rng.permutation(count) % len(classes)
    retinas = patterns[numbers] ^ (rng.random((count, 20, 20)) < 0.3)
    return retinas, [classes[number] for number in numbers]


@cache
def seen(source, seed=0, cards=None, framing="centre"):
    deck = mark1.load_deck(source, seed=seed, cards=cards)
    return mark1.Machine(deck.classes, framing=framing).see(deck.pictures), deck.labels


def flaws():
    return st.fixed_dictionaries(
        {
            "backlash": st.sampled_from([0, 0.5, 3]),
            "asymmetry": st.sampled_from([0, 0.3, -1]),
            "motor_noise": st.sampled_from([0, 0.5]),
            "levels": st.sampled_from([0, 0, 2, 7]),
            "meter_noise": st.sampled_from([0, 2]),
        }
    )


@st.composite
def machines(draw, faults=False):
    """Small machines of every kind, wired at random or patched."""

    def any_of(*values):
        return draw(st.sampled_from(values))

    code = any_of("one-hot", "binary")
    settings = {
        "seed": draw(st.integers(0, 99)),
        "a_units": any_of(7, 64, 65, 130, 515, 1100),
        "excitatory": any_of(2, 5),
        "inhibitory": any_of(0, 1, 5),
        "threshold": any_of(1, 2),
        "field": any_of(4, 20),
        "source_sets": any_of("shared", "disjoint"),
        "code": code,
        "response": any_of("independent", "winner") if code == "one-hot" else "independent",
        "procedure": any_of("correct", "correct", "forced", "spontaneous"),
        "system": any_of("alpha", "gamma"),
        "step": any_of(1, 0.1, 3),
        "travel": any_of(0.25, 2, 1000, 100_000),
        "margin": any_of(0, 0.5, 4),
        "decay": any_of(0, 0, 0.05),
    }
    if faults:
        names = "noise dead_cells dead_units stuck_motors motor_spread trainer_error shake"
        settings |= {name: any_of(0, 0.2) for name in names.split()}
        if draw(st.booleans()):
            settings |= draw(flaws())
    classes = list("ABCDE")[: draw(st.integers(2, 5))]
    machine = mark1.Machine(classes, "wide", **settings)
    if not draw(st.booleans()):
        return machine
    rng, units = np.random.default_rng(settings["seed"]), settings["a_units"]
    crowding = rng.choice([0, 0.005, 0.02, 0.5], (units, 1))  # from no wires to hundreds
    wiring = rng.integers(-3, 4, (units, 400)) * (rng.random((units, 400)) < crowding)
    feeds = None if machine.feeds is None else rng.integers(any_of(1, machine.r_units), size=units)
    thresholds = rng.integers(-3, 5, units)
    return mark1.Machine(
        classes, "wide", wiring=wiring, thresholds=thresholds, feeds=feeds, **settings
    )


def running(form):
    """Make every job, whatever its size, run "plain" or "compiled"."""
    runner = speed.plainly if form == "plain" else speed.for_job(math.inf)
    return patch.object(speed, "for_job", lambda _: runner)
