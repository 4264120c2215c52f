#!/usr/bin/env python3
# Seen with Cirq 1.7.0.
# invalid-output: the export:13: 'm_flag' is not declared

import sys
import traceback

# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
sys.excepthook = lambda *error: (traceback.print_exception(*error), sys.exit(2))

import cirq
import sympy


qubits = q = cirq.LineQubit.range(1)
circuit = cirq.Circuit(
    cirq.measure(q[0], key='flag '),
    cirq.X(q[0]).with_classical_controls(sympy.Eq(sympy.Symbol('flag '), 0)),
)

compiled = circuit.copy()
exported = compiled
compiled = exported.to_qasm(qubit_order=qubits)

qasm_text = compiled
print(qasm_text)

faulty = 'if (m_flag ==0) x q[0];'
sys.exit(1 if faulty in qasm_text else 0)
