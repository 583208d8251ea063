"""Having the kernels compiled before a visitor needs them, by using spare machines."""

import gc
from string import ascii_uppercase

import numpy as np

from mark1.machine.machine import Machine
from mark1.operating.cards import Cards
from mark1.speed import FEW


def warm_up(machine: Machine) -> None:
    """First for this machine, and then for those that a switch on the panel would bring."""
    retinas = np.ones((FEW + 1, 20, 20), bool)  # fewer would not call for the compiler
    for spare in (
        machine.copy(),
        Machine(ascii_uppercase, a_units=64),
        Machine("AEOX", system="gamma"),
        Machine("AEOXY"),
        Machine(ascii_uppercase, a_units=64, system="gamma"),
    ):
        labels = np.full(len(retinas), spare.classes[0])
        cards = Cards.of(retinas, retinas, labels).shaken(spare)
        spare.train(cards.retinas, labels, epochs=1)
        spare.read(retinas)
        gc.freeze()  # a sweep of the compiler's objects would cost several frames
