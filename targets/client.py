"""Starting a host, and talking to it."""

from __future__ import annotations

import contextlib
import functools
import json
import os
import select
import signal
import subprocess
import tempfile
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from qfuzz.program.errors import UsageError
from qfuzz.targets import masking, processes
from qfuzz.targets.host.answers import KINDS, Answer, Died, Reached, Serving
from qfuzz.targets.host.reach.probes import VARIABLE
from qfuzz.targets.stopwatch import Stopwatch

MEMORY_LIMIT = 4 << 30
START_SECONDS = 180.0
NEVER = float("inf")
_TEXT_KEYS = frozenset({"message", "output", "reason", "problems", "qasm", "value"})
_ENTRY_POINT = Path(__file__).parent / "host" / "main.py"
_ENVIRONMENT = {
    "RAYON_NUM_THREADS": "1",
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
    "VECLIB_MAXIMUM_THREADS": "1",
    "MALLOC_ARENA_MAX": "2",  # or each thread of a user's library reserves 64 MB of the limited address space
    "QISKIT_PARALLEL": "FALSE",
    "QISKIT_IGNORE_USER_SETTINGS": "TRUE",
    "PYTHONHASHSEED": "0",
    "RUST_BACKTRACE": "0",
    "OBJC_DISABLE_INITIALIZE_FORK_SAFETY": "YES",
}
_HIDDEN = (
    "QISKIT_SABRE_ALL_THREADS",
    "QISKIT_TRANSPILER_SEED",
    "QISKIT_FORCE_THREADS",
    "OPENAI_API_KEY",
    "PYTHONDONTWRITEBYTECODE",  # without cached bytecode, each start of a host costs several times as much
)


class TargetError(UsageError):
    """A target cannot be used. The message is one line, and says how to fix it."""

    def __init__(self, message: str) -> None:
        super().__init__(masking.mask(message))


def host_environment() -> dict[str, str]:
    return {**{name: value for name, value in os.environ.items() if name not in _HIDDEN}, **_ENVIRONMENT}


@dataclass(frozen=True)
class Reply:
    """`seconds` is the CPU time inside the call under test, and `cost` all that the host spent on the task.

    Equal answers have equal `text`, so one that has been judged before need not be decoded.
    """

    kind: type[Answer]
    text: bytes
    seconds: float = 0.0
    cost: float = 0.0

    @functools.cached_property
    def answer(self) -> Answer:
        return self.kind.of(json.loads(self.text))

    @staticmethod
    def of(answer: Answer, cost: float = 0.0) -> Reply:
        """For an answer that the client gives in the host's place."""
        return Reply(type(answer), json.dumps(vars(answer)).encode(), cost, cost)


class _Silence(Exception):
    pass


