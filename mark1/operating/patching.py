"""These commands patch the plugboard by hand. Each can be undone, and returns a line to show."""

from collections import Counter
from collections.abc import Callable, Mapping

from mark1.machine.machine import Machine
from mark1.operating import rebuilding
from mark1.operating.operator import Operator
from mark1.operating.undo import Change
from mark1.operating.wording import response_name, signed

WireCounts = Mapping[int, int]  # of one A-unit: photocell -> excitatory minus inhibitory wires


def wires_of(machine: Machine, a_unit: int) -> dict[int, int]:
    plus, minus = machine.plugboard.wires_of(a_unit)
    wires = Counter(plus.tolist())
    wires.subtract(minus.tolist())
    return dict(wires)


def moved(wires: WireCounts, start: int, end: int) -> WireCounts:
    """Return the wires with one taken from the photocell `start` and plugged into `end`."""
    sign = 1 if wires[start] > 0 else -1
    rest = {**wires, start: wires[start] - sign}
    return rest | {end: rest.get(end, 0) + sign}


def set_wires(operator: Operator, a_unit: int, wires: WireCounts, drag: object = None) -> str:
    """Give an A-unit just these wires. The calls of one `drag` are undone as one."""

    def edit(machine: Machine) -> None:
        present = wires_of(machine, a_unit)
        for cell in present.keys() | wires.keys():
            if present.get(cell, 0) != wires.get(cell, 0):
                machine.patch(a_unit, cell, wires.get(cell, 0))

    operator.alter(Change(f"patching A-unit {a_unit}", drag), edit)
    plus, minus = map(len, operator.machine.plugboard.wires_of(a_unit))
    return f"The wires of A-unit {a_unit}: {plus} excitatory and {minus} inhibitory."


def change_wires(operator: Operator, a_unit: int, cell: int, edit: Callable[[int], int]) -> str:
    """Change the count of wires at one photocell. `edit` gives the new count from the old."""
    wires = wires_of(operator.machine, a_unit)
    if not (count := edit(wires.get(cell, 0))) and cell not in wires:
        return f"A-unit {a_unit} has no wire from that photocell."
    return set_wires(operator, a_unit, wires | {cell: count})


def step_threshold(operator: Operator, a_unit: int, way: int) -> str:
    value = int(operator.machine.thresholds[a_unit]) + way
    change = Change(f"the threshold of A-unit {a_unit}", key=("threshold", a_unit))
    operator.alter(change, lambda machine: machine.set_threshold(a_unit, value))
    return f"A-unit {a_unit} now fires when its wires sum to {signed(value, '')} or more."


def step_feed(operator: Operator, a_unit: int, way: int) -> str:
    """Plug an A-unit into the next R-unit, or the one before."""
    machine = operator.machine
    r_unit = (int(machine.plugboard.feeds_for(machine.r_units)[a_unit]) + way) % machine.r_units
    change = Change(f"moving A-unit {a_unit}", key=("feed", a_unit))
    operator.alter(change, lambda machine: machine.set_feed(a_unit, r_unit))
    return f"A-unit {a_unit} now feeds {response_name(machine, r_unit)}."


def clear_board(operator: Operator) -> str:
    operator.take_up(rebuilding.unwired(operator.work), "clearing the plugboard")
    return "The board is clear: no wires, every threshold at 1 and every knob at zero."
