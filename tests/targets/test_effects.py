"""A pass that keeps the meaning but leaves its documented job undone is a failure, which a script proves."""

import contextlib
from dataclasses import replace
from math import pi

import pytest

from qfuzz.crashes.reduce.trial import Trial
from qfuzz.crashes.triage.blame import blame
from qfuzz.crashes.triage.steps import prove, untriaged
from qfuzz.oracles.examine import Examiner
from qfuzz.program.form import Barrier, Bits, Call, Data, Definition, Delay, For, If, Reset
from qfuzz.targets.settings import Case, Device, Settings, Step
from qfuzz.targets.target import Target
from support.circuits import gate, measure, program

IDLE = "compiled = circuit"
H, CX = gate("h", 0), gate("cx", 0, 1)
PAIRS = program(H, H, CX, CX, gate("rz", 1, 0.0))
TURNS = program(H, gate("t", 0), CX, gate("x", 1))
PHASES = program(gate("p", 0, 0.3), gate("p", 0, 0.4), gate("rz", 0, pi / 4))
ENDING = program(gate("h", 1), gate("h", 2), gate("z", 0), measure(0, 0), Reset((0,)), gate("swap", 1, 2))
WAITING = program(H, gate("h", 1), H, H, H, CX)
BLOCK = Call(Definition("block", 2, (H, CX, H)), (0, 1))
TAGGED = program(replace(H, tags=("keep",)), gate("t", 0), BLOCK)
TRIANGLE = program(gate("cx", 0, 2), gate("cx", 2, 1))
BASIS, LINE = Device(3, basis=("rz", "sx", "x", "cx")), Device(3, ((0, 1), (1, 2), (1, 0), (2, 1)))
TIMED = replace(LINE, basis=("rz", "sx", "x", "y", "cx"), options=Data(target=True, durations=(4,)))
SLOW = program(gate("cx", 0, 1), Delay((0, 1), 400), gate("cx", 0, 1), qubits=3)
SCHEDULE = ("TrivialLayout", "SabreSwap", "BasisTranslator", "ALAPScheduleAnalysis")
NO_PULSES = (
    "compiled.data = [one.replace(operation=Delay(4), params=[4]) if one.name == 'x' else one for one in compiled.data]"
)
NO_EVOLUTION = replace(gate("pauli_evolution", 0, 1, 0.0), data=Data(terms=(("II", 0.5), ("II", 0.5), ("ZZ", -1.0))))
TWO_MORE = "compiled += [cirq.CZ(*qubits)] * 2"


def step(name, **options):
    return Step(name, Data(options))


def row(source, steps, what, fault=IDLE, device=None):
    steps = [Step(one) if isinstance(one, str) else one for one in (steps if isinstance(steps, list) else [steps])]
    return Case(source, Settings(tuple(steps), device)), fault, what


