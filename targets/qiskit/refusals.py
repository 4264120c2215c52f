"""The errors that Qiskit raises on purpose for input that it does not handle."""

from __future__ import annotations

from qfuzz.targets.compiler import Refusal

REFUSALS = (
    Refusal("TranspilerError", r"Unable to translate the operations in the circuit"),
    Refusal("MissingOptionalLibraryError", r"library is required"),
)
