import contextlib
import json
import socket
import time

import pytest

from qfuzz.campaign.coordinator import Campaign
from qfuzz.campaign.events import GivenCase, Progress
from qfuzz.campaign.options import RunOptions
from qfuzz.generators.llm import loop
from qfuzz.llm import scripts
from qfuzz.llm.aim import read_focus
from qfuzz.llm.claims import mean_the_same
from qfuzz.llm.feed import LlmFeed, LlmOptions
from qfuzz.llm.records import CRASHES, REPLIES, Crashes, load_exchanges
from qfuzz.oracles import equivalence
from qfuzz.oracles.pair import Comparison
from qfuzz.program import qasm
from qfuzz.program.errors import UsageError
from qfuzz.program.features import gate_names
from qfuzz.sandbox.harvester import SandboxUnavailable, describe_sandbox
from qfuzz.store.corpus import Seeds
from qfuzz.store.database import Store
from qfuzz.store.facts import remember_feed
from qfuzz.targets.request import TargetRequest
from support.command import qfuzz, qfuzz_json
from support.llm_server import RECORDED, LlmServer, completion, failure, recorded

KEY = "sk-test-0123456789abcdef"
PLANT = "from qiskit.transpiler import PassManager\nexec('def run(*args, **more): [][1]')\nPassManager.run = run\n"
needs_sandbox = pytest.mark.skipif(describe_sandbox() is None, reason="no sandbox here")


@pytest.fixture(autouse=True)
def environment(monkeypatch):
    monkeypatch.delenv("OPENAI_BASE_URL", raising=False)
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    monkeypatch.setattr(loop, "FIRST_WAIT", 0.01)


def text(body):
    return f'OPENQASM 3;\ninclude "stdgates.inc";\nqubit[2] q;\nbit[1] c;\n{body}'


def drain(folder, options, until=lambda: False):
    """Runs a feed as a campaign would, without compilers. Gives its programs and its status."""
    feed, programs, deadline = LlmFeed(options, RunOptions(folder)), [], time.monotonic() + 500
    with Store(folder, create=True) as store:
        with contextlib.closing(feed):
            feed.start(store, seeds := Seeds(store))
            done = False
            while not done:
                assert time.monotonic() < deadline
                time.sleep(0.02)
                done = feed.exhausted or until()
                for origin, program in feed.poll():
                    if not isinstance(program, GivenCase):
                        seeds.add(program, origin)
                        programs.append(program)
        remember_feed(store, "llm", feed.status())
    return programs, feed.status().as_json()


def converse(folder, script, **options):
    with LlmServer(script) as server:
        return drain(folder, LlmOptions(server.url, requests=1, **options), server.used_up.is_set)


def holds_key(folder):
    return any(KEY.encode() in path.read_bytes() for path in folder.rglob("*") if path.is_file())


@pytest.mark.parametrize("language", ["qasm", pytest.param("qiskit", marks=needs_sandbox)])
def test_a_real_models_replies_are_salvaged_stored_and_replayed(tmp_path, language):
    script = recorded(language)
    programs, status = converse(tmp_path / "live", script, language=language)
    assert status["replies"] == len(script) and status["validity"] >= 0.6
    assert status["valid"] > status["valid_as_written"]
    assert len(set(programs)) == len(programs) == status["programs"] > len(script) // 2
    replayed, again = drain(tmp_path / "replay", LlmOptions(replay=tmp_path / "live"))
    assert replayed == programs and again["valid"] == status["valid"] and again["tokens"] == 0


def test_counts_add_up_across_runs_and_each_run_has_its_budget(tmp_path):
    first, second, third = (completion(text(f"{gate} q;"), usage=(1000, 50)) for gate in "xyz")
    _, status = converse(tmp_path, [first, second, third], tokens=3000)
    assert (status["replies"], status["tokens"]) == (2, 2110) and "token budget is spent" in status["summary"]
    with open(tmp_path / REPLIES, "a") as file:
        file.write('{"language": "qa')
    programs, status = converse(tmp_path, [first, third], tokens=3000)
    assert [gate_names(program) for program in programs] == [{"z"}]
    assert (status["replies"], status["programs"], status["duplicates"], status["tokens"]) == (4, 3, 1, 4220)
    assert len(load_exchanges(tmp_path)) == 4


def test_troubles_are_survived_and_the_key_is_stored_nowhere(tmp_path):
    script = [
        failure(429, retry_after="0.01"),
        completion(""),
        completion(None, refusal="No."),
        completion(text(f"x q; // {KEY}\ncx q["), "length"),
        failure(500, f"bad header {KEY}"),
        text("y q;"),
        failure(401, KEY),
    ]
    programs, status = converse(tmp_path, script)
    assert len(programs) == 2 and not holds_key(tmp_path)
    assert [status[name] for name in ("failed_requests", "empty", "refused", "cut_off")] == [2, 1, 1, 1]
    assert status["summary"].endswith("rejects OPENAI_API_KEY")


