"""Functions that rendered PennyLane source may call. Reproducers carry copies of them.

A circuit is a tape. A bit is the number of a mid-circuit value among those that the tape's measurements ask for.
"""

from __future__ import annotations

import contextlib
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

import numpy as np
import pennylane as qml

from qfuzz.targets.host.branches import apply, outcomes


def is_measurement(op: Any) -> bool:
    return op.name == "MidMeasureMP"


def id_of(measurement: Any) -> str:
    return getattr(measurement, "meas_uid", None) or measurement.id


def recorded(circuit: Any) -> list[Any]:
    """The mid-circuit values that the tape's measurements ask for."""
    asked = [one.mv for one in circuit.measurements if one.mv is not None]
    return [value for one in asked for value in (one if isinstance(one, list) else [one])]


def leaves(ops: Iterable[Any]) -> Iterator[Any]:
    """The operations that do something, with those opened that have no matrix or a very large one."""
    for op in ops:
        if isinstance(op, qml.ops.Conditional):
            yield from (qml.ops.Conditional(op.meas_val, part) for part in leaves([op.base]))
        elif isinstance(op, qml.ops.Prod) and not op.operands:  # its `matrix` raises
            continue
        elif is_measurement(op) or (op.has_matrix and (len(op.wires) <= 7 or isinstance(op, qml.ops.Controlled))):
            yield op
        elif op.name not in ("Allocate", "Deallocate"):
            yield from leaves(op.decomposition()) if op.has_decomposition else [op]


def steps_of(circuit: Any) -> list[Any]:
    """Its leaves, and then the measurements that were deferred to the end."""
    ops = list(leaves(circuit.operations))
    asked = {id_of(one): one for value in recorded(circuit) for one in value.measurements}
    made = [id_of(op) for op in ops if is_measurement(op)]
    return ops + [one for key, one in asked.items() if key not in made]


def has_one_meaning(op: Any) -> bool:
    """A fractional power has two where its matrix and its decomposition take different roots."""
    inner = [op.base] if isinstance(op, qml.ops.SymbolicOp) else getattr(op, "operands", ())
    if not all(map(has_one_meaning, inner)):
        return False
    if not (isinstance(op, qml.ops.Pow) and op.z % 1 and op.has_matrix):
        return True
    matrix = op.matrix()
    parts = op.decomposition() if op.has_decomposition else None
    # By a bug of PennyLane's, a power of an evolution gives one operator in place of a list.
    other = (
        matrix
        if parts is None
        else unitary(qml.tape.QuantumScript(parts if isinstance(parts, list) else [parts]), op.wires)
    )
    return np.allclose(matrix.conj().T @ other, np.eye(len(matrix)))


def wires_of(circuit: Any) -> list[Any]:
    return list(dict.fromkeys(wire for op in leaves(circuit.operations) for wire in op.wires))


def unitary(circuit: Any, wires: Sequence[Any]) -> Any:
    """Any other wire is a work wire, which starts and ends in |0>."""
    order = list(dict.fromkeys([*wires, *wires_of(circuit)]))
    size, work = 2 ** len(wires), 2 ** (len(order) - len(wires))
    matrix = np.kron(np.eye(size), np.eye(work, 1)).reshape([2] * len(order) + [size])
    for op in leaves(circuit.operations):
        matrix = apply(op.matrix(), [order.index(wire) for wire in op.wires], matrix)
    return matrix.reshape(size, work, size)[:, 0]


def value_in(value: Any, results: dict[str, int]) -> int:
    return int(value.processing_fn(*(results[id_of(one)] for one in value.measurements)))


def simulate(circuit: Any, wires: Sequence[Any], state: Any) -> list[tuple[dict[Any, int], Any]]:
    axes = {wire: axis for axis, wire in enumerate(wires)}
    for wire in wires_of(circuit):
        if wire not in axes:  # a work wire
            axes[wire], state = state.ndim, np.multiply.outer(state, [1, 0])
    branches: list[Any] = [({}, state)]
    for op in steps_of(circuit):
        places, before, branches = [axes[wire] for wire in op.wires], branches, []
        for results, part in before:
            if is_measurement(op):
                branches += [({**results, id_of(op): bit}, one) for bit, one in outcomes(places[0], part, op.reset)]
            else:
                is_due = not isinstance(op, qml.ops.Conditional) or value_in(op.meas_val, results)
                branches.append((results, apply(op.matrix(), places, part) if is_due else part))
    return [
        (
            dict(enumerate(value_in(value, results) for value in recorded(circuit))),
            part[(..., *[0] * (len(axes) - len(wires)))],
        )
        for results, part in branches
    ]


def matrix_steps(circuit: Any) -> Iterator[Any]:
    bits = {id_of(value.measurements[0]): bit for bit, value in enumerate(recorded(circuit))}
    for op in steps_of(circuit):
        if is_measurement(op):
            yield from [("measure", [*op.wires, bits[id_of(op)]])] if id_of(op) in bits else []
            yield from [("reset", list(op.wires))] * op.reset
        else:
            assert not isinstance(op, qml.ops.Conditional), "a gate under a condition has no one matrix"
            yield op.matrix(), list(op.wires)


