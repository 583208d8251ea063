"""Ctrl-C, SIGTERM and SIGHUP end a command quickly and quietly, even while numba is compiling."""

import os
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from mark1.files import ENDING_SIGNALS
from mark1.threads import any_in_background

INTERRUPTED = 130


@contextmanager
def ending_on_ctrl_c(last: bool) -> Iterator[None]:
    """If this is the `last` thing that the process does, Ctrl-C cannot disturb its exit."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    heard: list[int] = []
    over, usual_hook = False, sys.unraisablehook
    # A signal that is ignored or handled already, as under nohup, is somebody else's business.
    usual = {number: signal.getsignal(number) for number in ENDING_SIGNALS}
    ours = [n for n, now in usual.items() if now in (signal.default_int_handler, signal.SIG_DFL)]

    def hear(number: int, _: Any) -> None:
        if not over:
            heard.append(number)
            raise KeyboardInterrupt

    def hear_again(lost: Any) -> None:
        """Python drops an exception that is raised inside a finaliser."""
        if lost.exc_type is KeyboardInterrupt and heard:
            threading.Timer(0.005, lambda: None if over else _send(heard[-1])).start()
        else:
            usual_hook(lost)

    for number in ours:
        signal.signal(number, hear)
    sys.unraisablehook = hear_again
    try:
        yield
    except BaseException as error:  # an interrupted import can come out as any error
        over = True
        status = INTERRUPTED if heard else error.code if isinstance(error, SystemExit) else None
        if not isinstance(status, int):
            raise
        # Python would wait for the compiler, and can abort if it ends a task inside compiled code.
        if last and any_in_background():
            os._exit(status)  # the output is flushed as it is written
        sys.exit(status)
    finally:
        over, sys.unraisablehook = True, usual_hook
        for number in [] if last else ours:
            signal.signal(number, usual[number])


def _send(number: int) -> None:
    if sys.platform == "win32":
        signal.raise_signal(number)
    else:  # this also wakes the thread from a wait
        signal.pthread_kill(threading.main_thread().ident or 0, number)
