"""The lessons' examples: truth tables, and points in the plane labelled 0 or 1."""

from math import ceil

import numpy as np

from mark1.errors import Mark1Error
from mark1.textbook import checks
from mark1.textbook.checks import Bits, Floats

GATE_INPUTS = ((0, 0), (0, 1), (1, 0), (1, 1))
GATES = {"AND": (0, 0, 0, 1), "OR": (0, 1, 1, 1), "NAND": (1, 1, 1, 0), "XOR": (0, 1, 1, 0)}


def separable(
    points: int, margin: float, seed: int = 0, degrees: float = 45.0
) -> tuple[Floats, Bits]:
    """Random points in the unit disc, either side of a line through the centre at that angle.

    Four lie at exactly `margin` from the line and none nearer, so no line has a wider margin.
    At 45 degrees, the label is 1 where x > y.
    """
    checks.whole("points", points, least=4)
    checks.whole("seed", seed, least=0)
    if not 0 < margin < 1:
        raise Mark1Error(f"margin must lie between 0 and 1, not {margin!r}")
    random = np.random.default_rng(seed)
    across = random.uniform(margin, 1, points) * (-1) ** np.arange(points)
    along = random.uniform(-1, 1, points)
    across[:4] = margin, -margin, margin, -margin
    along[:4] = random.uniform(0.3, 1, 4) * (1, 1, -1, -1)
    along *= np.sqrt(1 - across**2)

    cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    inputs = np.outer(along, (cos, sin)) + np.outer(across, (sin, -cos))
    order = random.permutation(points)
    return inputs[order], (across[order] > 0).astype(np.int64)


def moons(
    points: int = 1000, noise: float = 0.2, seed: int = 0
) -> tuple[tuple[Floats, Bits], tuple[Floats, Bits]]:
    """Two interlocking half circles: 70% of the points to train on, and 30% to test on.

    numpy's older generator makes these the very points that scikit-learn's `make_moons` and
    `train_test_split` give for the same seed, so results can be compared with published ones.
    """
    checks.whole("points", points, least=4)
    checks.whole("seed", seed, least=0)
    if not 0 <= noise < np.inf:
        raise Mark1Error(f"noise must be 0 or more, not {noise!r}")
    counts = points // 2, points - points // 2
    upper, lower = (np.exp(1j * np.linspace(0, np.pi, count)) for count in counts)
    arcs = np.concatenate([upper, 1 + 0.5j - lower])

    random = np.random.RandomState(seed)
    order = random.permutation(points)
    inputs = np.column_stack([arcs.real, arcs.imag])[order] + random.normal(0, noise, (points, 2))
    targets = np.repeat([0, 1], counts)[order]

    test, train = np.split(np.random.RandomState(seed).permutation(points), [ceil(0.3 * points)])
    return (inputs[train], targets[train]), (inputs[test], targets[test])
