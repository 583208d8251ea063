"""Straight lines against a multilayer perceptron."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from matplotlib.figure import Figure

from mark1.plural import counted
from mark1.textbook.checks import Bits, Floats
from mark1.textbook.data import moons
from mark1.textbook.network import Network
from mark1.textbook.perceptron import Perceptron
from mark1.textbook.presenting import drawing, words
from mark1.textbook.presenting.lesson import Lesson

PERCEPTRON_EPOCHS = 20  # it never settles here, and more would not help


def lesson(
    seed: int = 0,
    rate: float = 0.02,
    epochs: int = 200,
    points: int = 1000,
    noise: float = 0.2,
    hidden: Sequence[int] = (16, 16),
    activation: str = "relu",
    loss: str = "cross-entropy",
    optimiser: str = "adam",
) -> Lesson:
    train, test = moons(points, noise, seed)
    perceptron = Perceptron([0, 0])
    perceptron.train(*train, epochs=PERCEPTRON_EPOCHS)
    logistic = Network([2, 1], seed=seed)
    logistic.train(*train, rate=0.1, epochs=300)
    mlp = Network([2, *hidden, 1], activation=activation, loss=loss, seed=seed)
    losses = mlp.train(*train, rate=rate, epochs=epochs, optimiser=optimiser)

    models: dict[str, Perceptron | Network] = {
        "Perceptron": perceptron,
        "Logistic regression": logistic,
        f"{mlp.shape} network": mlp,
    }
    sizes = (3, logistic.size, mlp.size)
    scores = [_accuracy(model, test) for model in models.values()]
    wrong = [round((1 - score) * len(test[0])) for score in scores]
    paragraphs = [
        f"Two half moons interlock, blurred by noise of {noise:g}. Three models learn from "
        f"{len(train[0]):,} of the points, and are tested on the other {len(test[0]):,}.",
        words.table(
            ("model", "parameters", "training", "test"),
            *(
                (name, f"{size:,}", f"{_accuracy(model, train):.3f}", f"{score:.3f}")
                for (name, model), size, score in zip(models.items(), sizes, scores, strict=True)
            ),
        ),
        "The perceptron's line lies wherever its last mistake left it. Logistic regression "
        "softens the step into a sigmoid, so its line can settle where the loss is least; but it "
        "is still a line. Hidden layers with a nonlinear activation can bend the boundary. "
        f"After {counted(epochs, 'epoch')} the network's {loss} loss is {losses[-1]:.3f}. It "
        f"gets {wrong[2]:,} of the test points wrong; the better line gets {min(wrong[:2]):,}.",
    ]
    numbers = dict(zip(("perceptron", "logistic", "mlp"), scores, strict=True))
    return Lesson(paragraphs, numbers, (12, 4.3), partial(_draw, models, test))


def _accuracy(model: Perceptron | Network, examples: tuple[Floats, Bits]) -> float:
    return float(np.mean(model.predict(examples[0]) == examples[1]))


def _draw(
    models: dict[str, Perceptron | Network], test: tuple[Floats, Bits], figure: Figure
) -> None:
    figure.suptitle(f"Two moons: the {len(test[0]):,} points that no model has seen")
    middle = (test[0].min(axis=0) + test[0].max(axis=0)) / 2
    reach = 0.54 * max(np.ptp(test[0], axis=0) / (1, 0.72)) * np.array([1, 0.72])
    x, y = zip(middle - reach, middle + reach, strict=True)
    for axes, (name, model) in zip(figure.subplots(1, 3), models.items(), strict=True):
        plane = drawing.Plane(axes, x, y)
        plane.points(*test, size=4.5)
        plane.shade(model)
        plane.ring_mistakes(model)
        axes.set(xticks=(), yticks=(), xlabel="", ylabel="")
        axes.set_title(f"{name}\n{_accuracy(model, test):.1%} right")
    drawing.key(figure, ring="wrong")
