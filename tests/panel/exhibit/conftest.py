import pytest

import mark1
from mark1.operating import decks
from mark1.panel.exhibit.exhibit import Exhibit
from tests.panel.visitor import Visitor

IDLE = 60


@pytest.fixture
def attend(tmp_path, monkeypatch):
    """Open an exhibit, in an empty folder, and put a visitor before it."""
    monkeypatch.chdir(tmp_path)

    def attend(machine=None, size=(720, 405), deck="letters:AEOX", texts=()):
        loader = decks.DeckLoader(decks.DeckOptions(epochs=3, cards=10))
        operator = mark1.Operator(machine or mark1.Machine("AEOX"), deck, loader)
        visitor = Visitor(Exhibit(operator, size, IDLE, tmp_path / "logs", texts))
        visitor.send()
        return visitor

    return attend
