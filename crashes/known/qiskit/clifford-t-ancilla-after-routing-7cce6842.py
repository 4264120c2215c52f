# Qiskit 2.6.3: GateDirection raises TranspilerError on [modular_adder] (The circuit requires a connection between physical qubits [Qubit(2), Qubit(0)] …)
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import traceback
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
from qiskit import QuantumCircuit
from qiskit.circuit.library import ModularAdderGate
from qiskit.transpiler import CouplingMap, generate_preset_clifford_t_pass_manager
from qiskit.transpiler.passes import HLSConfig

circuit = QuantumCircuit(2)
circuit.append(ModularAdderGate(1), [1, 0])

try:
    basis = ['h', 's', 'cx', 't', 'tdg']
    edges = [(0, 1), (1, 2), (1, 0), (2, 1)]
    coupling_map = CouplingMap(edges)
    manager = generate_preset_clifford_t_pass_manager(optimization_level=0, basis_gates=basis, coupling_map=coupling_map, hls_config=HLSConfig(ModularAdder=['ripple_c04', 'default']), seed_transpiler=0)
    compiled = manager.run(circuit)
except Exception as error:
    traceback.print_exc()
    if type(error).__name__ == 'TranspilerError' and 'The circuit requires a connection between physical qubits' in str(error):
        sys.exit(1)
    sys.exit(2)
print("no error")
