"""Watching the machine learn: STEP, EXPLAIN, MAGNIFY, TEST, WHY, LEARNED and the recorder."""

import numpy as np
import pygame
import pytest

import mark1
from mark1.operating.wording import percent, signed
from mark1.panel.art.colours import AMBER, BLUE
from mark1.panel.views.retina import cell_centres
from tests.panel.looking import (
    CENTRES,
    layout,
    lit_knobs,
    lit_lamps,
    lit_photocells,
    patches,
    pixels,
    rest,
    run_to_the_end,
    stations,
    words,
)


def has(patch, colour):
    return bool((abs(patch - colour).max(axis=2) < 6).any())


def marks(visitor):
    """+1, -1 or 0 for each knob, read from the triangle at its shoulder."""
    shoulders = patches(visitor, np.add(CENTRES, (9, 7.4)), 2)
    return np.array([has(patch, AMBER) - has(patch, BLUE) for patch in shoulders])


def meters(visitor):
    return ["".join(words(visitor, station.meter)) for station in stations(visitor)]


def sums(machine, retina):
    return machine.weights @ machine.activations(retina)[0]


def step_to_a_mistake(visitor):
    """The machine that made it."""
    controller = visitor.panel.controller
    while True:
        before = controller.operator.machine
        visitor.click("STEP")
        if before.predict(controller.card.retina)[0] not in (None, controller.card.label):
            return before


def test_step_shows_the_mistake_and_then_marks_the_turned_knobs(visit):
    visitor = visit(size=(1600, 900))
    controller = visitor.panel.controller
    before, card = step_to_a_mistake(visitor), controller.card
    after, wrong = controller.operator.machine, before.predict(card.retina)[0]
    visitor.wait(1, tick=0.25)
    assert words(visitor, "readout")[1] == wrong
    assert controller.line == f"The card shows {card.label}, and it answers {wrong}: wrong…"
    assert meters(visitor) == [signed(total) for total in sums(before, card.retina)]
    assert not marks(visitor).any()

    visitor.wait(20, tick=2)
    assert meters(visitor) == [signed(total) for total in sums(after, card.retina)]
    turned = np.sign(after.weights - before.weights).sum(axis=0)
    assert {*turned} == {-1, 0, 1}
    assert np.array_equal(marks(visitor), turned)

    visitor.draw("O")
    assert not marks(visitor).any(), "the next card has come"


def test_a_slow_run_shows_each_mistake_and_ends_as_any_other(visit):
    visitor = visit(cards=2, epochs=1)
    controller, lines = visitor.panel.controller, []
    controller.pace.speed = 1.0
    visitor.each_frame = lambda: lines.append(controller.line)
    visitor.click("RUN")
    while controller.running:
        visitor.send(seconds=0.2)
    first, second = [line for line in dict.fromkeys(lines) if line.startswith("The card")][:2]
    assert first.endswith("it gives no answer…")
    assert "turned" in second
    machine, deck = mark1.Machine("AEOX"), mark1.load_deck("letters:AEOX", cards=2)
    machine.train(machine.see(deck.pictures), deck.labels, epochs=1)
    assert np.array_equal(controller.operator.machine.weights, machine.weights)


def test_explain_goes_through_a_step_at_the_viewers_pace(visit):
    visitor = visit(size=(1600, 900))
    controller = visitor.panel.controller
    before, card = step_to_a_mistake(visitor), controller.card
    after, firing = controller.operator.machine, before.activations(card.retina)[0]
    was, now = ([signed(total) for total in sums(m, card.retina)] for m in (before, after))
    wrong = before.predict(card.retina)[0]

    def go_on(name="NEXT"):
        visitor.click(name)
        visitor.wait(8, tick=1)
        return " ".join(words(visitor, "explanation"))

    assert f"THE CARD 1 of 8 A card of the class {card.label}" in go_on("EXPLAIN")
    assert not lit_photocells(visitor).any()
    retina = pixels(visitor, layout.photocells)
    assert (retina[..., 2] - retina[..., 0]).max() < 10, "no photocell is ringed as misreading"
    assert f"lights {card.retina.sum()} of the 400" in go_on()
    assert np.array_equal(lit_photocells(visitor), card.retina.ravel())
    assert f"{firing.sum()} of the 512" in go_on()
    assert np.array_equal(lit_knobs(visitor), firing)

    visitor.click("NEXT")
    visitor.wait(1.25, tick=0.25)
    first_two = [
        row[firing & (before.feeds == r)][:2].sum() for r, row in enumerate(before.weights)
    ]
    assert meters(visitor) == [signed(total) for total in first_two] != was
    visitor.wait(8, tick=1)
    assert meters(visitor) == was
    assert not lit_lamps(visitor).any()

    assert f"so the machine answers {wrong}." in go_on()
    assert f"The teacher says {card.label}, so the machine is wrong" in go_on()
    assert f"For {card.label}, the motors turn {(after.weights > before.weights).sum()} " in go_on()
    assert meters(visitor) == now
    assert "THE VERDICT" in go_on("BACK")
    go_on()
    target = "AEOX".index(card.label)
    assert f"{card.label} goes from {was[target]} to {now[target]}" in go_on()
    assert meters(visitor) == now
    assert "PLUGBOARD" in go_on()
    assert controller.operator.machine is after, "looking again taught nothing more"


