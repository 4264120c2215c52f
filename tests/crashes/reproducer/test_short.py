"""Short proofs of listed bugs, on the real compilers."""

import re

import pytest

from qfuzz.crashes.baseline import choose_baseline
from qfuzz.crashes.description import title_of
from qfuzz.crashes.finding import Outcome
from qfuzz.crashes.reproducer import short
from qfuzz.crashes.reproducer.changes import changes_between, effect_of
from qfuzz.crashes.reproducer.excerpts import without_unused
from qfuzz.crashes.reproducer.prove import prove
from qfuzz.crashes.reproducer.report import site_of
from qfuzz.oracles.equivalence import Output
from qfuzz.program.form import Assign, Gate, Measure, Program
from qfuzz.targets.request import TargetRequest, open_target

ENTRIES = choose_baseline(None).entries


@pytest.fixture(scope="module")
def proved():
    targets = {}

    def run(identity):
        finding = ENTRIES[identity].finding
        if finding.compiler not in targets:
            targets[finding.compiler] = open_target(TargetRequest(f"{finding.compiler}=={finding.version}"))
        return targets[finding.compiler], prove(targets[finding.compiler], finding, 30)

    yield run
    for target in targets.values():
        target.close()


@pytest.mark.parametrize(
    ("identity", "mark", "longest", "faulty", "sound"),
    [
        ("1520f99b", "Operator(", 25, "OptimizeAnnotated()", ""),
        ("395f3d01", "BasicSimulator", 25, "LightCone()", ""),
        ("31d94485", "run_once", 60, "OptimizeSwapBeforeMeasure()", ""),
        ("5d055e1c", "item.name", 25, "CollectCliffords(do_commutative_analysis=True)", ""),
        ("9439b309", "AerSimulator", 25, "expr.cast(cr, types.Bool())", "(cr, 1)"),
        ("c6def781", "get_unitary", 25, "RemoveRedundancies().apply", "Transform.RebaseToRzRx().apply"),
        ("689d1b0c", "run_once", 60, "GreedyPauliSimp().apply", "Transform.RemoveRedundancies().apply"),
        ("3f737a7e", "cirq.Simulator", 25, "synchronize_terminal_measurements(c", "align_right(c"),
    ],
)
def test_the_plainest_proof_is_chosen_and_accepts_a_sound_step(proved, identity, mark, longest, faulty, sound):
    target, finding = proved(identity)
    assert finding.outcome is Outcome.CONFIRMED
    assert mark in finding.script
    assert len(finding.script.splitlines()) <= longest
    assert re.search("expected:.*actual:", finding.note, re.DOTALL)
    assert faulty in finding.script
    imports = "from pytket.transform import Transform\n" * (finding.compiler == "tket")
    assert target.run_script(imports + finding.script.replace(faulty, sound), 30).status == 0


def test_a_short_proof_that_rejects_a_right_output_is_not_used(proved, monkeypatch):
    monkeypatch.setattr(short, "_compared", lambda *_: "sys.exit(1)  # whatever the output")
    _, finding = proved("823a44bb")
    assert finding.outcome is Outcome.CONFIRMED
    assert "whatever" not in finding.script


def test_a_finding_says_what_was_run_and_what_changed(proved):
    _, finding = proved("5e0d24a1")
    assert title_of(finding).startswith("LookaheadSwap drops store from")
    assert finding.changes.startswith("- store c0")
    assert "circuit.store(" in finding.code and "LookaheadSwap(" in finding.code


@pytest.mark.parametrize(("identity", "site"), [("9f731134", r"\.rs:\d+"), ("3aed8b02", r"\.py:\d+ in \w+")])
def test_the_site_is_the_compilers_own(proved, identity, site):
    assert re.search(site, site_of(proved(identity)[1]))


def test_changes_show_what_a_drawing_leaves_out():
    measure, store = Measure((0,), (0,)), Assign((0,), 1)
    before = Output(Program.of(2, [measure, store], 1))
    after = Output(Program.of(2, [store, measure, Gate("gphase", (), (0.5,))], 1), (1, 0))
    assert changes_between(before, after).splitlines()[-2:] == [
        "+ global phase 0.5",
        "+ by the layout, the qubits end on q1,q0",
    ]
    assert effect_of(before, Output(after.program)) == "reorders"
    assert effect_of(before, Output(before.program, (1, 0))) == "permutes the qubits of"


def test_only_unread_bookkeeping_is_dropped():
    source = "c = add_register()\nqubits = wires()\nbits = []\ninitial = place(qubits)\nfinal = initial"
    assert without_unused(source, "print(initial)") == "c = add_register()\nqubits = wires()\ninitial = place(qubits)"
