"""Copied into reproducers whose circuits have control flow, for which Qiskit has no simulator of its own."""

from __future__ import annotations

from typing import Any

from qiskit.providers.basic_provider import BasicSimulator  # noqa: F401
from qiskit.quantum_info import Statevector
from qiskit_aer import AerSimulator  # noqa: F401


def run_once(circuit: Any) -> dict[Any, int]:
    """The bits after one shot."""
    state, bits, todo = Statevector.from_label("0" * circuit.num_qubits), dict.fromkeys(circuit.clbits, 0), [*circuit]
    while todo:
        if isinstance(item := todo.pop(0), str):  # where a break or continue goes
            continue
        op, qubits, clbits = item.operation, item.qubits, item.clbits
        blocks = [[*circuit.copy_empty_like().compose(one, qubits, clbits)] for one in getattr(op, "blocks", ())]
        if op.name == "if_else":
            read = op.condition[0] if hasattr(op.condition[0], "size") else op.condition[:1]
            holds = sum(bits[bit] << place for place, bit in enumerate(read)) == op.condition[1]
            todo[:0] = [*blocks, []][not holds]
        elif op.name == "for_loop":
            todo[:0] = [*blocks[0], "continue_loop"] * len(op.params[0]) + ["break_loop"]
        elif op.name in ("break_loop", "continue_loop"):
            del todo[: todo.index(op.name)]
        elif op.name == "measure":
            outcome, state = state.measure([circuit.qubits.index(qubits[0])])
            bits[clbits[0]] = int(outcome)
        else:
            state = state.evolve(op, [circuit.qubits.index(qubit) for qubit in qubits])
    return bits
