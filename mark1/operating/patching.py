"""These commands patch the plugboard by hand. Each can be undone, and returns a line to show."""

from collections import Counter
from collections.abc import Callable

from mark1.machine.machine import Machine
from mark1.operating import rebuilding
from mark1.operating.operator import Operator
from mark1.operating.wording import response_name, signed

WireCounts = Counter[int]  # of one A-unit: photocell -> excitatory minus inhibitory wires


def wires_of(machine: Machine, a_unit: int) -> WireCounts:
    plus, minus = machine.plugboard.wires_of(a_unit)
    wires = Counter(plus.tolist())
    wires.subtract(minus.tolist())
    return wires


def moved(wires: WireCounts, start: int, end: int) -> WireCounts:
    """Return the wires with one taken from the photocell `start` and plugged into `end`."""
    sign = 1 if wires[start] > 0 else -1
    after = wires.copy()
    after[start] -= sign
    after[end] += sign
    return after


def set_wires(operator: Operator, a_unit: int, wires: WireCounts, drag: object = None) -> str:
    """Give an A-unit just these wires. The calls of one `drag` are undone as one."""
    with operator.altering(f"patching A-unit {a_unit}", drag) as machine:
        present = wires_of(machine, a_unit)
        for cell in present.keys() | wires.keys():
            if present[cell] != wires[cell]:
                machine.patch(a_unit, cell, wires[cell])
    plus, minus = map(len, operator.machine.plugboard.wires_of(a_unit))
    return f"The wires of A-unit {a_unit}: {plus} excitatory and {minus} inhibitory."


def change_wires(operator: Operator, a_unit: int, cell: int, edit: Callable[[int], int]) -> str:
    """Change the count of wires at one photocell. `edit` gives the new count from the old."""
    wires = wires_of(operator.machine, a_unit)
    if not (count := edit(wires[cell])) and cell not in wires:
        return f"A-unit {a_unit} has no wire from that photocell."
    wires[cell] = count
    return set_wires(operator, a_unit, wires)


def step_threshold(operator: Operator, a_unit: int, way: int) -> str:
    with operator.altering(f"the threshold of A-unit {a_unit}", ("threshold", a_unit)) as machine:
        value = int(machine.thresholds[a_unit]) + way
        machine.set_threshold(a_unit, value)
    return f"A-unit {a_unit} now fires when its wires sum to {signed(value, '')} or more."


def step_feed(operator: Operator, a_unit: int, way: int) -> str:
    """Plug an A-unit into the next R-unit, or the one before."""
    with operator.altering(f"moving A-unit {a_unit}", ("feed", a_unit)) as machine:
        r_unit = (int(machine.plugboard.feeds_for(machine.r_units)[a_unit]) + way) % machine.r_units
        machine.set_feed(a_unit, r_unit)
    return f"A-unit {a_unit} now feeds {response_name(machine, r_unit)}."


def clear_board(operator: Operator) -> str:
    operator.take_up(rebuilding.unwired(operator.work), "clearing the plugboard")
    return "The board is clear: no wires, every threshold at 1 and every knob at zero."
