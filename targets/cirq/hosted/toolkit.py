"""Functions that rendered Cirq source may call. Reproducers carry copies of them.

A bit is `(key, record, digit)`, where record -1 is the key's latest.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any

import cirq
import numpy as np

from qfuzz.targets.cirq.hosted.effects import (  # noqa: F401
    above_fewest,
    can_move,
    early_measurements,
    entered,
    ignored_but_changed,
    indexed,
    interactions,
    is_free,
    is_mixed,
    is_pauli_string,
    is_small_unitary,
    is_subcircuit,
    left,
    left_in_moments,
    left_in_pairs,
    missing_bases,
    outside_cone,
    tags_in,
    unmerged_moments,
    wrong_gauges,
    wrong_pulses,
)
from qfuzz.targets.cirq.hosted.measurements import dephasing, flip_if_inverted, not_randomised, not_replaced  # noqa: F401
from qfuzz.targets.cirq.hosted.simulators import cirq_counts, cirq_state, matrix_steps  # noqa: F401
from qfuzz.targets.host.branches import apply, outcomes
from qfuzz.targets.host.effects import above, undone, unequal  # noqa: F401
from qfuzz.targets.host.growth import time_doubling  # noqa: F401


def wires_of(circuit: Any) -> list[Any]:
    return sorted((qubit for qubit in circuit.all_qubits() if qubit.dimension == 2), key=repr)


def bind(circuit: Any, values: Mapping[str, float]) -> Any:
    return cirq.resolve_parameters(circuit, dict(values))


def unitary(circuit: Any, wires: Sequence[Any]) -> Any:
    on_qubits = cirq.Circuit.from_moments(*(op for op in circuit.all_operations() if not is_spectator(op)))
    return on_qubits.unitary(qubit_order=wires, qubits_that_should_be_present=wires)


def is_spectator(op: Any) -> bool:
    """Whether the operation acts on qudits alone, which never touch the qubits under test."""
    return bool(op.qubits) and all(qubit.dimension != 2 for qubit in op.qubits)


def rounds_of(op: Any) -> tuple[list[Any], Any]:
    """A subcircuit's operations, and the condition that ends their repetition, if any; as Cirq's simulator has them."""
    if op.repeat_until is None:
        return list(op.mapped_circuit().all_operations()), None
    return list(op._mapped_single_loop().all_operations()), getattr(op, "_mapped_repeat_until", op.repeat_until)


def holds(conditions: Iterable[Any], records: dict[Any, Any]) -> bool:
    measured = {key: [cirq.LineQubit.range(len(row)) for row in rows] for key, rows in records.items()}
    store = cirq.ClassicalDataDictionaryStore(_records=records, _measured_qubits=measured)
    return all(condition.resolve(store) for condition in conditions)


def follow(ops: Iterable[Any], wires: Sequence[Any], branches: list[Any]) -> list[Any]:
    """Takes each branch, a pair of measurement records and a state, through the operations."""
    for op in ops:
        if not is_spectator(op):
            branches = [after for records, state in branches for after in step(op.untagged, wires, records, state)]
    return branches


def step(op: Any, wires: Sequence[Any], records: dict[Any, Any], state: Any) -> list[Any]:
    axes = [list(wires).index(qubit) for qubit in op.qubits]
    if isinstance(op, cirq.ClassicallyControlledOperation):
        return follow([op._sub_operation] if holds(op._conditions, records) else [], wires, [(records, state)])
    if isinstance(op, cirq.CircuitOperation):
        body, until = rounds_of(op)
        running, finished = [(records, state)], []
        for _ in range(1 if until is None else 1000):
            running = follow(body, wires, running)
            finished += [branch for branch in running if until is None or holds([until], branch[0])]
            running = [branch for branch in running if until is not None and not holds([until], branch[0])]
        return finished
    if isinstance(op.gate, cirq.MeasurementGate):
        rows: list[Any] = [((), state)]
        for axis, flip in zip(axes, op.gate.full_invert_mask()):
            rows = [((*row, bit ^ flip), part) for row, whole in rows for bit, part in outcomes(axis, whole)]
        return [({**records, op.gate.mkey: [*records.get(op.gate.mkey, []), row]}, part) for row, part in rows]
    if cirq.is_measurement(op):
        return follow(cirq.decompose_once(op), wires, [(records, state)])
    parts = [apply(matrix, axes, state) for matrix in cirq.kraus(op)]
    return [(records, part) for part in parts if np.linalg.norm(part) > 1e-9]


def simulate(circuit: Any, wires: Sequence[Any], state: Any) -> list[tuple[dict[Any, int], Any]]:
    results = []
    for records, part in follow(circuit.all_operations(), wires, [({}, state)]):
        bits = {}
        for key, rows in records.items():
            for record in range(-1, len(rows)):
                bits.update({(str(key), record, digit): int(value) for digit, value in enumerate(rows[record])})
        results.append((bits, part))
    return results


def leaves(ops: Iterable[Any]) -> Iterator[Any]:
    """The operations in order, with subcircuits opened."""
    for op in ops:
        if isinstance(op.untagged, cirq.CircuitOperation):
            yield from leaves(rounds_of(op.untagged)[0])
        else:
            yield op


def early_controls(ops: Iterable[Any], measured: set[Any] | None = None) -> list[str]:
    """Controls that read a key before it is measured."""
    measured, problems = set() if measured is None else measured, []
    for op in ops:
        if isinstance(op.untagged, cirq.CircuitOperation):
            body, until = rounds_of(op.untagged)
            problems += early_controls(body, measured)
            needed = set(until.keys if until else ())
        else:
            needed = set(cirq.control_keys(op))
        problems += [f"control before measurement: key {str(key)!r}" for key in sorted(needed - measured)]
        if not isinstance(op.untagged, cirq.CircuitOperation):
            measured |= cirq.measurement_key_objs(op)
    return problems


def changed_records(before: Any, after: Any) -> list[str]:
    """Keys that are no longer measured as often as they were."""
    old, new = (
        [key for op in leaves(circuit.all_operations()) for key in cirq.measurement_key_names(op)]
        for circuit in (before, after)
    )
    return [
        f"number of records: key {key!r} had {old.count(key)} and has {new.count(key)}"
        for key in sorted(set(old))
        if old.count(key) != new.count(key)
    ]


def offenders(circuit: Any, rule: str, breaks: Callable[[Any], Any]) -> list[str]:
    return [f"{rule}: {op!r}" for op in circuit.all_operations() if breaks(op)]


def outside_gateset(circuit: Any, gateset: Any, ignored: Sequence[str] = ()) -> list[str]:
    """Unitary gates that were not converted. Cirq leaves what it cannot convert, and what it is told to ignore."""
    problems = []
    for op in circuit.all_operations():
        if set(op.tags) & set(ignored) or is_spectator(op):
            continue
        if isinstance(op.untagged, cirq.CircuitOperation):
            problems += outside_gateset(op.untagged.circuit, gateset, ignored)
        elif op.gate is not None and cirq.has_unitary(op) and op not in gateset:
            convertible = len(op.qubits) <= 2 or cirq.decompose_once(op, None) is not None
            problems += [f"gate outside the gate set: {op!r}"] * convertible
    return problems


def off_device(circuit: Any, graph: Any) -> list[str]:
    coupled = graph.to_undirected()
    problems = offenders(circuit, "qubit outside the device", lambda op: not set(op.qubits) <= set(graph))
    gates = cirq.Circuit.from_moments(*(op for op in leaves(circuit.all_operations()) if not cirq.is_measurement(op)))
    return problems + offenders(
        gates, "uncoupled qubits", lambda op: op.qubits[1:] and not coupled.has_edge(*op.qubits)
    )


def too_many_interactions(circuit: Any, most: int) -> list[str]:
    count = sum(len(op.qubits) > 1 for op in circuit.all_operations())
    return [f"too many two-qubit gates: {count}, where {most} are promised"] if count > most else []


def not_finite(circuit: Any) -> list[str]:
    return offenders(circuit, "angle not finite", lambda op: re.search(r"\b(nan|inf)\b", repr(op.gate)))


def load_qasm(text: str) -> Any:
    """Imports late, since the importer needs ply, and a reproducer has another proof where that is missing."""
    from cirq.contrib.qasm_import import circuit_from_qasm

    return circuit_from_qasm(text)


def qasm_bits(circuit: Any, text: str, bits: Sequence[Any]) -> list[Any]:
    """For each bit, its number among those that the exported text declares and its key once imported, or None."""
    registers = re.findall(r"^(?:creg (\w+)\[(\d+)\]|bit\[(\d+)\] (\w+));", text, re.MULTILINE)
    measurements = [op for op in circuit.all_operations() if isinstance(op.gate, cirq.MeasurementGate)]
    places: dict[Any, Any] = {}
    for key, (name2, size2, size3, name3) in zip(dict.fromkeys(op.gate.key for op in measurements), registers):
        for digit in range(int(size2 or size3)):
            places[key, -1, digit] = len(places), (f"{name2 or name3}_{digit}", -1, 0)
    return [places.get(bit, (None, None)) for bit in bits]


class StageLogger(cirq.TransformerLogger):
    """Reports the circuit after each transformer that the outermost one calls."""

    def __init__(self, report: Callable[[str, Any], None]) -> None:
        super().__init__()
        self.report, self.depth = report, 0

    def register_initial(self, circuit: Any, transformer_name: str) -> None:
        self.depth += 1

    def log(self, *args: Any, **kwargs: Any) -> None:
        pass

    def register_final(self, circuit: Any, transformer_name: str) -> None:
        self.depth -= 1
        if self.depth == 1:
            self.report("optimize_for_target_gateset" if transformer_name[0] == "_" else transformer_name, circuit)
