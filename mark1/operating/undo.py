"""This module keeps the history of changes, so that they can be undone and redone."""

from collections import deque
from typing import NamedTuple

from mark1.operating.work import Work

MOST_CHANGES = 50


class Change(NamedTuple):
    what: str  # as in "Undid ..."
    key: object = None  # changes in a row that have the same key are undone as one
    replaces_work: bool = False  # so the former work is first kept in a file of its own
    archive_before_undo: bool = False  # undoing it loses so much that the work is kept first


class UndoHistory:
    """Each entry is a change, and the work that undoing or redoing it brings back."""

    def __init__(self) -> None:
        self.past: deque[tuple[Change, Work]] = deque(maxlen=MOST_CHANGES)
        self.future: deque[tuple[Change, Work]] = deque()
        self.depth = 0  # how many changes stand, with those too old to be undone
        self._key: object = None

    def add(self, change: Change, before: Work) -> None:
        if change.key is None or change.key != self._key:
            self.past.append((change, before))
            self.depth += 1
        self._key = change.key
        self.future.clear()

    def move(self, present: Work, back: bool) -> tuple[Change, Work] | None:
        """Go one change back or forward, and return it with the work on its far side."""
        source, other = (self.past, self.future) if back else (self.future, self.past)
        if not source:
            return None
        change, work = source.pop()
        other.append((change, present))
        self.depth += -1 if back else 1
        self._key = None
        return change, work
