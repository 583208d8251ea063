"""The machine draws, is taught and reads by itself, for an exhibit that nobody is using."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from mark1.operating.controller import Controller
from mark1.stimuli.capitals import CAPITALS
from mark1.stimuli.digits_and_shapes import DIGITS, SHAPES
from mark1.stimuli.forms import read_forms
from mark1.stimuli.lower_case import LOWER_CASE

FORMS = CAPITALS | LOWER_CASE | DIGITS | SHAPES
CLASSES = 3  # that are taught in one round
PEN_STEP, PEN_SPEED = 0.02, 1.1  # in widths of the pad: at a time, and in a second
LONGEST_RUN = 12.0  # seconds
POLL = 0.1


def demonstrate(controller: Controller, rng: np.random.Generator) -> Iterator[float]:
    """Play one round. Each number that it yields is the seconds to let pass before going on."""
    labels = [str(label) for label in rng.permutation(controller.work.classes)[:CLASSES]]
    yield 1.5
    for label in labels:
        yield from _show(controller, label, rng)
        if not controller.pad.blank:
            yield 1.2
            controller.teach(label)
            controller.release()
            while controller.commands.busy or not controller.playback.at_end:
                yield POLL
            yield 1.5
    yield from _test(controller, labels, rng)
    if controller.work.source:
        controller.start_or_pause()
        for _ in range(round(LONGEST_RUN / POLL)):
            yield POLL if controller.running else 0
        yield 2.5
        yield from _test(controller, controller.work.classes, rng)


def _test(controller: Controller, labels: list[str], rng: np.random.Generator) -> Iterator[float]:
    for label in rng.permutation(labels)[:CLASSES]:
        yield from _show(controller, str(label), rng)
        yield 2.5


def _show(controller: Controller, label: str, rng: np.random.Generator) -> Iterator[float]:
    """Write the class on the pad, or if no hand knows its form, lay a picture of it there."""
    controller.new_card()
    strokes = _strokes(label, rng)
    for stroke in strokes:
        drawn = controller.pad.begin(tuple(stroke[0]))
        for start, end in pairwise(stroke):
            length = float(np.linalg.norm(end - start))
            for point in np.linspace(start, end, 2 + int(length / PEN_STEP))[1:]:
                controller.pad.extend(tuple(point), drawn)
                yield min(length, PEN_STEP) / PEN_SPEED
        yield 0.15
    if not strokes and (controller.work.source or controller.work.drawings):
        controller.fetch_card(label)
        while controller.commands.busy:
            yield POLL
        if controller.alarm:  # there is no card of it either
            controller.say("")


def _strokes(label: str, rng: np.random.Generator) -> list[NDArray[np.float64]]:
    """Return the plainest form of a character or shape, a little different each time."""
    if label not in FORMS:
        return []
    points, strokes = rng.choice(read_forms(FORMS[label][:1])[0]), []
    width, slant = rng.uniform(0.42, 0.56), rng.uniform(-0.04, 0.1)
    for stroke in np.split(points, np.flatnonzero(~points["down"])[:-1] + 1):
        # A curve is drawn towards its points, and through those that are given three times.
        sharp = stroke["corner"] | np.isin(np.arange(len(stroke)), [0, len(stroke) - 1])
        path = stroke["place"] + rng.normal(0, 0.02, (len(stroke), 2)) @ [1, 1j]
        path = path.repeat(1 + 2 * sharp)
        for _ in range(2):
            path = np.convolve(path.repeat(2), [0.25, 0.5, 0.25], "valid")
        strokes.append(np.column_stack([width * path.real - slant * path.imag, 0.64 * path.imag]))
    return [0.5 + stroke for stroke in strokes]
