"""This package draws the panel's parts in code, at the window's own resolution."""
