"""Reading a run file. A list where one value belongs becomes an axis of a sweep."""

import math
import os
import re
import tomllib
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from mark1 import limits
from mark1.errors import Mark1Error, check_names, printable, within
from mark1.files import StrPath
from mark1.hardware.settings import WIRING, Settings
from mark1.lab import schema
from mark1.lab.results import Value, Where
from mark1.lab.schema import (
    STAGES,
    Document,
    MachineSection,
    PlotSection,
    PublishedSection,
    ShowingStage,
    Source,
    Stage,
    TrainStage,
)

SWEPT_KEYS = (
    *("epochs", "trials", "shuffle", "cards", "repeat"),
    *("shift", "rotate", "probe", "overlap"),
)
_MACHINE_KEYS = (*Settings.model_fields, *MachineSection.model_fields, *schema.NAMED)
MACHINE = -1  # the place of [machine] among the stages

Kind = TypeVar("Kind", bound=schema.Section)


class Axis(NamedTuple):
    """A list of values in a run file, each of which the sweep tries."""

    name: str
    values: list[Value]
    stage: int
    keys: tuple[str, ...]  # where its values go in the table
    variant: str | None = None  # the only variant that has this list, if it stands in one

    def applies_to(self, variant: object) -> bool:
        return self.variant in (None, variant)


def choices(axes: list[Axis]) -> Iterator[Where]:
    """Yield every way to choose one value from each list."""
    names = [axis.name for axis in axes]
    for values in product(*(axis.values for axis in axes)):
        yield dict(zip(names, values, strict=True))


class Combination(NamedTuple):
    """The run that one value of each axis makes."""

    where: Where
    settings: dict[str, Any]
    stages: tuple[Stage, ...]

    @property
    def taught(self) -> list[Source]:
        """The decks that a new machine is built for: those it learns, or else those it is shown."""
        shown = [stage for stage in self.stages if isinstance(stage, ShowingStage)]
        trained = [stage for stage in shown if isinstance(stage, TrainStage)]
        return [source for stage in trained or shown for source in stage.sources]


@dataclass(frozen=True)
class RunFile:
    """A run file that has been read, with its lists worked out into combinations."""

    path: Path
    text: str
    document: Document
    start: MachineSection
    seeds: list[int] | None  # None where the file does not sweep them
    axes: list[Axis]
    combinations: list[Combination]
    plots: list[PlotSection]
    published: list[PublishedSection]

    @property
    def title(self) -> str:
        stem = os.fsencode(self.path.stem).decode(errors="replace")
        return self.document.title or printable(stem)

    @property
    def is_sweep(self) -> bool:
        return bool(self.axes or self.seeds)

    @property
    def stages(self) -> tuple[Stage, ...]:
        """The first combination's stages. Their names and kinds are the same in all."""
        return self.combinations[0].stages

    @property
    def first_seed(self) -> int:
        return self.seeds[0] if self.seeds else self.combinations[0].settings.get("seed", 0)

    def beside(self, path: str) -> Path:
        """Return where a path that is written in the file leads."""
        return self.path.parent / os.path.expanduser(path)  # noqa: PTH111, since Path's can raise


def read(path: StrPath, seeds: int | None = None) -> RunFile:
    """Read and check a run file. `seeds` replaces the number that it gives."""
    with within(path):
        text = _text(Path(path))
        document = _document(text)
        with within("[machine]"):
            settings = document.machine | ({} if seeds is None else {"seeds": seeds})
            if seeds is not None and isinstance(listed := settings.get("seed"), list):
                settings["seed"] = _values("seed", listed)[0]
            start = MachineSection.read(
                {k: settings.pop(k) for k in MachineSection.model_fields if k in settings}
            )
            check_names(settings, [*_MACHINE_KEYS, *schema.MOVES], "setting")
            swept_seeds = _seeds(settings, start)
        tables = _named(document.stage)
        axes = _axes(settings, document.variant, tables)
        points = _count(axes, document.variant) * len(swept_seeds or [0])
        if points > limits.SWEEP_POINTS:
            raise Mark1Error(f"{points:,} points are past the limit of {limits.SWEEP_POINTS:,}")
        combinations = _combinations(settings, document.variant, tables, axes)
        plots = _sections("plot", PlotSection, document.plot)
        published = _sections("published", PublishedSection, document.published)
    return RunFile(
        Path(path), text, document, start, swept_seeds, axes, combinations, plots, published
    )


def _text(path: Path) -> str:
    """Read the file as UTF-8 text, unless it is too large."""
    try:
        with path.open(encoding="utf-8-sig") as file:
            text = file.read(limits.RUN_FILE_BYTES + 1)
    except OSError as error:
        cause = "it is a directory" if os.path.isdir(path) else error.strerror  # noqa: PTH112
        raise Mark1Error(f"cannot read it: {cause}") from None
    except UnicodeDecodeError:
        raise Mark1Error("it is not UTF-8 text: a run file is TOML, saved as UTF-8") from None
    if len(text) > limits.RUN_FILE_BYTES:
        raise Mark1Error(f"it is past a run file's limit of {limits.RUN_FILE_BYTES:,} bytes")
    return text


