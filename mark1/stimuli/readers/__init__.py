"""Make decks from the data that people have, in the layouts that docs/files.md lists.

If exactly one layout fits, it is used and the deck says which. If several fit and they disagree,
the error shows each with the `--labels` that picks it.

    data_set.py -> sources.py -+-> picture_files.py   a file for each picture, labelled by its
                               |                      path (layouts.py) or a table (name_tables.py)
                               +-> array_files.py     many pictures in each file

formats/ turns each kind of file into an array or a `Table`. Whatever a table came from, table.py
finds its pictures and its labels.
"""

from mark1.stimuli.readers.data_set import DataSet, read_pictures
from mark1.stimuli.readers.writing import write_folder

__all__ = ["DataSet", "read_pictures", "write_folder"]
