import itertools
import random
from dataclasses import replace
from math import pi

import pytest

from qfuzz.crashes.finding import Outcome
from qfuzz.crashes.reproducer.prove import prove
from qfuzz.crashes.triage.steps import untriaged
from qfuzz.generators import wide
from qfuzz.generators.base import Request
from qfuzz.oracles.equivalence import Output, compare, find_wide_witness, find_witness
from qfuzz.oracles.examine import Examiner
from qfuzz.oracles.limits import CAMPAIGN, Undecided
from qfuzz.oracles.pair import Pair
from qfuzz.oracles.verdict import Kind, Verdict
from qfuzz.oracles.wide import clifford, factored
from qfuzz.program import codec
from qfuzz.program.features import EVERYTHING
from qfuzz.program.form import Control, Data, Gate, Measure, Program, Reset
from qfuzz.program.gates import GATES
from qfuzz.program.validate import validate
from qfuzz.targets import devices
from qfuzz.targets.contract import DISTRIBUTION, FROM_ZERO, UP_TO_PHASE
from qfuzz.targets.registry import compiler_class
from qfuzz.targets.request import TargetRequest, open_target
from qfuzz.targets.settings import Case, Device, Settings, Step
from qfuzz.targets.target import Target
from support.circuits import gate, measure, program, spoiling

CLIFFORD = ("h", "s", "sx", "y", "cx", "cz", "iswap", "ecr")
REVERSIBLE = ("x", "cx", "ccx", "cswap")
TWO_ISLANDS = devices.grid(127) + [(127 + first, 127 + second) for first, second in devices.line(6)]
WRONG_SWAP = """\
swaps = [index for index, item in enumerate(compiled.data) if item.name == "swap"]
first, second = (compiled.find_bit(qubit).index for qubit in compiled.data[swaps[len(swaps) // 2]].qubits)
third = next(b if a in (first, second) else a for a, b in edges if (a in (first, second)) != (b in (first, second)))
wrong = next([compiled.qubits[a], compiled.qubits[b]] for a, b in edges if third in (a, b) and {a, b} & {first, second})
compiled.data[swaps[len(swaps) // 2]] = compiled.data[swaps[len(swaps) // 2]].replace(qubits=wrong)"""


def drawn(names, width, count, seed=0, reach=6):
    rng, body = random.Random(seed), []
    for name in rng.choices(names, k=count):
        start = rng.randint(0, max(0, width - reach))
        body.append(gate(name, *rng.sample(range(start, min(width, start + reach)), GATES[name].num_qubits)))
    return program(*(gate("x", qubit) for qubit in range(width)), *body)


def routing(edges, basis=(), **options):
    device = Device(max(map(max, edges)) + 1, tuple(edges), basis=basis)
    return Settings((Step("transpile", Data(options, qubits_initially_zero=False)),), device)


@pytest.fixture(scope="module")
def qiskit():
    with Target("qiskit") as target:
        yield target


@pytest.mark.parametrize("contract", [UP_TO_PHASE, FROM_ZERO, DISTRIBUTION])
def test_stabilisers_agree_with_the_state_vector(contract):
    rng, verdicts = random.Random(1), []

    def operation():
        name = rng.choice((*CLIFFORD, "z", "measure", "measure", "reset"))
        if name in GATES:
            return gate(name, *rng.sample(range(3), GATES[name].num_qubits))
        return Reset((rng.randrange(3),)) if name == "reset" else measure(rng.randrange(3), rng.randrange(2))

    for _ in range(200):
        body = [operation() for _ in range(8)]
        place = rng.randrange(8)
        source, output = program(*body, qubits=3, bits=2), program(*body[:place], *body[place + 1 :], qubits=3, bits=2)
        found = clifford.difference(Pair(source, output, contract, CAMPAIGN).sides, CAMPAIGN)
        verdicts.append(compare(source, output, contract).distance > 1e-6)
        assert (found.distance, found.observable is not None) == (verdicts[-1], verdicts[-1])
    assert 20 < sum(verdicts) < 180


