import numpy as np
import pytest

from mark1.stimuli.bar_chart import BarChart


@pytest.mark.parametrize("features", [1, 2, 7, 20, 21, 64, 133, 400])
def test_each_feature_has_cells_of_its_own_that_light_as_it_grows(features):
    chart = BarChart(np.random.default_rng(0).random((50, features)))
    low = chart.retinas(np.zeros((1, features)))
    raised = chart.retinas(np.eye(features))
    assert (raised >= low).all()
    grown = raised & ~low
    assert grown.any(axis=(1, 2)).all()
    assert grown.sum(axis=0).max() == 1


@pytest.mark.parametrize("features", [1, 400])
@pytest.mark.parametrize("ones", [1, 50, 99])
def test_a_feature_with_two_values_shows_however_rare_one_is(ones, features):
    rows = np.tile(np.arange(100)[:, None] < ones, features)
    one, nought = BarChart(rows).retinas(rows[[0, -1]])
    assert one.sum() - nought.sum() >= 199


def test_only_the_order_of_a_features_values_counts():
    rows = np.random.default_rng(0).normal(size=(199, 5))
    skewed = np.exp(4 * rows)
    assert np.array_equal(BarChart(rows).retinas(rows), BarChart(skewed).retinas(skewed))
