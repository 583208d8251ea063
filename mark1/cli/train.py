"""`mark1 train`."""

from itertools import chain, count
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

import mark1
from mark1 import outputs
from mark1.cli import data, filming, summary
from mark1.cli.console import JsonFlag, note, print_json, progress_bar
from mark1.cli.filming import FilmOption
from mark1.cli.options import DATA_HELP, Cards, Ink, Labels, Rows, with_settings
from mark1.errors import Mark1Error
from mark1.files import uninterrupted
from mark1.hardware.presets import EPOCHS
from mark1.stimuli import load_deck
from mark1.stimuli.registry import BEYOND_SMALL_FIELDS

if TYPE_CHECKING:
    from mark1 import Machine


@with_settings
def train(
    sources: Annotated[
        list[str], typer.Argument(metavar="DATA...", help=f"{DATA_HELP} Several are pooled.")
    ],
    settings: dict[str, Any],
    epochs: Annotated[
        int, typer.Option(min=0, metavar="N", help="The most passes through the deck.")
    ] = EPOCHS,
    test: Annotated[
        str | None,
        typer.Option(metavar="DATA", help="Test on this, and not on the data's own test part."),
    ] = None,
    validation: Annotated[
        float | None,
        typer.Option(metavar="SHARE", help="Hold out this share of each class, and test on it."),
    ] = None,
    out: Annotated[Path | None, typer.Option(metavar="MACHINE", help="Save it here.")] = None,
    resume: Annotated[
        Path | None, typer.Option(metavar="MACHINE", help="Go on training this saved machine.")
    ] = None,
    shuffle: Annotated[bool, typer.Option(help="Shuffle the deck before each pass.")] = True,
    cards: Cards = None,
    labels: Labels = None,
    rows: Rows = None,
    ink: Ink = None,
    film: FilmOption = None,
    as_json: JsonFlag = False,
) -> None:
    """Train a machine on a deck, and test it."""
    if out:
        outputs.check(out, outputs.MACHINE)
        if out.suffix.lower() == ".mark1work":
            raise Mark1Error(f"{out} would be taken for the panel's work: end the name in .mark1")
    if test and validation is not None:
        raise Mark1Error("--test and --validation each give the cards to test on; choose one")
    machine = mark1.Machine.load(resume) if resume else None
    seed = machine.settings.seed if machine else settings.get("seed", 0)
    with progress_bar("Loading cards"):
        own_test = not test and validation is None
        deck, exam, parts = data.load(
            sources, seed, cards, own_test, ink=ink, labels=labels, rows=rows
        )
        if test:  # a file of labels is the training cards' alone
            place = None if labels and Path(labels).is_file() else labels
            sheet_rows = rows if data.is_picture(test) else None
            exam = load_deck(test, seed, ink=ink, labels=place, rows=sheet_rows, part="test")
        elif validation is not None:
            deck, exam = deck.split(validation, seed)
    if machine:
        machine.change(**settings)
    else:
        machine = mark1.Machine(deck.classes, **deck.settings | settings)
    data.check_known(machine, deck)
    if exam:
        data.check_known(machine, exam, ". To do without them, give --validation 0.2" * own_test)
    if film:
        filming.check(film, len(machine.classes), out)
    before, retinas = machine.copy(), data.see(machine, deck)
    exam_retinas = data.see(machine, exam) if exam else retinas[:0]

    with progress_bar("Training", epochs * len(deck)) as advance:
        report = None
        try:
            report = machine.train(retinas, deck.labels, epochs, shuffle, advance)
            if out:
                machine.save(out)
        except KeyboardInterrupt:
            if out:
                _save_interrupted(machine, out, finished=report is not None)
            raise

    if film:
        filming.of_training(film, before, machine, deck, report, shuffle)
    learned = machine.score(retinas, deck.labels)
    tested = machine.score(exam_retinas, exam.labels) if exam else None
    if learned.accuracy < 1 and machine.settings.procedure == "spontaneous":
        note("Note: with no teacher, groups get their names by chance, so 0% can be a clean split.")
    elif learned.accuracy < 1 and (name := sources[0].partition(":")[0]) in BEYOND_SMALL_FIELDS:
        note(f"Note: `mark1 experiment {name}` shows which wirings can learn this deck.")
    elif learned.accuracy < 1:
        for obstacle in report.obstacles:
            note(f"Note: {obstacle}.")
    if as_json:
        print_json(
            {
                "preset": machine.settings.preset,
                "epochs": report.epochs,
                "converged": report.converged,
                "stopped": report.stopped,
                "train_accuracy": learned.accuracy,
                "test_accuracy": tested.accuracy if tested else None,
                "train": summary.score_json(learned),
                "test": summary.score_json(tested) if tested else None,
                "at_stops": machine.potentiometers.at_stops,
                "history": [one._asdict() for one in report.history],
                "classes": machine.classes,
                "parts": parts,
                "tested_on": {"name": exam.name, "part": exam.part or None} if exam else None,
                "settings": machine.settings.model_dump(),
            }
        )
        return
    origin = f", from the {exam.part} part" if exam and exam.part else ""
    summary.print_lines(
        {
            "Machine": summary.machine_line(machine),
            "Deck": summary.deck_line(deck),
            **({"Parts": ", ".join(parts)} if parts else {}),
            "Stopped": summary.report_line(report),
            "Training": summary.score_line(learned),
            "Test": summary.score_line(tested) + origin if tested else _no_test(parts),
            "Misread": summary.confusion_line(tested or learned),
            "Motors": summary.stops_line(machine),
            "Saved": str(out) if out else "no; name a file with --out",
        }
    )


def _no_test(parts: list[str]) -> str:
    cause = ", as the other parts have no labels" if parts else ""
    return f"none{cause}; name a deck with --test, or hold cards out with --validation 0.2"


def _save_interrupted(machine: "Machine", out: Path, finished: bool) -> None:
    """Unfinished training is never saved over a machine that may be better."""
    with uninterrupted():
        spares = (out.with_stem(f"{out.stem}-unfinished-{number}") for number in count(1))
        path = out if finished else next(one for one in chain([out], spares) if not one.exists())
        machine.save(path)
        note(f"Interrupted. What was learned is in {path}; go on with --resume.")
