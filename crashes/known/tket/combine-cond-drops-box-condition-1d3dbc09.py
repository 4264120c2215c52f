# TKET 2.18.5: CombineCondPass drops the condition from [if {x}]
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
import numpy as np
from pytket.circuit import CircBox, Circuit, OpType
from pytket.passes import CombineCondPass

def run_once(circuit, classical=None):
    """The bits after one shot."""
    bits, todo = (dict.fromkeys(circuit.bits, 0), [(command.op, command.args) for command in circuit])
    state = np.eye(1, 2 ** circuit.n_qubits).reshape([2] * circuit.n_qubits)
    while todo:
        op, args = todo.pop(0)
        axes = [circuit.qubits.index(unit) for unit in args if unit not in bits]
        rows = np.moveaxis(state, axes, range(len(axes))).reshape(2 ** len(axes), -1)
        if op.type == OpType.Conditional:
            holds = sum((bits[bit] << place for place, bit in enumerate(args[:op.width]))) == op.value
            todo[:0] = [(op.op, args[op.width:])] * holds
        elif op.type in (OpType.Measure, OpType.Reset):
            one = int(np.random.random() < np.linalg.norm(rows[1]) ** 2)
            bits.update(dict.fromkeys(args[1:], one))
            rows = np.outer(np.eye(2)[one if args[1:] else 0], rows[one] / np.linalg.norm(rows[one]))
        elif args and (not axes) and (op.type != OpType.Barrier):
            bits.update(classical(op, args, [bits[bit] for bit in args]))
        elif op.type != OpType.Barrier:
            rows = op.get_unitary() @ rows
        state = np.moveaxis(rows.reshape(state.shape), range(len(axes)), axes)
    return bits

inner1 = Circuit(1)
inner1.X(0)
circuit = Circuit()
q = circuit.add_q_register('q', 1)
c = circuit.add_c_register('c', 1)
circuit.add_gate(CircBox(inner1), [q[0]], condition_bits=[c[0]], condition_value=1)
qubits = q.to_list()
bits = c.to_list()

compiled = circuit.copy()
CombineCondPass().apply(compiled)

def outcomes(circuit):
    whole = circuit.copy()
    read = whole.add_c_register('read', 1).to_list()
    whole.Measure(qubits[0], read[0])
    return {''.join(str(shot[bit]) for bit in bits + read) for shot in map(run_once, [whole] * 20)}

expected, actual = sorted(outcomes(circuit)), sorted(outcomes(compiled))
print(f"expected: {expected}\nactual:   {actual}")
sys.exit(0 if actual == expected else 1)
