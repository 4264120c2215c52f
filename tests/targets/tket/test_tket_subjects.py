"""Every subject runs, and is held to the right contract."""

import random
from math import pi

import pytest

from qfuzz.oracles.crash import judge_exception
from qfuzz.oracles.verdict import Verdict
from qfuzz.program.expressions import equals
from qfuzz.program.form import Barrier, Bits, Data, Gate, If, Logic, Measure, Program, Register, While
from qfuzz.targets.claims import SameCircuit
from qfuzz.targets.compiler import Declined
from qfuzz.targets.contract import Keeps
from qfuzz.targets.host.answers import Raised
from qfuzz.targets.settings import Case, Device, Settings, Step

LINE = Device(4, ((0, 1), (1, 2), (2, 3)))
TRIANGLE = Program.of(3, [Gate("h", (0,)), Gate("cx", (0, 1)), Gate("t", (1,)), Gate("cx", (1, 2)), Gate("cx", (2, 0))])
DYNAMIC = Program.of(2, [Gate("h", (0,)), Measure((0,), (0,)), If(equals([0], 1), (Gate("x", (1,)),))], 1)


def step(name, **options):
    return Step(name, Data(options))


def case(program, *steps, device=None):
    return Case(program, Settings(steps, device))


def test_drawn_settings_always_have_a_recipe(tket_target, tket_programs):
    compiler, rng, drawn = tket_target.compiler, random.Random(1), 0
    for program in tket_programs[:40]:
        for subject in compiler.subjects:
            try:
                settings = compiler.draw(subject, program, rng)
            except Declined:
                continue
            drawn += 1
            compile(compiler.recipe(program, settings).source, "recipe", "exec")
            assert settings.steps
    assert drawn > 20 * len(compiler.subjects)


@pytest.mark.parametrize("cycle", [0, 2, 3])
def test_layouts_compose_across_permutations_and_mappings(tket_examiner, cycle):
    steps = (
        step("Circuit.rename_units"),
        step("Circuit.replace_SWAPs", cycle=cycle),
        step("DefaultMappingPass"),
        step("CliffordSimp"),
        step("Transform.RebaseToTket"),
        step("FlattenRelabelRegistersPass", label="flat"),
    )
    assert tket_examiner.judge(case(TRIANGLE, *steps, device=LINE)).verdict is Verdict.PASS


def test_marked_qubits_weaken_the_contract(tket_target):
    def contract(*steps):
        return tket_target.compiler.recipe(DYNAMIC, Settings(steps)).contract

    assert not contract(step("SimplifyInitial")).zero_inputs
    assert contract(step("SimplifyInitial", create_all_qubits=True)).zero_inputs
    assert contract(step("Circuit.qubit_create"), step("SimplifyInitial")).zero_inputs
    assert contract(step("RemoveDiscarded")).keeps is Keeps.STATE
    assert contract(step("Circuit.qubit_discard"), step("RemoveDiscarded")).keeps is Keeps.DISTRIBUTION


@pytest.mark.parametrize(
    "declined",
    [
        case(DYNAMIC, step("PauliSimp")),
        case(TRIANGLE, step("RoutingPass")),
        case(TRIANGLE, step("RoutingPass"), device=Device(2, ((0, 1),))),
        case(TRIANGLE, step("RoutingPass"), device=Device(4, ((0, 1), (2, 3)))),
        case(TRIANGLE, step("DecomposeSwapsToCXs"), device=LINE),
        case(TRIANGLE, step("CliffordSimp"), step("circuit_to_qasm_str")),
        case(TRIANGLE, step("circuit_to_qasm_str"), step("RemoveRedundancies")),
        case(TRIANGLE, step("RemoveRedundancies"), step("circuit_from_qasm_str")),
        case(TRIANGLE, step("RebaseTket"), step("Transform.ThreeQubitSquash", target_2qb_gate="TK2")),
        case(TRIANGLE, step("Circuit.remove_blank_wires"), step("Unitary3qBox")),
        case(Program.of(1, [Gate("x", (0,))], 1), step("Circuit.transpose")),
        case(TRIANGLE, step("NoSuchPass")),
    ],
    ids=lambda declined: declined.settings.describe(),
)
def test_a_broken_precondition_declines(tket_target, declined):
    with pytest.raises(Declined):
        tket_target.compiler.recipe(declined.program, declined.settings)


@pytest.mark.parametrize(
    "refused",
    [
        case(TRIANGLE, step("CircBox"), step("SynthesiseTket")),
        case(Program.of(2, [Gate("ch", (0, 1))]), step("PauliSimp")),
        case(Program.of(2, [Gate("ch", (0, 1))]), step("CircBox"), step("GuidedPauliSimp")),
        case(Program.of(1, [Gate("gpi", (0,), (1.0,))]), step("circuit_to_qasm_str")),
        case(Program.of(2, [Barrier((0, 1))]), step("AASRouting"), device=LINE),
        case(TRIANGLE, step("AutoRebase", gateset=["H"])),
    ],
    ids=lambda refused: refused.settings.describe(),
)
def test_a_deliberate_error_is_a_refusal(tket_examiner, refused):
    assert tket_examiner.judge(refused).verdict is Verdict.REFUSED


