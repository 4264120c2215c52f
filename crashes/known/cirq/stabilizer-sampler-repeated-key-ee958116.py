# Cirq 1.7.0: StabilizerSampler gives wrong results for [x; measure twice], with a qubit that is used after its measurement
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
import cirq

q = cirq.LineQubit.range(1)
circuit = cirq.Circuit(cirq.X(q[0]), cirq.measure(q[0], key='cr'), cirq.measure(q[0], key='cr'))
bits = [('cr', 0, 0), ('cr', 1, 0)]  # (key, record, digit)

def outcomes(circuit):
    records = cirq.StabilizerSampler(seed=0).run(circuit, repetitions=20).records
    return {''.join(str(int(bit)) for key, row, digit in bits for bit in records[key][shot, row:, digit][:1]) for shot in range(20)}  # a record may be missing

expected, actual = ['11'], sorted(outcomes(circuit))
print(f"expected: {expected}\nactual:   {actual}")
sys.exit(0 if actual == expected else 1)
