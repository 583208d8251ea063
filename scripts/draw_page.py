"""Make the manual's example page from built-in letters, and the plot of its reading."""

from pathlib import Path

import numpy as np
from PIL import Image

import mark1
from mark1.cli import read_pages

ASSETS = Path(__file__).parents[1] / "assets"
LINES = ["THE MARK I", "READS BLOCK LETTERS"]
SIDE = 84  # pixels of a card on the page


def page() -> Image.Image:
    rng = np.random.default_rng(1)
    cards = mark1.load_deck("built-in:letters", seed=3, cards=30)
    ink = np.zeros((380, 1400))
    for row, line in enumerate(LINES):
        x = 70
        for letter in line:
            if letter == " ":
                x += SIDE * 3 // 4
                continue
            # The card most like the rest, so that all seem to be in one hand.
            own = 1 - np.asarray(cards.pictures)[cards.labels == letter] / 255
            card = own[np.square(own - own.mean(axis=0)).sum(axis=(1, 2)).argmin()]
            glyph = np.asarray(Image.fromarray(card.astype(np.float32)).resize((SIDE, SIDE)))
            glyph = glyph[:, glyph.max(axis=0) > 0.3]
            y = 90 + 135 * row - x // 30 + rng.integers(-3, 4)
            ink[y : y + SIDE, x : x + glyph.shape[1]] = glyph.clip(0, 1)
            x += glyph.shape[1] + rng.integers(12, 20)
    rules = (np.arange(380)[:, None] + np.arange(1400) // 30) % 45 < 2
    paper = (238 - 40 * rules) * np.linspace(1, 0.7, 1400) + rng.normal(0, 2, ink.shape)
    return Image.fromarray((paper * (1 - 0.8 * ink)).clip(0, 255).astype(np.uint8))


if __name__ == "__main__":
    file = ASSETS / "drawings" / "page.jpg"
    page().save(file, quality=70)
    deck = mark1.load_deck("built-in:letters")
    machine = mark1.Machine(deck.classes, **deck.settings)
    machine.train(machine.see(deck.pictures), deck.labels, deck.epochs)
    plot = ASSETS / "page-read.png"
    plot.unlink(missing_ok=True)  # mark1 replaces no picture that has been edited since it wrote it
    read_pages.save([(str(file), [mark1.read(machine, file)])], plot)
