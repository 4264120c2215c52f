import random
from dataclasses import replace

import pytest

from qfuzz.crashes.finding import Outcome
from qfuzz.crashes.triage.steps import prove, triage, untriaged
from qfuzz.oracles.examine import Examiner
from qfuzz.oracles.verdict import Kind, Verdict
from qfuzz.program.form import Arith, Bits, Call, Data, Definition, For, Gate, If, Logic, Register, Symbol, While
from qfuzz.program.walk import count_ops
from qfuzz.targets.cirq.simulators import CirqSimulators
from qfuzz.targets.compiler import Declined
from qfuzz.targets.registry import compiler_class
from qfuzz.targets.request import TargetRequest, open_target
from qfuzz.targets.settings import Case, Settings, Step
from qfuzz.targets.simulators.base import Simulator
from qfuzz.targets.target import Target
from support.circuits import gate, measure, program, spoiling

# Each is lopsided, so that a wrong order of qubits or bits would show.
CLASSICAL = program(gate("x", 0), gate("cx", 0, 2), measure(2, 1), measure(1, 0))
UNITARY = program(gate("h", 0), gate("s", 0), gate("cx", 0, 2), gate("x", 1), gate("swap", 1, 2), qubits=4)
DYNAMIC = program(gate("h", 0), measure(0, 1), If(Bits((1,)), (gate("x", 2),)), gate("x", 1), measure(1, 0))

INVERT_CX = "lambda op, _: cirq.CNOT(*op.qubits[::-1]) if op.gate == cirq.CNOT else op"
MISREAD = f"*(lambda one, *rest: (cirq.map_operations(one, {INVERT_CX}), *rest))"
LONG = program(gate("x", 0), gate("t", 1), gate("h", 2), gate("cx", 0, 1), gate("cz", 1, 2), gate("s", 2))


class WithFault(CirqSimulators):
    table = (
        *CirqSimulators.table,
        Simulator(
            "Backwards",
            1,
            f"cirq_counts(cirq.Simulator, {MISREAD}({{}}))",
            f"cirq_state(cirq.Simulator, {MISREAD}({{}}))",
        ),
        Simulator("Forgetful", 1, "cirq_counts(cirq.Simulator, *(lambda one, *rest: (one[:-1], *rest))({}))"),
        Simulator(
            "Biased", 1, "cirq_counts(cirq.Simulator, *(lambda one, *rest: (one + cirq.rx(0.5)(q[0]), *rest))({}))"
        ),
    )


@pytest.fixture(scope="module")
def planted():
    kind = spoiling(compiler_class("cirq"), "align_right", "compiled = compiled + cirq.X(qubits[0])")
    with Target("cirq", kind, extras=[WithFault]) as target:
        yield target


def settings(*names, **options):
    return Settings((*map(Step, names[:-1]), Step(names[-1], Data(options))))


@pytest.mark.parametrize(("name", "count"), [("qiskit", 5), ("tket", 1), ("cirq", 5)])
def test_every_simulator_passes_on_programs_that_it_takes(name, count):
    with open_target(TargetRequest(name)) as target:
        compiler, examiner, rng = target.compiler, Examiner(target, 30), random.Random(0)
        shares = {subject.name: subject.share for subject in compiler.subjects.values()}
        simulators = [subject.name for subject in compiler.subjects.values() if subject.category == "simulator"]
        assert len(simulators) == count
        assert sum(map(shares.get, simulators)) / sum(shares.values()) == pytest.approx(0.05, abs=0.01)
        for simulator in simulators:
            verdicts = []
            for source in (CLASSICAL, UNITARY, DYNAMIC) * 3:
                try:
                    drawn = compiler.draw(simulator, source, rng)
                    # The steps before the simulator may meet one of the compiler's own bugs.
                    if examiner.judge(Case(source, Settings(drawn.steps[:-1], drawn.device))).verdict is Verdict.PASS:
                        verdicts.append(examiner.judge(Case(source, drawn)).verdict)
                except Declined:
                    continue
            assert set(verdicts) == {Verdict.PASS}, simulator


