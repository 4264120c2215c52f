"""The TKET target: pytket source for programs, and the passes and operations to test."""
