"""Make decks from the data that people have, in the layouts that docs/files.md lists.

If exactly one layout fits, it is used and the deck says which. If several fit and they disagree,
the error shows each with the `--labels` that picks it.

Start reading at data_set.py. It asks layout.py what lies at a path, and that hands the work to
picture_files.py (a file for each picture) or array_files.py (many pictures in a file).
formats/ has a module for each kind of file, and labels/ one for each place that labels are kept.
"""

from mark1.stimuli.readers.data_set import DataSet, read_pictures
from mark1.stimuli.readers.writing import write_folder

__all__ = ["DataSet", "read_pictures", "write_folder"]
