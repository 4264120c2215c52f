"""Shrinks a case while it shows the same failure."""
