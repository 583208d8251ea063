"""Machines saved by released versions answer as they did. Add to these files; never remake them."""

import json
from pathlib import Path

import numpy as np
from PIL import Image

import mark1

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
