"""How things look. Everything is drawn in code, at the window's own resolution."""
