"""Every shipped sentence is drawn whole and large enough, in its own place, both ways up."""

from copy import copy
from itertools import combinations, product
from string import ascii_uppercase
from unittest.mock import patch

import pygame
import pytest

import mark1
from mark1.panel.art import canvas
from mark1.panel.art.typefaces import LEGEND, PROSE
from mark1.panel.exhibit import text
from mark1.panel.exhibit.views import LargeExplanation, ShownReadout
from tests.panel.exhibit.conftest import IDLE
from tests.panel.exhibit.test_text import shipped
from tests.panel.looking import lettering

SMALLEST, SMALLEST_IN_A_LINE = 10, 16  # in the layout's units, of which 810 span the short side
ENGLISH = shipped("en")
FACTS = {
    **dict.fromkeys(["label", "answer", "runner_up", "name", "last"], "W"),
    **dict.fromkeys(["knobs", "up", "down", "firing", "units", "lit", "shown", "showings"], 488),
    **dict.fromkeys(["sum", "before", "after"], "+488"),
    **{"cards": 28_888, "right": 28_888, "number": 8, "count": 8},
    **{"names": "M, O, W", "text": "WOW"},
}
# A line is one sentence from each of its groups. A heading alone stands for all of its sentences.
ACCOUNT = "answered", "turned.once turned.repeatedly turned.no_pulse turned.leaked turned.no_motion"
REASON = "turned.margin turned.wrong_side"
OUTCOME = "outcome.now outcome.still outcome.none"
READOUT = [
    ["pad reading step explain.which hand.none_fires welcome.start run.passing run.paused"],
    ["readout.warming_up readout.fetching readout.trouble rehearsal.so_far"],
    ["step.card", *ACCOUNT, REASON, OUTCOME],
    [*ACCOUNT, REASON, OUTCOME, "rehearsal.follows"],
    [*ACCOUNT, REASON, OUTCOME, "outcome.lamps"],
    [*ACCOUNT, "turned.wrong_side", "rehearsal.drawings rehearsal.deck", OUTCOME],
    ["hand.once hand.repeatedly turned.no_motion", "hand.sum", "hand.lamp_on hand.lamp_off"],
    ["run.finished run.stopped", "run.invitation run.cause run.beyond"],
]
VERDICTS = "explain.no_teacher explain.wrong explain.right explain.forced explain.wrong_side"
EXPLANATION = [
    ["explain"],
    [VERDICTS, "turned.margin", "explain.chance"],
    ["explain.up", "explain.down", "explain.idle_still explain.idle_moved"],
    ["explain.sum", "explain.sum", OUTCOME, "explain.more"],
]
# Each of these legends is also tried in the place of the first, which is easy to bring about.
RIVALS = [
    "bay.firing bay.deck bay.correction bay.rehearsal bay.hand",
    "bay.some bay.short",
    "camera.deck camera.drawing camera.shaken",
    "keys.run keys.pause",
    "readout.sure readout.doubtful",
    "readout.doubtful readout.sure",
    "magnifier.more magnifier.sum magnifier.none_fires magnifier.empty",
]


class Probe(text.ExhibitText):
    """Fills in wide facts, and remembers what it has said."""

    def __init__(self, language):
        super().__init__(text.load([language])[0].table)
        self.said, self.swaps = {}, {}

    def __call__(self, key, **facts):
        key = self.swaps.get(key, key)
        self.said[key] = super().__call__(key, **FACTS)
        return self.said[key]


def squeezed(words):
    return "".join("".join(words).split())


def drawn(draw):
    """Return what `draw` returns, and each piece of text that it sets, with its size in pixels."""
    with patch.object(canvas, "lettering", wraps=canvas.lettering) as spy:
        return draw(), [(call.args[0], call.args[2]) for call in spy.call_args_list]


