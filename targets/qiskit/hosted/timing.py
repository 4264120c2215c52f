"""How a schedule breaks what was asked of it. Reproducers carry copies of these functions."""

from __future__ import annotations

from collections import Counter
from typing import Any

from qfuzz.targets.qiskit.hosted.conformance import leaves, unsupported


def duration_of(item: Any, qubits: tuple[int, ...], target: Any) -> int:
    if item.name == "delay":
        return item.params[0]
    return round(target[item.name][qubits].duration / target.dt) if qubits and item.name != "barrier" else 0


def mistimed(circuit: Any, target: Any, aligned: bool = False) -> list[str]:
    """In a padded circuit, delays alone bring the qubits of each instruction to the same time."""
    if missing := unsupported(circuit, target):  # or the pass that gives them a duration would seem to spoil the timing
        return [*missing, "idle time is not padded: some instructions have no duration"]
    found, clocks = [], [0] * circuit.num_qubits
    for item, qubits in leaves(circuit):
        starts = {clocks[qubit] for qubit in qubits}
        if len(starts) > 1:
            found.append(f"idle time is not padded: before {item.name} on {qubits}")
        start = max(starts, default=0)
        grid = target.acquire_alignment if item.name in ("measure", "reset") else target.pulse_alignment
        if aligned and start % grid and item.name not in ("delay", "barrier"):
            found.append(f"not aligned: {item.name} on {qubits} starts at {start}")
        for qubit in qubits:
            clocks[qubit] = start + duration_of(item, qubits, target)
    return found


def misscheduled(circuit: Any, target: Any, shortest: bool = False) -> list[str]:
    """By its `op_start_times`, no two instructions overlap. The `shortest` schedule ends with its critical path."""
    if missing := unsupported(circuit, target):
        return missing
    found, free, earliest = [], Counter(), Counter()  # type: ignore[var-annotated]
    for (item, qubits), start in zip(leaves(circuit), getattr(circuit, "op_start_times", ())):
        if any(start < free[qubit] for qubit in qubits):
            found.append(f"instructions overlap: {item.name} on {qubits} starts at {start}")
        duration, wires = duration_of(item, qubits, target), [*qubits, *item.clbits]
        soonest = max([earliest[wire] for wire in wires], default=0)
        for wire in wires:
            free[wire], earliest[wire] = start + duration, soonest + duration
    end, least = max(free.values(), default=0), max(earliest.values(), default=0)
    return found + [f"a needlessly long schedule: {end} in place of {least}"] * (shortest and end > least)
