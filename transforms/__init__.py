"""Metamorphic transformations, each with its output relation."""
