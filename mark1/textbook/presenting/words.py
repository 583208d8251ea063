"""How the lessons write their numbers."""

from collections.abc import Iterable, Sequence

import numpy as np

from mark1.textbook.perceptron import Perceptron


def tidy(value: float) -> float:
    """Without the dust of floating point, or a minus on zero."""
    return round(float(value), 9) + 0.0


def bits(values: Iterable[object]) -> str:
    return " ".join(map(str, values))


def number(value: float, digits: int = 6) -> str:
    """To so many significant digits, and never as 4e+02."""
    return np.format_float_positional(tidy(value), digits, fractional=False, trim="-")


def weights_of(neuron: Perceptron, digits: int = 6) -> str:
    weights = ", ".join(number(weight, digits) for weight in neuron.weights)
    return f"w = ({weights}), b = {number(neuron.bias, digits)}"


def table(*rows: Sequence[object]) -> str:
    """Rows in aligned columns. The indent tells the command line not to wrap them."""
    cells = [[str(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return "\n".join(("  " + "   ".join(map(str.ljust, row, widths))).rstrip() for row in cells)
