"""What analysis passes must report, counted from a circuit's list of operations. Reproducers carry copies of these."""

from __future__ import annotations

import itertools
from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np
from qiskit.circuit import ForLoopOp, Gate, QuantumCircuit

from qfuzz.targets.qiskit.hosted.simulation import unitary


def misreported(found: Any, expected: Any) -> list[str]:
    return [f"wrong analysis: {found!r} in place of {expected!r}"] * bool(found != expected)


def name_counts(circuit: Any, recurse: bool = True) -> Counter[str]:
    counts = Counter(item.name for item in circuit.data)
    for item in circuit.data if recurse else ():
        for block in getattr(item.operation, "blocks", ()):
            counts += name_counts(block)
    return counts


def unrolled_size(circuit: Any) -> int:
    """Every branch counts, and every round of a counted loop."""
    size = 0
    for op in (item.operation for item in circuit.data):
        rounds = len(op.params[0]) if isinstance(op, ForLoopOp) else 1
        size += rounds * sum(map(unrolled_size, op.blocks)) if hasattr(op, "blocks") else 1
    return size


def longest_chain(circuit: Any) -> int:
    levels: Counter[Any] = Counter()
    for wires in ([*item.qubits, *item.clbits] for item in circuit.data):
        level = 1 + max([levels[wire] for wire in wires], default=0)
        for wire in wires:
            levels[wire] = level
    return max(levels.values(), default=0)


def separate_parts(circuit: Any) -> int:
    """The groups of wires that operations join. An operation on no wire is a part of its own."""
    parts = [{wire} for wire in [*circuit.qubits, *circuit.clbits]]
    for wires in ({*item.qubits, *item.clbits} for item in circuit.data):
        joined = set().union(*(part for part in parts if part & wires))
        parts = [*(part for part in parts if not part & wires), joined]
    return len(parts)


def detours(circuit: Any, places: Sequence[int], edges: Sequence[tuple[int, int]]) -> int:
    """By how many edges the operands of all two-qubit operations are further apart than neighbours."""
    total = 0
    for item in circuit.data:
        if len(item.qubits) == 2 and not item.is_directive():
            start, end = (places[circuit.find_bit(qubit).index] for qubit in item.qubits)
            near = {start}
            while end not in (near := near.union(*(edge for edge in edges if near.intersection(edge)))):
                total += 1
    return total


def wrongly_grouped(circuit: Any, groups: Any) -> list[str]:
    """Gates that share a group on some qubit must commute."""
    found = []
    for pair in (pair for qubit in circuit.qubits for one in groups[qubit] for pair in itertools.combinations(one, 2)):
        if all(isinstance(getattr(node, "op", None), Gate) for node in pair):
            wires = list(dict.fromkeys([*pair[0].qargs, *pair[1].qargs]))
            parts = [QuantumCircuit(wires).compose(node.op, node.qargs) for node in pair]
            first, second = (unitary(part, wires) for part in parts)
            if not np.allclose(first @ second, second @ first, atol=1e-4):
                found.append(f"wrong analysis: {pair[0].name} and {pair[1].name} do not commute")
    return found
