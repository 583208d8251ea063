"""The cards of a run, as the retina receives them."""

import hashlib
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from mark1 import camera
from mark1.hardware.settings import CELLS, SIDE, Framing, Settings
from mark1.lab.schema import ShowingStage, Source
from mark1.machine.machine import Machine
from mark1.stimuli import is_built_in
from mark1.stimuli.built_in import draw_deck
from mark1.stimuli.deck import Deck
from mark1.stimuli.hold_out import trained_on


class ShownCards(NamedTuple):
    """The cards of one stage, ready for the machine."""

    retinas: NDArray[np.bool_]
    labels: NDArray[np.str_]


class PackedCards(NamedTuple):
    """Cards at 50 bytes each, small enough to keep and to send to other computers."""

    bits: NDArray[np.uint8]
    labels: NDArray[np.str_]
    part: str = ""  # of a data set that is split

    @classmethod
    def of(cls, deck: Deck, framing: Framing) -> "PackedCards":
        retinas = camera.see(deck.pictures, framing, deck.ink)
        bits = np.packbits(retinas.reshape(-1, CELLS), axis=1)
        return cls(bits, np.asarray(deck.labels), deck.part)

    @property
    def retinas(self) -> NDArray[np.bool_]:
        return np.unpackbits(self.bits, axis=1).view(bool).reshape(-1, SIDE, SIDE)

    def sample(self, cards: int | None, seed: int) -> "PackedCards":
        """Pick so many cards of each class, in their order. A larger sample includes a smaller."""
        if cards is None:
            return self
        order = np.random.default_rng(seed).permutation(len(self.labels))
        labels = self.labels[order]
        kept = np.sort(np.hstack([order[labels == name][:cards] for name in np.unique(labels)]))
        return PackedCards(self.bits[kept], self.labels[kept], self.part)

    def digest(self) -> str:
        """Return a checksum of the retinas and their labels."""
        return hashlib.sha256(self.bits.tobytes() + self.labels.tobytes()).hexdigest()


Framed = tuple[Source, Framing]
DataFiles = dict[Framed, PackedCards]  # each is read once, before the run begins


def deal(stage: ShowingStage, settings: Settings, files: DataFiles) -> ShownCards:
    """Return the stage's decks one after another, with the cards repeated, turned and shifted."""
    decks = [originals(stage, source, settings, files) for source in stage.sources]
    labels = np.concatenate([deck.labels for deck in decks])
    copies = _copies(stage, labels)
    retinas = np.concatenate([deck.retinas for deck in decks]).repeat(copies, axis=0)
    rng = np.random.default_rng([settings.seed, stage.sources[0].fresh])
    if stage.rotate:
        retinas = rotated(retinas, stage.rotate, rng)
    if stage.shift:
        retinas = shifted(retinas, stage.shift, rng)
    return ShownCards(retinas, labels.repeat(copies))


def already_seen(stage: ShowingStage, machine: Machine, files: DataFiles) -> NDArray[np.bool_]:
    """Tell for each card of `deal` whether the machine was trained on it, however it was moved."""
    settings, masks = machine.settings, []
    for source in stage.sources:
        cards = originals(stage, source, settings, files)
        matches = machine.has_seen(cards.retinas)
        for (other, framing), reframed in files.items():
            if other == source and framing != settings.framing:
                matches |= machine.has_seen(reframed.sample(stage.cards, settings.seed).retinas)
        seen = trained_on(matches, source.name, cards.part)
        masks.append(seen.repeat(_copies(stage, cards.labels)))
    return np.concatenate(masks)


def originals(
    stage: ShowingStage, source: Source, settings: Settings, files: DataFiles
) -> PackedCards:
    """Return the cards that a stage takes from one deck, as the camera frames them."""
    if is_built_in(source.name):
        return _drawn(source, settings.seed, stage.cards, settings.framing)
    return files[source, settings.framing].sample(stage.cards, settings.seed)


def _copies(stage: ShowingStage, labels: NDArray[np.str_]) -> NDArray[np.int64]:
    """Return how many times each card comes in a pass."""
    copies = np.full(len(labels), stage.repeat)
    for name, weight in stage.favour.items():
        copies[labels == name] *= weight
    return copies


@lru_cache(16)
def _drawn(source: Source, seed: int, cards: int | None, framing: Framing) -> PackedCards:
    drawn = PackedCards.of(draw_deck(source.name, seed, cards, source.fresh), framing)
    return drawn._replace(part="test" if source.fresh else "train")


def rotated(retinas: NDArray[np.bool_], most: float, rng: np.random.Generator) -> NDArray[np.bool_]:
    """Turn each figure about the retina's middle, by a random angle of up to `most` degrees."""
    turned = np.empty_like(retinas)
    for card, degrees in enumerate(rng.uniform(-most, most, len(retinas))):
        picture = Image.fromarray(retinas[card] * np.uint8(255))
        turned[card] = np.asarray(picture.rotate(degrees, Image.Resampling.BILINEAR)) > 127
    return turned


def shifted(retinas: NDArray[np.bool_], reach: int, rng: np.random.Generator) -> NDArray[np.bool_]:
    """Move each figure by up to `reach` cells each way, but never over the retina's edge."""
    for axis in 1, 2:
        lit = retinas.max(axis=3 - axis)
        before, after = (np.minimum(side.argmax(axis=1), reach) for side in (lit, lit[:, ::-1]))
        origins = (np.arange(SIDE) - rng.integers(-before, after + 1)[:, None]) % SIDE
        retinas = np.take_along_axis(retinas, np.expand_dims(origins, 3 - axis), axis)
    return retinas
