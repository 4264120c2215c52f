#!/usr/bin/env python3
# Seen with Qiskit 2.6.3.
# invalid-output: the export:4: 'u1' is already declared

import sys
import traceback

# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
sys.excepthook = lambda *error: (traceback.print_exception(*error), sys.exit(2))

from qiskit import ClassicalRegister, QuantumCircuit, QuantumRegister, qasm2


qr = QuantumRegister(1, 'q')
cr = ClassicalRegister(1, 'u1')
circuit = QuantumCircuit(qr, cr)

exported = circuit
compiled = qasm2.dumps(exported)

qasm_text = compiled
print(qasm_text)

try:
    compiled = qasm2.loads(compiled, custom_instructions=qasm2.LEGACY_CUSTOM_INSTRUCTIONS)
except (AttributeError, LookupError, NameError):
    raise
except Exception:  # the SDK rejects its own export, or no importer is installed
    traceback.print_exc()
    faulty = 'creg u1[1];'
    sys.exit(1 if faulty in qasm_text else 0)
print("the export loads")
