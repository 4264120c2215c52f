"""Qiskit's rows for missed optimisations and for time that explodes."""

from __future__ import annotations

import random
from dataclasses import replace
from functools import partial

from qfuzz.program.form import Data
from qfuzz.targets.devices import SHAPES
from qfuzz.targets.quality.subjects import Comparison, Quality, against, padded, routed, step
from qfuzz.targets.settings import Device

# Gates that leave a choice of Euler bases. The last is noisy, and the basis that is named needs it least.
_EULER_GATES = {
    "ZXZ": "rz rx",
    "XZX": "rx rz",
    "ZYZ": "rz ry rx",
    "XYX": "rx ry rz",
    "ZSX": "rz sx rx",
    "PSX": "p sx u",
}
_CX_BASIS = ("rz", "sx", "x", "cx")
_LEVELS = {level: step("transpile", optimization_level=level) for level in (1, 2, 3)}


def _with_basis(rng: random.Random, device: Device) -> Device:
    return replace(device, basis=("rz", "sx", "x", rng.choice(("cx", "cz", "ecr"))))


def _with_other_gate(rng: random.Random, device: Device) -> Device:
    """One of these does whatever one cx does."""
    return replace(device, basis=("rz", "sx", "x", rng.choice(("cz", "ecr", "rzz", "rxx", "rzx", "cp"))))


def _with_one_noisy_gate(gates: str, rng: random.Random, device: Device) -> Device:
    basis = tuple(gates.split())
    return replace(device, basis=basis, options=Data(target=True, errors=[*[1e-6] * (len(basis) - 1), 0.05]))


def _with_noisy_sites(rng: random.Random, device: Device) -> Device:
    size = device.num_qubits + rng.randint(0, 3)
    options = Data(target=True, errors=rng.choices((1e-6, 1e-4, 0.05), k=7))
    return Device(size, tuple(rng.choice(SHAPES)(size)), basis=_CX_BASIS, options=options)


class QiskitQuality(Quality):
    comparisons = (
        *(against("level", [_LEVELS[level]], _with_basis, optimization_level=level - 1) for level in (2, 3)),
        Comparison("option", "with cx as the target gate", (_LEVELS[2],), (_LEVELS[2],), _with_other_gate, _CX_BASIS),
        *padded(_LEVELS[3], device=_with_basis),
        *(routed(level, device=_with_basis) for level in _LEVELS.values()),
        against("noisy-layout", [_LEVELS[3]], _with_noisy_sites, layout_method="trivial"),
        *(
            Comparison(
                "noisy-gates",
                "another Euler basis",
                (step("Optimize1qGatesDecomposition"),),
                (step("OneQubitEulerDecomposer", basis=basis),),
                partial(_with_one_noisy_gate, gates),
            )
            for basis, gates in _EULER_GATES.items()
        ),
    )
    entanglers = "compiled.num_nonlocal_gates()"
    error = "sum(target[item.name][tuple(map(compiled.qubits.index, item.qubits))].error for item in compiled.data)"
    presets = tuple(f"optimization_level_{level}" for level in (0, 0, 1, 1, 2, 3))
    axes = {  # noqa: RUF012
        "gates": "circuit = unit.copy_empty_like()\nfor _ in range(size):\n    circuit.compose(unit, inplace=True)",
        "symbols": """
circuit = unit.copy_empty_like()
for place, item in enumerate(list(unit.data) * size):
    symbols = ParameterVector(f"a{place}", len(item.params))
    circuit.append(item.operation.base_class(*symbols), item.qubits)""",
        "qubits": """
circuit = QuantumCircuit(unit.num_qubits + size)
for start in range(size):
    circuit.compose(unit, range(start, start + unit.num_qubits), inplace=True)""",
        "controls": """
circuit = QuantumCircuit(size + unit.num_qubits)
circuit.append(unit.to_gate().control(size, annotated=True), circuit.qubits)""",
        "nesting": """
circuit = unit
for _ in range(size):
    circuit = unit.compose(circuit.to_gate(), unit.qubits)""",
    }
