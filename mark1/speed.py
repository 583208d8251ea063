"""The one seam between the plain code and the accelerator, which changes nothing but the time.

run = speed.for_job(len(retinas))
activity = run(association.fire)(units, retinas)
"""

import sys
from collections.abc import Callable
from importlib import import_module
from importlib.util import find_spec
from typing import Any, Protocol, TypeVar

from mark1.threads import is_debugging

Function = TypeVar("Function", bound=Callable[..., Any])

FEW = 64  # cards; no job of this size waits for the compiler
ACCELERATOR = "mark1.accelerator"


class Runner(Protocol):
    """Given a plain function, it returns the function to call in its place."""

    def __call__(self, function: Function) -> Function: ...


def for_job(cards: float) -> Runner:
    """Choose how to run a job of so many cards. Use the one choice for all of its steps.

    A small job never loads the accelerator, and uses only what it has compiled already.
    """
    if is_debugging() or not find_spec(ACCELERATOR):
        return plainly
    if cards <= FEW:
        return getattr(sys.modules.get(ACCELERATOR), "faster_if_compiled", plainly)
    faster: Runner = import_module(ACCELERATOR).faster
    return faster


def plainly(function: Function) -> Function:
    return function


def is_compiling() -> bool:
    """Return whether the accelerator's compiler is at work."""
    compiling = getattr(sys.modules.get(ACCELERATOR), "is_compiling", None)
    return bool(compiling and compiling())
