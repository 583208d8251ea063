"""The plugboard: wires from photocells to A-units, and from those to R-units.

A plugboard never changes, so machines can share one. Patching gives a new one.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from mark1 import limits
from mark1.errors import Mark1Error
from mark1.hardware.presets import NO_SUCH_LIMIT, SOCKETS_1960
from mark1.hardware.randomness import RandomStream
from mark1.hardware.settings import CELLS, SIDE, Settings

Cells = NDArray[np.uint16]  # photocells, numbered row by row


@dataclass(frozen=True, eq=False)
class Plugboard:
    """The wires of all the A-units in one list, unit after unit, and each unit's threshold."""

    starts: NDArray[np.int64]  # (A + 1,): where each A-unit's wires begin in the next two
    cells: Cells
    signs: NDArray[np.int8]  # +1 for an excitatory wire, -1 for an inhibitory one
    thresholds: NDArray[np.int32]
    feeds: NDArray[np.int32] | None = None  # each unit's R-unit, unless they get equal shares
    random: bool = False  # whether it is just as the settings drew it

    def __post_init__(self) -> None:
        for array in self.starts, self.cells, self.signs, self.thresholds, self.feeds:
            if array is not None:
                array.flags.writeable = False

    def __reduce__(self) -> tuple[Any, ...]:
        return Plugboard, tuple(vars(self).values())

    @classmethod
    def draw(cls, settings: Settings) -> "Plugboard":
        """Draw each wire's origin independently, from a random square for each A-unit."""
        rng = RandomStream.WIRING.generator(settings.seed)
        shape = (settings.a_units, settings.excitatory + settings.inhibitory)
        corners = _square(rng, SIDE - settings.field + 1, (settings.a_units, 1))
        wires = corners + _square(rng, settings.field, shape)
        if settings.preset == "mark1":
            _relieve(wires, corners, settings.field, rng)
        return cls.regular(wires, settings)

    @classmethod
    def regular(cls, wires: Cells, settings: Settings) -> "Plugboard":
        """Make a plugboard from a row of photocells for each A-unit, the excitatory ones first."""
        units, each = wires.shape
        signs = np.tile(
            np.where(np.arange(each) < settings.excitatory, 1, -1).astype(np.int8), units
        )
        thresholds = np.full(units, settings.threshold, np.int32)
        return cls(np.arange(units + 1) * each, wires.ravel(), signs, thresholds, random=True)

    @classmethod
    def from_counts(cls, counts: NDArray[Any], threshold: int) -> "Plugboard":
        """Make a plugboard from an (A, 400) table of excitatory minus inhibitory wires."""
        places = np.flatnonzero(counts)
        wires = whole_numbers(counts.ravel()[places], "a count of wires", limits.WIRES_ON_A_CELL)
        if (total := abs(wires).sum(dtype=np.int64)) > limits.WIRES:
            raise Mark1Error(f"{total:,} wires are past the limit of {limits.WIRES:,}")
        places, signs = places.repeat(abs(wires)), np.sign(wires).astype(np.int8).repeat(abs(wires))
        starts = np.searchsorted(places, np.arange(len(counts) + 1) * CELLS)
        thresholds = np.full(len(counts), threshold, np.int32)
        return cls(starts, (places % CELLS).astype(np.uint16), signs, thresholds)

    def __len__(self) -> int:
        return len(self.thresholds)

    def counts(self) -> NDArray[np.int32]:
        """Return an (A, 400) table: excitatory minus inhibitory wires from each photocell."""
        counts = np.zeros(len(self) * CELLS, np.int32)
        places = self._for_each_wire(np.arange(len(self)) * CELLS) + self.cells
        np.add.at(counts, places, self.signs.astype(np.int32))
        return counts.reshape(-1, CELLS)

    def counts_at(self, cell: int) -> NDArray[np.int32]:
        """Return the excitatory minus inhibitory wires from one photocell to each A-unit."""
        wires = np.flatnonzero(self.cells == cell)
        units = np.searchsorted(self.starts, wires, side="right") - 1
        return np.bincount(units, self.signs[wires], len(self)).astype(np.int32)

    def wires_of(self, unit: int) -> tuple[Cells, Cells]:
        """Return the photocells of an A-unit's excitatory wires, and of its inhibitory ones."""
        wires = slice(*self.starts[unit : unit + 2])
        return self.cells[wires][self.signs[wires] > 0], self.cells[wires][self.signs[wires] < 0]

    def total_per_unit(self, values: NDArray[Any]) -> NDArray[np.int32]:
        """Given a whole number for each wire, return the total over each A-unit's wires."""
        running = np.zeros(len(values) + 1, np.int32)
        values.cumsum(dtype=np.int32, out=running[1:])
        return np.diff(running.take(self.starts))

    def project(self, values: NDArray[np.float64]) -> NDArray[np.float64]:
        """Send a value for each A-unit back along its wires, and total them on the retina."""
        totals = np.bincount(self.cells, self._for_each_wire(values) * self.signs, CELLS)
        return totals.astype(float).reshape(SIDE, SIDE)

    def feeds_for(self, r_units: int) -> NDArray[np.int32]:
        """Return the R-unit that each A-unit feeds, for a machine with disjoint source sets."""
        if self.feeds is not None:
            return self.feeds
        edges = np.arange(r_units + 1) * len(self) // r_units
        return np.arange(r_units, dtype=np.int32).repeat(np.diff(edges))

    def patched(self, unit: int, cell: int, count: int) -> "Plugboard":
        """Return a plugboard with `count` wires from the photocell to the A-unit, and no others."""
        first, last = self.starts[unit : unit + 2]
        kept = self.cells[first:last] != cell

        def spliced(wires: NDArray[Any], new: int) -> NDArray[Any]:
            added = np.full(abs(count), new, wires.dtype)
            return np.concatenate([wires[:first], wires[first:last][kept], added, wires[last:]])

        cells, signs = spliced(self.cells, cell), spliced(self.signs, 1 if count > 0 else -1)
        starts = self.starts + (np.arange(len(self) + 1) > unit) * (len(cells) - len(self.cells))
        return replace(self, starts=starts, cells=cells, signs=signs, random=False)

    def with_thresholds(self, thresholds: ArrayLike) -> "Plugboard":
        checked = self._column(thresholds, "threshold", limits.THRESHOLD)
        return replace(self, thresholds=checked, random=False)

    def with_feeds(self, feeds: ArrayLike) -> "Plugboard":
        return replace(self, feeds=self._column(feeds, "feed", limits.CLASSES), random=False)

    def check(self, settings: Settings, r_units: int, rows: Sequence[str] = ()) -> None:
        """Refuse what such a machine cannot have. `rows` says where in a file each unit is."""
        if self.feeds is not None and settings.source_sets == "shared":
            raise Mark1Error(
                "feeds plug each A-unit into one R-unit, but source_sets is 'shared': "
                "set it to 'disjoint', or leave the feeds out"
            )
        if self.feeds is not None and (stray := (self.feeds < 0) | (self.feeds >= r_units)).any():
            unit = int(stray.argmax())
            raise Mark1Error(
                f"{rows[unit] if rows else ''}A-unit {unit} feeds R-unit {self.feeds[unit]}, "
                f"but the R-units are numbered 0 to {r_units - 1}"
            )
        if settings.preset == "mark1" and not self.random:
            sockets = abs(self.counts()).sum(axis=0)
            if sockets.max() > SOCKETS_1960:
                raise Mark1Error(
                    f"photocell {sockets.argmax()} would have {sockets.max():,} wires, but the "
                    f"1960 plugboard took {SOCKETS_1960} per photocell. {NO_SUCH_LIMIT}"
                )

    def _for_each_wire(self, values: NDArray[Any]) -> NDArray[Any]:
        return values.repeat(np.diff(self.starts))

    def _column(self, values: ArrayLike, noun: str, limit: int) -> NDArray[np.int32]:
        column = whole_numbers(values, f"a {noun}", limit)
        if column.shape != (len(self),):
            raise Mark1Error(
                f"{len(self):,} A-units need one {noun} each, but {noun}s has shape {column.shape}"
            )
        return column


