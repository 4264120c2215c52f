"""What a host needs to know about BQSKit; see `host.adapter.Adapter`."""

from __future__ import annotations

import functools
import inspect
from collections.abc import Sequence
from typing import Any

from bqskit.compiler import BasePass, Workflow
from bqskit.ir import gates

from qfuzz.targets.bqskit.hosted import toolkit
from qfuzz.targets.bqskit.names import CLASSES
from qfuzz.targets.host.adapter import Unreadable
from qfuzz.targets.host.census import Member, walk
from qfuzz.targets.host.wire import matrix_gate, node

__all__ = ["MODULES", "PACKAGES", "census", "copy", "draw", "passes", "read", "running_pass", "toolkit"]

MODULES = (
    *("bqskit", "bqskit.ir.gates", "bqskit.passes", "bqskit.compiler", "bqskit.compiler.compile"),
    *("bqskit.ir.lang.qasm2", "pickle"),
)
PACKAGES = ("bqskit", "bqskitrs", "numpy", "scipy")
_NAMES = {getattr(gates, kind): name for name, kind in CLASSES.items() if name != "id" and hasattr(gates, kind)}


def _is_pass(kind: Any) -> bool:
    is_concrete = inspect.isclass(kind) and issubclass(kind, BasePass) and not inspect.isabstract(kind)
    return is_concrete and kind is not Workflow


@functools.cache
def census() -> dict[str, Member]:
    return walk(_is_pass, "bqskit.passes")


def passes() -> list[str]:
    return list(census())


def copy(circuit: Any) -> Any:
    return circuit.copy()


def draw(circuit: Any) -> str:
    return "\n".join(map(repr, circuit)) or "(no gates)"


def read(circuit: Any, wires: Sequence[int], bits: Sequence[Any]) -> tuple[list[Any], int]:
    if not circuit.is_qubit_only():
        raise Unreadable("qudits with more than two levels")
    place = {wire: index for index, wire in enumerate(wires)}
    numbers = {bit: index for index, bit in enumerate(bits)}
    body: list[Any] = []
    for gate, qudits, params in toolkit.gates_of(circuit):
        if isinstance(gate, gates.MeasurementPlaceholder):
            for qudit, bit in gate.measurements.items():
                body.append(node("measure", qubits=[place[qudit]], bits=[numbers.setdefault(bit, len(numbers))]))
            continue
        qubits = [place[qudit] for qudit in qudits]
        if isinstance(gate, (gates.Reset, gates.BarrierPlaceholder)):
            body.append(node("reset" if isinstance(gate, gates.Reset) else "barrier", qubits=qubits))
        elif type(gate) in _NAMES:
            body.append([_NAMES[type(gate)], qubits, list(map(float, params))])
        else:
            body.append(matrix_gate(gate.get_unitary(params).numpy, qubits))
    return body, len(numbers)


def running_pass(frame: Any) -> str | None:
    runner = frame.f_locals.get("self") if frame.f_code.co_name in ("run", "synthesize") else None
    return runner.name if isinstance(runner, BasePass) and not isinstance(runner, Workflow) else None
