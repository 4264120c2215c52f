"""Checks of the form of a compiled circuit. Each lists what is wrong as "rule: detail"."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from math import isfinite
from typing import Any

from pytket.circuit import OpType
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


def not_transposed(transposed: Any, original: Any) -> list[str]:
    error = abs(transposed.get_unitary() - original.get_unitary().T).max()
    return [f"the matrix is not the transpose: entries differ by {error:.3g}"] if error > 1e-6 else []
