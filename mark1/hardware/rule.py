"""The learning rule: for each card, add up the weights, judge the sums, and pulse the motors.

    activity --> add_up --> R-unit sums --> judge --> pulse
                   ^                          ^         |
                   |                       trainer      |
                   +------------ positions <------------+

This is the only training loop, and the tables of docs/machine.md say the same in words. Set
NUMBA_DISABLE_JIT=1 to step through it in a debugger.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mark1.hardware.association import Activity, firing_units, idle_units
from mark1.hardware.potentiometers import (
    Potentiometers,
    Row,
    Units,
    add_up,
    count_firing,
    leak,
    pulse,
    pulse_each,
    to_ticks,
)
from mark1.hardware.response import LOWEST, Answers, Codes, add_meter_noise, best_class
from mark1.hardware.settings import Settings

PROCEDURES = "correct", "forced", "spontaneous"
CORRECT, FORCED, SPONTANEOUS = range(3)
EVERY = slice(None)


class Rule(NamedTuple):
    """The trainer's switches."""

    procedure: int
    winner: bool
    gamma: bool
    margin: int  # in ticks, for each firing A-unit

    @classmethod
    def of(cls, settings: Settings) -> "Rule":
        return cls(
            procedure=PROCEDURES.index(settings.procedure),
            winner=settings.response == "winner",
            gamma=settings.system == "gamma",
            margin=to_ticks(settings.margin),
        )


class Showing(NamedTuple):
    """What the trainer has to go on while one card is shown."""

    firing: Units
    sums: Row
    target: int  # the class that the card is said to be of


def learn(
    rule: Rule, pots: Potentiometers, codes: Codes, activity: Activity, named: Answers, clock: int
) -> tuple[Potentiometers, Answers, NDArray[np.bool_]]:
    """Show cards of the `named` classes to a machine that has been shown `clock` cards before.

    Return the turned potentiometers, the answer to each card, and whether it led to a pulse.
    """
    pots = pots.copy()
    sums, pushes = np.zeros((2, len(pots.set_sizes)), np.int64)
    answers, corrected = named.copy(), np.zeros(len(named), bool)
    show_cards(rule, pots, codes, activity, clock, sums, pushes, answers, corrected)
    return pots, answers, corrected


def show_cards(
    rule: Rule,
    pots: Potentiometers,
    codes: Codes,
    activity: Activity,
    clock: int,
    sums: Row,
    pushes: Row,
    answers: Answers,
    corrected: NDArray[np.bool_],
) -> None:
    """Run the training loop, which turns `pots` and fills in the last four arrays.

    `answers` starts as the named classes, since a card that needs no pulse was answered rightly.
    """
    for card in range(len(answers)):
        firing = firing_units(activity, card)
        add_up(pots, firing, sums)
        add_meter_noise(pots, sums, clock + card)

        if judge(rule, pots, codes, Showing(firing, sums, answers[card]), pushes):
            answers[card], corrected[card] = best_class(codes, sums), True
            reinforce(rule, pots, activity, card, pushes, clock + card)
        if pots.flaws.decay:
            # Rounding up on a varying share of cards keeps even a very slow leak true on average.
            leak(pots, EVERY, EVERY, (clock + card) * 40503 % 65536 / 65536)


def reinforce(
    rule: Rule, pots: Potentiometers, activity: Activity, card: int, pushes: Row, clock: int
) -> None:
    """Pulse the motors of each R-unit by its push, in ticks, and set the pushes back to 0."""
    firing = firing_units(activity, card)
    if rule.gamma:  # every knob of the source set pays a share, so that its total stays
        idle = idle_units(activity, card)
        for r_unit in range(len(pushes)):
            push, size = pushes[r_unit], pots.set_sizes[r_unit]
            if push and size:
                share = (abs(push) * count_firing(pots, firing, r_unit) + size // 2) // size
                levy = share if push > 0 else -share
                pulse(pots, idle, r_unit, -levy, clock)
                pushes[r_unit] -= levy
    pulse_each(pots, firing, pushes, clock)
    pushes[:] = 0


def judge(rule: Rule, pots: Potentiometers, codes: Codes, showing: Showing, pushes: Row) -> bool:
    """Set the push of each R-unit that is to be pulsed, and return whether there is any."""
    if rule.procedure == SPONTANEOUS:
        follow_own_response(codes, showing, pots.step, pushes)
    elif rule.procedure == FORCED:
        force(codes, showing.target, pots.step, pushes)
    elif rule.winner:
        return correct_winner(rule, pots, showing, pushes)
    else:
        return correct_each(rule, pots, codes, showing, pushes)
    return True


def correct_each(
    rule: Rule, pots: Potentiometers, codes: Codes, showing: Showing, pushes: Row
) -> bool:
    """Push each R-unit that is on the wrong side of zero, or too close to it, the right way."""
    any_wrong = False
    for r_unit in range(len(pushes)):
        wanted = codes.signs[showing.target, r_unit]
        margin = rule.margin * count_firing(pots, showing.firing, r_unit)
        if wanted * showing.sums[r_unit] <= margin:
            pushes[r_unit], any_wrong = wanted * pots.step, True
    return any_wrong


def correct_winner(rule: Rule, pots: Potentiometers, showing: Showing, pushes: Row) -> bool:
    """Unless the right R-unit leads clearly, raise it and lower its strongest rival."""
    firing, sums, target = showing
    rival = strongest_rival(sums, target)
    if sums[target] - sums[rival] > rule.margin * count_firing(pots, firing, target):
        return False
    pushes[target], pushes[rival] = pots.step, -pots.step
    return True


def force(codes: Codes, target: int, step: int, pushes: Row) -> None:
    """Push every R-unit towards the target's code.

    Under a one-hot code the others share one step down, or all would be driven off for good.
    """
    down = step // (len(codes.signs) - 1) if codes.one_hot else step
    for r_unit in range(len(pushes)):
        pushes[r_unit] = step if codes.signs[target, r_unit] > 0 else -down


def follow_own_response(codes: Codes, showing: Showing, step: int, pushes: Row) -> None:
    """With no teacher, force the response that occurs. The target is a coin that settles ties."""
    _, sums, coin = showing
    if codes.one_hot:
        rival = strongest_rival(sums, coin)
        force(codes, rival if sums[rival] > sums[coin] else coin, step, pushes)
        return
    for r_unit in range(len(pushes)):
        side = sums[r_unit] or codes.signs[coin, r_unit]
        pushes[r_unit] = step if side > 0 else -step


def strongest_rival(sums: Row, target: int) -> int:
    """Return the R-unit with the highest sum, leaving out `target`. A tie goes to the first."""
    rival, most = 0, LOWEST
    for r_unit in range(len(sums)):
        score = LOWEST if r_unit == target else sums[r_unit]
        rival = r_unit if score > most else rival
        most = max(most, score)
    return rival
