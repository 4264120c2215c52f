"""Finds the work that a transformer should have done. Reproducers carry copies of these functions.

`deep` and `tags_to_ignore` are those of the transformer's context.
"""

from __future__ import annotations

import itertools
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from typing import Any

import cirq
import numpy as np

from qfuzz.targets.host.effects import above, undone, unequal


def is_subcircuit(op: Any) -> bool:
    return isinstance(op.untagged, cirq.CircuitOperation)


def is_free(op: Any, tags_to_ignore: Collection[str] = ()) -> bool:
    return set(op.tags).isdisjoint(tags_to_ignore)


def is_small_unitary(op: Any, width: int) -> bool:
    return op.gate is not None and 0 < len(op.qubits) <= width and cirq.has_unitary(op)


def scopes(circuit: Any, deep: bool = False, tags_to_ignore: Collection[str] = ()) -> Iterator[Any]:
    yield circuit
    for op in circuit.all_operations() if deep else ():
        if is_subcircuit(op) and is_free(op, tags_to_ignore):
            yield from scopes(op.untagged.circuit, deep, tags_to_ignore)


def left(
    circuit: Any, what: str, test: Callable[[Any], Any], deep: bool = False, tags_to_ignore: Collection[str] = ()
) -> list[str]:
    ops = (op for scope in scopes(circuit, deep, tags_to_ignore) for op in scope.all_operations())
    return undone(what, (repr(op) for op in ops if is_free(op, tags_to_ignore) and test(op)))


def left_in_pairs(
    circuit: Any, what: str, test: Callable[[Any, Any], Any], deep: bool = False, tags_to_ignore: Collection[str] = ()
) -> list[str]:
    """Two operations of which one has all the other's qubits, and which follow each other on those."""
    for scope in scopes(circuit, deep, tags_to_ignore):
        ops, latest = list(scope.all_operations()), {}  # type: ignore[var-annotated]
        for place, op in enumerate(ops):
            for earlier, shared in Counter(latest[qubit] for qubit in op.qubits if qubit in latest).items():
                other = ops[earlier]
                is_open = is_free(op, tags_to_ignore) and is_free(other, tags_to_ignore)
                if shared == min(len(op.qubits), len(other.qubits)) and is_open and test(other, op):
                    return undone(what, [f"{other!r}, {op!r}"])
            latest.update(dict.fromkeys(op.qubits, place))
    return []


def left_in_moments(
    circuit: Any, what: str, test: Callable[[Any, Any], Any], deep: bool = False, tags_to_ignore: Collection[str] = ()
) -> list[str]:
    """`test` gets each moment with the one before it, or None."""
    pairs = (pair for scope in scopes(circuit, deep, tags_to_ignore) for pair in zip([None, *scope], scope))
    return undone(what, (repr(moment) for earlier, moment in pairs if test(earlier, moment)))


def ignored_but_changed(compiled: Any, before: Any, tags_to_ignore: Collection[str]) -> list[str]:
    kept = [op for op in compiled.all_operations() if not is_free(op, tags_to_ignore)]
    ignored = (op for op in before.all_operations() if not is_free(op, tags_to_ignore))
    return undone("an ignored operation is changed", (repr(op) for op in ignored if op not in kept))


def entered(compiled: Any, before: Any) -> list[str]:
    """Without `deep`, a transformer leaves the inside of subcircuits alone."""
    given = [
        op.untagged.circuit for scope in scopes(before, True) for op in scope.all_operations() if is_subcircuit(op)
    ]
    return left(compiled, "a subcircuit is changed", lambda op: is_subcircuit(op) and op.untagged.circuit not in given)


def can_move(op: Any, moment: Any) -> bool:
    """Whether it surely fits into the moment next to its own."""
    is_classical = cirq.is_measurement(op) or cirq.control_keys(op)
    return bool(op.qubits) and moment.qubits.isdisjoint(op.qubits) and not is_classical


def is_mixed(moment: Any, categories: Sequence[Any], tags_to_ignore: Collection[str] = ()) -> bool:
    def fits(op: Any, category: Any) -> bool:
        if isinstance(category, type):
            return isinstance(op, category) or isinstance(op.gate, category)
        return bool(op.gate == category if isinstance(category, cirq.Gate) else category(op))

    kinds = [{place for place, one in enumerate(categories) if fits(op, one)} or {-1} for op in moment]
    kinds = [kind if is_free(op, tags_to_ignore) else {-2} for op, kind in zip(moment, kinds)]
    return bool(kinds) and not set.intersection(*kinds)  # an operation may fit several


def unmerged_moments(compiled: Any, before: Any, tags_to_ignore: Collection[str] = ()) -> list[str]:
    """Each run of moments with one-qubit rotations becomes one moment of `PhasedXZGate`s."""

    def is_rotations(moment: Any) -> bool:
        return all(len(op.qubits) <= 1 and is_free(op, tags_to_ignore) and cirq.has_unitary(op) for op in moment)

    runs = [(key, len(list(run))) for key, run in itertools.groupby(before, is_rotations)]
    merged = [flag for key, length in runs for flag in ([length > 1] if key else [False] * length)]
    ops = (op for moment in itertools.compress(compiled, merged) for op in moment if op.qubits)
    others = (repr(op) for op in ops if not isinstance(op.gate, cirq.PhasedXZGate))
    return unequal("another number of moments", len(compiled), len(merged)) or undone("a gate is not merged", others)


