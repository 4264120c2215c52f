# Qiskit 2.6.3: OptimizeSwapBeforeMeasure raises ValueError on [swap; measure twice], with a bit that is written twice (tuple.index(x): x not in tuple)
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import traceback
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
from qiskit import QuantumCircuit
from qiskit.transpiler import PassManager
from qiskit.transpiler.passes import OptimizeSwapBeforeMeasure

circuit = QuantumCircuit(3, 1)
circuit.swap(1, 0)
circuit.measure(1, 0)
circuit.measure(2, 0)

try:
    compiled = PassManager([OptimizeSwapBeforeMeasure()]).run(circuit)
except Exception as error:
    traceback.print_exc()
    if type(error).__name__ == 'ValueError' and ': x not in tuple' in str(error):
        sys.exit(1)
    refused_cleanly = any(cls.__name__ in ['QiskitError'] for cls in type(error).__mro__)
    sys.exit(0 if refused_cleanly else 2)
print("no error")
