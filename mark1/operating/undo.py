"""This module keeps a history of changes, so that they can be undone and redone.

The pad and the work each have a history, since they belong to different threads. One UNDO serves
both: each entry bears the time at which it was made, and the later of their latest entries is next.
"""

from collections import deque
from typing import Generic, NamedTuple, TypeVar

Value = TypeVar("Value")


class Change(NamedTuple):
    what: str  # as in "Undid ..."
    key: object = None  # changes in a row that have the same key and time are undone as one
    replaces_work: bool = False  # so the former work is first kept in a file of its own
    archive_before_undo: bool = False  # undoing it loses so much that the work is kept first


class UndoHistory(Generic[Value]):
    """Each entry is a change, the value that undoing or redoing it brings back, and a time."""

    def __init__(self, most: int) -> None:
        self.past: deque[tuple[Change, Value, int]] = deque(maxlen=most)
        self.future: deque[tuple[Change, Value, int]] = deque()
        self.time = 0  # put on each new entry; the pad counts it up at each of its changes
        self._group: object = None

    def add(self, change: Change, before: Value) -> None:
        group = change.key, self.time
        if change.key is None or group != self._group:
            self.past.append((change, before, self.time))
        self._group = group
        self.future.clear()

    def latest(self, back: bool) -> int:
        """Return the time of the entry that would be undone next, or redone. With none, it is 0."""
        source = self.past if back else self.future
        return source[-1][2] if source else 0

    def move(self, present: Value, back: bool) -> tuple[Change, Value]:
        """Go one change back or forward, and return it with the value on its far side."""
        source, other = (self.past, self.future) if back else (self.future, self.past)
        change, value, _ = source.pop()
        other.append((change, present, self.time))
        self._group = None
        return change, value
