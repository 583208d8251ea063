"""Quicker ways to do what hardware/ does, to the same results. Only speed.py imports this.

numba compiles the learning rule, the R-units and the motors as they stand in hardware/. This
package replaces only the loops round them, and the layout of the arrays:

    association.py     fires the A-units for 512 cards at once, and lists those that fire
    potentiometers.py  packs the positions into small numbers, and runs the rule on those
    sums.py            adds whole rows of packed positions at once
    shake.py           shakes one card at a time, without numpy's temporary arrays
"""

from collections.abc import Callable
from typing import Any

from mark1 import hardware
from mark1.accelerator import association, compiler, potentiometers, shake
from mark1.accelerator.compiler import is_compiling

__all__ = ["faster", "is_compiling"]

REPLACEMENTS: dict[Callable[..., Any], Callable[..., Any]] = {
    hardware.association.fire: association.fire,
    hardware.response.respond: potentiometers.respond,
    hardware.rule.learn: potentiometers.learn,
    hardware.shake.shaken: shake.shaken,
}


def faster(function: Callable[..., Any]) -> Callable[..., Any]:
    """Return the function's replacement or, if it has none, the function itself, compiled."""
    return REPLACEMENTS.get(function) or compiler.compiled(function)
