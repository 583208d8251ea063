"""The machine itself: one module for each physical part, joined by `Machine`."""
