# Qiskit 2.6.3: QuantumCircuit.assign_parameters changes the global phase of [subcircuit {symbolic global phase}]
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
import numpy as np
from qiskit import QuantumCircuit, QuantumRegister
from qiskit.circuit import ControlFlowOp, Parameter
from qiskit.quantum_info import Operator

WITH_BLOCKS = frozenset({'if_else', 'switch_case', 'for_loop', 'while_loop', 'box'})

def full_copy(circuit):
    """Qiskit's own copy shares the gates inside control flow with the original, so binding one could change both."""
    if WITH_BLOCKS.isdisjoint(circuit.count_ops()):
        return circuit.copy()
    result = circuit.copy_empty_like()
    for item in circuit.copy().data[:]:
        if item.is_control_flow() and isinstance(item.operation, ControlFlowOp):
            blocks = [full_copy(block) for block in item.operation.blocks]
            item = item.replace(operation=item.operation.replace_blocks(blocks))
        result._append(item)
    return result

def bind(circuit, values):
    known = {item: values[item.name] for item in circuit.parameters if item.name in values}
    return full_copy(circuit).assign_parameters(known)

theta = Parameter('phi')
def subcircuit(angle0):
    block = QuantumCircuit(2, name='sub0')
    block.global_phase += angle0
    return block
qr = QuantumRegister(2, 'q')
circuit = QuantumCircuit(qr)
circuit.append(subcircuit(theta).to_gate(), [0, 1])
qubits = list(circuit.qubits)
bits = list(circuit.clbits)

compiled, initial, final_bits = circuit, qubits, bits

# The same, with numbers for its symbols.
def subcircuit(angle0):
    block = QuantumCircuit(2, name='sub0')
    block.global_phase += angle0
    return block
circuit = QuantumCircuit(2)
circuit.append(subcircuit(0.161225).to_gate(), [0, 1])

bind(compiled, {'phi': -12.566370614359172})  # should leave no trace
values = {'phi': 0.161225}
compiled = bind(compiled, values)
expected, actual = Operator(circuit).data, Operator.from_circuit(compiled).data
print("expected:", expected.round(3), "actual:", actual.round(3), sep="\n")
sys.exit(0 if np.allclose(expected, actual, rtol=0, atol=0.01) else 1)
