"""Results in plain words, the same in the terminal, in a report and in the manual."""

from collections.abc import Mapping, Sequence
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.rules_core import StateCore

from mark1.errors import printable
from mark1.lab.results import Comparison, Row, Spread, SweepSummary, Verdict
from mark1.lab.schema import (
    SHARES,
    YES_OR_NO,
    ProbeStage,
    SaveStage,
    SettingStage,
    ShowingStage,
    Stage,
    TestStage,
    TransferStage,
)
from mark1.plural import counted

MEASURES = {
    "accuracy": "Answers right",
    "lamp_accuracy": "Lamps right",
    "matched_accuracy": "Sorted rightly",
    "no_answer": "No answer",
    "total": "Cards",
    "seen": "Cards trained on",
    "passes": "Passes",
    "corrections": "Corrections",
    "converged": "Converged",
    "at_stops": "At their stops",
    "furthest": "Furthest turned",
    "solvable": "Could be learned",
    "least_travel": "Least travel needed",
    "cover": "Cover's count",
    "pa": "Pa",
    "pa_formula": "Pa by formula",
    "pc": "Pc",
    "pc_formula": "Pc by formula",
}
NO_TEST = (
    "training cards are no test: hold some out with validation = 0.2 under [machine], "
    "or ask for the training cards with fresh = false"
)


def scale(measure: str) -> str:
    """Return the name of a measure's scale. Measures of the same scale can share an axis."""
    if measure in ("furthest", "least_travel"):
        return "Position"
    return "Share" if measure in SHARES else MEASURES[measure]


def markdown() -> MarkdownIt:
    """Return a parser for users' prose, in which HTML stays text and a picture becomes a link."""
    parser = MarkdownIt("js-default").disable("image")
    parser.core.ruler.push("printable", _escape_decoded)
    return parser


def _escape_decoded(state: StateCore) -> None:
    """Escape the control characters that Markdown itself has decoded, as from %1B in a link."""
    for block in state.tokens:
        for token in block.children or []:
            token.content = printable(token.content)


def value(given: object) -> str:
    """Write a value as a run file would have it."""
    if isinstance(given, bool):
        return str(given).lower()
    return f"{given:.10g}" if isinstance(given, float) else str(given)


def where(values: Mapping[str, object]) -> str:
    """Describe a point of a sweep by its values, such as "forced, a_units 500"."""
    return ", ".join(v if isinstance(v, str) else f"{k} {value(v)}" for k, v in values.items())


def figure(measure: str, amount: float | None) -> str:
    """Write one measured amount: a share in percent, a yes or no, or a number."""
    if amount is None:
        return "none"
    if isinstance(amount, bool):
        return "yes" if amount else "no"
    if amount >= 100:
        return f"{amount:,.0f}"
    if measure not in SHARES:
        return f"{amount:,.1f}".removesuffix(".0") if amount >= 1 else f"{amount:.2g}"
    return ">99.9%" if 0.999 < amount < 1 - 1e-9 else f"{amount:.1%}"  # 100% means no error


def spread(measure: str, over_seeds: Spread | None) -> str:
    """Write a mean over the seeds, with the range of the middle 80% in brackets."""
    if not over_seeds:
        return "none"
    amounts = over_seeds["mean"], over_seeds["low"], over_seeds["high"]
    mean, low, high = (figure(measure, amount) for amount in amounts)
    flat = measure in YES_OR_NO or low == high == mean
    return mean if flat else f"{mean} ({low.removesuffix('%')}\u2013{high})"


def method(summary: SweepSummary) -> str:
    """Say how a sweep's figures were worked out from its seeds."""
    seeds, failed = summary["seeds"], len(summary["failed"])
    text = f"Over {seeds:,} seeds: the mean, and the range of the middle 80%."
    if all(line["measure"] in YES_OR_NO for plot in summary["plots"] for line in plot["lines"]):
        text = f"Each figure is a share of {seeds:,} seeds."
    elif all(plot["map"] for plot in summary["plots"]):
        text = f"Over {seeds:,} seeds."
    if seeds == 1:
        text = "One seed."
    if failed:
        text += f" Left out: {failed:,} of {summary['points']:,} points, which failed."
    return text


