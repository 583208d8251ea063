"""A run of one machine, and the files that it leaves."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from io import BytesIO

import numpy as np

from mark1.files import uninterrupted
from mark1.lab.folder import ResultsFolder
from mark1.lab.output import wording
from mark1.lab.plan import Plan
from mark1.lab.results import RunSummary
from mark1.lab.schema import SaveStage
from mark1.lab.stages import HISTORY, StageOutcome, StageRunner, judge

CONFUSION = ("stage", "label", "answer", "count")


def run(plan: Plan, runner: StageRunner, folder: ResultsFolder) -> RunSummary:
    """Perform the stages and write the results. After Ctrl-C, all but the report are written."""
    with ExitStack() as writing:
        done = False
        try:
            for stage in plan.file.stages:
                runner.perform(stage)
                if isinstance(stage, SaveStage):
                    folder.save(f"{stage.stem}.mark1", runner.machine.save)
            done = True
        finally:
            writing.enter_context(uninterrupted())
            summary = _keep(plan, runner, folder, done)
        from mark1.lab.output import report

        with runner.progress("Writing the report", None):
            folder.write("report.html", report.of_run(plan, runner, summary))
    return summary


def _keep(plan: Plan, runner: StageRunner, folder: ResultsFolder, done: bool) -> RunSummary:
    """Write every file but the report, and return what results.json holds."""
    outcomes = runner.outcomes
    folder.save("machine.mark1", runner.machine.save)
    if paths := runner.paths():
        cards, weights = paths
        np.savez_compressed(file := BytesIO(), cards=cards, weights=weights)
        folder.write("potentiometers.npz", file.getvalue())
    folder.write_csv("history.csv", HISTORY, (row for one in outcomes for row in one.history()))
    folder.write_csv("confusion.csv", CONFUSION, (row for one in outcomes for row in _answers(one)))
    expectations = [verdict for one in outcomes for verdict in judge(one.stage, one.measures)]
    summary: RunSummary = {
        "title": plan.file.title,
        "status": "done" if done else "interrupted",
        "passed": done and all(verdict["met"] for verdict in expectations),
        "stages": [{"name": o.stage.name, "kind": o.stage.kind, **o.measures} for o in outcomes],
        "expectations": expectations,
        "obstacles": _obstacles(outcomes) if done else [],
    }
    folder.write_json("results.json", summary)
    return summary


def _answers(outcome: StageOutcome) -> Iterator[Sequence[object]]:
    """Yield a row of confusion.csv for each pair of class and answer that occurred."""
    if outcome.score:
        names, counts = [*outcome.score.classes, None], outcome.score.confusion
        for a, b in np.argwhere(counts):
            yield outcome.stage.name, names[a], names[b], counts[a, b]


def _obstacles(outcomes: list[StageOutcome]) -> list[str]:
    """Say why a training left errors, and why a test had no cards."""
    stuck = [one.report for one in outcomes if one.report and one.measures["accuracy"] != 1]
    notes = [note for report in stuck for note in report.obstacles]
    if any(one.measures.get("total") == 0 for one in outcomes):
        notes.append(wording.NO_TEST)
    return list(dict.fromkeys(notes))
