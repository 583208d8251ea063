"""Names in any script can be told apart."""

import numpy as np
import pygame
import pytest

from mark1.panel.art.lettering import lettering
from mark1.panel.art.typefaces import PROSE
from tests.panel.looking import pixels, stations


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


def test_a_lamp_bears_an_initial_only_if_it_is_its_own(visit):
    visitor = visit(["circle", "cross", "square"], size=(1600, 900))
    middles = [pixels(visitor, station.lamp.inset(19)) for station in stations(visitor)]
    assert [(middle[..., 1] > 150).sum() > 20 for middle in middles] == [False, False, True]
