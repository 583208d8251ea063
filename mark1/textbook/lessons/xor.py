"""No line separates XOR: three ways out."""

from collections.abc import Sequence
from copy import deepcopy
from functools import partial
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap
from matplotlib.figure import Figure
from numpy.typing import NDArray

from mark1 import plots
from mark1.plural import counted
from mark1.textbook.checks import Bits, Floats
from mark1.textbook.data import GATE_INPUTS, GATES
from mark1.textbook.network import Network
from mark1.textbook.perceptron import Perceptron
from mark1.textbook.presenting import drawing, words
from mark1.textbook.presenting.animation import Animation, moments
from mark1.textbook.presenting.lesson import Lesson

XOR = list(GATES["XOR"])
HIDDEN = [Perceptron([1, 0], -1), Perceptron([1, 1], -2), Perceptron([0, 1], -1)]
OUTPUT = Perceptron([1, -2, 1], -1)


class MachineRun(NamedTuple):
    sums: Floats
    outputs: list[int]
    epochs: int
    a_units: int
    nonlinear: int  # A-units whose response to both patches is not the sum of those to each


def lesson(
    seed: int = 0,
    rate: float = 0.5,
    epochs: int = 500,
    hidden: Sequence[int] = (4,),
    activation: str = "tanh",
    loss: str = "cross-entropy",
    optimiser: str = "descent",
) -> Lesson:
    wired = OUTPUT.predict(hidden_outputs()).tolist()

    network = Network([2, *hidden, 1], activation=activation, loss=loss, seed=seed)
    filmed, stills = set(moments(epochs)), {0: deepcopy(network)}

    def watch(epoch: int) -> None:
        if epoch in filmed:
            stills[epoch] = deepcopy(network)

    losses = [network.loss(GATE_INPUTS, XOR)]
    losses += network.train(
        GATE_INPUTS, XOR, rate=rate, epochs=epochs, optimiser=optimiser, watch=watch
    )
    learnt = network.predict(GATE_INPUTS).tolist()
    machine = run_machine(seed)

    paragraphs = [
        "XOR is 1 when its two inputs differ, and no single neuron can compute it. Firing on 01 "
        "and 10 needs w1 + w2 + 2b >= 0; staying quiet on 00 and 11 needs the same sum to be "
        "below 0. Minsky and Papert (1969) made limits of this kind famous. Every way out puts a "
        "hidden layer between the inputs and the output.",
        "(a) Wire it by hand: h1 = [x >= 1], h2 = [x + y >= 2] and h3 = [y >= 1], and output "
        f"[h1 - 2 h2 + h3 >= 1]. That gives {words.bits(wired)}.",
        "(b) Wire it at random, as the Mark I does. Its retina sees a patch for x, a patch for y, "
        f"and a bar that is always lit. Of its {machine.a_units} A-units, {machine.nonlinear} "
        "happen to treat the two patches together as more, or less, than the sum of their parts. "
        f"The motors find them: after {counted(machine.epochs, 'epoch')} the R-unit's lamp "
        f"shows {words.bits(machine.outputs)}.",
        f"(c) Learn it, by backpropagation. After {counted(epochs, 'epoch')} a {network.shape} "
        f"network outputs {words.bits(f'{value:.2f}' for value in network.outputs(GATE_INPUTS))}"
        + (", which rounds to XOR." if learnt == XOR else f". {_why_not(hidden, activation)}"),
    ]
    numbers = {
        "hand_wired": {"outputs": wired},
        "mark1": {"outputs": machine.outputs, "epochs": machine.epochs},
        "network": {"outputs": learnt, "epochs": epochs, "loss": losses[-1]},
    }
    return Lesson(paragraphs, numbers, (12.4, 6.6), partial(_draw, machine, stills, losses))


def hidden_outputs() -> Bits:
    """What the hand-wired units make of each input."""
    return np.column_stack([unit.predict(GATE_INPUTS) for unit in HIDDEN])


def cards() -> NDArray[np.bool_]:
    """The four inputs as retinas. The machine has no bias, so a bar that is always lit is one."""
    retinas = np.zeros((4, 20, 20), bool)
    for retina, (x, y) in zip(retinas, GATE_INPUTS, strict=True):
        retina[3:11, 1:9], retina[3:11, 11:19], retina[15:17, 1:19] = x, y, True
    return retinas


def run_machine(seed: int) -> MachineRun:
    from mark1.machine.machine import Machine

    # In a binary code, two classes need just one R-unit.
    machine = Machine([0, 1], "mark1", code="binary", framing="fixed", seed=seed)
    report = machine.train(cards(), XOR)
    sums, lamps, _ = machine.read(cards())
    neither, y, x, both = machine.activations(cards()).astype(int)
    nonlinear = int(np.count_nonzero(neither + both != x + y))
    return MachineRun(
        sums[:, 0], lamps[:, 0].astype(int).tolist(), report.epochs, len(x), nonlinear
    )


