"""The command `mark1 run`, which carries out a run file and tells what came of it."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from mark1.cli import filming
from mark1.cli.console import JsonFlag, err, note, out, print_json, printable, progress_bar
from mark1.cli.filming import FilmOption
from mark1.cli.summary import machine_line, print_lines
from mark1.errors import Mark1Error
from mark1.plural import counted

if TYPE_CHECKING:
    from mark1.lab import Results
    from mark1.lab.folder import ResultsFolder
    from mark1.lab.output.tables import Graph
    from mark1.lab.plan import Plan
    from mark1.lab.results import SweepSummary

MOST_LISTED = 5
MOST_COLUMNS = 9
MOST_ROWS = 60

Out = Annotated[
    Path | None,
    typer.Option(
        "--out", metavar="FOLDER", help="Where the results go. Usually a new NAME-results."
    ),
]
Overwrite = Annotated[bool, typer.Option("--overwrite", help="Replace earlier results.")]
Seeds = Annotated[int | None, typer.Option(min=1, metavar="N", help="Sweep this many seeds.")]
Jobs = Annotated[
    int | None, typer.Option(metavar="N", help="Processes for a sweep. Usually one for each core.")
]
Scheduler = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="Sweep on this Dask cluster.")
]


def run(
    file: Annotated[Path, typer.Argument(metavar="FILE.toml", help="A run file.")],
    folder: Out = None,
    overwrite: Overwrite = False,
    seeds: Seeds = None,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    film: FilmOption = None,
    as_json: JsonFlag = False,
) -> None:
    """Carry out a run file: stages in order, for one machine or a sweep of many."""
    from mark1 import lab
    from mark1.lab.folder import JOURNAL
    from mark1.lab.output import wording

    opened: list[Path] = []

    def begun(claimed: "ResultsFolder") -> None:
        opened.append(claimed.path)
        if claimed.resumed:
            note(f"Resuming the sweep in {claimed.path}")

    def approve(plan: "Plan") -> None:
        if film:
            filming.check_plan(film, folder, plan)

    options: dict[str, Any] = {"seeds": seeds, "jobs": jobs, "scheduler": scheduler}
    options |= {"progress": progress_bar, "approve": approve, "begun": begun}
    try:
        results = lab.run(file, folder, overwrite=overwrite, **options)
    except KeyboardInterrupt:
        for path in opened:
            resumable = (path / JOURNAL).exists()
            advice = " To go on, run it again with that folder as --out, and without --overwrite."
            note(f"Interrupted. The work so far is in {path}.{advice if resumable else ''}")
        raise
    summary = results.summary
    if as_json:
        print_json(summary)
    else:
        _print(results)
    (err if as_json else out).print(printable(f"Results are in {results.folder}: open report.html"))
    if film:
        filming.of_run(film, results)
    if "failed" in summary and (failed := summary["failed"]):
        raise Mark1Error(
            f"{len(failed):,} of {counted(summary['points'], 'point')} failed, and the rest are "
            f"kept. The first was {wording.failure(failed[0])}"
        )
    if not results.passed:
        raise typer.Exit(1)


def _print(results: "Results") -> None:
    """Print the title and prose of a run file, with the results between and the verdicts after."""
    from mark1.lab.output import wording

    document, summary = results.file.document, results.summary
    out.print(printable(results.file.title), style="bold", end="\n\n")
    _print_prose(document.about)
    if "points" in summary:
        _print_sweep(results.graphs, summary)
    elif results.machine:
        out.print(machine_line(results.machine), end="\n\n")
        print_lines({o.stage.name: wording.done(o.stage, o.measures) for o in results.outcomes})
        out.print()
    _print_prose(document.notes)
    for obstacle in summary["obstacles"] if "stages" in summary else []:
        note(f"Note: {obstacle}.")
    unmet = summary["unmet"] if "points" in summary else []
    for judged in summary["expectations"] if "stages" in summary else unmet[:MOST_LISTED]:
        out.print("Met:    " if judged["met"] else "NOT MET:", printable(wording.verdict(judged)))
    if unmet[MOST_LISTED:]:
        out.print(f"... and {len(unmet) - MOST_LISTED:,} more")


def _print_sweep(graphs: list["Graph"], summary: "SweepSummary") -> None:
    """Print a table for each graph that fits a terminal, and then the published results."""
    from rich import box
    from rich.table import Column, Table

    from mark1.lab.output import wording

    for graph in graphs:
        heading, *rows = graph.table(spread=len(graph.lines) <= 3)
        if len(heading) > MOST_COLUMNS > len(rows):
            heading, *rows = map(list, zip(heading, *rows, strict=True))
        if len(heading) > MOST_COLUMNS or len(rows) > MOST_ROWS:
            out.print(f"{graph.title}: the table is too large for a terminal; see the report.\n")
            continue
        columns = (Column(text, overflow="fold") for text in heading)
        table = Table(*columns, box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
        for row in rows:
            table.add_row(*row)
        out.print(graph.heading, style="bold")
        out.print(table, "", soft_wrap=False)
    out.print(wording.method(summary), end="\n\n")
    for result in summary["published"]:
        at = f" at {wording.where(result['where'])}" if result["where"] else ""
        lines = {"Published": result["claim"], "Source": result["source"]}
        print_lines(lines | {"Simulated": wording.ours(result) + at})
        out.print()


def _print_prose(text: str) -> None:
    """Print Markdown, wrapped to a width that is easy to read."""
    from rich.markdown import Markdown

    from mark1.lab.output import wording

    if text:
        prose = Markdown("", hyperlinks=False)
        prose.parsed = wording.markdown().parse(text)
        out.print(prose, "", width=min(out.width, 88), soft_wrap=False)
