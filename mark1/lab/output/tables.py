"""A sweep's rows, gathered over the seeds into the graphs of its plot and its tables."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from statistics import median
from typing import Any, cast

import numpy as np

from mark1.errors import Mark1Error, check_names, within
from mark1.lab.output import wording
from mark1.lab.results import Comparison, LineSummary, PlotSummary, Row, Spread, Value, Where
from mark1.lab.runfile import Axis, RunFile, choices
from mark1.lab.schema import MeasuredStage, PlotSection, PublishedSection

MOST_GRAPHS = 12


def spread_of(values: list[float]) -> Spread | None:
    """Summarise the seeds' figures by their mean and their 10th and 90th percentiles."""
    if not values:
        return None
    low, high = np.percentile(values, [10, 90]).tolist()
    return Spread(mean=float(np.mean(values)), low=low, high=high, seeds=len(values))


@dataclass(frozen=True)
class Series:
    """One line of a graph, which is also one column of its table."""

    label: str
    stage: str
    measure: str
    where: Where  # the values that set it apart from the graph's other lines
    values: list[list[float]]  # for each x, one for each seed
    formula: list[float | None]  # for each x, what theory predicts; empty if there is no theory

    @property
    def spreads(self) -> list[Spread | None]:
        return [spread_of(values) for values in self.values]

    def as_json(self) -> LineSummary:
        line = LineSummary(
            label=self.label,
            stage=self.stage,
            measure=self.measure,
            where=self.where,
            spreads=self.spreads,
        )
        return {**line, "formula": self.formula} if self.formula else line

    def cells(self, spread: bool) -> list[str]:
        """Write the figure at each x, with its formula if it has one, or else its `spread`."""
        means = [wording.figure(self.measure, one and one["mean"]) for one in self.spreads]
        if self.formula:
            predicted = (wording.figure(self.measure, value) for value in self.formula)
            return [f"{mean} / {theory}" for mean, theory in zip(means, predicted, strict=True)]
        return [wording.spread(self.measure, one) for one in self.spreads] if spread else means


@dataclass(frozen=True)
class Graph:
    """One panel of a sweep's plot, which is also one table of its report."""

    title: str
    x: str | None
    xs: list[Value]
    lines: list[Series]
    published: list[PublishedSection]
    cards: str  # how many cards each figure was measured on, in words
    plot: PlotSection

    @property
    def x_label(self) -> str:
        return self.plot.x_label or self.x or ""

    @property
    def y_label(self) -> str:
        names = {line.measure for line in self.lines}
        return wording.scale(names.pop()) if len(names) > 1 else wording.MEASURES[names.pop()]

    @property
    def heading(self) -> str:
        theory = ", counted / by formula" if any(line.formula for line in self.lines) else ""
        return f"{self.title}: {self.y_label}{theory}{self.cards}"

    def table(self, spread: bool = True) -> list[list[str]]:
        """Return a row of headings, and then a row for each x."""
        columns = [line.cells(spread) for line in self.lines]
        heading = [self.x_label, *(line.label for line in self.lines)]
        return [heading, *map(list, zip(map(wording.value, self.xs), *columns, strict=True))]

    def as_json(self) -> PlotSummary:
        lines = [line.as_json() for line in self.lines]
        return PlotSummary(
            title=self.title, x=self.x, map=self.plot.map, values=self.xs, lines=lines
        )


class Figures:
    """A sweep's rows, sorted so that the seeds' figures at any point are quick to look up."""

    def __init__(self, file: RunFile, rows: list[Row]) -> None:
        self._axes, self._rows = file.axes, defaultdict[object, list[Row]](list)
        for row in rows:
            self._rows[row.get("stage"), self._point(row)].append(row)

    def at(self, stage: str, measure: str, where: Where) -> list[float]:
        """Return each seed's figure. A list that `where` does not name is at its first value."""
        found = (row.get(measure) for row in self._rows[stage, self._point(where)])
        return [float(figure) for figure in found if figure is not None]

    def _point(self, values: Row | Where) -> object:
        return tuple(values.get(axis.name, axis.values[0]) for axis in self._axes)