def _why_not(hidden: Sequence[int], activation: str) -> str:
    if not hidden or min(hidden) == 1 or activation == "linear":
        return "That is not XOR, which needs nonlinear hidden layers of two units or more."
    return "That is not XOR: going downhill can stall. Try another seed or rate, or more epochs."


def _draw(
    machine: MachineRun, stills: dict[int, Network], losses: list[float], figure: Figure
) -> Animation:
    figure.suptitle("XOR: no line will do, but a hidden layer will")
    grid = {"height_ratios": (1.2, 1), "width_ratios": (1, 1.1, 1, 1), "wspace": 0.07}
    above, below = figure.subplots(2, 4, gridspec_kw=grid)
    _draw_proof(above[0], below[0])
    _draw_wiring(above[1], below[1])
    _draw_machine(above[2], below[2], machine)

    epochs = list(stills)
    plane = drawing.Plane.of_gate(above[3], XOR)
    above[3].set_title("(c) Backpropagation", weight="bold")
    below[3].set(xlabel="epoch", ylabel="loss")
    curve = drawing.Curve(below[3], range(len(losses)), losses)
    drawing.key(figure, ring="wrong")

    def turn_to(frame: int) -> None:
        epoch = epochs[frame]
        plane.shade(stills[epoch])
        plane.ring_mistakes(stills[epoch])
        curve.reach(epoch)
        below[3].set_title(f"{stills[0].shape} network\nat epoch {epoch:,}", fontsize=10)

    return Animation(len(epochs), turn_to)


def _draw_proof(axes: Axes, page: Axes) -> None:
    drawing.Plane.of_gate(axes, XOR)
    axes.set_title("The two pairs cross", weight="bold")
    axes.plot((0, 1), (0, 1), "--", color=plots.BLUE, zorder=1)
    axes.plot((0, 1), (1, 0), "--", color=plots.AMBER, zorder=1)
    needs = ("b < 0", "w₂ + b ≥ 0", "w₁ + b ≥ 0", "w₁ + w₂ + b < 0")
    rows = zip(map(words.bits, GATE_INPUTS), XOR, needs, strict=True)
    drawing.table(page, ("x y", "XOR", "needs"), rows, columns=(0.08, 0.31, 0.73))
    page.set_xlabel(
        "The middle two give w₁ + w₂ + 2b ≥ 0;\nthe outer two say the opposite.", size=9
    )


def _draw_wiring(axes: Axes, page: Axes) -> None:
    axes.set(xlim=(0, 10), ylim=(0, 10))
    axes.set_title("(a) Wired by hand", weight="bold")
    axes.set_axis_off()
    inputs, output = {"x": (0.9, 7.2), "y": (0.9, 2.8)}, (9.0, 5.0)
    for name, place in inputs.items():
        drawing.unit(axes, place, name, neuron=False)
    for number, (unit, height) in enumerate(zip(HIDDEN, (8.2, 5, 1.8), strict=True)):
        drawing.unit(axes, (5, height), f"≥ {-unit.bias:g}")
        axes.text(5, height + 1.15, f"h{'₁₂₃'[number]}", ha="center", color=plots.GREY)
        drawing.wire(axes, (5, height), output, f"{OUTPUT.weights[number]:g}", clear=(16, 16))
        for place, weight in zip(inputs.values(), unit.weights, strict=True):
            if weight:
                drawing.wire(axes, place, (5, height), f"{weight:g}", clear=(11, 16))
    drawing.unit(axes, output, f"≥ {-OUTPUT.bias:g}")
    hidden = hidden_outputs()
    rows = zip(map(words.bits, GATE_INPUTS), *hidden.T, OUTPUT.predict(hidden), strict=True)
    drawing.table(page, ("x y", "h₁", "h₂", "h₃", "output"), rows, (0.1, 0.32, 0.46, 0.6, 0.84))
    page.set_xlabel("h₂ notices both inputs at once,\nand cancels the other two.", size=9)


def _draw_machine(axes: Axes, chart: Axes, machine: MachineRun) -> None:
    axes.set_title("(b) Random: the Mark I", weight="bold")
    axes.set_axis_off()
    names = list(map(words.bits, GATE_INPUTS))
    for card, name, (row, column) in zip(cards(), names, GATE_INPUTS, strict=True):
        inset = axes.inset_axes((0.04 + 0.48 * column, 0.56 - 0.52 * row, 0.44, 0.42))
        unlit_and_lit = ListedColormap(["#453e35", "#ffd98a"])
        inset.pcolormesh(card[::-1], cmap=unlit_and_lit, edgecolor=plots.INK, linewidth=0.2)
        inset.set(aspect="equal", xticks=(), yticks=(), xlabel=name)
        inset.spines[:].set_visible(False)
    bars = chart.bar(names, machine.sums, color=[drawing.MARKS[target][1] for target in XOR])
    chart.bar_label(bars, fmt="{:+g}", fontsize=9, padding=2)
    chart.axhline(0, color=plots.INK, linewidth=1)
    chart.margins(y=0.18)
    chart.set(xlabel="x y", yticks=[0])
    chart.set_title(f"The R-unit's sum\nafter {counted(machine.epochs, 'epoch')}", fontsize=10)
