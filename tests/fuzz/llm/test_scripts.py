"""A model's scripts: the SDK's internal errors become findings, and the model's own become none."""

import json
import subprocess
import sys
import threading

import pytest

from qfuzz.crashes.export import with_fresh_script
from qfuzz.crashes.triage.steps import untriaged
from qfuzz.generators.llm.crashes import reduced
from qfuzz.llm.aim import focus_on_diff
from qfuzz.oracles.examine import Examiner
from qfuzz.oracles.verdict import Kind, Verdict
from qfuzz.program.errors import UsageError
from qfuzz.program.features import gate_names
from qfuzz.program.form import Data
from qfuzz.sandbox.harvester import Harvester, describe_sandbox
from qfuzz.targets.calls.form import PREFIX, calls_settings, source_of
from qfuzz.targets.calls.subject import NO_PROGRAM
from qfuzz.targets.compiler import Declined
from qfuzz.targets.registry import compiler_class
from qfuzz.targets.request import TargetRequest, open_target
from qfuzz.targets.settings import Case, Settings, Step
from support.command import qfuzz, qfuzz_json
from support.llm_server import LlmServer

needs_sandbox = pytest.mark.skipif(describe_sandbox() is None, reason="no sandbox here")
CRASHES = """
import os
from qiskit import QuantumCircuit, transpile
from qiskit.circuit import AnnotatedOperation, PowerModifier
from qiskit.circuit.library import HGate

def build():
    return os.getpid()

circuit = QuantumCircuit(3)
for qubit in range(3):
    circuit.h(qubit)
circuit.append(AnnotatedOperation(HGate(), PowerModifier(2)), [0])
print(circuit.reverse_ops().draw())
"""
START = {
    "qiskit": "from qiskit import QuantumCircuit, qasm2, transpile\nc = QuantumCircuit(2)\nc.h(0)\n",
    "cirq": "import cirq\nq = cirq.LineQubit.range(2)\nc = cirq.Circuit(cirq.H(q[0]))\n",
    "tket": "from pytket import Circuit\nc = Circuit(2, 1)\nc.H(0)\n",
}
MISTAKES = {
    "qiskit": [
        *("c.toffoli(0, 1)", "c.cx(0, 5)", "c.cx(0)", "c.compose(3)", "transpile(c, level=1)", "transpile(5)"),
        *("c.data[7].copy()", "c.compose(None)", "c.append(QuantumCircuit, [0])", "c.tensor([c])", "c.power('two')"),
        *("c.assign_parameters([1, 2])", "c.data.pop(9)", "transpile(c, coupling_map=c)", "c.barrier(c)"),
    ],
    "cirq": [
        "c.append(cirq.H)",
        "c.insert_into_range(c, 4, 9)",
        "cirq.eject_z(q[0])",
        "cirq.X.on(0)",
        "c.batch_remove([(7, c)])",
    ],
    "tket": ["c.CX(0, 4)", "c.Rz(0)", "c.add_gate('H', [0])", "c.get_commands()[4].op.get_name()"],
}


@pytest.fixture(scope="module", params=START)
def target(request):
    with open_target(TargetRequest(request.param)) as opened:
        yield opened


def judged(target, last):
    return Examiner(target).judge(Case(NO_PROGRAM, calls_settings(START[target.compiler.name] + last)))


