"""The steps by which each compiler reads and writes OpenQASM."""

from __future__ import annotations

from collections.abc import Collection

_IMPORTERS = {
    "qiskit": ("qasm2.loads", "qasm3.loads"),
    "tket": ("circuit_from_qasm_str",),
    "cirq": ("circuit_from_qasm",),
}
_EXPORTERS = {
    "qiskit": ("qasm2.dumps", "qasm3.dumps"),
    "tket": ("circuit_to_qasm_str",),
    "cirq": ("Circuit.to_qasm",),
}


def importers(compiler: str, subjects: Collection[str]) -> list[str]:
    return [name for name in _IMPORTERS.get(compiler, ()) if name in subjects]


def exporters(compiler: str, subjects: Collection[str]) -> list[str]:
    return [name for name in _EXPORTERS.get(compiler, ()) if name in subjects]
