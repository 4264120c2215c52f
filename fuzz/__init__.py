"""Finds miscompilations and crashes in quantum compilers."""
