"""This module makes the operator that `mark1 panel` starts with."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from mark1.machine.classes import check_known
from mark1.machine.machine import Machine
from mark1.operating import decks, files
from mark1.operating.operator import Operator
from mark1.operating.work import Work
from mark1.stimuli.built_in import classes_of


def starting_operator(
    saved: Path | None,
    source: str | None,
    options: decks.DeckOptions,
    settings: dict[str, Any],
    plain: bool = False,
) -> Operator:
    """Open a saved machine or work, or else build a machine: for a deck, or that of 1960."""
    loader = decks.DeckLoader(options)
    source = source and loader.accept(source)
    if saved:
        work = files.read_work(saved)
        work.machine.change(**settings)
        if source:
            check_known(loader.load(source, work.machine.settings.seed).classes, work.classes)
            work = replace(work, source=source)
    elif source:
        deck = loader.load(source, settings.get("seed", 0))
        work = Work(Machine(deck.classes, **deck.settings_with(settings)), source)
    else:
        source = decks.FIRST if settings.get("preset", "mark1") == "mark1" else decks.ALPHABET
        work = Work(Machine(classes_of(source), **settings), source)
    return Operator(replace(work, plain=plain or work.plain), loader=loader)
