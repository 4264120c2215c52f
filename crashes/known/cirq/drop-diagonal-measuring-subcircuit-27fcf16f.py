# Cirq 1.7.0: drop_diagonal_before_measurement drops z from [z; subcircuit {measure; x}]
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
import cirq

qubits = q = cirq.LineQubit.range(4)
sub0_q = cirq.LineQubit.range(4)
sub0 = cirq.FrozenCircuit(cirq.measure(sub0_q[2], key='m0'), cirq.X(sub0_q[0]))
circuit = cirq.Circuit(
    cirq.Z(q[0]),
    cirq.CircuitOperation(sub0, qubit_map={sub0_q[0]: q[0], sub0_q[2]: q[2]}, measurement_key_map={'m0': 'c'}),
)
bits = [('c', -1, 0)]  # (key, record, digit)

compiled = cirq.transformers.drop_diagonal_before_measurement(circuit.copy())

def outcomes(circuit):
    records = cirq.Simulator(seed=0).run(cirq.Circuit.from_moments(cirq.H(qubits[0]), *circuit, cirq.H(qubits[0]), cirq.measure(qubits[0], key='end')), repetitions=20).records
    return {''.join(str(int(records[key][shot, row, digit])) for key, row, digit in bits + [('end', 0, 0)]) for shot in range(20)}

expected, actual = sorted(outcomes(circuit)), sorted(outcomes(compiled))
print(f"expected: {expected}\nactual:   {actual}")
sys.exit(0 if actual == expected else 1)
