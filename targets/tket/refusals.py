"""The errors that pytket raises on purpose for input that it does not handle."""

from __future__ import annotations

from qfuzz.targets.compiler import Refusal

REFUSALS = (
    Refusal("RuntimeError", r"^Predicate requirements are not satisfied"),
    Refusal("RuntimeError", r"^Cannot compose these Compiler Passes"),
    Refusal("RuntimeError", r"No known decomposition"),
    Refusal("RuntimeError", r"^Can only build replacement circuits for basic gates"),
    Refusal("QASMUnsupportedError", r""),
)
