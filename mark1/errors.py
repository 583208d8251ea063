"""The exception that bad input raises, and help in wording it."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from difflib import get_close_matches

NAMED = 20  # the most unreadable pictures in one message


class Mark1Error(ValueError):
    """Bad input. The message names the file or setting, and the cause."""


class ReadOnlyError(Mark1Error, AttributeError):
    """An assignment that would have done nothing. The message names the call to use."""


class UnreadablePictures(Mark1Error):
    """Some pictures could not be read. `causes` has a message for each, by its number."""

    def __init__(self, causes: dict[int, str]) -> None:
        super().__init__(causes)
        self.causes = dict(sorted(causes.items()))

    def __str__(self) -> str:
        named, more = list(self.causes.values())[:NAMED], len(self.causes) - NAMED
        if more > 0:
            named.append(f"and {more:,} more cannot be read")
        return "; ".join(named)


def printable(text: str, keep: str = "") -> str:
    """Write control characters, and bytes that were never text, as escapes such as \\x1b.

    The result cannot steer a terminal or break an SVG. Characters in `keep` stay as they are.
    """

    def escape(odd: re.Match[str]) -> str:
        return odd[0] if odd[0] in keep else ascii(odd[0])[1:-1]

    return re.sub(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]", escape, text)


def nearest(word: str, known: Iterable[str]) -> str:
    """Return a hint for a mistyped word: the closest known word, or else all of them."""
    choices = list(known)
    if close := get_close_matches(word, choices, n=1):
        return f"did you mean {close[0]!r}?"
    return f"choose from {', '.join(choices)}"


def some(things: Sequence[object], most: int = 5) -> str:
    """List the first few things, and say how many more there are."""
    more = f" and {len(things) - most:,} more" if len(things) > most else ""
    return ", ".join(map(str, things[:most])) + more


@contextmanager
def within(place: object) -> Iterator[None]:
    """Put `place`, such as a file's name, before the message of a Mark1Error in the block."""
    try:
        yield
    except Mark1Error as error:
        raise Mark1Error(f"{place}: {error}") from None


@contextmanager
def validating(noun: str) -> Iterator[None]:
    """Turn pydantic's errors into Mark1Errors. `noun` says what was checked, such as "key"."""
    from pydantic import ValidationError

    try:
        yield
    except ValidationError as error:
        problem = error.errors()[0]
        name = ".".join(part for part in problem["loc"] if isinstance(part, str))
        if problem["type"] == "missing":
            raise Mark1Error(f"the {noun} {name} is missing") from None
        cause = re.sub("^.* should", "it should", problem["msg"]).replace(
            "valid dictionary", "table"
        )
        value = f"{name} cannot be {problem['input']!r:.200}: " if name else ""
        raise Mark1Error(value + cause) from None


def check_names(given: Iterable[str], known: Iterable[str], noun: str) -> None:
    """Refuse the first given name that is not a known one, with a hint."""
    names = list(known)
    for name in given:
        if name not in names:
            hint = nearest(str(name), names) if names else "there is none at all"
            raise Mark1Error(f"there is no {noun} {name!r}; {hint}")
