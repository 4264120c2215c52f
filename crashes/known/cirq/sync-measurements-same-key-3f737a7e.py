# Cirq 1.7.0: synchronize_terminal_measurements reorders [measure twice; x], with a bit that is written twice
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
import cirq

qubits = q = cirq.LineQubit.range(2)
circuit = cirq.Circuit(cirq.measure(q[1], key='c'), cirq.measure(q[0], key='c'), cirq.X(q[0]))
bits = [('c', -1, 0)]  # (key, record, digit)

compiled = cirq.synchronize_terminal_measurements(circuit.copy())

def outcomes(circuit):
    records = cirq.Simulator(seed=0).run(cirq.Circuit.from_moments(cirq.X(qubits[0]), *circuit), repetitions=20).records
    return {''.join(str(int(records[key][shot, row, digit])) for key, row, digit in bits) for shot in range(20)}

expected, actual = sorted(outcomes(circuit)), sorted(outcomes(compiled))
print(f"expected: {expected}\nactual:   {actual}")
sys.exit(0 if actual == expected else 1)
