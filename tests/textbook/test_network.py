import numpy as np
import pytest
from sklearn.datasets import make_moons
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import train_test_split
from sklearn.neural_network import MLPClassifier

from mark1 import Mark1Error
from mark1.textbook import GATE_INPUTS, GATES, Network, Perceptron
from mark1.textbook.functions import ACTIVATIONS

ENDINGS = [("sigmoid", "cross-entropy"), *((output, "squared") for output in ACTIVATIONS)]


@pytest.mark.parametrize("sizes", [[3, 1], [3, 4, 1], [3, 5, 4, 2]])
@pytest.mark.parametrize(("output", "loss"), ENDINGS)
@pytest.mark.parametrize("activation", ACTIVATIONS)
def test_gradients_equal_finite_differences(sizes, activation, output, loss):
    random = np.random.default_rng(1)
    inputs, targets = random.normal(size=(7, 3)), random.random((7, sizes[-1]))
    network = Network(sizes, activation=activation, output=output, loss=loss, seed=2)
    network.biases[-1] -= network.sums(inputs).mean(axis=0)  # both sides of a ReLU's bend
    gradients = network.gradients(inputs, targets)
    assert all(gradient.any() for gradient in gradients)
    for parameter, gradient in zip(network.parameters, gradients, strict=True):
        for index in np.ndindex(parameter.shape):
            parameter[index] += 1e-6
            above = network.loss(inputs, targets)
            parameter[index] -= 2e-6
            below = network.loss(inputs, targets)
            parameter[index] += 1e-6
            assert gradient[index] == pytest.approx((above - below) / 2e-6, abs=1e-7)


@pytest.mark.parametrize(("ours", "theirs"), [("descent", "sgd"), ("adam", "adam")])
@pytest.mark.parametrize("activation", ["sigmoid", "tanh", "relu"])
@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
def test_training_follows_scikit_learn_from_the_same_start(ours, theirs, activation):
    inputs, targets = make_moons(40, noise=0.2, random_state=1)
    reference = MLPClassifier(
        (5, 3),
        activation=activation.replace("sigmoid", "logistic"),
        solver=theirs,
        alpha=0,
        momentum=0,
        learning_rate_init=0.05,
        epsilon=1e-12,
        max_iter=1,
        warm_start=True,
        random_state=0,
    ).fit(inputs, targets)
    network = Network([2, 5, 3, 1], activation=activation)
    network.weights = [weights.copy() for weights in reference.coefs_]
    network.biases = [biases.copy() for biases in reference.intercepts_]

    reference.set_params(max_iter=20, n_iter_no_change=20).fit(inputs, targets)
    losses = network.train(inputs, targets, rate=0.05, epochs=20, optimiser=ours)
    assert network.outputs(inputs) == pytest.approx(reference.predict_proba(inputs)[:, 1], abs=1e-3)
    assert losses[:-1] == pytest.approx(reference.loss_curve_[2:], abs=1e-3)


def test_no_hidden_layer_is_logistic_regression():
    inputs, targets = make_moons(200, noise=0.3, random_state=1)
    network = Network([2, 1])
    network.train(inputs, targets, rate=0.1, epochs=1000)
    reference = LogisticRegression(C=1e12, tol=1e-9).fit(inputs, targets)
    assert network.weights[0].ravel() == pytest.approx(reference.coef_[0], abs=1e-3)


def test_without_the_sigmoid_it_is_linear_regression():
    x = np.linspace(-1, 1, 30)
    network = Network([1, 1], output="linear", loss="squared")
    network.train(x, np.exp(x), rate=0.3, optimiser="descent")
    assert network.outputs(x) == pytest.approx(np.polyval(np.polyfit(x, np.exp(x), 1), x))


def test_batches_take_every_example_once():
    x = np.linspace(-1, 1, 6)
    whole, batched = (Network([1, 1], output="linear", loss="squared") for _ in range(2))
    start = whole.outputs(x)
    whole.train(x, np.exp(x), rate=3e-6, epochs=1, optimiser="descent")
    batched.train(x, np.exp(x), rate=1e-6, epochs=1, optimiser="descent", batch=2)
    assert batched.outputs(x) - start == pytest.approx(whole.outputs(x) - start, rel=1e-3)


def test_337_parameters_beat_straight_lines_on_scikit_learns_moons():
    moons = make_moons(1000, noise=0.2, random_state=0)
    x, test_x, y, test_y = train_test_split(*moons, test_size=0.3, random_state=0)
    network = Network([2, 16, 16, 1], activation="relu")
    network.train(x, y, rate=0.02, epochs=200)
    assert repr(network) == "<Network 2-16-16-1: 337 parameters>"
    assert np.mean(network.predict(test_x) == test_y) >= 0.95
    for line in (Perceptron([0, 0]), Network([2, 1])):
        line.train(x, y, rate=0.1, epochs=100)
        assert 0.7 < np.mean(line.predict(test_x) == test_y) < 0.9


def test_huge_sums_do_not_overflow():
    network = Network([1, 1])
    network.weights[0][:], network.biases[0][:] = 1, 0
    with np.errstate(over="raise", divide="raise"):
        assert network.outputs([-1e6, 1e6]).tolist() == [0, 1]
        assert network.loss([1e6], [0]) == 1e6


def test_a_rate_that_blows_up_is_named():
    network = Network([1, 4, 1], output="linear", loss="squared")
    with pytest.raises(Mark1Error, match="rate 50 is too large"):
        network.train([1, 2], [3, 4], rate=50, optimiser="descent")


@pytest.mark.parametrize(
    ("design", "message"),
    [
        ({"sizes": [2]}, "inputs and the outputs"),
        ({"sizes": [2, 0, 1]}, "layer's size"),
        ({"sizes": [2, 10**6, 10**6, 1]}, "over 10,000,000 parameters"),
        ({"activation": "rleu"}, "did you mean 'relu'"),
        ({"output": "linear"}, "needs a sigmoid"),
        ({"seed": -1}, "seed must be"),
    ],
)
def test_bad_designs_are_refused(design, message):
    with pytest.raises(Mark1Error, match=message):
        Network(**{"sizes": [2, 1]} | design)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"targets": [-1, 1, 1, -1]}, "between 0 and 1"),
        ({"batch": 0}, "batch must be"),
        ({"optimiser": "newton"}, "choose from descent, adam"),
    ],
)
def test_bad_training_is_refused(change, message):
    with pytest.raises(Mark1Error, match=message):
        Network([2, 1]).train(**{"inputs": GATE_INPUTS, "targets": GATES["XOR"]} | change)
