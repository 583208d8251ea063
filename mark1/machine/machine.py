"""The whole machine, which joins the parts and is all that the panel and the commands operate.

picture -> camera -> retina -> plugboard -> A-units -> potentiometers -> R-units -> answer
                                                             ^----- motors <----- trainer
"""

import copy
from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import IO, Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from mark1 import limits, speed
from mark1.errors import Mark1Error
from mark1.files import StrPath
from mark1.hardware import presets, response, retina, rule
from mark1.hardware.plugboard import Plugboard, as_numbers, whole_numbers
from mark1.hardware.potentiometers import TICKS, Potentiometers
from mark1.hardware.settings import CELLS, SIDE, WIRING, Settings
from mark1.machine import confidence, storage, wirings
from mark1.machine.classes import Label, Labels, as_classes, class_numbers
from mark1.machine.read_only import ReadOnlyList, read_only, refusal
from mark1.machine.recording import Recording
from mark1.machine.report import Bookmark, Report
from mark1.machine.score import Score
from mark1.machine.seen import SeenCards, fingerprints
from mark1.machine.state import State
from mark1.machine.trainer import Training
from mark1.threads import in_parallel, shares


class Reading(NamedTuple):
    """The response panel for each card: (N, R) meters, (N, R) lamps, and N class numbers."""

    sums: NDArray[np.float64]
    lamps: NDArray[np.bool_]
    answers: NDArray[np.int32]  # NO_ANSWER where the retina is unlit or the best two tie


