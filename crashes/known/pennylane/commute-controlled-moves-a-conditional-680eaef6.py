# PennyLane 0.45.1: commute_controlled gives invalid output for [cx; measure; if {x}], with direction=left (condition before measurement)
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
import pennylane as qml

def is_measurement(op):
    return op.name == 'MidMeasureMP'

def id_of(measurement):
    return getattr(measurement, 'meas_uid', None) or measurement.id

def early_conditions(circuit):
    measured, problems = (set(), [])
    for op in circuit.operations:
        if is_measurement(op):
            measured.add(id_of(op))
        elif isinstance(op, qml.ops.Conditional) and (not measured.issuperset(map(id_of, op.meas_val.measurements))):
            problems.append(f'condition before measurement: {op.base}')
    return problems

qubits = ['anc0_0', 'anc0_1']
with qml.tape.QuantumTape() as circuit:
    qml.CNOT(['anc0_0', 'anc0_1'])
    m0 = qml.measure('anc0_0')
    qml.cond(m0, lambda: qml.X('anc0_1'))()
    qml.probs(op=m0)
    qml.probs(wires=qubits)

[compiled], _ = qml.transforms.commute_controlled(circuit.copy(), direction='left')

problems = [problem for problem in early_conditions(compiled) if problem.startswith('condition before measurement')]
print(*problems or ["the output conforms"], sep="\n")
sys.exit(1 if problems else 0)
