"""A user's operation reaches Qiskit as it was written, and is judged by what it means."""

import numpy as np
import pytest
from qiskit.quantum_info import Operator

from qfuzz import CannotCompare, NotEquivalent, assert_equivalent
from qfuzz.api.sdks import builder
from qfuzz.oracles.examine import Examiner
from qfuzz.oracles.verdict import Kind, Verdict
from qfuzz.program import form
from qfuzz.program.form import Data, Definition, Program
from qfuzz.program.native import is_sound, stand_ins
from qfuzz.sandbox.harvester import Harvester
from qfuzz.targets.compiler import Declined
from support.own_targets import confirmed, judge, open_own, status_of_script

HEAD = """import numpy as np
from qiskit import transpile
from qiskit.circuit import *; from qiskit.circuit.library import *; from qiskit.quantum_info import *
from qiskit.synthesis import LieTrotter, MatrixExponential, QDrift, SuzukiTrotter
t, H = Parameter("t"), SparsePauliOp(["XY", "ZI", "IX"], [0.9, -0.6, 0.4])
def custom(kind, *more):
    op = kind("mine", 2, *more); op.definition = QuantumCircuit(2); op.definition.h(0); op.definition.cx(0, 1)
    return op
class Own(Gate):
    def __init__(self): super().__init__("h", 1, [])
    def _define(self): self.definition = QuantumCircuit(1); self.definition.t(0)
def holding(*ops):
    qc = QuantumCircuit(max(op.num_qubits for op in ops), ops[0].num_clbits)
    for op in ops: qc.append(op, range(op.num_qubits)[::-1], range(op.num_clbits))
    return qc
"""
FOURTH_ORDER = "PauliEvolutionGate(H, 0.5, synthesis=SuzukiTrotter(4, reps=3))"
PASSES = ("Keep", "DropEvolution", "ForgetSynthesis", "exponentiate", "DropSign")


def made(expression):
    names = {}
    exec(HEAD, names)
    return eval(expression, names)


@pytest.fixture(scope="module")
def harvested():
    with Harvester(sandboxed=False) as harvester:

        def program(expression):
            harvest = harvester.harvest(f"{HEAD}qc = holding({expression})")
            assert (harvest.error, harvest.skipped) == (None, [])
            return harvest.programs[0]

        yield program


@pytest.fixture(scope="module")
def target():
    with open_own("qiskit", *(f"operation_passes:{name}" for name in PASSES)) as target:
        yield target


@pytest.mark.parametrize(
    "expression",
    [
        "PauliEvolutionGate(H, 0.5)",
        FOURTH_ORDER,
        "PauliEvolutionGate([H, SparsePauliOp('YY')], 2 * t, synthesis=LieTrotter(2, wrap=True, preserve_order=False))",
        "PauliEvolutionGate(SparsePauliOp(['XX', 'ZZ']), 0.5, label='my step', synthesis=SuzukiTrotter(2))",
        "PauliEvolutionGate(H, 0.5, synthesis=MatrixExponential())",
        "PauliEvolutionGate(H, 0.5).control(1)",
        "AnnotatedOperation(PauliEvolutionGate(H, 0.5), InverseModifier())",
        "PauliProductMeasurement(Pauli('-XIY'))",
        "PauliProductRotationGate(Pauli('-XZ'), t)",
        "PauliGate('XYZ')",
        "HamiltonianGate(H.to_matrix(), 0.3)",
        "RVGate(0.1, 0.2, 0.3)",
        "DiagonalGate([1, 1j, -1, 1])",
        "UCRYGate([0.1, 0.2])",
        "UCGate([HGate().to_matrix(), SGate().to_matrix()])",
        "Isometry(np.array([0.6, 0, 0, 0.8j]), 0, 0)",
        "MCPhaseGate(t, 2, ctrl_state=1)",
        "MCXGate(3, ctrl_state=2)",
        "MCXVChain(3, dirty_ancillas=True)",
        "MCMTGate(RYGate(0.3), 1, 2)",
        "CXGate(ctrl_state=0)",
        "RZGate(t, label='it\\'s mine')",
        "HGate().control(2, annotated=False)",
        "SGate().control(2, annotated=True)",
        "SGate().power(0.5, annotated=True)",
        "custom(Gate, [0.25])",
        "custom(Instruction, 0, [])",
        "custom(Gate, []).control(1, annotated=False)",
        "random_clifford(2, seed=3)",
        "StatePreparation('+1')",
        "StatePreparation([0.6, 0.8j]).inverse()",
        "Initialize(2, 2)",
        "UniformSuperpositionGate(3, 2)",
        "LinearFunction([[1, 1], [0, 1]])",
        "GraphStateGate(np.array([[0, 1], [1, 0]]))",
        "PhaseOracleGate('a & ~b')",
        "BitFlipOracleGate('b | a')",
        "AndGate(2, [1, -1])",
        "OrGate(2)",
        "BitwiseXorGate(2, 1)",
        "InnerProductGate(1)",
        "ModularAdderGate(2)",
        "HalfAdderGate(1)",
        "FullAdderGate(1)",
        "MultiplierGate(1)",
        "IntegerComparatorGate(2, 1)",
        "LinearPauliRotationsGate(2, 0.3, 0.1)",
        "PolynomialPauliRotationsGate(2, [0.1, 0.2, 0.3])",
        "ExactReciprocalGate(2, 0.25)",
    ],
)
@pytest.mark.filterwarnings("ignore::DeprecationWarning", "ignore::PendingDeprecationWarning")
def test_qiskit_is_given_the_operation_itself(harvested, target, expression):
    program, written = harvested(expression), made(expression)
    (item,) = builder("qiskit")(program)[1].data
    assert (type(item.operation), item.operation.name, stand_ins(program)) == (type(written), written.name, [])
    assert len(getattr(item.operation, "params", ())) == len(getattr(written, "params", ()))
    if "Evolution" in written.name and "Matrix" not in expression:
        assert item.operation.synthesis.settings == written.synthesis.settings
    if "label=" in expression:
        assert item.operation.label == written.label
    assert Examiner(target, 20).open(program).construction.verdict is Verdict.PASS


