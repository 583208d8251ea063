"""Arrays and lists that refuse to be written to, and say which call to use instead."""

from typing import Any, NoReturn, TypeVar

import numpy as np
from numpy.typing import NDArray

from mark1.errors import ReadOnlyError
from mark1.hardware.settings import how_to_set

Item = TypeVar("Item")

HOW_TO_SET = {
    "classes": "call machine.rename(classes), or build a new machine for more or fewer",
    "codes": "they follow from the classes and the setting code",
    "dead_cells": "call machine.change(dead_cells=share)",
    "dead_units": "call machine.knock_out(units), or machine.change(dead_units=share)",
    "feeds": "call machine.set_feed(a_unit, r_unit), or build Machine(classes, feeds=...)",
    "plugboard": "call machine.patch(a_unit, cell, wires), or build Machine(classes, wiring=...)",
    "potentiometers": "call machine.set_weights(weights)",
    "presentations": "it counts the cards that training shows, and machine.zero() resets it",
    "thresholds": "call machine.set_threshold(a_unit, value), or Machine(classes, thresholds=...)",
    "weights": "change a copy(), and pass it to machine.set_weights(weights)",
    "wiring": "call machine.patch(a_unit, cell, wires), or build Machine(classes, wiring=...)",
}


def refusal(name: str) -> ReadOnlyError:
    return ReadOnlyError(f"{name} is read-only: {HOW_TO_SET.get(name) or how_to_set(name)}")


class ReadOnlyArray(np.ndarray[Any, Any]):
    """An array that refuses to be written to. Its copies and results are ordinary arrays."""

    def __array_finalize__(self, source: Any) -> None:
        self._name: str = getattr(source, "_name", "this array")

    def __setitem__(self, index: Any, value: Any) -> None:
        super(ReadOnlyArray, _writable(self)).__setitem__(index, value)

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *inputs: Any, **options: Any) -> Any:
        if "out" in options:
            options["out"] = tuple(_plain(_writable(out)) for out in options["out"])
        if "where" in options:
            options["where"] = _plain(options["where"])
        return getattr(ufunc, method)(*map(_plain, inputs), **options)

    def __repr__(self) -> str:
        return repr(_plain(self))


class ReadOnlyList(list[Item]):
    """A list that refuses to be changed. Its copies are ordinary lists."""

    def __init__(self, items: list[Item], name: str) -> None:
        super().__init__(items)
        self._name = name

    def _refuse(self, *_: Any, **__: Any) -> NoReturn:
        raise refusal(self._name)

    __setitem__ = __delitem__ = __iadd__ = __imul__ = _refuse
    append = clear = extend = insert = pop = remove = reverse = sort = _refuse

    def __reduce__(self) -> tuple[Any, ...]:
        return list, (list(self),)


def read_only(array: NDArray[Any], name: str) -> NDArray[Any]:
    view = array.view(ReadOnlyArray)
    view.flags.writeable, view._name = False, name
    return view


def _writable(array: Any) -> Any:
    if isinstance(array, ReadOnlyArray) and not array.flags.writeable:
        raise refusal(array._name)
    return array


def _plain(array: Any) -> Any:
    return np.asarray(array) if isinstance(array, ReadOnlyArray) else array
