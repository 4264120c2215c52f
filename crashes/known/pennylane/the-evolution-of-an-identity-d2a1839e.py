# PennyLane 0.45.1: decomposition raises ValueError on [pauli_evolution] (MultiRZ: wrong number of wires)
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import traceback
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
import pennylane as qml

def is_measurement(op):
    return op.name == 'MidMeasureMP'

def rewritten(circuit, rule):
    """Each gate gives way to the operations that the rule returns for it."""
    ops = []
    for op in circuit.operations:
        is_gate = not (is_measurement(op) or isinstance(op, (qml.ops.Conditional, qml.Barrier)))
        ops += rule(op) if is_gate else [op]
    return circuit.copy(operations=ops)

qubits = [0, 1, 2]
with qml.tape.QuantumTape() as circuit:
    qml.evolve(qml.Hamiltonian([1.0], [qml.I(2) @ qml.I(0) @ qml.I(1)]), 0.0)
    qml.probs(wires=qubits)

try:
    compiled = circuit.copy()
    compiled = rewritten(compiled, lambda op: op.decomposition() if op.has_decomposition and op.name != 'GlobalPhase' else [op])
except Exception as error:
    traceback.print_exc()
    if type(error).__name__ == 'ValueError' and 'MultiRZ: wrong number of wires. At least one wire has' in str(error):
        sys.exit(1)
    sys.exit(2)
print("no error")
