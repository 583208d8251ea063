"""The laboratory's plots: a sweep with its spread, learning curves, and the potentiometers."""

import math
from collections.abc import Sequence
from itertools import cycle
from textwrap import TextWrapper
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, NullLocator, PercentFormatter
from numpy.typing import NDArray

from mark1 import plots
from mark1.lab.output import wording
from mark1.lab.output.samples import evenly
from mark1.lab.output.tables import MOST_GRAPHS, Graph, Series
from mark1.lab.schema import SHARES, YES_OR_NO, PublishedSection
from mark1.lab.stages import StageOutcome, StageRunner
from mark1.machine.machine import Machine
from mark1.plots import figures

DASHES = ("-", "--", ":", "-.")
MOST_LINES = len(plots.SERIES) * len(DASHES)
MOST_PATHS = 40
SIZES = {1: (7.2, 3.7), 2: (10, 3.7), 3: (11, 2.8)}  # by columns: inches across, and for each row
DASHED: dict[str, Any] = {"color": plots.INK, "linewidth": 1, "linestyle": (0, (4, 3))}

Keys = dict[str, Any]  # a legend: each label's artist


def sweep(title: str, graphs: Sequence[Graph], caption: str) -> Figure:
    """Draw a sweep's graphs in a grid, over a caption."""
    shown = graphs[:MOST_GRAPHS]
    curves = [graph for graph in shown if not graph.plot.map]
    columns = 2 if len(shown) == 4 else min(len(shown), 3)
    rows, (width, row_height) = math.ceil(len(shown) / columns), SIZES[columns]
    labels = {tuple(line.label for line in graph.lines[:MOST_LINES]) for graph in curves}
    legend = math.ceil(max(map(len, labels), default=0) / 3)  # in lines of text
    height = row_height * rows + 0.6 + 0.2 * legend * (rows if len(labels) > 1 else 1)
    with plots.figure(width, height) as figure:
        figure.suptitle(title)
        if any(line.formula for graph in shown for line in graph.lines):
            caption += " Large dots are counted, and thin lines are formulas."
        if any(graph.plot.target for graph in shown):
            caption += (
                " Pale amber cells meet their map's target, and strong ones meet every target."
            )
        if len(shown) < len(graphs) or any(len(graph.lines) > MOST_LINES for graph in curves):
            caption += "\nThere is not room for every line: see the tables."
        figure.supxlabel(caption, fontsize=9, color=plots.GREY)
        body = figure.add_subfigure(figure.add_gridspec()[0])
        legends: dict[Axes, Keys] = {}
        for place, graph in enumerate(shown, 1):
            axes = body.add_subplot(rows, columns, place)
            if graph.plot.map:
                _draw_map(axes, graph, graphs)
            else:
                legends[axes] = _draw(axes, graph)
        _share_scales(list(legends))
        if len(labels) == 1:
            _legend(body, next(iter(legends.values())), width, loc="outside lower center")
        else:
            for axes, keys in legends.items():
                place_below = {"loc": "upper center", "bbox_to_anchor": (0.5, -0.15)}
                _legend(axes, keys, 9 / max(columns, 2), **place_below)
    return figure


def _share_scales(grid: list[Axes]) -> None:
    """Give graphs of one measure the same y-axis. It is logarithmic if the figures range widely."""
    for label in {axes.get_ylabel() for axes in grid}:
        alike = [axes for axes in grid if axes.get_ylabel() == label]
        least, most = min(one.dataLim.y0 for one in alike), max(one.dataLim.y1 for one in alike)
        is_percent = isinstance(alike[0].yaxis.get_major_formatter(), PercentFormatter)
        if 0 < 20 * least < most and not is_percent:
            for axes in alike:
                axes.set_yscale("log")
                axes.yaxis.set_major_locator(LogLocator(subs=(1, 2, 5), numticks=12))
                plots.plain_numbers(axes.yaxis)
        lows, highs = zip(*(axes.get_ylim() for axes in alike), strict=True)
        for axes in alike:
            axes.set_ylim(min(lows), max(highs))


