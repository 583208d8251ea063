from collections import Counter

import numpy as np

import mark1
from mark1.lab import schema
from mark1.lab.cards import PackedCards, deal, rotated, shifted


def test_a_shift_reaches_every_allowed_place_and_never_crosses_the_edge():
    retinas = np.zeros((2000, 20, 20), bool)
    retinas[:, 1:4, 10:18] = True
    moved = shifted(retinas, 3, np.random.default_rng(0))
    corners = [np.argwhere(retina)[0] for retina in moved]
    assert {tuple(corner) for corner in corners} == {(r, c) for r in range(5) for c in range(7, 13)}
    for retina, (row, column) in zip(moved, corners, strict=True):
        assert retina.sum() == retina[row : row + 3, column : column + 8].sum() == 24


def test_a_turned_bar_keeps_its_middle_and_lies_at_any_angle_up_to_the_most():
    retinas = np.zeros((500, 20, 20), bool)
    retinas[:, 9:11, 2:18] = True
    angles = []
    for retina in rotated(retinas, 30, np.random.default_rng(0)):
        down, across = np.nonzero(retina)
        assert np.allclose([down.mean(), across.mean(), len(down) / 32], [9.5, 9.5, 1], atol=0.2)
        angles.append(np.degrees(np.arctan(np.polyfit(across, down, 1)[0])))
    assert np.allclose(np.percentile(angles, [0, 25, 50, 75, 100]), [-30, -15, 0, 15, 30], atol=5)


def test_decks_are_pooled_repeated_and_favoured():
    stage = schema.TrainStage(
        name="t", train=["bars", "left-right"], cards=4, repeat=2, favour={"left": 3, "right": 0}
    )
    retinas, labels = deal(stage, mark1.Machine("ab").settings, {})
    assert Counter(labels.tolist()) == {"horizontal": 8, "vertical": 8, "left": 24}
    assert not retinas[labels == "left", :, 10:].any()


def test_a_sample_is_even_seeded_and_holds_every_smaller_one():
    deck = PackedCards(np.arange(90, dtype=np.uint8)[:, None], np.repeat(["a", "b"], [30, 60]))
    small, large, other = (deck.sample(*how) for how in [(5, 0), (20, 0), (5, 1)])
    assert Counter(large.labels.tolist()) == {"a": 20, "b": 20}
    assert np.array_equal(large.labels, deck.labels[large.bits[:, 0]])
    assert set(small.bits.flat) < set(large.bits.flat)
    assert set(small.bits.flat) != set(other.bits.flat)
