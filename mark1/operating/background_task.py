"""Slow work is done on another thread, so that the window keeps answering."""

from collections.abc import Callable
from concurrent.futures import Future, wait
from threading import Thread
from typing import Any, Generic, TypeVar
from weakref import WeakSet

from mark1.errors import Mark1Error

Result = TypeVar("Result")
REST = 0.25  # seconds

_threads: WeakSet[Thread] = WeakSet()


def any_under_way() -> bool:
    return any(thread.is_alive() for thread in list(_threads))


class BackgroundTask:
    """Holds one piece of work at a time. Its follow-up runs on the thread that calls `finish`."""

    def __init__(self) -> None:
        self._pending: tuple[Future[Any], Callable[[Any], object]] | None = None

    @property
    def busy(self) -> bool:
        return self._pending is not None

    def start(self, work: Callable[[], Result], then: Callable[[Result], object]) -> None:
        future: Future[Result] = Future()

        def attempt() -> None:
            try:
                future.set_result(work())
            except Exception as error:
                future.set_exception(error)

        self._pending = future, then
        # An executor's thread would hold up Ctrl-C until the compiler had finished.
        _threads.add(thread := Thread(target=attempt, daemon=True))
        thread.start()

    def finish(self, patience: float | None = 0) -> None:
        """Follow up the work if it ends within `patience` seconds. Its error is raised here."""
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
