"""Checks of the form of a compiled circuit. Each lists what is wrong as "rule: detail"."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from itertools import product
from math import ceil, floor, isfinite, remainder
from typing import Any

import numpy as np
from pytket.circuit import Op, OpType
from sympy import sympify


def operations(circuit: Any, boxes: bool = False) -> Iterator[tuple[Any, list[Any]]]:
    """Each operation without its conditions, with its qubits. With `boxes`, a subcircuit gives its members."""
    for command in circuit.get_commands():
        op = command.op
        while op.type == OpType.Conditional:
            op = op.op
        if boxes and op.type == OpType.CircBox:
            outer = dict(zip(op.get_circuit().qubits, command.qubits))
            yield from ((inner, [outer[q] for q in on]) for inner, on in operations(op.get_circuit(), boxes))
        else:
            yield op, command.qubits


def malformed(circuit: Any) -> list[str]:
    try:
        count = len(circuit.get_commands())
    except (RuntimeError, IndexError, ValueError) as error:
        return [f"the commands cannot be listed: {error}"]
    return [f"commands are missing: {count} of {circuit.n_gates} are listed"] if count != circuit.n_gates else []


def outside_basis(circuit: Any, basis: Collection[Any]) -> list[str]:
    """Phases, measurements, resets, barriers and classical operations are allowed in every basis."""
    allowed = {*basis, OpType.Measure, OpType.Reset, OpType.Barrier}
    return [f"gate outside the basis: {op}" for op, on in operations(circuit) if on and op.type not in allowed]


def left_over(circuit: Any, removed: Collection[Any]) -> list[str]:
    return [f"operation left over: {op}" for op, _ in operations(circuit) if op.type in removed]


def boxes_left(circuit: Any) -> list[str]:
    return [f"box left over: {op}" for op, on in operations(circuit) if on and hasattr(op, "get_circuit")]


def too_wide(circuit: Any) -> list[str]:
    wide = (op for op, on in operations(circuit) if len(on) > 2 and op.is_gate())
    return [f"gate on more than two qubits: {op}" for op in wide]


def changed_entanglers(circuit: Any, before: int) -> list[str]:
    after = circuit.n_2qb_gates()
    return [f"a single-qubit pass changed two-qubit gates: {before} became {after}"] if after != before else []


def uncoupled(circuit: Any, architecture: Any, directed: bool = False) -> list[str]:
    edges = {(str(first), str(second)) for first, second in architecture.coupling}
    problems = []
    for op, on in operations(circuit, boxes=True):
        pairs = [] if op.type == OpType.Barrier else list(zip(map(str, on), map(str, on[1:])))
        if any(pair not in edges and pair[::-1] not in edges for pair in pairs):
            problems.append(f"gate on uncoupled qubits: {op} on {on}")
        elif directed and op.type == OpType.CX and pairs[0] not in edges:
            problems.append(f"gate against the coupling's direction: {op} on {on}")
    return problems


def unmet(circuit: Any, compiler_pass: Any) -> list[str]:
    """The postconditions that the pass itself declares; early releases do not show them."""
    problems = []
    for promise in compiler_pass.get_postconditions() if hasattr(compiler_pass, "get_postconditions") else []:
        if hasattr(promise, "gate_set"):  # passes are documented to allow more than their predicate lists
            problems += outside_basis(circuit, promise.gate_set)
        elif not promise.verify(circuit):
            problems.append(f"{type(promise).__name__} does not hold: the pass declares it")
    return problems


def not_finite(circuit: Any) -> list[str]:
    """For a circuit without symbols. Custom gates count with their angles filled in."""
    problems = []
    for op, _ in operations(circuit):
        if op.type == OpType.CustomGate:
            problems += not_finite(op.get_circuit())
        elif op.is_gate() and not all(sympify(angle).is_real and isfinite(angle) for angle in op.params):
            problems.append(f"angle without a finite value: {op}")
    return problems


def is_rounding(new: Any, old: Any, step: float, only_zeros: bool, turn: int = 2) -> bool:
    """Whether an angle is the nearest multiple of the step. A tie may go either way, and so may a whole turn."""
    moved, size, off_grid = (abs(remainder(float(a), b)) for a, b in ((new - old, turn), (old, turn), (new, step)))
    if only_zeros and moved < 1e-9:  # TKET goes by the angle as it was given, but shows it without its whole turns
        return True
    return moved < step / 2 + 1e-9 and off_grid < 1e-9 and not (only_zeros and size > step / 2 + 1e-9)


def rounds_to_nothing(op: Any, step: float, only_zeros: bool) -> bool:
    """Whether the gate is the identity, up to phase, for some way to round its angles."""
    choices = [
        [
            new
            for new in (floor(old / step) * step, ceil(old / step) * step, old)
            if is_rounding(new, old, step, only_zeros)
        ]
        for old in map(float, op.params)
    ]
    if op.type.name in ("CnRx", "CnRy", "CnRz", "NPhasedX", "PhaseGadget"):  # of no fixed width
        return any(abs(remainder(angle, 2)) < 1e-9 for angle in choices[0])
    matrices = (Op.create(op.type, list(angles)).get_unitary() for angles in product(*choices))
    return any(np.allclose(matrix, matrix[0, 0] * np.eye(len(matrix))) for matrix in matrices)


def wrongly_rounded(compiled: Any, circuit: Any, digits: int, only_zeros: bool) -> list[str]:
    """Each qubit must see the same operations with their angles rounded, but for gates that are left with no effect."""
    step, problems = 2.0**-digits, []

    def angles(op: Any) -> list[Any]:
        return op.params if op.is_gate() else []

    def becomes(old: Any, new: Any) -> bool:
        turns = (1, 2) if old[0].type == OpType.PhasedISWAP else (2, 2, 2)  # its phase has the period 1
        pairs = zip(angles(new[0]), angles(old[0]), turns)
        return (old[0].type, old[1]) == (new[0].type, new[1]) and all(
            is_rounding(after, before, step, only_zeros, turn) for after, before, turn in pairs
        )

    for qubit in circuit.qubits:
        before, after = ([each for each in operations(one) if qubit in each[1]] for one in (circuit, compiled))
        matched = {0}  # how many of the output's operations the input's so far may account for
        for old in before:
            further = {count + 1 for count in matched if count < len(after) and becomes(old, after[count])}
            matched = further | (matched if angles(old[0]) and rounds_to_nothing(old[0], step, only_zeros) else set())
        if len(after) not in matched:
            old_ops, new_ops = ([str(op) for op, _ in side] for side in (before, after))
            problems.append(f"not the rounded circuit: on {qubit}, {old_ops} became {new_ops}")
    return problems


def not_transposed(transposed: Any, original: Any) -> list[str]:
    error = abs(transposed.get_unitary() - original.get_unitary().T).max()
    return [f"the matrix is not the transpose: entries differ by {error:.3g}"] if error > 1e-6 else []
