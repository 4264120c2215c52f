"""`check` and `regress` on the user's files and backend."""

import functools
import importlib.util
from dataclasses import replace
from xml.etree import ElementTree

import pytest

from qfuzz.campaign.coordinator import Campaign
from qfuzz.campaign.options import RunOptions
from qfuzz.files.checking import Check, aimed_at
from qfuzz.files.feed import FileFeed
from qfuzz.files.loading import Loaded, load
from qfuzz.program.errors import UsageError
from qfuzz.program.form import Program
from qfuzz.regress.workloads import RegressWorkloads
from qfuzz.reports.junit import as_junit
from qfuzz.reports.markdown import as_markdown
from qfuzz.reports.page.render import as_html
from qfuzz.reports.results import Results
from qfuzz.store.database import Store
from qfuzz.targets.compiler import Declined
from qfuzz.targets.qiskit.compiler import Qiskit
from qfuzz.targets.target import Target, TargetSpec
from qfuzz.worker import session
from support.planted import gates, planted_target
from support.versions import NEW, OLD, PicklingPool

BACKEND = """\
from qiskit.providers.fake_provider import GenericBackendV2
edges = [[0, 1], [2, 1], [2, 3], [3, 4]]
make = lambda: GenericBackendV2(5, ["ecr", "rz", "sx", "x"], coupling_map=edges, seed=3, control_flow=True)
"""
SCRIPT = f"""{BACKEND}
from qiskit import QuantumCircuit, transpile
circuit = QuantumCircuit(3, 2)
circuit.h(0); circuit.cx(0, 1); circuit.cx(0, 2); circuit.measure(0, 0)
with circuit.if_test((0, 1)):
    circuit.x(2)
circuit.cx(1, 2); circuit.measure(2, 1)
transpile(circuit, make())
"""
# What the new version does after its preset, by the width of the circuit.
_FAULTS = """\
if circuit.num_qubits == 2:
    compiled.x(compiled.layout.final_index_layout()[0])
if circuit.num_qubits == 4:
    compiled.ecr(0, 1)
    compiled.ecr(0, 1)
"""


class Worse(Qiskit):
    def recipe(self, program, settings):
        recipe = super().recipe(program, settings)
        return replace(recipe, source=recipe.source + _FAULTS)


@functools.cache
def version(text):
    return Target(TargetSpec("qiskit"), Worse) if text == NEW else planted_target()


@pytest.fixture(scope="module")
def script(tmp_path_factory):
    (path := tmp_path_factory.mktemp("script") / "job.py").write_text(SCRIPT)
    return load([path])


@pytest.fixture
def inline(monkeypatch):
    monkeypatch.setattr(Campaign, "_open_pool", lambda self: PicklingPool())
    monkeypatch.setattr(session, "open_target", lambda request, *_: version(request.text))


def compiles_alike(program, backend, making):
    target = planted_target()
    settings = Qiskit.backend_support.settings("optimization_level_3", program, backend.device, 7)
    source = f"{target.render(program)}\n{target.compiler.recipe(program, settings).source}\n{making}"
    own = "transpile(circuit, make(), optimization_level=3, seed_transpiler=7)"
    return target.value_of(source, f"compiled == {own}", 100)


def test_the_scripts_own_backend_compiles_as_the_backend_itself_does(script):
    ((origin, program),) = script.programs
    backend = script.backends[origin]
    assert (backend.device.num_qubits, backend.device.directed) == (5, True)
    assert compiles_alike(program, backend, BACKEND) is True


@pytest.mark.skipif(not importlib.util.find_spec("qiskit_ibm_runtime"), reason="needs qiskit-ibm-runtime")
def test_so_does_one_of_ibms(script, tmp_path):
    backend, _ = aimed_at("qiskit_ibm_runtime.fake_provider:FakeTorino", RunOptions(tmp_path))
    making = "from qiskit_ibm_runtime.fake_provider import FakeTorino as make"
    assert compiles_alike(script.programs[0][1], backend, making) is True


