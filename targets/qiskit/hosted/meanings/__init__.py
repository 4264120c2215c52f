"""What Qiskit's laws compare with, and how they read the SDK's objects. Reproducers carry copies of these functions.

Qubit 0 and bit 0 are the least significant here, as they are in Qiskit.
"""

MODULES = tuple(
    f"{__name__}.{name}" for name in ("matrices", "values", "objects", "edits", "noise", "synthesis", "devices")
)
