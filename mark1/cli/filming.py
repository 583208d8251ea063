"""The option `--film` of `train` and `run`, which replays the training on the panel."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from mark1 import limits, outputs
from mark1.cli import summary
from mark1.cli.console import note, progress_bar
from mark1.errors import Mark1Error

if TYPE_CHECKING:
    from mark1 import Deck, Machine
    from mark1.lab import Results
    from mark1.lab.plan import Plan
    from mark1.machine.report import Report
    from mark1.panel.replay import Episode

MOST_STAGES = 100

FilmOption = Annotated[
    Path | None, typer.Option(metavar="FILE.gif", help="Film the panel as the machine learns.")
]


def check(path: Path, classes: int, out: Path | None) -> None:
    """Refuse, before training, a film that could not be made. `out` is the command's --out."""
    if path.suffix.lower() != ".gif":
        raise Mark1Error(f"--film {path} should be the name of a .gif file")
    if classes > limits.PANEL_CLASSES:
        raise Mark1Error(
            f"--film: the panel has room for {limits.PANEL_CLASSES} classes, not {classes}"
        )
    if out and os.path.realpath(out) == os.path.realpath(path):
        raise Mark1Error(f"writing the film to {path} would overwrite the results")
    in_new_folder = out and not out.exists() and out.resolve() == path.resolve().parent
    if not in_new_folder:
        outputs.check(path, outputs.FILM)
    os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")


def check_plan(path: Path, out: Path | None, plan: "Plan") -> None:
    """Refuse, before it begins, a run that could not be filmed."""
    if plan.file.is_sweep:
        raise Mark1Error(f"--film shows one machine, and {plan.file.path} sweeps lists or seeds")
    if len(plan.file.stages) > MOST_STAGES:
        raise Mark1Error(f"--film shows up to {MOST_STAGES} stages, not {len(plan.file.stages):,}")
    check(path, len(plan.designs[0].classes), out)


def of_training(
    path: Path, before: "Machine", after: "Machine", deck: "Deck", report: "Report", shuffle: bool
) -> None:
    """Film the training that turned the machine `before` into the machine `after`."""
    from mark1.operating.cards import Cards
    from mark1.panel.replay import Episode

    cards = Cards.of(deck.pictures, report.retinas, deck.labels)
    ending = f"Stopped: {summary.report_line(report)}."
    _write(path, [Episode(before, after, ending, deck.name, cards, shuffle)])


def of_run(path: Path, results: "Results") -> None:
    """Film the stages of a finished run."""
    from mark1.lab.output import wording
    from mark1.lab.schema import TrainStage
    from mark1.operating.cards import Cards
    from mark1.panel.replay import Episode

    assert results.machine
    episodes, afters = [], [*(one.before for one in results.outcomes[1:]), results.machine]
    for outcome, after in zip(results.outcomes, afters, strict=True):
        stage = outcome.stage
        episode = Episode(
            outcome.before, after, f"{stage.name}: {wording.done(stage, outcome.measures)}."
        )
        if isinstance(stage, TrainStage) and outcome.cards:
            retinas, labels = outcome.cards
            cards = Cards.of(retinas, retinas, labels)
            episode = episode._replace(deck=stage.train[0], cards=cards, shuffle=stage.shuffle)
        episodes.append(episode)
    _write(path, episodes)


def _write(path: Path, episodes: list["Episode"]) -> None:
    from mark1.panel import replay

    total = sum(one.after.presentations - one.before.presentations for one in episodes if one.cards)
    with progress_bar("Filming", total) as advance:
        replay.film(path, episodes, advance)
    note(f"The film is in {path}")
