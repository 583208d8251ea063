"""Slow work is done on another thread, so that the window keeps answering."""

from collections.abc import Callable
from concurrent.futures import Future, wait
from typing import Any, Generic, TypeVar

from mark1.errors import Mark1Error
from mark1.threads import in_background

Result = TypeVar("Result")
REST = 0.25  # seconds


class BackgroundTask:
    """Holds one piece of work at a time. Its follow-up runs on the thread that calls `finish`."""

    def __init__(self) -> None:
        self._pending: tuple[Future[Any], Callable[[Any], object]] | None = None

    @property
    def busy(self) -> bool:
        return self._pending is not None

    def start(self, work: Callable[[], Result], then: Callable[[Result], object]) -> None:
        self._pending = in_background(work, daemon=True), then  # quitting need not wait for it

    def finish(self, patience: float | None = 0) -> None:
        """Follow up the work if it ends within `patience` seconds, or with None wait for it.

        Its error is raised here.
        """
        if self._pending and wait([self._pending[0]], patience).done:
            (future, then), self._pending = self._pending, None
            then(future.result())


class BackgroundValue(Generic[Result]):
    """Holds a value that is worked out on another thread whenever what it depends on changes."""

    def __init__(self, rest: float = REST) -> None:
        self.value: Result | None = None
        self.failure: Mark1Error | None = None
        self._task, self._rest, self._rested = BackgroundTask(), rest, rest
        self._basis: object = None

    def follow(self, basis: object, work: Callable[[], Result], seconds: float) -> None:
        """Start the work if `basis` has changed, but only after a rest since the last time."""
        self.finish()
        if self._task.busy:
            return
        self._rested += seconds
        if basis != self._basis and self._rested >= self._rest:
            self._basis, self._rested = basis, 0
            self._task.start(work, self._take)

    def finish(self, patience: float | None = 0) -> None:
        try:
            self._task.finish(patience)
        except Mark1Error as error:
            self.value, self.failure = None, error

    def _take(self, value: Result) -> None:
        self.value, self.failure = value, None