class Machine:
    """A Mark I Perceptron for the given classes. Any setting can be given by keyword.

    With no preset named, up to 8 classes get "mark1", the machine of 1960, and more get "wide".
    The wiring is random unless it is given: as an (A, 400) table, a ready wiring's name or a file.
    `thresholds` and `feeds` give each A-unit its own threshold, and the R-unit that it serves.
    """

    state: State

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
        positions = np.zeros((len(board), presets.r_unit_count(chosen, len(names))), np.int64)
        knocked_out = np.zeros(len(board), bool)
        self.state = State.assemble(names, chosen, board, positions, positions[:0], knocked_out)

    # Looking and answering

    def see(self, pictures: Any, ink: Any = None) -> NDArray[np.bool_]:
        """Return (N, 20, 20) retinas for arrays, Pillow images or files. `ink` is as on a deck."""
        from mark1 import camera

        return camera.see(pictures, self.settings.framing, ink)

    def activations(self, retinas: ArrayLike) -> NDArray[np.bool_]:
        """Return which A-units fire for each retina, as an (N, A) table."""
        cells = retina.as_retinas(retinas)
        run, table = speed.for_job(len(cells)), np.empty((len(cells), len(self.plugboard)), bool)

        def look(part: slice) -> None:
            table[part] = self.state.look(cells[part], run, part.start)

        in_parallel(look, shares(*table.shape))
        return table

    def read(self, retinas: ArrayLike) -> Reading:
        """Return the meters, the lamps and the answer for each retina."""
        ticks, _, answers = self._respond(retinas)
        sums = np.concatenate(ticks) / TICKS
        return Reading(sums, response.light_lamps(sums, self.settings), np.concatenate(answers))

    def predict(self, retinas: ArrayLike) -> list[Label | None]:
        """Return the class of each retina, or None where it is unlit or the best two tie."""
        *_, answers = self._respond(retinas)
        names = np.array([*self.classes, None], object)
        predictions: list[Label | None] = names.take(np.concatenate(answers)).tolist()
        return predictions

    def confidence(self, retinas: ArrayLike) -> NDArray[np.float64]:
        """Return how sure each answer is, from 0 (no answer) to 1. Below 0.5 is doubtful."""
        ticks, firing, answers = map(np.concatenate, self._respond(retinas))
        sums, weights = ticks / TICKS, self.weights * ~self.dead_units
        if self.settings.code != "one-hot":
            sums, weights = sums @ self.codes.T, self.codes @ weights
        sure = confidence.from_meters(sums, firing, weights, self.settings)
        return np.where(answers == response.NO_ANSWER, 0.0, sure)

    def has_seen(self, retinas: ArrayLike) -> NDArray[np.bool_]:
        """Return for each retina whether the machine has been trained on that very retina."""
        return self.state.seen.holds(fingerprints(retinas))

    def remember(self, retinas: ArrayLike) -> None:
        """Count these retinas as seen, as when the machine is trained on altered copies of them."""
        self.state = replace(self.state, seen=self.state.seen.plus(fingerprints(retinas)))

    def score(self, retinas: ArrayLike, labels: Labels) -> Score:
        """Compare the answers with the labels. No answer counts as a wrong one."""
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
        """Return the run that `train` would make, to be advanced a few cards at a time."""
        cells = retina.as_retinas(retinas)
        targets = None if labels is None else class_numbers(labels, self.classes, len(cells))
        return Training(self, cells, targets, epochs, shuffle, record)

    def pulse(self, retina: ArrayLike, pushes: ArrayLike) -> None:
        """Show one retina, and run the motors for one pulse. It counts as one card shown.

        `pushes` has -1, 0 or +1 for each R-unit: the way to turn the knobs of its firing A-units.
        """
        activity, ways = self.activations(retina), as_numbers(pushes, "pushes")
        if len(activity) != 1:
            raise Mark1Error(f"a pulse takes one retina, and got {len(activity):,}")
        if ways.shape != (self.r_units,) or (ways != np.sign(ways.astype(float))).any():
            raise Mark1Error(
                f"pushes cannot be {pushes!r:.60}: "
                f"it should be -1, 0 or +1 for each of the {self.r_units} R-units"
            )
        state, pots = self.state, self.state.pots.copy()
        ticks = ways.astype(np.int64) * pots.step
        rule.reinforce(rule.Rule.of(state.settings), pots, activity, 0, ticks, state.presentations)
        seen = state.seen.plus(fingerprints(retina))
        self.state = replace(state, pots=pots, presentations=state.presentations + 1, seen=seen)

    # What is inside

    @property
    def settings(self) -> Settings:
        return self.state.settings

    @property
    def classes(self) -> list[Label]:
        return ReadOnlyList(self.state.classes, "classes")

    @property
    def presentations(self) -> int:
        """How many cards have been shown in training."""
        return self.state.presentations

    @property
    def bookmark(self) -> Bookmark | None:
        """Where training left off, if that was in the middle of a pass."""
        return self.state.bookmark

    @property
    def codes(self) -> NDArray[np.bool_]:
        """Which R-units should be on for each class, as a (C, R) table."""
        return read_only(self.state.codes.signs > 0, "codes")

    @property
    def r_units(self) -> int:
        return len(self.potentiometers.set_sizes)

    @property
    def wiring(self) -> NDArray[np.int32]:
        """The excitatory minus inhibitory wires from each photocell, as an (A, 400) table."""
        return read_only(self.plugboard.counts(), "wiring")

    @property
    def weights(self) -> NDArray[np.float64]:
        """The (R, A) table of weights, in the unit of step and travel. It is 0 where unwired."""
        return read_only(self.potentiometers.weights(), "weights")

    @property
    def wired(self) -> NDArray[np.bool_]:
        """Which R-units and A-units a potentiometer joins, as an (R, A) table."""
        return self.potentiometers.wired.T

    @property
    def stuck(self) -> NDArray[np.bool_]:
        """Which potentiometers have a stuck motor, as an (R, A) table."""
        stuck: NDArray[np.bool_] = self.wired & (self.potentiometers.motor_speeds.T == 0)
        return stuck

    @property
    def thresholds(self) -> NDArray[np.int32]:
        return read_only(self.plugboard.thresholds, "thresholds")

    @property
    def feeds(self) -> NDArray[np.int32] | None:
        """The R-unit that each A-unit is plugged into, or None if the source sets are shared."""
        if self.settings.source_sets == "shared":
            return None
        return read_only(self.plugboard.feeds_for(self.r_units), "feeds")

    @property
    def dead_units(self) -> NDArray[np.bool_]:
        return read_only(self.state.units.dead, "dead_units")

    @property
    def dead_cells(self) -> NDArray[np.bool_]:
        dead = retina.dead_cells(self.settings).reshape(SIDE, SIDE)
        return read_only(dead, "dead_cells")

    @property
    def plugboard(self) -> Plugboard:
        return self.state.units.plugboard

    @property
    def potentiometers(self) -> Potentiometers:
        return self.state.pots

    def projection(self) -> NDArray[np.float64]:
        """Return a 20 x 20 map for each class, of roughly how much each photocell favours it."""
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
        self.state = replace(self.state, classes=names)

    def zero(self) -> None:
        """Turn back every potentiometer that can move, and forget the cards that were shown."""
        pots = self.potentiometers
        self._alter(
            positions=pots.positions * self.stuck.T,
            slack=pots.slack[:0],
            presentations=0,
            bookmark=None,
            seen=SeenCards(),
        )

    def set_weight(self, r_unit: int, a_unit: int, value: float) -> None:
        """Turn one potentiometer by hand, as far as its stops allow, unless it is stuck."""
        r_unit, a_unit = _number("R-unit", r_unit, self.r_units), self._a_unit(a_unit)
        if not self.wired[r_unit, a_unit]:
            raise Mark1Error(f"no potentiometer joins A-unit {a_unit} to R-unit {r_unit}")
        weights = self.potentiometers.positions.T / TICKS
        weights[r_unit, a_unit] = value
        self.set_weights(weights)

    def set_weights(self, weights: ArrayLike) -> None:
        """Turn all the potentiometers by hand, to an (R, A) table or as far as their stops allow.

        Where no potentiometer joins the two units, or its motor is stuck, the value is not used.
        """
        shape, travel = self.wired.shape, self.settings.travel
        table = as_numbers(weights, "weights").astype(float)
        if table.shape != shape:
            raise Mark1Error(
                f"the weights have shape {table.shape}, but {shape[0]} R-units and "
                f"{shape[1]:,} A-units need {shape}"
            )
        if np.isnan(table).any():
            raise Mark1Error("a potentiometer cannot be set to nan")
        wanted = np.rint(table.T.clip(-travel, travel) * TICKS).astype(np.int64)
        self._alter(positions=np.where(self.stuck.T, self.potentiometers.positions, wanted))

    def knock_out(self, units: Any, dead: bool = True) -> None:
        """Unplug A-units, given by number or by mask, or plug them back in."""
        knocked_out = self.state.knocked_out.copy()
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
        # Its one knob is put in every column, of which building keeps the one that is wired.
        positions, slack = (
            table.sum(axis=1, keepdims=True).repeat(self.r_units, axis=1)
            for table in (self.potentiometers.positions, self.potentiometers.slack)
        )
        self._alter(plugboard=self.plugboard.with_feeds(feeds), positions=positions, slack=slack)

    # Keeping

    def save(self, path: StrPath | IO[bytes]) -> None:
        storage.write(self.state, path)

    @classmethod
    def load(cls, path: StrPath | IO[bytes]) -> "Machine":
        machine = cls.__new__(cls)
        machine.state = storage.read(path)
        return machine

    def copy(self) -> "Machine":
        return copy.copy(self)

    def for_classes(self, classes: Iterable[Any], feeds: ArrayLike | None = None) -> "Machine":
        """Return an untrained machine for other classes, with the same wires and settings."""
        settings = presets.departures(self.settings, len(self.classes))
        board = replace(self.plugboard, feeds=None)
        machine = Machine(classes, self.settings.preset, wiring=board, feeds=feeds, **settings)
        machine.knock_out(self.state.knocked_out)
        return machine

    def __setattr__(self, name: str, value: Any) -> None:
        """Refuse an assignment that would do nothing, and name the call to use."""
        if name != "state":
            raise refusal(name)
        super().__setattr__(name, value)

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
        self.state = self.state.with_parts(**parts)

    def _a_unit(self, number: int) -> int:
        return _number("A-unit", number, self.settings.a_units)

    def _respond(self, retinas: ArrayLike) -> Iterable[tuple[NDArray[Any], ...]]:
        """Return the sums in ticks, the counts of firing A-units and the answers, each in parts."""
        cells, state = retina.as_retinas(retinas), self.state
        run = speed.for_job(len(cells))

        def respond(part: slice) -> tuple[NDArray[Any], ...]:
            activity = state.look(cells[part], run, part.start)
            clock = state.presentations + part.start
            sums, firing, answers = run(response.respond)(state.pots, state.codes, activity, clock)
            answers[~cells[part].any(axis=1)] = response.NO_ANSWER
            return sums, firing, answers

        return zip(*in_parallel(respond, shares(len(cells), len(self.plugboard))), strict=True)


def _number(part: str, number: Any, count: int) -> int:
    if not (isinstance(number, int | np.integer) and 0 <= number < count):
        raise Mark1Error(f"there is no {part} {number}: they are numbered 0 to {count - 1:,}")
    return int(number)


def _one(value: Any, what: str, limit: int) -> int:
    if (number := whole_numbers(value, what, limit)).ndim:
        raise Mark1Error(f"{what} should be one number, not {value!r:.60}")
    return int(number)
