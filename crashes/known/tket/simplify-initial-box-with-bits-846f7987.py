# TKET 2.18.5: prepare_circuit dies with SIGABRT on [subcircuit] (v_outedges.size() == n_q)
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import signal
import subprocess
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))

if sys.argv[1:] != ["--child"]:  # the fault ends the process, so a parent watches it
    status = subprocess.run([sys.executable, __file__, "--child"]).returncode
    print('the process died with SIGABRT' if status == -signal.SIGABRT else f"exit status {status}")
    sys.exit(1 if status == -signal.SIGABRT else 0 if status == 0 else 2)

from pytket.circuit import CircBox, Circuit
from pytket.utils import prepare_circuit

inner1 = Circuit(2, 2, name='sub')
box1 = CircBox(inner1)
circuit = Circuit()
q = circuit.add_q_register('q', 2)
c = circuit.add_c_register('c', 2)
circuit.add_gate(box1, [q[1], q[0], c[1], c[0]])

compiled = circuit.copy()
compiled, afterwards = prepare_circuit(compiled, allow_classical=True)
compiled.append(afterwards)
