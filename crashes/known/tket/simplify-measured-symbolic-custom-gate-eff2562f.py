# TKET 2.18.5: SimplifyMeasured dies with SIGABRT on [subcircuit {symbolic mcry}; measure twice], after Circuit.qubit_discard (… is symbolic Aborting.)
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import signal
import subprocess
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))

if sys.argv[1:] != ["--child"]:  # the fault ends the process, so a parent watches it
    status = subprocess.run([sys.executable, __file__, "--child"]).returncode
    print('the process died with SIGABRT' if status == -signal.SIGABRT else f"exit status {status}")
    sys.exit(1 if status == -signal.SIGABRT else 0 if status == 0 else 2)

import sympy
from pytket.circuit import Circuit, CustomGate, CustomGateDef, OpType
from pytket.passes import SimplifyMeasured

theta3 = sympy.Symbol('theta3')
inner1 = Circuit(2)
inner1.add_gate(OpType.CnRy, [theta3], [0, 1])
gate1 = CustomGateDef.define('g8', inner1, [theta3])
circuit = Circuit()
q = circuit.add_q_register('q', 2)
c = circuit.add_c_register('c', 1)
circuit.add_gate(CustomGate(gate1, [theta3]), [q[0], q[1]])
circuit.Measure(q[0], c[0])
circuit.Measure(q[1], c[0])

compiled = circuit.copy()
compiled.qubit_discard_all()
SimplifyMeasured().apply(compiled)
