import numpy as np
import pytest
from sklearn.datasets import make_moons
from sklearn.model_selection import train_test_split
from sklearn.svm import SVC

from mark1.textbook import moons, separable


@pytest.mark.parametrize(("points", "noise", "seed"), [(1000, 0.2, 0), (37, 0, 5), (10, 1, 9)])
def test_the_moons_are_scikit_learns_exact_split(points, noise, seed):
    theirs = make_moons(points, noise=noise, random_state=seed)
    x, test_x, y, test_y = train_test_split(*theirs, test_size=0.3, random_state=seed)
    train, test = moons(points, noise, seed)
    for ours, expected in zip((*train, *test), (x, y, test_x, test_y), strict=True):
        np.testing.assert_allclose(ours, expected, atol=1e-12)


@pytest.mark.parametrize(("margin", "degrees"), [(0.4, 0), (0.1, 200), (0.02, 77)])
def test_the_margin_is_the_widest_that_any_line_has(margin, degrees):
    inputs, targets = separable(50, margin, seed=3, degrees=degrees)
    widest = SVC(kernel="linear", C=1e9, tol=1e-6).fit(inputs, targets)
    assert 1 / np.linalg.norm(widest.coef_) == pytest.approx(margin, rel=1e-3)
    assert np.linalg.norm(inputs, axis=1).max() <= 1


def test_the_usual_labels_are_x_above_y():
    inputs, targets = separable(200, 0.01)
    assert (targets == (inputs[:, 0] > inputs[:, 1])).all()
