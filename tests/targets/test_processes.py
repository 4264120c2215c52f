import os
import select
import subprocess

import pytest

from qfuzz.targets import processes


def test_a_run_gives_the_status_and_both_streams():
    assert processes.run(["sh", "-c", "echo out; echo error >&2; exit 3"], 60) == (3, "out\nerror\n")


def test_a_run_past_its_limit_is_ended():
    with pytest.raises(subprocess.TimeoutExpired):
        processes.run(["sleep", "600"], 0.01)


def test_what_a_process_started_ends_with_it():
    watched, held = os.pipe()
    process = processes.start(["sh", "-c", "sleep 600 & echo started; wait"], stdout=held)
    os.close(held)
    assert os.read(watched, 100) == b"started\n"
    processes.end(process)
    assert select.select([watched], [], [], 60)[0] and os.read(watched, 1) == b""
    os.close(watched)