def rewritten(circuit: Any, rule: Callable[[Any], Any]) -> Any:
    """Each gate gives way to the operations that the rule returns for it."""
    ops: list[Any] = []
    for op in circuit.operations:
        is_gate = not (is_measurement(op) or isinstance(op, (qml.ops.Conditional, qml.Barrier)))
        ops += rule(op) if is_gate else [op]
    return circuit.copy(operations=ops)


def is_small(op: Any, widest: int) -> bool:
    return op.has_matrix and 0 < len(op.wires) <= widest


def embedded_first_gates(circuit: Any, template: Any) -> Any:
    """Each gate on untouched wires gives way to a preparation of its state."""
    ops: list[Any] = []
    touched: set[Any] = set()
    for op in circuit.operations:
        is_first = touched.isdisjoint(op.wires) and is_small(op, 4)
        ops.append(template(op.matrix()[:, 0], wires=op.wires) if is_first else op)
        touched.update(op.wires)
    return circuit.copy(operations=ops)


def by_rule(op: Any, number: int) -> list[Any]:
    """By one of the rules that graph-based decomposition has for the operator."""
    name = op.name if isinstance(op, (qml.ops.Adjoint, qml.ops.Controlled)) else type(op).__name__
    rules = qml.list_decomps(f"Pow({op.base.name})" if isinstance(op, qml.ops.Pow) else name)
    rules = [rule for rule in rules if rule.is_applicable(**op.resource_params)]
    if not rules:
        return [op]
    graph = qml.decomposition
    arguments = graph.reconstruct.get_decomp_kwargs(op) if hasattr(graph, "reconstruct") else op.hyperparameters
    with decomposition_graph(), qml.queuing.AnnotatedQueue() as queue:
        rules[number % len(rules)](*op.parameters, wires=op.wires, **arguments)
    return queue.queue


@contextlib.contextmanager
def decomposition_graph() -> Iterator[None]:
    qml.decomposition.enable_graph()
    try:
        yield
    finally:
        qml.decomposition.disable_graph()


def commuted(circuit: Any) -> Any:
    """Exchanges each pair of neighbours that is said to commute."""
    ops = list(circuit.operations)
    for at in range(len(ops) - 1):
        if qml.is_commuting(ops[at], ops[at + 1]):
            ops[at : at + 2] = ops[at + 1], ops[at]
    return circuit.copy(operations=ops)


def reporting(report: Callable[[str, Any], None], name: str) -> Any:
    """A transform that reports its tape as the result of the transform with this name."""

    def reporter(tape: Any) -> Any:
        report(name, tape)
        return [tape], lambda results: results[0]

    return qml.transform(reporter)


def early_conditions(circuit: Any) -> list[str]:
    measured, problems = set(), []
    for op in circuit.operations:
        if is_measurement(op):
            measured.add(id_of(op))
        elif isinstance(op, qml.ops.Conditional) and not measured.issuperset(map(id_of, op.meas_val.measurements)):
            problems.append(f"condition before measurement: {op.base}")
    return problems


def undecomposed(circuit: Any, names: Iterable[str]) -> list[str]:
    gates = [op.base if isinstance(op, qml.ops.Conditional) else op for op in circuit.operations]
    left = [op for op in gates if not is_measurement(op) and op.has_decomposition and op.name not in names]
    return [f"gate outside the gate set: {op}" for op in left]


def off_device(circuit: Any, edges: Sequence[Any]) -> list[str]:
    pairs = [op for op in circuit.operations if len(op.wires) > 1]
    return [f"uncoupled qubits: {op}" for op in pairs if set(op.wires) not in map(set, edges)]


def device_state(name: str, circuit: Any, wires: Sequence[Any]) -> Any:
    if not all(map(has_one_meaning, circuit.operations)):
        return None
    order = list(dict.fromkeys([*wires, *circuit.wires, *work_wires_of(circuit)]))
    (state,) = qml.execute([circuit.copy(measurements=[qml.state()])], qml.device(name, wires=order))
    return np.reshape(state, (2 ** len(wires), -1))[:, 0]


def work_wires_of(circuit: Any) -> list[Any]:
    """Also those that `Operator.wires` leaves out."""
    return [wire for op in circuit.operations for wire in op.hyperparameters.get("work_wires") or ()]


def device_counts(
    method: str, circuit: Any, qubits: Sequence[Any], bits: Sequence[Any], shots: int, seed: int
) -> dict[str, int] | None:
    ends = [qml.measure(qubit) for qubit in qubits]
    ops = [*circuit.operations, *(value.measurements[0] for value in ends)]
    made = [op for op in ops if is_measurement(op)]
    if len(made) > 10 or not all(map(has_one_meaning, ops)):  # a deferred measurement takes a wire
        return None
    asked = qml.counts([plain_value(op) for op in made])
    tape = qml.tape.QuantumScript(ops, [asked], shots=shots)
    (counts,) = qml.execute([tape], qml.device("default.qubit", seed=seed), mcm_method=method)
    values, found = recorded(circuit), Counter[str]()
    for outcome, count in counts.items():
        results = {id_of(op): int(digit) for op, digit in zip(made, outcome)}
        row = [0 if bit is None else value_in(values[bit], results) for bit in bits]
        found["".join(map(str, row + [value_in(value, results) for value in ends]))] += int(count)
    return dict(found)


def plain_value(measurement: Any) -> Any:
    value = qml.measure(measurement.wires)
    value.measurements = [measurement]
    return value
