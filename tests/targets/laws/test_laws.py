import contextlib
import json
import random
import re
import subprocess
import sys
from pathlib import Path
from typing import ClassVar

import pytest

from qfuzz.crashes.description import Rank, rank_of, title_of
from qfuzz.crashes.finding import Outcome
from qfuzz.crashes.triage.steps import triage
from qfuzz.oracles.examine import Examiner
from qfuzz.oracles.verdict import Kind, Verdict
from qfuzz.program.form import Data, Gate, Program
from qfuzz.targets.compiler import Declined
from qfuzz.targets.laws.folding import plainly
from qfuzz.targets.laws.inputs import Choice, Form, Indices, Integer, Letters, ListOf, OneOf, Real, Scope
from qfuzz.targets.laws.stored import law_settings
from qfuzz.targets.laws.table import Law, Laws
from qfuzz.targets.qiskit.hosted.meanings import MODULES
from qfuzz.targets.qiskit.laws.table import QiskitLaws
from qfuzz.targets.settings import Case, decode_case, encode_case
from qfuzz.targets.target import Target

PROGRAM = Program.of(2, [Gate("h", (0,)), Gate("cx", (0, 1))])
# Two planted faults: `dot` is called with its operands exchanged, and `transpose` is called for `adjoint`.
PAULI = OneOf(label=Form("Pauli($x)", "pauli_matrix($x)", x=Letters("IXYZ", "n")))
PAULI.grow(
    negative=Form("-$a", a=PAULI),
    dot=Form("$b.dot($a)", "$a @ $b", a=PAULI, b=PAULI),
    adjoint=Form("$a.transpose()", "dagger($a)", a=PAULI),
)
PLAIN = {"i": Integer(0, 3), "r": Real(), "s": Letters("XY", 2), "q": Indices(2, 3), "c": Choice("a", "b", write=str)}


class Planted(Laws):
    table: ClassVar = {
        "planted": [
            Law("first", "$a.to_matrix()", "$a", n=Integer(1, 3), a=PAULI),
            Law("second", "Operator($a).data", "$a", n=Integer(1, 3), a=PAULI),
        ],
        "others": [
            Law("plain", "[$i, $r, $s, $q, '$c', $more]", "0", **PLAIN, more=ListOf(PLAIN["i"], 0, 2)),
            Law("bad meaning", "1", "np.eye(2) @ np.eye(3)"),
            Law("no meaning", "1 / 0", "after_edits([], [list.pop])"),
            Law("crash", "Pauli('X').compose(Pauli('XX'))", "0"),
            Law("size", "circuit.size()", "1", takes=lambda program: program.body),
        ],
    }


@pytest.fixture(scope="module")
def target():
    with Target("qiskit", extras=[QiskitLaws, Planted]) as opened:
        yield opened


def case_of(name, **inputs):
    return Case(PROGRAM, law_settings(name, Data(inputs)))


def triaged(target, case, known=()):
    return triage(target, case, Examiner(target).judge(case), known=known)


def label(letters):
    return {"form": "label", "x": letters}


EXCHANGED = {"form": "negative", "a": {"form": "dot", "a": label("ZXY"), "b": {"form": "negative", "a": label("IZY")}}}
TRANSPOSED = {"form": "adjoint", "a": {"form": "negative", "a": label("XYZ")}}


def test_a_broken_law_is_reduced_titled_and_proved_without_qfuzz(target, tmp_path):
    finding = triaged(target, case_of("first", n=3, a=EXCHANGED))
    assert (finding.kind, finding.component, finding.outcome) == (Kind.WRONG_VALUE, "first", Outcome.CONFIRMED)
    assert finding.code == "actual = Pauli('Y').dot(Pauli('X')).to_matrix()" and not finding.case.program.body
    assert title_of(finding).startswith("first gives a wrong value for a=dot(")
    assert rank_of(finding) is Rank.ORDINARY
    assert "import qfuzz" not in finding.script and "from qfuzz" not in finding.script
    assert len(finding.script.splitlines()) < 16
    mended = finding.script.replace("Pauli('Y').dot(Pauli('X'))", "Pauli('X').dot(Pauli('Y'))")
    assert target.run_script(mended, 30).status == 0
    (tmp_path / "repro.py").write_text(finding.script)
    assert subprocess.run([sys.executable, "repro.py"], cwd=tmp_path, check=False).returncode == 1