def _document(text: str) -> Document:
    """Parse the TOML, and point out keys that stand in the wrong place."""
    try:
        top = _printable(tomllib.loads(text))
    except RecursionError:
        raise Mark1Error("its brackets are nested too deeply") from None
    except ValueError as error:
        raise Mark1Error(f"it is not valid TOML: {error}{_culprit(text, str(error))}") from None
    for key, value in top.items():
        if key in _MACHINE_KEYS:
            raise Mark1Error(f"{key} belongs under [machine]")
        if key in STAGES:
            raise Mark1Error(f"{key} belongs under a [[stage]], as {key} = ...")
        if key == "sweep":
            raise Mark1Error("there is no [sweep]: list a setting's values where it stands")
        if key in ("stage", "plot", "published") and isinstance(value, dict):
            raise Mark1Error(f"[{key}] needs double brackets: [[{key}]]")
    document = Document.read(top)
    if not document.stage:
        raise Mark1Error('it has no stages: add [[stage]] and, under it, train = "letters:AEOX"')
    return document


def _printable(value: Any) -> Any:
    """Escape the control characters in every key and text, since all of them may be shown."""
    if isinstance(value, dict):
        return {printable(key): _printable(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_printable(item) for item in value]
    return printable(value, keep="\n\t") if isinstance(value, str) else value


def _culprit(text: str, complaint: str) -> str:
    """Quote the line that TOML could not read, and suggest the likely mistake."""
    number = re.search(r"at line (\d+)", complaint)
    line = text.split("\n")[int(number[1]) - 1 if number else -1].strip()[:100]
    slips = {
        r"[\u2018\u2019\u201c\u201d]": "use straight quotation marks",
        r"\\": "write paths with / or in 'single quotes'",
        r"= *(True|False)": "write true and false in small letters",
        r"= *\[? *[A-Za-z]": "put words in quotation marks",
        r"= *(\.\d|\d+,\d|[\d.]+ *%)": "write a fraction as 0.5",
    }
    hint = next((f"; {advice}" for slip, advice in slips.items() if re.search(slip, line)), "")
    return f" in {line!r}{hint}" if line else ""


def _seeds(settings: dict[str, Any], start: MachineSection) -> list[int] | None:
    """Take the seeds out of `settings`, if there are several."""
    listed = isinstance(settings.get("seed"), list)
    given = _values("seed", settings["seed"]) if listed else [settings.get("seed", 0)]
    for seed in given:
        if type(seed) is not int or not 0 <= seed < 2**62:
            raise Mark1Error(f"seed cannot be {seed!r}: it should be a whole number, 0 or more")
    if not (listed or start.seeds):
        return None
    if start.load or (listed and start.seeds):
        other = "load, since a saved machine keeps its own" if start.load else "a list for seed"
        raise Mark1Error(f"seeds cannot go with {other}")
    settings.pop("seed", None)
    return given if listed else [given[0] + more for more in range(start.seeds or 1)]


def _named(tables: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """Give each stage a name of its own: train, test, test-2 and so on."""
    named, seen = [], Counter[str]()
    for number, table in enumerate(tables, 1):
        with within(f"stage {number}"):
            kind = _kind(table)
        seen[kind] += 1
        named.append({"name": kind if seen[kind] == 1 else f"{kind}-{seen[kind]}"} | table)
    for name, times in Counter(str(table["name"]) for table in named).items():
        if times > 1:
            raise Mark1Error(f"two stages have the name {name!r}")
    return named


def _kind(table: dict[str, Any]) -> str:
    """Return the one key of a stage that says what it does."""
    kinds = [key for key in table if key in STAGES]
    if not kinds:
        others = {key for stage in STAGES.values() for key in stage.model_fields}
        check_names([key for key in table if key not in others], STAGES, "key")
        raise Mark1Error(f"it needs one of the keys {', '.join(STAGES)}")
    if len(kinds) > 1:
        raise Mark1Error(f"it has both {kinds[0]} and {kinds[1]}: give each its own [[stage]]")
    if misplaced := [key for key in table if key in _MACHINE_KEYS]:
        fixed = misplaced[0] in WIRING or misplaced[0] not in Settings.model_fields
        also = "" if fixed else ", or in a [[stage]] of its own, as change = { ... }"
        raise Mark1Error(f"{misplaced[0]} belongs under [machine]{also}")
    return kinds[0]


def _axes(
    settings: dict[str, Any], variants: dict[str, dict[str, Any]], tables: list[dict[str, Any]]
) -> list[Axis]:
    """Find the lists. Each is named by its key, and also by its place if that key has several."""
    found = [Axis(key, value, MACHINE, (key,)) for key, value in settings.items()]
    for variant, own in variants.items():
        found += [Axis(key, value, MACHINE, (key,), variant) for key, value in own.items()]
    for stage, table in enumerate(tables):
        for key, value in table.items():
            if key in SWEPT_KEYS:
                found.append(Axis(key, value, stage, (key,)))
            elif key in ("change", "damage", "transfer") and isinstance(value, dict):
                found += [Axis(inner, item, stage, (key, inner)) for inner, item in value.items()]
    found = [axis for axis in found if isinstance(axis.values, list)]
    uses = Counter(axis.name for axis in found)
    axes = [Axis("variant", list(variants), MACHINE, ())] if variants else []
    for axis in found:
        place = axis.variant if axis.stage == MACHINE else tables[axis.stage]["name"]
        name = f"{place}.{axis.name}" if place and uses[axis.name] > 1 else axis.name
        axes.append(axis._replace(name=name, values=_values(name, axis.values)))
    return axes


def _count(axes: list[Axis], variants: Iterable[str]) -> int:
    """Count the combinations without making them."""
    total = 0
    for variant in variants or [""]:
        own = [axis for axis in axes if axis.keys and axis.applies_to(variant)]
        total += math.prod([len(axis.values) for axis in own])
    return total


def _values(name: str, values: list[Any]) -> list[Any]:
    if not values or not all(isinstance(value, int | float | str) for value in values):
        raise Mark1Error(f"{name} cannot be {values!r}: list one or more numbers or words")
    if len(set(values)) < len(values):
        raise Mark1Error(f"{name} lists {Counter(values).most_common(1)[0][0]!r} twice")
    return values


def _versions(
    table: dict[str, Any], stage: int, axes: list[Axis], variant: str | None = None
) -> Iterator[tuple[Where, dict[str, Any]]]:
    """Yield the table with one value in the place of each of its lists, in every combination."""
    own = [axis for axis in axes if (axis.stage, axis.variant) == (stage, variant) and axis.keys]
    for where in choices(own):
        version = dict(table)
        for axis in own:
            key, *inner = axis.keys
            value = where[axis.name]
            version[key] = version[key] | {inner[0]: value} if inner else value
        yield where, version


def _combinations(
    settings: dict[str, Any],
    variants: dict[str, dict[str, Any]],
    tables: list[dict[str, Any]],
    axes: list[Axis],
) -> list[Combination]:
    """Return every combination of a variant, the machine's lists and the stages' lists."""
    with within("[machine]"):
        combinations = [Combination(*version, ()) for version in _versions(settings, MACHINE, axes)]
        for combination in combinations:
            schema.check_settings(combination.settings)
    varied = []
    for name, table in variants.items():
        with within(f"variant {name!r}"):
            if swept := [key for key in table if key in combinations[0].where or key == "seed"]:
                raise Mark1Error(f"{swept[0]} can only be varied under [machine]")
            for where, own in _versions(table, MACHINE, axes, name):
                schema.check_settings(own)
                varied += [
                    Combination({"variant": name} | one.where | where, one.settings | own, ())
                    for one in combinations
                ]
    combinations = varied or combinations
    staged, known = [], {}
    for one in combinations:
        shared = {
            key: one.settings.pop(key) for key in ("deck", *schema.MOVES) if key in one.settings
        }
        if repr(shared) not in known:
            known[repr(shared)] = _stages(tables, axes, **shared)
        staged += [
            Combination(one.where | where, one.settings, stages)
            for where, stages in known[repr(shared)]
        ]
    return staged


def _stages(
    tables: list[dict[str, Any]], axes: list[Axis], deck: str | None = None, **moves: float
) -> list[tuple[Where, tuple[Stage, ...]]]:
    """Return the stages in every combination.

    `deck` goes wherever `true` stands for data, and `moves` into each stage that shows cards.
    """
    found: list[tuple[Where, tuple[Stage, ...]]] = [({}, ())]
    wanted = [[key for key in ("train", "test", "watch") if one.get(key) is True] for one in tables]
    if deck and not any(wanted):
        raise Mark1Error("no stage shows the deck under [machine]: write train = true in one")
    for number, (table, keys) in enumerate(zip(tables, wanted, strict=True)):
        with within(f"stage {number + 1}"):
            if keys and not deck:
                raise Mark1Error(f'{keys[0]} = true needs deck = "..." under [machine]')
            kind, filled = STAGES[_kind(table)], table | dict.fromkeys(keys, deck)
            if issubclass(kind, ShowingStage):
                filled = moves | filled
            versions = [(where, kind.read(one)) for where, one in _versions(filled, number, axes)]
        found = [(at | more, (*so_far, one)) for at, so_far in found for more, one in versions]
    return found


def _sections(key: str, kind: type[Kind], tables: list[dict[str, Any]]) -> list[Kind]:
    parsed = []
    for number, table in enumerate(tables, 1):
        with within(f"{key} {number}"):
            parsed.append(kind.read(table))
    return parsed
