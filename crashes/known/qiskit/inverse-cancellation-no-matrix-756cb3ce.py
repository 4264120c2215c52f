# Qiskit 2.6.3: CommutativeInverseCancellation raises TypeError on [x; symbolic inverse u2], with matrix_based=True (Parameter expression with unbound parameters {Standalone { name: "phi", uuid: a…)
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import traceback
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
from qiskit import QuantumCircuit
from qiskit.circuit import AnnotatedOperation, InverseModifier, Parameter
from qiskit.circuit.library import U2Gate
from qiskit.transpiler import PassManager
from qiskit.transpiler.passes import CommutativeInverseCancellation

theta = Parameter('phi')
circuit = QuantumCircuit(1)
circuit.x(0)
circuit.append(AnnotatedOperation(U2Gate(0.0, theta), [InverseModifier()]), [0])

try:
    compiled = PassManager([CommutativeInverseCancellation(matrix_based=True)]).run(circuit)
except Exception as error:
    traceback.print_exc()
    if type(error).__name__ == 'TypeError' and 'Parameter expression with unbound parameters' in str(error):
        sys.exit(1)
    refused_cleanly = any(cls.__name__ in ['QiskitError'] for cls in type(error).__mro__)
    sys.exit(0 if refused_cleanly else 2)
print("no error")
