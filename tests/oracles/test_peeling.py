"""Wide programs that are not Clifford, and wide dynamic ones, as the compilers really compile them."""

import random
import subprocess
import sys
from functools import reduce
from math import pi

import pytest
from qiskit import QuantumCircuit, transpile
from qiskit.circuit.classical import expr
from qiskit.circuit.library import efficient_su2, qaoa_ansatz
from qiskit.quantum_info import SparsePauliOp
from qiskit.transpiler import CouplingMap

from qfuzz import CannotCompare, NotEquivalent, assert_equivalent
from qfuzz.oracles.equivalence import Output, compare, find_place, find_witness
from qfuzz.oracles.limits import Undecided
from qfuzz.program.form import Control, Gate, Program
from qfuzz.targets.contract import DISTRIBUTION, EXACT, FROM_ZERO
from support.circuits import gate, measure, program

BASIS = ["rz", "sx", "x", "cz"]
DEVICE = CouplingMap.from_heavy_hex(5)  # 57 qubits


def bricks(width, layers, seed=0):
    rng, body = random.Random(seed), []
    for layer in range(layers):
        body += [gate("ry", qubit, rng.uniform(0.3, 2.8)) for qubit in range(width)]
        body += [gate("cx", qubit, qubit + 1) for qubit in range(layer % 2, width - 1, 2)]
    return body


def routed(circuit, level=2, basis=BASIS, **options):
    return transpile(
        circuit, basis_gates=basis, coupling_map=DEVICE, optimization_level=level, seed_transpiler=1, **options
    )


def ansatz(width):
    circuit = efficient_su2(width, entanglement="pairwise", reps=2)
    circuit.cx(0, width - 1)
    return circuit.assign_parameters([0.1 + 0.37 * index for index in range(circuit.num_parameters)])


