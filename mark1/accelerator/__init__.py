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

import numpy as np

from mark1 import hardware
from mark1.accelerator import association, compiler, potentiometers, shake
from mark1.accelerator.association import FiringLists
from mark1.accelerator.compiler import is_compiling

__all__ = ["faster", "faster_if_compiled", "is_compiling"]

REPLACEMENTS: dict[Callable[..., Any], Callable[..., Any]] = {
    hardware.association.fire: association.fire,
    hardware.response.respond: potentiometers.respond,
    hardware.rule.learn: potentiometers.learn,
    hardware.shake.shaken: shake.shaken,
}


def faster(function: Callable[..., Any]) -> Callable[..., Any]:
    """Return the function's replacement or, if it has none, the function itself, compiled."""
    return REPLACEMENTS.get(function) or compiler.compiled(function)


def faster_if_compiled(function: Callable[..., Any]) -> Callable[..., Any]:
    """Return a function that runs the plain one whenever the faster one would have to wait."""

    def call(*arguments: Any) -> Any:
        before = compiler.may_wait.set(False)
        try:
            return faster(function)(*arguments)
        except compiler.NotCompiled:
            plain = (np.asarray(one) if isinstance(one, FiringLists) else one for one in arguments)
            return function(*plain)
        finally:
            compiler.may_wait.reset(before)

    return call