def test_explain_takes_a_drawing_or_the_next_card_and_gives_way(visit):
    visitor = visit()
    controller = visitor.panel.controller
    visitor.draw("E")
    visitor.press(pygame.K_e, mod=pygame.KMOD_LCTRL)
    assert controller.line.startswith("Press the TEACH key")
    visitor.click("TEACH E")
    visitor.press(pygame.K_SPACE, " ")
    visitor.press(pygame.K_RIGHT)
    visitor.press(pygame.K_LEFT)
    assert words(visitor, "explanation")[:2] == ["THE PHOTOCELLS", "2 of 8"]
    assert controller.card is None
    visitor.press(pygame.K_ESCAPE)
    assert controller.line.startswith("It had given no answer")

    visitor.click("EXPLAIN")
    visitor.send()
    assert controller.card
    assert controller.line.startswith(f"A card of the class {controller.card.label}")
    visitor.draw("O")
    assert "PLUGBOARD" in words(visitor, "plugboard")


@pytest.mark.parametrize(
    ("settings", "said"),
    [
        ({"code": "binary"}, "For R"),
        ({"preset": "wide", "a_units": 600}, "idle units are left alone"),
        ({"system": "gamma"}, "Of the idle units' knobs"),
        ({"procedure": "spontaneous"}, "There is no teacher"),
        ({"stuck_motors": 1}, "No knob of a firing unit turns"),
    ],
)
def test_explain_is_true_of_other_machines(visit, settings, said):
    visitor, lines = visit(cards=3, **settings), []
    visitor.draw("X")
    for name in ["EXPLAIN", "TEACH X", *["NEXT"] * 8]:
        visitor.click(name)
        lines.append(visitor.panel.controller.line)
    assert said in " ".join(lines)


@pytest.mark.parametrize("preset", ["mark1", "wide"])
def test_the_magnifier_gives_each_knob_before_and_after(visit, preset):
    visitor = visit(preset=preset, a_units=512, size=(1280, 720))
    controller = visitor.panel.controller
    before, card = step_to_a_mistake(visitor), controller.card
    after, target = controller.operator.machine, "AEOX".index(card.label)
    visitor.click("MAGNIFY")
    rest(visitor)
    units = np.flatnonzero(after.weights[target] != before.weights[target])
    for unit in units[0], units[-1]:
        while f"knob {target} {unit}" not in [c.id for c in visitor.panel.controls()]:
            visitor.click("next knobs")
        (text,) = words(visitor, (knob := visitor.control(f"knob {target} {unit}")).box)
        assert text.split() == [
            signed(m.weights[target, unit]) if m else "→" for m in (before, None, after)
        ]
    assert f"was {signed(sums(before, card.retina)[target])}" in words(visitor, "bay")
    visitor.move(knob.box.centre)
    assert str(unit) in words(visitor, "plugboard")
    visitor.send(pygame.Event(pygame.MOUSEWHEEL, x=0, y=2))
    assert controller.machine.weights[target, unit] == after.weights[target, unit] + 2


