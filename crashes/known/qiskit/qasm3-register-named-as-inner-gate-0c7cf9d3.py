#!/usr/bin/env python3
# Seen with Qiskit 2.6.3.
# invalid-output: the export:21: 'sxdg' is already declared

import re
import sys
import traceback

# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
sys.excepthook = lambda *error: (traceback.print_exception(*error), sys.exit(2))

from qiskit import QuantumCircuit, QuantumRegister, qasm3
from qiskit.circuit import Parameter
from qiskit.circuit.library import PauliEvolutionGate
from qiskit.quantum_info import SparsePauliOp


def main():
    qr = QuantumRegister(1, 'qr0')
    qr2 = QuantumRegister(1, 'sxdg')
    circuit = QuantumCircuit(qr, qr2)
    circuit.append(PauliEvolutionGate(SparsePauliOp.from_list([('YY', 2.0)]), 0.0), [1, 0])

    exported = circuit
    compiled = qasm3.dumps(exported)

    qasm_text = compiled
    print(qasm_text)

    try:
        final_symbols = [symbol.name for symbol in exported.parameters]
        compiled = with_inputs_renamed(qasm3.loads(compiled), compiled, final_symbols)
    except (AttributeError, LookupError, NameError):
        raise
    except Exception:  # the SDK rejects its own export, or no importer is installed
        traceback.print_exc()
        faulty = 'qubit[1] sxdg;'
        sys.exit(1 if faulty in qasm_text else 0)
    print("the export loads")


def with_symbols_renamed(circuit, names):
    spare = {item: Parameter(f'renaming {item.name}') for item in circuit.parameters if item.name in names}
    return circuit.assign_parameters(spare).assign_parameters({spare[item]: Parameter(names[item.name]) for item in spare})


def with_inputs_renamed(circuit, text, names):
    return with_symbols_renamed(circuit, dict(zip(re.findall('^input \\S+ (.+);', text, re.MULTILINE), names)))


main()
