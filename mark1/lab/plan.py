"""Turning a run file into a checked plan, with its data read and every setting worked out."""

import hashlib
import json
import platform
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from importlib.metadata import version
from itertools import product
from typing import Any, NamedTuple

from mark1.errors import Mark1Error, within
from mark1.files import checksum
from mark1.hardware import presets
from mark1.hardware.settings import WIRING, Settings
from mark1.lab.cards import DataFiles, Framed, PackedCards
from mark1.lab.decks import OpenDecks, check_size, open_decks
from mark1.lab.output import tables
from mark1.lab.runfile import Combination, RunFile
from mark1.lab.schema import ProbeStage, SaveStage, SettingStage, TrainStage, showings
from mark1.machine import wirings
from mark1.machine.classes import Label, as_classes, check_known
from mark1.machine.machine import Machine
from mark1.machine.wiring_table import WiringTable
from mark1.stimuli import is_built_in
from mark1.stimuli.deck import Deck

RANDOM = "random"


@cache
def versions() -> dict[str, str]:
    """Return the versions of the software that results depend on."""
    return {name: version(name) for name in ("mark1", "numpy", "pillow")}


class Design(NamedTuple):
    """What a machine is built from, and the settings that follow from that."""

    classes: list[Label]
    given: dict[str, Any]
    wiring: str
    settings: Settings


@dataclass(frozen=True)
class Inputs:
    """All that a worker needs besides its points, so that it never opens a file."""

    loaded: Machine | None
    wirings: dict[str, str | WiringTable]
    data: DataFiles
    versions: dict[str, str]

    def build(self, design: Design, seed: int) -> Machine:
        """Build a new machine, or copy the loaded one and give it the run's settings."""
        if not self.loaded:
            given: dict[str, Any] = design.given | {"seed": seed}
            return Machine(design.classes, wiring=self.wirings[design.wiring], **given)
        machine = self.loaded.copy()
        machine.change(**design.given)
        return machine


class Setup(NamedTuple):
    """A combination, with its machine's design or else why that cannot be built."""

    combination: Combination
    design: Design | None
    problem: str = ""


@dataclass(frozen=True)
class Plan:
    """A checked run file, with all that is needed to carry it out."""

    file: RunFile
    inputs: Inputs
    setups: list[Setup]
    digests: dict[str, str]  # of every file that is read

    @property
    def designs(self) -> list[Design]:
        return [setup.design for setup in self.setups if setup.design]

    @cached_property
    def seeds(self) -> list[int]:
        return self.file.seeds or [self.designs[0].settings.seed]

    @cached_property
    def fingerprint(self) -> str:
        """A checksum that two plans share only if their results may be mixed."""
        return hashlib.sha256(json.dumps(self.record(), sort_keys=True).encode()).hexdigest()

    def points(self) -> Iterator[tuple[int, Setup, int]]:
        """Yield each point's number, setup and seed, seed by seed so that decks are drawn once."""
        return ((n, one, seed) for n, (seed, one) in enumerate(product(self.seeds, self.setups), 1))

    def record(self) -> dict[str, Any]:
        """Return everything that decides the results, for settings.json."""
        return {
            "versions": self.inputs.versions | {"python": platform.python_version()},
            "data": self.digests,
            "classes": list(dict.fromkeys(name for one in self.designs for name in one.classes)),
            "seeds": self.seeds,
            "record": self.file.start.record,
            "runs": [
                {
                    "where": combination.where,
                    "wiring": design and design.wiring,
                    "settings": design and design.settings.model_dump(exclude={"seed"}),
                    "stages": [stage.model_dump() for stage in combination.stages],
                }
                for combination, design, _ in self.setups
            ],
        }


def prepare(file: RunFile) -> Plan:
    """Read the data and make the plan. Whatever can be known to go wrong is raised now."""
    with within(file.path):
        _check_stages(file)
        tables.check(file)
        loaded = Machine.load(file.beside(file.start.load)) if file.start.load else None
        named = {one.settings.get("wiring", RANDOM) for one in file.combinations}
        paths = {name: file.beside(name) for name in sorted(named - {*wirings.NAMES})}
        inputs = Inputs(loaded, {n: wirings.load(paths.get(n, n)) for n in named}, {}, versions())
        if file.start.load:
            paths[file.start.load] = file.beside(file.start.load)
        digests = {name: checksum(path) for name, path in paths.items()}

        decks = open_decks(file, loaded.settings.seed if loaded else file.first_seed, loaded)
        setups, wanted = _set_up(file, inputs, decks)
        seen = cache(PackedCards.of)  # data that is not split is its own test part
        for source, framing in sorted(wanted, key=str):
            cards = inputs.data[source, framing] = seen(decks[source], framing)
            about = source.name, source.ink, source.labels, source.rows, decks[source].part, framing
            digests[", ".join(filter(None, about))] = cards.digest()
    return Plan(file, inputs, setups, digests)


