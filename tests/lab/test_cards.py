from collections import Counter

import numpy as np

import mark1
from mark1.lab import schema
from mark1.lab.cards import Shelf, draw, shifted


def test_a_shift_reaches_every_allowed_place_and_never_crosses_the_edge():
    retinas = np.zeros((2000, 20, 20), bool)
    retinas[:, 1:4, 10:18] = True
    moved = shifted(retinas, 3, np.random.default_rng(0))
    corners = [np.argwhere(retina)[0] for retina in moved]
    assert {tuple(corner) for corner in corners} == {(r, c) for r in range(5) for c in range(7, 13)}
    for retina, (row, column) in zip(moved, corners, strict=True):
        assert retina.sum() == retina[row : row + 3, column : column + 8].sum() == 24


def test_area_does_not_tell_a_square_from_a_circle_but_corners_do():
    deck = draw("square-circle", 0, 300, fresh=False)
    squares, circles = (deck.pictures[deck.labels == name] for name in ("square", "circle"))
    assert abs(squares.sum() / circles.sum() - 1) < 0.03
    for figures, filled in (squares, True), (circles, False):
        boxes = figures.any(axis=1).sum(axis=1) * figures.any(axis=2).sum(axis=1)
        assert ((boxes == figures.sum(axis=(1, 2))) == filled).all()
    assert not np.array_equal(deck.pictures, draw("square-circle", 0, 300, fresh=True).pictures)


def test_decks_are_pooled_repeated_and_favoured():
    stage = schema.Train(
        name="t", train=["bars", "left-right"], cards=4, repeat=2, favour={"left": 3, "right": 0}
    )
    retinas, labels = Shelf().deal(stage, mark1.Machine("ab").settings)
    assert Counter(labels.tolist()) == {"horizontal": 8, "vertical": 8, "left": 24}
    assert not retinas[labels == "left", :, 10:].any()
