"""Choosing cards to test on that a machine has never been trained on."""

import numpy as np
from numpy.typing import NDArray

from mark1.errors import Mark1Error
from mark1.stimuli.registry import PREFIX, is_built_in

# In MNIST's test part, 1% of the cards, all of them plain 1s, match the retina of a training card.
MOST_BY_CHANCE = 0.05


def held_out(
    labels: NDArray[np.str_],
    share: float,
    seed: int,
    prints: NDArray[np.uint64],
    seen: NDArray[np.bool_],
) -> NDArray[np.bool_]:
    """Pick a `share` of each class to keep out of training, and return a mask of those cards.

    Cards with equal `prints` are copies: they count as one, and stay on the same side. Cards that
    have been `seen` in training are never picked, so a resumed training holds out the same ones.
    """
    if not 0 < share < 1:
        raise Mark1Error(f"the share to hold out must lie between 0 and 1, and is {share}")
    _, originals = np.unique(prints, return_index=True)
    order = np.random.default_rng(seed).permutation(len(labels))
    order = order[np.isin(order, originals)]
    order = order[np.lexsort((seen[order], labels[order]))]  # by class, with unseen cards first
    _, starts, counts = np.unique(labels[order], return_index=True, return_counts=True)
    # Rounding the running total keeps the whole share right. Each class keeps a card.
    quotas = np.minimum(np.diff(np.round(share * counts.cumsum()), prepend=0), counts - 1)
    picked = order[np.arange(len(order)) < np.repeat(starts + quotas, counts)]
    if not len(picked):
        raise Mark1Error(f"there are too few different cards of each class to hold out {share:.0%}")
    if seen[picked].all():
        raise Mark1Error("no card can be held out, since the machine was trained on all of them")
    return np.isin(prints, prints[picked[~seen[picked]]])


def trained_on(matches: NDArray[np.bool_], source: str, part: str) -> NDArray[np.bool_]:
    """Tell which cards were trained on, given which ones match the retina of a training card.

    Different cards can give the same retina by chance. So a match does not count for a built-in
    deck's fresh cards, nor do a few matches in the part that a data set itself keeps for testing.
    """
    if part not in ("test", "validation"):
        return matches
    if is_built_in(source):
        # Parity has only so many patterns, so its test cards are its training cards.
        by_chance = not source.removeprefix(PREFIX).startswith("parity")
    else:
        by_chance = bool(matches.mean() <= MOST_BY_CHANCE)
    return np.zeros_like(matches) if by_chance else matches
