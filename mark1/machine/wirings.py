"""Where a plugboard comes from: the seed, a ready wiring, a table or a file."""

import os
from collections.abc import Callable
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from mark1.errors import Mark1Error, nearest
from mark1.files import StrPath
from mark1.hardware import presets
from mark1.hardware.plugboard import Plugboard, as_table
from mark1.hardware.randomness import RandomStream
from mark1.hardware.settings import CELLS, SIDE, Settings
from mark1.machine import wiring_table
from mark1.machine.wiring_table import WiringTable

SPOTS = [(row, column) for row in (3, 9) for column in (2, 8, 14)]  # the parity deck's, by a corner
SPOT_SIDE = 4


def photocells(settings: Settings, r_units: int) -> WiringTable:
    """Wire one photocell to each A-unit: the textbook's single layer, whose weights are a picture.

    Where source sets are disjoint, each R-unit gets cells from all over the retina.
    """
    feeds = np.add(*np.divmod(np.arange(CELLS), SIDE)) % r_units if r_units <= SIDE else None
    disjoint = settings.source_sets == "disjoint"
    return WiringTable(np.eye(CELLS, dtype=np.int8), np.ones(CELLS), feeds if disjoint else None)


def edges(settings: Settings, _r_units: int) -> WiringTable:
    """Each A-unit looks for a short row of lit cells, in one of 8 directions, beside a dark row.

    It fires if at most one of its cells is otherwise. The seed picks among the possible units.
    """
    steps = [np.array(step) for step in product((-1, 0, 1), repeat=2) if any(step)]
    places = np.indices((SIDE, SIDE)).reshape(2, -1, 1).transpose(1, 2, 0)
    tables, thresholds = [], []
    for across, length, gap in product(steps, (2, 3, 4, 5), (1, 2)):
        lit = places + np.outer(np.arange(length), [-across[1], across[0]])
        cells = np.concatenate([lit, lit + gap * across], axis=1)
        cells = cells[((cells >= 0) & (cells < SIDE)).all(axis=(1, 2))] @ [SIDE, 1]
        table = np.zeros((len(cells), CELLS), np.int8)
        np.put_along_axis(table, cells, np.repeat([1, -1], length), axis=1)
        tables.append(table)
        thresholds += [length - 1] * len(table)
    order = RandomStream.WIRING.generator(settings.seed).permutation(len(thresholds))
    chosen = order[: settings.a_units]
    return WiringTable(np.concatenate(tables)[chosen], np.take(thresholds, chosen))


def masks(settings: Settings, r_units: int) -> WiringTable:
    """Wire an A-unit to each set of up to `excitatory` spots of the parity deck, or of none.

    It fires when all of them are lit. Where source sets are disjoint, each R-unit gets every mask,
    wired to a photocell of its own in each spot.
    """
    sets = np.array([*product((0, 1), repeat=len(SPOTS))], np.int8)
    sets = sets[sets.sum(axis=1) <= settings.excitatory]
    copies = r_units if settings.source_sets == "disjoint" else 1
    table = np.zeros((copies, len(sets), SIDE, SIDE), np.int8)
    for copy, part in enumerate(table):
        rows, columns = np.add(SPOTS, divmod(copy % SPOT_SIDE**2, SPOT_SIDE)).T
        part[:, rows, columns] = sets
    return WiringTable(table.reshape(-1, CELLS), np.tile(sets.sum(axis=1), copies))


READY: dict[str, Callable[[Settings, int], WiringTable]] = {
    "photocells": photocells,
    "edges": edges,
    "masks": masks,
}
NAMES = ["random", *READY]


def load(source: StrPath) -> str | WiringTable:
    """Return a ready wiring's name as it is, or else read the table in a file."""
    if isinstance(source, str) and source in NAMES:
        if Path(source).is_file():
            raise Mark1Error(
                f"{source!r} is both a ready wiring and a file here: "
                f"write .{os.sep}{source} for the file, or rename it"
            )
        return source
    if not (Path(source).suffix or Path(source).exists()):
        hint = nearest(str(source), NAMES)
        raise Mark1Error(f"there is no ready wiring or file {str(source)!r}; {hint}")
    return wiring_table.read(Path(source))


def build(
    class_count: int,
    preset: str | None,
    given: dict[str, Any],
    wiring: Any = None,
    thresholds: ArrayLike | None = None,
    feeds: ArrayLike | None = None,
) -> tuple[Settings, Plugboard]:
    """Work out a new machine's settings and plugboard from what `Machine` was given."""
    if isinstance(wiring, str | os.PathLike):
        wiring = load(wiring)
    if wiring is None or (isinstance(wiring, str) and wiring == "random"):
        settings = presets.choose(class_count, preset, **given)
        wiring = Plugboard.draw(settings)
    elif isinstance(wiring, str):
        settings = presets.choose(class_count, preset, False, **given)
        wiring = READY[wiring](settings, presets.r_unit_count(settings, class_count))
        given = given | {"a_units": len(wiring.wiring)}
    elif not isinstance(wiring, Plugboard | WiringTable):
        wiring = WiringTable(as_table(wiring))

    units = len(wiring if isinstance(wiring, Plugboard) else wiring.wiring)
    settings = presets.choose(class_count, preset, False, **{"a_units": units} | given)
    if settings.a_units != units:
        raise Mark1Error(f"a_units is {settings.a_units:,}, but the wiring has {units:,} rows")
    board, rows = wiring, list[str]()
    if isinstance(wiring, WiringTable):
        board, rows = Plugboard.from_counts(wiring.wiring, settings.threshold), list(wiring.rows)
        if thresholds is None and "threshold" not in given:
            thresholds = wiring.thresholds
        feeds = wiring.feeds if feeds is None else feeds
    board = board if thresholds is None else board.with_thresholds(thresholds)
    board = board if feeds is None else board.with_feeds(feeds)
    board.check(settings, presets.r_unit_count(settings, class_count), rows)
    return settings, board
