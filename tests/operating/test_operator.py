"""Classes, decks, runs and undo, with no window."""

import subprocess
import sys

import numpy as np
import pytest

import mark1
from mark1.operating import files, work
from mark1.operating.decks import DeckLoader, DeckOptions
from mark1.operating.start import starting_operator
from tests.operating.drawings import share_read, trained, written


def small(machine, deck="letters:AEOX", cards=60):
    return mark1.Operator(machine, deck, DeckLoader(DeckOptions(epochs=6, cards=cards)))


def test_it_needs_no_pygame():
    script = "import sys, mark1; mark1.Operator; sys.exit('pygame' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0


@pytest.mark.parametrize(("deck", "cause"), [("leters", "letters"), ("shapes:blob", "blob")])
def test_a_wrong_deck_is_refused_at_once(deck, cause):
    with pytest.raises(mark1.Mark1Error, match=cause):
        mark1.Operator(mark1.Machine("AB"), deck)


def test_the_machine_that_it_was_given_stays_as_it_is():
    machine = trained()
    weights, operator = machine.weights, small(machine)
    operator.teach(written("a")[0], "A")
    operator.show(50)
    assert np.array_equal(machine.weights, weights)


def test_adding_and_removing_a_class_keep_every_potentiometer():
    (machine := trained()).knock_out([3, 4])
    machine.patch(5, 17, 2)
    operator, retinas = small(machine), machine.see(written("O", 40) + written("K", 40))
    operator.add_class("heart")
    assert np.array_equal(operator.machine.weights[:4], machine.weights)
    assert operator.machine.predict(retinas) == machine.predict(retinas)
    operator.remove_class("E")
    assert operator.machine.classes == [*"AOX", "heart"]
    assert np.array_equal(operator.machine.weights[:3], machine.weights[[0, 2, 3]])
    assert np.array_equal(operator.machine.wiring, machine.wiring)
    assert np.array_equal(operator.machine.dead_units, machine.dead_units)


def test_the_1960_machine_is_retrained_on_what_it_had_been_shown():
    operator = small(trained(preset="mark1"), cards=150)
    operator.teach(written("e")[0], "E")
    assert "your 1 drawing and the deck" in operator.add_class("heart")
    assert share_read(operator, "AEOX") > 0.8
    assert operator.read(written("e")[0]) == "E"
    untrained = small(mark1.Machine("AEOX"))
    untrained.add_class("heart")
    assert not untrained.machine.weights.any()


def test_the_1960_machine_keeps_its_learning_where_no_deck_could_retrain_it():
    operator = mark1.Operator(trained(preset="mark1"))
    assert "keeps part of what it learned" in operator.add_class("heart")
    assert sorted(np.bincount(operator.machine.feeds)) == [102, 102, 102, 103, 103]
    operator.teach(written("s")[0], "heart")
    assert operator.read(written("s")[0]) == "heart"
    assert share_read(operator, "AEOX") > 0.75
    operator.remove_class("E")
    assert share_read(operator, "AOX") > 0.75


def test_a_ninth_class_takes_a_new_1960_machine_with_a_binary_code():
    machine = mark1.Machine("ABCDEFGH", "mark1")
    machine.train(machine.see(written("A")[:1]), ["A"], epochs=1)
    assert "A new machine" in (operator := mark1.Operator(machine)).add_class("I")
    assert (len(operator.machine.classes), operator.machine.r_units) == (9, 4)


def test_numbers_stay_numbers():
    operator = mark1.Operator(mark1.Machine([1, 2], "wide", a_units=64))
    operator.add_class(3)
    operator.remove_class("1")
    assert operator.machine.classes == [2, 3]


@pytest.mark.parametrize(
    ("call", "name", "cause"),
    [("add_class", "E", "twice"), ("add_class", "", "named"), ("remove_class", "Q", "not know")],
)
def test_a_bad_change_of_classes_changes_nothing(call, name, cause):
    operator = small(trained())
    before = operator.work
    with pytest.raises(mark1.Mark1Error, match=cause):
        getattr(operator, call)(name)
    assert operator.work is before


def test_a_class_that_was_added_outlives_a_change_of_deck_or_machine():
    operator = small(trained(), cards=5)
    operator.add_class("heart")
    operator.teach(heart := written("V")[0], "heart")
    weights = operator.machine.weights
    operator.pick_deck("letters:AEOX")
    assert np.array_equal(operator.machine.weights, weights)
    operator.pick_deck("letters:EX")
    assert operator.machine.classes == ["E", "X", "heart"]
    assert np.array_equal(operator.machine.weights, weights[[1, 3, 4]])
    operator.switch("mark1")
    assert operator.read(heart) == "heart"
    operator.pick_deck("bars")
    assert operator.machine.classes == ["horizontal", "vertical"]


