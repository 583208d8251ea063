"""The command `mark1 test`, which scores saved machines on cards that they have not seen."""

from collections.abc import Sequence
from functools import reduce
from operator import or_
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

import mark1
from mark1 import outputs
from mark1.cli import data, summary
from mark1.cli.console import JsonFlag, out, print_json, progress_bar
from mark1.cli.options import DATA_HELP, Ink, Labels, Rows
from mark1.errors import Mark1Error
from mark1.stimuli import is_built_in, load_deck

if TYPE_CHECKING:
    from mark1 import Deck, Machine
    from mark1.cli.exam import Exam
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
    from mark1.cli.exam import Exam, TestCards, warn_if_forgetful

    if report and len(saved) > 1:
        raise Mark1Error("--report is for one machine at a time")
    if report:
        outputs.check(report, outputs.REPORT)
    machines = {str(path): mark1.Machine.load(path) for path in saved}
    with progress_bar("Loading cards"):
        deck = load_deck(source, seed, ink=ink, labels=labels, rows=rows, part=part)
    if part == "validation" and not (deck.part or is_built_in(source)):
        raise Mark1Error(
            f"{deck.name} has no validation part. Leave out --part: the cards that a machine "
            "was not trained on, such as those that --validation held out, are scored apart"
        )
    if known_only:
        for machine in machines.values():
            deck = data.known_cards(machine, deck)
    part_scored = part if is_built_in(source) else deck.part  # a built-in deck does not say
    if len(saved) == 1:
        data.check_known(machines[str(saved[0])], deck, "; --known-only leaves such cards out")
    exams, retinas = {}, {}
    for name, machine in machines.items():
        if (framing := machine.settings.framing) not in retinas:
            retinas[framing] = data.see(machine, deck)
        if not is_built_in(source):
            warn_if_forgetful(machine)
        exams[name] = Exam(machine, [TestCards(source, part_scored, retinas[framing], deck.labels)])
    if len(saved) > 1:
        _compare(exams, deck, as_json)
    else:
        _describe(name, machine, exams[name], deck, report, as_json)


def _describe(
    name: str, machine: "Machine", exam: "Exam", deck: "Deck", report: Path | None, as_json: bool
) -> None:
    """Tell how one machine did, in detail on the unseen cards or, if there are none, on all."""
    score = exam.unseen or exam.whole
    cards = (~exam.seen).nonzero()[0].tolist() or range(len(deck))
    if report:
        from mark1.lab.output.report import of_score

        files = [deck.file_name(card) or f"card {card + 1:,}" for card in cards]
        files = [file.removeprefix(deck.name).lstrip("/\\") for file in files]
        retinas, seen = exam.sources[0].retinas[cards], int(exam.seen.sum())
        title = f"{name} on {deck.name}"
        page = of_score(title, machine, retinas, score, files, seen, all_seen=not exam.unseen)
        outputs.write(report, outputs.REPORT, page.encode(errors="backslashreplace"))
    if as_json:
        return print_json(
            {
                **exam.as_json(),
                "part": deck.part or None,
                "classes": exam.whole.classes,
                "confusion": exam.whole.confusion.tolist(),
                "misread": _misread(exam.whole, deck, range(len(deck))),
            }
        )
    summary.print_lines(
        {
            "Machine": summary.machine_line(machine),
            "Deck": summary.deck_line(deck),
            **exam.lines(),
            "Misread": summary.confusion_line(score),
            **({"Report": str(report)} if report else {}),
        }
    )
    _print_confusion(score)
    if misread := _misread(score, deck, cards):
        _print_misread(misread)


def _compare(exams: dict[str, "Exam"], deck: "Deck", as_json: bool) -> None:
    """Tell how each machine did on the cards that it has not seen, and on those that none has."""
    new_to_all = ~reduce(or_, (exam.seen for exam in exams.values()))
    if as_json:
        return print_json(
            [
                {
                    "machine": name,
                    **exam.as_json(),
                    "unseen_by_all": summary.score_json(exam.score(new_to_all)),
                    "unknown_classes": exam.lacking,
                }
                for name, exam in exams.items()
            ]
        )
    heads, rows = ["Machine", "Seen", "Tested", "Right", "No answer"], []
    # One more column is needed only where the machines have seen different cards.
    differ = new_to_all.any() and any((~one.seen & ~new_to_all).any() for one in exams.values())
    if differ:
        heads.append(f"Right of {new_to_all.sum():,} new to all")
    for name, exam in exams.items():
        row, remarks = [name, f"{exam.seen.sum():,}", "0", "-", "-"], []
        if own := exam.unseen:
            row[2:] = f"{own.total:,}", f"{own.accuracy:.2%}", f"{own.no_answer:.2%}"
            remarks.append(summary.confusion_line(own, 2))
        if differ and (common := exam.score(new_to_all)):
            row.append(f"{common.accuracy:.2%}")
        if exam.lacking:
            remarks.append(f"lacks {' '.join(exam.lacking)}")
        rows.append([*row, "; ".join(remarks)])
    summary.print_lines({"Deck": summary.deck_line(deck)})
    summary.print_table([*heads, "Misread"], rows, right=range(1, len(heads)))


def _misread(score: "Score", deck: "Deck", cards: Sequence[int]) -> list[dict[str, Any]]:
    """Describe each misread card. `cards` are the scored cards' numbers in the deck."""
    answers = [*score.classes, None]
    return [
        {
            "card": cards[wrong] + 1,
            "file": deck.file_name(cards[wrong]),
            "label": score.classes[score.targets[wrong]],
            "answer": answers[score.answers[wrong]],
        }
        for wrong in score.misread.tolist()
    ]


def _print_confusion(score: "Score") -> None:
    """Print the confusion matrix, in as many blocks of columns as the terminal's width needs."""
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
    """Print a table of the first misread cards."""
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
