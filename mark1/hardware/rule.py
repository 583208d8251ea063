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
    add_up,
    count_firing,
    leak,
    pulse,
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


class Meters(NamedTuple):
    """What is known of each R-unit while one card is shown."""

    sums: Row
    firing: Row  # how many of its A-units fire
    pushes: Row  # how far their knobs are to turn, in ticks


def learn(
    rule: Rule, pots: Potentiometers, codes: Codes, activity: Activity, named: Answers, clock: int
) -> tuple[Potentiometers, Answers, NDArray[np.bool_]]:
    """Show cards of the `named` classes to a machine that has been shown `clock` cards before.

    Return the turned potentiometers, the answer to each card, and whether it led to a pulse.
    """
    pots, meters = pots.copy(), Meters(*np.zeros((3, len(pots.set_sizes)), np.int64))
    answers, corrected = np.empty(len(named), np.int32), np.empty(len(named), bool)
    show_cards(rule, pots, codes, activity, named, clock, meters, answers, corrected)
    return pots, answers, corrected


def show_cards(
    rule: Rule,
    pots: Potentiometers,
    codes: Codes,
    activity: Activity,
    named: Answers,
    clock: int,
    meters: Meters,
    answers: Answers,
    corrected: NDArray[np.bool_],
) -> None:
    """Run the training loop, which turns `pots` and fills in `answers` and `corrected`."""
    for card in range(len(named)):
        firing = firing_units(activity, card)
        add_up(pots, firing, meters.sums)
        add_meter_noise(pots, meters.sums, clock + card)
        count_firing(pots, firing, meters.firing)
        answers[card] = best_class(codes, meters.sums)

        corrected[card] = judge(rule, codes, meters, named[card], pots.step)
        if corrected[card]:
            reinforce(rule, pots, activity, card, meters, clock + card)
        if pots.flaws.decay:
            # Rounding up on a varying share of cards keeps even a very slow leak true on average.
            leak(pots, EVERY, EVERY, (clock + card) * 40503 % 65536 / 65536)


def reinforce(
    rule: Rule, pots: Potentiometers, activity: Activity, card: int, meters: Meters, clock: int
) -> None:
    """Pulse the motors of each R-unit that has a push."""
    for r_unit in range(len(meters.pushes)):
        push, size = meters.pushes[r_unit], pots.set_sizes[r_unit]
        if push == 0 or size == 0:
            continue
        levy = 0
        if rule.gamma:  # every knob of the source set pays a share, so that its total stays
            levy = np.sign(push) * ((abs(push) * meters.firing[r_unit] + size // 2) // size)
            pulse(pots, idle_units(activity, card), r_unit, -levy, clock)
        pulse(pots, firing_units(activity, card), r_unit, push - levy, clock)


# Judging. Each of these fills in `meters.pushes`, and returns whether any motor is to run.


def judge(rule: Rule, codes: Codes, meters: Meters, target: int, step: int) -> bool:
    """Decide how to push each R-unit, for a card of the class `target`."""
    if rule.procedure == SPONTANEOUS:
        return follow_own_response(codes, meters, target, step)
    if rule.procedure == FORCED:
        return force(codes, meters, target, step)
    if rule.winner:
        return correct_winner(rule, meters, target, step)
    return correct_each(rule, codes, meters, target, step)


def correct_each(rule: Rule, codes: Codes, meters: Meters, target: int, step: int) -> bool:
    """Push each R-unit that is on the wrong side of zero, or too close to it, the right way."""
    any_wrong = False
    for r_unit in range(len(meters.sums)):
        wanted = codes.signs[target, r_unit]
        wrong = wanted * meters.sums[r_unit] <= rule.margin * meters.firing[r_unit]
        meters.pushes[r_unit] = wanted * step if wrong else 0
        any_wrong |= wrong
    return any_wrong


def correct_winner(rule: Rule, meters: Meters, target: int, step: int) -> bool:
    """Unless the right R-unit leads clearly, raise it and lower its strongest rival."""
    rival = strongest_rival(meters.sums, target)
    if meters.sums[target] - meters.sums[rival] > rule.margin * meters.firing[target]:
        return False
    meters.pushes[:] = 0
    meters.pushes[target], meters.pushes[rival] = step, -step
    return True


def force(codes: Codes, meters: Meters, target: int, step: int) -> bool:
    """Push every R-unit towards the target's code.

    Under a one-hot code the others share one step down, or all would be driven off for good.
    """
    down = step // (len(codes.signs) - 1) if codes.one_hot else step
    for r_unit in range(len(meters.sums)):
        meters.pushes[r_unit] = step if codes.signs[target, r_unit] > 0 else -down
    return True


def follow_own_response(codes: Codes, meters: Meters, coin: int, step: int) -> bool:
    """With no teacher, force the response that occurs. The random class `coin` settles ties."""
    if codes.one_hot:
        rival = strongest_rival(meters.sums, coin)
        return force(codes, meters, rival if meters.sums[rival] > meters.sums[coin] else coin, step)
    for r_unit in range(len(meters.sums)):
        meters.pushes[r_unit] = step * (np.sign(meters.sums[r_unit]) or codes.signs[coin, r_unit])
    return True


def strongest_rival(sums: Row, target: int) -> int:
    """Return the R-unit with the highest sum, leaving out `target`. A tie goes to the first."""
    rival, most = 0, LOWEST
    for r_unit in range(len(sums)):
        score = LOWEST if r_unit == target else sums[r_unit]
        rival = r_unit if score > most else rival
        most = max(most, score)
    return rival
