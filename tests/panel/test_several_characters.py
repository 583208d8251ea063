"""Initials on the pad, and a dropped photo of a word."""

import numpy as np
from PIL import Image

from tests.operating.drawings import written
from tests.panel.looking import drop, layout, pixels, run_to_the_end
from tests.panel.visitor import HANDWRITING


def write(visitor, word):
    for place, letter in enumerate(word):
        for stroke in HANDWRITING[letter]:
            points = (np.array(stroke) * (1.5, 1) + (place - 0.25, 0.5)) / (len(word), 2)
            visitor.drag([layout.pad.at(*point) for point in points])


def test_initials_are_read_one_after_another(visit):
    visitor = visit(preset="wide", a_units=1024, cards=100)
    controller = visitor.panel.controller
    run_to_the_end(visitor)
    write(visitor, "EX")
    plain, answers = pixels(visitor, layout.pad), []
    for _ in range(8):
        visitor.send(seconds=0.2)
        if controller.reader.text:
            answers.append(controller.work.classes[controller.snapshot.answer])
    assert list(dict.fromkeys(answers)) == ["E", "X"]
    assert controller.line.startswith("It read “EX”")
    assert not np.array_equal(pixels(visitor, layout.pad), plain)

    visitor.click("TEACH O")  # so it is one drawing after all
    visitor.wait(4, tick=0.2)
    assert (controller.reader.text, controller.snapshot.answer) == (None, 2)
    visitor.draw("A")
    visitor.wait(1, tick=0.2)
    assert controller.reader.text is None


def test_a_dropped_word_is_framed_where_it_lies(visit, tmp_path):
    page = Image.new("L", (2400, 1200), 255)
    for place, letter in enumerate("AXE"):
        page.paste(Image.fromarray(written(letter)[0]).resize((600, 600)), (300 + 600 * place, 100))
    page.save(tmp_path / "word.png")
    visitor = visit(preset="wide", a_units=1024, cards=100)
    run_to_the_end(visitor)
    drop(visitor, tmp_path / "word.png")
    visitor.wait(3, tick=0.2)
    text = visitor.panel.controller.reader.text
    assert text.page.text.replace(" ", "") == "AXE"
    centres = (text.boxes[:, :2] + text.boxes[:, 2:]) / 2
    assert np.allclose(centres, [(x, 0.25 + 400 / 2400) for x in (0.25, 0.5, 0.75)], atol=0.03)
