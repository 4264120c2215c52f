# Qiskit 2.6.3: HighLevelSynthesis raises AttributeError on [comparator] (IntegerComparatorGate' object has no attribute 'num_state_qubits)
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import traceback
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
from qiskit import QuantumCircuit
from qiskit.circuit.library import IntegerComparatorGate
from qiskit.transpiler import PassManager
from qiskit.transpiler.passes import HLSConfig, HighLevelSynthesis

circuit = QuantumCircuit(3)
circuit.append(IntegerComparatorGate(2, 1, geq=True), [0, 1, 2])

try:
    compiled = PassManager([HighLevelSynthesis(hls_config=HLSConfig(IntComp=['noaux', 'default']))]).run(circuit)
except Exception as error:
    traceback.print_exc()
    if type(error).__name__ == 'AttributeError' and 'object has no attribute' in str(error):
        sys.exit(1)
    refused_cleanly = any(cls.__name__ in ['QiskitError'] for cls in type(error).__mro__)
    sys.exit(0 if refused_cleanly else 2)
print("no error")
