# Qiskit 2.6.3: UnitarySynthesis raises QiskitError on [unitary] ('TwoQubitWeylDecomposition: failed to diagonalize M2)
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import traceback
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
import numpy as np
from qiskit import QuantumCircuit
from qiskit.circuit.library import UnitaryGate
from qiskit.transpiler import PassManager
from qiskit.transpiler.passes import UnitarySynthesis

circuit = QuantumCircuit(2)
circuit.append(UnitaryGate(np.array([[(-0.06135042916032052+0.9981162882359168j), (-2.7568516037297646e-09-7.15252490365755e-10j), 0.0, 0.0], [(-2.039395173053153e-09-1.988135754941874e-09j), (-0.8221235779087401+0.5693090747972771j), 0.0, 0.0], [0.0, 0.0, (0.9999999999999983-2.498001805406602e-16j), (5.447711531204313e-10+4.720446041064594e-08j)], [0.0, 0.0, (5.447711066976408e-10+5.279553952811966e-08j), (0.9999999999999989+5.551115123125783e-17j)]], dtype=complex)), [0, 1])

try:
    basis = ['rz', 'sx', 'rzx']
    compiled = PassManager([UnitarySynthesis(basis)]).run(circuit)
except Exception as error:
    traceback.print_exc()
    if type(error).__name__ == 'QiskitError' and 'TwoQubitWeylDecomposition: failed to diagonalize M2. Please report this at https:/' in str(error):
        sys.exit(1)
    sys.exit(2)
print("no error")
