"""Cirq's rows for missed optimisations and for time that explodes."""

from __future__ import annotations

from qfuzz.targets.cirq.presets import PRESET
from qfuzz.targets.quality.subjects import Quality, against, padded, routed, step

_UNTIL_STABLE = step(PRESET, max_num_passes="until stable")


class CirqQuality(Quality):
    comparisons = (
        against("level", [_UNTIL_STABLE], max_num_passes=None),
        against("option", [step(PRESET, allow_partial_czs=True)], allow_partial_czs=None),
        against("option", [step(PRESET, preserve_moment_structure=False)], preserve_moment_structure=None),
        *padded(_UNTIL_STABLE),
        routed(step("RouteCQC")),
    )
    entanglers = "sum(len(op.qubits) == 2 for op in compiled.all_operations())"
    axes = {  # noqa: RUF012
        "gates": "circuit = unit * size",
        "symbols": """
circuit = cirq.Circuit(
    cirq.pow(op, sympy.Symbol(f"a{place}"), op) for place, op in enumerate((unit * size).all_operations())
)""",
        "qubits": """
wires = sorted(unit.all_qubits())
circuit = cirq.Circuit(
    unit.transform_qubits(lambda qubit: cirq.LineQubit(start + wires.index(qubit))) for start in range(size)
)""",
        "controls": """
controls = cirq.NamedQubit.range(size, prefix="control")
circuit = cirq.Circuit(op.controlled_by(*controls) for op in unit.all_operations())""",
        "nesting": """
circuit = unit
for _ in range(size):
    circuit = unit + cirq.CircuitOperation(circuit.freeze())""",
    }