def check(file: RunFile) -> None:
    """Refuse a [[plot]] or [[published]] that speaks of something that the sweep will not have."""
    if not file.is_sweep:
        if file.plots or file.published:
            raise Mark1Error("[[plot]] and [[published]] need a sweep: list values, or give seeds")
        return
    if not _measured(file):
        raise Mark1Error("a sweep needs a stage that measures something: train, test or probe")
    for number, plot in enumerate(file.plots, 1):
        with within(f"plot {number}"):
            plotted = [name for name in (plot.x, plot.map) if name]
            check_names(plotted, (axis.name for axis in file.axes), "list called")
            if plot.x in plot.where:
                raise Mark1Error(f"{plot.x} is the x, so where cannot hold it still")
            measures = dict.fromkeys([*(plot.y or []), *filter(None, [plot.against])])
            _check_choice(file, plot.stages or _usual_stages(file), measures, plot.where)
            for axis in (axis for axis in file.axes if axis.variant):
                variant = plot.where.get("variant")
                if not variant or (axis.name in plotted and variant != axis.variant):
                    raise Mark1Error(
                        f"{axis.name} is a list of one variant, so a plot needs "
                        f'such a choice as where = {{ variant = "{axis.variant}" }}'
                    )
            lines = _graph(file, plot, Figures(file, [])).lines if plot.map else []
            labels = {(line.stage, line.measure, *line.where) for line in lines}
            if lines and labels != {(lines[0].stage, lines[0].measure, plot.map)}:
                raise Mark1Error(
                    f"a map has a row for each {plot.map}: give it one stage, one y and another "
                    "list as x, and hold any other list still with where"
                )
    for number, result in enumerate(file.published, 1):
        with within(f"published {number}"):
            _check_choice(file, [result.stage], {result.measure: result.value}, result.where)
            if loose := _free(file, result.stage, result.where):
                raise Mark1Error(f"where needs a value for {loose[0].name}")


def arrange(file: RunFile, figures: Figures) -> list[Graph]:
    """Gather the figures into the graphs that the file asks for, or else into the usual ones."""
    starts: list[Where] = [{}]
    if any(axis.variant for axis in file.axes):
        starts = [{"variant": name} for name in file.document.variant]
    plots = file.plots or [
        plot
        for stage, where in product(_usual_stages(file), starts)
        for plot in _usual_plots(file, stage, where)
    ]
    return [_graph(file, part, figures) for plot in plots for part in _by_scale(plot)]


def _by_scale(plot: PlotSection) -> list[PlotSection]:
    """Split a plot so that shares, passes and positions each get a graph of their own."""
    groups = defaultdict(list)
    for measure in plot.y or []:
        groups[wording.scale(measure)].append(measure)
    return [plot.model_copy(update={"y": group}) for group in groups.values()] or [plot]


def comparisons(file: RunFile, figures: Figures) -> Iterator[Comparison]:
    """Yield each published result with the simulated figure beside it."""
    for one in file.published:
        ours = spread_of(figures.at(one.stage, one.measure, one.where))
        yield cast(Comparison, one.model_dump(exclude={"mark", "label"}) | {"ours": ours})


def _measured(file: RunFile) -> dict[str, MeasuredStage]:
    return {stage.name: stage for stage in file.stages if isinstance(stage, MeasuredStage)}


def _usual_stages(file: RunFile) -> list[str]:
    """Return the stages to plot if none is named: the tests and probes, or else the trainings."""
    stages = _measured(file)
    return [name for name, stage in stages.items() if stage.kind != "train"] or [*stages]


