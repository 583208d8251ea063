"""`mark1 experiment`: the experiments of 1958-60, repeated over many wirings."""

from typing import Annotated

import typer

from mark1.cli import console
from mark1.cli.console import JsonFlag
from mark1.cli.run import Jobs, Out, Overwrite, Scheduler, Seeds, conduct
from mark1.cli.summary import print_lines
from mark1.errors import Mark1Error


def experiment(
    name: Annotated[
        str | None, typer.Argument(metavar="[NAME]", help="Leave it out to list the experiments.")
    ] = None,
    out: Out = None,
    overwrite: Overwrite = False,
    seeds: Seeds = None,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    as_json: JsonFlag = False,
) -> None:
    """Repeat one of Rosenblatt's experiments, and set the result beside his."""
    from mark1 import lab
    from mark1.lab import runfile

    options = {"overwrite": overwrite, "seeds": seeds, "jobs": jobs, "scheduler": scheduler}
    if name is not None:
        conduct(lab.experiment, name.lower(), out, as_json, options)
        return
    if given := [option for option, value in (options | {"out": out}).items() if value]:
        names = ", ".join(lab.EXPERIMENTS)
        raise Mark1Error(f"--{given[0]} needs an experiment: choose from {names}")
    titles = {name: runfile.read(path).title for name, path in lab.EXPERIMENTS.items()}
    if as_json:
        console.print_json([{"name": name, "summary": title} for name, title in titles.items()])
        return
    print_lines(titles)
    console.out.print("\nStart with: mark1 experiment alphabet")
