"""The plain rule is the textbook's, and nothing more."""

import numpy as np
import pytest

import mark1
from mark1.operating import work
from mark1.operating.decks import DeckLoader, DeckOptions
from tests.operating.drawings import written


def textbook(machine, weights, retina, label):
    """Return the weights after one showing: a pulse for each R-unit that is wrong or at zero."""
    firing = machine.wiring @ retina.ravel() >= machine.thresholds
    wanted = np.where(np.array(machine.classes) == label, 1, -1)
    pushes = wanted * (wanted * (weights @ firing) <= 0)
    return (weights + np.outer(pushes, firing) * machine.wired).clip(-32, 32)


def plain_operator(**settings):
    loader = DeckLoader(DeckOptions(epochs=3, shuffle=False, cards=10))
    operator = mark1.Operator(mark1.Machine("AEOX", **settings), "letters:AEOX", loader)
    operator.plain = True
    return operator


def test_teach_and_step_are_one_showing_with_no_margin_rehearsal_or_shaking():
    operator, rng = plain_operator(shake=2), np.random.default_rng(0)
    machine, weights = operator.machine, operator.machine.weights
    for count in range(1, 60):
        if rng.random() < 0.3:
            picture = written(label := rng.choice([*"AEOX"]), 3)[rng.integers(3)]
            assert "margin" not in operator.teach(picture, label)
            retina = machine.see([picture])[0]
        else:
            card = operator.show(1).card
            retina, label = card.retina, card.label
        weights = textbook(machine, weights, retina, label)
        assert np.array_equal(operator.machine.weights, weights)
        assert operator.machine.presentations == count
    assert len(operator.loader.cards(operator.work)) == 40 + len(operator.work.drawings)


def test_switching_back_restores_the_margin_and_rehearsal():
    operator = plain_operator(margin=2)
    for letter in "EX":
        operator.teach(written(letter)[0], letter)
    assert "Nothing had to turn" in operator.teach(written("X")[0], "X")
    operator.plain = False
    assert (operator.machine.settings.margin, operator.rehearsing) == (2, True)
    assert "rehearsed" in operator.teach(written("X")[0], "X")
    operator.rehearsing = False
    assert "rehearsed" not in operator.teach(written("A")[0], "A")


@pytest.mark.parametrize(
    "change", ["zero()", "rewire()", "switch('wide')", "add_class('heart')", "pick_deck('bars')"]
)
def test_the_rule_outlives_a_new_machine_and_is_saved_with_the_work(change, tmp_path):
    operator = plain_operator()
    operator.teach(written("E")[0], "E")
    eval(f"operator.{change}")
    assert operator.machine.presentations < 40
    work.write(operator.work, path := tmp_path / "mine.mark1work")
    assert mark1.Operator(work.read(path)).plain
    assert mark1.Machine.load(path).settings.margin > 0


@pytest.mark.parametrize("flaw", [{"backlash": 8}, {"levels": 5}])
def test_a_correction_goes_on_while_the_motors_move_unseen(flaw):
    operator = mark1.Operator(mark1.Machine("EX", **flaw))
    operator.teach(written("E")[0], "E")
    assert operator.read(written("E")[0]) == "E"
    assert operator.machine.presentations > 3
