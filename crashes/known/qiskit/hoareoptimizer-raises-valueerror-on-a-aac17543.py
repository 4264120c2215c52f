# Qiskit 2.6.3: HoareOptimizer raises ValueError on a circuit of h, x, cx and ccx (DAGOpNode(op=Instruction(name='cx', num_qubits=2, num_clbits=0, params=[]), qar…)
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import traceback
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
from qiskit import QuantumCircuit
from qiskit.transpiler import PassManager
from qiskit.transpiler.passes import HoareOptimizer

circuit = QuantumCircuit(4)
circuit.h(2)
circuit.x(3)
circuit.h(0)
circuit.cx(0, 1)
circuit.cx(2, 1)
circuit.ccx(3, 0, 2)
circuit.cx(1, 0)
circuit.cx(0, 3)
circuit.x(3)
circuit.h(3)
circuit.x(3)
circuit.h(3)
circuit.x(3)
circuit.h(3)
circuit.x(3)
circuit.h(3)
circuit.x(3)

try:
    before = circuit
    compiled = PassManager([HoareOptimizer()]).run(circuit)
except Exception as error:
    traceback.print_exc()
    if type(error).__name__ == 'ValueError' and 'is not in list' in str(error):
        sys.exit(1)
    refused_cleanly = any(cls.__name__ in ['QiskitError'] for cls in type(error).__mro__)
    sys.exit(0 if refused_cleanly else 2)
print("no error")