def cards_scored(stages: Sequence[Stage], total: list[float], seen: list[float]) -> str:
    """Say on how many cards these stages were scored, given the counts at every point."""
    if not total:
        return ""
    are_tests = {isinstance(stage, TestStage) and stage.fresh for stage in stages}
    if are_tests == {False}:
        return f", on {_range(total)} training cards"
    if are_tests != {True}:
        return f", on {_range(total)} training or test cards"
    left_out = f", without {_range(seen)} that were trained on" if any(seen) else ""
    return f", on {_range(total)} test cards{left_out}"


def _range(counts: list[float]) -> str:
    fewest, most = min(counts), max(counts)
    return f"{most:,.0f}" if fewest == most else f"{fewest:,.0f} to {most:,.0f}"


def ours(comparison: Comparison) -> str:
    """Write the simulated figure that stands beside a published one."""
    measure = comparison["measure"]
    return f"{MEASURES[measure]}: {spread(measure, comparison['ours'])}"


def task(stage: Stage) -> str:
    """Say what a stage was asked to do."""
    match stage:
        case TestStage(fresh=False):
            return f"score the training cards of {' and '.join(stage.test)}"
        case ShowingStage():
            return f"{stage.kind} on {' and '.join(one.name for one in stage.sources)}"
        case TransferStage():
            hardware = ", ".join(f"{k} {value(v)}" for k, v in stage.settings.items())
            return f"copy the weights into hardware with {hardware or 'the same settings'}"
        case SettingStage():
            return "set " + ", ".join(f"{k} to {value(v)}" for k, v in stage.settings.items())
        case ProbeStage():
            return f"probe with {stage.probe:.1%} of the retina lit, overlap {stage.overlap:.0%}"
        case SaveStage():
            return f"save as {stage.stem}.mark1"
    return "turn every potentiometer back to the middle"


def result(stage: Stage, measures: Mapping[str, Any]) -> str:
    """Say what a stage measured, if anything."""
    if "pa" in measures:
        return "Pa {pa} (formula {pa_formula}), Pc {pc} (formula {pc_formula})".format_map(
            {name: figure(name, measures[name]) for name in SHARES if name in measures}
        )
    if "accuracy" not in measures:
        return ""
    if not measures["total"]:
        return f"no test, since the machine was trained on all {measures['seen']:,} cards"
    text = f"{figure('accuracy', measures['accuracy'])} right of {measures['total']:,} cards"
    if isinstance(stage, TestStage) and stage.fresh and measures["seen"]:
        text += f", without {measures['seen']:,} that the machine was trained on"
    if "passes" in measures:
        text += f" after {counted(measures['passes'], 'pass')}"
    if measures.get("converged"):
        text += ", converged"
    if "solvable" in measures:
        text += f"; {'some' if measures['solvable'] else 'no'} setting gets every lamp right"
    return text


def done(stage: Stage, measures: Mapping[str, Any]) -> str:
    """Say what a stage was asked to do, and what came of it."""
    return ": ".join(filter(None, [task(stage), result(stage, measures)]))


def verdict(judged: Verdict) -> str:
    """Set an expectation beside what was measured."""
    at = f" at {where(judged['where'] | {'seed': judged['seed']})}" if "where" in judged else ""
    found = "none" if judged["value"] is None else f"{judged['value']:.6g}"
    return (
        f"{judged['stage']}{at}: {judged['measure']} should be "
        f"{judged['rule'].replace('_', ' ')} {judged['bound']:g}, and is {found}"
    )


def failure(row: Row) -> str:
    """Say which point of a sweep failed, and why."""
    place = {name: at for name, at in row.items() if name not in ("point", "error")}
    return f"{where(place)}: {row['error']}"
