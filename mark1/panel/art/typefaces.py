"""The panel has two typefaces of its own, and borrows the system's for letters that they lack."""

import unicodedata
from functools import cache, lru_cache
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

import pygame
import pygame.freetype

FONTS = Path(__file__).parent.parent / "fonts"
_BORROWED = (
    "segoeui microsoftyahei malgungothic nirmalaui leelawadeeui "  # Windows
    "arialunicodems hiraginosansgb applesdgothicneo "  # macOS
    "notosanscjksc notosansarabic notosanshebrew notosansdevanagari notosansbengali notosanstamil "
    "notosansthai dejavusans droidsansfallback freeserif"
)
_SHAPED = {
    "ARABIC": "Arab", "HEBREW": "Hebr", "DEVANAGARI": "Deva", "BENGALI": "Beng", "TAMIL": "Taml",
    "THAI": "Thai",
}  # fmt: skip


class Face(NamedTuple):
    file: Path
    tracking: float  # added between letters, as a share of the size


LEGEND = Face(FONTS / "LeagueSpartan-SemiBold.otf", 0.09)
CLOSE_LEGEND = Face(LEGEND.file, 0.03)  # which leaves room for larger letters
NAMEPLATE = Face(LEGEND.file, 0.3)
PROSE = Face(FONTS / "Inter-Medium.otf", 0)  # for whatever users typed: it has Greek and Cyrillic


@lru_cache(64)
def font(file: Path, pixels: int, script: str | None = None) -> pygame.Font:
    pygame.font.init()
    opened = pygame.Font(file, pixels)
    if script:
        opened.set_script(script)
    if script in ("Arab", "Hebr"):
        opened.set_direction(pygame.DIRECTION_RTL)
    return opened


def runs(text: str, face: Face, pixels: int) -> list[tuple[pygame.Font, str]]:
    """Cut text into pieces, each of which one font can set."""
    needs = [_needs(letter, face.file) for letter in text]
    for place in range(1, len(text) - 1):
        if text[place] == " " and needs[place - 1] == needs[place + 1]:
            needs[place] = needs[place - 1]  # which keeps leftward words in their order
    return [
        (font(file, pixels, script), "".join(text[place] for place in places))
        for (file, script), places in groupby(range(len(text)), needs.__getitem__)
    ]


@cache
def _needs(letter: str, own: Path) -> tuple[Path, str | None]:
    """Return the font that has this letter, and its script if that must be shaped."""
    script = _SHAPED.get(unicodedata.name(letter, "").partition(" ")[0])
    if not _has(own, letter):
        for name in _BORROWED.split():
            if (file := pygame.font.match_font(name)) and _has(Path(file), letter):
                return Path(file), script
    return own, script


def _has(file: Path, letter: str) -> bool:
    pygame.freetype.init()  # pygame.font cannot tell a letter from the box that stands in for it
    return pygame.freetype.Font(file, 12).get_metrics(letter)[0] is not None
