# Qiskit 2.6.3: TranslateParameterizedGates raises AttributeError on [symbolic inverse u2] (AnnotatedOperation' object has no attribute 'definition)
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import traceback
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
from qiskit import QuantumCircuit
from qiskit.circuit import AnnotatedOperation, InverseModifier, Parameter, SessionEquivalenceLibrary
from qiskit.circuit.library import U2Gate
from qiskit.transpiler import PassManager
from qiskit.transpiler.passes import TranslateParameterizedGates

theta = Parameter('phi')
circuit = QuantumCircuit(1)
circuit.append(AnnotatedOperation(U2Gate(0.0, theta), [InverseModifier()]), [0])

try:
    basis = ['rzx']
    compiled = PassManager([TranslateParameterizedGates(basis, SessionEquivalenceLibrary)]).run(circuit)
except Exception as error:
    traceback.print_exc()
    if type(error).__name__ == 'AttributeError' and 'object has no attribute' in str(error):
        sys.exit(1)
    refused_cleanly = any(cls.__name__ in ['QiskitError'] for cls in type(error).__mro__)
    sys.exit(0 if refused_cleanly else 2)
print("no error")
