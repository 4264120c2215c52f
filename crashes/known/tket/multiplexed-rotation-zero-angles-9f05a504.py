# TKET 2.18.5: Building a circuit raises ValueError on [multiplexed_rotation] (The op_map argument passed to MultiplexedRotationBox cannot be empty)
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import traceback
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
from pytket.circuit import Circuit, MultiplexedRotationBox, OpType

try:
    circuit = Circuit()
    q = circuit.add_q_register('q', 2)
    circuit.add_gate(MultiplexedRotationBox([0, 0], OpType.Ry), [q[1], q[0]])
    qubits = q.to_list()
    bits = []
except Exception as error:
    traceback.print_exc()
    if type(error).__name__ == 'ValueError' and 'The op_map argument passed to' in str(error):
        sys.exit(1)
    refused_cleanly = any(cls.__name__ in ['DecomposeClassicalError', 'NonConstError', 'QASMParseError', 'QASMUnsupportedError'] for cls in type(error).__mro__)
    sys.exit(0 if refused_cleanly else 2)
print("no error")
