"""What a host needs to know about PyZX; see `host.adapter.Adapter`."""

from __future__ import annotations

from collections.abc import Sequence
from math import pi
from typing import Any

import pyzx

from qfuzz.targets.host.adapter import Unreadable
from qfuzz.targets.pyzx.hosted import toolkit
from qfuzz.targets.pyzx.names import ADJOINTS, CLASSES

__all__ = ["MODULES", "PACKAGES", "copy", "draw", "passes", "read", "running_pass", "toolkit"]

MODULES = ("pyzx.circuit", "pyzx.optimize", "pyzx.simplify", "pyzx.extract", "fractions")
PACKAGES = ("pyzx", "numpy")
_NAMES = {kind: name for name, kind in CLASSES.items()}
_INVERSES = {name: adjoint for adjoint, name in ADJOINTS.items()}
_WITH_PHASE = ("p", "rx", "ry", "cp", "crx", "cry", "crz", "rxx", "rzz")
_FIXED_PHASES = {"x": (1, "rx"), "y": (1, "ry"), "z": (1, "p"), "s": (0.5, "p"), "t": (0.25, "p"), "sx": (0.5, "rx")}


def passes() -> list[str]:
    return [name for name in dir(pyzx) if name.endswith(("_optimize", "_optimization", "_reduce"))]


def copy(circuit: Any) -> Any:
    return circuit.copy()


def draw(circuit: Any) -> str:
    return "\n".join(map(str, circuit.gates)) or "(no gates)"


def read(circuit: Any, wires: Sequence[int], bits: Sequence[Any]) -> tuple[list[Any], int]:
    place = {wire: index for index, wire in enumerate(wires)}
    return [item for gate in circuit.gates for item in _read_gate(gate, place)], len(bits)


def _read_gate(gate: Any, place: dict[int, int]) -> list[Any]:
    name = _NAMES.get(type(gate).__name__)
    if name is None:
        parts = gate.to_basic_gates()
        if [type(part) for part in parts] == [type(gate)]:
            raise Unreadable(f"the gate {gate}")
        return [item for part in parts for item in _read_gate(part, place)]
    roles = ("ctrl1", "ctrl2", "control", "target")
    qubits = getattr(gate, "targets", None) or [getattr(gate, role) for role in roles if hasattr(gate, role)]
    angles = [gate.phase] if name in _WITH_PHASE else getattr(gate, "phases", ())
    if name in _FIXED_PHASES:  # optimisers change the phase of such a gate in place, and that is what counts
        usual, rotation = _FIXED_PHASES[name]
        if (gate.phase + usual) % 2 == 0 and name in _INVERSES:
            name = _INVERSES[name]
        elif (gate.phase - usual) % 2:
            name, angles = rotation, [gate.phase]
    elif name == "csx" and getattr(gate, "adjoint", False):
        name = "csxdg"
    return [[name, [place[qubit] for qubit in qubits], [float(angle) * pi for angle in angles]]]


def running_pass(frame: Any) -> str | None:
    return None
