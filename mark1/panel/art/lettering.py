"""These functions measure, fit and set text."""

import math
import re
from functools import lru_cache

import pygame

from mark1.panel.art.colours import Colour
from mark1.panel.art.typefaces import PROSE, Face, font, runs

_MEASURING_SIZE = 100


def _printable(text: str) -> str:
    return "".join(letter if letter.isprintable() else " " for letter in text[:300])


@lru_cache(4096)
def width(text: str, size: float, face: Face = PROSE) -> float:
    """Return how wide a line of text is."""
    bare = sum(setter.size(run)[0] for setter, run in runs(_printable(text), face, _MEASURING_SIZE))
    return size * (bare / _MEASURING_SIZE + face.tracking * max(len(text) - 1, 0))


@lru_cache(1024)
def fitted(text: str, face: Face, size: float, most: float, room: float) -> tuple[str, float]:
    """Make text fit, at a size from `most` to a little under `size`, or else cut it short."""
    text = _printable(text)
    if (needed := width(text, most, face)) <= room:
        return text, most
    size = max(most * room / needed, 0.72 * size)
    # The middle is left out, since long names often differ only at the end.
    whole, kept = text, len(text)
    while kept > 1 and width(text, size, face) > room + 0.01:
        kept -= 1
        end = min(4, kept // 2)
        text = f"{whole[: kept - end]}…{whole[len(whole) - end :]}"
    return text, size


@lru_cache(256)
def wrapped(text: str, size: float, room: float) -> tuple[str, ...]:
    """Break text into lines. They end with their sentences, unless that takes more lines."""
    lines = _packed(re.findall(r"\S+", text, re.ASCII), size, room)  # a no-break space holds
    tidy = _packed(re.split(r"(?<=[.!?]) ", text), size, room)
    fits = len(tidy) <= len(lines) and all(width(line, size) <= room for line in tidy)
    return tidy if fits else lines


def _packed(words: list[str], size: float, room: float) -> tuple[str, ...]:
    lines: list[str] = []
    space, length = width(" ", size), math.inf
    for word in words:
        length += space + width(word, size)
        if length > room + 0.5:
            lines.append(word)
            length = width(word, size)
        else:
            lines[-1] += f" {word}"
    return tuple(lines)


@lru_cache(1024)
def lettering(text: str, face: Face, pixels: float, colour: Colour) -> pygame.Surface:
    """Set text with its capitals centred. It is set large and then reduced, for even spacing."""
    fine = 4 if pixels < 14 else 3 if pixels < 28 else 2
    size, gap = round(pixels * fine), face.tracking * pixels * fine
    pieces = [(setter, run) for setter, run in runs(text, face, size) if setter.size(run)[0]]
    capital = font(face.file, size).render("H", True, colour).get_bounding_rect(128).height
    bare = sum(setter.size(run)[0] for setter, run in pieces)
    columns, rows = int(bare + gap * max(len(text) - 1, 0)) // fine + 1, round(pixels * 0.8) * 2
    large = pygame.Surface((columns * fine, rows * fine), pygame.SRCALPHA)
    large.fill((*colour, 0))
    start, baseline = 0.0, round((rows + capital / fine) / 2) * fine
    for setter, run in pieces:
        for index, part in enumerate(run if gap else [run]):
            glyphs = setter.render(part, True, colour)
            left = setter.size(run[: index + 1])[0] - glyphs.width + index * gap if gap else 0
            # The baseline is pushed down by an accent that rises above the font's ascent.
            tops = [metrics[3] for metrics in setter.metrics(part) if metrics]
            corner = start + left, baseline - max([setter.get_ascent(), *tops])
            large.blit(glyphs, corner, None, pygame.BLEND_RGBA_MAX)
        start += setter.size(run)[0] + gap * len(run)
    return pygame.transform.smoothscale(large, (columns, rows))
