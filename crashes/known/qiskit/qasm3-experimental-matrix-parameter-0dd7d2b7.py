# Qiskit 2.6.3: qasm3.dumps_experimental panics on [multiplexor] (Objects not supported yet)
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import traceback
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
import numpy as np
from qiskit import QuantumCircuit, qasm3
from qiskit.circuit.library import UCGate

circuit = QuantumCircuit(3)
circuit.append(UCGate([np.array([[0.9999875000260416, -0.004999979166692708j], [-0.004999979166692708j, 0.9999875000260416]], dtype=complex), np.array([[0.9999875000260416, -0.004999979166692708j], [-0.004999979166692708j, 0.9999875000260416]], dtype=complex), np.array([[(0.39431370932746934+0.8683567657243293j), (0.2987461925592124+0.0349848322643969j)], [(-0.1409477948722119+0.26571967405116037j), (-0.4905476592949491-0.8178568138146508j)]], dtype=complex), np.array([[0.9999875000260416, -0.004999979166692708j], [-0.004999979166692708j, 0.9999875000260416]], dtype=complex)]), [0, 1, 2])

sys.excepthook = sys.__excepthook__  # a panic may be printed through it on its way up
try:
        compiled = qasm3.dumps_experimental(circuit)
except BaseException as error:  # a Rust panic is not an Exception
    traceback.print_exc()
    if type(error).__name__ == 'PanicException' and 'Objects not supported yet' in str(error):
        sys.exit(1)
    refused_cleanly = any(cls.__name__ in ['QiskitError'] for cls in type(error).__mro__)
    sys.exit(0 if refused_cleanly else 2)
print("no error")
