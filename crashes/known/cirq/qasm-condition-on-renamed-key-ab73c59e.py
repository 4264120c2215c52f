# Cirq 1.7.0: Circuit.to_qasm gives invalid output for [measure; if {x}], with the name 'flag ' ('m_flag' is not declared)
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import traceback
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
import cirq
import sympy

def load_qasm(text):
    """Imports late, since the importer needs ply, and a reproducer has another proof where that is missing."""
    from cirq.contrib.qasm_import import circuit_from_qasm
    return circuit_from_qasm(text)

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

try:
    compiled = load_qasm(compiled)
except (AttributeError, LookupError, NameError):
    raise
except Exception:  # the SDK rejects its own export, or no importer is installed
    traceback.print_exc()
    faulty = 'if (m_flag ==0) x q[0];'
    sys.exit(1 if faulty in qasm_text else 0)
print("the export loads")
