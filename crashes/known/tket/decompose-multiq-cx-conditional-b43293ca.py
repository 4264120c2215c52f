# TKET 2.18.5: DecomposeMultiQubitsCX gives invalid output for [if {ccx}] (gate on more than two qubits)
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
from pytket.circuit import Circuit, OpType
from pytket.passes import DecomposeMultiQubitsCX

def operations(circuit, boxes=False):
    """Each operation without its conditions, with its qubits. With `boxes`, a subcircuit gives its members."""
    for command in circuit.get_commands():
        op = command.op
        while op.type == OpType.Conditional:
            op = op.op
        if boxes and op.type == OpType.CircBox:
            outer = dict(zip(op.get_circuit().qubits, command.qubits))
            yield from ((inner, [outer[q] for q in on]) for inner, on in operations(op.get_circuit(), boxes))
        else:
            yield (op, command.qubits)

def too_wide(circuit):
    wide = (op for op, on in operations(circuit) if len(on) > 2 and op.is_gate())
    return [f'gate on more than two qubits: {op}' for op in wide]

circuit = Circuit()
q = circuit.add_q_register('q', 3)
c = circuit.add_c_register('c', 1)
circuit.CCX(q[2], q[1], q[0], condition_bits=[c[0]], condition_value=1)

compiled = circuit.copy()
DecomposeMultiQubitsCX().apply(compiled)

problems = [problem for problem in too_wide(compiled) if problem.startswith('gate on more than two qubits')]
print(*problems or ["the output conforms"], sep="\n")
sys.exit(1 if problems else 0)
