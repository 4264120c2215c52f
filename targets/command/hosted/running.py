"""Runs a command on one program. Reproducers carry a copy."""

from __future__ import annotations

import contextlib
import errno
import os
import re
import resource
import select
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from pathlib import Path

MOST_BYTES = 16 * 2**20
SPARE_BYTES = 2**16
MACHINE_ERRORS = (errno.ENOSPC, errno.EDQUOT, errno.ENFILE, errno.EIO)


class CommandFailed(Exception):
    """It exited with a status other than 0."""


class CommandKilled(Exception):
    """A signal ended it."""


class CommandFlooded(Exception):
    """It wrote too much."""


class MachineFailed(Exception):
    """The machine failed around it, which says nothing about the command."""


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


def folder_with(landmarks: Sequence[str]) -> str:
    """Where the command runs: in QFUZZ_FOLDER, or else the nearest folder that has its files."""
    if os.environ.get("QFUZZ_FOLDER"):
        return os.path.abspath(os.environ["QFUZZ_FOLDER"])
    for folder in (Path.cwd(), *Path(sys.argv[0]).resolve().parents, *Path.cwd().parents):
        if all((folder / name).exists() for name in landmarks):
            return str(folder)
    raise MachineFailed(f"set QFUZZ_FOLDER to the folder that has {', '.join(landmarks)}")


def filled_in(word: str, places: dict[str, str]) -> str:
    def value_of(found: re.Match[str]) -> str:
        if found[2] and found[2] not in os.environ:
            raise MachineFailed(f"set the variable {found[2]}, from which the command takes a value")
        return os.environ[found[2]] if found[2] else places[found[1]]

    return re.sub(r"\{(in|out|folder|home|env:(\w+))\}", value_of, word)


def run_command(words: Sequence[str], text: str, landmarks: Sequence[str]) -> str:
    """The command's output for this input."""
    try:
        with tempfile.TemporaryDirectory(prefix="qfuzz-cmd-") as scratch:
            status, said, compiled = run_in(scratch, words, text, folder_with(landmarks))
    except (OSError, subprocess.SubprocessError) as error:
        raise MachineFailed(f"cannot run the command: {getattr(error, 'strerror', None) or error}") from error
    for name in re.findall(r"\{env:(\w+)\}", " ".join(words)):
        said = said.replace(os.environ[name], f"{{env:{name}}}") if len(os.environ[name]) > 5 else said
    last_words = said.strip().rpartition("\n")[2][:500]
    if status is None:
        os.kill(os.getpid(), signal.SIGPROF)
    elif status < 0:
        name = signal.Signals(-status).name if -status in set(signal.Signals) else f"signal {-status}"
        if name in ("SIGKILL", "SIGTERM", "SIGHUP", "SIGINT"):
            raise MachineFailed(f"the command was ended from outside, with {name}")
        raise CommandKilled(f"{name} ({last_words})" if last_words else name)
    elif status > 0:
        for cause in map(os.strerror, MACHINE_ERRORS):
            if cause.lower() in said.lower():
                raise MachineFailed(f"the command says: {cause}")
        raise CommandFailed(f"{last_words or 'no message'}{place_in(said)} (exit status {status})")
    return compiled


def place_in(errors: str) -> str:
    """Where a Python traceback ends, or a Rust panic began."""
    frames = re.findall(r'File "(?:.*/)?(\S+)", line \d+, in (\S+)\n {4}(.*)', errors)
    places = [f"{file}:{function} {line[:100]}" for file, function, line in frames[-1:]]
    return "".join(f" (at {place})" for place in places or re.findall(r"panicked at (\S+:\d+):\d+", errors)[:1])


def run_in(scratch: str, words: Sequence[str], text: str, folder: str) -> tuple[int | None, str, str]:
    """Its status, errors and output. It gets what is left of this process's timer, and a second to start."""
    started = time.monotonic()
    allowed = (signal.getitimer(signal.ITIMER_PROF)[0] or 600) + 1
    source, result, printed, errors = (Path(scratch, name) for name in ("in.qasm", "out.qasm", "1", "2"))
    source.write_text(text, encoding="utf-8")
    places = {"in": str(source), "out": str(result), "folder": folder, "home": os.path.expanduser("~")}
    with process_group() as group, printed.open("wb") as stdout, errors.open("wb") as stderr:
        process = subprocess.Popen(
            [filled_in(word, places) for word in words],
            cwd=folder,
            stdin=subprocess.DEVNULL,
            stdout=stdout,
            stderr=stderr,
            preexec_fn=lambda: enter_with_limits(group),
        )
        while (status := process.poll()) is None and (waited := time.monotonic() - started) < allowed:
            select.select([], [], [], min(0.02, 0.001 + waited / 50))
        process.kill()
    process.wait()
    if any(path.is_file() and path.stat().st_size >= MOST_BYTES for path in (result, printed, errors)):
        raise CommandFlooded(f"the command wrote {MOST_BYTES >> 20} MiB or more")
    Path(scratch, "spare").write_bytes(bytes(SPARE_BYTES))  # on a full disk, output may be cut short without a word
    output = result if any("{out}" in word for word in words) else printed
    said = (errors.read_bytes() or printed.read_bytes())[-4000:].decode(errors="replace").replace(scratch + "/", "")
    compiled = output.read_text(encoding="utf-8", errors="replace") if output.is_file() else ""
    for path, short in ((os.path.realpath(folder), "."), (folder, "."), (places["home"], "~")):
        if path.strip("/"):  # reports quote both texts
            said, compiled = (re.sub(rf"(?<![\w.]){re.escape(path)}(?![\w-])", short, one) for one in (said, compiled))
    return status, said, compiled
