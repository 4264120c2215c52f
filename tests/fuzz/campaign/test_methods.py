"""The published methods, the flags that narrow a campaign, and the credit for what it finds; on real Qiskit."""

import json
import random
from dataclasses import replace

import pytest

from qfuzz.campaign.coordinator import Campaign
from qfuzz.campaign.methods import choose_work, completed
from qfuzz.campaign.options import RunOptions
from qfuzz.campaign.summary import summarise
from qfuzz.oracles.statistics import Tally
from qfuzz.program.errors import UsageError
from qfuzz.program.features import Feature
from qfuzz.reports.markdown import as_markdown
from qfuzz.reports.results import Results
from qfuzz.store.corpus import Seeds
from qfuzz.store.database import Store
from qfuzz.store.merge import merge_campaigns
from qfuzz.store.origins import strands_of
from qfuzz.targets.compiler import Recipe, Subject
from qfuzz.targets.contract import EXACT
from qfuzz.targets.qiskit.compiler import Qiskit
from qfuzz.targets.qiskit.simulators import Aer
from qfuzz.targets.settings import Settings, Step
from qfuzz.targets.target import Target
from qfuzz.transforms import registry
from qfuzz.transforms.chain import applies
from qfuzz.worker import qdiff, session
from qfuzz.worker.sources import nth_source
from support.command import qfuzz
from support.llm_server import LlmServer
from support.planted import InlinePool, PlainQiskit
from support.runners import runner_on
from support.snippets import program_of

FLIP = "    compiled.compose(QuantumCircuit(1).compose(XGate()), [0], front=True, inplace=True)"
NAMES = "' '.join(item.name for item in circuit.data)"
FAULTS = {
    "FlipsWithSymbols": f"if circuit.parameters:\n{FLIP}",
    "FlipsAfterHssh": f"if 'h s s h' in {NAMES}:\n{FLIP}",
    "FlipsAfterSwap": f"if 'swap' in circuit.count_ops():\n{FLIP}",
    "LosesPhase": "compiled.global_phase += 1",
    "Raises": "{}['a missing key']",
}


class Faults:
    def __init__(self, compiler):
        pass

    def list_subjects(self):
        return (Subject(name, "pass") for name in FAULTS)

    def draw(self, subject, program, rng):
        return Settings((Step(subject),))

    def recipe(self, program, settings):
        return Recipe(
            "\n".join(["compiled = circuit.copy()", *(FAULTS.get(step.name, "") for step in settings.steps)]), EXACT
        )


class WithRuleGates(PlainQiskit):
    profile = replace(
        PlainQiskit.profile,
        gates=PlainQiskit.profile.gates | {"z", "tdg", "swap", "ccx"},
        features=PlainQiskit.profile.features | {Feature.SYMBOLS, Feature.WIDE_GATES},
    )


@pytest.fixture(scope="module")
def target():
    with Target("qiskit", WithRuleGates, extras=[Aer, Faults]) as opened:
        yield opened


@pytest.fixture
def campaign(target, monkeypatch, tmp_path_factory):
    monkeypatch.setattr(session, "open_target", lambda request, *_, **__: target)
    monkeypatch.setattr(Campaign, "_open_pool", lambda self: InlinePool())

    def run(*passes, programs, out=None, **options):
        options |= {"programs": programs, "seed": 1, "baseline": "none", "deterministic": True}
        return (
            Campaign(RunOptions(out or tmp_path_factory.mktemp("out"), ("qiskit",), passes, **options)).run().as_json()
        )

    return run


@pytest.fixture(autouse=True)
def small(monkeypatch):
    monkeypatch.setattr("qfuzz.generators.morphq.QUBITS", (2, 5))
    monkeypatch.setattr(qdiff, "VARIANTS", 6)
    monkeypatch.setattr(qdiff, "ROUNDS", 2)


def used(totals):
    return {name for name, row in totals["yield"]["transforms"].items() if row["checks"]}


