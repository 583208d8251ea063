"""A sweep: every combination with every seed. Each point is in the journal once it is known."""

import json
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, suppress

from mark1.files import uninterrupted
from mark1.lab.folder import JOURNAL, ResultsFolder
from mark1.lab.output import tables, wording
from mark1.lab.plan import Inputs, Plan
from mark1.lab.results import Row, SweepSummary, Verdict
from mark1.lab.runfile import MACHINE
from mark1.lab.schema import TrainStage
from mark1.lab.stages import Progress, judge
from mark1.lab.workers import Batches, Job, PointResult

Done = dict[int, PointResult]
Solver = Callable[[Inputs, list[Job]], Batches]


def run(
    plan: Plan, folder: ResultsFolder, solve: Solver, progress: Progress
) -> tuple[SweepSummary, list[Row], list[tables.Graph]]:
    """Work out every point that is not yet known, and write the results."""
    done = _recall(plan, folder) if folder.resumed else {}
    folder.write(JOURNAL, f'"{plan.fingerprint}"\n' + _lines(plan, done.values()))
    done |= {n: PointResult(n, {}, {}, one.problem) for n, one, _ in plan.points() if one.problem}
    with (
        progress("Sweeping", len(plan.setups) * len(plan.seeds)) as advance,
        closing(solve(plan.inputs, _jobs(plan, done))) as batches,
    ):
        advance(len(done))
        for batch in batches:
            with uninterrupted():
                for result in batch:
                    for stem, machine in result.saved.items():
                        folder.save(f"{stem}.{result.point}.mark1", machine.save)
                    done[result.point] = result._replace(saved={})
                folder.append(JOURNAL, _lines(plan, batch))
            advance(len(batch))
    with uninterrupted(), progress("Writing the report", None):
        return _write(plan, folder, done)


def _jobs(plan: Plan, done: Done) -> list[Job]:
    """Group the points still to do into jobs. Those of a job share their first training."""
    trainings = [n for n, stage in enumerate(plan.file.stages) if isinstance(stage, TrainStage)]
    early = [axis.name for axis in plan.file.axes if axis.stage <= min(trainings, default=MACHINE)]
    jobs: dict[tuple[object, ...], Job] = {}
    for point, (combination, design, _), seed in plan.points():
        if design and point not in done:
            key = seed, *(combination.where.get(name) for name in early)
            jobs.setdefault(key, Job(design, seed, {})).points[point] = combination.stages
    # The jobs of one seed go together, since they share its drawn decks and its linear programs.
    return sorted(jobs.values(), key=lambda job: job.seed)


def _lines(plan: Plan, results: Iterable[PointResult]) -> str:
    """Write results as lines of the journal.

    Each bears the plan's fingerprint, since two runs can share a folder on a drive without locks.
    """
    entries = ([plan.fingerprint, one.point, one.measures] for one in results if not one.error)
    return "".join(json.dumps(entry) + "\n" for entry in entries)


def _recall(plan: Plan, folder: ResultsFolder) -> Done:
    """Read the points that an interrupted sweep had finished."""
    done = {}
    for line in (folder.path / JOURNAL).read_bytes().splitlines()[1:]:
        with suppress(ValueError):  # a kill may have cut the line short: that point is done again
            fingerprint, point, measures = json.loads(line)
            if fingerprint == plan.fingerprint:
                done[point] = PointResult(point, measures, {})
    return done


def _rows(plan: Plan, done: Done) -> Iterator[Row]:
    """Yield the rows of sweep.csv: one for each measuring stage of a point, or for its error."""
    for point, setup, seed in plan.points():
        head: Row = {"point": point, **setup.combination.where, "seed": seed}
        if done[point].error:
            yield {**head, "error": done[point].error}
        for stage, measures in done[point].measures.items():
            yield {**head, "stage": stage, **measures}


def _write(
    plan: Plan, folder: ResultsFolder, done: Done
) -> tuple[SweepSummary, list[Row], list[tables.Graph]]:
    """Write the tables, the plots and the report of a finished sweep."""
    from mark1 import plots
    from mark1.lab.output import charts, report

    file, rows = plan.file, list(_rows(plan, done))
    figures = tables.Figures(file, rows)
    graphs, failed = tables.arrange(file, figures), [row for row in rows if "error" in row]
    unmet: list[Verdict] = [
        {"point": point, "where": combination.where, "seed": seed, **verdict}
        for point, (combination, _, _), seed in plan.points()
        for stage in combination.stages
        for verdict in judge(stage, done[point].measures.get(stage.name, {}))
        if not (verdict["met"] or done[point].error)
    ]
    summary: SweepSummary = {
        "title": file.title,
        "status": "done",
        "passed": not (unmet or failed),
        "points": len(done),
        "seeds": len(plan.seeds),
        "failed": failed,
        "unmet": unmet,
        "published": list(tables.comparisons(file, figures)),
        "plots": [graph.as_json() for graph in graphs],
    }
    measures = dict.fromkeys(name for stage in file.stages for name in stage.measures)
    axes = [axis.name for axis in file.axes]
    columns = ["point", *axes, "seed", "stage", *measures, "error"]
    folder.write_csv("sweep.csv", columns, (map(row.get, columns) for row in rows))
    folder.write_json("results.json", summary)
    figure = charts.sweep(file.title, graphs, wording.method(summary))
    folder.write("plot.png", plots.encoded(figure, "png"))
    figure.suptitle("")  # a page or a paper has its own title
    folder.write("plot.pdf", plots.encoded(figure, "pdf"))
    folder.write("plot.svg", svg := plots.encoded(figure, "svg"))
    folder.write("report.html", report.of_sweep(plan, graphs, svg, summary))
    if not failed:
        (folder.path / JOURNAL).unlink(missing_ok=True)
    return summary, rows, graphs
