# Qiskit 2.6.3: SabreLayout panics on [cx] (index out of bounds: the len is 2 but the index is 2)
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import traceback
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
from qiskit import QuantumCircuit
from qiskit.transpiler import CouplingMap, PassManager
from qiskit.transpiler.passes import SabreLayout

circuit = QuantumCircuit(3)
circuit.cx(1, 2)

sys.excepthook = sys.__excepthook__  # a panic may be printed through it on its way up
try:
    edges = [(31, 23), (11, 29), (14, 7), (19, 5), (10, 15), (6, 0), (1, 30), (17, 25), (12, 24), (8, 32), (13, 4), (26, 20), (27, 2), (16, 3), (22, 9), (33, 21), (18, 28), (23, 31), (29, 11), (7, 14), (5, 19), (15, 10), (0, 6), (30, 1), (25, 17), (24, 12), (32, 8), (4, 13), (20, 26), (2, 27), (3, 16), (9, 22), (21, 33), (28, 18)]
    coupling_map = CouplingMap(edges)
    compiled = PassManager([SabreLayout(coupling_map, seed=0, swap_trials=1, layout_trials=1)]).run(circuit)
except BaseException as error:  # a Rust panic is not an Exception
    traceback.print_exc()
    if type(error).__name__ == 'PanicException' and 'index out of bounds' in str(error):
        sys.exit(1)
    refused_cleanly = any(cls.__name__ in ['QiskitError'] for cls in type(error).__mro__)
    sys.exit(0 if refused_cleanly else 2)
print("no error")
