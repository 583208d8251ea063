"""One press of TEACH corrects the machine on one drawing, and then rehearses.

Corrected on one drawing, a machine knows little but that drawing, and has given up some of what
it knew. Rehearsal mends both. It uses the machine's own learning rule, and only chooses the cards.
Under the plain rule there is one showing, and nothing else.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from mark1.hardware.presets import EPOCHS
from mark1.operating.cards import Cards, of_drawings
from mark1.operating.run import Act, Run, Step, same_knobs
from mark1.operating.work import Work

MOST_SHOWINGS = 1_000  # in one correction
STEPS_KEPT = 12  # of a correction, to be watched; each holds a copy of the machine

REPEATS = 1_200  # of each drawing, in one rehearsal
UNSHAKEN_REPEATS = 3
MOST_CARDS = 24_000  # in one rehearsal, for a machine of up to USUAL_SIZE; fewer for a larger one
USUAL_SIZE = 8192 * 36  # A-units times R-units
FEW_R_UNITS = 24  # fewer save little time, since firing the A-units then takes most of it
GLIMPSES = 6  # of a rehearsal, to be watched


class Teaching(NamedTuple):
    """This records the two acts of one TEACH. Each step covers the whole of its act so far."""

    correction: list[Step]
    rehearsal: list[Step]
    with_deck: bool  # whether the rehearsal had cards of the deck

    @property
    def last(self) -> Step:
        return (self.rehearsal or self.correction)[-1]


def teach(work: Work, known: Cards | None, rehearsing: bool) -> Teaching:
    """Teach the work's last drawing. `known` is what the machine has learned of the deck."""
    drawing = of_drawings(replace(work, drawings=work.drawings[-1:]))
    correction = correct(work, drawing)
    rehearsal = rehearse(correction[-1].after, known) if rehearsing else []
    if rehearsal:
        whole = replace(rehearsal[-1], card=drawing.card(0))
        if not whole.lamps_right:
            whole = whole.then(correct(whole.after, drawing)[-1])
        rehearsal[-1] = whole
    return Teaching(correction, rehearsal, bool(known))


def relearn(work: Work, known: Cards | None, rehearsing: bool) -> Work:
    """Return the work as it is once its machine has been taught all the drawings at one go."""
    if rehearsing and (rehearsal := rehearse(work, known)):
        return rehearsal[-1].after
    drawings = of_drawings(work)
    work = _remembering(work, drawings)
    return Run(Act.REHEARSAL, work, drawings, EPOCHS).advance(work, EPOCHS * len(drawings)).after


def correct(work: Work, drawing: Cards) -> list[Step]:
    """Show a drawing until the answer and the lamps are right, or the motors can do no more."""
    steps: list[Step] = []
    run = Run(Act.CORRECTION, work, drawing, 1 if work.plain else MOST_SHOWINGS)
    no_teacher = work.machine.settings.procedure == "spontaneous"
    for step in run.steps(work, 1):
        stuck = same_knobs(step.after.machine, steps[-1].after.machine if steps else work.machine)
        steps[STEPS_KEPT - 1 :] = [step]
        if stuck or no_teacher or step.lamps_right:
            break
    return steps


def goes_on_while_held(step: Step) -> bool:
    """Return whether a key that is still held down after this step gives another pulse."""
    procedure = step.after.machine.settings.procedure
    if step.act is Act.HAND or procedure == "forced":
        return True
    return procedure == "correct" and not step.lamps_right


def known_cards(work: Work, sample: Cards) -> Cards:
    """Return the cards that the machine reads rightly, but no more than it has been shown."""
    score = work.machine.score(sample.retinas, sample.labels)
    return sample.pick(np.flatnonzero(score.answers == score.targets)[: work.from_decks])


def rehearse(work: Work, known: Cards | None) -> list[Step]:
    """Make one pass through the drawings and the known cards, if there is anything to gain."""
    machine, drawings = work.machine, of_drawings(work)
    one_class = not known and len(set(drawings.labels)) < 2
    if work.plain or machine.settings.procedure != "correct" or one_class or not drawings:
        return []
    size = machine.settings.a_units * max(machine.r_units, FEW_R_UNITS)
    most = round(MOST_CARDS * min(1, USUAL_SIZE / size))
    if work.from_decks and not known:
        # No card would speak for what it has learned elsewhere, so it is pushed only a little.
        cards = _repeated(drawings, min(UNSHAKEN_REPEATS * len(drawings), most))
    else:
        cards = _repeated(drawings, min(REPEATS * len(drawings), most // 2 if known else most))
        cards = cards.shaken(machine, machine.presentations)
        if known:
            deck = _repeated(known, min(REPEATS * len(known), most - len(cards)))
            # The 1960 machine has no potentiometers to spare for a harder deck than it learned.
            of_1960 = machine.settings.preset == "mark1"
            cards += deck if of_1960 else deck.shaken(machine, machine.presentations + len(cards))
    work = _remembering(work, drawings + known if known else drawings)
    return list(Run(Act.REHEARSAL, work, cards).steps(work, -(-len(cards) // GLIMPSES)))


def _remembering(work: Work, cards: Cards) -> Work:
    """Return a work whose machine counts these cards as seen, as it is to be shown copies."""
    machine = work.machine.copy()
    machine.remember(cards.retinas)
    return replace(work, machine=machine)


def _repeated(cards: Cards, count: int) -> Cards:
    """Repeat the cards to make up a count, beginning with the latest so that it is among them."""
    return cards.pick(len(cards) - 1 - np.arange(count) % len(cards))
