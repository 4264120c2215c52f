# Cirq 1.7.0: Circuit editing raises ValueError on a=(ops=[…]), edits=[with_tags, append] (Overlapping operations: I(q(0)))
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import traceback
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
import cirq

def places(qubits):
    return [qubit.x for qubit in qubits]

def op_outline(op):
    return (places(op.qubits), ''.join(cirq.measurement_key_names(op)), ''.join(map(str, cirq.control_keys(op))))

def circuit_outline(moments):
    return [sorted(map(op_outline, moment)) for moment in moments]

try:
    c = cirq.Circuit([cirq.IdentityGate(1).on(cirq.q(0))])
    c = c.with_tags('tag')
    c.append([cirq.IdentityGate(1).on(cirq.q(0))])
    actual = [circuit_outline(c), circuit_outline(c.freeze()), sorted(places(c.all_qubits())), c.has_measurements()]
except Exception as error:
    traceback.print_exc()
    if type(error).__name__ == 'ValueError' and 'Overlapping operations:' in str(error):
        sys.exit(1)
    sys.exit(2)
print("no error")
