"""Activations and losses, each beside the slope that backpropagation needs."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from mark1.textbook.checks import Floats


class Activation(NamedTuple):
    """Turns a unit's weighted sum z into its output a. The slope da/dz is given in terms of a."""

    value: Callable[[Floats], Floats]
    slope: Callable[[Floats], Floats]


class Loss(NamedTuple):
    """How far an output unit, with sum z and activation f, is from its target y; and dloss/dz."""

    value: Callable[[Floats, Floats, Activation], Floats]
    slope: Callable[[Floats, Floats, Activation], Floats]


def sigmoid(z: Floats) -> Floats:
    """1 / (1 + exp(-z)), in a form that cannot overflow."""
    return np.asarray((1 + np.tanh(z / 2)) / 2)


ACTIVATIONS = {
    "sigmoid": Activation(sigmoid, slope=lambda a: a * (1 - a)),
    "tanh": Activation(np.tanh, slope=lambda a: 1 - a**2),
    "relu": Activation(lambda z: np.maximum(z, 0), slope=lambda a: np.where(a > 0, 1.0, 0.0)),
    "linear": Activation(lambda z: z, slope=np.ones_like),
}

LOSSES = {
    # -y log(a) - (1 - y) log(1 - a) for a = sigmoid(z), rearranged so as never to take log(0).
    "cross-entropy": Loss(
        value=lambda z, y, f: np.logaddexp(0, z) - y * z,
        slope=lambda z, y, f: f.value(z) - y,
    ),
    "squared": Loss(
        value=lambda z, y, f: (f.value(z) - y) ** 2,
        slope=lambda z, y, f: 2 * (f.value(z) - y) * f.slope(f.value(z)),
    ),
}
