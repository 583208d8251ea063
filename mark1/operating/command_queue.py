"""An operator's commands wait in this queue, and are done one at a time on a second thread."""

from collections import deque
from collections.abc import Callable
from typing import Any

from mark1.operating.background_task import BackgroundTask
from mark1.operating.operator import Operator
from mark1.operating.work import Work

Then = Callable[[Any], object]  # what follows a command, and gets its result


class CommandQueue(BackgroundTask):
    """Each call has its work, what follows, and a line to show if it is slow."""

    def __init__(self, operator: Operator) -> None:
        super().__init__()
        self.calls: deque[tuple[Callable[[], object], Then, str]] = deque()
        self.waiting = ""  # the line of the call under way
        self._operator = operator

    @property
    def work(self) -> Work:
        """The work as the last finished command left it."""
        return self._work if self.busy else self._operator.work

    def start_next(self) -> None:
        if self.calls and not self.busy:
            work, then, self.waiting = self.calls.popleft()
            self._work: Work = self._operator.work
            self.start(work, then)
