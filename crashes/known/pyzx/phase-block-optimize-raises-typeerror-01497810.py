# PyZX 0.10.9: phase_block_optimize raises TypeError on [x], with pre_optimize=False (Unknown gate NOT(0))
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import traceback
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
from pyzx.circuit import Circuit, gates
from pyzx.optimize import phase_block_optimize

circuit = Circuit(1)
circuit.add_gate(gates.NOT(0))

try:
    compiled = phase_block_optimize(circuit.to_basic_gates(), pre_optimize=False)
except Exception as error:
    traceback.print_exc()
    if type(error).__name__ == 'TypeError' and 'Maybe simplify the gates with' in str(error):
        sys.exit(1)
    sys.exit(2)
print("no error")
