"""GBNF grammars of valid programs, for servers that constrain their sampling with one."""

from __future__ import annotations

import itertools
from collections import defaultdict
from collections.abc import Iterable, Iterator

from qfuzz.program.gates import GATES

MOST_QUBITS = 5
_WIDEST_GATE = 3  # every choice of distinct operands is spelled out
_STATEMENTS = "{3,15}"
_ANGLE = '"-"? (([1-9] "*")? "pi" ("/" [1-9])? | [0-9] ("." [0-9]{1,4})?)'


def can_spell(name: str) -> bool:
    return name in GATES and 0 < GATES[name].num_qubits <= _WIDEST_GATE


def qasm_grammar(num_qubits: int, num_bits: int, more_gates: Iterable[str] = ()) -> str:
    header = rf"OPENQASM 2.0;\ninclude \"qelib1.inc\";\nqreg q[{num_qubits}];\n"
    header += rf"creg c[{num_bits}];\n" if num_bits else ""
    names = {name for name, spec in GATES.items() if spec.origin == "standard"}.union(more_gates)
    gates = [
        f'{name} "(" {angles} ") " on{width}' if angles else f'{name} " " on{width}'
        for name, angles, width in _shapes(names, num_qubits)
    ]
    statement = 'gate | "reset " on1 | "barrier q"'
    if num_bits:
        bits, values = _any_of(f"c[{bit}]" for bit in range(num_bits)), _any_of(range(min(8, 1 << num_bits)))
        statement += f' | "measure " on1 " -> " {bits} | "if (c == " {values} ") " gate'
    return _rules(rf'"```qasm\n{header}" (statement ";\n"){_STATEMENTS} "```"', statement, gates, num_qubits, "q[{}]")


def qiskit_grammar(num_qubits: int, num_bits: int, methods: Iterable[str]) -> str:
    """`methods` are the gates that a `QuantumCircuit` has a method for."""
    header = rf"from qiskit import QuantumCircuit\ncircuit = QuantumCircuit({num_qubits}, {num_bits})\n"
    gates = [
        f'"circuit." {name} "(" ' + (f'{angles} ", " ' if angles else "") + f'on{width} ")"'
        for name, angles, width in _shapes(methods, num_qubits)
    ]
    statement = 'gate | "circuit.reset(" on1 ")" | "circuit.barrier()"'
    if num_bits:
        bits = _any_of(range(num_bits))
        statement += f' | "circuit.measure(" on1 ", " {bits} ")"'
        statement += rf' | "with circuit.if_test((" {bits} ", " [0-1] ")):\n    " gate'
    return _rules(rf'"```python\n{header}" (statement "\n"){_STATEMENTS} "```"', statement, gates, num_qubits, "{}")


def _shapes(names: Iterable[str], num_qubits: int) -> Iterator[tuple[str, str, int]]:
    """For the gates that take the same operands: the choice of a name, their angles, and their width."""
    shapes = defaultdict(list)
    for name in sorted(filter(can_spell, names)):
        shapes[GATES[name].num_qubits, len(GATES[name].params)].append(name)
    for (width, count), members in shapes.items():
        if width <= num_qubits:
            yield _any_of(members), ' ", " '.join(["angle"] * count), width


def _rules(root: str, statement: str, gates: list[str], num_qubits: int, qubit: str) -> str:
    rules = {"root": root, "statement": statement, "gate": " | ".join(gates), "angle": _ANGLE}
    for width in range(1, min(num_qubits, _WIDEST_GATE) + 1):
        operands = itertools.permutations(range(num_qubits), width)
        rules[f"on{width}"] = _any_of(", ".join(map(qubit.format, qubits)) for qubits in operands)
    return "".join(f"{name} ::= {rule}\n" for name, rule in rules.items())


def _any_of(options: Iterable[object]) -> str:
    return "(" + " | ".join(f'"{option}"' for option in options) + ")"
