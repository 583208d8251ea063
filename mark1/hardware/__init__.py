"""The Mark I Perceptron, with a module for each physical part, over plain numpy arrays.

retina -> plugboard -> association -> potentiometers -> response
                                            ^---- rule <----+

Start with rule.py, which shows a card and decides what to correct. It calls `pulse` in
potentiometers.py, which turns the knobs.
"""
