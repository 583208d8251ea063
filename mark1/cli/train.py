"""The command `mark1 train`, which trains a machine and tests it."""

from functools import reduce
from itertools import chain, count
from operator import add
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

import mark1
from mark1 import outputs
from mark1.cli import data, filming, summary
from mark1.cli.console import JsonFlag, note, print_json, progress_bar
from mark1.cli.filming import FilmOption
from mark1.cli.options import DATA_HELP, Cards, Ink, Labels, Rows, with_settings
from mark1.errors import Mark1Error, within
from mark1.files import uninterrupted
from mark1.stimuli import is_built_in, load_deck
from mark1.stimuli.registry import BEYOND_SMALL_FIELDS

if TYPE_CHECKING:
    from mark1 import Deck, Machine
    from mark1.cli.exam import Exam
    from mark1.machine.report import Report


@with_settings
def train(
    sources: Annotated[
        list[str], typer.Argument(metavar="DATA...", help=f"{DATA_HELP} Several are pooled.")
    ],
    settings: dict[str, Any],
    epochs: Annotated[
        int | None,
        typer.Option(
            min=0,
            metavar="N",
            help="The most passes through the deck: 40, or 12 for built-in letters and digits.",
        ),
    ] = None,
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
    import numpy as np

    from mark1.cli.exam import Exam, TestCards, warn_if_forgetful
    from mark1.machine.seen import fingerprints
    from mark1.stimuli.deck import pooled
    from mark1.stimuli.hold_out import held_out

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
        decks, tests, parts = data.load(
            sources, seed, cards, own_test, ink=ink, labels=labels, rows=rows
        )
        if test:  # a file of labels is the training cards' alone
            place = None if labels and Path(labels).is_file() else labels
            sheet_rows = rows if data.is_picture(test) else None
            named = load_deck(test, seed, ink=ink, labels=place, rows=sheet_rows, part="test")
            tests = [(test, named)]
    deck = reduce(add, decks)
    epochs = deck.epochs if epochs is None else epochs
    if machine:
        warn_if_forgetful(machine)
        if "framing" in settings:
            _remember_reframed(machine, settings["framing"], [*decks, *(one for _, one in tests)])
        machine.change(**settings)
    else:
        machine = mark1.Machine(deck.classes, **deck.settings_with(settings))
    data.check_known(machine, deck)
    advice = ". To do without them, give --validation 0.2" if own_test else ""
    for _, one in tests:
        data.check_known(machine, one, advice)
    if film:
        filming.check(film, len(machine.classes), out)

    each_retinas = [data.see(machine, one) for one in decks]
    retinas = pooled(each_retinas)
    test_cards = [
        TestCards(
            name, "test" if is_built_in(name) else one.part, data.see(machine, one), one.labels
        )
        for name, one in tests
    ]
    if validation is not None:
        seen = machine.has_seen(retinas)
        with within(deck.name):
            held = held_out(deck.labels, validation, seed, fingerprints(retinas), seen)
        each_held = np.split(held, np.cumsum([len(one) for one in decks])[:-1])
        test_cards = [
            TestCards(one.name, "validation", own[mask], one.labels[mask])
            for one, own, mask in zip(decks, each_retinas, each_held, strict=True)
            if mask.any()
        ]
        deck, retinas = deck[~held], retinas[~held]
    before = machine.copy()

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
    exam = Exam(machine, test_cards) if test_cards else None
    tested = exam.unseen if exam else None
    test_parts = {"validation"} if validation else {one.part for _, one in tests}
    part = test_parts.pop() if len(test_parts) == 1 else ""
    if learned.accuracy < 1:
        _explain_errors(report, sources[0].partition(":")[0])
    if as_json:
        print_json(
            {
                "preset": machine.settings.preset,
                "epochs": report.epochs,
                "converged": report.converged,
                "stopped": report.stopped,
                "train_accuracy": learned.accuracy,
                "train": summary.score_json(learned),
                "test_accuracy": tested.accuracy if tested else None,
                "test": summary.score_json(tested),
                "seen": int(exam.seen.sum()) if exam else 0,
                "tested_on": _tested_on(exam, part) if exam else None,
                "at_stops": machine.potentiometers.at_stops,
                "history": [one._asdict() for one in report.history],
                "classes": machine.classes,
                "parts": parts,
                "settings": machine.settings.model_dump(),
            }
        )
        return
    summary.print_lines(
        {
            "Machine": summary.machine_line(machine),
            "Deck": summary.deck_line(deck),
            **({"Parts": ", ".join(parts)} if parts else {}),
            "Stopped": summary.report_line(report),
            "Training": summary.score_line(learned),
            **(_test_lines(exam, part, len(sources) > 1) if exam else {"Test": _no_test(parts)}),
            "Misread": summary.confusion_line(tested or learned),
            "Motors": summary.stops_line(machine),
            "Saved": str(out) if out else "no; name a file with --out",
        }
    )


def _remember_reframed(machine: "Machine", framing: str, decks: list["Deck"]) -> None:
    """Let a machine know its training cards again under a new framing, which alters the retinas."""
    reframed = machine.copy()
    reframed.change(framing=framing)
    for deck in decks:
        seen = machine.has_seen(data.see(machine, deck))
        if seen.any():
            machine.remember(data.see(reframed, deck[seen]))


def _explain_errors(report: "Report", deck: str) -> None:
    """Say why some training cards are still answered wrongly, as far as that is known."""
    if report.settings.procedure == "spontaneous":
        note("Note: with no teacher, groups get their names by chance, so 0% can be a clean split.")
    elif deck in BEYOND_SMALL_FIELDS:
        note(f"Note: `mark1 experiment {deck}` shows which wirings can learn this deck.")
    else:
        for obstacle in report.obstacles:
            note(f"Note: {obstacle}.")


def _tested_on(exam: "Exam", part: str) -> dict[str, Any]:
    """Say for the JSON whose cards the test used, with the score on each source."""
    return {
        "name": " + ".join(one.name for one in exam.sources),
        "part": part or None,
        "sources": [{"name": name, **summary.score_json(one)} for name, one in exam.by_source()],
    }


def _test_lines(exam: "Exam", part: str, several: bool) -> dict[str, str]:
    """Say what the test gave and, if several decks were pooled, whose cards it used."""
    lines = exam.lines()
    if exam.unseen and part:
        lines["Test"] += f", from the {part} part"
    if exam.unseen and several:
        each = (f"{name}, {one.accuracy:.2%} of {one.total:,}" for name, one in exam.by_source())
        lines["Tested on"] = "; ".join(each)
    return lines


def _no_test(parts: list[str]) -> str:
    """Say why there was no test, and how to get one."""
    cause = ", as the other parts have no labels" if parts else ""
    return f"none{cause}; name a deck with --test, or hold cards out with --validation 0.2"


def _save_interrupted(machine: "Machine", out: Path, finished: bool) -> None:
    """Save the machine after Ctrl-C. If it is unfinished, it never replaces an earlier one."""
    with uninterrupted():
        spares = (out.with_stem(f"{out.stem}-unfinished-{number}") for number in count(1))
        path = out if finished else next(one for one in chain([out], spares) if not one.exists())
        machine.save(path)
        note(f"Interrupted. What was learned is in {path}; go on with --resume.")
