# Cirq 1.7.0: commutes reorders [x; subcircuit {measure}]
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
import cirq

q = cirq.LineQubit.range(3)
sub0_q = cirq.LineQubit.range(3)
sub0 = cirq.FrozenCircuit(cirq.measure(sub0_q[0], key='m0'))
circuit = cirq.Circuit(
    cirq.X(q[1]),
    cirq.CircuitOperation(sub0, qubit_map={sub0_q[0]: q[1]}, measurement_key_map={'m0': 'cr0'}),
)
bits = [('cr0', -1, 0)]  # (key, record, digit)

compiled = circuit.copy()
ops = list(compiled.all_operations())
for index in range(len(ops) - 1):
    if cirq.commutes(ops[index], ops[index + 1], default=False):
        ops[index], ops[index + 1] = ops[index + 1], ops[index]
compiled = cirq.Circuit.from_moments(*ops)

def outcomes(circuit):
    records = cirq.Simulator(seed=0).run(circuit, repetitions=20).records
    return {''.join(str(int(records[key][shot, row, digit])) for key, row, digit in bits) for shot in range(20)}

expected, actual = sorted(outcomes(circuit)), sorted(outcomes(compiled))
print(f"expected: {expected}\nactual:   {actual}")
sys.exit(0 if actual == expected else 1)
