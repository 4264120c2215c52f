"""Turning scripts and QPY files into neutral programs, in a warm and, by default, sandboxed process."""

from __future__ import annotations

import base64
import contextlib
import json
import os
import select
import signal
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass, field
from typing import IO, Any

from qfuzz.program.errors import UsageError
from qfuzz.program.form import Data, Program
from qfuzz.program.stored import Damaged, is_plain
from qfuzz.program.validate import InvalidProgram
from qfuzz.sandbox.guest.supervise import REPORT_BYTES
from qfuzz.sandbox.vetting import vetted
from qfuzz.sandbox.walls import SandboxUnavailable, Walls, find_walls, server_command
from qfuzz.targets import processes
from qfuzz.targets.backends import Backend
from qfuzz.targets.settings import Case, Settings, Step, device_of

__all__ = ["Harvest", "Harvester", "SandboxUnavailable", "describe_sandbox"]

_START_SECONDS = 120.0
_GRACE_SECONDS = 20.0  # the server keeps the time limit itself; this is for a server that has died or stalled
_MAX_REPORTS = 10_000
_FAULTS = (signal.SIGSEGV, signal.SIGABRT, signal.SIGBUS, signal.SIGILL, signal.SIGFPE)


@dataclass
class Harvest:
    """After an `error`, `programs` holds the circuits as far as the script had built them.

    `names` has each program's variable or circuit name, and `skipped` says why a circuit gave no program.
    `site` is the function in which the SDK itself failed, if the error may be internal. `passes` has each watched
    pass that changed its input, with that input. All text is the script's to choose: it is printable, and that is all.
    """

    programs: list[Program] = field(default_factory=list)
    error: str | None = None
    error_line: int | None = None
    site: str = ""
    passes: list[Case] = field(default_factory=list)
    crashes: list[str] = field(default_factory=list)
    names: list[str] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)
    backend: Backend | None = None  # the last that it compiled for, without a name


def describe_sandbox() -> str | None:
    """What would contain a script here, or None."""
    try:
        return str(find_walls())
    except SandboxUnavailable:
        return None


class Harvester:
    """Serves one caller at a time. `seconds` is each script's wall-clock limit.

    `python` must have Qiskit, or the SDK whose `Compiler.watching` is given as `hooks`; those need the sandbox.
    Past `deadline`, on the monotonic clock, whatever is running is ended and `TimeoutError` is raised.
    """

    def __init__(
        self,
        python: str = sys.executable,
        *,
        sandboxed: bool = True,
        seconds: float = 10,
        walls: Walls | None = None,
        deadline: float | None = None,
        hooks: str = "",
    ) -> None:
        self._python, self._seconds, self._hooks = python, seconds, hooks
        self._deadline = float("inf") if deadline is None else deadline
        self._walls = (walls or find_walls()) if sandboxed else None
        if self._walls and not (self._walls.bubblewrap or self._walls.landlock):
            raise SandboxUnavailable("neither bubblewrap nor Landlock was chosen")
        self._process: subprocess.Popen[bytes] | None = None
        self._scratch: str | None = None
        self.cpu_seconds = 0.0  # of the server and its scripts, which `getrusage` does not see through bubblewrap
        self._start()

    def __enter__(self) -> Harvester:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def harvest(self, source: str, path: str = "script.py") -> Harvest:
        """Runs a script as `__main__`. Outside the sandbox it can import the modules beside `path`."""
        return self._harvest({"source": source, "path": path})

    def harvest_qpy(self, content: bytes) -> Harvest:
        return self._harvest({"qpy": base64.b64encode(content).decode(), "path": ""})

    def close(self) -> None:
        process, scratch, self._process, self._scratch = self._process, self._scratch, None, None
        if process is not None:
            processes.end(process)
        if scratch is not None:
            try:
                os.rmdir(scratch)
            except OSError:  # unlike shutil, these cope with any depth of folders
                subprocess.run(["chmod", "-R", "u+rwx", scratch], capture_output=True, check=False)
                subprocess.run(["rm", "-rf", scratch], capture_output=True, check=False)

    def _start(self) -> None:
        self._scratch = tempfile.mkdtemp(prefix="qfuzz-sandbox-") if self._walls else None
        with tempfile.TemporaryFile() as errors:
            try:
                self._launch(errors)
                reply = self._exchange({"source": "", "path": "script.py", "seconds": _START_SECONDS}, _START_SECONDS)
            except BaseException:
                self.close()
                raise
            if reply is None:
                errors.seek(0)
                said = errors.read().decode(errors="replace").strip().splitlines() or ["it said nothing"]
                raise UsageError(f"cannot start the SDK in {self._python} to run scripts: {said[-1]}")
        if failure := _interpret(reply).error:
            self.close()
            raise SandboxUnavailable(failure) if self._walls else UsageError(f"cannot run scripts: {failure}")

    def _launch(self, errors: IO[bytes]) -> None:
        command, environment = server_command(self._python, self._walls, self._scratch, self._hooks)
        pipe = subprocess.PIPE
        try:
            self._process = processes.start(command, stdin=pipe, stdout=pipe, stderr=errors, env=environment)
        except OSError as failure:
            raise UsageError(f"cannot run {self._python}: {failure.strerror}") from failure

    def _harvest(self, request: dict[str, Any]) -> Harvest:
        # Bubblewrap also ends when the thread that started it does.
        if self._process is None or self._process.poll() is not None:
            self.close()
            self._start()
        reply = self._exchange({**request, "seconds": self._seconds}, self._seconds + _GRACE_SECONDS)
        return Harvest(error="the process that ran it was lost") if reply is None else _interpret(reply)

    def _exchange(self, request: dict[str, Any], patience: float) -> dict[str, Any] | None:
        process, line, deadline = self._process, bytearray(), min(self._deadline, time.monotonic() + patience)
        assert process is not None and process.stdin is not None and process.stdout is not None
        with contextlib.suppress(BrokenPipeError):  # shows up as the end of its replies
            process.stdin.write(json.dumps(request).encode() + b"\n")
            process.stdin.flush()
        pipe = process.stdout.fileno()
        while not line.endswith(b"\n"):
            ready = select.select([pipe], [], [], max(0.0, deadline - time.monotonic()))[0]
            chunk = os.read(pipe, 1 << 20) if ready else b""
            line += chunk
            if not chunk or len(line) > 6 * REPORT_BYTES + 4096:
                self.close()
                if time.monotonic() >= self._deadline:
                    raise TimeoutError
                return None
        reply = json.loads(line)
        self.cpu_seconds += reply["cpu_seconds"]
        if reply.get("spoilt"):
            self.close()
        return reply


