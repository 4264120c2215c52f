#!/usr/bin/env python3
# Seen with TKET 2.18.5.
# global-phase: the output has an extra global phase of 1π

import sys
import traceback

# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
sys.excepthook = lambda *error: (traceback.print_exception(*error), sys.exit(2))

import numpy as np
from pytket.circuit import Circuit, OpType
from pytket.passes import RemoveRedundancies


circuit = Circuit()
q = circuit.add_q_register('q', 2)
circuit.add_gate(OpType.NPhasedX, [-2, 0], [q[0], q[1]])

compiled = circuit.copy()
RemoveRedundancies().apply(compiled)

expected = circuit.get_unitary()
actual = compiled.get_unitary()
print("expected:", expected.round(3), "actual:", actual.round(3), sep="\n")
distance = np.linalg.norm(actual - expected, 2)  # global phase included
print(f"distance: {distance:.3g}")
sys.exit(1 if distance > 0.01 else 0)
