import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.linear_model import Perceptron as Reference

from mark1 import Mark1Error
from mark1.textbook import GATE_INPUTS, GATES, Perceptron


@pytest.mark.parametrize(
    ("weights", "bias", "outputs"),
    [
        ((1, 1), -1.5, [0, 0, 0, 1]),
        ((1, 1), -0.5, [0, 1, 1, 1]),
        ((1, 1), -2, [0, 0, 0, 1]),  # a sum of exactly zero fires
        ((0.1, 0.7), -0.8, [0, 0, 0, 1]),  # even where floating point falls short of it
    ],
)
def test_hand_set_gates(weights, bias, outputs):
    assert Perceptron(weights, bias).predict(GATE_INPUTS).tolist() == outputs


@pytest.mark.parametrize("rate", [1, 0.0001, 0.1, 0.3, 0.7, 99.9])
@pytest.mark.parametrize(
    ("gate", "epochs", "converged", "weights", "bias", "outputs"),
    [
        ("AND", 6, True, (2, 1), -3, [0, 0, 0, 1]),
        ("OR", 4, True, (1, 1), -1, [0, 1, 1, 1]),
        ("XOR", 100, False, (-1, 0), 0, [1, 1, 0, 0]),
    ],
)
def test_the_rate_only_scales_the_known_results(
    rate, gate, epochs, converged, weights, bias, outputs
):
    neuron = Perceptron([0, 0])
    history = neuron.train(GATE_INPUTS, GATES[gate], rate=rate)
    assert (history.epochs, history.converged) == (epochs, converged)
    assert neuron.weights / rate == pytest.approx(weights)
    assert neuron.bias / rate == pytest.approx(bias)
    assert neuron.predict(GATE_INPUTS).tolist() == outputs


def test_the_rule_matches_scikit_learn():
    random = np.random.default_rng(0)
    inputs, targets = random.normal(size=(80, 5)), random.integers(2, size=80)
    targets[0] = 0  # at a sum of zero, scikit-learn corrects either class and the rule only a 0
    reference = Reference(shuffle=False, tol=None, max_iter=7, eta0=0.5).fit(inputs, targets)
    neuron = Perceptron(np.zeros(5))
    neuron.train(inputs, targets, rate=0.5, epochs=7)
    assert neuron.weights == pytest.approx(reference.coef_[0])
    assert neuron.bias == pytest.approx(reference.intercept_[0])


@settings(derandomize=True, deadline=None, max_examples=60, database=None)
@given(st.integers(0, 2**32), st.integers(1, 6), st.floats(0.03, 0.5), st.floats(0.01, 10))
def test_mistakes_stay_within_novikoffs_bound(seed, dimensions, gap, rate):
    random = np.random.default_rng(seed)
    points = np.column_stack([random.normal(size=(80, dimensions)), np.ones(80)])
    normal = random.normal(size=dimensions + 1)
    distances = points @ normal / np.linalg.norm(normal)
    points, distances = points[abs(distances) >= gap], distances[abs(distances) >= gap]
    bound = (np.linalg.norm(points, axis=1).max() / abs(distances).min()) ** 2

    neuron = Perceptron(np.zeros(dimensions))
    history = neuron.train(points[:, :-1], distances > 0, rate=rate, epochs=int(bound) + 2)
    assert history.converged
    assert sum(history.mistakes) <= bound
    assert (neuron.predict(points[:, :-1]) == (distances > 0)).all()


def test_watch_hears_of_each_correction():
    heard = []
    Perceptron([0, 0]).train(GATE_INPUTS, GATES["OR"], watch=heard.append)
    assert heard == [0, 1, 0, 2, 0]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"targets": [-1, 1, 1, 1]}, "must be 0 or 1"),
        ({"targets": [0, 1]}, "4 rows of inputs but 2 targets"),
        ({"inputs": [[0, 1, 2]] * 4}, "rows of length 2"),
        ({"inputs": [[0, 1], [2]]}, "rows of one length"),
        ({"inputs": [[0, np.nan]] * 4}, "finite"),
        ({"inputs": np.empty((0, 2)), "targets": []}, "no examples"),
        ({"rate": 0}, "rate must be"),
        ({"epochs": 0}, "epochs must be"),
    ],
)
def test_bad_input_is_refused_before_any_learning(change, message):
    neuron = Perceptron([0, 0])
    with pytest.raises(Mark1Error, match=message):
        neuron.train(**{"inputs": GATE_INPUTS, "targets": GATES["OR"]} | change)
    assert repr(neuron) == "Perceptron(weights=[0.0, 0.0], bias=0.0)"
