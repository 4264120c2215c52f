#!/usr/bin/env python3
# Seen with TKET 2.18.5.
# precision: the output's global phase is off by 1.48e-06

import sys
import traceback

# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
sys.excepthook = lambda *error: (traceback.print_exception(*error), sys.exit(2))

import numpy as np
from pytket.circuit import Circuit, Op, OpType
from pytket.passes import AutoRebase


circuit = Circuit()
q = circuit.add_q_register('q', 1)
circuit.add_gate(Op.create(OpType.U2, [-1.440033925095469, -0.5]).dagger, [q[0]])

compiled = circuit.copy()
AutoRebase({OpType.ISWAPMax, OpType.Rz, OpType.SX}).apply(compiled)

expected = circuit.get_unitary()
actual = compiled.get_unitary()
print("expected:", expected.round(3), "actual:", actual.round(3), sep="\n")
distance = np.linalg.norm(actual - expected, 2)  # global phase included
print(f"distance: {distance:.3g}")
sys.exit(1 if distance > 5e-07 else 0)
