"""The rule against scikit-learn, and against the same rules written slowly."""

import zlib
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.linear_model import Perceptron

import mark1
from mark1.hardware.potentiometers import TICKS
from tests.cards import blots, machines, running

TEXTBOOK = {"response": "independent", "step": 1, "travel": 1000, "margin": 0}


@pytest.mark.parametrize("a_units", [1, 63, 64, 65, 500, 512, 513, 2049])
@pytest.mark.parametrize("classes", ["AB", "ABC", "ABCDEFGHIJK"])
def test_the_textbook_case_is_scikit_learns_perceptron(a_units, classes):
    retinas, labels = blots(classes, 300)
    machine = mark1.Machine(classes, "wide", a_units=a_units, **TEXTBOOK)
    machine.train(retinas, labels, epochs=4, shuffle=False)
    peer = Perceptron(fit_intercept=False, shuffle=False, tol=None, max_iter=4)
    peer.fit(machine.activations(retinas), labels)
    # For two classes scikit-learn keeps only the second's weights.
    assert np.array_equal(machine.weights[-len(peer.coef_) :], peer.coef_)


def after_one_card(machine, retina, label):
    """Every set of weights that the rules allow next: several only where a coin breaks a tie."""
    s, codes = machine.settings, machine.codes
    fires = machine.wiring @ retina.ravel() >= machine.thresholds
    weights = machine.weights
    units = np.arange(s.a_units)
    sets = [
        units if machine.feeds is None else units[machine.feeds == r] for r in range(len(weights))
    ]
    sums = [Fraction(round(row[fires].sum() * TICKS), TICKS) for row in weights]
    margins = [Fraction(s.margin) * int(fires[units].sum()) for units in sets]

    def pushes(target):
        signs = [1 if on else -1 for on in codes[target]]
        if s.procedure == "correct" and s.response == "winner":
            rival = max((r for r in range(len(sums)) if r != target), key=sums.__getitem__)
            close = sums[target] - sums[rival] <= margins[target]
            return [sign * (close and r in (target, rival)) for r, sign in enumerate(signs)]
        if s.procedure == "correct":
            return [sign * (sign * sums[r] <= margins[r]) for r, sign in enumerate(signs)]
        if s.code == "one-hot":
            return [1 if sign > 0 else -1 / (len(signs) - 1) for sign in signs]
        if s.procedure == "spontaneous":
            return [np.sign(float(total)) or sign for total, sign in zip(sums, signs, strict=True)]
        return signs

    if s.procedure != "spontaneous":
        targets = [machine.classes.index(label)]
    else:
        targets = [c for c in range(len(codes)) if s.code == "binary" or sums[c] == max(sums)]
    for target in targets:
        expected = weights.copy()
        for row, units, push in zip(expected, sets, pushes(target), strict=True):
            balance = fires[units].mean() if s.system == "gamma" and len(units) else 0
            row[units] += push * s.step * (fires[units] - balance)
        yield expected.clip(-s.travel, s.travel) * (1 - s.decay)


@settings(max_examples=150)
@given(machines(), st.integers(0, 99), st.sampled_from(["plain", "compiled"]))
def test_the_rule_is_that_of_the_manual(machine, seed, form):
    for retina, label in zip(*blots(machine.classes, 12, seed), strict=True):
        allowed = list(after_one_card(machine, retina, label))
        with running(form):
            machine.train([retina], [label], epochs=1)
        assert min(abs(machine.weights - expected).max() for expected in allowed) <= 3 / TICKS


@given(machines(faults=True), st.integers(0, 99))
def test_no_pulse_exceeds_the_step_or_passes_a_stop(machine, seed):
    machine.change(decay=0, levels=0)  # a wiper may jump further than its shaft turns
    for retina, label in zip(*blots(machine.classes, 12, seed), strict=True):
        before = machine.weights
        machine.train([retina], [label], epochs=1)
        assert abs(machine.weights - before).max() <= machine.settings.step + 1e-9
        assert abs(machine.weights).max() <= machine.settings.travel


@given(machines())
def test_gamma_keeps_each_source_sets_total(machine):
    machine.change(system="gamma", decay=0, travel=1000)
    machine.train(*blots(machine.classes, 30), epochs=1)
    rounding = 30 * machine.settings.a_units / 2 / TICKS
    assert abs(machine.weights.sum(axis=1)).max() <= rounding