def _draw_map(axes: Axes, graph: Graph, graphs: Sequence[Graph]) -> None:
    """Draw a cell for each x and each line, with its mean written in it."""
    means, fits = _means(graph), _fits(graph)
    related = [
        one
        for one in graphs
        if one.plot.target and (one.x, one.plot.map) == (graph.x, graph.plot.map)
    ]
    fits_all = fits & np.all([_fits(one) for one in related], axis=0)
    measure = graph.lines[0].measure
    shades = means if measure in SHARES else means / (np.nanmax(means, initial=0) or 1)
    colours = plots.SIGNED(0.5 - 0.22 * np.nan_to_num(shades))
    colours[fits], colours[fits_all] = to_rgba(plots.PALE_AMBER), to_rgba(plots.AMBER)
    axes.pcolormesh(colours, edgecolors=plots.PAPER, linewidth=1.5)
    for (row, column), mean in np.ndenumerate(means):
        text = f"{100 * mean:.0f}" if measure in SHARES else wording.figure(measure, mean)
        look: Any = {"ha": "center", "va": "center", "size": 9}
        look["weight"] = "bold" if fits[row, column] else "normal"
        axes.text(column + 0.5, row + 0.5, "" if np.isnan(mean) else text, **look)
    rows = [value for line in graph.lines for value in line.where.values()]
    axes.set_xticks(np.arange(len(graph.xs)) + 0.5, map(wording.value, graph.xs))
    axes.set_yticks(np.arange(len(rows)) + 0.5, map(wording.value, rows))
    axes.set(
        title=f"{graph.title} (%)" if measure in SHARES else graph.title,
        xlabel=graph.x_label,
        ylabel=str(graph.plot.map).replace("_", " ").capitalize(),
    )
    axes.spines[:].set_visible(False)
    axes.tick_params(length=0)


def _means(graph: Graph) -> NDArray[np.float64]:
    """Return the mean over the seeds, with a row for each line and a column for each x."""
    return np.array([_curves(line)[0] for line in graph.lines])


def _fits(graph: Graph) -> NDArray[np.bool_]:
    """Tell which cells of a map lie within its target."""
    low, high = graph.plot.target or (np.inf, np.inf)
    means = _means(graph)
    return (low <= means) & (means <= high)


def _legend(owner: Any, keys: Keys, inches: float, **place: Any) -> None:
    """Add a legend in as many columns as fit into so many `inches`. One line needs none."""
    if len(keys) > 1:
        fit = max(1, int(13.5 * inches / (max(map(len, keys)) + 7)))
        columns = math.ceil(len(keys) / math.ceil(len(keys) / fit))
        owner.legend(keys.values(), keys, ncols=columns, **place)


def _is_numeric(graph: Graph) -> bool:
    return not isinstance(graph.xs[0], str | bool)


def _draw(axes: Axes, graph: Graph) -> Keys:
    """Draw a graph's lines, or dots if its x is words, and return the keys for a legend."""
    numeric, lines, keys = _is_numeric(graph), graph.lines[:MOST_LINES], {}
    xs = np.array(graph.xs, float) if numeric else np.arange(len(graph.xs), dtype=float)
    for number, line in enumerate(lines):
        dash, colour = divmod(number, len(plots.SERIES))
        look: dict[str, Any] = {"color": plots.SERIES[colour], "linestyle": DASHES[dash]}
        theory = np.array(line.formula or [None] * len(xs), float)
        if not numeric:
            places = xs + (number - (len(lines) - 1) / 2) * 0.6 / len(lines)
            _seeds(axes, places, line, look["color"], 0.1 / len(lines))
            axes.plot(places, theory, "_", color=look["color"], markersize=20)
            keys[line.label] = _dots(axes, places, line, look)
        elif line.formula:
            axes.plot(np.sort(xs), theory[np.argsort(xs)], linewidth=1.1, **look)
            keys[line.label] = _dots(axes, xs, line, look)
        else:
            keys[line.label] = _band(axes, xs, line, look)
    _scale(axes, graph, xs)
    _published(axes, graph, xs)
    return keys


