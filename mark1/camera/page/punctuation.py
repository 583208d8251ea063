"""Telling points, commas and minus signs by their size and place. They need no class."""

from mark1.camera.marks import Size
from mark1.camera.page.pieces import PART, Piece, neighbours

# Shares of the height of the character that a sign stands beside.
NEAR = 0.45  # the widest gap before a point or a comma; a minus may stand twice as far off
DOT = 0.33  # the longest that a point is
LEAST = 0.07  # a smaller mark is dust, and a closer one has broken off the character
COMMA = 0.6  # the tallest that a comma is


def mark_signs(pieces: list[Piece], size: Size) -> None:
    """Give its `sign` to each piece that is one, and move its middle to the level of its line."""
    for piece, near in zip(pieces, neighbours([piece.middle for piece in pieces], 6), strict=True):
        least = max(PART * size.height, piece.height / COMMA)
        characters = [pieces[n] for n in near if pieces[n].height > least]
        if all(piece.distance(one) > LEAST * one.height for one in characters):
            for one in characters:
                if sign := _sign(piece, one, size.pen):
                    piece.sign, piece.middle = sign, complex(piece.middle.real, one.middle.imag)
                    break


def _sign(piece: Piece, character: Piece, pen: float) -> str:
    """Return the sign that a small piece is beside this character, or "" if it is none."""
    height, width = piece.height / character.height, piece.width / character.height
    # These run from 0 at the top of the character to 1 at its foot.
    top = (piece.top - character.top) / character.height
    middle, bottom = top + height / 2, top + height
    gap = max(character.left - piece.right, piece.left - character.right) / character.height
    if 1.8 * height < width and 0.2 < width < 1.3 and 0.25 < middle < 0.8 and gap < 2 * NEAR:
        return "-"
    if gap > NEAR or max(height, width) < LEAST:
        return ""
    if (
        height > 1.3 * width
        and height > 0.2
        and 0.55 < top < 1.05
        and bottom > 1.05
        and piece.left > character.left
    ):
        return ","
    is_dot = max(height, width) < min(DOT, 2.5 * min(height, width)) and len(piece.x) > max(
        0.8 * pen**2, 6
    )
    return "." if is_dot and 0.6 < middle < 1.15 else ""
