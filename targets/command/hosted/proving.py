"""The functions that a command's reproducer may copy. It has Qiskit read both texts."""

from __future__ import annotations

import re
from typing import Any

from qiskit import qasm2, qasm3
from qiskit.circuit import Clbit, Qubit

from qfuzz.targets.command.hosted.running import run_command
from qfuzz.targets.qiskit.hosted.simulation import bind, simulate, unitary, wires_of

__all__ = ["bind", "load", "run_command", "simulate", "unitary", "wires_of"]


def load(text: str, num_qubits: int, num_bits: int) -> tuple[Any, list[Any], list[Any]]:
    """The circuit, with its first qubits and bits. Those that the text leaves out are idle."""
    if re.search(r"^\s*OPENQASM\s+3", text, re.MULTILINE):
        loaded = qasm3.loads(text)
    else:
        loaded = qasm2.loads(text, custom_instructions=qasm2.LEGACY_CUSTOM_INSTRUCTIONS)
    loaded.add_bits([Qubit() for _ in range(num_qubits - loaded.num_qubits)])
    loaded.add_bits([Clbit() for _ in range(num_bits - loaded.num_clbits)])
    return loaded, loaded.qubits[:num_qubits], loaded.clbits[:num_bits]