def _curves(line: Series) -> Any:
    """Return the mean, low and high at each x. A yes-or-no measure has only its mean."""
    keys = ["mean"] * 3 if line.measure in YES_OR_NO else ["mean", "low", "high"]
    spreads: list[Any] = line.spreads
    return np.array([[one[key] if one else np.nan for one in spreads] for key in keys])


def _band(axes: Axes, xs: Any, line: Series, look: dict[str, Any]) -> Any:
    """Draw the mean as a line, in a band for the middle 80% of the seeds."""
    order = np.argsort(xs)
    mean, low, high = _curves(line)[:, order]
    axes.fill_between(xs[order], low, high, color=look["color"], alpha=0.15, linewidth=0)
    return axes.plot(xs[order], mean, marker="o" if len(xs) <= 30 else "", ms=3.5, **look)[0]


def _dots(axes: Axes, xs: Any, line: Series, look: dict[str, Any]) -> Any:
    """Draw each mean as a dot, on a bar for the middle 80% of the seeds."""
    mean, low, high = _curves(line)
    axes.vlines(xs, low, high, color=look["color"], linewidth=1.5, zorder=3)
    return axes.plot(xs, mean, "o", color=look["color"], mec=plots.PAPER, markersize=7, zorder=4)[0]


def _seeds(axes: Axes, xs: Any, line: Series, colour: str, reach: float) -> None:
    """Draw each seed's own figure as a faint dot beside the mean."""
    for x, values in zip(xs, line.values, strict=True):
        beside = x + reach * np.linspace(0.6, 2, len(values))
        axes.plot(beside, values, ".", color=colour, alpha=0.35, markersize=5, mew=0)


