from qfuzz.crashes import bucket
from qfuzz.crashes.reduce.simpler_cases import plainer_spelling
from qfuzz.oracles.verdict import Judgement, Kind, Verdict
from qfuzz.program import qasm
from qfuzz.program.form import Call, Control, Data, Definition, Gate, If, Program, Reset
from qfuzz.program.qasm.spelling import HABITS
from qfuzz.targets.settings import Case, Settings, Step
from qfuzz.targets.tket.compiler import Tket
from support.planted import gates


def shape_of(case, kind=None):
    return bucket.shape_of(case, Tket, kind)


def case(*ops, **options):
    return Case(Program.of(3, ops), Settings((Step("load", Data(options)),)))


def test_an_open_control_is_one_shape_however_it_is_written():
    by_modifier = case(Gate("h", (0, 1), modifiers=(Control((0,)),)))
    by_object = case(Gate("mcx", (0, 1, 2), data=Data(values=(0, 1))))
    closed = case(Gate("mcx", (0, 1, 2), data=Data(values=(1, 1))))
    assert shape_of(by_modifier) == shape_of(by_object) != shape_of(closed)


def test_a_format_that_confuses_two_gates_of_one_name_has_one_shape():
    pairs = [
        case(Gate("xx_plus_yy", (0, 1), (1.0, 0.0)), Gate("xx_plus_yy", (0, 1), (2.0, 0.0))),
        case(*(Gate("pauli_rotation", (0,), (1.0,), data=Data(letters=letter)) for letter in "XZ")),
    ]
    assert len({shape_of(pair, Kind.ROUNDTRIP) for pair in pairs}) == 1
    assert len({shape_of(pair, Kind.MISCOMPILE) for pair in pairs}) == 2


def test_an_importers_fault_has_the_shape_of_the_spelling_that_it_needs():
    first, second = (case(*gates(text), spelling=(7, "wrap", "names")) for text in ("h 0", "cx 0 1"))
    assert shape_of(first) == shape_of(second) != shape_of(case(*gates("h 0"), spelling=(7, "comment")))
    assert shape_of(case(*gates("h 0"))) != shape_of(case(*gates("cx 0 1")))


def test_a_spelling_reduces_to_the_one_habit_that_matters():
    def text(case):
        return qasm.write(case.program, 2, spelling=case.settings.steps[0].options["spelling"])

    cases = (case(*gates("h 0", "cx 0 1"), spelling=seed) for seed in range(100))
    best = next(each for each in cases if "\ngate " in text(each) and "//" in text(each))
    assert text(best) == qasm.write(best.program, 2, spelling=(best.settings.steps[0].options["spelling"], *HABITS))
    while smaller := next((each for each in plainer_spelling(best) if "\ngate " in text(each)), None):
        best = smaller
    assert best.settings.steps[0].options["spelling"][1:] == ("wrap",)
    assert "//" not in text(best)


def test_a_telling_setting_is_the_shape_whatever_the_gates():
    assert shape_of(case(*gates("h 0"), xcirc=1)) == shape_of(case(*gates("swap 0 1"), xcirc=2)) == "own X circuit"
    permuted = Settings((Step("Circuit.replace_SWAPs"), Step("CombineCondPass")))
    assert shape_of(Case(Program.of(2, gates("h 0")), permuted)) == "implicit permutation"


def test_an_exporter_that_trusts_a_name_has_one_id_whatever_the_reader_says():
    def identity(name, complaint):
        exported = case(Call(Definition(name, 1, body=()), (0,)))
        failure = Judgement(Verdict.FAIL, Kind.INVALID_OUTPUT, symptom=f"invalid OpenQASM: {complaint}")
        return bucket.finding_id("qiskit", failure, "dumps", shape_of(exported, failure.kind))

    assert identity("rx", "… takes N parameters") == identity("cx", "… acts on N qubits") != identity("1a", "expected")


def test_a_fault_that_needs_a_conditional_reset_is_not_one_that_needs_a_conditional_gate():
    gate, reset = (case(If(1, (op,))) for op in (Gate("x", (0,)), Reset((0,))))
    assert shape_of(gate) != shape_of(reset)
