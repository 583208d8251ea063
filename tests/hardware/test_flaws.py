"""The motors' and the meters' flaws, each held to a few lines of numpy."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from mark1 import Machine, Mark1Error
from tests.cards import blots, running

LIT = np.ones((1, 20, 20), bool)


@given(
    backlash=st.sampled_from([0, 0.5, 3]),
    asymmetry=st.sampled_from([0, 0.25, -0.5, 1]),
    levels=st.sampled_from([0, 2, 4, 7]),
    step=st.sampled_from([1, 0.25]),
    source_sets=st.sampled_from(["shared", "disjoint"]),
    form=st.sampled_from(["plain", "compiled"]),
)
def test_backlash_asymmetry_and_levels_agree_with_numpy(form, **settings):
    machine = Machine("AB", "wide", a_units=40, travel=2.1, procedure="forced", **settings)
    s, (retinas, labels) = machine.settings, blots("AB", 60)
    shafts, slack = np.zeros((2, 2, 40))
    for retina, label in zip(retinas, labels, strict=True):
        with running(form):
            machine.train([retina], [label], epochs=1)
        ways = np.array([1, -1]) if label == "A" else np.array([-1, 1])
        lengths = s.step * np.where(ways * s.asymmetry < 0, 1 - abs(s.asymmetry), 1)
        motors = slack + np.outer(ways * lengths, machine.activations(retina))
        slack = motors.clip(-s.backlash / 2, s.backlash / 2)
        shafts = (shafts + motors - slack).clip(-s.travel, s.travel)

        weights, wired = machine.weights, machine.wired
        assert not weights[~wired].any()
        if s.levels:
            values = np.linspace(-s.travel, s.travel, s.levels)
            assert abs(weights[wired, None] - values).min(axis=1).max() < 1e-4
            nearest = abs(shafts[..., None] - values).min(axis=2)
            assert abs(weights - shafts)[wired] == pytest.approx(nearest[wired], abs=1e-4)
        else:
            assert weights == pytest.approx(shafts * wired)
        assert machine.read(retina).sums[0] == pytest.approx(
            weights @ machine.activations(retina)[0]
        )


def test_motor_noise_is_even_and_fresh_for_each_motor_pulse_and_seed():
    shortfalls = []
    for seed in 0, 1:
        machine = Machine("AB", "wide", seed=seed, a_units=4000, inhibitory=0, motor_noise=0.5)
        for _ in range(3):
            before = machine.weights
            machine.pulse(LIT, [1, -1])
            shortfalls += [*(1 - abs(machine.weights - before))]
    shortfalls = np.array(shortfalls)
    assert 0 <= shortfalls.min() < shortfalls.max() <= 0.5
    assert stats.kstest(shortfalls.ravel(), stats.uniform(0, 0.5).cdf).pvalue > 0.001
    assert abs(np.corrcoef(shortfalls) - np.eye(12)).max() < 0.06
    assert abs(np.corrcoef(shortfalls[:, 1:].ravel(), shortfalls[:, :-1].ravel())[0, 1]) < 0.02


def test_meter_noise_is_a_fresh_normal_error_that_a_test_repeats():
    machine, cards = Machine("ABC", meter_noise=2.5), LIT.repeat(10_000, axis=0)
    errors = machine.read(cards).sums
    assert stats.kstest(errors.ravel(), stats.norm(0, 2.5).cdf).pvalue > 0.001
    assert abs(np.corrcoef([*errors[1:].T, *errors[:-1].T]) - np.eye(6)).max() < 0.04
    assert np.array_equal(machine.read(cards).sums, errors)
    assert machine.predict(cards) == ["ABC"[best] for best in errors.argmax(axis=1)]


def test_meter_noise_misleads_the_trainer():
    machine = Machine("AB", "wide", a_units=1, inhibitory=0, margin=0, step=0.001, meter_noise=100)
    machine.set_weights([[100 * 2**0.5], [0]])  # one deviation of the difference of two meters
    (only,) = machine.train(LIT.repeat(10_000, axis=0), ["A"] * 10_000, epochs=1).history
    assert only.errors / only.cards == pytest.approx(stats.norm.cdf(-1), abs=0.015)


def test_weights_that_are_set_by_hand_fall_on_levels_and_keep_the_other_shafts():
    machine = Machine("AB", "wide", a_units=2, travel=4, levels=3)
    machine.set_weights([[1.5, 2.5], [-3, 0]])
    machine.set_weight(1, 1, 9)
    assert machine.weights.tolist() == [[0, 4], [-4, 4]]
    machine.change(levels=0)
    assert machine.weights.tolist() == [[1.5, 2.5], [-3, 4]]


def test_the_slack_outlasts_other_changes_but_not_zero():
    machine = Machine("AB", a_units=2, inhibitory=0, backlash=2)
    machine.pulse(LIT, [1, 1])
    machine.change(margin=3)
    machine.set_feed(0, 1)
    machine.pulse(LIT, [1, 1])
    assert machine.weights.tolist() == [[0, 0], [1, 1]]
    machine.zero()
    machine.pulse(LIT, [1, 1])
    assert not machine.weights.any()


@pytest.mark.parametrize(
    "flaw", [{"levels": 1}, {"levels": 2.5}, {"asymmetry": -1.5}, {"backlash": -1}]
)
def test_an_impossible_flaw_is_refused_by_name(flaw):
    with pytest.raises(Mark1Error, match=f"{next(iter(flaw))} cannot be"):
        Machine("AB", **flaw)
