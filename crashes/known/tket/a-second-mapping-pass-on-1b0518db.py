# TKET 2.18.5: FullMappingPass changes the meaning of [measure; if {cx}; cx], with a bit that is written and read and a qubit that is used after its measurement, after DefaultMappingPass and RebaseTket
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
import numpy as np
from pytket.architecture import Architecture
from pytket.circuit import Circuit, OpType
from pytket.mapping import LexiLabellingMethod, LexiRouteRoutingMethod
from pytket.passes import DefaultMappingPass, FullMappingPass, RebaseTket
from pytket.placement import GraphPlacement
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
q = circuit.add_q_register('q', 3)
c = circuit.add_c_register('c', 1)
circuit.Measure(q[2], c[0])
circuit.CX(q[2], q[1], condition_bits=[c[0]], condition_value=1)
circuit.CX(q[2], q[0])
qubits = q.to_list()
bits = c.to_list()

architecture = Architecture([(0, 1), (1, 2)])
compiled = circuit.copy()
unit1 = CompilationUnit(compiled)
DefaultMappingPass(architecture, delay_measures=False).apply(unit1)
compiled = unit1.circuit
RebaseTket().apply(unit1)
compiled = unit1.circuit
FullMappingPass(architecture, GraphPlacement(architecture), [LexiLabellingMethod(), LexiRouteRoutingMethod(10)]).apply(unit1)
compiled = unit1.circuit
initial = followed(qubits, unit1.initial_map)
final = followed(qubits, unit1.final_map)
final_bits = followed(bits, unit1.initial_map)

def outcomes(circuit, start, end, bits):
    whole = Circuit()
    whole.add_qubit(start[0])
    whole.X(start[0]).append(circuit)
    read = whole.add_c_register('read', 1).to_list()
    whole.Measure(end[0], read[0])
    return {''.join(str(shot[bit]) for bit in bits + read) for shot in map(run_once, [whole] * 20)}

expected, actual = sorted(outcomes(circuit, qubits, qubits, bits)), sorted(outcomes(compiled, initial, final, final_bits))
print(f"expected: {expected}\nactual:   {actual}")
sys.exit(0 if actual == expected else 1)
