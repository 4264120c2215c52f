# Qiskit 2.6.3: TranslateParameterizedGates raises AttributeError on [clifford] (Clifford' object has no attribute 'params)
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import traceback
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
from qiskit import QuantumCircuit, QuantumRegister
from qiskit.circuit import SessionEquivalenceLibrary
from qiskit.quantum_info import Clifford
from qiskit.transpiler import PassManager
from qiskit.transpiler.passes import TranslateParameterizedGates

tableau = QuantumCircuit(2)
tableau.cx(1, 0)
qr = QuantumRegister(2, 'qr')
circuit = QuantumCircuit(qr)
circuit.append(Clifford(tableau), [1, 0])

try:
    basis = ['cx']
    compiled = PassManager([TranslateParameterizedGates(basis, SessionEquivalenceLibrary)]).run(circuit)
except Exception as error:
    traceback.print_exc()
    if type(error).__name__ == 'AttributeError' and 'object has no attribute' in str(error):
        sys.exit(1)
    refused_cleanly = any(cls.__name__ in ['QiskitError'] for cls in type(error).__mro__)
    sys.exit(0 if refused_cleanly else 2)
print("no error")
