"""From one neuron to backpropagation, in short, plain numpy that is meant to be read.

Start with perceptron.py, then network.py. The lessons built on them are in lessons/.
"""

from mark1.textbook.data import GATE_INPUTS, GATES, moons, separable
from mark1.textbook.lessons import teach
from mark1.textbook.network import Network
from mark1.textbook.perceptron import History, Perceptron

__all__ = [
    "GATES",
    "GATE_INPUTS",
    "History",
    "Network",
    "Perceptron",
    "moons",
    "separable",
    "teach",
]
