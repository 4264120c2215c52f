"""Two PennyLane tapes, for `assert_equivalent`."""

from __future__ import annotations

from typing import Any

import pennylane as qml

from qfuzz.targets.pairing import Pairing
from qfuzz.targets.pennylane.hosted.toolkit import is_measurement, recorded, wires_of


def pair(before: Any, after: Any) -> Pairing | None:
    if not (isinstance(before, qml.tape.QuantumScript) and isinstance(after, qml.tape.QuantumScript)):
        return None
    qubits, bits = list(dict.fromkeys([*before.wires, *wires_of(before)])), list(range(len(recorded(before))))
    moved = moves(before, after)
    final = [moved[qubit] for qubit in qubits] if moved.keys() >= set(qubits) else qubits
    return Pairing(before, after, qubits, bits, qubits, final, bits, created=lambda tape: zeroed_wires(before))


def moves(before: Any, after: Any) -> dict[Any, Any]:
    """Where each measured wire ends. Routing reports that only by measuring other wires."""
    pairs = (zip(old.wires, new.wires) for old, new in zip(before.measurements, after.measurements) if old.mv is None)
    return {old: new for wires in pairs for old, new in wires}


def zeroed_wires(circuit: Any) -> list[Any]:
    """Those that an operation is first to use, and may take to be in |0>: its work wires, or those of a state."""
    zeroed, touched = [], set()
    for op in circuit.operations:
        options = {} if is_measurement(op) else op.hyperparameters
        is_borrowed = getattr(op, "work_wire_type", None) in ("borrowed", "dirty")
        wires = [] if is_borrowed else list(options.get("work_wires") or getattr(op, "work_wires", None) or ())
        wires += op.wires if isinstance(op, qml.operation.StatePrepBase) else []
        wires += op.wires[-1:] if op.name == "TemporaryAND" else []
        zeroed += [wire for wire in wires if wire not in touched]
        touched.update(op.wires)
    return zeroed
