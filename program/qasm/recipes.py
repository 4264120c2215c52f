"""Reads a gate's recipe, from its row in the gate table, into a definition."""

from __future__ import annotations

import functools

from qfuzz.program.form import Call, Definition
from qfuzz.program.gates import GATES
from qfuzz.program.qasm.reader import read_text


@functools.cache
def recipe(name: str) -> Definition:
    spec = GATES[name]
    assert spec.recipe is not None, name
    params = ", ".join(f"p{index}" for index in range(len(spec.params)))
    qubits = ", ".join("abcde"[: spec.num_qubits])
    operands = ", ".join(f"${index}" for index in range(spec.num_qubits))
    zeros = ", ".join("0" * len(spec.params))
    text = f"OPENQASM 3; gate {name}_gate({params}) {qubits} {{ {spec.recipe} }} {name}_gate({zeros}) {operands};"
    (call,) = read_text(text).body
    assert isinstance(call, Call)
    return call.definition
