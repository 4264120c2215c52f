"""qfuzz's own OpenQASM 2 and 3 reader and writer, which share no code with the compilers under test."""

from qfuzz.program.qasm.dialects import CIRQ, QISKIT, STANDARD, TKET, Construct, Dialect
from qfuzz.program.qasm.errors import QasmError, QasmUnsupported, Unwritable
from qfuzz.program.qasm.naming import declared_names
from qfuzz.program.qasm.reader import Readings, read_both_ways, read_file, read_text
from qfuzz.program.qasm.source import read_source
from qfuzz.program.qasm.writer import write

__all__ = [
    "CIRQ",
    "QISKIT",
    "STANDARD",
    "TKET",
    "Construct",
    "Dialect",
    "QasmError",
    "QasmUnsupported",
    "Readings",
    "Unwritable",
    "declared_names",
    "read_both_ways",
    "read_file",
    "read_source",
    "read_text",
    "write",
]
