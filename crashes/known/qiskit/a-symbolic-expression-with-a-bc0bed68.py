# Qiskit 2.6.3: OptimizeAnnotated raises KeyError on [symbolic power -1 of open-controlled u] (DAGOpNode(op=Instruction(name='ccu', num_qubits=3, num_clbits=0, params=[0.0, <…)
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import traceback
from math import pi
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
from qiskit import QuantumCircuit
from qiskit.circuit import Parameter, SessionEquivalenceLibrary
from qiskit.circuit.library import UGate
from qiskit.transpiler import PassManager
from qiskit.transpiler.passes import OptimizeAnnotated

theta = Parameter('alpha')
circuit = QuantumCircuit(3)
circuit.append(UGate(0.0, -((theta / ((theta * theta) + 1.0)) * (theta / ((theta * theta) + 1.0))), pi).control(2, ctrl_state='00', annotated=False).power(-1, annotated=True), [0, 2, 1])

try:
    basis = ['x']
    compiled = PassManager([OptimizeAnnotated(equivalence_library=SessionEquivalenceLibrary, basis_gates=basis)]).run(circuit)
except Exception as error:
    traceback.print_exc()
    if type(error).__name__ == 'KeyError':
        sys.exit(1)
    refused_cleanly = any(cls.__name__ in ['QiskitError'] for cls in type(error).__mro__)
    sys.exit(0 if refused_cleanly else 2)
print("no error")
