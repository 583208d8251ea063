"""A simulator of the Mark I Perceptron, Rosenblatt's learning machine of 1960."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from mark1.errors import Mark1Error

if TYPE_CHECKING:
    from mark1.hardware.settings import Settings
    from mark1.machine.machine import Machine
    from mark1.machine.recording import Recording
    from mark1.operating.operator import Operator
    from mark1.reading import classify, read
    from mark1.stimuli import load_deck
    from mark1.stimuli.deck import Deck

__all__ = [
    "Deck",
    "Machine",
    "Mark1Error",
    "Operator",
    "Recording",
    "Settings",
    "classify",
    "load_deck",
    "read",
]

# Imported on first use, so that `mark1 --help` does not wait for numba.
_HOMES = {
    "Deck": "mark1.stimuli.deck",
    "Machine": "mark1.machine.machine",
    "Operator": "mark1.operating.operator",
    "Recording": "mark1.machine.recording",
    "Settings": "mark1.hardware.settings",
    "classify": "mark1.reading",
    "load_deck": "mark1.stimuli",
    "read": "mark1.reading",
}


def __getattr__(name: str) -> Any:
    if name == "__version__":
        return import_module("importlib.metadata").version("mark1")
    if name not in _HOMES:
        raise AttributeError(f"module 'mark1' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return __all__
