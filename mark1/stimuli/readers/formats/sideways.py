"""Turn upright the data sets that store their pictures sideways. Only their names show it."""

import re

import numpy as np

from mark1.errors import Mark1Error
from mark1.machine.classes import label_text
from mark1.stimuli.readers.cards import RawCards
from mark1.stimuli.readers.files import File

# EMNIST, and the Arabic letters (AHCD) and digits (MADBase) as tables.
SIDEWAYS = re.compile(r"emnist[-_][a-z]+|csv(train|test)images")


def put_right(found: RawCards, file: File, nearby: list[File]) -> RawCards:
    """Turn such a file's cards upright, and name their classes by EMNIST's mapping file."""
    name = SIDEWAYS.match(file.name.lower())
    if not name or file.suffix in (".npy", ".npz") or not isinstance(found.pictures, np.ndarray):
        return found
    found = found._replace(pictures=found.pictures.swapaxes(1, 2), may_be_features=False)
    mapping = next((one for one in nearby if one.name.lower() == f"{name[0]}-mapping.txt"), None)
    if not mapping or found.labels is None:
        return found
    with mapping.open() as stream:
        # A line is a label and its character's code. `letters` adds that of the lower case.
        lines = re.findall(rb"(?m)^\D*(\d+)\D+(\d{2,3})\b", stream.read())
    characters = {label.decode(): chr(int(code)) for label, code in lines}
    try:
        labels = np.array([characters[label_text(label)] for label in found.labels.tolist()])
    except KeyError as error:
        raise Mark1Error(f"{mapping} has no line for the label {error}") from None
    return found._replace(labels=labels, about_labels=mapping.name)