def early_measurements(circuit: Any, alone: bool, tags_to_ignore: Collection[str] = ()) -> list[str]:
    """Terminal measurements belong in the last moment, and perhaps `alone` there."""
    read = {key for op in circuit.all_operations() for key in cirq.control_keys(op)}
    latest = {qubit: (place, op) for place, moment in enumerate(circuit) for op in moment for qubit in op.qubits}
    for place, op in latest.values():
        is_terminal = isinstance(op.gate, cirq.MeasurementGate) and all(latest[one][0] == place for one in op.qubits)
        is_movable = is_terminal and is_free(op, tags_to_ignore) and not read & cirq.measurement_key_objs(op)
        if is_movable and (place < len(circuit) - 1 or (alone and not all(map(cirq.is_measurement, circuit[-1])))):
            return undone("a terminal measurement is not at the end", [repr(op)])
    return []


def outside_cone(circuit: Any) -> list[str]:
    cone: set[Any] = set()
    for op in reversed(list(circuit.all_operations())):
        if cone.isdisjoint(op.qubits) and not cirq.is_measurement(op):
            return undone("an operation outside the light cone is left", [repr(op)])
        cone.update(op.qubits)
    return []


def tags_in(circuit: Any, deep: bool = False) -> list[set[Any]]:
    """Those of each operation. With `deep`, a subcircuit stands for its own operations."""
    opened = ((op, deep and is_subcircuit(op)) for op in circuit.all_operations())
    return [tags for op, inner in opened for tags in (tags_in(op.untagged.circuit, deep) if inner else [set(op.tags)])]


def indexed(rows: Sequence[set[Any]], tags: Collection[str]) -> list[set[Any]]:
    numbers = {tag: itertools.count() for tag in tags}
    return [{f"{tag}_{next(numbers[tag])}" if tag in tags else tag for tag in row} for row in rows]


def idle_gaps(circuit: Any, qubit: Any) -> list[tuple[int, int]]:
    """The moments of each two operations that follow each other on the qubit, with -1 and the length for its ends."""
    busy = [-1, *(place for place, moment in enumerate(circuit) if qubit in moment.qubits), len(circuit)]
    return [(busy[at], end) for at, end in enumerate(busy[1:])]


def wrong_pulses(compiled: Any, before: Any, single_qubit_gate_moments_only: bool = True) -> list[str]:
    """Decoupling fills the idle moments between a qubit's operations, and no others."""
    if found := unequal("another number of moments", len(compiled), len(before)):
        return found
    is_open = [all(len(op.qubits) == 1 for op in moment) or not single_qubit_gate_moments_only for moment in before]
    for qubit in sorted(before.all_qubits()):
        for start, end in idle_gaps(before, qubit):
            idle, is_inner = range(start + 1, end), start >= 0 and end < len(before)
            filled = [place for place in idle if qubit in compiled[place].qubits]
            found += unequal("other moments get pulses", filled, [one for one in idle if is_inner and is_open[one]])
    return found


def wrong_gauges(
    compiled: Any, before: Any, min_length: int, gauge_beginning: bool = False, gauge_ending: bool = False
) -> list[str]:
    """Each idle period that is long enough gets a gauge at its ends, and nothing else changes."""
    if found := unequal("another number of moments", len(compiled), len(before)):
        return found
    for qubit in sorted(before.all_qubits()):
        pairs = enumerate(zip(before, compiled))
        changed = {place for place, (old, new) in pairs if old.operation_at(qubit) is not new.operation_at(qubit)}
        allowed: set[int] = set()
        for start, end in idle_gaps(before, qubit):
            if end - start > min_length and (start >= 0 or gauge_beginning) and (end < len(before) or gauge_ending):
                ends = {start, start + 1}, {end - 1, end}
                found += undone("an idle period has no gauge", [qubit] * (not all(changed & one for one in ends)))
                allowed.update(*ends)
        found += undone("a gauge is outside the idle periods", changed - allowed)
    return found


def missing_bases(moment: Any) -> list[str]:
    """Many random Pauli rotations before a measurement must cover the three axes."""
    turns = [cirq.unitary(gate) for gate in {op.gate for op in moment}]
    measured = [turn.conj().T @ cirq.unitary(cirq.Z) @ turn for turn in turns]
    axes = (
        axis
        for axis in (cirq.X, cirq.Y, cirq.Z)
        if all(abs(np.vdot(cirq.unitary(axis), one)) < 1.99 for one in measured)
    )
    return undone("an axis is never measured", axes)


def interactions(circuit: Any) -> int:
    return sum(len(op.qubits) > 1 for op in circuit.all_operations())


def above_fewest(compiled: Any, matrix: Any, gate: str) -> list[str]:
    """Of "CZ" or "SQRT_ISWAP" gates, by the matrix's place in the Weyl chamber. A near miss counts as a miss."""
    x, y, z = np.abs(cirq.kak_vector(matrix))
    alone, takes_two = (
        ((np.pi / 4, 0, 0), z < 1e-12) if gate == "CZ" else ((np.pi / 8, np.pi / 8, 0), x > y + z - 1e-12)
    )
    fewest = 0 if x < 1e-12 else 1 if np.allclose((x, y, z), alone, rtol=0, atol=1e-12) else 2 if takes_two else 3
    return above("more two-qubit gates than needed", interactions(compiled), fewest)


def is_pauli_string(matrix: Any) -> bool:
    """Up to a phase."""
    gates = itertools.product([cirq.I, cirq.X, cirq.Y, cirq.Z], repeat=len(matrix).bit_length() - 1)
    if np.count_nonzero(np.abs(matrix) > 1e-12) != len(matrix):
        return False
    strings = (cirq.kron(*map(cirq.unitary, string)) for string in gates)
    return any(cirq.allclose_up_to_global_phase(string, matrix, rtol=0, atol=1e-12) for string in strings)
