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

    A small job runs as plain Python, unless the accelerator is already loaded and idle.
    """
    loaded = ACCELERATOR in sys.modules
    if is_debugging() or not (loaded or find_spec(ACCELERATOR)):
        return plainly
    if cards <= FEW and (not loaded or is_compiling()):
        return plainly
    faster: Runner = import_module(ACCELERATOR).faster
    return faster


def plainly(function: Function) -> Function:
    return function


def is_compiling() -> bool:
    """Return whether some thread is loading the accelerator, or waiting for its compiler."""
    if ACCELERATOR not in sys.modules:
        return False
    compiling = getattr(sys.modules[ACCELERATOR], "is_compiling", None)
    return compiling is None or bool(compiling())
