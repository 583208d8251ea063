"""Read data that a program already holds: a DataFrame, an array or a list of pictures."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from mark1.errors import Mark1Error
from mark1.stimuli.readers.cards import RawCards, shaped, with_labels
from mark1.stimuli.readers.formats import data_frame

NAME = "the data"
NO_LABELS = "give them as labels="


def read(source: Any, labels: Any) -> RawCards:
    """Read pictures and `labels`, which are the labels themselves or name a DataFrame's column."""
    if isinstance(source, tuple) and len(source) == 2 and labels is None:
        source, labels = source
    if hasattr(source, "columns"):  # of pandas or polars
        column, labels = (labels, None) if isinstance(labels, str) else ("", labels)
        data = [source[head].to_numpy() for head in source.columns]
        found = data_frame.read_columns([*map(str, source.columns)], data, column, NAME)
    elif isinstance(source, Sequence) or hasattr(source, "__array__"):
        found = shaped(RawCards(data_frame.as_pictures(source, NAME), None, NO_LABELS), NAME)
    else:
        raise Mark1Error(f"a deck is a path, a name, a DataFrame or pictures, not {source!r:.60}")
    if labels is None:
        return found
    given = np.asarray(list(labels) if isinstance(labels, str) else labels)
    return with_labels(found, given, "the labels given", NAME)
