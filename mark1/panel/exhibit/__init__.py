"""This package is the panel for a museum floor: `mark1 panel --exhibit`."""
