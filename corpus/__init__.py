"""Seed programs that ship with qfuzz, and their loading."""
