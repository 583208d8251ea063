"""Whether rows are pictures or features, and which tone is their ink."""

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_breast_cancer, make_classification

from mark1 import Mark1Error, load_deck
from mark1.camera import see
from mark1.stimuli import open_data
from mark1.stimuli.readers import read_pictures
from mark1.stimuli.readers.flat_rows import are_pictures
from tests.stimuli.readers.samples import DIGITS, IMAGES, LABELS

CANCER = load_breast_cancer(as_frame=True).data
RNG = np.random.default_rng(0)
WORDS = [first + second for first in "abcdefgh" for second in "stuvwxyz"]
FEATURES = {
    "16 whole numbers": pd.DataFrame(RNG.integers(16, size=(200, 16))),
    "25 named measurements": CANCER.iloc[:, :25],
    "25 that seem smooth in their units": CANCER.iloc[:, 1:26],
    "16 named answers of yes or no": pd.DataFrame(RNG.integers(2, size=(50, 16)), None, WORDS[:16]),
    "64 named measurements": pd.DataFrame(
        make_classification(99, 64, random_state=0)[0], None, WORDS
    ),
    "576 of an embedding": pd.DataFrame(RNG.normal(size=(60, 576))),
}
LETTERS = {
    "H": "10001 10001 11111 10001 10001",
    "C": "11111 10000 10000 10000 11111",
    "L": "10000 10000 10000 10000 11111",
    "O": "11111 10001 10001 10001 11111",
}


@pytest.mark.parametrize("form", FEATURES)
def test_features_are_refused_until_the_ink_is_given(form, tmp_path):
    rows = FEATURES[form]
    labels = np.resize(["yes", "no"], len(rows))
    rows.assign(label=labels).to_csv(tmp_path / "table.csv", index=False)
    for source, options in (tmp_path / "table.csv", {}), (rows, {"labels": labels}):
        with pytest.raises(Mark1Error, match=r"Mark1Classifier.*--ink"):
            load_deck(source, **options)
        assert len(load_deck(source, ink="light", **options)) == len(rows)
    assert "Mark1Classifier" in read_pictures([str(tmp_path / "table.csv")])[0].fault


def test_a_table_that_is_no_square_points_to_the_estimator_too():
    with pytest.raises(Mark1Error, match="Mark1Classifier"):
        load_deck(CANCER.assign(label=1))


@pytest.mark.parametrize("count", [3, 10, 30, 100, 1000])
def test_small_digits_are_pictures_under_any_heads(count):
    picks = (np.random.default_rng(n).choice(1797, count, replace=False) for n in range(50))
    assert all(are_pictures(DIGITS.data[pick], WORDS) for pick in picks)


def test_heads_that_name_pixels_are_believed():
    rows = FEATURES["16 whole numbers"].to_numpy()
    assert are_pictures(rows, [f"pixel{n}" for n in range(16)])
    assert not are_pictures(rows, [f"x{n}" for n in range(16)])


@pytest.mark.parametrize("nought", ["0", "-1"])
def test_ones_are_lit_in_letters_typed_as_ones_and_noughts(nought, command, tmp_path):
    lines = [",".join(name + rows.replace(" ", "")) for name, rows in LETTERS.items()]
    (tmp_path / "letters.csv").write_text("\n".join(lines).replace("0", nought))
    deck = load_deck("letters.csv")
    typed = [[list(map(int, row)) for row in rows.split()] for rows in LETTERS.values()]
    assert np.array_equal(see(deck.pictures, "fixed")[:, 2::4, 2::4], typed)
    trained = command("train", "letters.csv", "--a-units", 1000, "--out", "m.mark1", "--json")
    assert trained.json["train"]["accuracy"] == 1
    answers = command("classify", "m.mark1", "letters.csv", "--json").json
    assert [answer["label"] for answer in answers] == list(LETTERS)


def test_the_training_part_decides_the_tone_of_every_part(tmp_path):
    bold = np.pad(np.zeros((3, 2, 2), np.uint8), [(0, 0), (3, 3), (3, 3)], constant_values=16)
    np.savez(tmp_path / "a.npz", x_train=IMAGES, y_train=LABELS, x_test=bold, y_test=[0, 0, 0])
    test = open_data(tmp_path / "a.npz").test_deck()
    assert see(bold, "fixed").mean() < 0.3
    assert see(test.pictures, "fixed", test.ink).mean() > 0.7