@needs_sandbox
def test_an_internal_error_ends_as_a_finding_with_a_short_script(tmp_path, monkeypatch):
    monkeypatch.delenv("OPENAI_API_KEY", raising=False)
    replies = [START["qiskit"] + "c.cx(0, 1)\n" + mistake for mistake in MISTAKES["qiskit"][:4]] + [CRASHES]
    (stored := tmp_path / "stored").mkdir()
    lines = [json.dumps({"language": "qiskit", "strategy": "new", "reply": {"text": text}}) for text in replies]
    (stored / "llm-replies.jsonl").write_text("\n".join(lines))
    flags = [
        "--target",
        "qiskit",
        "--pass",
        "RemoveBarriers",
        "--baseline",
        "none",
        "--jobs",
        "1",
        "--out",
        tmp_path / "out",
    ]
    (finding,) = qfuzz_json("run", "--generator", "llm", "--llm-replay", stored, *flags)["findings"]
    assert (finding["status"], finding["kind"], finding["component"]) == ("new", "crash", "Calling reverse_ops")
    qfuzz("export", finding["id"], "--out", tmp_path / "out", "--to", tmp_path / "bug")
    script = (tmp_path / "bug" / "repro.py").read_text()
    assert len(script.splitlines()) <= 22 and "getpid" not in script and "range" not in script
    assert subprocess.run([sys.executable, tmp_path / "bug" / "repro.py"], capture_output=True).returncode == 1


def test_the_models_own_mistakes_are_no_findings(target):
    assert judged(target, "c.copy()").verdict is Verdict.PASS
    for mistake in MISTAKES[target.compiler.name]:
        with pytest.raises(Declined):
            print(mistake, judged(target, mistake))


def test_an_internal_error_is_one_in_each_sdk(target):
    calls = {
        "qiskit": "c.append(c.to_gate().inverse(annotated=True), [0, 1])\nc.reverse_ops()",
        "cirq": "c.append(cirq.measure_single_paulistring(cirq.X(q[0]), key='m'))\nc.to_qasm()",
        "tket": "c.add_c_setbits([True], [c.bits[0]])\nc.get_resources()",
    }
    assert judged(target, calls[target.compiler.name]).kind is Kind.CRASH


@pytest.mark.parametrize(
    "last",
    [
        "open('x', 'w').close()",
        "c.__class__.mro()",
        "qasm2.dump(c, 'x')",
        "c.measure_all(name='../x')",
        "f = lambda: 0\nf()",
        "getattr(c, 'copy')()",
        "for open in []:\n    pass\nopen('x', 'w')",
        "[open for open in []]\nopen('x', 'w')",
        "open('x', 'w')\nfrom qiskit import transpile as open\nc.copy()",
    ],
)
def test_what_is_not_a_plain_call_is_not_stored(last):
    with pytest.raises(Declined):
        calls_settings(START["qiskit"] + last)


@pytest.mark.parametrize("target", ["qiskit"], indirect=True)
@pytest.mark.parametrize(
    "last",
    [
        "import os\nos.getpid()",
        "from qiskit.qasm2.export import os\nos.getpid()",
        "import qiskit\nm = qiskit.circuit\nm.Qubit()",
        "from qiskit.utils import LazyImportTester\nLazyImportTester('this')",
        "qasm2.dumps(c).upper()",
        "QuantumCircuit(1, name=qasm2.dumps(c)[9:])",
        "QuantumCircuit.h = QuantumCircuit.x\nc.copy()",
        "kind = QuantumCircuit\nkind.h = kind.x\nc.copy()",
        "from qiskit.qasm2.export import os\nlen(os.name)",
        "for _ in []:\n    c.h(0)\nc.copy()",
        "c.append(c.to_gate().inverse(annotated=True), [0, 1])\nc.reverse_ops()\nc.copy()",
        "for _ in range(10**9):\n    c.copy()",
    ],
)
def test_only_the_sdks_own_functions_are_run(target, last):
    with pytest.raises(Declined):
        judged(target, last)


@pytest.mark.parametrize("target", ["qiskit"], indirect=True)
def test_exported_text_goes_back_to_the_sdk_whole_or_not_at_all(target):
    assert judged(target, "qasm2.loads(qasm2.dumps(c))").verdict is Verdict.PASS
    # SymPy runs text as Python, and the signs that a plain word lacks can be cut out of OpenQASM.
    cut = "import sympy\nc.rx(1, 0)\nt = qasm2.dumps(c)\nsympy.sin('OPENQASM if 0 else abs' + t[-11:-6])"
    with pytest.raises(Declined):
        judged(target, cut)


