# Qiskit 2.6.3: Optimize1qGates raises TypeError on [symbolic xx_plus_yy], after BasisTranslator (Parameter expression with unbound parameters {Standalone { name: "beta", uuid: …)
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import traceback
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
from qiskit import QuantumCircuit
from qiskit.circuit import Parameter, SessionEquivalenceLibrary
from qiskit.circuit.library import XXPlusYYGate
from qiskit.transpiler import PassManager
from qiskit.transpiler.passes import BasisTranslator, Optimize1qGates

theta = Parameter('beta')
circuit = QuantumCircuit(2)
circuit.append(XXPlusYYGate(0.0, theta), [1, 0])

try:
    basis = ['p', 'u', 'cx']
    compiled = PassManager([
        BasisTranslator(SessionEquivalenceLibrary, basis),
        Optimize1qGates(),
    ]).run(circuit)
except Exception as error:
    traceback.print_exc()
    if type(error).__name__ == 'TypeError' and 'Parameter expression with unbound parameters' in str(error):
        sys.exit(1)
    refused_cleanly = any(cls.__name__ in ['QiskitError'] for cls in type(error).__mro__)
    sys.exit(0 if refused_cleanly else 2)
print("no error")
