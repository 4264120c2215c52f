# Qiskit 2.6.3: AerSimulator.stabilizer raises RuntimeError on [switch {tagged x}] (ERROR: Circuit circuit contains invalid instructions {"gates": {u}} for "stabil…)
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import traceback
from collections import Counter
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
from qiskit import ClassicalRegister, QuantumCircuit, QuantumRegister
from qiskit.circuit import Barrier, BreakLoopOp, ContinueLoopOp, ControlFlowOp, Delay
from qiskit.circuit.library import XGate

def aer_runs(circuit, known):
    return len(circuit.data) <= 300 and all((item.name in known and all((aer_runs(block, known) for block in getattr(item.operation, 'blocks', ()))) for item in circuit.data))

def aer_result(circuit, shots, seed, options):
    from qiskit_aer import AerError, AerSimulator
    simulator = AerSimulator(max_parallel_threads=1, **options)
    if not aer_runs(circuit, [*simulator.configuration().basis_gates, 'measure', 'barrier', 'store']):
        return None
    try:
        result = simulator.run(circuit, shots=shots, seed_simulator=seed).result()
    except AerError as error:
        if 'does not support' in str(error):
            return None
        raise
    if not result.success:
        raise RuntimeError(result.results[0].status if result.results else result.status)
    return result.data()

def aer_counts(circuit, qubits, bits, shots, seed, **options):
    measured, ends = (circuit.copy(), ClassicalRegister(len(qubits), 'at_the_end'))
    measured.add_register(ends)
    measured.measure(qubits, ends)
    result = aer_result(measured, shots, seed, options)
    if result is None:
        return None
    places = [measured.num_clbits if bit is None else measured.find_bit(bit).index for bit in [*bits, *ends]]
    counts = Counter()
    for key, count in result['counts'].items():
        counts[''.join((str(int(key, 16) >> place & 1) for place in places))] += count
    return dict(counts)

def wires_of(circuit):
    used = set()
    for item in circuit.data[:]:
        if item.is_standard_gate():
            used.update(item.qubits)
        elif isinstance(item.operation, ControlFlowOp):
            for block in item.operation.blocks:
                used.update((item.qubits[block.find_bit(qubit).index] for qubit in wires_of(block)))
        elif not isinstance(item.operation, (Barrier, Delay, BreakLoopOp, ContinueLoopOp)):
            used.update(item.qubits)
    return [qubit for qubit in circuit.qubits if qubit in used]

qr = QuantumRegister(1, 'q')
cr = ClassicalRegister(1, 'c')
circuit = QuantumCircuit(qr, cr)
with circuit.switch(cr[0]) as case:
    with case(case.DEFAULT):
        circuit.append(XGate(label='mark'), [0])
qubits = list(circuit.qubits)
bits = list(circuit.clbits)

try:
    compiled = circuit
    simulated = compiled
    wires = list(dict.fromkeys([*qubits, *wires_of(simulated)]))
    sample = lambda *arguments: aer_counts(*arguments, method='stabilizer')
    measured = qubits, bits
    counts = sample(simulated, *measured, 166, 0)
except Exception as error:
    traceback.print_exc()
    if type(error).__name__ == 'RuntimeError' and 'contains invalid instructions' in str(error):
        sys.exit(1)
    refused_cleanly = any(cls.__name__ in ['QiskitError'] for cls in type(error).__mro__)
    sys.exit(0 if refused_cleanly else 2)
print("no error")
