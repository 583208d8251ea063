import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from mark1 import Mark1Error
from mark1.stimuli.hold_out import held_out


@given(st.lists(st.integers(0, 40), min_size=10), st.floats(0.05, 0.95), st.integers(0, 9))
def test_a_held_card_is_unseen_and_all_its_copies_are_held(numbers, share, seed):
    prints = np.array(numbers, np.uint64)
    labels, seen = (prints % 3).astype(str), prints % 5 == 0
    try:
        held = held_out(labels, share, seed, prints, seen)
    except Mark1Error:
        assume(False)
    assert held.any()
    assert not (held & seen).any()
    assert not set(prints[held]) & set(prints[~held])
    assert set(labels[~held]) == set(labels)


@pytest.mark.parametrize("copies", [1, 3])
def test_each_class_gives_its_share_of_different_cards(copies):
    prints = np.tile(np.arange(150, dtype=np.uint64), copies)
    labels = np.where(prints < 50, "a", "b")
    held = held_out(labels, 0.2, 0, prints, np.zeros(len(prints), bool))
    assert [len(set(prints[held & (labels == name)])) for name in "ab"] == [10, 20]
