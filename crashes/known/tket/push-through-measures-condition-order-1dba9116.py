# TKET 2.18.5: Transform.PushCliffordsThroughMeasures changes the meaning of [measure; if {x}; cx; measure twice], with a bit that is written and read
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
import numpy as np
from pytket.circuit import Circuit, OpType
from pytket.transform import Transform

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

def compute(op, args, values):
    """The bits that a classical operation writes. pytket shows a truth table only in its serialised form."""
    if op.type in (OpType.SetBits, OpType.CopyBits):
        return zip(args, map(int, op.values)) if op.type == OpType.SetBits else zip(args[len(args) // 2:], values)
    table = Circuit(0, len(args)).add_gate(op, list(range(len(args)))).to_dict()['commands'][0]['op']['classical']
    inputs = {OpType.ExplicitPredicate: values[:-1], OpType.ExplicitModifier: values}[op.type]
    return [(args[-1], int(table['values'][sum((value << place for place, value in enumerate(inputs)))]))]

circuit = Circuit()
q = circuit.add_q_register('q', 3)
c = circuit.add_c_register('c', 3)
circuit.Measure(q[2], c[0])
circuit.X(q[0], condition_bits=[c[0]], condition_value=1)
circuit.CX(q[0], q[1])
circuit.Measure(q[0], c[1])
circuit.Measure(q[1], c[2])
qubits = q.to_list()
bits = c.to_list()

compiled = circuit.copy()
Transform.PushCliffordsThroughMeasures().apply(compiled)

def outcomes(circuit):
    whole = Circuit()
    whole.add_qubit(qubits[2])
    whole.X(qubits[2]).append(circuit)
    return {''.join(str(shot[bit]) for bit in bits) for shot in (run_once(whole, compute) for _ in range(20))}

expected, actual = sorted(outcomes(circuit)), sorted(outcomes(compiled))
print(f"expected: {expected}\nactual:   {actual}")
sys.exit(0 if actual == expected else 1)
