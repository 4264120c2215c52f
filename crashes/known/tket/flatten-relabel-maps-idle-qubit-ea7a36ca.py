# TKET 2.18.5: FlattenRelabelRegistersPass changes the meaning of [x]
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
import numpy as np
from pytket.circuit import Circuit, OpType
from pytket.passes import FlattenRelabelRegistersPass
from pytket.predicates import CompilationUnit

def followed(units, *maps):
    """Where qubits or bits are after each renaming in turn. One that was removed as idle gets a name of its own."""
    for renaming in maps:
        units = [renaming.get(unit, type(unit)('removed', index)) if unit is not None else None for index, unit in enumerate(units)]
    return list(units)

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

circuit = Circuit()
q = circuit.add_q_register('q', 2)
circuit.X(q[1])
qubits = q.to_list()

compiled = circuit.copy()
unit1 = CompilationUnit(compiled)
FlattenRelabelRegistersPass().apply(unit1)
compiled = unit1.circuit
final = followed(qubits, unit1.final_map)

def outcomes(circuit, end):
    whole = circuit.copy()
    read = whole.add_c_register('read', 1).to_list()
    whole.Measure(end[0], read[0])
    return {''.join(str(shot[bit]) for bit in read) for shot in map(run_once, [whole] * 20)}

expected, actual = sorted(outcomes(circuit, qubits)), sorted(outcomes(compiled, final))
print(f"expected: {expected}\nactual:   {actual}")
sys.exit(0 if actual == expected else 1)
