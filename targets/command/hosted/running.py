"""Runs a command on one program. Reproducers carry a copy."""

from __future__ import annotations

import contextlib
import os
import re
import resource
import select
import signal
import subprocess
import tempfile
import time
from collections.abc import Iterator, Sequence
from pathlib import Path

MOST_BYTES = 16 * 2**20


class CommandFailed(Exception):
    """It exited with a status other than 0."""


class CommandKilled(Exception):
    """A signal ended it."""


class CommandFlooded(Exception):
    """It wrote too much."""


@contextlib.contextmanager
def process_group() -> Iterator[int]:
    """A group whose leader kills it when the block ends, or when this process dies."""
    watched, held = os.pipe()
    leader = os.fork()
    if leader == 0:
        try:
            os.setpgid(0, 0)
            os.close(held)
            os.read(watched, 1)
            os.killpg(0, signal.SIGKILL)
        finally:
            os._exit(1)
    os.setpgid(leader, leader)
    try:
        yield leader
    finally:
        os.killpg(leader, signal.SIGKILL)
        os.waitpid(leader, 0)
        os.close(watched)
        os.close(held)


def enter_with_limits(group: int) -> None:
    os.setpgid(0, group)
    resource.setrlimit(resource.RLIMIT_FSIZE, (MOST_BYTES, MOST_BYTES))
    memory, most = resource.getrlimit(resource.RLIMIT_AS)
    if memory != most:
        # Virtual machines reserve far more address space than they use, so only what they use is limited.
        resource.setrlimit(resource.RLIMIT_DATA, (memory, memory))
        resource.setrlimit(resource.RLIMIT_AS, (most, most))


def run_command(words: Sequence[str], text: str, folder: str) -> str:
    """The command's output for this input. It gets what is left of this process's timer, and a second to start."""
    deadline = time.monotonic() + (signal.getitimer(signal.ITIMER_PROF)[0] or 600) + 1
    with tempfile.TemporaryDirectory(prefix="qfuzz-cmd-") as scratch:
        source, result, printed, errors = (Path(scratch, name) for name in ("in.qasm", "out.qasm", "1", "2"))
        source.write_text(text, encoding="utf-8")
        places = {"in": str(source), "out": str(result)} | {f"env:{name}": value for name, value in os.environ.items()}
        arguments = [re.sub(r"\{(in|out|env:\w+)\}", lambda found: places[found[1]], word) for word in words]
        with process_group() as group, printed.open("wb") as stdout, errors.open("wb") as stderr:
            process = subprocess.Popen(
                arguments,
                cwd=folder,
                stdin=subprocess.DEVNULL,
                stdout=stdout,
                stderr=stderr,
                preexec_fn=lambda: enter_with_limits(group),
            )
            while process.poll() is None and time.monotonic() < deadline:
                select.select([], [], [], 0.001)
            hangs = process.poll() is None
            process.kill()
        status = process.wait()
        output = result if any("{out}" in word for word in words) else printed
        flooded = any(path.is_file() and path.stat().st_size >= MOST_BYTES for path in (result, printed, errors))
        said = (errors.read_bytes() or printed.read_bytes())[-4000:].decode(errors="replace").replace(scratch + "/", "")
        compiled = output.read_text(encoding="utf-8", errors="replace") if output.is_file() and not flooded else ""
    last_words = said.strip().rpartition("\n")[2][:500]
    if flooded:
        raise CommandFlooded(f"the command wrote {MOST_BYTES >> 20} MiB or more")
    if hangs:
        os.kill(os.getpid(), signal.SIGPROF)
    if status < 0:
        name = signal.Signals(-status).name if -status in set(signal.Signals) else f"signal {-status}"
        raise CommandKilled(f"{name} ({last_words})" if last_words else name)
    if status > 0:
        raise CommandFailed(f"{last_words or 'no message'} (exit status {status})")
    return compiled
