"""Ctrl-C ends a command quickly and quietly, even while numba is compiling.

An interrupt raised inside llvmlite can crash the process, so it is put off; one raised inside a
finaliser is dropped by Python; and one may leave us waiting seconds for a thread that compiles.
In each case it is sent again.
"""

import os
import signal
import sys
import threading
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

INTERRUPTED = 130
GRACE = 0.005  # seconds between looks at whether an interrupt has got through


@contextmanager
def ending_on_ctrl_c(last: bool) -> Iterator[None]:
    """If this is the `last` thing that the process does, Ctrl-C cannot disturb its exit."""
    heard, dropped, over = threading.Event(), threading.Event(), threading.Event()
    main, usual_hook = threading.current_thread(), sys.unraisablehook
    if main is not threading.main_thread() or (
        signal.getsignal(signal.SIGINT) is not signal.default_int_handler
    ):
        yield  # Ctrl-C is somebody else's business, as in a background job
        return

    def hear(*_: Any) -> None:
        if over.is_set():
            return
        if not heard.is_set():
            heard.set()
            threading.Thread(target=insist, daemon=True).start()
        if main.ident not in _threads_in("llvmlite."):
            raise KeyboardInterrupt
        dropped.set()

    def insist() -> None:
        while not over.wait(GRACE):
            waiting = main.ident in _threads_in("concurrent.futures._base")
            if dropped.is_set() or (waiting and _compiling()):
                dropped.clear()
                _interrupt(main)

    signal.signal(signal.SIGINT, hear)
    sys.unraisablehook = lambda lost: (
        dropped.set() if lost.exc_type is KeyboardInterrupt else usual_hook(lost)
    )
    try:
        yield
    except BaseException:  # an interrupted import can come out as any error
        over.set()
        if not heard.is_set():
            raise
        if _compiling():  # Python would wait for that thread
            os._exit(INTERRUPTED)
        sys.exit(INTERRUPTED)
    finally:
        over.set()
        sys.unraisablehook = usual_hook
        if not last:
            signal.signal(signal.SIGINT, signal.default_int_handler)


def _interrupt(main: threading.Thread) -> None:
    if sys.platform == "win32":
        signal.raise_signal(signal.SIGINT)
    else:
        signal.pthread_kill(main.ident or 0, signal.SIGINT)  # this also wakes it from a wait


def _compiling() -> bool:
    return bool(_threads_in("numba.core.dispatcher"))


def _threads_in(module: str) -> set[int]:
    return {
        thread
        for thread, top in sys._current_frames().items()
        for frame, _ in traceback.walk_stack(top)
        if frame.f_globals.get("__name__", "").startswith(module)
    }