def test_one_fault_in_a_deep_program_is_measured_and_located():
    body = bricks(60, 40)
    at = next(at for at in range(len(body) // 2, len(body)) if body[at].name == "cx" and 30 in body[at].qubits)
    source, output = program(*body), program(*body[:at], gate("rx", body[at].qubits[0], 0.1), *body[at:])
    found = compare(source, output)
    assert (found.method, found.proved) == ("peeling", True)
    assert found.distance == pytest.approx(0.05, rel=1e-3) and found.bound == pytest.approx(0.05, rel=1e-3)
    assert find_place(source, output) == (body[at].qubits, at)


def test_many_faults_at_once_have_a_witness():
    body, rng = bricks(80, 6), random.Random(1)
    dropped = rng.sample([at for at, op in enumerate(body) if op.name == "cx"], 25)
    source, output = program(*body), program(*(op for at, op in enumerate(body) if at not in dropped))
    assert compare(source, output).exceeds(0.1)
    witness = find_witness(source, output)
    assert witness.observable.strip("I") and len(witness.label) == 80


def test_faults_that_cancel_are_no_difference():
    body = bricks(40, 6)
    there, back = [gate("cz", 3, 20), gate("cp", 3, 30, 0.4)], [gate("cz", 3, 20), gate("cp", 3, 30, -0.4)]
    found = compare(
        program(*body, gate("rzz", 3, 4, 0.7), *body), program(*body, *there, gate("rzz", 3, 4, 0.7), *back, *body)
    )
    assert found.proved and found.bound < 1e-9


def test_errors_that_are_each_negligible_add_up():
    body = bricks(30, 30)
    drifting = [step for op in body for step in ([op, gate("rzz", *op.qubits, 2e-8)] if op.name == "cx" else [op])]
    found = compare(program(*body), program(*drifting))
    assert found.bound > 1e-6 and not (found.proved and not found.exceeds(1e-6))
    assert compare(program(*body), program(*drifting), tolerance=1e-4).proved


def test_a_unitary_difference_refutes_nothing_where_less_is_promised():
    body, ends = bricks(40, 4), [measure(qubit, qubit) for qubit in range(20)]
    early = program(gate("cz", 0, 9), gate("cx", 5, 30), *body)
    assert compare(program(*body), early).exceeds(0.5)
    found = compare(program(*body), early, FROM_ZERO)
    assert found.proved and found.bound < 1e-6
    late = program(*body, gate("cp", 2, 3, 1.0), gate("h", 35), *ends)
    assert compare(program(*body, *ends), late).exceeds(0.5)
    found = compare(program(*body, *ends), late, DISTRIBUTION)
    assert found.proved and found.bound < 1e-6
    assert compare(program(*body, *ends), program(*body, gate("ry", 7, 0.5), *ends), DISTRIBUTION & FROM_ZERO).exceeds(
        1e-3
    )


def test_an_ancilla_may_be_used_if_it_is_given_back():
    body = bricks(30, 4)
    wide = Gate("x", (0, 1, 2, 3), (), (Control((1, 1, 1)),))
    chain = [gate("ccx", 0, 1, 30), gate("ccx", 30, 2, 3), gate("ccx", 0, 1, 30)]
    source = program(*body, wide, *body, wide, *body)
    found = compare(source, Output(program(*body, *chain, *body, *chain, *body)))
    assert found.proved and found.bound < 1e-6
    assert compare(source, Output(program(*body, *chain, *body, *chain[:2], *body))).exceeds(0.1)


def test_the_global_phase_is_seen():
    body = bricks(40, 4)
    assert compare(program(*body), program(*body, Gate("gphase", (), (0.3,))), EXACT).phase == pytest.approx(0.3)


def test_a_gate_on_a_qubit_twice_never_reaches_the_kernel():
    body = bricks(30, 2)
    with pytest.raises(Undecided):
        compare(program(*body), Program.of(30, [*body, Gate("rzz", (3, 3), (0.2,))]))


@pytest.mark.parametrize("level", [1, 3])
def test_qiskit_presets_on_a_device_with_spare_qubits(level):
    source = ansatz(40)
    source.ccx(3, 17, 30)
    source.cswap(1, 2, 39)
    compiled = routed(source, level, qubits_initially_zero=False)
    assert_equivalent(source, compiled, phase=True, atol=1e-3)
    source.rz(0.2, 17)
    with pytest.raises(NotEquivalent, match="They part ways near qubit 17"):
        assert_equivalent(source, compiled, atol=1e-3)


def test_symbols_and_last_measurements():
    edges = [("ZZ", (qubit, (qubit + 1) % 24), 1.0) for qubit in range(24)]
    source = qaoa_ansatz(SparsePauliOp.from_sparse_list(edges, 24))
    source.measure_all()
    compiled = routed(source, 3)
    assert_equivalent(source, compiled)
    first = compiled.parameters[0]
    with pytest.raises(NotEquivalent):
        assert_equivalent(source, compiled.assign_parameters({first: 1.01 * first}))


def test_tket_resynthesis_around_pauli_rotations():
    from pytket import Circuit
    from pytket.passes import GreedyPauliSimp

    source = Circuit(26)
    for layer in range(2):
        for qubit in range(26):
            source.Ry(0.1 + 0.03 * qubit, qubit).Rz(0.3 + layer / 7, qubit)
        for qubit in range(26):
            source.CX(qubit, (qubit + 1) % 26)
    compiled = source.copy()
    GreedyPauliSimp().apply(compiled)
    assert_equivalent(source, compiled)
    with pytest.raises(NotEquivalent):
        assert_equivalent(source, compiled.Rx(0.05, 4))


def test_cirq_gate_sets():
    import cirq

    qubits = cirq.LineQubit.range(27)
    source = cirq.Circuit(cirq.ry(0.2 + 0.1 * qubit.x)(qubit) for qubit in qubits)
    source += [cirq.CCX(*qubits[at : at + 3]) for at in range(0, 25, 4)]
    compiled = cirq.optimize_for_target_gateset(source, gateset=cirq.SqrtIswapTargetGateset())
    assert_equivalent(source, compiled, atol=1e-5)
    with pytest.raises(NotEquivalent):
        assert_equivalent(source, compiled[:5] + compiled[6:], atol=1e-5)


def teleported_gate(hops, forgotten=0):
    """A CX gate between the ends of a line, by Bell pairs and two parities."""
    circuit, last = QuantumCircuit(2 * hops + 2, 2 * hops), 2 * hops + 1
    circuit.reset(range(1, last))
    circuit.h(range(1, last, 2))
    circuit.cx(range(1, last, 2), range(2, last, 2))
    circuit.cx(range(0, last, 2), range(1, last + 1, 2))
    circuit.h(range(2, last, 2))
    circuit.measure(range(1, last), range(2 * hops))
    for bits, correct, qubit in ((circuit.clbits[::2], circuit.x, last), (circuit.clbits[1::2], circuit.z, 0)):
        with circuit.if_test(reduce(expr.bit_xor, bits[forgotten:])):
            correct(qubit)
    return circuit


def test_feed_forward_is_decided_without_following_branches():
    compiled = routed(teleported_gate(20), basis=[*BASIS, "if_else"])
    assert_equivalent(teleported_gate(20), compiled)
    with pytest.raises(NotEquivalent):
        assert_equivalent(teleported_gate(20, forgotten=1), compiled)


def with_a_loop(angle):
    circuit = QuantumCircuit(30, 2).compose(ansatz(30))
    circuit.measure(4, 0)
    with circuit.if_test((0, 1)) as otherwise:
        circuit.crx(0.7, 5, 6)
    with otherwise:
        circuit.t(5)
    with circuit.while_loop((0, 1)):
        circuit.ry(angle, 4)
        circuit.rzz(pi / 5, 4, 5)
        circuit.measure(4, 0)
    return circuit.compose(ansatz(30))


def test_other_dynamic_programs_are_decided_where_their_structure_is_kept():
    compiled = transpile(with_a_loop(1.0), basis_gates=[*BASIS, "if_else", "while_loop"], optimization_level=1)
    assert_equivalent(with_a_loop(1.0), compiled)
    with pytest.raises(CannotCompare):
        assert_equivalent(with_a_loop(1.1), compiled)


def test_narrow_programs_never_load_the_wide_kernels():
    script = (
        "import sys; from qfuzz.oracles.equivalence import compare; from qfuzz.program.form import Gate, Program\n"
        "compare(*(Program.of(14, [Gate(name, (q,)) for q in range(14)]) for name in 'ht'))\n"
        "print([name for name in sys.modules if name.endswith('_kernel')])"
    )
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout == "[]\n"


def test_a_coordinator_does_not_load_numba():
    script = "import sys, qfuzz.cli.main, qfuzz.campaign.coordinator; print('numba' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout == "False\n"
