"""Copied into reproducers whose circuits measure, since pytket by itself simulates only gates."""

from __future__ import annotations

from typing import Any

import numpy as np
from pytket.circuit import Circuit, OpType


def run_once(circuit: Any, classical: Any = None) -> dict[Any, int]:
    """The bits after one shot."""
    bits, todo = dict.fromkeys(circuit.bits, 0), [(command.op, command.args) for command in circuit]
    state: Any = np.eye(1, 2**circuit.n_qubits).reshape([2] * circuit.n_qubits)
    while todo:
        op, args = todo.pop(0)
        axes = [circuit.qubits.index(unit) for unit in args if unit not in bits]
        rows = np.moveaxis(state, axes, range(len(axes))).reshape(2 ** len(axes), -1)
        if op.type == OpType.Conditional:
            holds = sum(bits[bit] << place for place, bit in enumerate(args[: op.width])) == op.value
            todo[:0] = [(op.op, args[op.width :])] * holds
        elif op.type in (OpType.Measure, OpType.Reset):
            one = int(np.random.random() < np.linalg.norm(rows[1]) ** 2)
            bits.update(dict.fromkeys(args[1:], one))
            rows = np.outer(np.eye(2)[one if args[1:] else 0], rows[one] / np.linalg.norm(rows[one]))
        elif args and not axes and op.type != OpType.Barrier:
            bits.update(classical(op, args, [bits[bit] for bit in args]))
        elif op.type != OpType.Barrier:
            rows = op.get_unitary() @ rows
        state = np.moveaxis(rows.reshape(state.shape), range(len(axes)), axes)
    return bits


def compute(op: Any, args: list[Any], values: list[int]) -> Any:
    """The bits that a classical operation writes. pytket shows a truth table only in its serialised form."""
    if op.type in (OpType.SetBits, OpType.CopyBits):
        return zip(args, map(int, op.values)) if op.type == OpType.SetBits else zip(args[len(args) // 2 :], values)
    table = Circuit(0, len(args)).add_gate(op, list(range(len(args)))).to_dict()["commands"][0]["op"]["classical"]
    inputs = {OpType.ExplicitPredicate: values[:-1], OpType.ExplicitModifier: values}[op.type]
    return [(args[-1], int(table["values"][sum(value << place for place, value in enumerate(inputs))]))]
