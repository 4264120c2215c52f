# Qiskit 2.6.3: HighLevelSynthesis raises TranspilerError on [clifford], with translation_method=synthesis (HighLevelSynthesis is unable to synthesize "u")
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import traceback
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
from qiskit import QuantumCircuit, transpile
from qiskit.quantum_info import Clifford

tableau = QuantumCircuit(2)
tableau.h(1)
tableau.swap(1, 0)
tableau.cz(1, 0)
circuit = QuantumCircuit(2)
circuit.append(Clifford(tableau), [1, 0])

try:
    basis = ['sx', 'cx', 'p']
    compiled = transpile(circuit, optimization_level=0, basis_gates=basis, seed_transpiler=0, translation_method='synthesis')
except Exception as error:
    traceback.print_exc()
    if type(error).__name__ == 'TranspilerError' and 'HighLevelSynthesis is unable to synthesize' in str(error):
        sys.exit(1)
    sys.exit(2)
print("no error")
