import copy
import pickle
import re

import numpy as np
import pytest
from hypothesis import given
from sklearn.metrics import confusion_matrix

import mark1
from mark1 import Machine, Mark1Error
from tests.cards import blots, machines


@pytest.fixture
def trained():
    machine = Machine("ABC")
    machine.train(*blots("ABC", 60), epochs=2)
    return machine


def test_an_untrained_machine_has_no_answer():
    assert Machine("AB").predict(blots("AB", 2)[0]) == [None, None]


def test_an_unlit_retina_has_no_answer_even_where_units_fire():
    machine = Machine("AB", threshold=0)
    machine.set_weight(0, 0, 5)
    reading = machine.read(np.zeros((20, 20), bool))
    assert reading.sums.tolist() == [[5, 0]]
    assert reading.answers.tolist() == [-1]


@given(machines())
def test_the_answer_is_the_code_that_agrees_best_with_the_meters(machine):
    retinas, labels = blots(machine.classes, 30)
    machine.train(retinas[:4], labels[:4], epochs=1)
    agreement = np.rint(machine.read(retinas).sums * 64_000) @ np.where(machine.codes, 1, -1).T
    best = [np.flatnonzero(row == row.max()) for row in agreement]
    assert machine.predict(retinas) == [
        machine.classes[b[0]] if len(b) == 1 else None for b in best
    ]


@pytest.mark.parametrize(("response", "lamps"), [("independent", [1, 1, 0]), ("winner", [0, 1, 0])])
def test_lamps(response, lamps):
    machine = Machine("ABC", "wide", inhibitory=0, response=response)
    for r_unit, value in enumerate([1, 2, 0]):
        machine.set_weight(r_unit, 0, value)
    assert machine.read(np.ones((20, 20))).lamps.tolist() == [lamps]


def test_labels_match_by_their_text_and_answers_keep_the_classes_type():
    retinas, labels = blots([3, 10], 20)
    machine = Machine(np.array([3, 10]))
    machine.train(retinas, [str(label) for label in labels])
    assert machine.predict(retinas) == labels
    assert machine.score(retinas, np.array(labels, float)).accuracy == 1


def test_no_cards_give_no_answers(trained):
    assert trained.predict([]) == []
    assert trained.activations([]).shape == (0, 512)


@pytest.mark.parametrize(
    "retinas", [np.ones((2, 28, 28)), np.full((2, 20, 20), 255), "E.png", None]
)
def test_pictures_are_not_mistaken_for_retinas(trained, retinas):
    with pytest.raises(Mark1Error, match=r"machine\.see"):
        trained.predict(retinas)


@pytest.mark.parametrize(
    "change",
    [{"step": 0.3}, {"margin": 1}, {"procedure": "spontaneous"}, {"system": "gamma"},
     {"threshold": 1}, {"framing": "fixed"}, {"travel": 5000}],
)  # fmt: skip
def test_a_changed_setting_keeps_the_positions(trained, change):
    weights, before = trained.weights, trained.settings
    trained.change(**change)
    assert change.items() <= trained.settings.model_dump().items()
    trained.change(**{name: getattr(before, name) for name in change})
    assert trained.settings == before
    assert np.array_equal(trained.weights, weights)


def test_rewiring_needs_a_new_machine(trained):
    with pytest.raises(Mark1Error, match="a_units would rewire"):
        trained.change(a_units=100)


def test_hand_controls(trained):
    trained.set_weight(0, 3, 0.25)
    trained.set_weight(0, 4, 1e9)
    assert trained.weights[0, 3:5].tolist() == [0.25, trained.settings.travel]
    with pytest.raises(Mark1Error, match="no potentiometer joins"):
        trained.set_weight(2, 3, 1)
    trained.zero()
    assert not trained.weights.any()


def test_copies_and_pickles_are_equal_and_independent(trained):
    weights = trained.weights
    twins = [trained.copy(), pickle.loads(pickle.dumps(trained))]
    trained.train(*blots("ABC", 60, seed=1))
    trained.knock_out([1])
    for twin in twins:
        assert np.array_equal(twin.weights, weights)
        assert not twin.dead_units.any()


def test_projection_is_weights_times_wiring(trained):
    assert np.allclose(trained.projection().reshape(3, 400), trained.weights @ trained.wiring)


def test_score_against_scikit_learn(trained):
    retinas, labels = blots("ABC", 90, seed=3)
    retinas[0] = False
    answers = [answer or "none" for answer in trained.predict(retinas)]
    expected = confusion_matrix(labels, answers, labels=[*"ABC", "none"])[:3]
    score = trained.score(retinas, labels)
    assert np.array_equal(score.confusion, expected)
    assert score.accuracy == np.trace(expected) / 90
    assert score.most_confused()[0][2] == (expected[:, :3] * (1 - np.eye(3))).max()


def test_a_machine_describes_and_draws_itself(trained):
    assert "3 classes, 512 A-units, 3 R-units, 512 potentiometers" in repr(trained)
    assert trained._repr_png_().startswith(b"\x89PNG")
    assert mark1.__version__[0].isdigit()


def test_retinas_may_be_read_only_strided_or_numbers(trained):
    retinas, _ = blots("ABC", 30, seed=2)
    frozen = retinas.copy()
    frozen.flags.writeable = False
    from_pillow = (retinas * np.uint8(255)).view(bool)  # as mode "1" pictures arrive
    for form in frozen, from_pillow, np.asfortranarray(retinas), retinas * 1.0, retinas.tolist():
        assert trained.predict(form) == trained.predict(retinas)


@pytest.mark.parametrize(
    ("attempt", "advice"),
    [
        ("m.step = 5", "change(step="),
        ("m.seed = 5", "Machine(classes, seed="),
        ("m.stepp = 5", "change("),
        ("m.settings = m.settings", "change("),
        ("m.wiring[:] = 0", "patch("),
        ("m.wiring[3][5] = 1", "patch("),
        ("m.wiring = m.wiring", "patch("),
        ("m.thresholds[0] = 1", "set_threshold("),
        ("m.feeds[0] = 1", "set_feed("),
        ("m.weights[0, 0] = 1", "set_weights"),
        ("m.weights *= 2", "set_weights"),
        ("m.classes = list('XYZ')", "rename"),
        ("m.classes[0] = 'X'", "rename"),
        ("m.classes.append('X')", "rename"),
        ("m.codes[0] = False", "setting code"),
        ("m.dead_units[0] = True", "knock_out"),
        ("m.dead_cells[0] = True", "change(dead_cells="),
    ],
)
def test_an_assignment_that_would_do_nothing_names_the_right_call(trained, attempt, advice):
    with pytest.raises(Mark1Error, match=re.escape(advice)):
        exec(attempt, {"m": trained})


def test_copies_of_what_is_read_only_can_be_changed(trained):
    weights, classes = trained.weights.copy(), copy.copy(trained.classes)
    weights[0] = 1
    weights *= 2
    classes.append("D")
    assert (weights[0, 0], len(classes)) == (2, 4)
    assert type(trained.weights + 1) is np.ndarray


def test_set_weights_stops_at_the_stops_and_skips_what_is_unwired():
    machine = Machine("AB", a_units=4)
    machine.set_weights([[0.25, np.inf, 7, 7], [7, 7, -99, 1 / 3]])
    assert machine.weights.tolist() == [[0.25, 32, 0, 0], [0, 0, -32, 21333 / 64000]]
    for table, message in (np.ones((4, 2)), "need"), (np.full((2, 4), np.nan), "nan"), ("x", "num"):
        with pytest.raises(Mark1Error, match=message):
            machine.set_weights(table)