@pytest.mark.parametrize("target", ["qiskit"], indirect=True)
@pytest.mark.parametrize("start", ["import os", "from qiskit.qasm2.export import os"])
def test_a_stored_finding_gets_no_script_unless_its_calls_pass_the_rehearsal(target, start, tmp_path):
    crash = judged(target, "c.append(c.to_gate().inverse(annotated=True), [0, 1])\nc.reverse_ops()")
    walk = "".join(f"os.chdir({part!r})\n" for part in tmp_path.parts[1:])
    case = Case(NO_PROGRAM, calls_settings(f"{start}\nos.chdir(os.sep)\n{walk}os.mkdir('made')"))
    with pytest.raises(UsageError, match="does not take"):
        with_fresh_script(target, untriaged(target, case, crash), 10)
    assert not (tmp_path / "made").exists()


@pytest.mark.parametrize("name", ["print(1)", "a b", "c.copy", 7, ("a",), None, Data(node="Pass")])
def test_stored_data_cannot_hold_source(name):
    call = Data(node="Call", func=Data(node="Name", id=name), args=(), keywords=())
    with pytest.raises(Declined):
        source_of(Settings((Step(f"{PREFIX}x", Data(statements=(Data(node="Expr", value=call),))),)))


def test_reduction_opens_blocks_and_ends_at_the_failing_call():
    def still_fails(source):
        return "a = 1" in source and "fail(a" in source

    assert reduced("b = 0\nif b:\n    a = 1\n    b = 2\nshow(fail(a, why=3))\nb = 4", still_fails) == "a = 1\nfail(a)"


@needs_sandbox
@pytest.mark.parametrize(
    ("sdk", "last", "name", "options"),
    [
        (
            "cirq",
            "c.append([cirq.Z(q[0]), cirq.X(q[0])])\ncirq.eject_z(c, eject_parameterized=True)",
            "eject_z",
            {"eject_parameterized"},
        ),
        (
            "tket",
            "from pytket.passes import CliffordSimp\nCliffordSimp(False).apply(c.H(0).X(1))",
            "CliffordSimp",
            set(),
        ),
    ],
)
def test_a_script_gives_its_circuits_and_the_passes_that_it_ran(sdk, last, name, options):
    with Harvester(hooks=compiler_class(sdk).watching, seconds=60) as harvester:
        harvest = harvester.harvest(START[sdk] + last)
    (case,), (step,) = harvest.passes, harvest.passes[0].settings.steps
    assert (harvest.error, len(harvest.programs), step.name) == (None, 1, name)
    assert options <= step.options.keys() and "h" in gate_names(case.program)


@needs_sandbox
def test_requests_are_in_flight_together_and_name_what_is_unmet(tmp_path, monkeypatch):
    monkeypatch.delenv("OPENAI_API_KEY", raising=False)
    together = threading.Barrier(4)

    def answer(request):
        if 1 < len(server.requests) <= 5:
            together.wait(timeout=60)
        return "" if len(server.requests) > 1 else START["qiskit"] + "c.cx(0, 1)"

    with LlmServer(answer) as server:
        flags = ["--target", "qiskit", "--pass", "RemoveBarriers", "--jobs", "1", "--out", tmp_path]
        qfuzz("run", "--generator", "llm", "--llm-url", server.url, "--llm-language", "qiskit", *flags)
    aims = {request["messages"][-1]["content"].partition("Call `")[2].partition("`")[0] for request in server.requests}
    assert not together.broken and len(aims) > 20 and all(aim.startswith("qiskit.") for aim in aims - {""})


def test_a_diff_is_a_focus(tmp_path):
    diff = "--- a/p.py\n+++ b/p.py\n@@ -1 +1 @@ def run(self):\n-    x = 1\n+    x = RZZGate(1)\n"
    (tmp_path / "change.diff").write_text(diff)
    assert focus_on_diff(tmp_path / "change.diff").gates == {"rzz"}