@pytest.mark.parametrize(
    "sound",
    [
        case(DYNAMIC, step("SynthesiseTket", verified=True)),
        case(Program.of(2, [Gate("rzz", (0, 1), (-pi,))]), step("Transform.OptimisePauliGadgets")),
        case(Program.of(1, [Gate("t", (0,))]), step("TermSequenceBox", strat="Greedy")),
        case(Program.of(1, [Gate("gphase", (), (1.0,))]), step("separate_classical")),
        case(Program((Register("qr", 1), Register("anc", 1)), (), (Gate("cx", (0, 1)),)), step("circuit_to_zx")),
    ],
    ids=lambda sound: sound.settings.describe(),
)
def test_what_tket_does_not_promise_raises_no_alarm(tket_examiner, sound):
    assert tket_examiner.judge(sound).verdict is Verdict.PASS


@pytest.mark.parametrize(
    ("name", "member"),
    [
        ("FullPeepholeOptimise", "KAKDecomposition"),
        ("PeepholeOptimise2Q", "CliffordSimp"),
        ("DefaultMappingPass", "RoutingPass"),
        ("ContextSimp", "SimplifyInitial"),
    ],
)
def test_a_composite_pass_shows_its_members(tket_target, tket_examiner, name, member):
    compiler, settings = tket_target.compiler, Settings((step("Circuit.rename_units"), step(name)), LINE)
    recipe = compiler.traced(TRIANGLE, settings)
    (reply,) = tket_target.run(TRIANGLE, [recipe], 10)
    snapshots = reply.answer.snapshots
    assert member in [snapshot.name for snapshot in snapshots]
    examination = tket_examiner.open(TRIANGLE)
    for snapshot in snapshots:
        judgement = examination.judge_answer(snapshot.circuit, SameCircuit(recipe.contract), settings)
        assert judgement.verdict is Verdict.PASS, snapshot.name
    alone = next(compiler.isolate(member, TRIANGLE, settings))
    assert [each.name for each in alone.steps] == [member]
    assert tket_examiner.judge(Case(TRIANGLE, alone)).verdict is Verdict.PASS
    unbuildable = Program.of(1, [While(Bits((0,)), (Gate("x", (0,)),))], 1)
    for offered in list(compiler.isolate(member, unbuildable, settings)):  # only running it may be declined
        with pytest.raises(Declined):
            tket_examiner.judge(Case(unbuildable, offered))


@pytest.mark.parametrize("state", [[True, False], [False, True], [True] * 3])
def test_a_wide_controlled_box_is_read_without_its_decomposition(tket_examiner, state):
    rotation = Gate("pauli_rotation", (3, 2, 1, 0), (pi,), data=Data(letters="ZXXY"))
    case = Case(Program.of(4, [rotation, Gate("t", (1,))]), Settings((step("QControlBox", control_state=state),)))
    assert tket_examiner.judge(case).verdict is Verdict.PASS


def test_settings_get_simpler(tket_target):
    settings = Settings((step("AutoRebase", gateset=["CX", "H", "TK1"]), step("PeepholeOptimise2Q")))
    simpler = {each.steps for each in tket_target.compiler.simpler_settings(settings)}
    assert (step("AutoRebase", gateset=["CX", "TK1"]), settings.steps[1]) in simpler
    assert (settings.steps[0], step("SynthesiseTket")) in simpler


@pytest.mark.parametrize("wrapper", ["RepeatPass", "SequencePass", "CnXPairwiseDecomposition", "DecomposeSwapsToCXs"])
def test_a_pass_gives_way_to_one_that_it_runs_with_no_option_set(tket_target, wrapper):
    simpler = tket_target.compiler.simpler_settings(Settings((step(wrapper),)))
    assert Settings((step("RemoveRedundancies"),)) in simpler
    verified = tket_target.compiler.simpler_settings(Settings((step(wrapper, verified=True),)))
    assert Settings((step("RemoveRedundancies", verified=True),)) in verified


def test_only_routing_among_cheap_steps_gets_a_short_limit(tket_target):
    def patience(*names):
        return tket_target.compiler.patience(TRIANGLE, Settings(tuple(map(step, names)), LINE))

    assert patience("RoutingPass") < 1
    assert patience("RebaseTket") is patience("RoutingPass", "Circuit.get_statevector") is None


def test_a_sum_that_may_overflow_before_it_is_compared_is_a_truth_table(tket_target):
    def source(op):
        condition = Logic("!=", (Logic(op, (Bits((0, 1)), 3), 2), 0))
        return tket_target.render(Program.of(1, [If(condition, (Gate("x", (0,)),))], 2))

    assert "RegXor" in source("^")
    assert "RegAdd" not in source("+")


@pytest.mark.parametrize("operation", ["qif (q[1] = 1) U1(0) q[0]", "ExplicitPredicate c[0], c[1]", "SetBits(1) c[0]"])
def test_an_error_has_one_symptom_whichever_operation_it_names(tket_target, operation):
    def symptom(named):
        message = f"Error trying to simulate circuit {named}; Phase: 0.0"
        raised = Raised(stage="compile", classes=["RuntimeError"], message=message, frames=[], component=None)
        return judge_exception(raised, tket_target.compiler, Settings()).symptom

    assert symptom(operation) == symptom("Reset q[0]")
