"""The command `mark1 test`, which scores saved machines on cards that they have not seen."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

import mark1
from mark1 import outputs
from mark1.cli import data, summary
from mark1.cli.console import JsonFlag, out, print_json, progress_bar
from mark1.cli.options import DATA_HELP, Ink, Labels, Rows
from mark1.errors import Mark1Error
from mark1.plural import counted
from mark1.stimuli import is_built_in, load_deck

if TYPE_CHECKING:
    from numpy import bool_
    from numpy.typing import NDArray

    from mark1 import Deck, Machine
    from mark1.hardware.retina import Retinas
    from mark1.machine.score import Score

LISTED = 20  # misread cards that are named in text
MOST_CLASSES = 100  # in a confusion matrix in text

FindSeen = Callable[["Machine", "Retinas"], "NDArray[bool_]"]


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
    if part == "validation" and not (deck.part or is_built_in(source)):
        raise Mark1Error(
            f"{deck.name} has no validation part. Leave out --part: the cards that a machine "
            "was not trained on, such as those that --validation held out, are scored apart"
        )
    if known_only:
        for machine in machines.values():
            deck = data.known_cards(machine, deck)
    # A built-in deck does not say which part it is, and data that is not split is no part.
    find_seen = partial(
        data.seen_cards, source=source, part=part if is_built_in(source) else deck.part
    )
    if len(saved) > 1:
        _compare(machines, deck, find_seen, as_json)
    else:
        _test_one(str(saved[0]), machines[str(saved[0])], deck, find_seen, report, as_json)


def _test_one(
    name: str,
    machine: "Machine",
    deck: "Deck",
    find_seen: FindSeen,
    report: Path | None,
    as_json: bool,
) -> None:
    """Score one machine. The details are of the unseen cards or, if there are none, of all."""
    import numpy as np

    data.check_known(machine, deck, "; --known-only leaves such cards out")
    retinas = data.see(machine, deck)
    seen = find_seen(machine, retinas)
    cards = np.flatnonzero(seen if seen.all() else ~seen)
    score = machine.score(retinas[cards], deck.labels[cards])
    if report:
        from mark1.lab.output.report import of_score

        files = [deck.file_name(card) or f"card {card + 1:,}" for card in cards.tolist()]
        files = [file.removeprefix(deck.name).lstrip("/\\") for file in files]
        left_out = len(deck) - len(cards)
        title = f"{name} on {deck.name}"
        page = of_score(title, machine, retinas[cards], score, files, left_out, bool(seen.all()))
        with outputs.writing(report, outputs.REPORT) as file:
            file.write(page.encode(errors="backslashreplace"))
    if as_json:
        whole = score if len(cards) == len(deck) else machine.score(retinas, deck.labels)
        return print_json(
            {
                **summary.score_json(whole),
                "seen": int(seen.sum()),
                "unseen": None if seen.all() else summary.score_json(score),
                "part": deck.part or None,
                "classes": whole.classes,
                "confusion": whole.confusion.tolist(),
                "misread": _misread(whole, deck, range(len(deck))),
            }
        )
    lines = {"Machine": summary.machine_line(machine), "Deck": summary.deck_line(deck)}
    if seen.any():
        recalled = score if seen.all() else machine.score(retinas[seen], deck.labels[seen])
        known = counted(recalled.total, "card")
        lines["Seen"] = f"{recalled.accuracy:.2%} right of {known} that it was trained on"
    lines["Test"] = (
        "none: it was trained on every card" if seen.all() else summary.score_line(score)
    )
    lines["Misread"] = summary.confusion_line(score)
    if report:
        lines["Report"] = str(report)
    summary.print_lines(lines)
    _print_confusion(score)
    if misread := _misread(score, deck, cards.tolist()):
        _print_misread(misread)


def _compare(
    machines: dict[str, "Machine"], deck: "Deck", find_seen: FindSeen, as_json: bool
) -> None:
    """Score each machine on the cards that it has not seen, and on those that none has."""
    import numpy as np

    by_framing = {machine.settings.framing: machine for machine in machines.values()}
    retinas = {framing: data.see(machine, deck) for framing, machine in by_framing.items()}
    seen = [find_seen(one, retinas[one.settings.framing]) for one in machines.values()]
    new_to_all = ~np.any(seen, axis=0)
    # The last comparison is worth a column only where the machines have seen different cards.
    differ = new_to_all.any() and any((own != seen[0]).any() for own in seen)
    results, rows = [], []
    for (name, machine), own in zip(machines.items(), seen, strict=True):
        choices = np.ones(len(deck), bool), ~own, new_to_all
        whole, unseen, common = _scores(machine, retinas[machine.settings.framing], deck, choices)
        lacking = data.unknown_classes(machine, deck)
        results.append(
            {
                "machine": name,
                **(summary.score_json(whole) if whole else {}),
                "seen": int(own.sum()),
                "unseen": unseen and summary.score_json(unseen),
                "unseen_by_all": common and summary.score_json(common),
                "unknown_classes": lacking,
            }
        )
        row = [name, f"{own.sum():,}", f"{(~own).sum():,}"]
        row += [f"{unseen.accuracy:.2%}", f"{unseen.no_answer:.2%}"] if unseen else ["-", "-"]
        if differ and common:
            row.append(f"{common.accuracy:.2%}")
        remarks = [summary.confusion_line(unseen, 2)] if unseen else []
        if lacking:
            remarks.append(f"lacks {' '.join(lacking)}")
        rows.append([*row, "; ".join(remarks)])
    if as_json:
        return print_json(results)
    heads = ["Machine", "Seen", "Tested", "Right", "No answer"]
    if differ:
        heads.append(f"Right of {new_to_all.sum():,} new to all")
    summary.print_lines({"Deck": summary.deck_line(deck)})
    summary.print_table([*heads, "Misread"], rows, right=range(1, len(heads)))


def _scores(
    machine: "Machine", retinas: "Retinas", deck: "Deck", choices: Iterable["NDArray[bool_]"]
) -> list["Score | None"]:
    """Score each choice of cards. Those of a class that the machine lacks count as wrong."""
    from mark1.machine.classes import class_numbers
    from mark1.machine.score import Score

    classes = [*machine.classes, *data.unknown_classes(machine, deck)]
    targets = class_numbers(deck.labels, classes, len(deck))
    _, lamps, answers = machine.read(retinas)
    known = targets < len(machine.classes)
    lamps_right = known.copy()
    lamps_right[known] = (lamps[known] == machine.codes[targets[known]]).all(axis=1)
    return [
        Score(classes, targets[cards], answers[cards], float(lamps_right[cards].mean()))
        if cards.any()
        else None
        for cards in choices
    ]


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