class Host:
    """One warm compiler process. A task that kills it is answered with `Died`.

    `deadline` is on the monotonic clock. Past it, waiting raises TimeoutError, also while the compiler is imported.
    `probes` are the arguments of the host's `Recorder`, which keeps what the tasks meet while `is_recording` is set.
    """

    def __init__(
        self,
        python: str,
        adapter: str,
        folders: Sequence[str] = (),
        deadline: float = NEVER,
        probes: Sequence[Any] = (),
    ) -> None:
        self._variables = {VARIABLE: json.dumps(probes)}
        self._reached: set[str] = set()
        self._untaken: list[str] = []
        self.is_recording = False
        self._command = [python, str(_ENTRY_POINT), adapter, str(MEMORY_LIMIT), *folders]
        self._process: subprocess.Popen[bytes] | None = None
        self._lines: list[bytes] = []
        self._partial = b""
        self._child = self._serial = 0
        self._clock = 0.0
        self._unanswered = 0
        self.cpu_seconds = 0.0
        self.compiler_seconds = 0.0  # the part of that inside the calls under test
        self.generation = 0  # grows whenever a fresh process starts to serve
        self.blocked_seconds = 0.0  # wall time that tasks spent asleep
        self.deadline = deadline
        self._secrets: list[tuple[str, str]] = []

    def ask(self, action: str, tasks: Sequence[dict[str, Any]], limit: float, **shared: Any) -> Iterator[Reply]:
        """A reply for each task, each of which may take `limit` seconds, on the CPU or blocked."""
        if self._unanswered:
            self.close()
        done = 0
        while done < len(tasks):
            self._serial += 1
            request = {"serial": self._serial, "do": action, "tasks": tasks[done:], "limit": limit, "shared": shared}
            self._send({**request, "record": self.is_recording and action == "compile"})
            self._unanswered = len(tasks) - done
            while self._unanswered:
                reply = self._await_reply(limit, may_sleep=action == "script")  # a script watches for its own hang
                done += 1
                self.compiler_seconds += reply.seconds
                self._unanswered = 0 if reply.kind is Died else self._unanswered - 1
                yield reply

    def ask_once(self, action: str, limit: float, **task: Any) -> Answer:
        return next(self.ask(action, [task], limit)).answer

    def take_reached(self) -> list[str]:
        """The probes first met since the last call."""
        untaken, self._untaken = self._untaken, []
        return untaken

    def refresh(self) -> None:
        """Moves to a process that has compiled nothing."""
        if self._unanswered:
            self.close()
        if self._process is not None:
            self.ask_once("evaluate", 10, source="", expression="0")  # so that no earlier greeting is on its way
            self._send({"do": "retire"})
            try:
                self._await_greeting()
            except (_Silence, EOFError):  # nobody is left to fork, so the next request starts a new host
                self.close()

    def close(self) -> None:
        if self._process is not None:
            processes.end(self._process)
        self._process, self._lines, self._partial, self._clock, self._unanswered = None, [], b"", 0.0, 0

    @contextlib.contextmanager
    def restarted(self, hash_seed: int) -> Iterator[None]:
        """A new process, which hashes strings by this seed for as long as the block lasts."""
        usual, self._variables = self._variables, {**self._variables, "PYTHONHASHSEED": str(hash_seed)}
        self.close()
        try:
            yield
        finally:
            self._variables = usual
            if str(hash_seed) != _ENVIRONMENT["PYTHONHASHSEED"]:
                self.close()

    def _start(self) -> subprocess.Popen[bytes]:
        self._secrets = masking.secrets()
        try:
            errors = tempfile.TemporaryFile()  # noqa: SIM115
        except OSError as failure:
            raise TargetError(f"cannot make a temporary file ({failure.strerror}); free space, or set TMPDIR") from None
        with errors:
            try:
                self._process = processes.start(
                    self._command,
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    stderr=errors,
                    env=host_environment() | self._variables,
                )
                self._await_greeting()
            except (_Silence, EOFError) as failure:
                self.close()
                errors.seek(max(0, errors.seek(0, os.SEEK_END) - 4096))
                said = errors.read().decode(errors="replace").strip().splitlines() or ["it said nothing"]
                raise TargetError(f"the host in {self._command[0]} did not start: {said[-1]}") from failure
            except TimeoutError:
                raise
            except OSError as failure:
                raise TargetError(f"cannot run {self._command[0]}: {failure.strerror}") from failure
        return self._process

    def _send(self, request: dict[str, Any]) -> None:
        if self._process is not None and self._process.poll() is not None:
            self.close()
        process = self._process or self._start()
        assert process.stdin is not None
        with contextlib.suppress(BrokenPipeError):  # shows up as the end of its replies
            process.stdin.write(json.dumps(request).encode() + b"\n")
            process.stdin.flush()

    def _await_greeting(self) -> None:
        generation = self.generation
        while self.generation == generation:
            self._next_message(Stopwatch(START_SECONDS))

    def _await_reply(self, limit: float, may_sleep: bool) -> Reply:
        # The host enforces the CPU limit itself, so this is for tasks that wait.
        assert self._process is not None
        patience, timed_out = 6 * limit + 5, False
        watch = task = Stopwatch(patience, self._process.pid, NEVER if may_sleep else limit)
        while True:
            try:
                reply = self._next_message(watch)
            except _Silence:
                if not timed_out:
                    timed_out, watch = True, Stopwatch(patience)
                    self._kill_child()
                    continue
                self.close()
                return Reply.of(Died(-signal.SIGPROF, "no answer"))
            except EOFError:
                self.close()
                return Reply.of(Died(-signal.SIGKILL))
            if reply is not None:
                if timed_out and reply.kind is not Died:
                    continue  # it answered just before the kill, whose notice follows
                self.blocked_seconds += task.blocked
                return Reply.of(Died(-signal.SIGPROF, "no answer", task.is_blocked), reply.cost) if timed_out else reply

    def _kill_child(self) -> None:
        """Its id may be another process's by now, if it died and the host has stalled since."""
        assert self._process is not None
        with contextlib.suppress(ProcessLookupError, PermissionError):
            if os.getpgid(self._child) == self._process.pid:
                os.kill(self._child, signal.SIGKILL)

    def _next_message(self, watch: Stopwatch) -> Reply | None:
        """None for a greeting, a line that a dying process left unfinished, and the answer to a request given up."""
        fields = self._next_line(watch).split(b" ", 4)
        if len(fields) < 5 or not fields[4].endswith(b"}\r"):
            return None
        serial, seconds, clock, name, text = fields
        cost, kind = max(0.0, float(clock) - self._clock), KINDS[name.decode()]
        self._clock += cost
        self.cpu_seconds += cost
        if kind is Reached:
            news = set(Reached(**json.loads(text)).probes) - self._reached
            self._reached |= news
            self._untaken += news
            return None
        if kind is Serving:
            self._child = Serving(**json.loads(text)).process
            self.generation += 1
            return None
        if int(serial) not in (0, self._serial):
            return None
        return Reply(kind, self._masked(text[:-1]), cost if kind is Died else float(seconds), cost)

    def _masked(self, reply: bytes) -> bytes:
        if not any(piece in reply for secret, _ in self._secrets for piece in _telltales(secret)):
            return reply
        return json.dumps(_mask_texts(json.loads(reply), self._secrets)).encode()

    def _next_line(self, watch: Stopwatch) -> bytes:
        assert self._process is not None and self._process.stdout is not None
        pipe = self._process.stdout.fileno()
        while not self._lines:
            if time.monotonic() > self.deadline:
                self.close()
                raise TimeoutError
            if select.select([pipe], [], [], 0.1)[0]:
                chunk = os.read(pipe, 1 << 20)
                if not chunk:
                    raise EOFError
                *whole, self._partial = (self._partial + chunk).split(b"\n")
                self._lines = whole[::-1]
            elif watch.has_run_out(self._child):
                raise _Silence
        return self._lines.pop()


@functools.cache
def _telltales(secret: str) -> set[bytes]:
    """A reply that holds the secret, whole or cut, holds one of these."""
    forms = (secret, repr(secret)[1:-1])
    return {json.dumps(end)[1:-1].encode() for form in forms for end in (form[: masking.PIECE], form[-masking.PIECE :])}


def _mask_texts(value: Any, secrets: list[tuple[str, str]], is_text: bool = False) -> Any:
    """Only what a compiler said is masked. Names of gates and passes stay, even if one is somebody's password."""
    if isinstance(value, dict):
        return {key: _mask_texts(item, secrets, is_text or key in _TEXT_KEYS) for key, item in value.items()}
    if isinstance(value, list):
        return [_mask_texts(item, secrets, is_text) for item in value]
    return masking.mask(value, secrets) if is_text and isinstance(value, str) else value