def _check_stages(file: RunFile) -> None:
    """Refuse stages that are each in order, but do not fit together."""
    saved = [stage.stem.casefold() for stage in file.stages if isinstance(stage, SaveStage)]
    if twice := [name for name in saved if saved.count(name) > 1 or name == "machine"]:
        raise Mark1Error(f"save: the name {twice[0]!r} is taken by another machine of this run")
    if file.is_sweep and any(isinstance(one, TrainStage) and one.watch for one in file.stages):
        raise Mark1Error("a sweep keeps no history to watch: list values for epochs instead")
    if file.is_sweep and file.start.record:
        raise Mark1Error("record is for one machine: take it out, or the lists and seeds")
    if file.start.record and not any(isinstance(one, TrainStage) for one in file.stages):
        raise Mark1Error("there is nothing to record without a train stage")


def _set_up(file: RunFile, inputs: Inputs, decks: OpenDecks) -> tuple[list[Setup], set[Framed]]:
    """Resolve each combination, and find under which framings each data file is seen."""
    setups: list[Setup] = []
    wanted: set[Framed] = set()
    designs: dict[str, Design] = {}  # some wirings are slow to make
    for combination in file.combinations:
        try:
            with within("[machine]"):
                taught = [decks[source] for source in combination.taught]
                if (key := repr((combination.settings, combination.taught))) not in designs:
                    designs[key] = _design(combination.settings, taught, inputs)
            wanted.update(_rehearse(combination, designs[key], decks, inputs.loaded))
            setups.append(Setup(combination, designs[key]))
        except Mark1Error as error:
            setups.append(Setup(combination, None, str(error)))

    # A grid may have impossible corners, but a value that works nowhere is a slip.
    works = {item for setup in setups if setup.design for item in setup.combination.where.items()}
    slips = [(set(setup.combination.where.items()) - works, setup.problem) for setup in setups]
    for unused, problem in sorted(slips, key=lambda slip: len(slip[0])):
        if problem and (unused or not file.axes):
            raise Mark1Error(problem)
    return setups, wanted


def _design(settings: dict[str, Any], taught: list[Deck], inputs: Inputs) -> Design:
    """Work out a machine's classes and settings from the run file and the decks it learns."""
    if loaded := inputs.loaded:
        if fixed := [name for name in settings if name in (*WIRING, "wiring")]:
            raise Mark1Error(f"{fixed[0]} cannot go with load: a saved machine is already wired")
        (machine := loaded.copy()).change(**settings)
        wiring = RANDOM if loaded.plugboard.random else "as saved"
        return Design(list(loaded.classes), settings, wiring, machine.settings)
    names = [name for deck in taught for name in deck.classes] or ["off", "on"]  # for a bare probe
    classes = as_classes(dict.fromkeys(names))
    given = {name: value for deck in taught for name, value in deck.settings.items()} | settings
    if (wiring := given.pop("wiring", RANDOM)) == RANDOM:
        return Design(classes, given, wiring, presets.choose(len(classes), **given))
    machine = Machine(classes, wiring=inputs.wirings[wiring], **given)
    return Design(classes, given, wiring, machine.settings)


def _rehearse(
    combination: Combination, design: Design, decks: OpenDecks, loaded: Machine | None
) -> Iterator[Framed]:
    """Check the stages in order without a machine, and yield the data files that they will use.

    A file comes with every framing so far, since its cards may have been trained on under any.
    """
    classes, settings = design.classes, design.settings
    framings = {settings.framing, (loaded or design).settings.framing}
    shared = presets.r_unit_count(settings, len(classes)) if settings.source_sets == "shared" else 1
    for number, stage in enumerate(combination.stages, 1):
        with within(f"stage {number}"):
            if isinstance(stage, SettingStage):
                random = design.wiring == RANDOM
                settings = presets.amend(settings, len(classes), random, **stage.settings)
                framings.add(settings.framing)
            if isinstance(stage, ProbeStage) and design.wiring != RANDOM:
                raise Mark1Error("probe sets a machine beside formulas that assume random wiring")
            for showing in showings(stage):
                check_size(showing, decks, settings.a_units * shared)
                for source in showing.sources:
                    with within(source.name):
                        check_known(decks[source].classes, classes)
                    if not is_built_in(source.name):
                        yield from ((source, framing) for framing in framings)
