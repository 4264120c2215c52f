# Qiskit 2.6.3: ConvertToPauliRotations raises TranspilerError on [inverse inverse dcx] (Unable to run convert to pauli rotations as the circuit contains instructions n…)
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import traceback
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
from qiskit import QuantumCircuit
from qiskit.circuit.library import DCXGate
from qiskit.transpiler import generate_preset_pbc_pass_manager

circuit = QuantumCircuit(2)
circuit.append(DCXGate().inverse().inverse(), [1, 0])

try:
    manager = generate_preset_pbc_pass_manager(optimization_level=0, seed_transpiler=0)
    compiled = manager.run(circuit)
except Exception as error:
    traceback.print_exc()
    if type(error).__name__ == 'TranspilerError' and 'Unable to run convert to pauli rotations as the circuit' in str(error):
        sys.exit(1)
    sys.exit(2)
print("no error")
