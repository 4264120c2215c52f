"""The second meaning of an evolution gate whose terms do not commute.

It is judged by the product formula that its `synthesis` asks for. Qiskit also documents it as exp(-iHt), and passes
that work on matrices take it so. An output that is right by the exponential is therefore no fault.
"""

from __future__ import annotations

import functools
import itertools
from collections.abc import Collection
from dataclasses import replace
from typing import Any

import numpy as np

from qfuzz.oracles.equivalence import Output, compare
from qfuzz.oracles.limits import Undecided
from qfuzz.program.form import Block, Call, Data, Definition, Gate, Op, Program
from qfuzz.program.gates import Matrix, pauli_matrix
from qfuzz.program.library import flat
from qfuzz.program.native import formulas, is_formula
from qfuzz.program.walk import inline, rewrite
from qfuzz.targets.contract import Contract

WIDEST = 8
MOST_CHOICES = 3  # distinct gates, up to which every mixture of the two meanings is tried
_LETTERS = {letter: pauli_matrix(letter) for letter in "IXYZ"} | {
    letter: (np.eye(2) + sign * pauli_matrix(axis)) / 2
    for axis, letters in {"X": "+-", "Y": "rl", "Z": "01"}.items()
    for letter, sign in zip(letters, (1, -1), strict=True)
}


def reading_for(source: Program, output: Output, contract: Contract, tolerance: float) -> Program:
    """The bound source, with exact exponentials for those formulas that only so agree with the output.

    Raises `Undecided` where they agree only once the output's evolution gates are taken as exact too, as after
    merging two of them. That excuses no output in which a gate has another `synthesis` than the source's.
    """

    def agree(first: Program, second: Program) -> bool:
        result = compare(first, replace(output, program=second), contract, tolerance=tolerance)
        return result.distance - result.slack <= tolerance

    narrow = [definition for definition in formulas(source) if definition.num_qubits <= WIDEST]
    if not narrow or agree(source, output.program):
        return source
    if len(narrow) <= MOST_CHOICES:
        choices = [some for count in range(len(narrow), 0, -1) for some in itertools.combinations(narrow, count)]
    else:  # passes choose blocks by their width
        widths = sorted({definition.num_qubits for definition in narrow})
        choices = [tuple(one for one in narrow if one.num_qubits <= width) for width in widths]
    for chosen in choices:
        if agree(reading := _exact(source, chosen), output.program):
            return reading
    left = [definition for definition in formulas(output.program) if definition.num_qubits <= WIDEST]
    keeps_synthesis = set(map(_formula, left)) <= set(map(_formula, narrow))
    if left and keeps_synthesis and agree(_exact(source, narrow), _exact(output.program, left)):
        raise Undecided("the evolution gates agree as exact exponentials, but not as product formulas")
    return source


def _formula(definition: Definition) -> Any:
    return definition.native["options"].get("synthesis")


def _exact(program: Program, chosen: Collection[Definition]) -> Program:
    def rule(op: Op) -> Block:
        if isinstance(op, Call) and is_formula(op.definition) and op.definition in chosen:
            operator, time = op.definition.native["args"]
            time = op.params[time["parameter"]] if isinstance(time, Data) else time
            if not isinstance(time, int | float):
                return (op,)
            energies, states = np.linalg.eigh(_hamiltonian(operator))
            matrix = (states * np.exp(-1j * time * energies)) @ states.conj().T
            split = len(op.qubits) - op.definition.num_qubits
            qubits = op.qubits[:split] + op.qubits[split:][::-1]
            return (Gate("unitary", qubits, modifiers=op.modifiers, data=Data(matrix=flat(matrix))),)
        if isinstance(op, Call) and not op.definition.native and (body := inline(op)) is not None:
            return rewrite(body, rule)
        return (op,)

    return replace(program, body=rewrite(program.body, rule))


def _hamiltonian(operator: Any) -> Matrix:
    if isinstance(operator, tuple):
        return functools.reduce(np.add, map(_hamiltonian, operator))
    args = operator["args"]
    terms = zip(*args, strict=True) if operator["kind"] == "SparsePauliOp" else [pair["args"][0] for pair in args[0]]
    matrix: Any = 0j
    for label, weight in terms:
        term = np.array([[weight]])
        for letter in label:
            term = np.kron(term, _LETTERS[letter])
        matrix = matrix + term
    return np.asarray(matrix)
