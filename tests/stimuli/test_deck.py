from collections import Counter

import numpy as np
import pytest

import mark1

PICTURES = np.random.default_rng(0).integers(256, size=(31, 8, 8))
PICTURES[:, 0, 0] = range(31)
DECK = mark1.load_deck(PICTURES, labels="AB" * 10 + "A" * 10 + "C")


def cards(deck):
    return [(int(np.asarray(p)[0, 0]), c) for p, c in zip(deck.pictures, deck.labels, strict=True)]


def test_slices_keep_each_picture_with_its_label():
    assert cards(DECK[3:9:2]) == cards(DECK[[3, 5, 7]]) == cards(DECK)[3:9:2]
    assert cards(DECK[DECK.labels == "C"]) == cards(DECK[-1]) == cards(DECK)[-1:]
    assert cards(DECK[:5] + DECK[5:]) == cards(DECK)


def test_a_split_holds_out_a_share_of_each_class_and_leaves_each_a_card():
    kept, held = DECK.split(0.2, seed=1)
    assert Counter(held.labels.tolist()) == {"A": 4, "B": 2}
    assert sorted(cards(kept) + cards(held)) == cards(DECK)
    assert cards(held) == cards(DECK.split(0.2, seed=1)[1]) != cards(DECK.split(0.2, seed=2)[1])
    assert set(DECK.split(0.99)[0].labels) == set("ABC")
    with pytest.raises(mark1.Mark1Error, match="too few different cards"):
        DECK[:2].split(0.5)


def test_copies_stay_on_one_side_of_a_split():
    kept, held = (DECK + DECK).split(0.3)
    assert len(held)
    assert not set(cards(kept)) & set(cards(held))