def test_a_run_shows_the_deck_and_the_drawings_together():
    operator = small(trained(), cards=150)
    operator.add_class("zigzag")
    operator.teach(written("W")[0], "zigzag")
    operator.zero()
    operator.show()
    assert share_read(operator, "AEOX") > 0.9
    assert share_read(operator, "W", "zigzag") > 0.5


def test_the_deck_gains_a_letter_or_digit_that_is_added():
    operator = small(mark1.Machine("AEOX", "wide", a_units=512))
    for name in ("heart", "B", "7"):
        operator.add_class(name)
    operator.show()
    assert share_read(operator, "B7") > 0.8


def test_a_run_ends_the_same_whatever_is_undone_or_turned_back_in_it():
    plain, disturbed = (small(mark1.Machine("AEOX")) for _ in range(2))
    plain.show()
    disturbed.show(300)
    disturbed.change(step=2)
    disturbed.undo()
    disturbed.show(1)
    disturbed.knock_out([1])
    disturbed.knock_out([1], False)
    disturbed.show()
    assert disturbed.machine.presentations == plain.machine.presentations
    assert np.array_equal(disturbed.machine.weights, plain.machine.weights)


def test_undo_and_redo_take_back_exactly_one_thing_at_a_time():
    operator, rng = small(trained(), cards=10), np.random.default_rng(0)
    actions = [
        lambda: operator.teach(written("a")[0], "A"),
        lambda: operator.teach(written("a")[0], "O"),
        lambda: operator.add_class("heart"),
        lambda: operator.show(1),
        operator.show,
        lambda: operator.turn(0, 3, 5),
        lambda: operator.change(step=2),
        lambda: operator.knock_out([7, 8]),
        lambda: operator.delete_drawing(operator.work.drawings[0]),
        lambda: operator.rename_class("heart", "club"),
        operator.zero,
        lambda: operator.switch("mark1"),
        lambda: operator.new_classes(["sun", "moon"]),
    ]

    def state():
        machine, labels = operator.machine, [d.label for d in operator.work.drawings]
        arrays = machine.weights.tobytes(), machine.dead_units.tobytes()
        return arrays, machine.classes, machine.settings, machine.presentations, labels

    states = [state()]
    for action in actions:
        action()
        states.append(state())
    assert all(states.count(one) == 1 for one in states)
    place = len(actions)
    for way in [*[-1] * 15, *rng.choice([-1, 1, 1], 80)]:
        operator.undo() if way < 0 else operator.redo()
        place = min(max(place + way, 0), len(actions))
        assert state() == states[place]


def test_a_lesson_after_an_undo_is_as_if_the_undone_one_had_never_been():
    plain, slipped = small(trained()), small(trained())
    slipped.teach(written("a")[0], "X")
    slipped.undo()
    for operator in (plain, slipped):
        operator.teach(written("a")[0], "A")
    assert slipped.redo() == "There is nothing to redo."
    assert np.array_equal(plain.machine.weights, slipped.machine.weights)


def test_kept_work_remembers_that_no_deck_was_shown(tmp_path):
    operator = small(mark1.Machine("AEOX"))
    for letter in "EX":
        operator.teach(written(letter)[0], letter)
    work.write(operator.work, path := tmp_path / "mine.mark1work")
    operator.take_up(work.read(path), "opening")
    assert "3,600 rehearsed cards, made from your drawings" in operator.teach(written("A")[0], "A")


def test_a_deck_that_is_opened_again_is_read_again(tmp_path):
    operator, path = mark1.Operator(mark1.Machine("EX")), tmp_path / "mine.npz"
    for count in (2, 3):
        np.savez(
            path, images=written("E", count) + written("X", count), labels=sorted("EX" * count)
        )
        files.open_file(operator, path)
        assert len(operator.loader.cards(operator.work)) == 2 * count


def test_a_run_of_a_handwritten_deck_ends_as_the_command_does(command):
    command("train", "letters:OQ", "--a-units", 200, "--out", "m.mark1")
    operator = starting_operator(None, "letters:OQ", DeckOptions(), {"a_units": 200})
    operator.show()
    assert np.array_equal(operator.machine.weights, mark1.Machine.load("m.mark1").weights)


@pytest.mark.parametrize("count", [0, -1, 2.5, "3"])
def test_a_bad_count_of_cards_is_refused(count):
    with pytest.raises(mark1.Mark1Error, match="whole number, 1 or more"):
        small(mark1.Machine("AEOX")).show(count)


def test_a_class_that_is_renamed_as_a_number_keeps_its_drawings(tmp_path):
    operator = mark1.Operator(mark1.Machine("EX"))
    operator.teach(written("E")[0], "E")
    operator.rename_class("E", 7)
    work.write(operator.work, path := tmp_path / "mine.mark1work")
    assert [drawing.label for drawing in work.read(path).usable_drawings] == ["7"]
    assert operator.read(written("E")[0]) == 7
