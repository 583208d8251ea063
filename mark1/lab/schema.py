"""The tables of a run file, and messages that name the key at fault."""

import re
from collections.abc import Iterator
from inspect import cleandoc
from typing import Annotated, Any, Literal, NamedTuple, Self

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field

from mark1 import limits
from mark1.errors import Mark1Error, check_names, validating
from mark1.hardware.presets import EPOCHS
from mark1.hardware.settings import CELLS, SIDE, WIRING, Settings, Share
from mark1.lab.formulas import equal_areas

FAULTS = (
    *("dead_units", "dead_cells", "stuck_motors", "motor_spread", "noise"),
    *("backlash", "asymmetry", "motor_noise", "levels", "meter_noise"),
)
SCORES = ("accuracy", "lamp_accuracy", "matched_accuracy", "no_answer")
CHANCES = ("pa", "pa_formula", "pc", "pc_formula")
SOLVED = ("solvable", "least_travel", "cover")
YES_OR_NO = ("converged", "solvable")
SHARES = (*SCORES, *CHANCES, *YES_OR_NO, "at_stops", "cover")
MEASURED = {
    "test": (*SCORES, "total", "seen"),
    "train": (*SCORES, "total", "passes", "converged", "at_stops", "furthest", "corrections"),
    "probe": CHANCES,
}
NAMED = ("deck", "wiring")  # what [machine] and variants take besides settings: a name or a path
MOVES = ("shift", "rotate")  # keys of stages, which they also take for all stages at once

Names = Annotated[
    list[Annotated[str, Field(min_length=1)]],
    BeforeValidator(lambda given: given if isinstance(given, list) else [given]),
    Field(min_length=1),
]
Prose = Annotated[str, AfterValidator(cleandoc)]  # or Markdown would take an indent for code


def check_settings(settings: dict[str, Any]) -> None:
    """Check the names and types of settings. Their values can be checked only with the classes."""
    check_names(settings, [*Settings.model_fields, *NAMED, *MOVES], "setting")
    for name, value in settings.items():
        if name in NAMED and not (value and isinstance(value, str)):
            raise Mark1Error(f"{name} cannot be {value!r}: it should be a name or a path")
        if isinstance(value, bool) or not isinstance(value, int | float | str):
            raise Mark1Error(f"{name} cannot be {value!r}: it should be a number or a word")


class Source(NamedTuple):
    """A deck as a stage names it. `fresh` asks for its test cards."""

    name: str
    ink: Literal["dark", "light"] | None
    labels: str | None
    rows: str | None
    fresh: bool


class Section(BaseModel):
    """One table of a run file."""

    model_config = ConfigDict(frozen=True, extra="forbid", strict=True, allow_inf_nan=False)

    @classmethod
    def read(cls, table: dict[str, Any]) -> Self:
        """Check a table from the TOML file, and return it as a section."""
        check_names(table, cls.model_fields, "key")
        with validating("key"):
            parsed = cls(**table)
        parsed.check()
        return parsed

    def check(self) -> None:
        """Refuse values that have the right types, but make no sense."""


class Stage(Section):
    """One [[stage]]. Its kind is also the key that says what it does, such as `train`."""

    name: str = Field(min_length=1)

    @property
    def kind(self) -> str:
        return type(self).__name__.removesuffix("Stage").lower()

    @property
    def measures(self) -> tuple[str, ...]:
        """The names of the figures that the stage gives."""
        return MEASURED.get(self.kind, ())


class MeasuredStage(Stage):
    """A stage that gives figures, of which something may be expected."""

    at_least: dict[str, Annotated[float, Field(strict=False)]] = {}  # so that true is 1
    at_most: dict[str, Annotated[float, Field(strict=False)]] = {}

    def check(self) -> None:
        for measure, bound in [*self.at_least.items(), *self.at_most.items()]:
            self.check_measure(measure, bound)

    def check_measure(self, name: str, value: float | None = None) -> None:
        """Refuse a measure that this stage does not give, or a value that it cannot have."""
        if name in SOLVED and name not in self.measures:
            raise Mark1Error(f"{name} needs a train or test stage with solve = true")
        check_names([name], self.measures, "measure")
        if value and name in SHARES and not 0 <= value <= 1:
            raise Mark1Error(f"{name} is a share from 0 to 1, so it cannot be {value:g}")


class ShowingStage(MeasuredStage):
    """A stage that holds cards before the camera."""

    cards: int | None = Field(default=None, ge=1, le=limits.CARDS)
    repeat: int = Field(default=1, ge=1, le=limits.CARDS)
    favour: dict[str, Annotated[int, Field(ge=0, le=limits.CARDS)]] = {}
    shift: int = Field(default=0, ge=0, le=SIDE)
    rotate: float = Field(default=0.0, ge=0, le=180)
    ink: Literal["dark", "light"] | None = None
    labels: str | None = None
    rows: str | None = None
    solve: bool = False

    @property
    def measures(self) -> tuple[str, ...]:
        return super().measures + SOLVED if self.solve else super().measures

    @property
    def sources(self) -> list[Source]:
        fresh = getattr(self, "fresh", False)
        names: list[str] = getattr(self, self.kind)
        return [Source(name, self.ink, self.labels, self.rows, fresh) for name in names]