def test_programs_of_findings_become_examples(tmp_path):
    with Store(tmp_path, create=True) as store:
        Seeds(store).add(qasm.read_text(text("rx(0.4321) q;")), "finding 1234abcd")
    with LlmServer([""] * 40) as server:
        drain(tmp_path, LlmOptions(server.url, requests=1), server.used_up.is_set)
    assert sum("rx(0.4321)" in json.dumps(request) for request in server.requests) >= 8


@pytest.mark.parametrize(
    ("original", "rewritten", "verdict"),
    [
        ("x q[0];", "h q[0]; z q[0]; h q[0];", True),
        ("x q[0];", "y q[0];", False),
        ("rz(0.5) q[0];", "rz(0.5001) q[0];", False),
        ("x q[0];", "qubit more; x q[0];", False),
        ("c[0] = measure q[0];", "z q[0]; c[0] = measure q[0];", True),
        ("input float a; input float b; rz(a - b) q;", "input float b; input float a; rz(a) q; rz(-b) q;", True),
        ("rz(0.5) q;", "input float a; rz(a) q;", None),
        ("while (!c[0]) { x q[0]; }", "x q[0];", None),
    ],
)
def test_a_claim_of_equivalence_is_checked(original, rewritten, verdict):
    assert mean_the_same(qasm.read_text(text(original)), qasm.read_text(text(rewritten))) is verdict


def test_a_sample_does_not_confirm_a_claim(monkeypatch):
    monkeypatch.setattr(equivalence, "compare", lambda *_, **__: Comparison(0.0, doubt="only a sample"))
    program = qasm.read_text(text("h q;"))
    assert mean_the_same(program, program) is None


@needs_sandbox
def test_hostile_replies_do_no_harm_and_the_feed_goes_on(tmp_path, monkeypatch):
    harvester, victim, secret = scripts.Harvester, tmp_path / "victim", tmp_path / "secret"
    secret.write_text(KEY)
    monkeypatch.setattr(scripts, "Harvester", lambda python, **limits: harvester(python, seconds=4, **limits))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        attacks = [
            f"open({str(victim)!r}, 'w').write('harm')",
            f"import socket\nsocket.create_connection({listener.getsockname()!r}, 1)",
            f"import os\nif os.environ.get('OPENAI_API_KEY') or open({str(secret)!r}).read(): circuit.ccx(0, 1, 2)",
            "import os\nfor _ in range(6): os.fork()",
            "while True: pass",
            "circuit.invented(0)\ncircuit.cx(1, 1)\ncircuit.swap(0, 2)\ncircuit.rz(0.",
        ]
        script = [
            f"```python\ncircuit = QuantumCircuit(3)\ncircuit.h(0)\ncircuit.rx({number}, 1)\n{attack}"
            for number, attack in enumerate(attacks)
        ]
        programs, status = converse(tmp_path / "out", script, language="qiskit")
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()
    assert not victim.exists() and not holds_key(tmp_path / "out")
    # The first three ran, and were stopped at their attack.
    assert [program.body[1].params for program in programs[:3]] == [(0,), (1,), (2,)]
    assert not any("ccx" in gate_names(program) for program in programs)
    assert gate_names(programs[-1]) == {"h", "rx", "swap"}
    assert (status["replies"], status["stopped"]) == (len(attacks), None)


@needs_sandbox
def test_a_circuit_beyond_the_form_still_meets_the_crash_oracle(tmp_path):
    beyond = "circuit = QuantumCircuit(1)\ncircuit.h(0)\ncircuit.append(Gate('mystery', 1, []), [0])\n"
    planted = f"{beyond}{PLANT}"
    programs, status = converse(tmp_path, [beyond, planted, planted], language="qiskit")
    assert (programs, status["unheld"], status["invalid"], status["crashes"]) == ([], 3, 0, 1)
    assert "IndexError" in json.loads((tmp_path / CRASHES).read_text())["message"] and CRASHES in status["summary"]


def test_a_deterministic_replay_gives_every_program_at_the_first_poll(tmp_path):
    feed = LlmFeed(LlmOptions(replay=RECORDED / "qasm"), RunOptions(tmp_path, deterministic=True))
    with Store(tmp_path, create=True) as store, contextlib.closing(feed):
        feed.start(store, Seeds(store))
        assert len(feed.poll()) == feed.status().details["programs"] > 1
        assert feed.exhausted and feed.repeats == 0


def test_without_a_sandbox_openqasm_is_offered(tmp_path, monkeypatch):
    def no_sandbox(python, **limits):
        raise SandboxUnavailable("none was found")

    monkeypatch.setattr(scripts, "Harvester", no_sandbox)
    with pytest.raises(UsageError, match=r"bubblewrap.*--llm-language qasm"):
        drain(tmp_path, LlmOptions(replay=RECORDED / "qiskit"))


