# Cirq 1.7.0: with_measurement_key_mapping changes the meaning of [measure; if {x}]
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
import cirq

qubits = q = cirq.LineQubit.range(1)
circuit = cirq.Circuit(
    cirq.measure(q[0], key='c'),
    cirq.X(q[0]).with_classical_controls(cirq.BitMaskKeyCondition('c', target_value=0, equal_target=True)),
)
bits = [('c', -1, 0)]  # (key, record, digit)

compiled = circuit.copy()
keys = sorted({key.name for key in cirq.measurement_keys_touched(compiled)})
others = [key + '*' for key in keys]
compiled = cirq.with_measurement_key_mapping(compiled, dict(zip(keys, others)))
compiled = cirq.with_measurement_key_mapping(compiled, dict(zip(others, keys)))

def outcomes(circuit):
    records = cirq.Simulator(seed=0).run(cirq.Circuit.from_moments(*circuit, cirq.measure(qubits[0], key='end')), repetitions=20).records
    return {''.join(str(int(records[key][shot, row, digit])) for key, row, digit in bits + [('end', 0, 0)]) for shot in range(20)}

expected, actual = sorted(outcomes(circuit)), sorted(outcomes(compiled))
print(f"expected: {expected}\nactual:   {actual}")
sys.exit(0 if actual == expected else 1)
