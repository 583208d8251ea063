"""One neuron (McCulloch and Pitts, 1943), and Rosenblatt's rule for teaching it."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from mark1.errors import Mark1Error
from mark1.textbook import checks
from mark1.textbook.checks import Bits, Floats

# A sum of exactly zero fires. In floating point, 0.1 + 0.7 - 0.8 falls just short of it.
ZERO = -1e-10


@dataclass(frozen=True)
class History:
    """How many mistakes the rule made in each epoch, an epoch being one pass over the examples."""

    mistakes: list[int]

    @property
    def epochs(self) -> int:
        return len(self.mistakes)

    @property
    def converged(self) -> bool:
        return self.mistakes[-1] == 0


class Perceptron:
    """Outputs 1 where weights . x + bias >= 0, and 0 elsewhere."""

    def __init__(self, weights: ArrayLike, bias: float = 0.0) -> None:
        self.weights = checks.numbers("weights", weights).flatten()
        self.bias = float(checks.numbers("bias", bias))

    def __repr__(self) -> str:
        return f"Perceptron(weights={self.weights.tolist()}, bias={self.bias})"

    def sums(self, inputs: ArrayLike) -> Floats:
        """The weighted sum for each row of inputs."""
        return checks.rows("inputs", inputs, len(self.weights)) @ self.weights + self.bias

    def predict(self, inputs: ArrayLike) -> Bits:
        """The output for each row of inputs."""
        return (self.sums(inputs) >= ZERO).astype(np.int64)

    def learn(self, x: Floats, target: float, rate: float = 1.0) -> bool:
        """Rosenblatt's rule, on one example. Returns whether the output was wrong."""
        output = int(self.weights @ x + self.bias >= ZERO)
        if output == target:
            return False
        self.weights = self.weights + rate * (target - output) * x
        self.bias = self.bias + rate * (target - output)
        return True

    def train(
        self,
        inputs: ArrayLike,
        targets: ArrayLike,
        *,
        rate: float = 1.0,
        epochs: int = 100,
        watch: Callable[[int], object] | None = None,
    ) -> History:
        """Go through the examples in order, until an epoch has no mistake or the epochs run out.

        `watch` is called after each correction, with the number of the example that caused it.
        """
        xs, ys = checks.examples(inputs, targets, (len(self.weights), 1))
        checks.positive("rate", rate)
        checks.whole("epochs", epochs)
        if not np.isin(ys, (0, 1)).all():
            raise Mark1Error("a perceptron's targets must be 0 or 1")

        examples = list(zip(xs, ys.ravel().tolist(), strict=True))
        mistakes = []
        for _ in range(epochs):
            mistakes.append(0)
            for number, (x, target) in enumerate(examples):
                if self.learn(x, target, rate):
                    mistakes[-1] += 1
                    if watch:
                        watch(number)
            if mistakes[-1] == 0:
                break
        return History(mistakes)
