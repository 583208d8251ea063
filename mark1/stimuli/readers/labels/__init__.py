"""A module for each place where people keep their labels."""
