# Qiskit 2.6.3: EnlargeWithAncilla raises DAGCircuitError on an empty circuit, with several registers and the name 'ancilla' (register name "ancilla1" already exists)
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import traceback
from math import pi
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
from qiskit import ClassicalRegister, QuantumCircuit, QuantumRegister
from qiskit.circuit.library import MCMTGate, TGate, U3Gate, XGate
from qiskit.transpiler import CouplingMap, PassManager
from qiskit.transpiler.passes import ApplyLayout, EnlargeWithAncilla, FullAncillaAllocation, SetLayout, TrivialLayout

# An earlier compilation in the same process, without which the bug stays hidden.
def subcircuit():
    block = QuantumCircuit(3, name='g')
    block.cx(1, 0)
    block.global_phase += -pi / 4
    block.append(MCMTGate(TGate(), 1, 1), [1, 2])
    return block
def subcircuit2(angle0):
    block = QuantumCircuit(2, name='g1')
    block.append(U3Gate(-angle0, angle0, angle0), [1])
    block.append(MCMTGate(XGate(), 1, 1), [1, 0])
    return block
def subcircuit3(angle0):
    block = QuantumCircuit(2, name='g2')
    block.global_phase += angle0
    block.cz(0, 1)
    block.cx(1, 0)
    block.append(subcircuit2(angle0).to_gate(), [1, 0])
    return block
def subcircuit4():
    block = QuantumCircuit(2, name='g3')
    block.append(subcircuit3(-pi / 4).to_gate(), [1, 0])
    return block
qr = QuantumRegister(2, 'ancilla')
qr2 = QuantumRegister(4, 'ancilla1')
cr = ClassicalRegister(1, 'c')
cr2 = ClassicalRegister(1, 'flag')
circuit = QuantumCircuit(qr, qr2, cr, cr2)
circuit.global_phase += 307.87608005179976
circuit.append(subcircuit().to_gate(), [1, 2, 4])
circuit.measure(0, 0)
with circuit.if_test((cr, 1)):
    circuit.append(U3Gate(-95 * pi, -19 * pi / 4, -pi / 4), [3])
circuit.append(subcircuit4().to_gate(), [3, 5])
edges = [(1, 0), (2, 1), (3, 4), (5, 4), (3, 0), (4, 1), (2, 5), (6, 3)]
coupling_map = CouplingMap(edges)
compiled = PassManager([SetLayout([4, 0, 1, 5, 2, 6]), FullAncillaAllocation(coupling_map), EnlargeWithAncilla(), ApplyLayout()]).run(circuit)

qr = QuantumRegister(1, 'ancilla')
qr2 = QuantumRegister(1, 'ancilla1')
circuit = QuantumCircuit(qr, qr2)

try:
    edges = [(0, 1), (1, 2), (2, 3), (1, 0), (2, 1), (3, 2)]
    coupling_map = CouplingMap(edges)
    compiled = PassManager([TrivialLayout(coupling_map), FullAncillaAllocation(coupling_map), EnlargeWithAncilla(), ApplyLayout()]).run(circuit)
except Exception as error:
    traceback.print_exc()
    if type(error).__name__ == 'DAGCircuitError' and 'already exists' in str(error):
        sys.exit(1)
    sys.exit(2)
print("no error")
