"""Has the training code compiled before a visitor needs it, by training spare machines."""

import gc

import numpy as np

from mark1.machine.machine import Machine
from mark1.speed import FEW


def warm_up(machine: Machine) -> None:
    """Compile for this machine first, and then for those that the panel's switches can bring."""
    retinas = np.ones((FEW + 1, 20, 20), bool)  # fewer would not call for the compiler
    for spare in (
        machine.copy(),
        Machine("AB", shake=1),
        Machine("AB", system="gamma"),
        Machine("AB", backlash=1),
    ):
        spare.train(retinas, [spare.classes[0]] * len(retinas), epochs=1)
        spare.read(retinas)
        gc.freeze()  # a sweep of the compiler's objects would cost several frames
