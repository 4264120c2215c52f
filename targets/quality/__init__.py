"""Bugs that are not wrong results: missed optimisations, and time that explodes with size."""
