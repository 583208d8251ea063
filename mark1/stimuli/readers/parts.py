"""Sort files or arrays into the parts of a data set (train, test and validation) by their names."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import TypeVar

T = TypeVar("T")

TRAIN, TEST, VALIDATION = PARTS = "train", "test", "validation"
WHOLE = ""  # the only part of a data set that is not split

SPELLINGS = {
    TRAIN: "train(?:ing)?|trn",
    TEST: "test(?:ing)?|tst",
    VALIDATION: "val(?:id(?:ate|ation)?)?|eval(?:uation)?",
}
ANY_PART = "|".join(SPELLINGS.values())
FILLER = "set|data|dataset|images?|labels?|x|y"
RUN_TOGETHER = re.compile(rf"([xy]?)({ANY_PART})({FILLER}|)")  # as in "xtrain" and "testset"
ALIASES = {"t10k": " test ", r"\.tra$": " train", r"\.tes$": " test"}  # MNIST's and UCI's


def words(name: str) -> list[str]:
    """Split a name such as "csvTrainImages_28x28" into its words and numbers, in lower case."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower()
    for alias, word in ALIASES.items():
        spaced = re.sub(alias, word, spaced)
    found: list[str] = []
    for word in re.findall(r"[^\W\d_]+|\d+", spaced):
        found += filter(None, match.groups()) if (match := RUN_TOGETHER.fullmatch(word)) else [word]
    return found


@lru_cache(2**12)
def part_named(name: str) -> str:
    """Return the one part that a name mentions, or else WHOLE."""
    named = {part for w in words(name) for part in PARTS if re.fullmatch(SPELLINGS[part], w)}
    return named.pop() if len(named) == 1 else WHOLE


def split(things: list[T], names: Callable[[T], Sequence[str]]) -> dict[str, list[T]]:
    """Sort things into parts by the `names` of each, such as those of its folders.

    Things that belong to no part are the training part if that is missing, and else drop out.
    """
    shared = set.intersection(*({*names(thing)} for thing in things))
    parts, deciding = defaultdict(list), set()
    for thing in things:
        own = [name for name in names(thing) if name not in shared and part_named(name)]
        name = min(own, key=lambda name: len(_other_words(name)), default="")
        parts[part_named(name)].append(thing)
        deciding.add(name)
    rest = parts.pop(WHOLE, [])
    # Beside "cat" and "dog", "train" and "test tube" are classes: parts are named alike.
    others = {_other_words(name) for name in deciding - {""}}
    if rest and others == {()}:
        parts.setdefault(TRAIN, rest)
    if len(parts) < 2 or (rest and len(others) > 1):
        return {WHOLE: things}
    return {part: parts[part] for part in PARTS if part in parts}


@lru_cache(2**12)
def _other_words(name: str) -> tuple[str, ...]:
    """Return what a name says apart from its part: "tube" for "test tube", none for "test_set"."""
    plain = rf"{ANY_PART}|{FILLER}|\d+|csv|np[yz]"
    return tuple(word for word in words(name) if not re.fullmatch(plain, word))