def _usual_plots(file: RunFile, stage: str, held: Where) -> list[PlotSection]:
    """Plot one list along x and one as lines. The others get graphs, while there is room."""
    x = _x_axis(file, PlotSection(where=held), [stage])
    others = [axis for axis in _free(file, stage, held) if axis is not x]
    wheres = [held]
    for axis in sorted(others, key=lambda axis: len(axis.values))[:-1]:
        if len(wheres) * len(axis.values) * len(_usual_stages(file)) <= MOST_GRAPHS:
            wheres = [where | {axis.name: value} for where in wheres for value in axis.values]
    return [
        PlotSection(
            stages=[stage], where=where, title=f"{stage}: {wording.where(where)}" if where else None
        )
        for where in wheres
    ]


def _free(file: RunFile, stage: str, held: Where) -> list[Axis]:
    """Return the lists that are not `held` and can affect a stage: none after it, for example."""
    place = [one.name for one in file.stages].index(stage)
    return [
        axis
        for axis in file.axes
        if axis.stage <= place and axis.name not in held and axis.applies_to(held.get("variant"))
    ]


def _check_choice(file: RunFile, stages: list[str], measures: dict[str, Any], where: Where) -> None:
    """Refuse stages, measures or values of lists that the sweep does not have."""
    axes = {axis.name: axis.values for axis in file.axes}
    check_names(stages, _measured(file), "measuring stage")
    for stage, measure in product(stages, measures.items()):
        _measured(file)[stage].check_measure(*measure)
    check_names(where, axes, "list called")
    for name, value in where.items():
        if value not in axes[name]:
            raise Mark1Error(f"where has {name} = {value!r}, which is not one of {axes[name]}")


def _graph(file: RunFile, plot: PlotSection, figures: Figures) -> Graph:
    """Make one graph, with a line for each stage, measure and value of the lists left free."""
    stages = plot.stages or _usual_stages(file)
    x = _x_axis(file, plot, stages)
    along: list[Where] = [{x.name: value} for value in x.values] if x else [{}]
    lines, totals, seen = [], list[float](), list[float]()
    for stage in stages:
        free = [axis for axis in _free(file, stage, plot.where) if axis is not x]
        measures = plot.y or [_measured(file)[stage].measures[0]]
        for where, measure in product(choices(free), measures):
            points = [plot.where | where | place for place in along]
            values = [figures.at(stage, measure, point) for point in points]
            theory, formula = plot.against or f"{measure}_formula", []
            if theory in wording.MEASURES and wording.scale(theory) == wording.scale(measure):
                exact = (figures.at(stage, theory, point) for point in points)
                formula = [median(seeds) if seeds else None for seeds in exact]
            parts = [
                stage if len(stages) > 1 else "",
                wording.where(where),
                wording.MEASURES[measure] if len(measures) > 1 else "",
            ]
            label = ", ".join(filter(None, parts)) or wording.MEASURES[measure]
            lines.append(Series(label, stage, measure, where, values, formula))
            for point in points:
                totals += figures.at(stage, "total", point)
                seen += figures.at(stage, "seen", point)
    return Graph(
        title=plot.title or ", ".join(stages),
        x=x.name if x else None,
        xs=x.values if x else ["all seeds"],
        lines=lines,
        published=[one for one in file.published if any(_is_on(one, plot, ln) for ln in lines)],
        cards=wording.cards_scored([_measured(file)[stage] for stage in stages], totals, seen),
        plot=plot,
    )


def _x_axis(file: RunFile, plot: PlotSection, stages: list[str]) -> Axis | None:
    """Choose the list to plot along: the one asked for, or the longest, with numbers preferred."""
    if plot.x:
        return next(axis for axis in file.axes if axis.name == plot.x)
    free = [axis for stage in stages for axis in _free(file, stage, plot.where)]
    return max(
        (axis for axis in free if axis.name != plot.map),
        key=lambda axis: (not isinstance(axis.values[0], str | bool), len(axis.values)),
        default=None,
    )


def _is_on(result: PublishedSection, plot: PlotSection, line: Series) -> bool:
    """Tell whether a published result belongs on the graph that has this line."""
    same = (result.stage, result.measure) == (line.stage, line.measure)
    return same and all(result.where.get(name, at) == at for name, at in plot.where.items())