def test_the_test_scores_fresh_cards_and_follows_knock_out(visit):
    visitor = visit()
    controller, deck = visitor.panel.controller, mark1.load_deck("letters:AEOX", part="test")
    retinas = controller.machine.see(deck.pictures)

    def check_scores():
        visitor.wait(1, tick=0.5)
        right = np.array(controller.machine.predict(retinas)) == deck.labels
        for name in "AEOX":
            shown = words(visitor, visitor.control(f"score {name}").box)
            assert shown == [name, f"{right[deck.labels == name].sum()}%"]
        assert f"{percent(right.mean())} right, of 400 fresh cards" in words(visitor, "bay")
        return right

    run_to_the_end(visitor)
    visitor.click("TEST")
    whole = check_scores()
    for _ in range(8):
        visitor.click("KNOCK OUT")
    damaged = check_scores()
    assert damaged.mean() < whole.mean() - 0.05
    assert f"{percent(whole.mean())} with no unit knocked out" in words(visitor, "bay")

    visitor.click("score E")
    shown = [int(c.id[8:]) for c in visitor.panel.controls() if c.id.startswith("misread")]
    assert shown == np.flatnonzero(~damaged & (deck.labels == "E"))[: len(shown)].tolist()
    machine = controller.machine
    visitor.click(f"misread {shown[1]}")
    assert np.array_equal(controller.snapshot.cells, retinas[shown[1]].ravel())
    assert controller.line.startswith("The card shows E, and it")
    assert controller.machine is machine


def test_the_test_says_what_its_cards_are(visit, tmp_path):
    visitor = visit(["sun", "moon"])
    visitor.click("TEST")
    visitor.wait(1, tick=0.5)
    assert words(visitor, "bay")[1].startswith("There are no cards to try")
    visitor.draw("O")
    visitor.click("TEACH sun")
    visitor.wait(1, tick=0.5)
    assert {"100% right, of 40 shaken drawings", "no cards"} < {*words(visitor, "bay")}

    cards = np.eye(400, dtype=bool)[:6].reshape(-1, 20, 20)
    np.savez(tmp_path / "whole.npz", x=cards, y=[*"ababab"])
    split = {"x_train": cards[2:], "y_train": [*"abab"], "x_test": cards[:2], "y_test": [*"ab"]}
    np.savez(tmp_path / "split.npz", **split)
    for name, kind in [("whole", "6 training cards"), ("split", "2 fresh cards")]:
        visitor.panel.controller.pause_and_submit(
            mark1.Operator.pick_deck, str(tmp_path / f"{name}.npz")
        )
        visitor.wait(1, tick=0.25)
        assert f"0% right, of {kind}" in words(visitor, "bay")


def test_why_colours_photocells_by_what_the_lead_owes_them(visit):
    visitor = visit(size=(1600, 900))
    controller = visitor.panel.controller
    assert "WHY" not in words(visitor, "retina")
    run_to_the_end(visitor)
    visitor.draw("E")
    visitor.click("WHY")
    machine, cells = controller.machine, controller.snapshot.cells

    def plain_sums(cells):
        return machine.weights @ (machine.wiring @ cells >= machine.settings.threshold)

    second, first = np.argsort(plain_sums(cells))[-2:]
    lost = np.array(
        [plain_sums(cells) - plain_sums(cells & ~out) for out in np.eye(400, dtype=bool)]
    )
    owed = lost[:, first] - lost[:, second]
    assert np.array_equal(controller.snapshot.why(), owed)
    assert {"for E", f"for the runner-up, {'AEOX'[second]}"} < {*words(visitor, "retina")}
    bulbs = patches(visitor, cell_centres(layout.photocells), 9)
    warmth = np.array([(bulb[..., 0] - bulb[..., 2]).mean() for bulb in bulbs])
    strong = abs(owed) > abs(owed).max() / 3
    assert {*np.sign(owed[strong])} == {-1, 1}
    assert np.array_equal(np.sign(warmth[strong]), np.sign(owed[strong]))


def test_learned_has_no_picture_of_weights_on_the_1960_machine(visit):
    visitor = visit()
    run_to_the_end(visitor)
    visitor.click("LEARNED")
    visitor.wait(1, tick=0.5)
    box = visitor.control("tile 2").box
    tile = pixels(visitor, box._replace(h=box.w).inset(2))
    assert (tile[..., 2] - tile[..., 0]).max() < 10, "nothing is blue"
    assert tile.min() < 90 < 220 < tile.max()