QISKIT = [
    *(
        row(PAIRS, name, "inverse gates are left")
        for name in ("CommutativeCancellation", "CommutativeInverseCancellation", "InverseCancellation")
    ),
    row(PAIRS, "RemoveIdentityEquivalent", "an identity is left"),
    row(program(CX), "HoareOptimizer", "a gate with known controls is left"),
    row(PHASES, step("Optimize1qGates", basis=("p", "u")), "a chain is left"),
    row(PHASES, "SubstitutePi4Rotations", "a rotation is left"),
    row(TURNS, "Optimize1qGatesDecomposition", "a gate is outside the basis", device=BASIS),
    row(ENDING, "Decompose", "another number of operations"),
    row(TURNS, step("ConsolidateBlocks", collector="multi", force_consolidate=True), "a gate is in no block"),
    row(PAIRS, "CollectLinearFunctions", "gates are in no block"),
    row(program(BLOCK), "UnrollCustomDefinitions", "a custom gate is left", device=BASIS),
    row(ENDING, "ElidePermutations", "a permutation is left"),
    row(ENDING, "OptimizeSwapBeforeMeasure", "a final swap is left"),
    row(ENDING, "RemoveDiagonalGatesBeforeMeasure", "a diagonal gate is left"),
    row(ENDING, "ResetAfterMeasureSimplification", "a reset is left"),
    row(program(gate("h", 1), H, measure(0, 0)), "LightCone", "a gate outside the light cone is left"),
    row(program(Reset((0,))), "RemoveResetInZeroState", "a reset of a fresh qubit is left"),
    row(program(Barrier((0, 1)), Barrier((0, 1))), "MergeAdjacentBarriers", "barriers are not merged"),
    row(program(For((0, 1), (H,))), "UnrollForLoops", "a loop is left"),
    row(
        program(H, measure(0, 0), If(Bits((0,)), (H,)), qubits=2),
        "ContractIdleWiresInControlFlow",
        "an idle qubit is left",
        "compiled.if_test((bits[0], 1), QuantumCircuit(1), [1], [])",
    ),
    row(
        program(H),
        "OptimizeAnnotated",
        "an annotation is not reduced",
        "compiled.append(AnnotatedOperation(IGate(), [InverseModifier()] * 2), [0])",
    ),
    row(
        program(gate("t", 0), qubits=2),
        [
            step(name, template_list="reversible", alone=0, **more)
            for name, more in (("with_template", {"place": 1}), ("TemplateOptimization", {}))
        ],
        "a template is not used",
        "compiled = before.compose(XGate(), [0]).compose(XGate(), [0])",
    ),
    row(
        program(*(gate("cx", 0, one) for one in (1, 2, 3))),
        "StarPreRouting",
        "a star is left",
        "StarPreRouting = RemoveBarriers",
    ),
    row(program(gate("s", 0)), step("SolovayKitaev", small_table=True), "a gate is outside the basis"),
    row(TRIANGLE, "CSPLayout", "the layout is not perfect", device=LINE),
    row(
        program(CX),
        ["TrivialLayout", "BasicSwap"],
        "other operations",
        "compiled.swap(0, 1)\ncompiled.swap(0, 1)",
        LINE,
    ),
    row(program(Delay((0,), 40, "ns")), "TimeUnitConversion", "another delay", device=TIMED),
    row(SLOW, [*SCHEDULE, "PadDelay"], "a qubit ends at another time", "compiled.delay(8, 2)", TIMED),
    row(SLOW, [*SCHEDULE, "PadDynamicalDecoupling"], "other pulses", NO_PULSES, TIMED),
    row(SLOW, [*SCHEDULE, "ContextAwareDynamicalDecoupling"], "an idle qubit gets no pulses", NO_PULSES, TIMED),
]
CIRQ = [
    row(WAITING, "align_right", "an operation is not aligned"),
    row(WAITING, "align_left", "an operation is not aligned", "compiled = cirq.align_right(compiled)"),
    row(program(H, gate("x", 1)), step("stratified_circuit", categories=("X",)), "a moment mixes categories"),
    row(PAIRS, "drop_negligible_operations", "a negligible operation is left"),
    row(TURNS, "expand_composite", "a composite gate is left"),
    row(program(gate("z", 0), gate("cz", 0, 1)), "eject_z", "a Z gate is not pushed on"),
    row(program(gate("x", 0), gate("cz", 0, 1)), "eject_phased_paulis", "a Pauli gate is not pushed on"),
    row(ENDING, "drop_diagonal_before_measurement", "a diagonal gate is left"),
    row(ENDING, "lightcone_filter", "an operation outside the light cone is left"),
    row(ENDING, "defer_measurements", "a measurement is not deferred"),
    row(program(measure(1, 0), H, H), "synchronize_terminal_measurements", "a terminal measurement is not at the end"),
    row(TURNS, "merge_single_qubit_gates_to_phxz", "gates are not merged"),
    row(TURNS, "merge_single_qubit_moments_to_phxz", "another number of moments"),
    row(program(CX), step("merge_k_qubit_unitaries", k=2), "a gate is not rewritten"),
    row(WAITING, "add_dynamical_decoupling", "other moments get pulses"),
    row(WAITING, "IdleMomentsGauge", "an idle period has no gauge"),
    *(row(TAGGED, step(name, target_tags=("keep",)), "other tags") for name in ("remove_tags", "index_tags")),
    row(
        TAGGED,
        step("insertion_sort_transformer"),
        "a subcircuit is changed",
        "compiled = cirq.expand_composite(compiled, context=cirq.TransformerContext(deep=True))",
    ),
    row(
        TAGGED,
        step("eject_z", tags_to_ignore=("keep",)),
        "an ignored operation is changed",
        "compiled = cirq.remove_tags(compiled, target_tags={'keep'})",
    ),
    row(TURNS, "align_left", "its input is changed", "before.append(cirq.Moment())"),
    row(TURNS, "optimize_for_target_gateset", "more two-qubit gates than needed", TWO_MORE),
    row(TURNS, "two_qubit_matrix_to_sqrt_iswap_operations", "another two-qubit gate"),
    row(program(gate("cz", 0, 1)), "prepare_two_qubit_state_using_cz", "a product state takes a two-qubit gate"),
    row(program(gate("x", 0)), "transformers.unitary_to_pauli_string", "a Pauli string is not found", "string = None"),
]


