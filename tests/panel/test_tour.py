"""The first visit's tour."""

import numpy as np
import pygame

from tests.panel.looking import layout, pixels, run_to_the_end


def test_it_leads_through_drawing_teaching_and_testing(visit, tmp_path):
    visitor = visit(kept=tmp_path / "kept", tour=True)
    state, cards = visitor.panel.state, set()
    for number, (words, act) in enumerate(
        [
            ("Draw a large E", lambda: visitor.draw("E")),
            ("A lit knob", lambda: visitor.click("TEACH E")),
            ("A triangle", lambda: (visitor.draw("X"), visitor.click("TEACH X"))),
            ("Now test it", lambda: visitor.draw("E")),
            ("RUN", lambda: visitor.click("end tour")),
        ],
        1,
    ):
        visitor.send()
        assert state.tour_step.number == number
        assert words in state.tour_step.text
        cards.add(pixels(visitor, layout.plates["explanation"]).tobytes())
        act()
    assert (state.tour_step, len(cards)) == (None, 5)


def test_once_skipped_it_is_gone_for_good(visit, tmp_path):
    plain, visitor = visit(), visit(kept=tmp_path / "kept", tour=True)
    assert not np.array_equal(pixels(visitor), pixels(plain))
    visitor.click("end tour")
    visitor.move((0, 0))
    assert np.array_equal(pixels(visitor), pixels(plain))
    visitor.send(pygame.Event(pygame.QUIT))
    assert visit(kept=tmp_path / "kept", tour=True).panel.state.tour_step is None


def test_it_gives_way_to_a_visitor_who_goes_their_own_way(visit, tmp_path):
    visitor = visit(kept=tmp_path / "kept", tour=True, cards=3)
    run_to_the_end(visitor)
    assert visitor.panel.state.tour_step is None
