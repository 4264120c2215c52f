# Cirq 1.7.0: Circuit.to_qasm does not preserve [measure; if {hpow}]
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import re
from math import pi
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
import cirq

def load_qasm(text):
    """Imports late, since the importer needs ply, and a reproducer has another proof where that is missing."""
    from cirq.contrib.qasm_import import circuit_from_qasm
    return circuit_from_qasm(text)

def qasm_bits(circuit, text, bits):
    """For each bit, its number among those that the exported text declares and its key once imported, or None."""
    registers = re.findall('^(?:creg (\\w+)\\[(\\d+)\\]|bit\\[(\\d+)\\] (\\w+));', text, re.MULTILINE)
    measurements = [op for op in circuit.all_operations() if isinstance(op.gate, cirq.MeasurementGate)]
    places = {}
    for key, (name2, size2, size3, name3) in zip(dict.fromkeys((op.gate.key for op in measurements)), registers):
        for digit in range(int(size2 or size3)):
            places[key, -1, digit] = (len(places), (f'{name2 or name3}_{digit}', -1, 0))
    return [places.get(bit, (None, None)) for bit in bits]

qubits = q = cirq.LineQubit.range(1)
circuit = cirq.Circuit(
    cirq.measure(q[0], key='c'),
    cirq.HPowGate(exponent=1, global_shift=pi).on(q[0]).with_classical_controls('c'),
)
bits = [('c', -1, 0)]  # (key, record, digit)

compiled = circuit.copy()
exported = compiled
compiled = exported.to_qasm(qubit_order=qubits)
print(compiled)

qasm_text = compiled
try:
    final_bits = [key for _, key in qasm_bits(exported, compiled, bits)]
    initial = final = cirq.NamedQubit.range(len(qubits), prefix='q_')
    compiled = load_qasm(compiled)
except ImportError:  # no importer is installed
    faulty = ['OPENQASM 2.0;', 'include "qelib1.inc";', 'qreg q[1];', 'creg m_c[1];', 'measure q[0] -> m_c[0];', 'if (m_c==1) ry(pi*0.25) q[0];', 'rx(pi*1) q[0];', 'ry(pi*-0.25) q[0];']
    statements = [line.strip() for line in qasm_text.splitlines()]
    sys.exit(1 if [line for line in statements if line and not line.startswith("//")] == faulty else 0)

def outcomes(circuit, end, bits):
    records = cirq.Simulator(seed=0).run(cirq.Circuit.from_moments(*circuit, cirq.measure(end[0], key='end')), repetitions=20).records
    return {''.join(str(int(records[key][shot, row, digit])) for key, row, digit in bits + [('end', 0, 0)]) for shot in range(20)}

expected, actual = sorted(outcomes(circuit, qubits, bits)), sorted(outcomes(compiled, final, final_bits))
print(f"expected: {expected}\nactual:   {actual}")
sys.exit(0 if actual == expected else 1)