@pytest.fixture(scope="module")
def targets():
    with contextlib.ExitStack() as stack:
        yield {name: stack.enter_context(Target(name)) for name in ("qiskit", "cirq")}


def judge(target, case):
    return Examiner(target, 20).judge(case)


def spoil(monkeypatch, target, statements):
    recipe = target.compiler.recipe

    def spoiled(*case):
        sound = recipe(*case)
        return replace(sound, source=f"{sound.source.rstrip()}\n{statements}\n")

    monkeypatch.setattr(target.compiler, "recipe", spoiled)


@pytest.mark.parametrize(
    ("name", "case", "fault", "what"),
    [
        pytest.param(name, *one, id=f"{one[0].settings.steps[-1].name}: {one[2]}")
        for name, rows in (("qiskit", QISKIT), ("cirq", CIRQ))
        for one in rows
    ],
)
def test_a_job_that_is_left_undone_fails(targets, monkeypatch, name, case, fault, what):
    assert judge(targets[name], case).verdict == "pass"
    spoil(monkeypatch, targets[name], fault)
    assert judge(targets[name], case).symptom == f"not as documented, {what}"


def test_neighbours_with_the_same_echo_are_not_orthogonal(targets):
    case, _, _ = QISKIT[-1]
    source = targets["qiskit"].render(SLOW) + targets["qiskit"].compiler.recipe(SLOW, case.settings).source
    source = source.replace("ContextAwareDynamicalDecoupling(", "PadDynamicalDecoupling(dd_sequence=[XGate()] * 2, ")
    checks = "not_orthogonal(compiled, witness, target)[0], misplaced_pulses(compiled, witness, target, [XGate()] * 2, [0, 0, 1])[0]"  # noqa: E501
    orthogonal, spacing = targets["qiskit"].value_of(source, f"[{checks}]")
    assert "not orthogonal" in orthogonal and "another spacing" in spacing


@pytest.mark.parametrize(
    ("offer", "what"),
    [
        ("clean=lambda n: 1", "declines"),
        ("clean=lambda n: 2, cx=lambda n: 5", "too many CX gates"),
        ("clean=lambda n: 2, depth=lambda n: 2", "too deep"),
    ],
)
def test_a_plug_in_is_held_to_its_offer(targets, offer, what):
    source = "circuit = QuantumCircuit(6)\ncircuit.mcx([0, 1, 2, 3, 4], 5)"
    assert what in targets["qiskit"].value_of(source, f"broken_offer(circuit, 'mcx.2_clean_kg24', {offer})")[0]


def test_a_plug_in_may_decline_a_plain_gate_with_the_name_of_its_object(targets):
    source = "circuit = QuantumCircuit(3)\ncircuit.append(QFTGate(3).inverse().inverse(), range(3))"
    assert targets["qiskit"].value_of(source, "broken_offer(circuit, 'qft.default')") == []


