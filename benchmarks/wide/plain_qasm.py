"""Writes a program in the few gates that mqt.qcec reads, up to global phase."""

from __future__ import annotations

import cmath
import math
from collections.abc import Iterator

import numpy as np

from qfuzz.program.expressions import as_equality, evaluate_angle
from qfuzz.program.form import Barrier, Block, Box, Gate, If, Measure, Program, Reset
from qfuzz.program.gates import GATES

KNOWN = {"h", "x", "z", "sx", "rx", "ry", "rz", "p", "cx", "cz", "cp", "swap", "ccx", "rxx", "ryy", "rzz", "t", "tdg"}


def plain_qasm(program: Program) -> str:
    head = ["OPENQASM 3.0;", 'include "stdgates.inc";', f"qubit[{program.num_qubits}] q;"]
    return "\n".join([*head, *(f"bit[1] c{bit};" for bit in range(program.num_bits)), *_lines(program.body)])


def _lines(block: Block) -> Iterator[str]:
    for op in block:
        match op:
            case Gate(qubits=()) | Barrier():
                pass
            case Gate():
                yield f"{_spelling(op)} {', '.join(f'q[{qubit}]' for qubit in op.qubits)};"
            case Measure():
                yield from (f"c{bit}[0] = measure q[{qubit}];" for qubit, bit in zip(op.qubits, op.bits, strict=True))
            case Reset():
                yield from (f"reset q[{qubit}];" for qubit in op.qubits)
            case Box():
                yield from _lines(op.body)
            case If(orelse=()) if (equality := as_equality(op.condition)) and len(equality[0]) == 1:
                yield from (f"if (c{equality[0][0]} == {equality[1]}) {{ {line} }}" for line in _lines(op.body))
            case _:
                raise NotImplementedError(op)


def _spelling(gate: Gate) -> str:
    assert not gate.modifiers
    angles = [evaluate_angle(param, {}) for param in gate.params]
    if gate.name in KNOWN:
        return f"{gate.name}({', '.join(map(repr, angles))})" if angles else gate.name
    if gate.name in ("xxpow", "yypow", "zzpow"):
        return f"r{gate.name[:2]}({angles[0]!r})"
    matrix = GATES[gate.name].matrix(*angles)
    for name in sorted(KNOWN):
        spec = GATES[name]
        if spec.num_qubits == len(gate.qubits) and not spec.params:
            overlap = np.vdot(spec.matrix(), matrix) / len(matrix)
            if np.allclose(matrix, overlap * spec.matrix(), rtol=0, atol=1e-13):
                return name
    if len(gate.qubits) == 2 and np.allclose(matrix, np.diag([1, 1, 1, matrix[3, 3]]), rtol=0, atol=1e-13):
        return f"cp({cmath.phase(matrix[3, 3])!r})"
    (_, _), (lower, last) = matrix / np.sqrt(np.linalg.det(matrix))
    total, gap = cmath.phase(last), cmath.phase(lower)
    return f"U({2 * math.atan2(abs(lower), abs(last))!r}, {total + gap!r}, {total - gap!r})"
