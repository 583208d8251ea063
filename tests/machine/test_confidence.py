import numpy as np
import pytest
from hypothesis import given
from PIL import Image, ImageDraw

import mark1
from mark1.machine.confidence import is_doubtful
from tests.cards import blots, machines


@given(machines())
def test_confidence_is_a_share_and_zero_just_where_there_is_no_answer(machine):
    retinas, labels = blots(machine.classes, 20)
    assert not machine.confidence(retinas).any()
    machine.train(retinas, labels, epochs=2)
    retinas[0] = False
    sure = machine.confidence(retinas)
    assert ((sure >= 0) & (sure <= 1)).all()
    assert [answer is None for answer in machine.predict(retinas)] == list(sure == 0)
    assert machine.confidence(retinas[:0]).shape == (0,)


def test_the_unit_of_the_weights_does_not_matter():
    retinas, labels = blots("abc", 60)
    machine = mark1.Machine("abc", "wide", a_units=600)
    machine.train(retinas, labels, epochs=2)
    before = machine.confidence(retinas)
    machine.change(step=4, margin=32, travel=4000)
    machine.set_weights(machine.weights * 4)
    assert machine.confidence(retinas) == pytest.approx(before)
    assert not is_doubtful(np.median(before))


@pytest.mark.parametrize(("source", "preset"), [("digits", "wide"), ("letters:AEOX", "mark1")])
def test_errors_and_scribbles_are_less_sure_than_right_answers(source, preset):
    deck, exam = mark1.load_deck(source, cards=400), mark1.load_deck(source, part="test")
    machine = mark1.Machine(deck.classes, preset)
    machine.train(machine.see(deck.pictures), deck.labels)
    retinas = machine.see(exam.pictures)
    sure, right = machine.confidence(retinas), machine.predict(retinas) == exam.labels
    assert np.mean(sure[~right] <= np.quantile(sure, 0.2)) >= 0.75
    assert np.median(sure[right]) > 0.9

    rng, scribbles = np.random.default_rng(0), [Image.new("L", (60, 60), 255) for _ in range(60)]
    for picture in scribbles:
        ImageDraw.Draw(picture).line(rng.uniform(8, 52, 20).tolist(), 0, 2)
    assert np.median(machine.confidence(machine.see(scribbles))) < 0.6


def test_a_machine_that_has_met_one_card_doubts_other_letters():
    machine = mark1.Machine("AEOX")
    deck = mark1.load_deck("letters:EX", cards=20)
    retinas = machine.see(deck.pictures)
    machine.train(retinas[:1], ["E"], epochs=1)
    assert is_doubtful(np.median(machine.confidence(retinas[deck.labels == "X"])))