def test_a_wrong_result_goes_before_an_undone_job(targets, monkeypatch):
    spoil(monkeypatch, targets["qiskit"], "compiled = circuit.copy()\ncompiled.x(0)")
    assert judge(targets["qiskit"], QISKIT[0][0]).kind == "miscompile"


@pytest.mark.parametrize(
    ("name", "case", "fault", "symptom"),
    [
        ("qiskit", *QISKIT[-1][:2], "not as documented, an idle qubit gets no pulses"),
        ("cirq", CIRQ[0][0], "compiled.append(cirq.X(qubits[0]) ** float('nan'))", "angle not finite"),
    ],
    ids=["an undone job", "an angle that is no number"],
)
def test_a_script_proves(targets, monkeypatch, name, case, fault, symptom):
    target = targets[name]
    case = replace(case, program=program(H)) if name == "cirq" else case
    spoil(monkeypatch, target, fault)
    judgement = judge(target, case)
    assert (judgement.kind, judgement.symptom) == ("invalid-output", symptom)
    finding = prove(target, untriaged(target, case, judgement), 20)
    assert finding.outcome == "confirmed", finding.note
    assert "qfuzz" not in finding.script


@pytest.mark.parametrize(
    ("name", "source", "steps"),
    [
        ("qiskit", program(If(Bits((0,)), (gate("rz", 0, 0.0),)), bits=1), "RemoveIdentityEquivalent"),
        ("qiskit", program(gate("ecr", 1, 0), gate("ecr", 1, 0), CX), "HoareOptimizer"),
        ("qiskit", program(CX, CX), step("CommutativeInverseCancellation", matrix_based=True, max_qubits=1)),
        (
            "cirq",
            program(CX, measure(0, 0), If(Bits((0,)), (Call(Definition("empty", 1, ()), (1,), style=2),))),
            step("merge_k_qubit_unitaries", k=2),
        ),
        (
            "cirq",
            program(H, For((0,), (gate("x", 1), H, gate("x", 1)))),
            step("merge_single_qubit_moments_to_phxz", deep=True),
        ),
        ("cirq", program(gate("z", 0), gate("cz", 0, 1)), ["map_operations", "eject_z"]),
        ("qiskit", program(Call(Definition("permutation", 3, ()), (2, 1, 0), style=3)), "ElidePermutations"),
        (
            "qiskit",
            program(gate("x", 1), NO_EVOLUTION, gate("x", 1), gate("crz", 0, 1, 0.0)),
            step("CommutativeInverseCancellation", matrix_based=True),
        ),
    ],
    ids=[
        "in a block",
        "uncovered by the pass itself",
        "too wide",
        "an empty gate",
        "a subcircuit that narrows",
        "wrapped",
        "a namesake",
        "uncovered by matrices",
    ],
)
def test_work_that_is_not_promised_may_be_left(targets, name, source, steps):
    assert judge(targets[name], row(source, steps, "")[0]).verdict == "pass"


def test_eliding_the_swaps_of_an_earlier_routing_may_uncouple_gates(targets):
    steps = [step("SetLayout", layout=(0, 2, 1)), "LookaheadSwap", "copy.deepcopy", "ElidePermutations"]
    case, _, _ = row(program(gate("cx", 1, 0)), steps, "", device=Device(3, ((0, 1), (1, 2))))
    assert judge(targets["qiskit"], case).verdict == "pass"


def test_translation_is_not_blamed_for_idle_time_that_was_never_padded(targets):
    timing = Data(target=True, durations=(160, 80, 80), pulse_alignment=16, acquire_alignment=16)
    source = program(gate("x", 0), Delay((1,), 333), Barrier((0, 1)))
    case, _, _ = row(
        source, step("transpile", scheduling_method="alap"), "", device=Device(2, None, False, ("u", "cx"), timing)
    )
    failure = judge(targets["qiskit"], case)
    assert failure.symptom == "idle time is not padded"
    assert blame(case, Trial(targets["qiskit"], failure, 10))[1] == "transpile"