@pytest.mark.parametrize("options", [{"seed": 5}, {"state": True}])
def test_a_simulator_fault_is_blamed_on_the_simulator(planted, options):
    case = Case(LONG, settings("align_left", "Backwards", **options))
    failure = Examiner(planted).judge(case)
    assert failure.kind is Kind.DISTRIBUTION
    assert "total variation" in failure.message
    assert "Hellinger" in failure.message
    finding = triage(planted, case, failure)
    assert (finding.component, finding.outcome) == ("Backwards", Outcome.CONFIRMED), finding.note
    assert (len(finding.case.settings.steps), count_ops(finding.case.program)) == (1, 2)
    assert "qfuzz" not in finding.script
    mended = finding.script.replace("op.qubits[::-1]", "op.qubits")
    assert planted.run_script(mended, 30).status == 0


def test_a_small_bias_is_confirmed(planted):
    failure = Examiner(planted).judge(Case(program(gate("h", 1)), settings("Biased")))
    assert (failure.kind, failure.distance) == (Kind.DISTRIBUTION, pytest.approx(0.061, abs=0.02))


def test_source_and_compiled_circuit_are_sampled_side_by_side(planted):
    assert (
        Examiner(planted).judge(Case(LONG, settings("align_left", "Simulator", against_source=True))).verdict == "pass"
    )
    case = Case(program(gate("x", 0), gate("cx", 0, 1)), settings("expand_composite", "Backwards", against_source=True))
    failure = Examiner(planted).judge(case)
    assert "equivalent source" in failure.message
    finding = prove(planted, replace(untriaged(planted, case, failure), hit_rate=1), 30)
    assert finding.outcome is Outcome.CONFIRMED, finding.note


def test_a_compiler_fault_is_blamed_on_the_compiler(planted):
    case = Case(LONG, settings("align_right", "Simulator"))
    finding = triage(planted, case, Examiner(planted).judge(case))
    assert (finding.kind, finding.component, finding.outcome) == (Kind.MISCOMPILE, "align_right", Outcome.CONFIRMED)


def test_an_endless_program_is_not_simulated():
    endless = program(While(Logic("not", (Bits((0,)),)), (gate("x", 0),)))
    with open_target(TargetRequest("qiskit")) as target, pytest.raises(Declined):
        Examiner(target).judge(Case(endless, settings("AerSimulator.statevector")))


@pytest.mark.parametrize(
    ("simulator", "subcircuit"),
    [
        ("StabilizerSampler", Call(Definition("sub", 1, (Gate("rx", (0,), (0.3,)), Gate("rx", (0,), (-0.3,)))), (0,))),
        # A loop has no resolver of its own, which would turn what is left of the symbols into a number.
        ("DensityMatrixSimulator", For((0, 1), (Gate("rz", (0,), (Arith("-", (Symbol("phi"), Symbol("phi"))),)),))),
    ],
)
def test_a_subcircuit_is_simulated_only_where_each_of_its_gates_can_be(planted, simulator, subcircuit):
    source = program(subcircuit, measure(0, 0))
    if isinstance(subcircuit, For):
        source = replace(source, bindings=(Data(phi=0.5),))
    with pytest.raises(Declined):
        Examiner(planted, 30).judge(Case(source, settings(simulator)))


def test_a_simulator_that_loses_a_record_gives_wrong_counts_and_no_crash(planted):
    source = replace(program(gate("x", 0), measure(0, 0), measure(0, 1)), cregs=(Register("cr", 2),))
    judgement = Examiner(planted, 30).judge(Case(source, settings("Forgetful")))
    assert judgement.kind is Kind.DISTRIBUTION


def test_a_bit_that_a_pass_has_dropped_reads_as_zero():
    source = "circuit = QuantumCircuit(1, 1)\ncircuit.x(0)\ncircuit.measure(0, 0)"
    with Target("qiskit") as target:
        counts = target.evaluate(source, "aer_counts(circuit, circuit.qubits, [None, *circuit.clbits], 5, 0)")
    assert counts.value == {"011": 5}
