# Qiskit 2.6.3: CollectCliffords raises KeyError on [mcmt; x], with collect_from_back=True (DAGOpNode(op=Instruction(name='mcmt_o0', num_qubits=4, num_clbits=0, params=[])…)
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import traceback
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
from qiskit import QuantumCircuit
from qiskit.circuit.library import MCMTGate, YGate
from qiskit.transpiler import PassManager
from qiskit.transpiler.passes import CollectCliffords

circuit = QuantumCircuit(4)
circuit.append(MCMTGate(YGate(), 2, 2, ctrl_state='00'), [0, 1, 2, 3])
circuit.x(2)

try:
    compiled = PassManager([CollectCliffords(collect_from_back=True)]).run(circuit)
except Exception as error:
    traceback.print_exc()
    if type(error).__name__ == 'KeyError':
        sys.exit(1)
    refused_cleanly = any(cls.__name__ in ['QiskitError'] for cls in type(error).__mro__)
    sys.exit(0 if refused_cleanly else 2)
print("no error")
