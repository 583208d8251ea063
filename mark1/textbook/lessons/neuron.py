"""A McCulloch-Pitts neuron, its weights set by hand."""

from collections.abc import Sequence
from functools import partial

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from mark1.textbook.data import GATE_INPUTS, GATES
from mark1.textbook.perceptron import Perceptron
from mark1.textbook.presenting import drawing, words
from mark1.textbook.presenting.lesson import Lesson

# A neuron of the reader's own can be any gate of two inputs, but for XOR and its opposite.
NAMES = {outputs: name for name, outputs in GATES.items()} | {
    (1, 0, 0, 0): "NOR",
    (0, 0, 1, 1): "x",
    (0, 1, 0, 1): "y",
    (1, 1, 0, 0): "NOT x",
    (1, 0, 1, 0): "NOT y",
    (0, 0, 1, 0): "x AND NOT y",
    (0, 1, 0, 0): "y AND NOT x",
    (1, 0, 1, 1): "x OR NOT y",
    (1, 1, 0, 1): "y OR NOT x",
    (0, 0, 0, 0): "always 0",
    (1, 1, 1, 1): "always 1",
}


def lesson(weights: Sequence[float] = (1, 1), bias: float | None = None) -> Lesson:
    neurons = [Perceptron(weights, b) for b in ((-1.5, -0.5) if bias is None else (bias,))]
    paragraphs = [
        "McCulloch and Pitts (1943) pictured a nerve cell as a switch. It multiplies each input "
        "by a weight, adds a bias, and outputs 1 when the sum w1 x + w2 y + b is 0 or more."
    ]
    for neuron in neurons:
        sums = [words.number(total) for total in neuron.sums(GATE_INPUTS)]
        paragraphs += [
            f"With {words.weights_of(neuron)}, the gate is {_gate(neuron)}:",
            words.table(
                ["x y", *map(words.bits, GATE_INPUTS)],
                ["sum", *sums],
                ["output", *neuron.predict(GATE_INPUTS)],
            ),
        ]
    paragraphs += [
        "The sum is zero along a straight line. The weights set its direction, and the bias slides "
        "it across the plane. Nothing is learnt yet: someone has to choose the numbers."
    ]
    numbers = [
        {
            "gate": _gate(neuron),
            "weights": neuron.weights.tolist(),
            "bias": neuron.bias,
            "outputs": neuron.predict(GATE_INPUTS).tolist(),
        }
        for neuron in neurons
    ]
    size = (4.2 + 3.1 * len(neurons), 4.6)
    return Lesson(paragraphs, {"neurons": numbers}, size, partial(_draw, neurons))


def _gate(neuron: Perceptron) -> str:
    return NAMES[tuple(neuron.predict(GATE_INPUTS).tolist())]


def _draw(neurons: list[Perceptron], figure: Figure) -> None:
    figure.suptitle("One neuron: four sums and one straight line")
    diagram, *planes = figure.subplots(1, 1 + len(neurons), width_ratios=[1.4] + [1] * len(neurons))
    _draw_neuron(diagram)
    for axes, neuron in zip(planes, neurons, strict=True):
        drawing.Plane.of_gate(axes, neuron.predict(GATE_INPUTS)).shade(neuron)
        axes.set_title(f"{_gate(neuron)}\n{words.weights_of(neuron, 4)}")
        for (x, y), total in zip(GATE_INPUTS, neuron.sums(GATE_INPUTS), strict=True):
            label = words.number(total, 4)
            axes.text(x, y + (0.2 if y else -0.2), label, ha="center", va="center", fontsize=9)
    drawing.key(figure, targets=False)


def _draw_neuron(axes: Axes) -> None:
    axes.set_box_aspect(1 / 1.4)  # as tall as the planes beside it
    axes.set(xlim=(0, 10), ylim=(0, 10), title="Output 1 when\nw₁x + w₂y + b ≥ 0")
    axes.set_axis_off()
    for height, source, weight in ((8.5, "x", "w₁"), (5, "y", "w₂"), (1.5, "1", "b")):
        drawing.unit(axes, (0.8, height), source, neuron=False)
        drawing.wire(axes, (0.8, height), (5.2, 5), weight, clear=(12, 33))
    drawing.unit(axes, (5.2, 5), "sum ≥ 0")
    drawing.wire(axes, (5.2, 5), (8.8, 5), clear=(33, 22))
    axes.text(8.8, 5, "0 or 1", ha="center", va="center")
