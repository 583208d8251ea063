"""Teaching one drawing: correcting the machine until it is right, and then rehearsing.

Corrected on one drawing, a machine knows little but that drawing, and has given up some of what
it knew. Rehearsal mends both. It uses the machine's own learning rule, and only chooses the cards.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from mark1.machine.machine import Machine
from mark1.operating.cards import Card, Cards, of_drawings
from mark1.operating.run import Progress
from mark1.operating.work import Drawing, Work

MOST_STEPS = 1_000
STEPS_KEPT = 12  # to be watched; each holds a copy of the machine

SHOWINGS = 1_200  # of each drawing, in one rehearsal
PLAIN_SHOWINGS = 3  # where they are not shaken
MOST_CARDS = 24_000  # in one rehearsal, for a machine of up to USUAL_SIZE; fewer for a larger one
USUAL_SIZE = 8192 * 36  # A-units times R-units
FEW_R_UNITS = 24  # fewer save little time, since firing the A-units then takes most of it
STAGES = 6  # at which a rehearsal can be watched


class Rehearsal(NamedTuple):
    stages: list[Progress]
    drawings: int
    deck_cards: int


class Teaching(NamedTuple):
    """What one press of TEACH did."""

    steps: dict[int, Progress]  # by number from 1: the first few and the last
    rehearsal: Rehearsal | None
    machine: Machine
    right: bool  # whether it now reads the drawing as taught


def teach(work: Work, drawing: Drawing, known: Cards | None, rehearsing: bool) -> Teaching:
    """`work` holds the drawing already. `known` is what its machine has learned of the deck."""
    card = of_drawings(replace(work, drawings=(drawing,))).card(0)
    steps = correct(work.machine, card)
    machine = steps[max(steps)].after
    rehearsal = rehearse(work.taught_to(machine), known) if rehearsing else None
    if rehearsal:
        machine = rehearsal.stages[-1].after
        if not _lamps_right(machine, card):
            machine = [*correct(machine, card).values()][-1].after
    return Teaching(steps, rehearsal, machine, _reads(machine, card))


def relearn(work: Work, known: Cards | None, rehearsing: bool) -> Machine:
    """The machine, once it has been taught all the drawings at one go."""
    machine, drawings = work.machine.copy(), of_drawings(work)
    if rehearsal := rehearsing and rehearse(work, known):
        return rehearsal.stages[-1].after
    machine.train(drawings.retinas, drawings.labels)
    return machine


def correct(machine: Machine, card: Card) -> dict[int, Progress]:
    """Show the card until the answer and the lamps are right, or the motors can do no more."""
    steps: dict[int, Progress] = {}
    for number in range(1, MOST_STEPS + 1):
        before, machine = machine, machine.copy()
        shown = machine.training(card.retina, [card.label], epochs=1).advance(1)
        if number > STEPS_KEPT:
            del steps[number - 1]
        steps[number] = Progress(before, machine, shown, card)
        stuck = np.array_equal(before.weights, machine.weights)
        if stuck or machine.settings.procedure == "spontaneous" or _lamps_right(machine, card):
            break
    return steps


def _reads(machine: Machine, card: Card) -> bool:
    return machine.score(card.retina, [card.label]).accuracy == 1


def _lamps_right(machine: Machine, card: Card) -> bool:
    score = machine.score(card.retina, [card.label])
    return score.accuracy == score.lamp_accuracy == 1


def learned(work: Work, sample: Cards) -> Cards:
    """The cards that the machine reads rightly, and no more than it has been shown."""
    score = work.machine.score(sample.retinas, sample.labels)
    return sample.pick(np.flatnonzero(score.answers == score.targets)[: work.from_decks])


def rehearse(work: Work, known: Cards | None) -> Rehearsal | None:
    """One pass through the drawings and the known cards, if there is anything to gain by it."""
    machine, drawings = work.machine, of_drawings(work)
    one_class = not known and len(set(drawings.labels)) < 2
    if machine.settings.procedure != "correct" or one_class or not drawings:
        return None
    size = machine.settings.a_units * max(machine.r_units, FEW_R_UNITS)
    most = round(MOST_CARDS * min(1, USUAL_SIZE / size))
    if work.from_decks and not known:
        # No card would speak for what it has learned elsewhere, so it is pushed only a little.
        cards = _repeated(drawings, min(PLAIN_SHOWINGS * len(drawings), most))
    else:
        cards = _repeated(drawings, min(SHOWINGS * len(drawings), most // 2 if known else most))
        cards = cards.shaken(machine, machine.presentations)
        if known:
            deck = _repeated(known, min(SHOWINGS * len(known), most - len(cards)))
            # The 1960 machine has no potentiometers to spare for a harder deck than it learned.
            of_1960 = machine.settings.preset == "mark1"
            cards += deck if of_1960 else deck.shaken(machine, machine.presentations + len(cards))
    trained, stages = machine.copy(), []
    training = trained.training(cards.retinas, cards.labels, epochs=1)
    while not training.done:
        shown = training.advance(-(-len(cards) // STAGES))
        before, machine = machine, trained.copy()
        card = replace(cards.card(int(shown.cards[-1])), caption="Rehearsing")
        stages.append(Progress(before, machine, shown, card))
    return Rehearsal(stages, len(drawings), len(known or ()))


def _repeated(cards: Cards, count: int) -> Cards:
    """Counting back from the latest, which is then never left out."""
    return cards.pick(len(cards) - 1 - np.arange(count) % len(cards))