def test_a_witness_excites_the_qubit_that_leaks_to_a_spare_wire():
    witness = find_wide_witness(Program.of(1, [gate("z", 0)]), Program.of(2, [gate("z", 0), gate("cx", 0, 1)]))
    assert witness.label != "0"


def test_product_states_agree_with_the_state_vector():
    rng = random.Random(2)
    for seed in range(60):
        ends = [measure(qubit, qubit) for qubit in range(rng.randrange(4))]
        body = [*drawn(("t", "h", "ccx", "cx", "ch"), 4, 8, seed).body, gate("t", 3)]
        contract = rng.choice((UP_TO_PHASE, FROM_ZERO, DISTRIBUTION))
        source = program(gate("ch", 2, 3), *body, *ends)
        output = program(gate("ch", 2, 3), *body, gate(rng.choice(("t", "h")), rng.randrange(4)), *ends)
        differs = compare(source, output, contract).distance > 1e-6
        assert (
            factored.difference(Pair(source, output, contract, CAMPAIGN).sides, CAMPAIGN).distance > 1e-6
        ) == differs


def test_gates_that_are_clifford_only_together_are_fused():
    source = drawn(CLIFFORD, 40, 60)
    turned = [gate("rz", 0, 0.3), gate("rx", 1, 0.4), gate("cx", 0, 1), gate("rz", 0, -0.3), gate("rx", 1, -0.4)]
    halves = [gate("cp", 2, 3, 1.0), gate("cp", 2, 3, pi - 1.0)]
    output = program(*source.body, *turned, *halves, gate("cx", 0, 1))
    assert find_witness(source, output).observable is not None
    assert compare(source, program(*output.body, gate("cz", 2, 3))).distance == 0


