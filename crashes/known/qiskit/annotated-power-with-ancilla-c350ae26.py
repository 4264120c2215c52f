# Qiskit 2.6.3: HighLevelSynthesis raises CircuitError on [power -2 of mcmt], after QuantumCircuit.tensor (Cannot compose onto a circuit with fewer qubits (5 > 4))
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import traceback
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
from qiskit import QuantumCircuit, QuantumRegister
from qiskit.circuit.library import MCMTGate, TdgGate
from qiskit.transpiler import PassManager
from qiskit.transpiler.passes import HighLevelSynthesis

circuit = QuantumCircuit(4)
circuit.append(MCMTGate(TdgGate(), 2, 2).power(-2, annotated=True), [3, 2, 1, 0])

try:
    compiled = QuantumCircuit(QuantumRegister(1, 'spare4')).tensor(circuit)
    compiled = PassManager([HighLevelSynthesis()]).run(compiled)
except Exception as error:
    traceback.print_exc()
    if type(error).__name__ == 'CircuitError' and 'Cannot compose onto a circuit with fewer qubits' in str(error):
        sys.exit(1)
    sys.exit(2)
print("no error")
