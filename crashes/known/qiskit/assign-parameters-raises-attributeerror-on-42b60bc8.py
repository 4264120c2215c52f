# Qiskit 2.6.3: QuantumCircuit.assign_parameters raises AttributeError on [symbolic controlled mcry] ('AnnotatedOperation' object has no attribute '_definition')
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import traceback
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
from qiskit import QuantumCircuit, QuantumRegister
from qiskit.circuit import AnnotatedOperation, ControlFlowOp, ControlModifier, ParameterVector
from qiskit.circuit.library import RYGate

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

try:
    vector = ParameterVector('v', 2)
    qr = QuantumRegister(4, 'q')
    circuit = QuantumCircuit(qr)
    circuit.append(AnnotatedOperation(RYGate(vector[1]).control(2, annotated=True), [ControlModifier(1)]), [2, 3, 0, 1])
    qubits = list(circuit.qubits)
    bits = list(circuit.clbits)
    bind(circuit, {'v[1]': -3.123722})
except Exception as error:
    traceback.print_exc()
    if type(error).__name__ == 'AttributeError' and 'object has no attribute' in str(error):
        sys.exit(1)
    refused_cleanly = any(cls.__name__ in ['QiskitError'] for cls in type(error).__mro__)
    sys.exit(0 if refused_cleanly else 2)
print("no error")
