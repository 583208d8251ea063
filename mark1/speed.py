"""Tells the rest of the program whether the compiler is at work."""

from mark1.hardware.compiled import is_compiling

__all__ = ["is_compiling"]
