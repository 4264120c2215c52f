# Qiskit 2.6.3: AerSimulator.matrix_product_state does not finish on [while loop {break}]
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import signal
import subprocess
from collections import Counter
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))

if sys.argv[1:] != ["--child"]:  # a parent watches, since native code cannot be interrupted
    try:
        status = subprocess.run([sys.executable, __file__, "--child"], timeout=210).returncode
    except subprocess.TimeoutExpired:
        status = -signal.SIGPROF
    print("no result after 30 CPU seconds" if status == -signal.SIGPROF else f"exit status {status}")
    sys.exit(1 if status == -signal.SIGPROF else 0 if status == 0 else 2)

from qiskit import ClassicalRegister, QuantumCircuit, QuantumRegister
from qiskit.circuit import Barrier, BreakLoopOp, ContinueLoopOp, ControlFlowOp, Delay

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

signal.setitimer(signal.ITIMER_PROF, 30)

qr = QuantumRegister(1, 'q')
cr = ClassicalRegister(1, 'c')
circuit = QuantumCircuit(qr, cr)
with circuit.while_loop((cr, 1)):
    circuit.break_loop()
qubits = list(circuit.qubits)
bits = list(circuit.clbits)

compiled = circuit
simulated = compiled
wires = list(dict.fromkeys([*qubits, *wires_of(simulated)]))
sample = lambda *arguments: aer_counts(*arguments, method='matrix_product_state')
measured = qubits, bits
counts = sample(simulated, *measured, 166, 0)
