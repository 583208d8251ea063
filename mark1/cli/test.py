"""`mark1 test`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

import mark1
from mark1 import outputs
from mark1.cli import data, summary
from mark1.cli.console import JsonFlag, out, print_json, progress_bar
from mark1.cli.options import DATA_HELP, Ink, Labels, Rows
from mark1.errors import Mark1Error
from mark1.stimuli import load_deck

if TYPE_CHECKING:
    from mark1 import Deck, Machine
    from mark1.machine.score import Score

LISTED = 20  # misread cards that are named in text
MOST_CLASSES = 100  # in a confusion matrix in text


def test(
    saved: Annotated[
        list[Path],
        typer.Argument(metavar="MACHINE...", help="Saved machines, or the panel's work."),
    ],
    source: Annotated[str, typer.Argument(metavar="DATA", help=DATA_HELP)],
    part: Annotated[
        Literal["train", "test", "validation"], typer.Option(help="The part of data that is split.")
    ] = "test",
    seed: Annotated[
        int, typer.Option(metavar="N", help="Seeds the fresh cards of a built-in deck.")
    ] = 0,
    report: Annotated[
        Path | None, typer.Option(metavar="HTML", help="Write a report with pictures here.")
    ] = None,
    known_only: Annotated[
        bool, typer.Option("--known-only", help="Leave out the classes that a machine lacks.")
    ] = False,
    labels: Labels = None,
    rows: Rows = None,
    ink: Ink = None,
    as_json: JsonFlag = False,
) -> None:
    """Score a saved machine on a deck, or compare several."""
    if report and len(saved) > 1:
        raise Mark1Error("--report is for one machine at a time")
    if report:
        outputs.check(report, outputs.REPORT)
    machines = {str(path): mark1.Machine.load(path) for path in saved}
    with progress_bar("Loading cards"):
        deck = load_deck(source, seed, ink=ink, labels=labels, rows=rows, part=part)
    for machine in machines.values() if known_only else ():
        deck = data.known_cards(machine, deck)
    if len(saved) > 1:
        return _compare(machines, deck, as_json)
    (machine,) = machines.values()
    data.check_known(machine, deck, "; --known-only leaves such cards out")
    retinas = data.see(machine, deck)
    score = machine.score(retinas, deck.labels)
    if report:
        from mark1.lab.output.report import of_score

        names = [deck.file_name(card) or f"card {card + 1:,}" for card in range(len(deck))]
        names = [name.removeprefix(deck.name).lstrip("/\\") for name in names]
        page = of_score(f"{saved[0]} on {deck.name}", machine, retinas, score, names)
        with outputs.writing(report, outputs.REPORT) as file:
            file.write(page.encode(errors="backslashreplace"))
    misread = _misread(score, deck)
    if as_json:
        whole = {"classes": score.classes, "confusion": score.confusion.tolist()}
        return print_json(
            summary.score_json(score) | {"part": deck.part or None} | whole | {"misread": misread}
        )
    summary.print_lines(
        {
            "Machine": summary.machine_line(machine),
            "Deck": summary.deck_line(deck),
            "Test": summary.score_line(score),
            "Misread": summary.confusion_line(score),
            **({"Report": str(report)} if report else {}),
        }
    )
    _print_confusion(score)
    if misread:
        _print_misread(misread)


def _compare(machines: dict[str, "Machine"], deck: "Deck", as_json: bool) -> None:
    """A pupil's machine may lack a class. It then gets those cards wrong, and the table says so."""
    from mark1.machine.classes import class_numbers
    from mark1.machine.score import Score

    seen, results, rows = {}, [], []
    for name, machine in machines.items():
        if (framing := machine.settings.framing) not in seen:
            seen[framing] = data.see(machine, deck)
        lacking = data.unknown_classes(machine, deck)
        classes = [*machine.classes, *lacking]
        targets = class_numbers(deck.labels, classes, len(deck))
        _, lamps, answers = machine.read(seen[framing])
        known = targets < len(machine.classes)
        lit = (lamps[known] == machine.codes[targets[known]]).all(axis=1)
        score = Score(classes, targets, answers, float(lit.sum() / len(deck)))
        results.append({"machine": name, **summary.score_json(score), "unknown_classes": lacking})
        remark = summary.confusion_line(score, 2) + f"; lacks {' '.join(lacking)}" * bool(lacking)
        rows.append([name, f"{score.accuracy:.2%}", f"{score.no_answer:.2%}", remark])
    if as_json:
        return print_json(results)
    summary.print_lines({"Deck": summary.deck_line(deck)})
    summary.print_table(["Machine", "Right", "No answer", "Misread"], rows, right=(1, 2))


def _misread(score: "Score", deck: "Deck") -> list[dict[str, Any]]:
    answers = [*score.classes, None]
    return [
        {
            "card": card + 1,
            "file": deck.file_name(card),
            "label": score.classes[score.targets[card]],
            "answer": answers[score.answers[card]],
        }
        for card in score.misread.tolist()
    ]


def _print_confusion(score: "Score") -> None:
    """In as many blocks of columns as the terminal needs."""
    if len(score.classes) > MOST_CLASSES:
        out.print("\nThe confusion matrix is too large for text; --json gives it.")
        return
    counts = zip(score.classes, score.confusion.tolist(), strict=True)
    rows = [[name, *(count or "." for count in row)] for name, row in counts if any(row)]
    rows.insert(0, ["Read as", *score.classes, "none"])
    first, *widths = (
        2 + max(len(str(cell)) for cell in column) for column in zip(*rows, strict=True)
    )
    step = max(1, (out.width - first) // max(widths[:-1]) - 1) if out.is_terminal else len(widths)
    for start in range(1, len(widths) + 1, step):
        heads, *block = ([row[0], *row[start : start + step]] for row in rows)
        summary.print_table(heads, block, right=range(1, len(heads)))


def _print_misread(misread: list[dict[str, Any]]) -> None:
    rows = [
        [
            one["file"] or f"card {one['card']:,}",
            one["label"],
            "no answer" if one["answer"] is None else one["answer"],
        ]
        for one in misread[:LISTED]
    ]
    summary.print_table(["Card", "Is", "Read as"], rows)
    if len(misread) > LISTED:
        out.print(f"and {len(misread) - LISTED:,} more, which --json lists")