def _text(value: Any, longest: int = 1000) -> str:
    text = value[:longest] if isinstance(value, str) else ""
    return "".join(letter if letter.isprintable() or letter == "\n" else repr(letter)[1:-1] for letter in text)


def _line(value: Any) -> str:
    return " ".join(_text(value).split())


def _interpret(reply: dict[str, Any]) -> Harvest:
    """The reports come from the script's own process, and may be anything."""
    harvest, compiling, done, seen = Harvest(), "", False, set()
    for line in reply["reports"].split("\n", _MAX_REPORTS)[:_MAX_REPORTS]:
        try:
            report = json.loads(line)
        except (ValueError, RecursionError):
            continue
        match report:
            case {"program": value, "name": name}:
                try:
                    program = vetted(value)
                except InvalidProgram as fault:
                    harvest.skipped.append(f"{_line(name)}: {_line(str(fault))}")
                    continue
                if program not in seen:
                    seen.add(program)
                    harvest.programs.append(program)
                    harvest.names.append(_line(name))
            case {"pass": str(name), "options": dict(options), "input": value} if is_plain((name, Data(options))):
                with contextlib.suppress(InvalidProgram):
                    harvest.passes.append(Case(vetted(value), Settings((Step(name, Data(options)),))))
            case {"backend": {"device": device, "left_out": list(left_out)}}:
                try:
                    harvest.backend = Backend("", device_of(device), tuple(map(_line, left_out[:20])))
                except Damaged as fault:
                    harvest.skipped.append(_line(str(fault)))
            case {"error": message}:
                harvest.error = _line(message) or "it failed"
                harvest.site = _line(report.get("site"))
                harvest.error_line = report["line"] if type(report.get("line")) is int else None
            case {"skipped": reason}:
                harvest.skipped.append(_line(reason))
            case {"compiling": call}:
                compiling = _text(call, 5000)
            case {"crash": message}:
                harvest.crashes.append(f"{_line(message)}\n{compiling}")
            case {"done": True}:
                done = True
    if not done:
        status = reply["status"]
        cause = signal.Signals(-status).name if -status in list(signal.Signals) else f"exit status {status}"
        if compiling and -status in _FAULTS:
            harvest.crashes.append(f"the process died with {cause}\n{compiling}")
        elif compiling:
            harvest.skipped.append(f"transpiling {reply['stopped'] or f'ended with {cause}'}")
        elif harvest.error is None:
            harvest.error = f"it {reply['stopped'] or f'ended with {cause}'}"
            harvest.site = "native code" * (-status in _FAULTS)
    return harvest