@pytest.mark.parametrize(
    ("names", "edges", "basis", "level"),
    [
        (CLIFFORD, devices.heavy_hex(127), ("rz", "sx", "x", "ecr"), 2),
        (CLIFFORD, TWO_ISLANDS, ("u", "cx"), 1),
        (REVERSIBLE, devices.grid(130), ("rz", "sx", "x", "cz"), 1),
    ],
)
def test_a_routed_program_passes_and_fails_with_one_more_gate(qiskit, names, edges, basis, level):
    source = drawn(names, 127, 80 if names is CLIFFORD else 15)
    source = program(*source.body, *(measure(qubit, qubit // 2) for qubit in range(0, 127, 2)))
    recipe = qiskit.compiler.recipe(source, routing(edges, basis, optimization_level=level, layout_method="trivial"))
    answer = next(iter(qiskit.run(source, [recipe], 60))).answer
    body, final = codec.decode_block(answer.bodies[0]), tuple(answer.final)
    result = compare(source, Output(program(*body, qubits=answer.qubits), final))
    assert result.distance - result.slack < 1e-6
    assert compare(source, Output(program(gate("h", 4), *body, qubits=answer.qubits), final)).distance > 0.5


def test_a_small_program_that_is_moved_across_many_wires():
    start, end = (gate("ry", 0, 0.3), gate("t", 1)), gate("crx", 0, 1, 0.7)
    hops = [gate("cx", *pair) for a, b in itertools.pairwise(range(1, 40)) for pair in ((a, b), (b, a), (a, b))]
    source, moved = program(*start, end), program(*start, *hops, replace(end, qubits=(0, 39)))
    assert compare(source, Output(moved, (0, 39))).distance < 1e-9
    assert compare(source, Output(moved, (0, 38))).distance > 0.5
    assert compare(source, Output(program(*moved.body, gate("rz", 39, 0.1)), (0, 39))).distance > 0.03


def test_reversible_programs_keep_their_relative_phases_and_wide_gates():
    source = drawn(REVERSIBLE, 100, 80)
    assert compare(source, program(*source.body, gate("ccz", 1, 50, 99))).distance == pytest.approx(2**0.5)
    flip = Gate("x", tuple(range(100)), (), (Control((1,) * 99),))
    assert compare(program(flip, flip), program(qubits=100)).distance == 0
    assert find_witness(program(flip), program(qubits=100)).label == "1" * 100


def test_deep_programs_that_share_nothing_are_undecided():
    source, other = (drawn(("h", "h", "t", "csx", "cx"), 30, 3000, seed, reach=30) for seed in (0, 1))
    with pytest.raises(Undecided, match="30 qubits are too many"):
        compare(source, other, FROM_ZERO, replace(CAMPAIGN, search=5e8))


@pytest.mark.parametrize(("names", "count"), [(CLIFFORD, 80), (("cx", "x", "ccx"), 15), (("h", "t", "ch", "csx"), 80)])
def test_one_wrong_swap_on_127_qubits_is_found_and_proved(qiskit, names, count):
    case = Case(drawn(names, 127, count), routing(devices.heavy_hex(127), ("cx", "swap", "u")))
    assert Examiner(qiskit, 60).judge(case).verdict is Verdict.PASS
    with Target("qiskit", spoiling(compiler_class("qiskit"), "transpile", WRONG_SWAP)) as faulty:
        failure = Examiner(faulty, 60).judge(case)
        assert failure.kind is Kind.MISCOMPILE
        finding = prove(faulty, replace(untriaged(faulty, case, failure), hit_rate=1), 120)
    assert finding.outcome is Outcome.CONFIRMED, finding.note
    assert "qfuzz" not in finding.script
    mended = qiskit.run_script(finding.script.replace("qubits=wrong", ""), 60)
    assert mended.status == 0, mended.output


@pytest.mark.parametrize("tail", [(), (gate("ccx", 0, 1, 2),)])
@pytest.mark.parametrize(
    ("name", "step", "fault"),
    [
        ("tket", "RemoveRedundancies", "compiled = Circuit(30, 1).X(7).add_circuit(compiled, range(30), [0])"),
        ("cirq", "align_left", "compiled = cirq.X(qubits[7]) + compiled"),
    ],
)
def test_the_wide_proof_follows_every_sdk(spoiled, name, step, fault, tail):
    target = spoiled(name, step, fault)
    case = Case(program(*drawn(("cx", "swap"), 30, 40).body, *tail, measure(3, 0)), Settings((Step(step),)))
    failure = Examiner(target, 60).judge(case)
    finding = prove(target, replace(untriaged(target, case, failure), hit_rate=1), 120)
    assert (finding.kind, finding.outcome) == (Kind.MISCOMPILE, Outcome.CONFIRMED), finding.note
    assert target.run_script(finding.script.replace(fault, ""), 60).status == 0


@pytest.fixture(scope="module")
def spoiled():
    opened = {}

    def target(name, step, fault):
        if name not in opened:
            opened[name] = Target(name, spoiling(compiler_class(name), step, fault))
        return opened[name]

    yield target
    for one in opened.values():
        one.close()


def test_generated_wide_programs_can_be_judged():
    programs = [wide.generate(random.Random(seed), Request(EVERYTHING)) for seed in range(40)]
    assert max(one.num_qubits for one in programs) >= 127
    for one in programs:
        validate(one)
        assert EVERYTHING.admits(one)
        assert compare(one, one).distance < 1e-9


def test_a_script_that_must_follow_the_branches_of_many_measurements_starts_from_a_basis_state():
    # The pass writes classical logic, which only the script with branches can follow.
    body = [gate("swap", 0, 2), *(Measure((qubit,), (qubit,)) for qubit in range(15))]
    case = Case(Program.of(15, body, 15), Settings((Step("CliffordPushThroughMeasures"),)))
    with open_target(TargetRequest("tket==2.18.5")) as target:
        failure = Examiner(target, 10).judge(case)
        finding = prove(target, untriaged(target, case, failure), 30)
    assert failure.kind is Kind.MISCOMPILE
    assert finding.outcome is Outcome.CONFIRMED
    assert set(finding.witness.partition(">")[0]) <= set("|01")
