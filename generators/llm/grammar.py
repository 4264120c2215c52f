"""A GBNF grammar of valid OpenQASM 2 programs, for servers that constrain their sampling with one."""

from __future__ import annotations

import itertools
from collections import defaultdict
from collections.abc import Iterable

from qfuzz.program.gates import GATES

MOST_QUBITS = 5
_WIDEST_GATE = 3  # every choice of distinct operands is spelled out


def can_spell(name: str) -> bool:
    return name in GATES and 0 < GATES[name].num_qubits <= _WIDEST_GATE


def qasm_grammar(num_qubits: int, num_bits: int, more_gates: Iterable[str] = ()) -> str:
    names = {name for name, spec in GATES.items() if spec.origin == "standard"}.union(more_gates)
    shapes = defaultdict(list)
    for name in sorted(filter(can_spell, names)):
        if GATES[name].num_qubits <= num_qubits:
            shapes[GATES[name].num_qubits, len(GATES[name].params)].append(name)
    gates = [f'({_any_of(names)}) {_angles(count)} " " on{width}' for (width, count), names in shapes.items()]
    header = rf"OPENQASM 2.0;\ninclude \"qelib1.inc\";\nqreg q[{num_qubits}];\n"
    header += rf"creg c[{num_bits}];\n" if num_bits else ""
    rules = {
        "root": rf'"```qasm\n{header}" (statement ";\n"){{3,15}} "```"',
        "statement": 'gate | "reset " on1 | "barrier q"',
        "gate": " | ".join(gates),
        "angle": '"-"? (([1-9] "*")? "pi" ("/" [1-9])? | [0-9] ("." [0-9]{1,4})?)',
    }
    if num_bits:
        bits = _any_of(f"c[{bit}]" for bit in range(num_bits))
        values = _any_of(map(str, range(min(8, 1 << num_bits))))
        rules["statement"] += f' | "measure " on1 " -> " ({bits}) | "if (c == " ({values}) ") " gate'
    for width in range(1, min(num_qubits, _WIDEST_GATE) + 1):
        operands = itertools.permutations(range(num_qubits), width)
        rules[f"on{width}"] = _any_of(", ".join(f"q[{qubit}]" for qubit in qubits) for qubits in operands)
    return "".join(f"{name} ::= {rule}\n" for name, rule in rules.items())


def _any_of(texts: Iterable[str]) -> str:
    return " | ".join(f'"{text}"' for text in texts)


def _angles(count: int) -> str:
    return '"(" ' + ' ", " '.join(["angle"] * count) + ' ")"' if count else ""
