"""Loading many pictures a few at a time, into stacks of one size that threads can share."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mark1.camera import framing
from mark1.camera.filters import Grey
from mark1.camera.light import THUMBNAIL
from mark1.camera.loading import LONGEST, Loaded, exposed, load
from mark1.camera.polarity import Polarity
from mark1.errors import Mark1Error
from mark1.threads import in_parallel

BATCH = 2**19  # pixels seen at a time


class Batch(NamedTuple):
    """Grey pictures of one size and polarity, and their places among all the pictures."""

    places: NDArray[np.intp]
    pictures: NDArray[Any]
    ink: Polarity | None

    @property
    def greys(self) -> Grey:
        """The pictures in 8 bits, each scaled so that its brightest pixel is 255."""
        return exposed(self.pictures, axis=(1, 2))


def stacked(
    pictures: Any, places: Any, ink: Polarity | None, causes: dict[int, str]
) -> Iterator[list[Batch]]:
    """Yield the pictures at these places, in rounds that fit in memory.

    For each picture that cannot be read, the reason is put in `causes`.
    """
    if getattr(pictures, "ndim", 0) == 3 and max(pictures[0].shape) <= LONGEST:
        some = pictures if len(places) == len(pictures) else pictures[places]
        yield _split(np.sort(places), some, ink)
        return

    def opened(n: int) -> Loaded | None:
        try:
            return load(pictures[n], f"picture {n + 1:,}")
        except Mark1Error as error:
            causes[n] = str(error)
            return None

    alike: dict[tuple[Any, Any], dict[int, Any]] = defaultdict(dict)
    done, pixels, wave = 0, 0, 1
    while done < len(places):
        some = places[done : done + wave]
        loaded = in_parallel(opened, some) if wave > 1 else [opened(some[0])]
        done += wave
        for n, one in zip(some, loaded, strict=True):
            if one:
                told = one.ink or ink or getattr(pictures[n], "ink", None)
                alike[one.grey.shape, told][n] = one.grey
                pixels += one.grey.size
                wave = 4 if one.grey.size > BATCH // 4 else 1  # threads pay only on large ones
        if pixels > 8 * BATCH or done >= len(places):
            yield [
                batch
                for (_, told), pile in alike.items()
                for batch in _split(np.array([*pile]), np.array([*pile.values()]), told)
            ]
            alike, pixels = defaultdict(dict), 0


def _split(places: NDArray[np.intp], pictures: NDArray[Any], ink: Polarity | None) -> list[Batch]:
    """Divide a stack into batches that are soon seen."""
    # Larger ones may be photos, which are slow, and Ctrl-C waits for a batch.
    size = framing.BATCH if max(pictures[0].shape) <= THUMBNAIL else 1 + BATCH // pictures[0].size
    starts = range(0, len(places), size)
    return [Batch(places[at : at + size], pictures[at : at + size], ink) for at in starts]