def test_a_known_bug_hides_neither_another_law_nor_another_bug_of_its_own_law(target):
    known = triaged(target, case_of("first", n=3, a=EXCHANGED))
    cases = case_of("second", n=3, a=EXCHANGED), case_of("first", n=3, a=TRANSPOSED)
    assert len({known.id, *(triaged(target, case, [known]).id for case in cases)}) == 3
    again = case_of("first", n=2, a={"form": "dot", "a": label("IY"), "b": label("XZ")})
    assert triaged(target, again, [known]).id == known.id


def test_an_error_is_the_sdks_only_outside_the_meaning(target):
    assert Examiner(target).judge(case_of("bad meaning")).verdict is Verdict.ERROR
    assert triaged(target, case_of("crash")).outcome is Outcome.CONFIRMED
    with pytest.raises(Declined):
        Examiner(target).judge(case_of("no meaning"))


def test_a_law_about_the_circuit_keeps_what_it_needs_of_it(target):
    finding = triaged(target, case_of("size"))
    assert finding.outcome is Outcome.CONFIRMED and len(finding.case.program.body) == 2


@pytest.mark.parametrize("key", [*PLAIN, "more"])
@pytest.mark.parametrize("value", ["exit", ("exit",), {"form": "exit"}])
def test_no_stored_word_reaches_source(target, key, value):
    with pytest.raises(Declined):
        target.compiler.recipe(PROGRAM, case_of("plain", **{key: value}).settings)


def test_source_is_folded_without_changing_its_value():
    source = "max(*[2 ** (1 + 1), (1 - 3) ** 2]) + (1 if False else 2 * 3)"
    assert plainly(source) == "max(4, (1 - 3) ** 2) + 6"


def test_no_name_of_the_sdk_hides_a_meaning(target):
    for module in ("qfuzz.targets.laws.hosted.meanings", *MODULES):
        own = f"(name for name, one in vars(module).items() if getattr(one, '__module__', '') == {module!r})"
        names = target.value_of(f"module = __import__({module!r}, fromlist=['_'])", f"list{own}")
        assert names and [name for name in names if not target.imports[name].startswith("from qfuzz.")] == []


def test_no_helper_of_a_reproducer_or_toolkit_has_the_name_of_a_meaning():
    def functions_in(*patterns):
        paths = (path for pattern in patterns for path in Path(__file__).parents[3].glob(pattern))
        return {name for path in paths for name in re.findall(r"^def (\w+)", path.read_text(), re.MULTILINE)}

    meanings = functions_in("targets/laws/hosted/*.py", "targets/qiskit/hosted/meanings/*.py")
    helpers = functions_in("crashes/reproducer/helpers/*.py", "targets/qiskit/hosted/simulation.py")
    assert meanings and helpers and not meanings & helpers


def test_every_law_of_qiskit_is_stored_whole_and_passes_on_some_input(target):
    laws, examination = QiskitLaws(target.compiler), Examiner(target, 20).open(PROGRAM)
    assert len(laws.steps) == sum(map(len, laws.groups.values())), "two laws have one name"

    def verdicts(law):
        for seed in range(40):
            settings = law_settings(law.name, law.draw(random.Random(seed), Scope(target.compiler, depth=1)))
            assert decode_case(json.loads(json.dumps(encode_case(Case(PROGRAM, settings))))).settings == settings
            with contextlib.suppress(Declined):
                (result,) = examination.run([(settings, laws.recipe(PROGRAM, settings))])
                if result.judgement:
                    assert result.judgement.verdict is not Verdict.ERROR, (law.name, result.judgement.message)
                    yield result.judgement.verdict

    never = [name for name, law in laws.steps.items() if Verdict.PASS not in verdicts(law)]
    # Every input of these meets a listed bug.
    assert never == ["Instruction.__eq__", "PiecewisePolynomialPauliRotationsGate.evaluate"]


def test_a_network_law_takes_just_the_layouts_and_links_that_qiskit_documents(target):
    def is_taken(layout, links):
        case = case_of("DefaultCNOTUnitObjective", layout={"form": layout}, links={"form": links}, blocks=3)
        try:
            return Examiner(target).judge(case).verdict is Verdict.PASS or pytest.fail(f"{layout} on {links}")
        except Declined:
            return False

    taken = {
        layout: [links for links in ("full", "line", "star") if is_taken(layout, links)]
        for layout in ("spin", "cyclic_spin", "cyclic_line")
    }
    assert taken == {"spin": ["full", "line", "star"], "cyclic_spin": ["full"], "cyclic_line": ["line"]}
