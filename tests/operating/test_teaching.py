"""One press of TEACH: the correction, and the rehearsal."""

from io import BytesIO
from itertools import pairwise

import numpy as np
import pytest
from PIL import Image

import mark1
from mark1.operating import teaching
from tests.operating.drawings import share_read, trained, written


@pytest.mark.parametrize("rehearsing", [False, True])
@pytest.mark.parametrize("preset", ["mark1", "wide"])
def test_one_press_is_enough(preset, rehearsing):
    operator = mark1.Operator(trained(preset=preset), "letters:AEOX")
    operator.rehearsing = rehearsing
    (odd,) = written("O")
    assert operator.read(odd) == "O"
    operator.teach(odd, "X")
    assert operator.read(odd) == "X"


def test_the_bare_rule_is_the_machines_own_step_after_step():
    machine, (odd,) = trained(), written("O")
    operator = mark1.Operator(machine.copy())
    operator.rehearsing = False
    steps = operator.give_lesson(odd, "X").correction
    retinas, presses = machine.see([odd]), 0
    while machine.predict(retinas) != ["X"]:
        machine.train(retinas, ["X"], epochs=1)
        presses += 1
    assert steps[-1].cards == presses > 2
    assert np.array_equal(operator.machine.weights, machine.weights)
    for before, after in pairwise([steps[0].before, *(step.after for step in steps)]):
        assert abs(after.machine.weights - before.machine.weights).max() == machine.settings.step


@pytest.mark.parametrize("preset", ["mark1", "wide"])
def test_rehearsal_makes_one_drawing_of_each_class_go_further(preset):
    def share(rehearsing):
        operator = mark1.Operator(mark1.Machine("BKMS", preset, a_units=512))
        operator.rehearsing = rehearsing
        for letter in "BKMS":
            operator.teach(written(letter)[0], letter)
        return share_read(operator, "BKMS")

    assert share(True) > share(False) + 0.05


def test_odd_lessons_and_a_new_class_leave_the_deck_learned():
    operator = mark1.Operator(trained("ABDEOX"), "letters:ABDEOX")
    before = share_read(operator, "ABDEOX")
    for letter in "abde":
        operator.teach(written(letter)[0], letter.upper())
    operator.add_class("zigzag")
    operator.teach(written("W")[0], "zigzag")
    assert [operator.read(written(letter)[0]) for letter in "abdeW"] == [*"ABDE", "zigzag"]
    assert share_read(operator, "ABDEOX") > before - 0.05
    assert share_read(operator, "W", "zigzag") > 0.5


def test_a_deck_that_was_never_shown_is_not_slipped_in():
    ends = []
    for deck in (None, "letters:AEOX"):
        operator = mark1.Operator(mark1.Machine("AEOX"), deck)
        for letter in "AEOX":
            operator.teach(written(letter)[0], letter)
        ends.append(operator.machine.weights)
    assert np.array_equal(*ends)


def test_without_the_deck_that_it_learned_it_is_pushed_only_a_little():
    operator = mark1.Operator(trained())
    before = operator.machine.presentations
    for letter in "ae":
        operator.teach(written(letter)[0], letter.upper())
    assert operator.machine.presentations - before < 50
    assert [operator.read(written(letter)[0]) for letter in "ae"] == ["A", "E"]


@pytest.mark.parametrize("given", ["deck", "path", "gone"])
def test_a_deck_of_ones_own_is_rehearsed_and_a_missing_one_is_done_without(given, tmp_path):
    deck = mark1.load_deck("letters:AEOX", cards=10)
    np.savez(path := tmp_path / "mine.npz", images=deck.pictures, labels=deck.labels)
    operator = mark1.Operator(trained(), deck if given == "deck" else path)
    if given == "gone":
        path.unlink()
        operator.loader = mark1.Operator(trained()).loader
    line = operator.teach(written("a")[0], "A")
    assert ("and the deck" in line) == (given != "gone")
    assert operator.read(written("a")[0]) == "A"


def test_a_rehearsal_is_bounded_however_many_the_drawings(monkeypatch):
    monkeypatch.setattr(teaching, "MOST_CARDS", 500)
    operator = mark1.Operator(mark1.Machine("EX"))
    counts = [0]
    for letter in "EX":
        for picture in written(letter, 4):
            operator.teach(picture, letter)
            counts.append(operator.machine.presentations)
    assert 500 <= max(after - before for before, after in pairwise(counts)) < 520


def test_patterns_of_single_photocells_are_not_shaken():
    operator = mark1.Operator(mark1.Machine("AB", "wide", wiring="photocells"))
    patterns = np.zeros((2, 20, 20), bool)
    patterns[0, 9, 9] = patterns[1, 9, 10] = True
    for pattern, label in zip(patterns, "AB", strict=True):
        operator.teach(pattern, label)
    assert list(np.flatnonzero(operator.machine.weights.any(axis=0))) == [189, 190]


def test_it_gives_up_and_says_so_where_the_motors_cannot_help():
    operator = mark1.Operator(mark1.Machine("EX", stuck_motors=1))
    assert "no knob moved. It gives no answer" in operator.teach(written("E")[0], "E")
    assert operator.machine.presentations == 1


def test_with_no_teacher_to_heed_it_is_shown_the_drawing_once():
    operator = mark1.Operator(mark1.Machine("EX", procedure="spontaneous"))
    for letter in "EX":
        operator.teach(written(letter)[0], letter)
    assert operator.machine.presentations == 2


def test_any_kind_of_picture_is_taught_alike(tmp_path):
    (array,) = written("E")
    Image.fromarray(array).save(path := tmp_path / "E.png")
    kinds = [array, array / 255, 255 - array, array[None], [array], path, str(path), [path]]
    kinds += [Image.open(BytesIO(path.read_bytes())), path.read_bytes()]
    kinds.append(mark1.Machine([7, 8]).see(array))
    ends = []
    for picture in kinds:
        operator = mark1.Operator(mark1.Machine([7, 8]))
        operator.teach(picture, "7")
        assert operator.read(picture) == 7
        ends.append(operator.machine.weights)
    assert all(np.array_equal(end, ends[0]) for end in ends)


@pytest.mark.parametrize(
    ("picture", "label", "cause"),
    [
        (np.full((30, 30), 255), "E", "sees nothing"),
        (np.eye(30), "Q", "does not know the class 'Q'"),
        ("nowhere.png", "E", "nowhere.png"),
        ([np.eye(30)] * 2, "E", "one picture"),
    ],
)
def test_a_bad_lesson_names_its_cause_and_changes_nothing(picture, label, cause):
    operator = mark1.Operator(mark1.Machine("EX"))
    before = operator.work
    with pytest.raises(mark1.Mark1Error, match=cause):
        operator.teach(picture, label)
    assert operator.work is before


def test_a_rehearsal_adds_only_the_drawings_to_the_cards_that_are_remembered():
    cards = mark1.load_deck("letters:AE", cards=1)
    operator = mark1.Operator(mark1.Machine("AE"))
    for picture, label in zip(cards.pictures, cards.labels, strict=True):
        operator.teach(picture, label)
    machine = operator.machine
    assert machine.presentations > 1000
    assert machine.has_seen(machine.see(cards.pictures)).all()
    assert len(machine.state.seen.in_order) == 2
