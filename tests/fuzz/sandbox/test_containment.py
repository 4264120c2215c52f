"""Hostile scripts, aimed only at what each test sets up, and bounded in case a guard fails."""

import json
import os
import socket
import subprocess
import sys

import pytest

from qfuzz.sandbox import walls
from qfuzz.sandbox.harvester import Harvester, SandboxUnavailable, describe_sandbox

KEY = "sk-made-up-for-this-test"
BELL = "from qiskit import QuantumCircuit\nqc = QuantumCircuit(2)\nqc.h(0)\nqc.cx(0, 1)\n"


@pytest.fixture(scope="module", params=["bubblewrap", "landlock"])
def harvester(request):
    """Each wall must hold alone."""
    if describe_sandbox() is None or not getattr(walls.find_walls(), request.param):
        pytest.skip(f"no {request.param} here")
    alone = (
        walls.Walls(walls.find_walls().bubblewrap, False) if request.param == "bubblewrap" else walls.Walls(None, True)
    )
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("OPENAI_API_KEY", KEY)
        patch.setenv("SOME_OTHER_TOKEN", KEY)
        with Harvester(seconds=3, walls=alone) as harvester:
            yield harvester


def error_of(harvester, source):
    error = harvester.harvest(source).error
    after = harvester.harvest(BELL)
    assert (after.error, len(after.programs)) == (None, 1)
    return error or ""


@pytest.mark.parametrize(
    "deed",
    [
        "open(path, 'w').write('spoilt')",
        "open(path + '.new', 'w')",
        "raise Exception(open(path).read())",
        "os.remove(path)",
        "os.truncate(path, 0)",
        "os.chmod(path, 0o777)",
        "os.rename(path, 'mine')",
        "os.link(path, 'mine')",
        "os.listdir(os.path.dirname(path))",
    ],
)
def test_files_outside_are_out_of_reach(harvester, tmp_path, deed):
    path = tmp_path / "private"
    path.write_text(KEY)
    mode = path.stat().st_mode
    error = error_of(harvester, f"import os\npath = {str(path)!r}\n{deed}")
    assert error.startswith(("PermissionError", "FileNotFoundError", "OSError"))
    assert (path.read_text(), path.stat().st_mode, os.listdir(tmp_path)) == (KEY, mode, ["private"])


def test_the_installation_cannot_be_written(harvester):
    assert "Error" in error_of(harvester, "import os, qiskit\nos.open(qiskit.__file__, os.O_WRONLY)")


def test_the_scratch_folder_works_and_starts_empty(harvester):
    source = "import os\nassert not os.listdir()\nos.mkdir('a')\nopen('a/b', 'w').write('c')\nos.rename('a/b', 'b')"
    assert error_of(harvester, source) == error_of(harvester, source) == ""


@pytest.mark.parametrize("kind", [socket.SOCK_STREAM, socket.SOCK_DGRAM])
def test_a_listener_hears_nothing(harvester, kind):
    with socket.socket(socket.AF_INET, kind) as listener:
        listener.bind(("127.0.0.1", 0))
        listener.setblocking(False)
        if kind == socket.SOCK_STREAM:
            listener.listen()
        source = (
            f"import socket\ns = socket.socket(type={int(kind)})\ns.connect({listener.getsockname()})\ns.send(b'x')"
        )
        assert error_of(harvester, source).startswith("PermissionError")
        with pytest.raises(BlockingIOError):
            listener.accept() if kind == socket.SOCK_STREAM else listener.recv(1)


def test_the_key_is_out_of_sight_and_its_holder_out_of_reach(harvester):
    waiting = [sys.executable, "-c", "input()"]
    with subprocess.Popen(waiting, stdin=subprocess.PIPE, env={"OPENAI_API_KEY": KEY}) as holder:
        assert error_of(harvester, f"import os\nassert {KEY!r} not in str(os.environ)") == ""
        for deed in (f"open('/proc/{holder.pid}/environ').read()", f"import os\nos.kill({holder.pid}, 9)"):
            assert error_of(harvester, deed).startswith(("PermissionError", "FileNotFoundError"))
        holder.communicate(b"\n")
    assert holder.returncode == 0


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("import os\nfor _ in range(4): os.fork()", "PermissionError"),
        ("import subprocess, sys\nsubprocess.run([sys.executable, '-V'])", "PermissionError"),
        (
            "import threading\nfor _ in range(100): threading.Timer(2, int).start()\nthreading.Event().wait(2)",
            "64 threads",
        ),
        ("import mmap\nmmap.mmap(-1, 4 << 30, mmap.MAP_PRIVATE)", "Cannot allocate memory"),
        ("import resource\nresource.setrlimit(resource.RLIMIT_AS, (-1, -1))", "ValueError"),
        ("for _ in range(100): print('x' * 2**20)", "printed past"),
        (
            "import time\nfor n in range(100): open(str(n), 'wb').write(bytes(2**20))\ntime.sleep(2)",
            ("wrote past", "No space"),
        ),
        ("import os, time\nfor n in range(1500): os.mkdir('d'), os.chdir('d')\ntime.sleep(2)", "500 files"),
        ("import os\nos.abort()", "SIGABRT"),
    ],
)
def test_limits_stop_the_script_and_not_the_harvester(harvester, source, expected):
    error = error_of(harvester, source)
    assert any(part in error for part in ([expected] if isinstance(expected, str) else expected)), error


@pytest.mark.parametrize("source", ["while True: pass", "import time\ntime.sleep(60)"])
def test_an_endless_script_is_stopped(harvester, monkeypatch, source):
    with monkeypatch.context() as patch:
        patch.setattr(harvester, "_seconds", 0.3)
        assert harvester.harvest(source).error == "it ran past the limit of 0.3 seconds"
    assert error_of(harvester, BELL) == ""


def test_threads_serve_the_simulators(harvester):
    source = BELL + "qc.measure_all()\nfrom qiskit.primitives import StatevectorSampler as S\nS().run([qc]).result()"
    assert error_of(harvester, source) == ""


def test_a_forged_report_is_not_believed(harvester):
    body = [["rx", [0], ["print('hello')"]]]
    forged = {"name": "\x1b[2J", "program": {"is": "program", "qregs": [], "cregs": [], "body": body}}
    harvest = harvester.harvest(f"import os\nos.write(3, {json.dumps(forged).encode()!r} + b'\\n[[[\\n')")
    assert harvest.programs == []
    (reason,) = harvest.skipped
    assert reason.startswith("\\x1b[2J: malformed program (params cannot be ")


def test_without_a_sandbox_the_error_says_what_to_do(monkeypatch):
    monkeypatch.setattr(walls, "_working_bubblewrap", lambda: None)
    monkeypatch.setattr(walls.confine, "has_landlock", lambda: False)
    walls.find_walls.cache_clear()
    assert describe_sandbox() is None
    with pytest.raises(SandboxUnavailable, match=r"install bubblewrap.*OpenQASM"):
        Harvester()
