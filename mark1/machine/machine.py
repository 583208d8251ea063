"""The whole machine, which joins the parts and is all that the panel and the commands operate.

picture -> camera -> retina -> plugboard -> A-units -> potentiometers -> R-units -> answer
                                                             ^----- motors <----- trainer
"""

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import IO, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from mark1 import limits
from mark1.errors import Mark1Error
from mark1.files import StrPath
from mark1.hardware import presets, response, retina
from mark1.hardware.association import AssociationUnits
from mark1.hardware.compiled import FEW
from mark1.hardware.compiled.layout import Codes
from mark1.hardware.plugboard import Plugboard, as_numbers, whole_numbers
from mark1.hardware.potentiometers import TICKS, Potentiometers
from mark1.hardware.randomness import RandomStream
from mark1.hardware.settings import CELLS, SIDE, WIRING, Settings
from mark1.machine import confidence, storage, wirings
from mark1.machine.classes import Label, Labels, as_classes, class_numbers
from mark1.machine.read_only import ReadOnlyList, read_only, refusal
from mark1.machine.recording import Recording
from mark1.machine.report import Bookmark, Report
from mark1.machine.score import Score
from mark1.machine.trainer import Training
from mark1.threads import in_parallel


class Machine:
    """A Mark I Perceptron for the given classes. Any setting can be given by keyword.

    With no preset named, up to 8 classes get "mark1", the machine of 1960, and more get "wide".
    The wiring is random unless it is given: as an (A, 400) table, a ready wiring's name or a file.
    `thresholds` and `feeds` give each A-unit its own threshold, and the R-unit that it serves.
    """

    presentations: int  # cards shown in training, which is also the clock that all chance runs on
    bookmark: Bookmark | None
    _classes: list[Label]

    def __init__(
        self,
        classes: Iterable[Any],
        preset: str | None = None,
        *,
        wiring: Any = None,
        thresholds: ArrayLike | None = None,
        feeds: ArrayLike | None = None,
        **settings: Any,
    ) -> None:
        names = as_classes(classes)
        chosen, board = wirings.build(len(names), preset, settings, wiring, thresholds, feeds)
        ticks = np.zeros((presets.r_unit_count(chosen, len(names)), chosen.a_units), np.int64)
        self.__setstate__(storage.State(names, chosen, board, ticks, np.zeros(len(board), bool)))

    # Looking and answering

    def see(self, pictures: Any, ink: Any = None) -> NDArray[np.bool_]:
        """(N, 20, 20) retinas from arrays, Pillow images or files. `ink` is as on a deck."""
        from mark1 import camera

        return camera.see(pictures, self.settings.framing, ink)

    def activations(self, retinas: ArrayLike) -> NDArray[np.bool_]:
        """(N, A): which A-units fire."""
        cells, units = retina.as_retinas(retinas), self.association
        table = np.empty((len(cells), len(units.dead)), bool)

        def look(part: slice) -> None:
            table[part] = units.table(units.look(cells[part], self.settings, part.start))

        in_parallel(look, units.parts(len(cells)))
        return table

    def read(self, retinas: ArrayLike) -> response.Reading:
        """The meters, the lamps and the answer for each retina."""
        sums, _, answers = self._respond(retinas)
        meters = self.potentiometers.to_units(sums)
        return response.Reading(meters, response.light_lamps(meters, self.settings), answers)

    def predict(self, retinas: ArrayLike) -> list[Label | None]:
        """The class of each retina, or None where it is unlit or the best two classes tie."""
        *_, answers = self._respond(retinas, with_sums=False)
        names: list[Label | None] = np.array([*self.classes, None], object)[answers].tolist()
        return names

    def confidence(self, retinas: ArrayLike) -> NDArray[np.float64]:
        """(N,): how sure each answer is, from 0 (no answer) to 1. Below 0.5 is doubtful."""
        notches, firing, answers = self._respond(retinas)
        sums = self.potentiometers.to_units(notches)
        weights = self.weights * ~self.dead_units
        if self.settings.code != "one-hot":
            sums, weights = sums @ self.codes.T, self.codes @ weights
        sure = confidence.from_meters(sums, firing, weights, self.settings)
        return np.where(answers == response.NO_ANSWER, 0.0, sure)

    def score(self, retinas: ArrayLike, labels: Labels) -> Score:
        cells = retina.as_retinas(retinas)
        if not len(cells):
            raise Mark1Error("there are no cards to score")
        targets = class_numbers(labels, self.classes, len(cells))
        _, lamps, answers = self.read(cells)
        lamp_accuracy = float((lamps == self.codes[targets]).all(axis=1).mean())
        return Score(self.classes, targets, answers, lamp_accuracy)

    # Learning

    def train(
        self,
        retinas: ArrayLike,
        labels: Labels | None = None,
        epochs: int = presets.EPOCHS,
        shuffle: bool = True,
        progress: Callable[[int], object] | None = None,
        record: Recording | None = None,
    ) -> Report:
        """Go on from the present positions, for `epochs` passes or until one needs no correction.

        Only spontaneous learning can do without labels.
        """
        return self.training(retinas, labels, epochs, shuffle, record).finish(progress)

    def training(
        self,
        retinas: ArrayLike,
        labels: Labels | None = None,
        epochs: int = presets.EPOCHS,
        shuffle: bool = True,
        record: Recording | None = None,
    ) -> Training:
        """The same run as `train`, to be advanced a few cards at a time."""
        cells = retina.as_retinas(retinas)
        targets = None if labels is None else class_numbers(labels, self.classes, len(cells))
        return Training(self, cells, targets, epochs, shuffle, record)

    # What is inside

    @property
    def settings(self) -> Settings:
        return self._settings

    @property
    def classes(self) -> list[Label]:
        return ReadOnlyList(self._classes, "classes")

    @property
    def codes(self) -> NDArray[np.bool_]:
        """(C, R): the R-units that should be on for each class."""
        return read_only(self.code_table.signs[:, : self.r_units] > 0, "codes")

    @property
    def r_units(self) -> int:
        return self.potentiometers.shape[0]

    @property
    def wiring(self) -> NDArray[np.int32]:
        """(A, 400): excitatory minus inhibitory wires from each photocell."""
        return read_only(self.plugboard.counts(), "wiring")

    @property
    def weights(self) -> NDArray[np.float64]:
        """(R, A): the present positions, in the unit of step and travel; 0 where unwired."""
        return read_only(self.potentiometers.values, "weights")

    @property
    def thresholds(self) -> NDArray[np.int32]:
        return read_only(self.plugboard.thresholds, "thresholds")

    @property
    def feeds(self) -> NDArray[np.int32] | None:
        """(A,): the R-unit that each A-unit is plugged into, or None if source sets are shared."""
        feeds = self.potentiometers.feeds
        return None if feeds is None else read_only(feeds, "feeds")

    @property
    def dead_units(self) -> NDArray[np.bool_]:
        return read_only(self.association.dead, "dead_units")

    @property
    def dead_cells(self) -> NDArray[np.bool_]:
        dead = retina.dead_cells(self.settings).reshape(SIDE, SIDE)
        return read_only(dead, "dead_cells")

    @property
    def plugboard(self) -> Plugboard:
        return self._association.plugboard

    @property
    def association(self) -> AssociationUnits:
        return self._association

    @property
    def potentiometers(self) -> Potentiometers:
        return self._potentiometers

    @property
    def code_table(self) -> Codes:
        width = self.potentiometers.bay.positions.shape[1]
        return response.make_codes(self.settings.code, len(self._classes), width)

    def projection(self) -> NDArray[np.float64]:
        """(C, 20, 20): how much light on each photocell speaks for each class, roughly."""
        maps = [self.plugboard.project(row) for row in self.weights * ~self.dead_units]
        if self.settings.code == "one-hot":
            return np.array(maps)
        return np.tensordot(np.where(self.codes, 1.0, -1.0), maps, axes=1)

    # Working the controls

    def change(self, **settings: Any) -> None:
        """Change settings and keep the positions. Those that alter the wiring are refused."""
        for name, value in settings.items():
            patching = name in ("wiring", "thresholds", "feeds")
            if patching or (name in WIRING and value != getattr(self.settings, name)):
                raise Mark1Error(f"changing {name} would rewire the machine: build a new one")
        board = self.plugboard
        changed = presets.amend(self.settings, len(self.classes), board.random, **settings)
        if "threshold" in settings:
            board = replace(board, thresholds=np.full(len(board), changed.threshold, np.int32))
        self._alter(settings=changed, plugboard=board)

    def rename(self, classes: Iterable[Any]) -> None:
        names = as_classes(classes)
        if len(names) != len(self.classes):
            raise Mark1Error(f"the machine has {len(self.classes)} classes, not {len(names)}")
        self._classes = names

    def zero(self) -> None:
        """Turn every potentiometer back to the middle, and start counting cards again."""
        self._alter(ticks=np.zeros(self.potentiometers.shape, np.int64))
        self.presentations, self.bookmark = 0, None

    def set_weight(self, r_unit: int, a_unit: int, value: float) -> None:
        """Turn one potentiometer by hand, as far as its stops allow."""
        r_unit, a_unit = _number("R-unit", r_unit, self.r_units), self._a_unit(a_unit)
        if not self.potentiometers.wired[r_unit, a_unit]:
            raise Mark1Error(f"no potentiometer joins A-unit {a_unit} to R-unit {r_unit}")
        weights = self.potentiometers.values
        weights[r_unit, a_unit] = value
        self.set_weights(weights)

    def set_weights(self, weights: ArrayLike) -> None:
        """Turn all the potentiometers by hand, to an (R, A) table or as far as their stops allow.

        Where no potentiometer joins the two units, the table's value is not used.
        """
        shape, travel = self.potentiometers.shape, self.settings.travel
        table = as_numbers(weights, "weights").astype(float)
        if table.shape != shape:
            raise Mark1Error(
                f"the weights have shape {table.shape}, but {shape[0]} R-units and "
                f"{shape[1]:,} A-units need {shape}"
            )
        if np.isnan(table).any():
            raise Mark1Error("a potentiometer cannot be set to nan")
        self._alter(ticks=np.rint(table.clip(-travel, travel) * TICKS).astype(np.int64))

    def knock_out(self, units: Any, dead: bool = True) -> None:
        """Unplug A-units, given by number or by mask, or plug them back in."""
        knocked_out = self._knocked_out.copy()
        try:
            knocked_out[units] = dead
        except IndexError as error:
            raise Mark1Error(f"cannot knock out these A-units: {error}") from None
        self._alter(knocked_out=knocked_out)

    # Patching. The potentiometers stay as they are.

    def patch(self, a_unit: int, cell: int, wires: int) -> None:
        """Set wiring[a_unit, cell]: so many excitatory wires or, below zero, inhibitory ones."""
        count = _one(wires, "a count of wires", limits.WIRES_ON_A_CELL)
        place = self._a_unit(a_unit), _number("photocell", cell, CELLS)
        self._alter(plugboard=self.plugboard.patched(*place, count))

    def set_threshold(self, a_unit: int, value: int) -> None:
        thresholds = self.plugboard.thresholds.copy()
        thresholds[self._a_unit(a_unit)] = _one(value, "a threshold", limits.THRESHOLD)
        self._alter(plugboard=self.plugboard.with_thresholds(thresholds))

    def set_feed(self, a_unit: int, r_unit: int) -> None:
        """Plug an A-unit, with its potentiometer, into another R-unit."""
        feeds = self.plugboard.feeds_for(self.r_units).copy()
        feeds[self._a_unit(a_unit)] = _number("R-unit", r_unit, self.r_units)
        ticks = np.broadcast_to(self.potentiometers.ticks.sum(axis=0), self.potentiometers.shape)
        self._alter(plugboard=self.plugboard.with_feeds(feeds), ticks=ticks)

    # Keeping

    def save(self, path: StrPath | IO[bytes]) -> None:
        storage.write(self.__getstate__(), path)

    @classmethod
    def load(cls, path: StrPath | IO[bytes]) -> "Machine":
        machine = cls.__new__(cls)
        machine.__setstate__(storage.read(path))
        return machine

    def copy(self) -> "Machine":
        twin = type(self).__new__(type(self))  # only the potentiometers ever change in place
        vars(twin).update(vars(self), _potentiometers=self.potentiometers.copy())
        return twin

    def for_classes(self, classes: Iterable[Any], feeds: ArrayLike | None = None) -> "Machine":
        """An untrained machine with these wires and settings. The A-units are shared out afresh."""
        settings = presets.departures(self.settings, len(self.classes))
        board = replace(self.plugboard, feeds=None)
        machine = Machine(classes, self.settings.preset, wiring=board, feeds=feeds, **settings)
        machine.knock_out(self._knocked_out)
        return machine

    def __getstate__(self) -> storage.State:
        return storage.State(
            list(self.classes),
            self.settings,
            self.plugboard,
            self.potentiometers.ticks,
            self._knocked_out,
            self.presentations,
            self.bookmark,
        )

    def __setstate__(self, state: storage.State) -> None:
        classes, s, board, ticks, knocked_out, *_ = state
        board.check(s, len(ticks))
        dead = knocked_out | RandomStream.DEAD_UNITS.pick(s.seed, s.dead_units, s.a_units)
        units: AssociationUnits | None = vars(self).get("_association")
        if not (units and units.plugboard is board and np.array_equal(units.dead, dead)):
            units = AssociationUnits(board, dead)  # which puts an end to the trainer's cache
        feeds = board.feeds_for(len(ticks)) if s.source_sets == "disjoint" else None
        self._potentiometers: Potentiometers = Potentiometers(ticks, s, feeds)
        self._association: AssociationUnits = units
        self._classes = classes
        self._settings: Settings = s
        self._knocked_out: NDArray[np.bool_] = knocked_out
        self.presentations, self.bookmark = state.presentations, state.bookmark

    def __setattr__(self, name: str, value: Any) -> None:
        if name.startswith("_") or name in ("presentations", "bookmark"):
            return super().__setattr__(name, value)
        raise refusal(name)

    def __repr__(self) -> str:
        return (
            f"<Machine {self.settings.preset!r}: {len(self.classes)} classes, "
            f"{self.settings.a_units:,} A-units, {self.r_units} R-units, "
            f"{len(self.potentiometers):,} potentiometers, {self.presentations:,} cards shown>"
        )

    def _repr_png_(self) -> bytes:
        """In a notebook, a machine shows what it has learned."""
        from mark1 import plots
        from mark1.plots import learned

        return plots.png(learned.draw(self))

    def _alter(self, **parts: Any) -> None:
        self.__setstate__(self.__getstate__()._replace(**parts))

    def _a_unit(self, number: int) -> int:
        return _number("A-unit", number, self.settings.a_units)

    def _respond(self, retinas: ArrayLike, with_sums: bool = True) -> tuple[NDArray[Any], ...]:
        """For each card: the sums in notches, how many A-units fire, and the answer."""
        cells, units, pots = retina.as_retinas(retinas), self.association, self.potentiometers
        sums = np.empty((len(cells), pots.bay.positions.shape[1] if with_sums else 0), np.int64)
        counts, answers = np.empty(len(cells), np.int64), np.empty(len(cells), np.int32)

        def respond(part: slice) -> None:
            firing = units.look(cells[part], self.settings, part.start)
            response.respond.plainly_if(len(firing.lit) <= FEW)(
                pots.bay, self.code_table, units.lists(firing), sums[part], answers[part]
            )
            counts[part] = firing.counts
            answers[part][~firing.lit] = response.NO_ANSWER

        in_parallel(respond, units.parts(len(cells)))
        return sums[:, : self.r_units], counts, answers


def _number(part: str, number: Any, count: int) -> int:
    if not (isinstance(number, int | np.integer) and 0 <= number < count):
        raise Mark1Error(f"there is no {part} {number}: they are numbered 0 to {count - 1:,}")
    return int(number)


def _one(value: Any, what: str, limit: int) -> int:
    if (number := whole_numbers(value, what, limit)).ndim:
        raise Mark1Error(f"{what} should be one number, not {value!r:.60}")
    return int(number)
