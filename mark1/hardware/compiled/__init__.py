"""Marks for the functions that numba compiles. Only a first call imports numba.

Compiling happens on a thread of its own, which a caller can stop waiting for: Ctrl-C raised
inside the compiler could crash the process. With NUMBA_DISABLE_JIT=1, all is plain Python.
"""

import os
import time
import zlib
from collections.abc import Callable
from concurrent.futures import Future
from functools import cache, update_wrapper
from importlib import import_module
from pathlib import Path
from typing import Any, Generic, ParamSpec, TypeVar

from mark1.threads import pool

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")
Function = TypeVar("Function", bound=Callable[..., Any])

FEW = 64  # cards; no job of this size waits for the compiler
PATIENCE = 0.2  # seconds of plain work after which a kernel is worth compiling

_primitives: set[Callable[..., Any]] = set()
_subroutines: list[Callable[..., Any]] = []  # those that numba has not been told of yet
_jobs: list[Future[Any]] = []


class Kernel(Generic[Arguments, Result]):
    """A function that runs compiled, without the GIL."""

    def __init__(self, function: Callable[Arguments, Result]) -> None:
        self.plain = function
        self._compiled: dict[object, Future[Callable[Arguments, Result]]] = {}
        self._plain_seconds = 0.0
        update_wrapper(self, function)

    def __call__(self, *arguments: Arguments.args, **none: Arguments.kwargs) -> Result:
        return self._compiling(arguments).result()(*arguments, **none)

    def plainly_if(self, small: bool) -> Callable[Arguments, Result]:
        """A small job runs as plain Python unless the compiled form is ready."""
        return self._without_waiting if small else self

    def _without_waiting(self, *arguments: Arguments.args, **none: Arguments.kwargs) -> Result:
        job = self._compiled.get(_kind(arguments))
        if job and job.done():
            return job.result()(*arguments, **none)
        start = time.thread_time()
        result = self.plain(*arguments, **none)
        self._plain_seconds += time.thread_time() - start
        if self._plain_seconds > PATIENCE:
            self._compiling(arguments)
        return result

    def _compiling(self, arguments: tuple[Any, ...]) -> Future[Callable[Arguments, Result]]:
        if (kind := _kind(arguments)) not in self._compiled:
            job = pool(os.getpid(), 1, "compiler").submit(_compile, self.plain, arguments)
            self._compiled[kind] = job
            _jobs.append(job)
        return self._compiled[kind]


kernel = Kernel


def subroutine(function: Function) -> Function:
    """A function that kernels may call. Called from Python, it is plain Python."""
    _subroutines.append(function)
    return function


def primitive(function: Function) -> Function:
    """A subroutine in plain numpy. Kernels run its namesake in this package in its place."""
    _primitives.add(function)
    return subroutine(function)


def is_compiling() -> bool:
    return not all(job.done() for job in _jobs)


if hasattr(os, "register_at_fork"):  # a child would inherit the compiler's lock, but not its thread
    os.register_at_fork(before=lambda: [job.exception() for job in _jobs])


def _kind(value: Any) -> object:
    """Values of one kind run on the same compiled code."""
    if isinstance(value, tuple):
        return tuple(map(_kind, value))
    if not getattr(value, "ndim", 0):
        return type(value)
    return value.dtype, value.ndim, value.flags.c_contiguous, value.flags.writeable


def _compile(function: Callable[..., Any], arguments: tuple[Any, ...]) -> Any:
    import numba
    from numba.extending import overload, typeof_impl

    if numba.config.DISABLE_JIT:
        return function
    compiled = _dispatcher(function)
    typeof_impl.register(Kernel, lambda called, _: numba.typeof(_dispatcher(called.plain)))
    while _subroutines:  # which grows as their compiled forms are imported
        plain = _subroutines.pop()
        options = {"error_model": "numpy", "forceinline": True}
        overload(plain, jit_options=options, strict=False)(_always(_compiled_form(plain)))
    compiled.compile(tuple(map(numba.typeof, arguments)))
    return compiled


def _always(form: Callable[..., Any]) -> Callable[..., Any]:
    return lambda *_types, **_named: form


def _compiled_form(function: Callable[..., Any]) -> Any:
    if function not in _primitives:
        return function
    part = function.__module__.rpartition(".")[2]
    return getattr(import_module(f"{__name__}.{part}"), function.__name__)


@cache
def _dispatcher(function: Callable[..., Any]) -> Any:
    import numba

    form = _compiled_form(function)
    # numba's cache watches only the kernel's own file, but files the code under this name.
    form.__qualname__ += f"_{_checksum():08x}"
    options = {"nogil": True, "error_model": "numpy"}
    try:
        return numba.njit(cache=True, **options)(form)
    except RuntimeError:  # there is no folder for a cache
        return numba.njit(**options)(form)


@cache
def _checksum() -> int:
    """Of the hardware's source, so that no edit to it can leave a stale cache."""
    files = sorted(Path(__file__).parents[1].rglob("*.py"))
    return zlib.crc32(b"".join(file.read_bytes() for file in files))
