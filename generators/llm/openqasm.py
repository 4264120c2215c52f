"""OpenQASM as a model's language. qfuzz's own reader takes it, so nothing is run."""

from __future__ import annotations

import contextlib
import re

from qfuzz.generators.llm.grammar import qasm_grammar
from qfuzz.generators.llm.salvage import Reading
from qfuzz.program import qasm
from qfuzz.program.form import Program

_STANDARD_INCLUDE = re.compile(r"include\s*[\"'](qelib1|stdgates)\.inc")
_HEADER = re.compile(r"(?=^[ \t]*OPENQASM\s+\d)", re.MULTILINE)


class OpenQasm:
    name = "qasm"
    title = "OpenQASM"
    fence = "qasm"
    advice = "Use OpenQASM 2 or 3."
    attempts = 80

    def write(self, program: Program) -> str | None:
        with contextlib.suppress(qasm.Unwritable):
            return qasm.write(program, 2, dialect=qasm.QISKIT)
        with contextlib.suppress(qasm.Unwritable):
            return qasm.write(program, 3)
        return None

    def grammar(self, num_qubits: int, num_bits: int, gates: frozenset[str]) -> str:
        return qasm_grammar(num_qubits, num_bits, gates)

    def sources(self, blocks: list[str]) -> list[str]:
        return [part for block in blocks for part in _split(block) if part.strip()]

    def read(self, source: str) -> Reading:
        try:
            return Reading([qasm.read_text(source)])
        except qasm.QasmError as error:
            return Reading(error=error.cause, line=error.line or None)

    def mend(self, source: str, reading: Reading) -> str | None:
        if (completed := _declared(_punctuated(source))) != source:
            return completed
        lines = source.split("\n")
        if reading.line is None or reading.line > len(lines):
            return None
        start, end = reading.line - 1, reading.line
        depth = _open_braces(lines[start])
        while end < len(lines) and depth > 0:
            depth, end = depth + _open_braces(lines[end]), end + 1
        return "\n".join(lines[:start] + lines[end:])


def _split(block: str) -> list[str]:
    """What precedes the first header is prose."""
    parts = _HEADER.split(block)
    return parts[1:] or parts


def _open_braces(text: str) -> int:
    return text.count("{") - text.count("}")


def _punctuated(source: str) -> str:
    """Without comments, with one statement on each line, and with every statement and block closed."""
    text = re.sub(r"/\*.*?(\*/|\Z)|(//|#)[^\n]*", "", source, flags=re.DOTALL)
    text = re.sub(r"\s+\{", " {", text).replace(";", ";\n")
    lines = [line.strip() for line in text.split("\n") if line.strip()]
    lines = [line if line[-1] in ";{}" else line + ";" for line in lines]
    return "\n".join(lines + ["}"] * _open_braces(text))


def _declared(source: str) -> str:
    """With the standard gates, and the registers `q` and `c` where it only uses them."""
    missing = [] if _STANDARD_INCLUDE.search(source) else ['include "qelib1.inc";']
    for keyword, name in (("qreg", "q"), ("creg", "c")):
        used = [int(index) for index in re.findall(rf"\b{name}\[(\d{{1,2}})\]", source)]
        if used and not re.search(rf"\b(qreg|creg|qubit|bit|let)\b[^;]*\b{name}\b", source):
            missing.append(f"{keyword} {name}[{max(used) + 1}];")
    lines = source.split("\n")
    after_header = int(source.startswith("OPENQASM"))
    return "\n".join(lines[:after_header] + missing + lines[after_header:])
