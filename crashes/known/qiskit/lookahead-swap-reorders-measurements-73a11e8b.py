# Qiskit 2.6.3: LookaheadSwap changes the meaning of [cx; measure twice], with a bit that is written twice, after SetLayout
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
from qiskit import QuantumCircuit
from qiskit.providers.basic_provider import BasicSimulator
from qiskit.transpiler import CouplingMap, PassManager
from qiskit.transpiler.passes import ApplyLayout, EnlargeWithAncilla, FullAncillaAllocation, LookaheadSwap, SetLayout

circuit = QuantumCircuit(3, 1)
circuit.cx(1, 0)
circuit.measure(1, 0)
circuit.measure(2, 0)
qubits = list(circuit.qubits)

edges = [(1, 0), (2, 1), (0, 1), (1, 2)]
coupling_map = CouplingMap(edges)
compiled = PassManager([
    SetLayout([0, 2, 1]), FullAncillaAllocation(coupling_map), EnlargeWithAncilla(), ApplyLayout(),
    LookaheadSwap(coupling_map),
]).run(circuit)
initial = [compiled.qubits[index] for index in compiled.layout.initial_index_layout(True)]

def outcomes(circuit, start):
    whole = circuit.copy_empty_like()
    whole.x(start[1])
    whole.data = [*whole.data, *circuit.data]
    counts = BasicSimulator().run(whole, shots=20, seed_simulator=0).result().data()['counts']
    return {''.join(str(int(key, 16) >> whole.find_bit(bit).index & 1) for bit in circuit.clbits[:1]) for key in counts}

expected, actual = sorted(outcomes(circuit, qubits)), sorted(outcomes(compiled, initial))
print(f"expected: {expected}\nactual:   {actual}")
sys.exit(0 if actual == expected else 1)
