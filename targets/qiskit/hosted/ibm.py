"""Shorthands and checks for IBM's runtime. Reproducers carry copies of these functions."""

from __future__ import annotations

import functools
import importlib
import math
import signal
from typing import Any

from qiskit.circuit import Measure, Reset


def has_runtime(*names: str) -> bool:
    """Whether it has these passes or backends. The import takes seconds, so the case's clock stands still for it."""
    left, _ = signal.setitimer(signal.ITIMER_PROF, 0)
    modules = [importlib.import_module(f"qiskit_ibm_runtime.{name}") for name in ("transpiler.passes", "fake_provider")]
    signal.setitimer(signal.ITIMER_PROF, left)
    return all(any(hasattr(module, name) for module in modules) for name in names)


@functools.cache
def fake_backend(name: str) -> Any:
    """It reads a stored calibration, and needs no account."""
    from qiskit_ibm_runtime import fake_provider

    return getattr(fake_provider, name)()


def with_plain_measurements(circuit: Any) -> Any:
    """IBM's mid-circuit instructions mean what the usual ones do, but have no definition that says so."""
    result = circuit.copy_empty_like()
    for item in circuit.data:
        result.append(
            item.replace(operation={"measure_2": Measure(), "reset_2": Reset()}.get(item.name, item.operation))
        )
    return result


def wrongly_converted(circuit: Any) -> list[str]:
    """A measurement that a gate follows is a mid-circuit one, and one that nothing follows is not."""
    found = []
    for at, item in enumerate(circuit.data):
        wires = {*item.qubits, *item.clbits}
        later = [other for other in circuit.data[at + 1 :] if not wires.isdisjoint([*other.qubits, *other.clbits])]
        if item.name == "measure" and any(other.is_standard_gate() for other in later):
            found.append("not converted: a measurement before a gate")
        elif item.name == "measure_2" and not later:
            found.append("converted: a final measurement")
    return found


def wrongly_rounded(compiled: Any, given: Any) -> list[str]:
    """Each angle goes to the nearest multiple of π/2, and nothing else changes."""
    found = []
    for qubit in given.qubits:
        before, after = ([item for item in one.data if qubit in item.qubits] for one in (given, compiled))
        if [item.name for item in before] != [item.name for item in after]:
            return ["other operations: on some qubit"]
        for old, new in ((one.params[0], other.params[0]) for one, other in zip(before, after) if one.params):
            if abs(math.sin(2 * new)) > 1e-9 or abs(new - old) > math.pi / 4 + 1e-9:
                found.append(f"not the nearest Clifford angle: {new} for {old}")
    return found
