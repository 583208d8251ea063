"""How kernels are compiled, and how they share the processor's cores."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numpy.typing import DTypeLike, NDArray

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


def subroutine(function: Function) -> Function:
    """Compile a part of a kernel. It can make no arrays, and so skips counting references to them,
    which otherwise costs more than the work itself.
    """
    return cast(
        Function,
        numba.njit(_nrt=False, error_model="numpy", no_cpython_wrapper=True, no_cfunc_wrapper=True)(
            function
        ),
    )


def inlined(function: Function) -> Function:
    """Compile a few lines into each caller, where a call on every card would cost too much."""
    return cast(Function, numba.njit(inline="always")(function))


def aligned(shape: tuple[int, int], kind: DTypeLike) -> NDArray[Any]:
    """Zeros that start on a cache line. Vectors that straddle two take twice as long to load."""
    size = shape[0] * shape[1] * np.dtype(kind).itemsize
    memory = np.zeros(size + 64, np.uint8)
    start = -memory.ctypes.data % 64
    return memory[start : start + size].view(kind).reshape(shape)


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