def check_screen(visitor, probe):
    """Check all the lettering in view, and return the keys of what was there."""
    keys, picture = set(), visitor.panel.scene.picture
    visitor.send(seconds=1)
    probe.said.clear()
    pieces, sizes = drawn(lambda: lettering(visitor))
    for (one, ink), (other, its) in combinations(pieces, 2):
        assert not ink.colliderect(its), (one, other)
    for words, ink in pieces:
        assert any(picture.rect(view.box).contains(ink) for view in visitor.panel.views), words
    for key, said in list(probe.said.items()):
        if key != "bay.feeding" or visitor.panel.controller.machine.feeds is None:
            assert squeezed(said) in squeezed(words for words, _ in pieces), key
            assert dict(sizes).get(said, 99) >= SMALLEST * picture.scale, key
            keys.add(key)
    return keys


def check_rivals(visitor, probe):
    keys = check_screen(visitor, probe)
    for place in range(1, 5):
        groups = map(str.split, RIVALS)
        probe.swaps = {group[0]: group[place] for group in groups if place < len(group)}
        if keys & probe.swaps.keys():
            keys |= check_screen(visitor, probe)
    probe.swaps = {}
    return keys


def check_lines(visitor, probe, kind, lines):
    """Show each sentence with the longest of its possible neighbours, and return their keys."""
    panel, keys = visitor.panel, set()
    view = next(view for view in panel.views if isinstance(view, kind))
    scratch = copy(panel.scene.picture)
    scratch.surface = pygame.Surface((1, 1))
    for line in lines:
        groups = [[key for name in group.split() for key in under(probe, name)] for group in line]
        longest = [max(group, key=lambda key: len(probe(key))) for group in groups]
        for sentences in product(*groups):
            if sum(map(str.__ne__, sentences, longest)) <= 1:
                panel.controller.say([(key, {}) for key in sentences])
                view.update(0)
                rows, sizes = zip(*drawn(lambda: view.draw(scratch))[1], strict=True)
                assert squeezed(panel.controller.line) in squeezed(rows), sentences
                assert sizes[-1] >= SMALLEST_IN_A_LINE * scratch.scale - 0.1, sentences
                keys.update(sentences)
    return keys


def under(probe, name):
    if "." in name:
        return [name]
    return [f"{name}.{key}" for key in probe.table[name] if f"{name}.{key}" in ENGLISH]


@pytest.mark.parametrize("size", [(720, 405), (405, 720)], ids=["wide", "upright"])
@pytest.mark.parametrize("language", text.LANGUAGES)
def test_every_sentence_fits(attend, language, size, monkeypatch):
    probe = Probe(language)
    texts = [probe, *text.load(text.LANGUAGES)]
    visitor = attend(size=size, texts=texts)
    keys = check_rivals(visitor, probe) | check_lines(visitor, probe, ShownReadout, READOUT)
    visitor.click("explain")
    keys |= check_lines(visitor, probe, LargeExplanation, EXPLANATION)
    while visitor.panel.controller.stage:
        keys |= check_screen(visitor, probe)
        visitor.click("next")
    keys |= check_rivals(visitor, probe)
    visitor.click("explain")
    for _ in range(3):
        visitor.click("next")
    keys |= check_rivals(visitor, probe)
    monkeypatch.setattr("mark1.panel.exhibit.exhibit.demonstrate", lambda *_: iter([IDLE]))
    visitor.send(seconds=IDLE)
    keys |= check_screen(visitor, probe)
    for preset in "mark1", "wide":
        visitor = attend(mark1.Machine(ascii_uppercase, preset), size, texts=texts)
        keys |= check_rivals(visitor, probe)
    visitor.click("about")
    keys |= check_screen(visitor, probe)
    settings = {"language.based_on", "language.thousands"}
    assert {key for key, said in ENGLISH.items() if said} - keys == settings


@pytest.mark.parametrize("face", [LEGEND, PROSE])
def test_a_capital_with_an_accent_stands_on_the_line(face):
    inks = [canvas.lettering(one, face, 40, (0, 0, 0)).get_bounding_rect(128) for one in "EÉÄÑÎ"]
    assert len({ink.bottom for ink in inks}) == 1
    assert all(0 < ink.top < inks[0].top for ink in inks[1:])
