import signal
import sys
import time

import pytest

from qfuzz.targets import stopwatch
from qfuzz.targets.client import Host
from qfuzz.targets.host.answers import Died
from qfuzz.targets.stopwatch import Activity, Stopwatch

ADAPTER = "qfuzz.targets.command.hosted.adapter"


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux says whether a process is asleep")
@pytest.mark.parametrize(
    "source",
    [
        "import threading; lock = threading.Lock(); lock.acquire(); lock.acquire()",
        "import subprocess; subprocess.run(['sleep', '600'])",
        "import time\nwhile True: time.sleep(0.02)",
    ],
)
def test_a_blocked_task_is_a_time_out_once_its_limit_is_spent(source):
    host = Host(sys.executable, ADAPTER)
    try:
        answer = host.ask_once("evaluate", 0.5, source=source, expression="0")
        assert answer == Died(-signal.SIGPROF, "no answer", blocked=True)
        assert 1.5 <= host.blocked_seconds < 4
        assert host.ask_once("evaluate", 5, source="import time; time.sleep(0.4)", expression="1").value == 1
    finally:
        host.close()


@pytest.mark.parametrize(
    ("states", "share", "seconds"),
    [("S", 0, 3.5), ("SR", 0, None), ("SR", 0.01, None), ("SR", 1, 17.5), ("ST", 0, 17.25), ("", 0, 17.25)],
    ids=["asleep", "starved", "slowed", "a child spins", "stopped", "no /proc"],
)
def test_waiting_for_a_core_is_not_being_blocked(monkeypatch, states, share, seconds):
    now = 0.0
    monkeypatch.setattr(stopwatch.time, "monotonic", lambda: now)
    monkeypatch.setattr(stopwatch, "activity_of", lambda _: Activity(frozenset(states), share * now))
    watch = Stopwatch(17, process=1, limit=2)
    while now < 100 and not watch.has_run_out():
        now += 0.25
    assert now == (seconds or 100)


def test_the_deadline_covers_a_slow_import(tmp_path):
    (tmp_path / "slow.py").write_text("import time; time.sleep(600)")
    with pytest.raises(TimeoutError):
        Host(sys.executable, "slow", [str(tmp_path)], deadline=time.monotonic() + 0.5).ask_once("describe", 5)
