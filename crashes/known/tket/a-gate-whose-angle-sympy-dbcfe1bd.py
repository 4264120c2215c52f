# TKET 2.18.5: Building a circuit dies with SIGABRT on [symbolic cu3] (…: Unable to convert sympy expression …)
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import signal
import subprocess
from math import pi
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))

if sys.argv[1:] != ["--child"]:  # the fault ends the process, so a parent watches it
    status = subprocess.run([sys.executable, __file__, "--child"]).returncode
    print('the process died with SIGABRT' if status == -signal.SIGABRT else f"exit status {status}")
    sys.exit(1 if status == -signal.SIGABRT else 0 if status == 0 else 2)

import sympy
from pytket.circuit import Circuit

theta0 = sympy.Symbol('theta0')
circuit = Circuit()
q = circuit.add_q_register('q', 2)
circuit.CU3(0, sympy.Abs((0.5 ** sympy.sin((pi * theta0)))) / pi, 0, q[0], q[1])