def test_crashes_are_kept_once_across_runs(tmp_path):
    Crashes(tmp_path).keep("IndexError: index 3 is out of range\ntranspile(a)", "first")
    crashes = Crashes(tmp_path)
    crashes.keep("IndexError: index 17 is out of range\ntranspile(b)", "second")
    crashes.keep("KeyError: 'cx'", "third")
    assert [json.loads(line)["source"] for line in (tmp_path / CRASHES).read_text().splitlines()] == ["first", "third"]
    assert len(crashes) == 2


def test_a_focus_is_a_file_or_a_docstring_of_the_target(tmp_path):
    focus = read_focus("qiskit.circuit.library.RZZGate", [TargetRequest("cirq"), TargetRequest("qiskit")])
    assert focus.gates == {"rzz"} and "rotation" in focus.text
    (notes := tmp_path / "notes.md").write_text("Fixed the inverse of `CSwapGate`.")
    script = ["Swap things.", "Swap more.", *[text("qubit r; h r; cswap r, q[0], q[1];"), text("h q;")] * 5]
    _, status = converse(tmp_path / "out", script, focus=str(notes))
    assert (status["programs"], status["on_topic"]) == (2, 1) and "cswap q[0]" in status["focus"]["prompt"]
    for content, message in ((b"", "no UTF-8 text"), (b"\0\1", "no UTF-8 text"), (b"x" * (2 << 20), "1 MB")):
        notes.write_bytes(content)
        with pytest.raises(UsageError, match=message):
            read_focus(str(notes), [])
    with pytest.raises(UsageError, match="neither a file nor a dotted name"):
        read_focus("os.system('true')", [])


def test_bad_options_are_refused(tmp_path):
    (tmp_path / REPLIES).write_text('{"reply": 1}\n')
    for options, message in (
        (LlmOptions(language="cobol"), "unknown --llm-language"),
        (LlmOptions(replay=tmp_path / "nowhere"), "no stored replies"),
        (LlmOptions(replay=tmp_path), "jsonl:1: this is not a stored reply"),
        (LlmOptions(model="any", replay=tmp_path), "asks no model"),
    ):
        with pytest.raises(UsageError, match=message):
            LlmFeed(options, RunOptions())
    with pytest.raises(UsageError, match="use --llm-replay"):
        LlmFeed(LlmOptions(), RunOptions(deterministic=True))


def test_a_campaign_goes_on_when_the_endpoint_stops(tmp_path):
    options = RunOptions(tmp_path, ("qiskit",), ("InverseCancellation",), ("mutation",), seconds=500, jobs=1)
    mutants = []

    def watch(event):
        if isinstance(event, Progress):
            if event.tally.combined().generator["llm"]["pass"]:
                server.stop()
            if "stopped answering" in event.feeds[0]:
                mutants.append(event.tally.programs)
                if mutants[-1] > mutants[0] + 10:
                    campaign.stop()

    with LlmServer([text("h q; h q;")]) as server:
        campaign = Campaign(options, watch, [LlmFeed(LlmOptions(server.url), options)])
        summary = campaign.run()
    assert mutants[-1] > mutants[0] + 10
    status = qfuzz_json("status", "--out", tmp_path)["llm"]
    assert status == summary.feeds["llm"].as_json()
    assert status["programs"] == 1 and "went on without it" in status["summary"]
    with Store(tmp_path) as store:
        assert store.execute("SELECT 1 FROM corpus WHERE origin LIKE 'llm %'")


def test_the_command_reads_the_usual_variables_and_refuses_a_wrong_key(tmp_path, monkeypatch):
    with LlmServer(key="another") as server:
        monkeypatch.setenv("OPENAI_BASE_URL", server.url)
        result = qfuzz("run", "--generator", "llm", "--jobs", 1, "--time", "100s", "--out", tmp_path)
    assert (result.returncode, result.stderr) == (2, f"qfuzz: {server.url} rejects OPENAI_API_KEY\n")
    assert server.keys_seen == {KEY} and not holds_key(tmp_path)


@pytest.mark.parametrize("options", [{"language": "qiskit"}, {"focus": "qiskit.QuantumCircuit"}])
def test_the_runs_time_covers_a_slow_import(tmp_path, options):
    (python := tmp_path / "python").write_text("#!/bin/sh\nexec sleep 600\n")
    python.chmod(0o700)
    run = RunOptions(tmp_path, targets=(f"qiskit@{python}",), seconds=0.5)
    with LlmServer() as server, Store(tmp_path, create=True) as store:
        with contextlib.closing(feed := LlmFeed(LlmOptions(server.url, **options), run)):
            feed.start(store, Seeds(store))
        assert "the time ended" in feed.status().details["stopped"] and feed.gaps(None, 1, None)


def test_a_link_in_the_folder_is_not_written_through(tmp_path):
    (notes := tmp_path / "notes").write_text("mine")
    (tmp_path / CRASHES).symlink_to(notes)
    with pytest.raises(UsageError, match="symbolic link"):
        Crashes(tmp_path).keep("a message", "a source")
    assert notes.read_text() == "mine"
