# Qiskit 2.6.3: MinimumPoint raises TypeError on [symbolic rz], with optimization_level=3 (Parameter expression with unbound parameters {} is not numeric)
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import traceback
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
from qiskit import QuantumCircuit, transpile
from qiskit.circuit import Parameter

theta = Parameter('phi')
circuit = QuantumCircuit(1)
circuit.rz((theta * theta) - (theta * theta), 0)

try:
    compiled = transpile(circuit, optimization_level=3, seed_transpiler=0)
except Exception as error:
    traceback.print_exc()
    if type(error).__name__ == 'TypeError' and 'Parameter expression with unbound parameters' in str(error):
        sys.exit(1)
    refused_cleanly = any(cls.__name__ in ['QiskitError'] for cls in type(error).__mro__)
    sys.exit(0 if refused_cleanly else 2)
print("no error")
