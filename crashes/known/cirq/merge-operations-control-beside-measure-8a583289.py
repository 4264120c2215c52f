# Cirq 1.7.0: merge_operations_to_circuit_op reorders a circuit of measure, x and if {x}, with a bit that is written twice and a qubit that is used after its measurement
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
import cirq

qubits = q = cirq.LineQubit.range(2)
circuit = cirq.Circuit(
    cirq.measure(q[0], key='c'),
    cirq.X(q[0]),
    cirq.X(q[1]),
    cirq.X(q[1]).with_classical_controls('c'),
    cirq.measure(q[0], key='c'),
    cirq.X(q[1]),
)
bits = [('c', -1, 0)]  # (key, record, digit)

compiled = cirq.merge_operations_to_circuit_op(circuit.copy(), lambda first, second: True)

def outcomes(circuit):
    records = cirq.Simulator(seed=0).run(cirq.Circuit.from_moments(*circuit, cirq.measure(qubits[1], key='end')), repetitions=20).records
    return {''.join(str(int(records[key][shot, row, digit])) for key, row, digit in bits + [('end', 0, 0)]) for shot in range(20)}

expected, actual = sorted(outcomes(circuit)), sorted(outcomes(compiled))
print(f"expected: {expected}\nactual:   {actual}")
sys.exit(0 if actual == expected else 1)
