import numpy as np
import pytest
from scipy import ndimage

from mark1.stimuli.hand import Hand, write


def inked(form, cards=1, **style):
    return write([form], cards, Hand(**{"width": 1} | style), np.random.default_rng(0)) < 128


def test_a_steady_hand_inks_what_lies_within_reach_of_the_pen():
    y, x = np.mgrid[:40, :40] - 19.5
    stem = np.hypot(x + 16, np.maximum(abs(y) - 16, 0))
    foot = np.hypot(np.maximum(abs(x) - 16, 0), y - 16)
    assert np.array_equal(inked("0,0 0,10! 10,10", pen=(0.1, 0.1))[0], np.minimum(stem, foot) < 1.6)


def test_the_pen_lifts_at_a_bar():
    assert ndimage.label(inked("0,0 0,10 | 10,0 10,10")[0])[1] == 2


def test_the_pen_curves_through_a_point_unless_it_is_a_corner():
    corner, curve = inked("0,10 5,0! 10,10")[0], inked("0,10 5,0 10,10")[0]
    assert curve[4].sum() > 1.5 * corner[4].sum()


def test_each_card_takes_one_alternative():
    cards = inked("0,0 0,10 | 0,{0 10,0/10 10,10}", cards=1200)
    top, bottom = cards[:, 3, 25], cards[:, 35, 25]
    assert len(cards) == 1200
    assert (top != bottom).all()
    assert top.mean() == pytest.approx(0.5, abs=0.06)


def test_warping_keeps_joints_whole():
    cards = inked("0,0 10,0 | 5,0 5,10", cards=50, warp=0.08, slant=0.3, stretch=0.3, tumble=1)
    assert {ndimage.label(card, np.ones((3, 3)))[1] for card in cards} == {1}
    assert len(np.unique(cards, axis=0)) == 50


@pytest.mark.parametrize("slip", ["ripple", "wander", "hook"])
def test_a_slip_varies_the_cards_and_breaks_no_stroke(slip):
    cards = inked("0,0 9,1 2,8 10,10", cards=60, **{slip: 0.1})
    assert len(np.unique(cards, axis=0)) > 15
    assert {ndimage.label(card, np.ones((3, 3)))[1] for card in cards} == {1}


def test_pressure_varies_the_width_along_a_stroke():
    def ends_differ(pressure):
        widths = inked("0,0 0,10", cards=60, pen=(0.05, 0.2), pressure=pressure).sum(axis=2)
        return np.mean(widths[:, 8] != widths[:, 31])

    assert ends_differ(0) == 0
    assert ends_differ(0.4) > 0.3
