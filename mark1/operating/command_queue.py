"""An operator's commands wait in this queue, and are done one at a time on a second thread."""

from collections import deque
from collections.abc import Callable
from typing import Any, NamedTuple

from mark1.operating.background_task import BackgroundTask
from mark1.operating.operator import Operator
from mark1.operating.work import Work


class QueuedCall(NamedTuple):
    """A command that waits for its turn, with what is to follow it."""

    work: Callable[[], Any]
    then: Callable[[Any], object]  # gets the result, on the thread that calls `finish`
    waiting: str  # the line to show during a slow call, which quitting need not wait for


class CommandQueue(BackgroundTask):
    """Runs calls in the order in which they were added, one at a time."""

    def __init__(self, operator: Operator) -> None:
        super().__init__()
        self.calls: deque[QueuedCall] = deque()
        self.waiting = ""  # the line of the call under way
        self._operator, self._work = operator, operator.work

    @property
    def has_unfinished_changes(self) -> bool:
        return bool(self.calls) or (self.busy and not self.waiting)

    @property
    def work(self) -> Work:
        """The work as the last finished command left it."""
        return self._work if self.busy else self._operator.work

    def add(self, call: QueuedCall) -> None:
        self.calls.append(call)
        self.start_next()

    def start_next(self) -> None:
        if self.calls and not self.busy:
            work, then, self.waiting = self.calls.popleft()
            self._work = self._operator.work
            self.start(work, then)
