"""The types of a run's results. The summaries are what results.json holds."""

from typing import Literal, NotRequired, TypedDict, final

Value = str | int | float | bool
Where = dict[str, Value]  # a value for each of some lists of a sweep
Measures = dict[str, float | None]
Row = dict[str, Value | None]  # of a CSV, by column


class Verdict(TypedDict):
    """Whether an expectation was met; in a sweep, at which point."""

    stage: str
    measure: str
    rule: str
    bound: float
    value: float | None
    met: bool
    point: NotRequired[int]
    where: NotRequired[Where]
    seed: NotRequired[int]


class Spread(TypedDict):
    """One figure over the seeds. `low` and `high` are the 10th and 90th percentiles."""

    mean: float
    low: float
    high: float
    seeds: int


class Comparison(TypedDict):
    """A published result, with ours beside it."""

    claim: str
    source: str
    value: float | None
    stage: str
    measure: str
    where: Where
    ours: Spread | None


class LineSummary(TypedDict):
    label: str
    stage: str
    measure: str
    where: Where
    spreads: list[Spread | None]  # for each x
    formula: NotRequired[list[float | None]]


class PlotSummary(TypedDict):
    title: str
    x: str | None
    map: str | None
    values: list[Value]
    lines: list[LineSummary]


class Summary(TypedDict):
    title: str
    status: Literal["done", "interrupted"]
    passed: bool


@final
class RunSummary(Summary):
    stages: list[Row]
    expectations: list[Verdict]
    obstacles: list[str]


@final
class SweepSummary(Summary):
    points: int
    seeds: int
    failed: list[Row]
    unmet: list[Verdict]
    published: list[Comparison]
    plots: list[PlotSummary]