@pytest.mark.parametrize(
    ("method", "passes", "programs"),
    [
        ("morphq", ("optimization_level_1", "qasm2.dumps", "AerSimulator.statevector"), 20),
        ("qdiff", ("InverseCancellation",), 4),
    ],
)
def test_a_method_uses_every_one_of_its_transformations_and_no_other(campaign, method, passes, programs):
    totals = campaign(*passes, method=method, programs=programs)
    assert used(totals) - {qdiff.MUTATION} == {each.name for each in registry.meant_by(method)}
    assert totals["yield"]["oracles"].keys() == {"crash", "ks"} and not totals["errors"]


def test_morphq_finds_a_fault_that_only_its_follow_ups_reach(campaign):
    totals = campaign("FlipsWithSymbols", method="morphq", programs=10)
    assert {tuple(one["found_by"]) for one in totals["findings"]} == {("morphq", "angles-to-symbols")}
    assert totals["exit_status"] == 1 and totals["yield"]["oracles"]["ks"]["findings"] == len(totals["findings"])
    assert not campaign("FlipsWithSymbols", method="morphq", transforms=("relabel-qubits",), programs=10)["findings"]


def test_qdiff_finds_a_fault_that_only_its_rules_reach(campaign):
    totals = campaign("FlipsAfterHssh", method="qdiff", programs=2)
    assert {one["found_by"][0] for one in totals["findings"]} == {"qdiff"} and totals["exit_status"] == 1
    assert totals["yield"]["generators"]["qdiff"]["found_only_by"] == len(totals["findings"])
    assert not campaign("FlipsAfterHssh", generators=("template",), programs=30)["findings"]


def test_qdiff_goes_on_from_the_variant_that_is_furthest_from_the_mean():
    shots = [(name, Tally.of({0: zeros, 1: 100 - zeros})) for name, zeros in (("a", 50), ("b", 58), ("c", 49))]
    assert qdiff.furthest(shots) == "b"


def test_a_source_meets_the_precondition_that_it_is_drawn_for(target):
    profile = Qiskit.profile
    with runner_on([target], "metamorphic") as runner:
        for aim in registry.program_transforms():
            sources = (nth_source(runner, number, profile, [aim])[0] for number in range(4))
            assert any(applies(aim, source.program, profile) for source in sources), aim.name


@pytest.mark.parametrize(
    ("oracle", "kinds", "status"),
    [("exact", {"global-phase"}, 1), ("crash", {"crash"}, 1), ("ks", set(), 3)],
)
def test_an_oracle_reports_its_own_failures_and_passes_no_crash(campaign, oracle, kinds, status):
    totals = campaign("LosesPhase", "Raises", generators=("peephole",), oracles=(oracle,), programs=6)
    assert {one["kind"] for one in totals["findings"]} == kinds and totals["exit_status"] == status
    assert totals["yield"]["oracles"].keys() == {oracle} and f"by {oracle} alone" in totals["remarks"][0]


def test_a_failure_that_the_source_has_too_is_not_credited_to_its_follow_ups(campaign):
    totals = campaign("Raises", generators=("peephole",), transforms=("insert-hh",), programs=3)
    assert [one["found_by"] for one in totals["findings"]] == [["peephole"]] and used(totals) == {"insert-hh"}
    assert totals["yield"]["transforms"]["insert-hh"]["failed_checks"] and totals["programs"] == 3
    assert [totals["yield"]["generators"][name]["findings"] for name in ("metamorphic", "peephole")] == [0, 1]


def test_a_mutant_names_its_parent_and_earns_only_what_that_does_not(campaign, tmp_path, monkeypatch):
    monkeypatch.setattr("qfuzz.corpus.shipped", list)
    monkeypatch.setattr("qfuzz.corpus.shipped_files", list)
    with Store(tmp_path, create=True) as store:
        Seeds(store).add(program_of("qubit[2] q; cz q[0], q[1]; cx q[0], q[1];"), "user mine.qasm")
        ((name, _),) = Seeds(store).sample(random.Random(0), 1)
    totals = campaign("Raises", "FlipsAfterSwap", generators=("mutation",), programs=40, out=tmp_path)
    by_kind = {one["kind"]: one for one in totals["findings"]}
    assert (by_kind["crash"]["origin"], by_kind["crash"]["found_by"]) == (name, ["corpus"])
    assert by_kind["miscompile"]["origin"].endswith(f" of {name}") and by_kind["miscompile"]["found_by"] == ["mutation"]


