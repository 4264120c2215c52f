# Cirq 1.7.0: DensityMatrixSimulator raises ValueError on [pauli_evolution] (sub_args.target_tensor and subargs.available_buffer must be views of args.targe…)
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import traceback
from collections import Counter
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
import cirq
import numpy as np

def cirq_parts(circuit):
    """The operations that a simulator meets one by one, those inside subcircuits too."""
    parts = []
    for op in circuit.all_operations():
        unrolled = getattr(op.without_classical_controls().untagged, 'mapped_circuit', None)
        parts += cirq_parts(unrolled()) if unrolled else [op]
    return parts

def cirq_runs(circuit, kind):
    if any((qubit.dimension != 2 for qubit in circuit.all_qubits())):
        return False
    parts = cirq_parts(circuit)
    if any(map(cirq.is_parameterized, parts)):
        return False
    if kind in (cirq.CliffordSimulator, cirq.StabilizerSampler):
        return all(map(cirq.CliffordSimulator.is_supported_operation, [*circuit.all_operations(), *parts]))
    return True

def cirq_counts(kind, circuit, qubits, bits, shots, seed, **options):
    if not cirq_runs(circuit, kind) or len(cirq_parts(circuit)) > 40:
        return None
    measured = circuit.unfreeze() + cirq.Circuit(cirq.measure(*qubits, key='at the end'))
    seeded = {} if kind is cirq.ClassicalStateSimulator else {'seed': seed}
    records = kind(**seeded, **options).run(measured, repetitions=shots).records
    columns = [records[key][:, row, digit] if key in records and row < records[key].shape[1] else np.zeros(shots) for key, row, digit in bits]
    table = np.column_stack([*columns, records['at the end'][:, 0]]).astype(int)
    return dict(Counter((''.join(map(str, row)) for row in table.tolist())))

def wires_of(circuit):
    return sorted((qubit for qubit in circuit.all_qubits() if qubit.dimension == 2), key=repr)

qubits = q = cirq.LineQubit.range(2)
circuit = cirq.Circuit(
    cirq.GlobalPhaseGate(1).on(),
    cirq.PauliStringPhasorGate(cirq.DensePauliString('YY'), exponent_neg=0, exponent_pos=0).on(q[1], q[0]),
)
bits = []

try:
    compiled = circuit
    simulated = compiled
    wires = list(dict.fromkeys([*qubits, *wires_of(simulated)]))
    sample = lambda *arguments: cirq_counts(cirq.DensityMatrixSimulator, *arguments)
    measured = qubits, bits
    counts = sample(simulated, *measured, 750, 0)
except Exception as error:
    traceback.print_exc()
    if type(error).__name__ == 'ValueError' and 'sub_args.target_tensor and subargs.available_buffer must be views of args.target_tensor and args.available_buffer' in str(error):
        sys.exit(1)
    sys.exit(2)
print("no error")
