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
    TRAIN: r"train(ing)?|trn|(?<=\.)tra$",
    TEST: r"test(ing)?|tst|t10k|(?<=\.)tes$",
    VALIDATION: "val(id(ate|ation)?)?|eval(uation)?",
}
FILLER = "set|data|dataset|images?|labels?|x|y"  # may be joined to a part, as in "testset"


@lru_cache(2**12)
def words(name: str) -> frozenset[str]:
    """Split a name such as "csvTrainImages_28x28" into words and numbers. "trn" becomes "train"."""
    name = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower()
    for part, spelling in SPELLINGS.items():
        name = re.sub(
            rf"(?<![a-z])([xy]?)({spelling})(?=({FILLER})?(?![a-z]))", rf"\1 {part} ", name
        )
    return frozenset(re.findall(r"[^\W\d_]+|\d+", name))


def part_named(name: str) -> str:
    """Return the one part that a name mentions, or else WHOLE."""
    named = [part for part in PARTS if part in words(name)]
    return named[0] if len(named) == 1 else WHOLE


def split(things: list[T], names: Callable[[T], Sequence[str]]) -> dict[str, list[T]]:
    """Sort things into parts by the `names` of each, such as those of its folders.

    Things that belong to no part are the training part if that is missing, and else drop out.
    """
    shared = set.intersection(*(set(names(thing)) for thing in things))
    parts, remainders = defaultdict(list), set()
    for thing in things:
        own = [name for name in names(thing) if name not in shared and part_named(name)]
        name = min(own, key=lambda name: len(_remainder(name)), default="")
        parts[part_named(name)].append(thing)
        if name:
            remainders.add(_remainder(name))
    rest = parts.pop(WHOLE, [])
    if rest and not any(remainders):
        parts.setdefault(TRAIN, rest)
    # Beside "cat" and "dog", "train" and "test tube" are classes: parts are named alike.
    if len(parts) < 2 or (rest and len(remainders) > 1):
        return {WHOLE: things}
    return {part: parts[part] for part in PARTS if part in parts}


def _remainder(name: str) -> frozenset[str]:
    """Return what a name says apart from its part: "tube" for "test tube", none for "test_set"."""
    filler = rf"train|test|validation|{FILLER}|\d+|csv|np[yz]"
    return frozenset(word for word in words(name) if not re.fullmatch(filler, word))
