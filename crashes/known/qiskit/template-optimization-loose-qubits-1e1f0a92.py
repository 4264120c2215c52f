# Qiskit 2.6.3: TemplateOptimization raises ValueError on [s; z], with a bit or qubit outside any register and template_list=clifford (<Qubit uid=62> is not in list)
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import traceback
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
from qiskit import QuantumCircuit
from qiskit.circuit import Qubit
from qiskit.circuit.library import clifford_2_1, clifford_2_2, clifford_2_3, clifford_2_4, clifford_3_1, clifford_4_2
from qiskit.transpiler import PassManager
from qiskit.transpiler.passes import TemplateOptimization

qr = [Qubit() for _ in range(1)]
circuit = QuantumCircuit(qr)
circuit.s(0)
circuit.z(0)

try:
    compiled = PassManager([TemplateOptimization(template_list=[clifford_2_1(), clifford_2_2(), clifford_2_3(), clifford_2_4(), clifford_3_1(), clifford_4_2()])]).run(circuit)
except Exception as error:
    traceback.print_exc()
    if type(error).__name__ == 'ValueError' and 'is not in list' in str(error):
        sys.exit(1)
    refused_cleanly = any(cls.__name__ in ['QiskitError'] for cls in type(error).__mro__)
    sys.exit(0 if refused_cleanly else 2)
print("no error")
