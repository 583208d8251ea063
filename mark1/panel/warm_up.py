"""Compiling the kernels behind an open window."""

import gc
from itertools import product

import numpy as np

from mark1.hardware.machine import Machine
from mark1.panel import wording
from mark1.panel.bench import Bench
from mark1.panel.pad import Pad
from mark1.panel.sight import Sight

WARMING = "Warming up… You can start drawing."


def warm_up(bench: Bench) -> None:
    """First what makes the lamps follow the pen, then the training kernel in each of its forms."""
    spare, pad = bench.machine.copy(), Pad()
    pad.begin((0.3, 0.3))
    pad.extend((0.7, 0.7))

    def seeing() -> None:
        Sight.of(spare, spare.see([pad.picture()])[0])

    def learning() -> None:
        for machine, system in product([spare, Machine("AB")], ["alpha", "gamma"]):
            machine.change(system=system)
            retinas = np.ones((1, 20, 20), bool)
            machine.train(retinas, machine.classes[:1], epochs=1)
            machine.read(retinas)

    def can_see(_: None) -> None:
        bench.warm = True
        bench.later(None, learning, can_learn)

    def can_learn(_: None) -> None:
        gc.freeze()  # a sweep of the compiler's objects would cost several frames
        if bench.line == WARMING:
            bench.say(wording.WELCOME)

    bench.later(WARMING, seeing, can_see)
