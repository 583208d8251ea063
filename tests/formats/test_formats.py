"""Machines saved by released versions answer as they did. Add to these files; never remake them."""

import json
from pathlib import Path
from zipfile import ZipFile

import numpy as np
import pytest
from PIL import Image

import mark1
from mark1.operating import work

HERE = Path(__file__).parent


def test_format_1():
    machine = mark1.Machine.load(HERE / "1.mark1")
    cards = json.loads((HERE / "1.json").read_text(encoding="utf-8"))
    retinas = [np.unpackbits(bytearray.fromhex(card["retina"])) for card in cards]
    answers = [card["answer"] for card in cards]
    assert machine.classes == ["A", "É", "O", 10]
    assert (machine.presentations, machine.bookmark.so_far.cards) == (3333, 333)
    assert machine.read(retinas).sums.tolist() == [card["sums"] for card in cards]
    assert machine.predict(retinas) == answers

    # The same cards as pictures, so that a change to the camera cannot go unnoticed.
    pictures = np.hsplit(np.asarray(Image.open(HERE / "cards.png")), 12)
    assert machine.predict(machine.see(pictures)) == answers[:12]


def test_format_1_of_the_panels_kept_work():
    kept = work.read(HERE / "1.mark1work")
    drawn, by_hand = kept.drawings
    assert (kept.source, drawn.label, by_hand.label) == ("letters:AEOX", "É", "gone")
    assert np.array_equal(kept.machine.weights, mark1.Machine.load(HERE / "1.mark1").weights)
    assert np.array_equal(drawn.picture, np.asarray(Image.open(HERE / "cards.png"))[:, 48:96])
    assert by_hand.picture.tolist() == np.eye(20, dtype=bool).tolist()


def test_format_1_saved_again_is_the_same_machine(tmp_path):
    old = mark1.Machine.load(HERE / "1.mark1")
    old.save(tmp_path / "m.mark1")
    new = mark1.Machine.load(tmp_path / "m.mark1")
    with np.load(HERE / "1.mark1") as arrays:
        plus, minus = (
            np.eye(400)[arrays[name]].sum(axis=1) for name in ("excitatory", "inhibitory")
        )
    assert np.array_equal(new.wiring, plus - minus)
    assert np.array_equal(new.weights, old.weights)
    assert old.settings.framing == "moments"  # the rule that format 1 called upright
    assert (new.settings, new.bookmark) == (old.settings, old.bookmark)


def test_format_2():
    machine = mark1.Machine.load(HERE / "2.mark1")
    cards = json.loads((HERE / "2.json").read_text(encoding="utf-8"))
    retinas = [np.unpackbits(bytearray.fromhex(card["retina"])) for card in cards]
    assert machine.read(retinas).sums.tolist() == [card["sums"] for card in cards]
    assert machine.predict(retinas) == [card["answer"] for card in cards]
    assert (machine.wiring[0, 5], machine.wiring[1].any()) == (-3, False)
    assert (machine.thresholds[1], machine.feeds[0], machine.dead_units[7]) == (0, 2, True)


def test_format_3():
    machine = mark1.Machine.load(HERE / "3.mark1")
    cards = json.loads((HERE / "3.json").read_text(encoding="utf-8"))
    retinas = [np.unpackbits(bytearray.fromhex(card["retina"])) for card in cards]
    assert machine.read(retinas).sums.tolist() == [card["sums"] for card in cards]
    assert machine.has_seen(retinas).tolist() == [card["seen"] for card in cards]
    machine.pulse(retinas[:1], [1, -1, 1])  # how far each knob turns depends on the saved slack
    assert machine.read(retinas).sums.tolist() == [card["after_a_pulse"] for card in cards]


@pytest.mark.parametrize(("then", "now"), [("centre", "bold"), ("fixed", "fixed")])
def test_format_1_keeps_the_strokes_that_it_learned_from(tmp_path, then, now):
    with ZipFile(HERE / "1.mark1") as old, ZipFile(tmp_path / "other.mark1", "w") as other:
        for name in old.namelist():
            other.writestr(name, old.read(name).replace(b'"upright"', f'"{then}"'.encode()))
    assert mark1.Machine.load(tmp_path / "other.mark1").settings.framing == now
