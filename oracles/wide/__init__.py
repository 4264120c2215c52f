"""Comparisons of programs that are too wide for one state vector."""
