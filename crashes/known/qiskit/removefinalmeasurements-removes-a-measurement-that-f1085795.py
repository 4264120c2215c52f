# Qiskit 2.6.3: RemoveFinalMeasurements gives invalid output for [measure; if], with a bit that is written and read (a measurement that a later operation reads is removed)
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
import numpy as np
from qiskit import ClassicalRegister, QuantumCircuit, QuantumRegister
from qiskit.circuit import ControlFlowOp, Store, SwitchCaseOp
from qiskit.circuit.classical import expr
from qiskit.transpiler import PassManager
from qiskit.transpiler.passes import RemoveFinalMeasurements

def main():
    qr = QuantumRegister(1, 'q1')
    cr = ClassicalRegister(1, 'flag')
    circuit = QuantumCircuit(qr, cr)
    circuit.measure(0, 0)
    with circuit.if_test((cr, 1)):
        pass

    compiled = PassManager([RemoveFinalMeasurements()]).run(circuit)

    problems = [problem for problem in final_measurement_problems(compiled, circuit) if problem.startswith('a measurement that a later operation reads is removed')]
    print(*problems or ["the output conforms"], sep="\n")
    sys.exit(1 if problems else 0)

def by_qubit(circuit, items):
    """What happens on each qubit. The order across qubits is free."""

    def described(value):
        if isinstance(value, QuantumCircuit):
            return by_qubit(value, value.data[:])
        return value.tolist() if isinstance(value, np.ndarray) else str(value)
    rows = {qubit: [] for qubit in circuit.qubits}
    for item in items:
        op = item.operation
        details = op.blocks if isinstance(op, ControlFlowOp) else getattr(op, 'params', ())
        bits = set(item.clbits) if isinstance(op, ControlFlowOp) else item.clbits
        row = (op.name, [circuit.find_bit(qubit).index for qubit in item.qubits], bits, [*map(described, details)])
        for qubit in item.qubits:
            rows[qubit].append(row)
    return list(rows.values())

def split_off_final(circuit, names):
    """The other instructions, and those of these names that nothing else follows on their qubits."""
    others, final, busy = ([], [], set())
    for item in reversed(circuit.data[:]):
        if item.name in names and busy.isdisjoint(item.qubits):
            final.append(item)
        else:
            others.append(item)
            busy.update(item.qubits)
    return (others[::-1], final[::-1])

def changed_besides_final(compiled, circuit, names):
    before, after = (by_qubit(one, split_off_final(one, names)[0]) for one in (circuit, compiled))
    if len(before) != len(after):
        return [f'another operation is changed: {len(before)} qubits became {len(after)}']
    problems = [f'another operation is changed: on qubit {qubit}, {[row[0] for row in old]} became {[row[0] for row in new]}' for qubit, (old, new) in enumerate(zip(before, after)) if old != new]
    if compiled.global_phase != circuit.global_phase:
        problems.append(f'the global phase is changed: {circuit.global_phase} became {compiled.global_phase}')
    return problems

def bits_in(value):
    """The bits of a condition or another classical value."""
    lifted = [] if value is None else [expr.lift(value[0] if isinstance(value, tuple) else value)]
    held = [variable.var for one in lifted for variable in expr.iter_vars(one)]
    return {bit for one in held for bit in (one if isinstance(one, ClassicalRegister) else [one])}

def bits_read_by(op):
    if isinstance(op, Store):
        return bits_in(op.rvalue)
    return bits_in(op.target if isinstance(op, SwitchCaseOp) else getattr(op, 'condition', None))

def bits_used_by(item):
    op = item.operation
    return {*item.clbits, *bits_read_by(op), *bits_in(op.lvalue if isinstance(op, Store) else None)}

def needed_measurements(circuit):
    """How many measurements give a result that a later condition or store reads."""
    unread, count = (set(), 0)
    for item in circuit.data[:]:
        read = unread & bits_read_by(item.operation)
        count += len(read)
        unread -= bits_used_by(item)
        unread.update(item.clbits if item.name == 'measure' else ())
    return count

def needed_measurement_lost(compiled, circuit):
    before, after = (needed_measurements(circuit), needed_measurements(compiled))
    return [f'a measurement that a later operation reads is removed: {after} of {before} are left'] * (after < before)

def measurement_left(compiled):
    """A measurement whose bit another operation uses need not count as final."""
    others, final = split_off_final(compiled, ['measure', 'barrier'])
    used = {bit for item in others for bit in bits_used_by(item)}
    left = [item for item in final if item.name == 'measure' and used.isdisjoint(item.clbits)]
    if not left and (not any((item.name == 'measure' for item in final))):
        left = [item for item in final if item.qubits]
    return [f'a final operation is left: {item.name}' for item in left]

def wrong_bits_removed(compiled, circuit):
    """The bits that became idle go, and so do their registers, unless a register has a bit that is still in use."""
    used, was_used = ({bit for item in one.data[:] for bit in bits_used_by(item)} for one in (compiled, circuit))
    freed = was_used - used
    going = [set(register) for register in circuit.cregs if freed & set(register) and (not used & set(register))]
    staying = [set(register) for register in circuit.cregs if set(register) not in going]
    expected = set(circuit.clbits) - (freed.union(*going) - set().union(*staying))
    if set(compiled.clbits) == expected:
        return []
    return [f'the wrong bits are removed: {len(compiled.clbits)} are left, where {len(expected)} are documented']

def final_measurement_problems(compiled, circuit):
    return changed_besides_final(compiled, circuit, ['measure', 'barrier']) or needed_measurement_lost(compiled, circuit) or measurement_left(compiled) or wrong_bits_removed(compiled, circuit)

main()
