"""How kernels are compiled, and how they share the processor's cores."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar, cast

import numba

Function = TypeVar("Function", bound=Callable[..., Any])
Job = TypeVar("Job")
Result = TypeVar("Result")


def kernel(function: Function) -> Function:
    """Compile on first call, release the GIL, and cache on disk where a folder is writable.

    The cache watches only the kernel's own file, so keep what a kernel calls in its module.
    """
    options = {"nogil": True, "error_model": "numpy"}
    try:
        return cast(Function, numba.njit(cache=True, **options)(function))
    except RuntimeError:
        return cast(Function, numba.njit(**options)(function))


def threads() -> int:
    """One for each usable core, unless NUMBA_NUM_THREADS says otherwise."""
    return int(os.environ.get("NUMBA_NUM_THREADS", numba.config.NUMBA_DEFAULT_NUM_THREADS))


def in_parallel(work: Callable[[Job], Result], jobs: Sequence[Job]) -> list[Result]:
    """Do the jobs on all cores. Keep each short: Ctrl-C waits for those under way.

    The threads last only for the call, which makes it safe from any thread and after a fork.
    """
    if min(len(jobs), threads()) <= 1:
        return [work(job) for job in jobs]
    with ThreadPoolExecutor(threads()) as pool:
        return list(pool.map(work, jobs))