@pytest.mark.parametrize(
    ("expression", "name"),
    [
        ("Own()", "Own"),
        ("Own().control(1, annotated=True)", "Own"),
        ("PauliEvolutionGate(H, 1, synthesis=type('F', (LieTrotter,), {})())", "PauliEvolutionGate"),
    ],
)
def test_a_stand_in_never_passes(harvested, target, expression, name):
    judgement = judge(target, "operation_passes:Keep", harvested(expression))
    assert judgement.verdict is Verdict.UNDECIDED
    assert name in judgement.message


@pytest.mark.parametrize(
    ("name", "expression"),
    [
        ("DropEvolution", "PauliEvolutionGate(H, 0.5)"),
        ("ForgetSynthesis", FOURTH_ORDER),
        ("DropSign", "PauliProductMeasurement(Pauli('-ZX'))"),
    ],
)
def test_a_fault_on_the_users_own_operation_is_proved(harvested, target, tmp_path, name, expression):
    finding = confirmed(target, f"operation_passes:{name}", harvested(expression))
    assert finding.kind is Kind.MISCOMPILE
    assert status_of_script(finding, tmp_path) == 1


def test_the_exact_exponential_is_no_fault(harvested, target):
    program = harvested("PauliEvolutionGate(H, t), HGate(), PauliEvolutionGate(H, 0.5).control(1, ctrl_state=0)")
    assert judge(target, "operation_passes:exponentiate", program).verdict is Verdict.PASS


def test_assert_equivalent_follows_the_synthesis():
    def compiled(gate):
        return made(f"transpile(holding({gate}), basis_gates=['rz', 'sx', 'cx'], optimization_level=1)")

    fine, one_step = made(f"holding({FOURTH_ORDER})"), "PauliEvolutionGate(H, 0.5)"
    assert_equivalent(fine, compiled(FOURTH_ORDER))
    for wrong in (compiled(one_step), made(f"holding({one_step})")):
        with pytest.raises(NotEquivalent):
            assert_equivalent(fine, wrong)
    exact = fine.copy_empty_like()
    exact.unitary(Operator(made(f"holding({one_step})")), [0, 1])
    assert_equivalent(made(f"holding({one_step})"), exact)
    with pytest.raises(CannotCompare, match="as exact exponentials"):
        assert_equivalent(made(f"holding({one_step}, {one_step})"), made("holding(PauliEvolutionGate(H, 1.0))"))
    with pytest.raises(CannotCompare, match="QDrift"):
        assert_equivalent(made("holding(PauliEvolutionGate(H, 0.5, synthesis=QDrift()))"), exact)


def test_a_tket_assertion_is_read_as_its_measurement():
    from pytket.circuit import Circuit, ProjectorAssertionBox

    def asserting(diagonal):
        return Circuit(1).add_assertion(ProjectorAssertionBox(np.diag(diagonal)), [0])

    assert_equivalent(asserting([1, 0]), asserting([1, 0]))
    with pytest.raises(NotEquivalent):
        assert_equivalent(asserting([1, 0]), asserting([1, 0]).H(0))


def call(kind, *args, **options):
    return Data(kind=kind, args=args, options=Data(options))


@pytest.mark.parametrize(
    "native",
    [
        call("eval", "1"),
        call("f();XGate"),
        call("np.array", ()),
        call("XGate", call("pickle.loads", "x")),
        call("XGate", **{"a=f(),label": 1}),
        call("XGate", Data(parameter=1)),
        call("XGate", np.nan),
        Data(kind="XGate"),
        Data(stands_for="a b"),
    ],
)
def test_a_description_holds_no_code(native):
    assert is_sound(Definition("g", 1, (), ("a",), native=call("RXGate", Data(parameter=0), label="it's")))
    assert not is_sound(Definition("g", 1, (), ("a",), native=native))


@pytest.mark.parametrize(("depth", "is_built"), [(16, True), (100, False)])
def test_deep_control_flow_is_built_or_declined(target, depth, is_built):
    op = form.Gate("x", (0,))
    for _ in range(depth):
        op = form.If(form.Bits((0,)), (op,))
    program = Program.of(1, [form.Measure((0,), (0,)), op], 1)
    if is_built:
        assert Examiner(target, 20).open(program).construction.verdict is Verdict.PASS
    else:
        with pytest.raises(Declined):
            target.render(program)
