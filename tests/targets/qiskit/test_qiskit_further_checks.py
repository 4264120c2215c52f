"""The checks beside a circuit's meaning fail on planted faults, and reshaping a circuit keeps that meaning."""

from dataclasses import replace
from math import pi

import pytest

from qfuzz.campaign.schedule import choose_subjects
from qfuzz.oracles.examine import Examiner
from qfuzz.oracles.verdict import Kind, Verdict
from qfuzz.program.form import Data, Gate, Measure, Program
from qfuzz.targets.compiler import Declined
from qfuzz.targets.settings import Case, Device, Settings, Step
from qfuzz.targets.target import Target
from qfuzz.worker.jobs import Description

MEASURED = Program.of(3, [Gate("rx", (0,), (0.3,)), Gate("rzz", (0, 2), (0.4,)), Measure((0, 2), (0, 1))], 2)
PAIR = "circuit = QuantumCircuit(2)\ncircuit.x(0)\ncircuit.cx(0, 1)\n"
TIMED = f"{PAIR}target = make_target(2, ['x', 'cx'], [(0, 1)], durations=[10])\n"


def judge_with(examiner, planted, settings, program=MEASURED):
    """With these statements run before the case's own."""
    recipe = examiner.target.compiler.recipe(program, settings)
    faulty = replace(recipe, source=f"{planted}\n{recipe.source}")
    (result,) = examiner.open(program).run([(settings, faulty)])
    return result.judgement


@pytest.mark.parametrize(
    ("subject", "other"),
    [("Depth", "self.property_set['depth'] = dag.size()"), ("Width", "self.property_set['width'] = dag.num_qubits()")],
)
def test_a_wrong_analysis_is_found(examiner, subject, other):
    planted = f"__name__ = 'planted'\nclass {subject}(AnalysisPass):\n    def run(self, dag):\n        {other}"
    settings = Settings((Step(subject),))
    assert judge_with(examiner, "", settings).verdict is Verdict.PASS
    assert judge_with(examiner, planted, settings).symptom == "wrong analysis"


@pytest.mark.parametrize(
    ("starts", "problem"), [([0, 10], None), ([0, 5], "instructions overlap"), ([0, 15], "a needlessly long schedule")]
)
def test_a_schedule_neither_overlaps_nor_waits(qiskit, starts, problem):
    found = qiskit.value_of(f"{TIMED}circuit._op_start_times = {starts}", "misscheduled(circuit, target, True)")
    assert [text.partition(":")[0] for text in found] == [problem] * bool(problem)


def test_each_rotation_is_held_to_the_budget(qiskit):
    source = "circuit = QuantumCircuit(1)\ncircuit.rz(0.3, 0)\ncoarse = lambda gates: "
    source += "gridsynth_rz(-0.3, 1e-3).tensor(gridsynth_rz(0.3, 1e-3))"
    checks = "[len(over_budget(coarse, circuit, budget)) for budget in (1e-3, 1e-6)]"
    assert qiskit.value_of(f"gridsynth_rz(0.3, 1e-12)\n{source}", checks) == [0, 2]  # the gate and its inverse


def test_a_copy_without_the_metadata_has_lost_it(qiskit):
    source = f"{PAIR}circuit = with_details(circuit, ['ancilla'])\nbare = circuit.copy()\nbare.metadata = {{}}"
    (problem,) = qiskit.value_of(source, "lost_details(circuit.copy(), circuit) + lost_details(bare, circuit)")
    assert problem.startswith("lost the metadata")


@pytest.mark.parametrize("frames", range(1, 9))
def test_pauli_products_mean_what_they_replace(examiner, frames):
    settings = Settings((Step("with_pauli_products", Data(frames=frames)),))
    assert examiner.judge(Case(MEASURED, settings)).verdict is Verdict.PASS


def test_a_light_cone_gets_no_measured_products(qiskit):
    with pytest.raises(Declined):
        qiskit.compiler.recipe(MEASURED, Settings((Step("ConvertToPauliRotations"), Step("LightCone"))))


def test_the_commuting_router_swaps_and_is_followed_through_its_layout(examiner):
    steps = tuple(map(Step, ("BasisTranslator", "with_commuting_blocks", "Commuting2qGateRouter")))
    case = Case(MEASURED, Settings(steps, Device(3, basis=("rz", "rx", "rzz"))))
    source = examiner.target.render(MEASURED) + examiner.target.compiler.recipe(MEASURED, case.settings).source
    assert examiner.target.value_of(source, "compiled.count_ops()['swap']") == 1
    assert examiner.judge(case).verdict is Verdict.PASS


def test_a_pass_that_remembers_the_first_circuit_fails_only_when_reused(examiner):
    planted = """
__name__ = 'planted'
class RemoveBarriers(TransformationPass):
    def run(self, dag):
        self.width = getattr(self, 'width', dag.num_qubits())
        return [dag][dag.num_qubits() - self.width]
"""
    once, reused = (Settings((Step("RemoveBarriers", options),)) for options in (Data(), Data(reused="narrower")))
    assert judge_with(examiner, planted, once).verdict is Verdict.PASS
    assert judge_with(examiner, planted, reused).kind is Kind.CRASH


@pytest.mark.parametrize(("base", "verdict"), [("Exception", Verdict.PASS), ("BaseException", Verdict.FAIL)])
def test_wrong_input_may_raise_an_exception_but_not_a_panic(examiner, base, verdict):
    planted = f"__name__ = 'planted'\nclass Stop({base}): pass\ndef SabreSwap(**_): raise Stop()"
    settings = Settings((Step("wrong_input", Data(call=("SabreSwap",), device="too small")),))
    assert judge_with(examiner, planted, settings).verdict is verdict


def test_ibms_runtime_is_imported_on_request_alone_and_stays_offline(examiner):
    target = examiner.target
    if "ibm.FoldRzzAngle" not in target.compiler.subjects:
        pytest.skip("qiskit-ibm-runtime is not installed")
    found = {"qiskit": Description("qiskit", target.version, tuple(target.compiler.subjects.values()), {}, None, "")}
    assert "ibm.FoldRzzAngle" not in choose_subjects((), found)["qiskit"]
    assert "ibm.FoldRzzAngle" in choose_subjects(("addon",), found)["qiskit"]
    with Target("qiskit") as fresh:
        preset = "import sys\ntranspile(QuantumCircuit(1), basis_gates=['u'])"
        assert fresh.value_of(preset, "'qiskit_ibm_runtime' in sys.modules") is False
        watch = "sys.reached = []\nsys.addaudithook(lambda event, _: event in OUTWARD and sys.reached.append(event))"
        fresh.evaluate(f"import sys\nOUTWARD = ('socket.connect', 'socket.getaddrinfo')\n{watch}")
        program = Program.of(2, [Gate("rzz", (0, 1), (3 * pi,))])
        on_backend = Step("ibm.fake_backends", Data(translation_method="ibm_backend"))
        for step in (Step("ibm.FoldRzzAngle"), on_backend):
            assert Examiner(fresh).judge(Case(program, Settings((step,)))).verdict is Verdict.PASS
        assert fresh.value_of("import sys", "sys.reached") == []