def as_numbers(values: Any, what: str) -> NDArray[Any]:
    try:
        array = np.asarray(values)
        return array if array.dtype.kind in "biuf" else np.asarray(values, float)
    except (TypeError, ValueError, OverflowError):
        raise Mark1Error(
            f"{what} cannot be {values!r:.60}: it should be numbers, in rows of one length"
        ) from None


def as_table(wiring: ArrayLike) -> NDArray[Any]:
    table = as_numbers(wiring, "wiring")
    if table.shape[1:] not in [(CELLS,), (SIDE, SIDE)] or not len(table):
        raise Mark1Error(
            f"wiring has shape {table.shape}, but it needs a row of {CELLS} for each A-unit"
        )
    return table.reshape(-1, CELLS)


def whole_numbers(values: Any, what: str, limit: int) -> NDArray[np.int32]:
    array = as_numbers(values, what).astype(float)
    if (bad := ~(abs(array) <= limit) | (array != np.round(array))).any():
        raise Mark1Error(
            f"{what} cannot be {array[bad][0]:.12g}: "
            f"it should be a whole number, at most {limit:,} in size"
        )
    return array.astype(np.int32)


def _square(rng: np.random.Generator, side: int, shape: tuple[int, ...]) -> Cells:
    """Draw random photocells from a square in the retina's top left corner."""
    rows, columns = rng.integers(side, size=(2, *shape), dtype=np.uint16)
    cells: Cells = rows * np.uint16(SIDE) + columns
    return cells


def _relieve(wires: Cells, corners: Cells, field: int, rng: np.random.Generator) -> None:
    """Move wires off the photocells that have more of them than sockets."""
    for attempt in range(1, 2001):
        order = np.argsort(wires, axis=None, kind="stable")
        cells = wires.ravel()[order]
        surplus = order[SOCKETS_1960:][cells[SOCKETS_1960:] == cells[:-SOCKETS_1960]]
        if not len(surplus):
            return
        units, plugs = np.divmod(surplus, wires.shape[1])
        if attempt % 20:
            wires[units, plugs] = corners[units, 0] + _square(rng, field, units.shape)
        else:  # these units' squares seem to be full
            corners[units] = _square(rng, SIDE - field + 1, (len(units), 1))
            wires[units] = corners[units] + _square(rng, field, wires[units].shape)
    raise Mark1Error(
        f"{wires.size:,} wires from a field of {field} crowd the 1960 plugboard, which took "
        f"{SOCKETS_1960} per photocell: use fewer wires, a larger field or the preset 'wide'"
    )
