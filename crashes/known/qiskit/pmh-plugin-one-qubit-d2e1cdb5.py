# Qiskit 2.6.3: HighLevelSynthesis raises ValueError on [linear_function] (The section_size (2) cannot be larger than the number of columns (1))
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import traceback
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
from qiskit import QuantumCircuit
from qiskit.circuit.library import LinearFunction
from qiskit.transpiler import PassManager
from qiskit.transpiler.passes import HLSConfig, HighLevelSynthesis

circuit = QuantumCircuit(1)
circuit.append(LinearFunction([[1]]), [0])

try:
    compiled = PassManager([HighLevelSynthesis(hls_config=HLSConfig(linear_function=[('pmh', {'use_inverted': True}), 'default']))]).run(circuit)
except Exception as error:
    traceback.print_exc()
    if type(error).__name__ == 'ValueError' and 'cannot be larger than the number of' in str(error):
        sys.exit(1)
    refused_cleanly = any(cls.__name__ in ['QiskitError'] for cls in type(error).__mro__)
    sys.exit(0 if refused_cleanly else 2)
print("no error")
