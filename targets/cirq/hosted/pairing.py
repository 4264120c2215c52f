"""Two Cirq circuits, for `assert_equivalent`."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Any

import cirq
import sympy

from qfuzz.targets.cirq.hosted.toolkit import leaves, off_device
from qfuzz.targets.pairing import Pairing


def pair(before: Any, after: Any) -> Pairing | None:
    if not (isinstance(before, cirq.AbstractCircuit) and isinstance(after, cirq.AbstractCircuit)):
        return None
    if any(qubit.dimension != 2 for side in (before, after) for qubit in side.all_qubits()):
        raise TypeError("the circuits hold qudits, and only qubits can be compared")
    records: Counter[str] = Counter()
    widths = {}
    for op in leaves(before.all_operations()):
        for key in cirq.measurement_key_names(op):
            records[key] += 1
            widths[key] = len(op.qubits) if isinstance(op.gate, cirq.MeasurementGate) else 1
    bits = [
        (key, record, digit)
        for key, count in records.items()
        for record in (range(count) if count > 1 else [-1])
        for digit in range(widths[key])
    ]
    qubits = sorted(before.all_qubits())
    symbols = {*cirq.parameter_names(before), *cirq.parameter_names(after)}
    # PhasedFSimGate does not name its symbols.
    gates = [_gate_of(op) for side in (before, after) for op in side.all_operations() if cirq.is_parameterized(op)]
    symbols.update(symbol.name for formula in _formulas(gates) for symbol in formula.free_symbols)
    wires = qubits, bits, qubits, qubits, bits
    return Pairing(before, after, *wires, symbols, lambda side: map(str, _formulas(side)), misfits=_misfits)


def _misfits(circuit: Any, target: Any) -> list[str]:
    if isinstance(target, cirq.Gateset):
        return [f"not in the gate set: {op!r}" for op in circuit.all_operations() if op not in target]
    if not isinstance(target, cirq.Device):
        raise TypeError(f"`target` must be a Cirq Device or Gateset, not a {type(target).__name__}")
    try:
        target.validate_circuit(circuit)
    except ValueError as error:
        return [str(error)]
    return off_device(circuit, target.metadata.nx_graph) if target.metadata else []


def _gate_of(op: Any) -> Any:
    return op.without_classical_controls().gate


def _formulas(value: Any) -> Iterator[Any]:
    if isinstance(value, sympy.Expr):
        yield value
    elif isinstance(value, Mapping | list | tuple):
        yield from (
            one for item in (value.values() if isinstance(value, Mapping) else value) for one in _formulas(item)
        )
    elif hasattr(value, "_json_dict_"):
        yield from _formulas(value._json_dict_())
