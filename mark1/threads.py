"""Sharing work among the processor's cores."""

import os
import threading
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache
from typing import TypeVar

Job = TypeVar("Job")
Result = TypeVar("Result")

MOST_AHEAD = 8


def threads() -> int:
    """One for each usable core, unless NUMBA_NUM_THREADS says otherwise."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return max(1, int(os.environ.get("NUMBA_NUM_THREADS") or cores or 1))


def in_parallel(work: Callable[[Job], Result], jobs: Sequence[Job]) -> list[Result]:
    """Do the jobs on all cores. Keep each short: the process cannot end during one."""
    return list((map if _alone(jobs) else pool(os.getpid(), threads()).map)(work, jobs))


def ahead(work: Callable[[Job], Result], jobs: Sequence[Job]) -> Iterator[Result]:
    """The results in order. While the caller uses one, other cores work on the next few."""
    if _alone(jobs):
        yield from map(work, jobs)
        return
    waiting: deque[Future[Result]] = deque()
    for job in jobs:
        waiting.append(in_background(work, job))
        if len(waiting) > min(threads(), MOST_AHEAD):
            yield waiting.popleft().result()
    yield from (future.result() for future in waiting)


def in_background(work: Callable[..., Result], *arguments: object) -> Future[Result]:
    return pool(os.getpid(), threads()).submit(work, *arguments)


def _alone(jobs: Sequence[object]) -> bool:
    """A worker that waited for other workers could wait for ever."""
    return len(jobs) < 2 or threads() < 2 or threading.current_thread().name.startswith("mark1")


@cache
def pool(_process: int, size: int, name: str = "mark1") -> ThreadPoolExecutor:
    """Threads do not survive a fork, so each process has its own."""
    return ThreadPoolExecutor(size, name)
