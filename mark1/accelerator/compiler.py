"""Compiling functions with numba, and keeping the compiled code in its cache.

Compiled code runs without the GIL, and without numba's counting of references, which can triple
the time of a short loop. So it cannot make an array: the caller passes in any that it needs.
"""

import inspect
import os
import zlib
from collections.abc import Callable
from concurrent.futures import Future, wait
from contextlib import suppress
from contextvars import ContextVar
from functools import cache, partial
from pathlib import Path
from types import FunctionType, ModuleType
from typing import Any, TypeVar

import numba
import numpy as np
from numba.core.caching import FunctionCache
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import cpu_target
from numba.extending import overload

from mark1.threads import in_background

Function = TypeVar("Function", bound=Callable[..., Any])

OPTIONS = {"error_model": "numpy", "_nrt": False}

may_wait = ContextVar("may_wait", default=True)
_compilations: list[Future[Any]] = []


class NotCompiled(Exception):
    """A call would have had to wait for the compiler, and `may_wait` forbids that."""


def inlined(function: Function, in_place_of: Callable[..., Any] | None = None) -> Function:
    """Let compiled code call this function, by its own name or `in_place_of` another."""
    options = OPTIONS | {"forceinline": True}
    overload(in_place_of or function, jit_options=options, strict=False)(lambda *_: function)
    return function


def inline_module(module: ModuleType, **replacements: Callable[..., Any]) -> None:
    """Let compiled code call each function of a plain module, or its replacement if it has one."""
    for name, function in inspect.getmembers(module, inspect.isfunction):
        if function.__module__ == module.__name__:
            inlined(replacements.get(name, function), in_place_of=function)


@cache
def compiled(function: Callable[..., Any]) -> Callable[..., Any]:
    """Return the function compiled, which happens at its first call with each kind of arguments."""
    versions: dict[object, Any] = {}

    def call(*arguments: Any) -> Any:
        kind = _kind(arguments)
        if kind not in versions:
            if not may_wait.get():
                raise NotCompiled
            # Ctrl-C reaches only the main thread. Raised inside LLVM, it can crash the process.
            _compilations.append(future := in_background(partial(_compile, function, arguments)))
            versions[kind] = future.result()
        return versions[kind].entry_point(*arguments)

    return call


def is_compiling() -> bool:
    return not all(future.done() for future in _compilations)


def _kind(value: Any) -> object:
    """Describe a value's type. It is much quicker than numba's own way with nested tuples."""
    if isinstance(value, np.ndarray):
        flags = value.flags
        return value.dtype, value.ndim, flags.c_contiguous, flags.writeable
    return tuple(map(_kind, value)) if isinstance(value, tuple) else type(value)


def _compile(function: Callable[..., Any], arguments: tuple[Any, ...]) -> Any:
    """Load the code from the cache, or compile it. A damaged cache is written anew."""
    # numba notices edits only to the function's own file, but it files the code under this name.
    renamed = FunctionType(function.__code__, function.__globals__)
    renamed.__qualname__ = f"{function.__name__}_{_source_checksum():08x}"
    signature = tuple(map(numba.typeof, arguments))

    # numba's public way to its cache first imports the whole compiler, which takes 0.2 s.
    with suppress(Exception), global_compiler_lock:
        if found := FunctionCache(renamed)._load_overload(signature, cpu_target.target_context):
            return found

    def attempt(cache: bool, afresh: bool) -> Any:
        dispatcher = numba.njit(renamed, nogil=True, cache=cache, no_cfunc_wrapper=True, **OPTIONS)
        if afresh:
            dispatcher.recompile()  # which empties its part of the cache
        dispatcher.compile(signature)
        return dispatcher.overloads[signature]

    # A cut-off cache file raises errors of many kinds. A real fault shows at the last attempt.
    for afresh in False, True:
        with suppress(Exception):
            return attempt(cache=True, afresh=afresh)
    return attempt(cache=False, afresh=False)


@cache
def _source_checksum() -> int:
    """Return a checksum of this package and of hardware/, so that no edit leaves stale code."""
    here = Path(__file__).parent
    files = sorted([*here.glob("*.py"), *here.with_name("hardware").glob("*.py")])
    return zlib.crc32(b"".join(file.read_bytes() for file in files))


if hasattr(os, "register_at_fork"):  # a child would inherit the compiler's lock, but not its thread
    os.register_at_fork(before=partial(wait, _compilations))
