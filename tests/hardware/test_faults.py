import numpy as np
import pytest

from mark1 import Machine
from mark1.hardware.retina import expose
from mark1.hardware.shake import shaken
from tests.cards import blots, seen

LIT = np.ones((1, 20, 20), bool)


def one_pulse(**faults):
    """How far each motor of the taught R-unit turns, when every A-unit fires."""
    machine = Machine("AB", "wide", a_units=1000, inhibitory=0, **faults)
    machine.train(LIT, ["A"], epochs=1)
    return machine.weights


def test_stuck_motors_never_turn():
    assert np.count_nonzero(one_pulse() == 0) == 0
    assert np.count_nonzero(one_pulse(stuck_motors=0.25) == 0) == 500


def test_slow_motors_fall_short_by_up_to_the_spread():
    turned = one_pulse(motor_spread=0.5)[0]
    assert (turned.min(), turned.max(), turned.mean()) == pytest.approx((0.5, 1, 0.75), abs=0.02)


def test_more_damage_includes_less():
    machine = Machine("AB", inhibitory=0, dead_units=0.25)
    few = machine.dead_units
    machine.change(dead_units=0.5)
    assert (few.sum(), machine.dead_units.sum()) == (128, 256)
    assert machine.dead_units[few].all()
    assert np.array_equal(machine.activations(LIT)[0], ~machine.dead_units)


def test_dead_cells_never_light():
    machine = Machine("AB", dead_cells=0.1)
    retinas, _ = blots("AB", 9)
    assert machine.dead_cells.sum() == 40
    expected = Machine("AB").activations(retinas & ~machine.dead_cells)
    assert np.array_equal(machine.activations(retinas), expected)


def test_noise_flips_its_share_of_cells_anew_at_each_look():
    noisy = expose(np.zeros((500, 400), bool), Machine("AB", noise=0.1).settings, 0, True)
    assert noisy.mean() == pytest.approx(0.1, abs=0.003)
    assert len(np.unique(noisy, axis=0)) == 500


def test_the_trainer_errs_at_the_given_rate():
    machine = Machine("AB", "wide", a_units=1, inhibitory=0, procedure="forced", travel=1e4)
    machine.change(trainer_error=0.2)
    machine.train(LIT.repeat(5000, axis=0), ["A"] * 5000, epochs=1)
    assert machine.weights[0, 0] / 5000 == pytest.approx(0.8 - 0.2, abs=0.04)


def test_the_camera_shakes_a_little_and_only_in_training():
    cards = seen("typeset:EX")[0][:1].reshape(1, 400).repeat(200, axis=0)
    looks = shaken(cards, 1, 0, 0)
    assert len(np.unique(looks, axis=0)) > 100
    assert (looks.mean(axis=0) > 0.5).sum() == pytest.approx(cards[0].sum(), rel=0.25)

    shaky, steady = Machine("AB", shake=1), Machine("AB")
    assert np.array_equal(shaky.activations(cards), steady.activations(cards))
    shaky.train(cards, ["A", "B"] * 100, epochs=1, shuffle=False)
    steady.train(looks, ["A", "B"] * 100, epochs=1, shuffle=False)
    assert np.array_equal(shaky.weights, steady.weights)


def test_stuck_potentiometers_are_not_moved_by_hand_either():
    machine = Machine("AB", "wide", a_units=100)
    machine.set_weights(np.full((2, 100), 3))
    machine.change(stuck_motors=0.25)
    assert machine.stuck.sum() == 50
    machine.set_weights(np.full((2, 100), -7))
    assert np.array_equal(machine.weights, np.where(machine.stuck, 3, -7))
    machine.set_weight(*np.argwhere(machine.stuck)[0], 9)
    machine.zero()
    assert np.array_equal(machine.weights, np.where(machine.stuck, 3, 0))