@given(machines(), st.sampled_from([1, 64, 511, 513, 700]))
def test_activity_and_sums_are_the_matrix_products(machine, count):
    retinas, labels = blots(machine.classes, count)
    machine.train(retinas, labels, epochs=1)
    fires = retinas.reshape(count, 400) @ machine.wiring.T.astype(float) >= machine.thresholds
    assert np.array_equal(machine.activations(retinas), fires)
    assert np.allclose(machine.read(retinas).sums, fires @ machine.weights.T, atol=1e-6)


@pytest.mark.parametrize("travel", [2047, 2048, 2097, 2098, 1e6])
@pytest.mark.parametrize("procedure", ["correct", "forced"])
@pytest.mark.parametrize("sign", [1, -1])
def test_sums_do_not_overflow_with_every_potentiometer_at_a_stop(travel, procedure, sign):
    wires = {"excitatory": 100, "inhibitory": 0, "a_units": 1024}
    machine = mark1.Machine("AB", "wide", travel=travel, procedure=procedure, **wires)
    machine.set_weights(machine.weights + sign * np.inf)
    with running("compiled"):
        sums = machine.read(np.ones((1, 20, 20), bool)).sums
    assert sums.tolist() == [[sign * 1024 * travel] * 2]


@pytest.mark.parametrize("margin", [0.001, 1e6])
def test_an_awkward_margin_does_not_overflow(margin):
    machine = mark1.Machine("AB", "wide", a_units=4000, inhibitory=0, margin=margin)
    machine.set_weights([[900] * 4000, [-900] * 4000])
    with running("compiled"):
        report = machine.train(np.ones((1, 20, 20), bool), ["A"], epochs=1)
    assert report.converged == (margin < 1800)


@pytest.mark.parametrize(
    ("settings", "checksum"),
    [
        ({}, 3198386790),
        (
            {"preset": "mark1", "code": "binary", "stuck_motors": 0.1, "trainer_error": 0.1},
            3761610940,
        ),
        ({"system": "gamma", "motor_spread": 0.5, "shake": 1.5, "noise": 0.05}, 1808091217),
        ({"procedure": "spontaneous", "dead_cells": 0.1, "dead_units": 0.1}, 3989615077),
        ({"procedure": "forced", "decay": 1e-4, "travel": 5, "step": 0.3}, 774828953),
    ],
)
def test_training_ends_bit_for_bit_as_in_the_first_release(settings, checksum):
    machine = mark1.Machine("ABCDE", **{"preset": "wide", "a_units": 500} | settings)
    machine.train(*blots("ABCDE", 300), epochs=3)
    assert zlib.crc32(machine.weights.tobytes()) == checksum


@given(machines(), st.integers(0, 99))
def test_pulses_by_hand_can_make_the_textbooks_rule(machine, seed):
    machine.change(procedure="correct", response="independent", margin=0, decay=0)
    machine.change(stuck_motors=0.2, motor_spread=0.3)
    trained, (retinas, labels) = machine.copy(), blots(machine.classes, 12, seed)
    trained.train(retinas, labels, epochs=1, shuffle=False)
    for retina, label in zip(retinas, labels, strict=True):
        wanted = np.where(machine.codes[machine.classes.index(label)], 1, -1)
        machine.pulse(retina, wanted * (wanted * machine.read(retina).sums[0] <= 0))
    assert np.array_equal(machine.weights, trained.weights)
    assert machine.presentations == 12
    assert machine.has_seen(retinas).all()


@pytest.mark.parametrize(
    ("cards", "pushes", "message"),
    [(2, [1, 0], "one retina"), (0, [1, 0], "one retina")]
    + [(1, pushes, "-1, 0 or .1") for pushes in ([1], 1, [2, 0], [0.5, 0], [np.nan, 0])],
)
def test_a_bad_pulse_is_refused_and_turns_nothing(cards, pushes, message):
    machine = mark1.Machine("AB")
    with pytest.raises(mark1.Mark1Error, match=message):
        machine.pulse(blots("AB", 2)[0][:cards], pushes)
    assert not machine.weights.any()


def test_a_very_slow_decay_is_true_on_average():
    machine = mark1.Machine("AB", decay=1e-6)
    machine.set_weight(0, 0, 1)
    machine.train(np.zeros((100_000, 20, 20), bool), ["A"] * 100_000, epochs=1)
    assert machine.weights[0, 0] == pytest.approx(np.exp(-0.1), abs=1e-3)