def test_overlaps_survive_a_merge_and_reach_the_markdown(campaign, tmp_path):
    for name in ("peephole", "template"):
        campaign("Raises", generators=(name,), programs=2, out=tmp_path / name)
    merge_campaigns([tmp_path / "peephole", tmp_path / "template"], tmp_path / "both")
    with Store(tmp_path / "both") as store:
        summary = summarise(store)
    row = json.loads(json.dumps(summary.as_json()))["yield"]["generators"]["template"]
    assert (row["programs"], row["findings"], row["found_only_by"], row["overlaps"]) == (2, 1, 0, {"peephole": 1})
    assert "| 1 | 0 | peephole 1 |" in as_markdown(Results(summary))


@pytest.mark.parametrize(
    ("origin", "names"),
    [
        ("differential #4 (grammar)", {"grammar", "portable-program"}),
        ("differential #4 (grammar) → qiskit → tket (hop 2, export)", {"differential", "hop"}),
        ("metamorphic #4 (mutation of corpus bell)", {"mutation"}),
        ("metamorphic #4 (grammar, prepared)", {"metamorphic"}),
        ("metamorphic #4 (grammar) → mirror", {"metamorphic", "mirror"}),
    ],
)
def test_an_origin_tells_its_strands(origin, names):
    assert {strand.name for strand in strands_of(origin)} == names


def test_a_users_own_transformation_narrows_a_campaign(campaign, tmp_path, monkeypatch):
    (tmp_path / "my_rules.py").write_text(
        "from dataclasses import replace\nfrom qfuzz.transforms.registry import transforms\n"
        "MINE = replace(transforms()['insert-hh'], name='mine', family='own')\n"
        "NEVER = replace(MINE, name='never', rewrite=lambda *_: None)\n"
    )
    monkeypatch.syspath_prepend(tmp_path)
    try:
        totals = campaign("FlipsAfterHssh", transforms=("my_rules:MINE", "my_rules:NEVER"), programs=2)
    finally:
        registry.transforms.cache_clear()
    assert used(totals) == {"mine"} and totals["inconclusive"] == [
        "the transformation my_rules:NEVER was never checked"
    ]


@pytest.mark.parametrize(
    ("options", "activities"),
    [
        ({"method": "fuzz4all"}, set()),
        ({"generators": ("llm",)}, set()),
        ({"generators": ("llm", "mutation")}, {"mutation"}),
        ({"transforms": ("QDiff",), "generators": ("grammar",)}, {"metamorphic"}),
    ],
)
def test_only_what_is_named_runs(options, activities):
    assert choose_work(completed(RunOptions(**options)))[0].keys() == activities


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"method": "morfq"}, "did you mean 'morphq'"),
        ({"oracles": ("exakt",)}, "did you mean 'exact'"),
        ({"transforms": ("teleprt",)}, "did you mean 'teleport'"),
        ({"transforms": ("no_such_module:X",)}, "does not load"),
        ({"method": "qdiff", "generators": ("grammar",)}, "its own generator"),
    ],
)
def test_a_wrong_name_is_refused_before_anything_starts(options, message):
    with pytest.raises(UsageError, match=message):
        Campaign(RunOptions(**options))


def test_fuzz4all_puts_a_models_program_through_the_presets_and_formats(tmp_path, monkeypatch):
    monkeypatch.delenv("OPENAI_API_KEY", raising=False)
    reply = '```qasm\nOPENQASM 3;\ninclude "stdgates.inc";\nqubit[2] q;\nh q[0];\ncx q[0], q[1];\n```'
    with LlmServer(lambda request: reply) as server:
        model = "--llm-url", server.url, "--llm-language", "qasm"
        flags = "--target", "tket", "--programs", 1, "--jobs", 1, "--json", "--out", tmp_path
        totals = json.loads(qfuzz("run", "--method", "fuzz4all", *model, *flags).stdout)
    assert (totals["exit_status"], totals["programs"]) == (0, 1) and 6 <= totals["checks"] <= 20
    assert (list(totals["yield"]["generators"]), list(totals["yield"]["oracles"])) == (["llm"], ["crash"])
