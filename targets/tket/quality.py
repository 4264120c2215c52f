"""TKET's rows for missed optimisations and for time that explodes."""

from __future__ import annotations

from qfuzz.targets.quality.subjects import Comparison, Quality, against, padded, routed, step

_FULL = step("FullPeepholeOptimise")
_TARGETED = (*["CliffordSimp", "KAKDecomposition"] * 8, _FULL.name)  # a single pass costs a tenth of the preset


class TketQuality(Quality):
    comparisons = (
        *(
            Comparison("level", f"after {lower}", (step(higher),), (step(lower),))
            for higher, lower in ((_FULL.name, "PeepholeOptimise2Q"), ("PeepholeOptimise2Q", "SynthesiseTket"))
        ),
        # One TK2 does whatever one CX does. Each pass gets the circuit in the gates that it is to leave.
        *(
            Comparison(
                "option",
                "with CX as the target gate",
                (step("SynthesiseTK"), step(name, target_2qb_gate="TK2")),
                (step("SynthesiseTket"), step(name)),
            )
            for name in _TARGETED
        ),
        against("option", [_FULL], allow_swaps=False),
        *padded(_FULL),
        routed(step("DefaultMappingPass")),
    )
    entanglers = "compiled.n_2qb_gates() + 4 * compiled.n_gates_of_type(OpType.BRIDGE)"
    openers = ("DecomposeBoxes",)
    axes = {  # noqa: RUF012
        "gates": "circuit = unit.copy()\nfor _ in range(size - 1):\n    circuit.append(unit)",
        "symbols": """
circuit = Circuit(unit.n_qubits)
for command in unit.get_commands() * size:
    symbols = [fresh_symbol() for _ in command.op.params]
    circuit.add_gate(command.op.type, symbols, [unit.qubits.index(qubit) for qubit in command.qubits])""",
        "qubits": """
circuit = Circuit(unit.n_qubits + size)
for start in range(size):
    circuit.add_circuit(unit, circuit.qubits[start : start + unit.n_qubits])""",
        "controls": """
circuit = Circuit(size + unit.n_qubits)
circuit.add_gate(QControlBox(CircBox(unit), size), circuit.qubits)""",
        "nesting": """
circuit = unit
for _ in range(size):
    circuit = unit.copy().add_gate(CircBox(circuit), unit.qubits)""",
    }
