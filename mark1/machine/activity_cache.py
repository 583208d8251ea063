"""The A-units' activity in training: prepared ahead on other cores, and kept if it can be."""

import threading
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mark1.hardware.association import AssociationUnits
from mark1.hardware.compiled import FEW
from mark1.hardware.compiled.layout import CHUNK, Activity
from mark1.hardware.retina import Retinas, is_steady
from mark1.hardware.settings import Settings
from mark1.threads import ahead

KEPT_BYTES = 2**29  # past this, the A-units fire afresh on every pass

Cards = NDArray[np.int64]
Part = tuple[Activity, NDArray[np.bool_]]  # and whether each card lights the retina


class ActivityCache:
    """Good for one set of A-units, and so one plugboard, and one state of the retina."""

    def __init__(
        self, retinas: Retinas, units: AssociationUnits, settings: Settings, keep: bool
    ) -> None:
        self._retinas, self._units, self._settings = retinas, units, settings
        size = self._likely_size() if keep and is_steady(settings) else 0
        fits = size * np.dtype(units.number_type).itemsize <= KEPT_BYTES
        self._lists = np.empty(size if fits else 0, units.number_type)
        self._spans = np.full((len(retinas) if len(self._lists) else 0, 2), -1)
        self._lit = np.empty(len(self._spans), bool)
        self._used, self._kept, self._lock = 0, 0, threading.Lock()

    def suits(self, units: AssociationUnits, settings: Settings) -> bool:
        return units is self._units and all(
            getattr(settings, name) == getattr(self._settings, name)
            for name in ("shake", "noise", "dead_cells")
        )

    def parts(self, cards: Cards, clock: int) -> Iterator[Part]:
        """The activity of the cards, when shown in turn from this count of presentations on."""
        if self._kept == len(self._retinas):
            return iter([self._recall(cards)])
        shares = self._units.parts(len(cards))
        return ahead(lambda share: self._part(cards[share], clock + share.start), shares)

    def _part(self, cards: Cards, clock: int) -> Part:
        if self._used < len(self._lists):
            new = cards[self._spans[cards, 0] < 0] if self._kept else cards
            part = self._fire(new, clock)
            if part[0].units is self._lists:
                with self._lock:
                    self._kept += int(np.count_nonzero(self._spans[new, 0] < 0))
                    self._lit[new], self._spans[new] = part[1], part[0].spans
                return part if len(new) == len(cards) else self._recall(cards)
        return self._fire(cards, clock)

    def _fire(self, cards: Cards, clock: int) -> Part:
        in_order = len(cards) and (np.diff(cards) == 1).all()  # so they need no copying
        retinas = (
            self._retinas[cards[0] : cards[-1] + 1] if in_order else self._retinas.take(cards, 0)
        )
        firing = self._units.look(retinas, self._settings, clock, True)
        return self._units.lists(firing, self._room), firing.lit

    def _recall(self, cards: Cards) -> Part:
        return Activity(self._lists, self._spans.take(cards, axis=0)), self._lit.take(cards)

    def _room(self, size: int) -> tuple[NDArray[Any], int] | None:
        with self._lock:
            self._used += size
            return (self._lists, self._used - size) if self._used <= len(self._lists) else None

    def _likely_size(self) -> int:
        """Generous, since memory that is never written to costs nothing."""
        cards, most = len(self._retinas), len(self._units.dead)
        if cards * most > 2**22:
            sample = self._retinas[np.linspace(0, cards - 1, FEW).astype(int)]
            most = int(1.25 * self._units.look(sample, self._settings).counts.mean())
        return cards * (most + 2 * CHUNK)
