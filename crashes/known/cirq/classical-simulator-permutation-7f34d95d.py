# Cirq 1.7.0: ClassicalStateSimulator gives wrong results for [x; swap]
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
import cirq

qubits = q = cirq.LineQubit.range(2)
circuit = cirq.Circuit(cirq.X(q[0]), cirq.QubitPermutationGate([1, 0]).on(q[1], q[0]))

def outcomes(circuit):
    records = cirq.ClassicalStateSimulator().run(cirq.Circuit.from_moments(*circuit, cirq.measure(qubits[0], qubits[1], key='end')), repetitions=20).records
    return {''.join(str(int(records[key][shot, row, digit])) for key, row, digit in [('end', 0, 0), ('end', 0, 1)]) for shot in range(20)}

expected, actual = ['01'], sorted(outcomes(circuit))
print(f"expected: {expected}\nactual:   {actual}")
sys.exit(0 if actual == expected else 1)
