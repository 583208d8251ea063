import subprocess
import sys
from pathlib import Path
from string import ascii_lowercase, ascii_uppercase

import numpy as np
import pytest
from PIL import Image, ImageDraw
from sklearn.datasets import load_digits
from sklearn.model_selection import StratifiedKFold

import mark1
from mark1 import Mark1Error, load_deck, stimuli

DRAWINGS = Path(__file__).parents[2] / "assets" / "drawings"


def trained(source, preset=None, cards=None):
    deck = load_deck(source, cards=cards)
    machine = mark1.Machine(deck.classes, preset)
    machine.train(machine.see(deck.pictures), deck.labels)
    return machine


def distinct(pictures):
    return {picture.tobytes() for picture in pictures}


def test_the_registry_is_read_without_the_drawing_code():
    check = "import sys, mark1.stimuli; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", check], check=False).returncode == 0


@pytest.mark.parametrize(
    "name", [name for name, deck in stimuli.BUILT_IN.items() if not deck.whole]
)
def test_a_deck_is_repeatable_and_its_classes_take_turns(name):
    deck = load_deck(name, seed=3, cards=4)
    assert list(deck.labels) == deck.classes * 4
    assert len(distinct(deck.pictures)) == len(deck)
    assert np.array_equal(deck.pictures, load_deck(name, seed=3, cards=4).pictures)
    assert (deck.framing == "fixed") == (deck.pictures.dtype == bool)


