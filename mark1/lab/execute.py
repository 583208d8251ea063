"""Carrying out a run file, from reading it to the folder of results."""

from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from mark1.errors import Mark1Error, within
from mark1.files import StrPath
from mark1.lab import runfile, single_run, sweep, workers
from mark1.lab.folder import ResultsFolder, claim
from mark1.lab.output.tables import Graph
from mark1.lab.plan import Plan, prepare
from mark1.lab.results import Row, RunSummary, SweepSummary
from mark1.lab.stages import Progress, StageOutcome, StageRunner, silent
from mark1.machine.machine import Machine
from mark1.machine.recording import Recording

MOST_JOBS = 1024


@dataclass(frozen=True)
class Results:
    file: runfile.RunFile
    folder: Path
    summary: RunSummary | SweepSummary  # what results.json holds
    rows: list[Row]  # a sweep's CSV, or a single run's stages
    graphs: list[Graph]  # a sweep's
    outcomes: list[StageOutcome] = field(default_factory=list)  # a single run's
    machine: Machine | None = None  # a single run's, as the last stage left it

    @property
    def passed(self) -> bool:
        return self.summary["passed"]

    def __repr__(self) -> str:
        return f"<Results of {self.file.title!r} in {self.folder}>"

    def _repr_html_(self) -> str:
        from mark1.lab.output import report

        page = self.folder / "report.html"
        return report.for_notebook(self.summary, self.outcomes, self.graphs, page)


def run(
    path: StrPath,
    out: StrPath | None = None,
    *,
    overwrite: bool = False,
    seeds: int | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: Progress = silent,
    approve: Callable[[Plan], object] = lambda _: None,
    begun: Callable[[ResultsFolder], object] = lambda _: None,
) -> Results:
    """Carry out a run file.

    `approve` may refuse the plan before anything is written. `begun` is then told the folder.
    """
    if jobs is not None and jobs not in range(1, MOST_JOBS + 1):
        raise Mark1Error(f"jobs cannot be {jobs!r}: it should be from 1 to {MOST_JOBS:,}")
    if jobs and scheduler:
        raise Mark1Error("--jobs is for this computer, so it cannot go with --scheduler")
    file = runfile.read(path, seeds)
    if scheduler is not None and not file.is_sweep:
        raise Mark1Error(f"--scheduler is for sweeps, and {path} has no lists and no seeds")
    with progress("Reading the data", None):
        plan = prepare(file)
    approve(plan)

    if not file.is_sweep:
        with within(file.path):
            machine = plan.inputs.build(plan.designs[0], plan.seeds[0])
        runner = StageRunner(machine, plan.inputs.data, progress)
        runner.recording = Recording(file.start.record) if file.start.record else None
        with claim(plan, out, overwrite) as folder:
            begun(folder)
            summary = single_run.run(plan, runner, folder)
        return Results(file, folder.path, summary, summary["stages"], [], runner.outcomes, machine)
    with (
        nullcontext() if scheduler is None else workers.connect(scheduler) as client,
        claim(plan, out, overwrite) as folder,
    ):
        begun(folder)
        here = partial(workers.on_cores, cores=jobs)
        solve = partial(workers.on_cluster, client=client) if client else here
        return Results(file, folder.path, *sweep.run(plan, folder, solve, progress))
