"""Two ways downhill. Each moves the parameters, in place, against their gradients."""

import numpy as np

from mark1.textbook.checks import Floats


class Descent:
    """Plain gradient descent: a step in proportion to the slope."""

    def __init__(self, parameters: list[Floats], rate: float) -> None:
        self.parameters = parameters
        self.rate = rate

    def step(self, gradients: list[Floats]) -> None:
        for parameter, gradient in zip(self.parameters, gradients, strict=True):
            parameter -= self.rate * gradient


class Adam(Descent):
    """Kingma and Ba (2015): descend along the recent mean gradient, over its recent size."""

    def __init__(self, parameters: list[Floats], rate: float) -> None:
        super().__init__(parameters, rate)
        self.means = [np.zeros_like(parameter) for parameter in parameters]
        self.squares = [np.zeros_like(parameter) for parameter in parameters]
        self.steps = 0

    def step(self, gradients: list[Floats]) -> None:
        self.steps += 1
        directions = []
        for mean, square, gradient in zip(self.means, self.squares, gradients, strict=True):
            mean += 0.1 * (gradient - mean)
            square += 0.001 * (gradient**2 - square)
            # Both averages start at zero; the divisions make up for that.
            size = np.sqrt(square / (1 - 0.999**self.steps))
            directions.append(mean / (1 - 0.9**self.steps) / (size + 1e-8))
        super().step(directions)


OPTIMISERS = {"descent": Descent, "adam": Adam}
