import numpy as np
import pytest

from mark1 import Machine, Mark1Error, Recording
from mark1.machine import recording
from tests.cards import blots

CARDS = blots("ABC", 100)


def weights_after(cards):
    machine = Machine("ABC", procedure="forced")
    machine.training(*CARDS, epochs=9).advance(cards)
    return machine.weights


def test_samples_are_the_weights_after_so_many_cards_over_several_runs():
    machine, record = Machine("ABC", procedure="forced"), Recording(every=70)
    machine.train(*CARDS, epochs=2, record=record)
    machine.train(*CARDS, epochs=1, record=record)
    assert record.cards.tolist() == [0, 70, 140, 210, 280]
    assert np.array_equal(record.weights, [weights_after(cards) for cards in record.cards])
    assert np.array_equal(machine.weights, weights_after(300))


def test_a_full_recording_thins_itself_out(monkeypatch):
    monkeypatch.setattr(recording, "MOST_BYTES", 7 * 3 * 10 * 8)
    record = Recording(every=3, a_units=slice(10))
    Machine("ABC", procedure="forced").train(*CARDS, epochs=2, record=record)
    assert (record.every, record.cards.tolist()) == (48, [0, 48, 96, 144, 192])
    assert np.array_equal(record.weights, [weights_after(cards)[:, :10] for cards in record.cards])


def test_what_cannot_be_recorded_is_refused_before_training():
    machine, used = Machine("ABC"), Recording(1000)
    Machine("ABC", a_units=9).train(*CARDS, epochs=1, record=used)
    for record, message in (Recording(1, [512]), "cannot record"), (used, "another size"):
        with pytest.raises(Mark1Error, match=message):
            machine.train(*CARDS, record=record)
    assert machine.presentations == 0
    with pytest.raises(Mark1Error, match="every cannot be 0"):
        Recording(0)
