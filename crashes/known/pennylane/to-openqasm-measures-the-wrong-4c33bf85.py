# PennyLane 0.45.1: to_openqasm does not preserve [x; measure]
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
import pennylane as qml

def is_measurement(op):
    return op.name == 'MidMeasureMP'

qubits = [0, 1]
with qml.tape.QuantumTape() as circuit:
    qml.X(1)
    m0 = qml.measure(0)
    qml.probs(op=m0)
    qml.probs(wires=qubits)

compiled = circuit.copy()
tape = qml.tape.QuantumScript([op for op in compiled.operations if not is_measurement(op)], [qml.sample(wires=[0])])
compiled = qml.to_openqasm(tape, qml.wires.Wires(qubits), measure_all=False)
compiled = ''.join(line for line in compiled.splitlines(True) if 'gphase' not in line)
print(qasm_text := compiled)

faulty = ['OPENQASM 2.0;', 'include "qelib1.inc";', 'qreg q[2];', 'creg c[1];', 'x q[1];', 'measure q[1] -> c[0];']
statements = [line.strip() for line in qasm_text.splitlines()]
sys.exit(1 if [line for line in statements if line and not line.startswith("//")] == faulty else 0)
