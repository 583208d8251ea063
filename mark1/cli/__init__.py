"""The `mark1` command: thin wrappers over the Python interface, which import it only when run."""

import atexit
import gc
import sys

from mark1.cli.interrupt import ending_on_ctrl_c


def main(arguments: list[str] | None = None) -> None:
    """Exit with 0 when done, 1 for a failed expectation, 2 for bad input, 130 when interrupted."""
    if arguments is None:
        atexit.register(gc.freeze)  # or Python spends a third of a second on numba's garbage
    with ending_on_ctrl_c(last=arguments is None):
        from mark1.cli.app import carry_out  # here, so that Ctrl-C is heard during the imports

        sys.exit(carry_out(arguments))
