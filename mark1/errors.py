"""The one exception that bad input raises."""

from collections.abc import Iterable
from difflib import get_close_matches


class Mark1Error(ValueError):
    """Bad input. The message names the file or setting, and the cause."""


def nearest(word: str, known: Iterable[str]) -> str:
    """A hint to put after a complaint about `word`: the closest known word, or all of them."""
    choices = list(known)
    if close := get_close_matches(word, choices, n=1):
        return f"did you mean {close[0]!r}?"
    return f"choose from {', '.join(choices)}"
