#!/usr/bin/env python3
# Seen with Qiskit 2.6.3.
# invalid-output: the export:3: 'im' is built into the language, and cannot be declared

import re
import sys
import traceback

# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
sys.excepthook = lambda *error: (traceback.print_exception(*error), sys.exit(2))

from qiskit import QuantumCircuit, QuantumRegister, qasm3
from qiskit.circuit import Parameter


def main():
    qr = QuantumRegister(1, 'im')
    circuit = QuantumCircuit(qr)

    exported = circuit
    compiled = qasm3.dumps_experimental(exported)

    qasm_text = compiled
    print(qasm_text)

    try:
        final_symbols = [symbol.name for symbol in exported.parameters]
        compiled = with_inputs_renamed(qasm3.loads(compiled), compiled, final_symbols)
    except (AttributeError, LookupError, NameError):
        raise
    except Exception:  # the SDK rejects its own export, or no importer is installed
        traceback.print_exc()
        faulty = 'qubit[1] im;'
        sys.exit(1 if faulty in qasm_text else 0)
    print("the export loads")


def with_symbols_renamed(circuit, names):
    spare = {item: Parameter(f'renaming {item.name}') for item in circuit.parameters if item.name in names}
    return circuit.assign_parameters(spare).assign_parameters({spare[item]: Parameter(names[item.name]) for item in spare})


def with_inputs_renamed(circuit, text, names):
    return with_symbols_renamed(circuit, dict(zip(re.findall('^input \\S+ (.+);', text, re.MULTILINE), names)))


main()