def test_learned_is_smooth_and_a_tile_can_be_enlarged(visit):
    visitor = visit(size=(1600, 900), preset="wide", a_units=512)
    visitor.click("LEARNED")
    assert words(visitor, "bay")[1].startswith("It has learned nothing")
    run_to_the_end(visitor)
    visitor.wait(1, tick=0.5)
    small = visitor.control("tile 2").box
    visitor.click("tile 2")
    visitor.move((0, 0))
    box = visitor.control("tile 2").box
    assert box.w > 2 * small.w

    weights, cards = np.hsplit(
        pixels(visitor, box._replace(h=box.w / 2 - 2))[:, : int(box.w) // 2 * 2], 2
    )
    centres = np.ix_(*[((np.arange(20) + 0.5) * len(weights) / 20).astype(int)] * 2)
    warmth = (weights[..., 0] - weights[..., 2])[centres]
    raw = visitor.panel.controller.machine.projection()[2]

    def likeness(one, other):
        return np.corrcoef(one.ravel(), other.ravel())[0, 1]

    assert likeness(warmth, raw) > 0.4
    assert likeness(warmth[1:], warmth[:-1]) > 0.75 > likeness(raw[1:], raw[:-1])
    deck = mark1.load_deck("letters:O", cards=40)
    usual = visitor.panel.controller.machine.see(deck.pictures).mean(axis=0)
    assert likeness(-cards[..., 0][centres], usual) > 0.85
    visitor.click("next tile")
    assert visitor.control("tile 3")


def test_the_recorder_counts_errors_and_keeps_its_curve(visit):
    visitor = visit()
    controller = visitor.panel.controller
    assert {"wrong", "cards shown"} < {*words(visitor, "recorder")}
    visitor.click("STEP")
    visitor.wait(2, tick=0.5)
    assert "1 wrong, of 1 card shown" in words(visitor, "recorder")
    run_to_the_end(visitor)
    points = controller.work.curve.points
    visitor.click("STEP")
    visitor.wait(2, tick=0.5)
    curve = controller.work.curve
    assert curve.points[: len(points)] == points
    cards, errors = curve.recent()
    caption = f"{errors / cards:.1%} wrong in the last {cards} of {curve.shown:,} cards"
    assert caption in words(visitor, "recorder")


def test_an_answer_comes_with_its_confidence_and_a_new_card(visit):
    visitor = visit(cards=100)
    controller = visitor.panel.controller
    assert "WIDE" in " ".join(words(visitor, "readout"))
    assert meters(visitor) == [""] * 4
    run_to_the_end(visitor)
    visitor.draw("X")
    rest(visitor)
    confidence = controller.machine.confidence(controller.snapshot.retina)[0]
    assert words(visitor, "readout")[1:4] == ["X", "sure", f"{int(100 * confidence) / 100:.2f}"]
    assert words(visitor, visitor.control("NEW CARD").box) == ["NEW CARD"]

    # Bring another class to within a step of X.
    machine, snapshot = controller.machine, controller.snapshot
    gap = snapshot.sums[3] - snapshot.sums[0] - 1
    weights, units = machine.weights.copy(), snapshot.terms(0)
    weights[0, units] = (snapshot.sums[0] + gap) / len(units)
    with controller.operator.altering("a rival") as changed:
        changed.set_weights(weights)
    visitor.click("NEW CARD")
    visitor.click("UNDO")
    rest(visitor)
    assert words(visitor, "readout")[1:3] == ["X", "in doubt"]


def test_a_card_of_any_class_comes_from_the_keyboard(visit):
    visitor = visit()
    controller, pictures = visitor.panel.controller, []
    for opening in [pygame.K_F2], [pygame.K_TAB, pygame.K_RETURN]:
        for key in opening:
            visitor.press(key)
        visitor.type("o")
        visitor.press(pygame.K_RETURN)
        pictures.append(controller.pad.picture().tobytes())
    deck = mark1.load_deck("letters:O", cards=30)
    assert len({*pictures} & {picture.tobytes() for picture in deck.pictures}) == 2
    visitor.press(pygame.K_o, "o")
    assert [drawing.label for drawing in controller.work.drawings] == ["O"]
    visitor.press(pygame.K_F2)
    visitor.type("Q")
    visitor.press(pygame.K_RETURN)
    assert visitor.panel.state.dialog.complaint.startswith("Type the name of one class")


def test_a_click_on_any_meter_brings_its_knobs_under_the_magnifier(visit):
    visitor = visit("ABCDEFGH")
    visitor.draw("E")
    visitor.click("MAGNIFY")
    for r_unit in range(8):
        visitor.click(f"meter {r_unit}")
        first = visitor.panel.controller.snapshot.terms(r_unit)[0]
        assert visitor.has(f"knob {r_unit} {first}")
