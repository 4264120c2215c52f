# Cirq 1.7.0: Circuit.concat_ragged reorders [x; measure twice], with a bit that is written twice and at=9
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
import cirq

q = cirq.LineQubit.range(2)
circuit = cirq.Circuit(cirq.X(q[0]), cirq.measure(q[0], key='c'), cirq.measure(q[1], key='c'))
bits = [('c', -1, 0)]  # (key, record, digit)

compiled = circuit.copy()
cut = len(compiled) * 9 // 10
head, tail = compiled[:cut], compiled[cut:]
compiled = cirq.Circuit.concat_ragged(head, tail)

def outcomes(circuit):
    records = cirq.Simulator(seed=0).run(circuit, repetitions=20).records
    return {''.join(str(int(records[key][shot, row, digit])) for key, row, digit in bits) for shot in range(20)}

expected, actual = sorted(outcomes(circuit)), sorted(outcomes(compiled))
print(f"expected: {expected}\nactual:   {actual}")
sys.exit(0 if actual == expected else 1)
