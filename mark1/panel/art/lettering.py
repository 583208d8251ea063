"""Text in the panel's own two typefaces, so that it needs no system font."""

from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import pygame

from mark1.panel.art.colours import Colour

FONTS = Path(__file__).parent.parent / "fonts"
_MEASURING_SIZE = 100


class Face(NamedTuple):
    file: str
    tracking: float  # added between letters, as a share of the size


LEGEND = Face("LeagueSpartan-SemiBold.otf", 0.09)
NAMEPLATE = Face(LEGEND.file, 0.3)
PROSE = Face("Inter-Medium.otf", 0)  # has Greek and Cyrillic: use it for whatever users typed


@lru_cache(64)
def _font(file: str, pixels: int) -> pygame.Font:
    pygame.font.init()
    return pygame.Font(FONTS / file, pixels)


def _printable(text: str) -> str:
    return "".join(letter if letter.isprintable() else " " for letter in text[:300])


@lru_cache(4096)
def width(text: str, face: Face, size: float) -> float:
    bare = _font(face.file, _MEASURING_SIZE).size(_printable(text))[0] / _MEASURING_SIZE
    return size * (bare + face.tracking * max(len(text) - 1, 0))


def fitted(text: str, face: Face, size: float, room: float) -> tuple[str, float]:
    """Make text fit: first a little smaller, then cut short."""
    text = _printable(text)
    if (needed := width(text, face, size)) <= room:
        return text, size
    size *= max(room / needed, 0.72)
    while len(text) > 2 and width(text, face, size) > room + 0.01:
        text = text[:-2] + "…"
    return text, size


@lru_cache(256)
def wrapped(text: str, size: float, room: float) -> tuple[str, ...]:
    lines = [""]
    for word in text.split():
        longer = f"{lines[-1]} {word}".lstrip()
        if lines[-1] and width(longer, PROSE, size) > room:
            lines.append(word)
        else:
            lines[-1] = longer
    return tuple(lines)


@lru_cache(1024)
def lettering(text: str, face: Face, pixels: float, colour: Colour) -> pygame.Surface:
    """Text with its capitals centred vertically. It is set large and reduced, for even spacing."""
    fine = 4 if pixels < 14 else 3 if pixels < 28 else 2
    font = _font(face.file, round(pixels * fine))
    gap = face.tracking * pixels * fine
    capital = font.render("H", True, colour).get_bounding_rect(128).height
    rows = round(pixels * 0.8) * 2
    columns = int(font.size(text)[0] + gap * max(len(text) - 1, 0)) // fine + 1
    large = pygame.Surface((columns * fine, rows * fine), pygame.SRCALPHA)
    large.fill((*colour, 0))
    baseline = round((rows + capital / fine) / 2) * fine
    for index, piece in enumerate(text if gap else [text]):
        glyphs = font.render(piece, True, colour)
        left = font.size(text[: index + 1])[0] - glyphs.width + index * gap if gap else 0
        large.blit(glyphs, (left, baseline - font.get_ascent()), None, pygame.BLEND_RGBA_MAX)
    return pygame.transform.smoothscale(large, (columns, rows))
