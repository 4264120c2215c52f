# PennyLane 0.45.1: to_openqasm gives invalid output for [global phase; x] (the gate 'gphase' is not defined)
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
import pennylane as qml

qubits = [0]
with qml.tape.QuantumTape() as circuit:
    qml.GlobalPhase(-0.0)
    qml.X(0)
    qml.probs(wires=qubits)

compiled = circuit.copy()
tape = qml.tape.QuantumScript(compiled.operations)
compiled = qml.to_openqasm(tape, qml.wires.Wires(qubits), measure_all=False)
print(qasm_text := compiled)

faulty = 'gphase(-0.0) ;'
sys.exit(1 if faulty in qasm_text else 0)
