"""Two Qiskit circuits, for `assert_equivalent`."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from qiskit.circuit import QuantumCircuit, Qubit
from qiskit.transpiler import Target

from qfuzz.targets.pairing import Pairing
from qfuzz.targets.qiskit.hosted.conformance import names_in, unsupported
from qfuzz.targets.qiskit.hosted.toolkit import bits_by_position, placement


def pair(before: Any, after: Any) -> Pairing | None:
    if not (isinstance(before, QuantumCircuit) and isinstance(after, QuantumCircuit)):
        return None
    own = None if after.layout == before.layout else after.layout  # one that both have is from an earlier time
    siblings = before.layout is not None and after.layout != before.layout and _inputs(before) == _inputs(after)
    earlier, later = before.layout, after.layout
    if after.num_qubits < before.num_qubits:
        after = after.copy()
        after.add_bits([Qubit() for _ in before.qubits[after.num_qubits :]])
    bits, symbols = list(before.clbits), {symbol.name for side in (before, after) for symbol in side.parameters}

    def pairing(qubits: list[Any], initial: list[Any], final: list[Any], inputs: int | None = None) -> Pairing:
        wires = qubits, bits, initial, final, bits_by_position(after, bits)
        naming = {"places": after.qubits, "label": after.qubits.index}
        return Pairing(before, after, *wires, symbols, _formulas, **naming, inputs=inputs, misfits=_misfits)

    if not siblings:
        return pairing(list(before.qubits), *placement(after, before.num_qubits, own))
    # Both stand for one circuit, so the first one's ancillas are matched with any of the second one's.
    (starts, ends), (initial, final) = (
        placement(before, _inputs(before), earlier),
        placement(after, _inputs(before), later),
    )
    qubits = _filled(starts, before)
    goes_to = dict(zip(_filled(ends, before), _filled(final, after)))
    both = pairing(qubits, _filled(initial, after)[: len(qubits)], [goes_to[qubit] for qubit in qubits], len(starts))
    if len(starts) < before.num_qubits:
        return both
    return replace(pairing(list(before.qubits), *placement(after, before.num_qubits, own)), otherwise=both)


def _inputs(circuit: Any) -> int:
    """The number of qubits of the circuit that this one was compiled from."""
    return (
        circuit.num_qubits if circuit.layout is None else len(circuit.layout.initial_index_layout(filter_ancillas=True))
    )


def _filled(qubits: list[Any], circuit: Any) -> list[Any]:
    return list(dict.fromkeys([*qubits, *circuit.qubits]))


def _misfits(circuit: Any, target: Any) -> list[str]:
    if not isinstance(target := getattr(target, "target", target), Target):
        raise TypeError(f"`target` must be a Qiskit Target or backend, not a {type(target).__name__}")
    problems = [f"not in the target: {name}" for name in sorted(names_in(circuit) - {"barrier", "store", *target})]
    if target.num_qubits and circuit.num_qubits > target.num_qubits:
        problems.append(f"{circuit.num_qubits} qubits, where the target has {target.num_qubits}")
    return problems or unsupported(circuit, target)


def _formulas(circuit: Any) -> Iterator[str]:
    yield str(circuit.global_phase)
    for item in circuit.data:
        symbolic = [param for param in item.params if getattr(param, "parameters", None)]
        for param in symbolic:
            yield from _formulas(param) if hasattr(param, "data") else [str(param)]
        if symbolic and not item.is_standard_gate():
            operation = getattr(item.operation, "base_op", item.operation)
            # Only a gate that was made from a circuit hides formulas; a library gate would be synthesised.
            if type(operation).__name__ in ("Gate", "Instruction", "ControlledGate") and operation.definition:
                yield from _formulas(operation.definition)