class TestStage(ShowingStage):
    test: Names
    fresh: bool = True


class TrainStage(ShowingStage):
    train: Names
    epochs: int = Field(default=EPOCHS, ge=0)
    trials: int | None = Field(default=None, ge=0)
    shuffle: bool = True
    watch: Names | None = None

    def check(self) -> None:
        super().check()
        if self.trials is not None and (self.watch or "epochs" in self.model_fields_set):
            raise Mark1Error(
                "trials counts cards, not passes, so it cannot go with epochs or watch"
            )


def showings(stage: Stage) -> Iterator[ShowingStage]:
    """Yield the stage if it shows cards, and then the test that `watch` sets after each pass."""
    if isinstance(stage, ShowingStage):
        yield stage
    if isinstance(stage, TrainStage) and stage.watch:
        own = {"labels", "rows"} if stage.watch == stage.train else set()  # they fit no other data
        shared = stage.model_dump(include={"name", "shift", "rotate", "ink", *own})
        yield TestStage(test=stage.watch, **shared)


class SettingStage(Stage):
    """A stage that gives the machine other settings, which must leave the wiring alone."""

    @property
    def settings(self) -> dict[str, Any]:
        given: dict[str, Any] = getattr(self, self.kind)
        return given

    def check(self) -> None:
        check_names(self.settings, Settings.model_fields, "setting")
        check_settings(self.settings)
        if fixed := [name for name in self.settings if name in WIRING]:
            raise Mark1Error(f"changing {fixed[0]} would rewire the machine: set it in [machine]")


class ChangeStage(SettingStage):
    change: dict[str, Any]


class DamageStage(SettingStage):
    damage: dict[str, Any]

    def check(self) -> None:
        check_names(self.damage, FAULTS, "fault")
        super().check()


class TransferStage(SettingStage):
    """A stage that copies the weights by hand into new hardware, which has these settings."""

    transfer: dict[str, Any]


class ProbeStage(MeasuredStage):
    probe: float = Field(ge=1 / CELLS, le=1 - 1 / CELLS)
    overlap: Share = 0.0

    def check(self) -> None:
        super().check()
        equal_areas(self.probe, self.overlap)


class ZeroStage(Stage):
    zero: Literal[True]


class SaveStage(Stage):
    save: str = Field(max_length=60)

    @property
    def stem(self) -> str:
        return self.save.removesuffix(".mark1")

    def check(self) -> None:
        if not re.fullmatch(r"[\w -]+", self.stem):
            raise Mark1Error(
                f"save cannot be {self.save!r}: it names a file in the results folder, "
                "in letters, digits, spaces, - and _"
            )


STAGES: dict[str, type[Stage]] = {
    "train": TrainStage,
    "test": TestStage,
    "damage": DamageStage,
    "change": ChangeStage,
    "transfer": TransferStage,
    "zero": ZeroStage,
    "probe": ProbeStage,
    "save": SaveStage,
}


class PlotSection(Section):
    """One graph of a sweep's plot. Whatever else varies gets a line for each value."""

    x: str | None = None
    y: Names | None = None
    against: str | None = None
    stages: Names | None = None
    where: dict[str, Any] = {}
    title: str | None = None
    x_label: str | None = None
    map: str | None = None  # a second list, which makes the graph a table of coloured cells
    target: Annotated[list[float], Field(min_length=2, max_length=2)] | None = None

    def check(self) -> None:
        if self.target and not self.map:
            raise Mark1Error("target marks the cells of a map, so it needs map")


class PublishedSection(Section):
    """Somebody's result, and which of the sweep's figures to set beside it."""

    claim: str
    source: str
    value: float | None = None
    mark: Literal["level", "point", "none"] = "level"
    label: str = "published"
    stage: str
    measure: str = "accuracy"
    where: dict[str, Any] = {}


class Document(Section):
    """The top of a run file."""

    title: str | None = None
    about: Prose = ""
    notes: Prose = ""
    machine: dict[str, Any] = {}
    variant: dict[str, dict[str, Any]] = {}
    stage: list[dict[str, Any]] = []
    plot: list[dict[str, Any]] = []
    published: list[dict[str, Any]] = []


class MachineSection(Section):
    """The keys of [machine] that are not settings."""

    record: int | None = Field(default=None, ge=1)
    validation: float | None = Field(default=None, gt=0, lt=1)
    load: str | None = Field(default=None, min_length=1)
    seeds: int | None = Field(default=None, ge=1, le=limits.SWEEP_POINTS)
