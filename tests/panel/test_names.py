"""Names in any script can be told apart."""

import numpy as np
import pygame
import pytest

from mark1.panel.art.lettering import lettering
from mark1.panel.art.typefaces import PROSE
from tests.panel.looking import stations, words


def ink(text):
    return pygame.surfarray.array_alpha(lettering(text, PROSE, 30, (255, 255, 255))).astype(int)


def needs(*fonts):
    pygame.font.init()
    if not pygame.font.match_font(fonts):
        pytest.skip("this system has no font for the script")


def test_chinese_is_not_a_row_of_boxes():
    needs("notosanscjksc", "droidsansfallback", "microsoftyahei", "arialunicodems")
    assert not np.array_equal(ink("It reads 猫"), ink("It reads 犬"))
    assert np.array_equal(ink("It reads 猫")[:90], ink("It reads A")[:90])


def test_hebrew_runs_leftwards():
    needs("dejavusans", "notosanshebrew", "segoeui", "arialunicodems")
    shin, yod = "\N{HEBREW LETTER SHIN}", "\N{HEBREW LETTER YOD}"
    left, right = np.array_split(ink(f"{shin * 2} {yod * 5}"), 2)
    assert right.sum() > 1.3 * left.sum()


def test_arabic_is_joined():
    needs("dejavusans", "notosansarabic", "segoeui", "arialunicodems")
    columns = np.flatnonzero(ink("\N{ARABIC LETTER BEH}" * 4).max(axis=1) > 128)
    assert np.diff(columns).max() == 1


def test_without_the_font_it_carries_on(monkeypatch):
    monkeypatch.setattr(pygame.font, "match_font", lambda name: None)
    assert ink("鳥 \N{ARABIC LETTER BEH} \N{COMBINING ACUTE ACCENT}").any()


@pytest.mark.parametrize(
    ("names", "marks"),
    [
        (["sun", "moon", "12"], ["s", "m", "12"]),
        (["circle", "cross", "square"], ["ci", "cr", "sq"]),
        (["triangle up", "triangle down", "trapezium"], ["tu", "td", "tt"]),
        ([f"a very long name, number {n} of them" for n in range(3)], ["1", "2", "3"]),
    ],
)
def test_long_names_stay_distinct_on_the_lamps_and_in_the_magnifier(visit, names, marks):
    visitor = visit(names, size=(1280, 720))
    assert [words(visitor, station.lamp) for station in stations(visitor)] == [[m] for m in marks]
    visitor.draw("E")
    visitor.click("MAGNIFY")
    assert {*marks} < {*words(visitor, "bay")}
