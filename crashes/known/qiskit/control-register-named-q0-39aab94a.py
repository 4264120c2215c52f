# Qiskit 2.6.3: QuantumCircuit.control raises CircuitError on an empty circuit, with ctrl_state=01 (Attempted to add bits found already in circuit: {<Qubit register=(2, "q0"), ind…)
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import traceback
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
from qiskit import QuantumCircuit, QuantumRegister

qr = QuantumRegister(2, 'q0')
circuit = QuantumCircuit(qr)

try:
    controlled = circuit.control(2, ctrl_state='01', annotated=False)
    compiled = QuantumCircuit(4)
    compiled.x([2])
    compiled.compose(controlled, [2, 3, 0, 1], inplace=True)
    compiled.x(2)
    compiled.compose(controlled, [2, 3, 0, 1], inplace=True)
    compiled.x(2)
    compiled.x([2])
except Exception as error:
    traceback.print_exc()
    if type(error).__name__ == 'CircuitError' and 'Attempted to add bits found already in circuit' in str(error):
        sys.exit(1)
    sys.exit(2)
print("no error")
