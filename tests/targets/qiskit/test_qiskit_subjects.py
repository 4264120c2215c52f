"""Subjects, their preconditions and their blame."""

from math import pi

import pytest

from qfuzz.oracles.verdict import Verdict
from qfuzz.program.form import Call, Data, Definition, Gate, Program, Register
from qfuzz.targets.claims import SameCircuit
from qfuzz.targets.compiler import Declined
from qfuzz.targets.contract import EXACT
from qfuzz.targets.settings import Case, Device, Settings, Step

LINE = Device(3, ((0, 1), (1, 2)), basis=("rz", "sx", "cx"))
TRIANGLE = Program.of(
    3, [Gate("cx", (0, 1)), Gate("swap", (1, 2)), Gate("h", (2,)), Gate("cx", (2, 0)), Gate("cz", (0, 1))]
)


def steps(*names):
    return tuple(map(Step, names))


@pytest.mark.parametrize(
    "settings",
    [
        Settings(steps("SabreSwap"), LINE),  # no layout
        Settings(steps("TrivialLayout", "SabreSwap"), None),
        Settings(steps("TrivialLayout", "ElidePermutations"), LINE),
        Settings(steps("TrivialLayout"), Device(2, ((0, 1),))),
        Settings(steps("BasisTranslator"), Device(3, basis=("t", "cx"))),
        Settings(steps("TrivialLayout", "SabreSwap", "BasisTranslator", "PadDelay"), LINE),
        Settings(steps("qasm3.dumps", "RemoveBarriers")),
        Settings(steps("RemoveBarriers", "qasm2.loads")),
        Settings((Step("RemoveBarriers", Data(unknown=1)),)),
    ],
)
def test_a_broken_precondition_is_declined(qiskit, settings):
    with pytest.raises(Declined):
        qiskit.compiler.recipe(TRIANGLE, settings)


def test_the_transpiler_gets_no_custom_gate_named_like_a_built_in_one(qiskit):
    program = Program.of(1, [Call(Definition("h", 1, (Gate("t", (0,)),)), (0,))])
    with pytest.raises(Declined):
        qiskit.compiler.recipe(program, Settings(steps("transpile"), LINE))
    assert qiskit.compiler.recipe(program, Settings(steps("qpy.dump"))).contract == EXACT


def test_a_preset_is_held_to_every_input_only_where_it_may_not_assume_zeros(qiskit):
    def contract(**options):
        return qiskit.compiler.recipe(TRIANGLE, Settings((Step("transpile", Data(options)),), LINE)).contract

    assert contract().zero_inputs
    assert contract(qubits_initially_zero=False) == EXACT


def test_layouts_compose_across_compilations_and_into_an_export(examiner):
    first = Step("transpile", Data(optimization_level=2, initial_layout=(2, 0, 1), qubits_initially_zero=False))
    for rest in ((first,), steps("qasm3.dumps"), steps("qasm2.dumps"), steps("qpy.dump")):
        assert examiner.judge(Case(TRIANGLE, Settings((first, *rest), LINE))).verdict is Verdict.PASS


def test_an_export_names_qubits_that_only_an_elided_swap_touched(examiner):
    settings = Settings(
        (Step("transpile", Data(optimization_level=2, qubits_initially_zero=False)), Step("qasm3.dumps"))
    )
    assert examiner.judge(Case(Program.of(2, [Gate("swap", (0, 1))]), settings)).verdict is Verdict.PASS


@pytest.mark.parametrize("exporter", ["qasm2.dumps", "qasm3.dumps", "qasm3.dumps_experimental"])
def test_an_export_with_a_layout_and_a_loose_qubit_is_read_in_the_exporters_order(examiner, exporter):
    program = Program((Register("a", 1), Register("b", 1, "loose")), (), (Gate("x", (1,)), Gate("swap", (0, 1))))
    settings = Settings((Step("transpile", Data(optimization_level=2)), Step(exporter)))
    assert examiner.judge(Case(program, settings)).verdict is Verdict.PASS


def test_a_global_phase_gate_is_lowered_before_it_is_translated(qiskit):
    program = Program.of(1, [Gate("gphase", (), (pi / 3,), style=2)])
    with pytest.raises(Declined):
        qiskit.compiler.recipe(program, Settings(steps("BasisTranslator"), LINE))


def test_alignment_is_asked_for_only_where_gates_fit_the_grid(qiskit):
    def problems(duration):
        device = Device(
            3, LINE.edges, basis=LINE.basis, options=Data(target=True, durations=[duration], acquire_alignment=16)
        )
        settings = Settings((Step("transpile", Data(scheduling_method="asap")),), device)
        return qiskit.compiler.recipe(TRIANGLE, settings).problems

    assert "aligned" in problems(32)
    assert "aligned" not in problems(24)


@pytest.mark.parametrize("level", range(4))
def test_each_snapshot_of_a_preset_keeps_the_meaning(examiner, level):
    settings = Settings((Step("transpile", Data(optimization_level=level, qubits_initially_zero=False)),), LINE)
    recipe = examiner.target.compiler.traced(TRIANGLE, settings)
    examination = examiner.open(TRIANGLE)
    (reply,) = examiner.target.run(TRIANGLE, [recipe], 20)
    snapshots = reply.answer.snapshots
    assert "BasisTranslator" in [snapshot.name for snapshot in snapshots]
    for snapshot in snapshots:
        judgement = examination.judge_answer(snapshot.circuit, SameCircuit(recipe.contract), settings)
        assert judgement.verdict is Verdict.PASS, snapshot.name


def test_an_inner_pass_is_isolated_on_the_presets_basis(examiner):
    settings = Settings((Step("transpile", Data(optimization_level=2)),), LINE)
    alone = next(examiner.target.compiler.isolate("CommutativeCancellation", TRIANGLE, settings))
    assert (alone.steps, alone.device.basis) == (steps("CommutativeCancellation"), LINE.basis)
    assert examiner.judge(Case(TRIANGLE, alone)).verdict is Verdict.PASS


def test_an_error_is_blamed_on_the_pass_that_raised_it(qiskit):
    source = "circuit = QuantumCircuit(1)\ncircuit.append(Gate('opaque', 1, []), [0])\n"
    answer = qiskit.evaluate(source + "transpile(circuit, basis_gates=['u'])", "0")
    assert answer.component == "HighLevelSynthesis"


def test_a_layout_that_cannot_be_read_is_blamed_on_the_pass_that_left_it(qiskit):
    source = """
class Spoils(TransformationPass):
    def run(self, dag):
        self.property_set["virtual_permutation_layout"] = Layout({Qubit(): 0})
        return dag
circuit = QuantumCircuit(1)
PassManager([RemoveBarriers(), Spoils()]).run(circuit, callback=tracer(snapshot, circuit, [], 1))
"""
    assert qiskit.evaluate(source, "0").component == "Spoils"


def test_a_snapshot_follows_bits_by_position_as_the_final_check_does(qiskit):
    source = """
class DropsFirstBit(TransformationPass):
    def run(self, dag):
        dag.remove_clbits(dag.clbits[0])
        return dag
circuit, seen = QuantumCircuit([Qubit(), Clbit(), Clbit()]), []
note = lambda *_, final_bits, **__: seen.extend(final_bits)
PassManager([DropsFirstBit()]).run(circuit, callback=tracer(note, circuit, circuit.clbits, 1))
"""
    assert qiskit.evaluate(source, "seen == [circuit.clbits[1], None]").value is True
