"""The HTML report: one file with its pictures inside it. The templates escape every value."""

import base64
import io
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import jinja2
import numpy as np
from markupsafe import Markup
from matplotlib.figure import Figure
from numpy.typing import NDArray
from PIL import Image
from scipy.ndimage import gaussian_filter

from mark1 import outputs, plots
from mark1.hardware import retina
from mark1.hardware.settings import SIDE, Settings
from mark1.lab.output import charts, samples, wording
from mark1.lab.output.tables import Graph
from mark1.lab.plan import Plan
from mark1.lab.results import RunSummary, Summary, SweepSummary
from mark1.lab.schema import Stage, TestStage
from mark1.lab.stages import StageOutcome, StageRunner
from mark1.machine.machine import Machine
from mark1.machine.score import Score
from mark1.plots import figures
from mark1.plural import counted

MOST_MAPS = 100
MOST_MISREAD = 24
MOST_LISTED = 20

_TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader("mark1.lab.output"),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.filters["markdown"] = lambda text: Markup(wording.markdown().render(text))


def of_run(plan: Plan, runner: StageRunner, summary: Summary) -> str:
    """Return the page for a run of one machine."""
    scored = [outcome for outcome in runner.outcomes if outcome.score]
    tests = [outcome for outcome in scored if isinstance(outcome.stage, TestStage)] or scored[-1:]
    return _of_run_file(
        "run.html",
        plan,
        summary=summary,
        machine=runner.machine,
        outcomes=runner.outcomes,
        learning=_svg(charts.learning(runner.outcomes)),
        tests=[
            _test(_heading(one.stage), one.before.settings, one.cards.retinas, one.score)
            for one in tests
            if one.cards and one.score
        ],
        potentiometers=_svg(charts.potentiometers(runner.machine)),
        paths=_svg(charts.paths(runner)),
        every=runner.recording and runner.recording.every,
        maps=_maps(runner.machine),
    )


def of_sweep(plan: Plan, graphs: list[Graph], svg: bytes, summary: Summary) -> str:
    """Return the page for a sweep, whose plot is `svg`."""
    parts = {"graphs": graphs, "plot": _address("svg+xml", svg), "most": MOST_LISTED}
    return _of_run_file("sweep.html", plan, summary=summary, **parts)


def of_score(
    title: str,
    machine: Machine,
    retinas: NDArray[np.bool_],
    score: Score,
    names: Sequence[str],
    seen: int = 0,
    all_seen: bool = False,
) -> str:
    """Return the page for one score. `names` are the cards' files.

    `seen` more cards were left out because they were trained on, unless `all_seen` were.
    """
    heading = counted(score.total, "card")
    if all_seen:
        heading += " that the machine was trained on"
    elif seen:
        heading += f", without {seen:,} that the machine was trained on"
    test = _test(heading, machine.settings, retinas, score, names)
    return _render("test.html", title=title, machine=machine, test=test, mark=outputs.REPORT.mark)


def for_notebook(
    summary: RunSummary | SweepSummary,
    outcomes: list[StageOutcome],
    graphs: list[Graph],
    report: Path,
) -> str:
    """Return the chief plot and the tables, with no styles that would leak into the notebook."""
    if "points" in summary:
        figure: Figure | None = charts.sweep("", graphs, wording.method(summary))
    else:
        figure = charts.learning(outcomes)
    parts = {"outcomes": outcomes, "graphs": graphs, "plot": _svg(figure), "report": report}
    return _render("notebook.html", summary=summary, **parts)


def _of_run_file(template: str, plan: Plan, **parts: object) -> str:
    """Fill in a page that also shows the run's settings and some of its cards."""
    settings = {
        name: list(dict.fromkeys(getattr(design.settings, name) for design in plan.designs))
        for name in Settings.model_fields
        if name != "seed"
    }
    settings["wiring"] = list(dict.fromkeys(design.wiring for design in plan.designs))
    parts["samples"] = [
        (caption, [(_retina_png(one), label) for one, label in zip(*cards, strict=True)])
        for caption, cards in samples.of_plan(plan)
    ]
    return _render(template, title=plan.file.title, plan=plan, settings=settings, **parts)


def _render(template: str, **parts: object) -> str:
    return _TEMPLATES.get_template(template).render(wording=wording, plots=plots, **parts)


def _heading(stage: Stage) -> str:
    is_test = isinstance(stage, TestStage) and stage.fresh
    return stage.name if is_test else f"{stage.name}, on training cards"


def _test(
    name: str,
    settings: Settings,
    retinas: NDArray[np.bool_],
    score: Score,
    files: Sequence[str] | None = None,
) -> dict[str, object]:
    """Gather what score.html shows: a confusion matrix, and a sample of the misread cards."""
    names, wrong, misread = [*score.classes, "none"], score.misread, []
    for card in wrong[samples.evenly(len(wrong), MOST_MISREAD)].tolist():  # decks are sorted
        seen = retina.expose(retinas[card].reshape(1, -1), settings, card, False)
        picture = _retina_png(seen)
        file = "" if files is None else files[card]
        misread.append((picture, names[score.targets[card]], names[score.answers[card]], file))
    confusion = score.confusion.tolist() if len(score.classes) <= figures.MOST_NAMED else None
    return {"name": name, "score": score, "confusion": confusion, "misread": misread}


def _maps(machine: Machine) -> list[tuple[Any, str, str]]:
    """Draw each class's weights on the retina: as they are, and blurred to bring out the shape."""

    def picture(weights: NDArray[np.float64]) -> str:
        return _png(plots.SIGNED(0.5 + weights / (2 * abs(weights).max() or 1), bytes=True))

    return [
        (name, picture(weights), picture(gaussian_filter(weights, 1.2)))
        for name, weights in zip(machine.classes[:MOST_MAPS], machine.projection(), strict=False)
    ]


def _retina_png(cells: NDArray[np.bool_]) -> str:
    return _png(plots.LIGHT(cells.reshape(SIDE, SIDE).astype(float), bytes=True))


def _png(colours: NDArray[Any]) -> str:
    file = io.BytesIO()
    Image.fromarray(colours.astype(np.uint8)).save(file, "png")
    return _address("png", file.getvalue())


def _svg(figure: Figure | None) -> str | None:
    return _address("svg+xml", plots.encoded(figure, "svg")) if figure else None


def _address(kind: str, picture: bytes) -> str:
    """Return an address that holds the picture itself, so that the page needs no other file."""
    return f"data:image/{kind};base64,{base64.b64encode(picture).decode()}"