def _scale(axes: Axes, graph: Graph, xs: Any) -> None:
    """Label the axes, and make x logarithmic where its values call for that."""
    axes.set(title=graph.title, xlabel=graph.x_label, ylabel=graph.y_label)
    axes.grid(axis="y")
    if not _is_numeric(graph):
        wrap = TextWrapper(max(60 // len(xs), 8), max_lines=3, placeholder="…")
        axes.set_xticks(xs, [wrap.fill(wording.value(x)) for x in graph.xs])
        axes.set_xlim(-0.6, len(xs) - 0.4)
    elif xs.min() >= 0 and np.median(xs) < 0.25 * np.ptp(xs) + xs.min():  # crowded at the left
        axes.set_xscale("symlog", linthresh=xs[xs > 0].min(), linscale=0.3)
        axes.xaxis.set_minor_locator(NullLocator())
        plots.plain_numbers(axes.xaxis)
        axes.set_xticks(np.sort(xs)[:: math.ceil(len(xs) / 11)])
        axes.autoscale_view()
    elif all(isinstance(x, int) for x in graph.xs):
        plots.whole_numbers(axes.xaxis)
    if all(line.measure in SHARES for line in graph.lines):
        plots.percentages(axes)


def _published(axes: Axes, graph: Graph, xs: Any) -> None:
    """Mark each published figure, with a star or a dashed line."""
    for result in graph.published:
        if result.value is None or result.mark == "none":
            continue
        share = result.measure in SHARES
        text = (
            f"{result.label}: {100 * result.value:g}%"
            if share
            else f"{result.label}: {result.value:g}"
        )
        look: dict[str, Any] = {"fontsize": 9, "textcoords": "offset points", "zorder": 6}
        if result.mark == "point" and graph.x in result.where:
            spot = xs[graph.xs.index(result.where[graph.x])], result.value
            colour = _colour_of(result, graph)
            axes.plot(*spot, "*", color=colour, mec=plots.INK, mew=0.6, markersize=14, zorder=5)
            look["bbox"] = {"color": plots.PAPER, "alpha": 0.8, "pad": 0.5}
            if spot[0] > np.median(xs):
                axes.annotate(text, spot, (8, 9), ha="right", **look)
            else:
                axes.annotate(text, spot, (9, 2), ha="left", **look)
        else:
            axes.axhline(result.value, **DASHED)
            edge = axes.get_yaxis_transform()
            means = _means(graph)[:, np.argsort(xs)]
            gaps = np.nan_to_num(abs(means - result.value), nan=1)
            right = bool(gaps[:, -2:].min() > gaps[:, :3].min())  # the end with more room
            look |= {"xycoords": edge, "ha": "right" if right else "left"}
            axes.annotate(text, (right, result.value), (-6 if right else 6, 4), **look)
        low, high = axes.get_ylim()
        axes.set_ylim(min(low, result.value - 0.05), max(high, result.value + 0.09 * (high - low)))


def _colour_of(result: PublishedSection, graph: Graph) -> str:
    """Return the colour of the line that a published figure is to be compared with."""
    colours = zip(graph.lines, cycle(plots.SERIES))
    own = (colour for line, colour in colours if line.where.items() <= result.where.items())
    return next(own, plots.INK)


def learning(outcomes: Sequence[StageOutcome]) -> Figure | None:
    """Draw the learning curves of all training stages, or return None if there was no pass."""
    trainings = {}
    for outcome in outcomes:
        if outcome.report and outcome.report.history:
            cards, errors, corrections = np.array(outcome.report.history).T
            curves = trainings[outcome.stage.name] = {
                "Answered rightly during the pass": 1 - errors / cards,
                "Watched deck, after the pass": outcome.watched,
            }
            if (
                outcome.before.settings.procedure == "correct"
                and outcome.before.settings.margin > 0
            ):
                curves["Needed no correction"] = 1 - corrections / cards
    return figures.learning(trainings) if trainings else None


def paths(runner: StageRunner) -> Figure | None:
    """Draw how a sample of the potentiometers moved, or return None if nothing was recorded."""
    if not (recorded := runner.paths()):
        return None
    cards, samples = recorded
    machine = runner.machine
    wired = np.flatnonzero(machine.wired)
    ranked = wired[machine.weights.flat[wired].argsort()]
    picked = ranked[evenly(len(ranked), MOST_PATHS)]
    values = samples.reshape(len(cards), -1)[:, picked]
    with plots.figure(9, 4) as figure:
        axes = figure.subplots()
        for path, colour in zip(values.T, _by_sign(values[-1]), strict=True):
            axes.plot(cards, path, color=colour, linewidth=1, alpha=0.75)
        if machine.settings.travel <= 2 * abs(values).max():
            for stop in -machine.settings.travel, machine.settings.travel:
                axes.axhline(stop, **DASHED)
                axes.text(
                    1.005, stop, "end stop", va="center", transform=axes.get_yaxis_transform()
                )
        trainings, shown = [one for one in runner.outcomes if one.report], 0
        for one in trainings if len(trainings) > 1 else []:
            plots.divide(axes, shown, one.stage.name)
            shown += one.shown
        axes.set(xlabel="Cards shown", ylabel="Position", xmargin=0)
        plots.plain_numbers(axes.xaxis)
        axes.grid(axis="y")
    return figure


def _by_sign(values: NDArray[np.float64]) -> NDArray[np.str_]:
    return np.select([values < 0, values > 0], [plots.BLUE, plots.AMBER], plots.GREY)


def potentiometers(machine: Machine) -> Figure:
    """Draw a histogram of the potentiometers' positions."""
    values, s = machine.weights[machine.wired], machine.settings
    reach = max(float(abs(values).max()), s.step)
    width = s.step * math.ceil(reach / s.step / 40)  # whole steps, or the bars would alternate
    half = math.ceil(reach / width)
    counts, edges = np.histogram(values, (np.arange(-half, half + 2) - 0.5) * width)
    middles = (edges[1:] + edges[:-1]) / 2
    with plots.figure(9, 2.8) as figure:
        axes = figure.subplots()
        axes.bar(middles, counts, 0.85 * width, color=_by_sign(middles))
        if s.travel <= 2 * reach:
            for stop in -s.travel, s.travel:
                axes.axvline(stop, **DASHED)
                axes.text(stop, 1.02, "end stop", ha="center", transform=axes.get_xaxis_transform())
        axes.set(xlabel="Position", ylabel="Potentiometers")
        axes.grid(axis="y")
    return figure