def test_check_gives_the_presets_the_backend_and_says_what_does_not_fit(script, inline, tmp_path):
    loaded = Loaded([*script.programs, ("wide", Program.of(6, gates("h 5"))), ("bell", Program.of(2, gates("h 1")))])
    loaded.use_backend(backend := next(iter(script.backends.values())))
    options = RunOptions(tmp_path, (NEW,), ("optimization_level_1",), seed=1, baseline="none", references=("none",))
    totals = Check(options, lambda event: None, FileFeed(loaded), 0).run().as_json()
    assert [(one["origin"], one["kind"], one["status"]) for one in totals["findings"]] == [
        ("bell", "miscompile", "new")
    ]
    assert totals["verdicts"]["pass"] == 3
    assert totals["files"]["declined"][0]["reason"] == "it has 6 qubits, and the backend has 5"
    assert totals["files"]["backends"][0]["backend"] == backend.describe()


def test_a_backend_that_is_cut_down_loses_its_calibration(script):
    ((origin, program),) = script.programs
    settings = Qiskit.backend_support.settings("optimization_level_1", program, script.backends[origin].device, 1)
    with pytest.raises(Declined, match="whole backend"):
        smaller = replace(settings.device, num_qubits=4, edges=settings.device.edges[:3])
        planted_target().compiler.recipe(program, replace(settings, device=smaller))


def test_each_circuit_gets_a_row_in_every_report(script, inline, tmp_path):
    chain = Program.of(4, gates("h 0", "cx 0 1", "cx 1 2", "cx 2 3"))
    loaded = Loaded([*script.programs, ("a|<b>", chain), ("bell", Program.of(2, gates("h 0", "cx 0 1")))])
    loaded.use_backend(next(iter(script.backends.values())))
    options = RunOptions(tmp_path, (OLD, NEW), ("optimization_level_1",), seed=1, baseline="none", guided=False)
    RegressWorkloads(options, loaded, 14).run()
    with Store(tmp_path) as store:
        results = Results.load(store)
    totals = results.as_json()
    same, padded, wrong = totals["workloads"]
    assert [row["new"]["result"] for row in (same, padded, wrong)] == ["right", "right", "miscompile"]
    assert [row["old"]["result"] for row in (same, padded, wrong)] == ["right"] * 3
    assert not {"two-qubit gates", "depth", "estimated error"} & {*same["worse"], *same["better"]}
    assert {"two-qubit gates", "estimated error"} <= set(padded["worse"])
    assert [padded[side]["means"]["two-qubit gates"] for side in ("old", "new")] == [3, 5]
    assert [(one["origin"], one["kind"]) for one in totals["introduced"]] == [("bell", "miscompile")]
    assert {one["origin"] for one in totals["findings"] if one["kind"] == "quality"} == {"a|<b>"}
    assert (totals["exit_status"], totals["inconclusive"], totals["errors"], totals["programs"]) == (1, [], [], 3)
    suite = ElementTree.fromstring(as_junit(results)).find("testsuite[@name='your circuits']")
    assert (suite.get("tests"), suite.find("testcase[@name='a|<b>']/skipped") is not None) == ("3", True)
    assert "| `a¦<b>` | `optimization_level_1` | `14` | `right → right` | `3 → 5 worse` |" in as_markdown(results)
    assert 'class="fail">3 → 5 worse</td>' in as_html(results)


def test_too_few_seeds_are_inconclusive(script, inline, tmp_path):
    summary = RegressWorkloads(RunOptions(tmp_path, (OLD, NEW), baseline="none"), script, 2).run()
    assert summary.exit_status == 3 and "needs 12 seeds" in summary.gaps[0]


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("hardware.py", {}, "write module:name"),
        ("os:sep; import x", {}, "write module:name"),
        ("os:sep", {}, "a str is neither a backend nor a Target"),
        ("a:b", {"targets": ("tket",)}, "tket cannot compile for a --backend"),
        ("a:b", {"passes": ("SabreSwap",)}, "does not take a --backend"),
    ],
)
def test_a_wrong_backend_is_explained(name, options, message):
    with pytest.raises(UsageError, match=message):
        aimed_at(name, RunOptions(**options))
