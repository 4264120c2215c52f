# Cirq 1.7.0: to_json does not preserve [measure; x; measure; if {x}]
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
import cirq

qubits = q = cirq.GridQubit.rect(1, 1, top=0)
circuit = cirq.Circuit(
    cirq.measure(q[0], key='cr0'),
    cirq.X(q[0]),
    cirq.measure(q[0], key='cr0'),
    cirq.X(q[0]).with_classical_controls(cirq.KeyCondition(cirq.MeasurementKey('cr0'), index=0)),
)
bits = [('cr0', 0, 0), ('cr0', 1, 0)]  # (key, record, digit)

compiled = circuit.copy()
compiled = cirq.read_json(json_text=cirq.to_json(compiled))

def outcomes(circuit):
    records = cirq.Simulator(seed=0).run(cirq.Circuit.from_moments(*circuit, cirq.measure(qubits[0], key='end')), repetitions=20).records
    return {''.join(str(int(records[key][shot, row, digit])) for key, row, digit in bits + [('end', 0, 0)]) for shot in range(20)}

expected, actual = sorted(outcomes(circuit)), sorted(outcomes(compiled))
print(f"expected: {expected}\nactual:   {actual}")
sys.exit(0 if actual == expected else 1)
