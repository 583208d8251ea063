"""Exact results to set beside a machine: Cover's count, and Rosenblatt's Pa and Pc of 1958.

Pa and Pc assume that each wire starts at a photocell drawn independently from the whole retina.
"""

import math
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from mark1.errors import Mark1Error
from mark1.hardware.settings import CELLS
from mark1.machine.machine import Machine

PAIRS = 32


def cover(cards: int, weights: int) -> float:
    """Return the share of all labellings of so many cards that one R-unit could learn.

    It is exact when any `weights` of the cards' patterns of firing are linearly independent.
    """
    return sum(math.comb(cards - 1, k) for k in range(min(weights, cards))) / (1 << cards - 1)


def pa(lit: float, excitatory: int, inhibitory: int, threshold: int) -> float:
    """Return the chance that an A-unit fires, when a share `lit` of the retina is lit."""
    return float(_firing(lit, 0, 0, excitatory, inhibitory, threshold).sum())


def pc(
    lit: float, lost: float, gained: float, excitatory: int, inhibitory: int, threshold: int
) -> float:
    """Return the chance that an A-unit which fires for one stimulus also fires for a second.

    The second darkens a share `lost` of the first's lit cells, and lights `gained` of the rest.
    """
    silent, firing = _firing(lit, lost, gained, excitatory, inhibitory, threshold)
    if not silent + firing:
        raise Mark1Error("Pc has no value here: no A-unit fires for the first stimulus")
    return float(firing / (silent + firing))


def equal_areas(lit: float, overlap: float) -> tuple[float, float]:
    """Return `lost` and `gained` for two equal stimuli that share `overlap` of their cells."""
    if not (0 < lit < 1 and 0 <= overlap <= 1 and lit * (2 - overlap) <= 1 + 1e-9):
        raise Mark1Error(f"two stimuli with lit {lit} and overlap {overlap} do not fit on a retina")
    return 1 - overlap, min(1.0, lit * (1 - overlap) / (1 - lit))


def probe(machine: Machine, lit: float, overlap: float) -> dict[str, float | None]:
    """Show pairs of random dot patterns, and count the A-units that fire."""
    s = machine.settings
    area = round(lit * CELLS)
    moved = min(round(area * (1 - overlap)), CELLS - area)
    ranks = np.random.default_rng([s.seed, area, moved]).random((PAIRS, CELLS)).argsort()
    first = machine.activations(ranks < area)
    second = machine.activations((moved <= ranks) & (ranks < area + moved))
    wiring = s.excitatory, s.inhibitory, s.threshold
    return {
        "pa": float(first.mean()),
        "pa_formula": pa(area / CELLS, *wiring),
        "pc": float(second[first].mean()) if first.any() else None,
        "pc_formula": pc(area / CELLS, moved / area, moved / (CELLS - area), *wiring),
    }


@lru_cache(1024)
def _firing(
    lit: float, lost: float, gained: float, excitatory: int, inhibitory: int, threshold: int
) -> NDArray[np.float64]:
    """Return the chances that a unit fires for the first stimulus alone, and for both.

    The paper sums over six counts. Adding one wire at a time to the joint distribution of the
    unit's two sums gives the same, and stays quick for hundreds of wires.
    """
    if not all(0 <= share <= 1 for share in (lit, lost, gained)):
        raise Mark1Error(f"lit, lost and gained are shares from 0 to 1, not {lit, lost, gained}")
    if min(excitatory, inhibitory) < 0:
        raise Mark1Error(f"an A-unit cannot have {min(excitatory, inhibitory)} wires")
    wire = np.array([[1 - gained, gained], [lost, 1 - lost]]) * [[1 - lit], [lit]]
    joint = np.ones((1, 1))
    for chances in [wire] * excitatory + [wire[::-1, ::-1]] * inhibitory:
        size, before = len(joint), joint
        joint = np.zeros((size + 1, size + 1))
        for (first, second), chance in np.ndenumerate(chances):
            joint[first : first + size, second : second + size] += chance * before
    cut = max(0, threshold + inhibitory)  # row 0 is the lowest sum, -inhibitory
    return np.array([joint[cut:, :cut].sum(), joint[cut:, cut:].sum()])