# There are only so many squares on 400 cells, so some fresh ones were in the deck.
# The parity deck already holds every pattern.
@pytest.mark.parametrize(
    "name", [name for name in stimuli.BUILT_IN if name not in ("square-circle", "parity")]
)
def test_test_cards_are_never_training_cards(name):
    fresh = stimuli.test_deck(name)
    deck = load_deck(name, cards=len(fresh) // len(fresh.classes))
    assert fresh.classes == deck.classes
    assert not distinct(fresh.pictures) & distinct(deck.pictures)


@pytest.mark.parametrize("name", ["letters:A", "digits:1", "shapes", "left-right"])
def test_another_seed_draws_other_cards(name):
    first, second = (load_deck(name, seed, cards=3).pictures for seed in (0, 1))
    assert not distinct(first) & distinct(second)


@pytest.mark.parametrize(
    ("source", "classes"),
    [
        ("letters", ascii_uppercase),
        ("letters:XEA", "XEA"),
        ("letters:A, E", "AE"),
        ("letters:HELLO", "HELO"),
        (f"letters:{ascii_lowercase}", ascii_lowercase),
        ("digits:017", "017"),
        ("typeset:Ex7?", "Ex7?"),
        ("shapes:triangle,ellipse", ["triangle", "ellipse"]),
    ],
)
def test_classes_are_picked_after_a_colon(source, classes):
    assert load_deck(source, cards=1).classes == list(classes)


def test_a_class_looks_the_same_in_any_company():
    alone, among = load_deck("letters:F", cards=5), load_deck("letters:AFX", cards=5)
    assert np.array_equal(alone.pictures, among.pictures[among.labels == "F"])


@pytest.mark.parametrize(
    ("source", "options", "message"),
    [
        ("letters:AÉ", {}, "cannot draw 'É'"),
        ("digits:1A", {}, "cannot draw 'A'"),
        ("typeset:AЖ", {}, "cannot draw 'Ж'"),
        ("typeset:ß", {}, "cannot draw 'ß'"),
        ("typeset-serif:a", {}, "cannot draw 'a'"),
        ("shapes:elipse", {}, "did you mean 'ellipse'"),
        ("bars:diagonal", {}, "cannot draw 'diagonal'"),
        ("letters:", {}, "names no classes"),
        ("leters:AB", {}, "did you mean the built-in deck 'letters'"),
        ("built-in:digts", {}, "no built-in deck 'digts'; did you mean 'digits'"),
        ("letters", {"cards": 0}, "cards cannot be 0"),
        ("letters", {"cards": 2.5}, "cards cannot be 2.5"),
        ("letters", {"cards": 10**9}, "past the limit"),
        ("letters", {"seed": -1}, "seed cannot be -1"),
        ("", {}, "a deck is a path"),
        (None, {}, "a deck is a path"),
    ],
)
def test_what_cannot_be_drawn_is_refused_by_name(source, options, message):
    with pytest.raises(Mark1Error, match=message):
        load_deck(source, **options)


def test_a_file_named_like_a_deck_must_be_told_from_it(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for label in "EX":
        (tmp_path / "bars" / label).mkdir(parents=True)
        (tmp_path / "bars" / label / "1.png").write_bytes((DRAWINGS / f"{label}.png").read_bytes())
    assert load_deck("./bars").classes == load_deck(Path("bars")).classes == ["E", "X"]
    assert stimuli.test_deck("./bars") is None
    assert load_deck("built-in:bars").classes == ["horizontal", "vertical"]
    for load in load_deck, stimuli.test_deck:
        with pytest.raises(Mark1Error, match=r"write \./bars for yours, or built-in:bars for"):
            load("bars")


def test_bars_are_four_cells_thick_and_wrap_round():
    deck = load_deck("bars")
    top = np.zeros((20, 20), bool)
    top[:4] = True
    lying = [np.roll(top, down, axis=0) for down in range(20)]
    assert np.array_equal(deck.pictures[deck.labels == "horizontal"], lying)
    assert np.array_equal(deck.pictures[deck.labels == "vertical"], [bar.T for bar in lying])


def test_area_does_not_tell_a_square_from_a_circle_but_corners_do():
    deck = load_deck("square-circle", cards=300)
    squares, circles = (deck.pictures[deck.labels == name] for name in ("square", "circle"))
    assert abs(squares.sum() / circles.sum() - 1) < 0.03
    for figures, filled in (squares, True), (circles, False):
        boxes = figures.any(axis=1).sum(axis=1) * figures.any(axis=2).sum(axis=1)
        assert ((boxes == figures.sum(axis=(1, 2))) == filled).all()
    assert not np.array_equal(deck.pictures[:400], stimuli.test_deck("square-circle").pictures)


def test_left_and_right_keep_to_their_halves():
    deck = load_deck("left-right")
    assert np.array_equal(deck.pictures[:, :, :10].any(axis=(1, 2)), deck.labels == "left")
    assert np.array_equal(deck.pictures[:, :, 10:].any(axis=(1, 2)), deck.labels == "right")


@pytest.mark.parametrize("name", ["letters", "digits", "shapes", "typeset", "typeset-serif"])
def test_every_card_has_ink_and_a_clear_border(name):
    pictures = stimuli.test_deck(name).pictures
    assert (pictures.min(axis=(1, 2)) < 160).all()
    assert (pictures[:, [0, -1]] == 255).all()
    assert (pictures[:, :, [0, -1]] == 255).all()


@pytest.mark.parametrize(
    ("source", "preset", "names"),
    [("letters:AEOX", "mark1", "AEOX"), ("digits", "wide", "7"), ("shapes", "wide", ["triangle"])],
)
def test_the_sample_drawings_are_read(source, preset, names):
    machine = trained(source, preset, cards=None if preset == "mark1" else 300)
    retinas = machine.see([DRAWINGS / f"{name}.png" for name in names])
    assert machine.predict(retinas) == list(names)


def test_handwriting_teaches_print_that_it_never_saw():
    machine, deck = trained("letters", cards=150), load_deck("typeset")
    assert machine.score(machine.see(deck.pictures), deck.labels).accuracy >= 25 / 26


def test_forms_that_are_common_abroad_are_read():
    strokes = {
        "1": [(12, 68), (52, 10), (50, 90)],  # a long up-stroke
        "2": [(20, 25), (35, 10), (50, 22), (42, 60), (15, 88), (20, 74), (55, 88), (92, 82)],
        "7": [(15, 14), (65, 12), (40, 90), (52, 52), (25, 54), (80, 50)],  # crossed
        "9": [(62, 18), (50, 10), (38, 18), (48, 30), (62, 22), (60, 76), (42, 90), (22, 80)],
    }
    pictures = [Image.new("L", (100, 100), 255) for _ in strokes]
    for picture, points in zip(pictures, strokes.values(), strict=True):
        ImageDraw.Draw(picture).line(points, 0, 4, "curve")
    machine = trained("digits", cards=1000)
    assert machine.predict(machine.see(pictures)) == list(strokes)


def test_the_built_in_digits_teach_real_ones():
    machine, real = trained("digits", cards=500), load_digits()
    assert machine.score(machine.see(real.images), real.target.astype(str)).accuracy > 0.75


def test_wide_learns_real_digits_of_eight_pixels():
    real = load_digits()
    labels = real.target.astype(str)
    retinas = mark1.Machine(set(labels), "wide").see(real.images)
    scores = []
    for train, test in StratifiedKFold(3).split(retinas, labels):
        machine = mark1.Machine(set(labels), "wide")
        machine.train(retinas[train], labels[train])
        scores.append(machine.score(retinas[test], labels[test]).accuracy)
    assert np.mean(scores) >= 0.92


def test_a_diamond_is_a_square_on_its_corner_and_comes_only_when_picked():
    deck = load_deck("square-circle:square,diamond")
    squares, diamonds = (deck.pictures[deck.labels == name] for name in deck.classes)
    assert diamonds.sum() == pytest.approx(squares.sum(), rel=0.05)
    assert diamonds.any(axis=1).sum() == pytest.approx(1.4 * squares.any(axis=1).sum(), rel=0.07)
    assert "diamond" not in load_deck("square-circle").classes
