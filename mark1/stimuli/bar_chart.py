"""Show an ordinary table to the retina, with a bar of photocells for each feature."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mark1.errors import Mark1Error
from mark1.hardware.settings import CELLS, SIDE


class BarChart:
    """Turns rows of features into retinas. Past 20 features, the bars stand in tiers.

    A bar shows a value's rank among the rows that the chart was made from, so a median fills half
    of it. Outliers, skew and units therefore change nothing.
    """

    def __init__(self, rows: NDArray[Any]) -> None:
        features = rows.shape[1]
        if features > CELLS:
            raise Mark1Error(
                f"{features:,} features are too many for {CELLS} photocells to show; reduce them, "
                'as with PCA, or give show_as="pictures" if each row is a square picture'
            )
        tiers = math.ceil(features / SIDE)
        in_tier = math.ceil(features / tiers)
        height, width = SIDE // tiers, SIDE // in_tier

        self.features = np.zeros((SIDE, SIDE), np.intp)  # which one each photocell shows
        self.marks = np.full((SIDE, SIDE), np.inf)  # and the value above which it is lit
        for feature in range(features):
            top, left = feature // in_tier * height, feature % in_tier * width
            bar = np.s_[top : top + height, left : left + width]
            self.features[bar] = feature
            self.marks[bar] = _marks(rows[:, feature], height * width).reshape(height, width)[::-1]

    def retinas(self, rows: NDArray[Any]) -> NDArray[np.bool_]:
        """Return a retina for each row."""
        lit = np.empty((len(rows), SIDE, SIDE), np.bool_)
        for line in range(SIDE):
            lit[:, line] = rows[:, self.features[line]] > self.marks[line]
        return lit


def _marks(values: NDArray[Any], cells: int) -> NDArray[np.float64]:
    """Return the value above which each cell of a bar is lit: evenly spaced quantiles."""
    distinct, counts = np.unique(values.astype(float), return_counts=True)
    # Equal values share their middle rank, so that a feature which is nearly always 1 still shows.
    ranks = (counts.cumsum() - counts / 2) / len(values)
    marks = np.interp((np.arange(cells) + 0.5) / cells, ranks, distinct, left=-np.inf)
    if cells > 2:
        marks[0] = -np.inf  # so that the lowest row of all still lights the retina
    return np.asarray(marks)
