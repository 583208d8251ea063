import pytest

import mark1
from mark1.operating import decks
from mark1.operating.controller import Controller
from mark1.panel.panel import Panel
from tests.panel.visitor import Visitor


@pytest.fixture
def visit(tmp_path, monkeypatch):
    """Open a panel, in an empty folder, and put a visitor before it."""
    monkeypatch.chdir(tmp_path)

    def visit(
        classes="AEOX",
        size=(800, 450),
        kept=None,
        cards=30,
        epochs=8,
        wait=True,
        rehearsing=False,
        tour=False,
        **settings,
    ):
        loader = decks.DeckLoader(decks.DeckOptions(epochs, cards=cards))
        operator = mark1.Operator(
            mark1.Machine(classes, **settings), decks.suiting(classes), loader
        )
        operator.rehearsing = rehearsing
        panel = Panel(Controller(operator), size, kept)
        visitor = Visitor(panel)
        if wait:
            panel.greet()
            panel.state.tour = panel.state.tour if tour else None
            visitor.send()
        return visitor

    return visit
