"""Qiskit's presets on a user's backend, with the defaults that the user's own call would have."""

from __future__ import annotations

from qfuzz.program.features import Feature, features_of
from qfuzz.program.form import Data, Program
from qfuzz.targets.backends import BackendSupport
from qfuzz.targets.compiler import Declined
from qfuzz.targets.settings import Device, Settings, Step

_LEVELS = {f"optimization_level_{level}": level for level in (2, 0, 1, 3)}
_NEEDS = {
    Feature.MEASURE: "measure",
    Feature.RESET: "reset",
    Feature.DELAY: "delay",
    Feature.IF: "if_else",
    Feature.SWITCH: "switch_case",
    Feature.FOR: "for_loop",
    Feature.WHILE: "while_loop",
    Feature.BREAK: "break_loop",
    Feature.BOX: "box",
}


def _settings(subject: str, program: Program, device: Device, seed: int) -> Settings:
    if program.num_qubits > device.num_qubits:
        raise Declined(f"it has {program.num_qubits} qubits, and the backend has {device.num_qubits}")
    offered = {name for name, _, _ in device.options["instructions"]}
    if missing := [name for feature, name in _NEEDS.items() if feature in features_of(program) and name not in offered]:
        raise Declined(f"the backend has no {' or '.join(missing)}")
    return Settings((Step("transpile", Data(optimization_level=_LEVELS[subject], seed=seed)),), device)


BACKEND_SUPPORT = BackendSupport(tuple(_LEVELS), _settings, "estimated_error(compiled, target)")
