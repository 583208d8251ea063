"""Sharing work among the processor's cores, and doing it in the background."""

import os
import threading
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from functools import cache
from typing import TypeVar
from weakref import WeakSet

Job = TypeVar("Job")
Result = TypeVar("Result")

_in_background: WeakSet[threading.Thread] = WeakSet()


def is_debugging() -> bool:
    """Return whether NUMBA_DISABLE_JIT asks for plain Python, which then runs on one thread."""
    return os.environ.get("NUMBA_DISABLE_JIT", "") not in ("", "0")


def threads() -> int:
    """Return how many threads to use: one for each core, unless NUMBA_NUM_THREADS says."""
    if is_debugging():
        return 1
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return max(1, int(os.environ.get("NUMBA_NUM_THREADS") or cores or 1))


def in_background(work: Callable[[], Result], daemon: bool | None = None) -> Future[Result]:
    """Start work on a thread of its own. Unlike an executor's, it may be a `daemon`."""
    future: Future[Result] = Future()

    def attempt() -> None:
        try:
            future.set_result(work())
        except Exception as error:
            future.set_exception(error)

    _in_background.add(thread := threading.Thread(target=attempt, daemon=daemon))
    thread.start()
    return future


def any_in_background() -> bool:
    return any(thread.is_alive() for thread in list(_in_background))


def in_parallel(work: Callable[[Job], Result], jobs: Sequence[Job]) -> list[Result]:
    """Do the jobs on all cores, and return their results in order, or raise the first error.

    Keep each job short, since Ctrl-C waits for those under way. The threads are new at each call
    and share no lock, so neither an interrupt nor a fork can leave a later call stuck.
    """
    if len(jobs) < 2:
        return [work(job) for job in jobs]
    _keep_freed_memory()
    waiting = deque(enumerate(jobs))
    results: dict[int, Result] = {}
    errors: dict[int, Exception] = {}

    def serve() -> None:
        while not errors:
            try:
                number, job = waiting.popleft()
            except IndexError:
                return
            try:
                results[number] = work(job)
            except Exception as error:
                errors[number] = error

    others = [
        threading.Thread(target=serve, daemon=True) for _ in range(min(threads(), len(jobs)) - 1)
    ]
    try:
        for thread in others:
            thread.start()
        serve()
    finally:
        waiting.clear()
        for thread in filter(threading.Thread.is_alive, others):
            thread.join()
    if errors:
        raise errors[min(errors)]
    return [results[number] for number in range(len(jobs))]


@cache
def _keep_freed_memory() -> None:
    """Have the C library reuse the jobs' temporary arrays, instead of mapping each one afresh.

    glibc does that for blocks up to the largest that it has freed, to a limit of 32 MB. It takes
    a second off the camera's work on the deck `letters`. Elsewhere this does no harm.
    """
    bytes(30 * 2**20)


def shares(cards: int, units: int) -> list[slice]:
    """Split cards, each of which passes so many units, into jobs of about a millisecond.

    Jobs are made smaller still where memory would be short.
    """
    size = min(512 * max(1, min(16, 2**13 // units)), 2**25 // units)
    return [slice(first, first + size) for first in range(0, max(cards, 1), size)]
