"""From paths to programs. A bad file is noted, and the rest are still read."""

from __future__ import annotations

import contextlib
import functools
import os
import re
import sys
import time
import tokenize
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

from qfuzz.program.errors import UsageError
from qfuzz.program.form import Program
from qfuzz.program.qasm import QasmError, read_both_ways
from qfuzz.program.qasm.limits import MAX_BYTES
from qfuzz.sandbox.harvester import Harvest, Harvester, SandboxUnavailable
from qfuzz.targets.backends import Backend

SCRIPT_SECONDS = 60.0
_SUFFIXES = (".qasm", ".qasm2", ".qasm3", ".qpy", ".py")
_IMPORTS_QISKIT = re.compile(r"^\s*(?:from|import)\s[^\n#]*\bqiskit", re.MULTILINE)
_OTHERS_CODE = ("site-packages", "node_modules", "__pycache__", "__MACOSX")
_USES_BACKEND = """\
from {module} import {name} as found
from qiskit.transpiler import Target, generate_preset_pass_manager
found = found() if callable(found) else found
if not isinstance(getattr(found, "target", found), Target):
    raise TypeError(f"a {{type(found).__name__}} is neither a backend nor a Target")
generate_preset_pass_manager(0, **{{"target" if isinstance(found, Target) else "backend": found}})
"""


def printable(text: str) -> str:
    return "".join(letter if letter.isprintable() else repr(letter)[1:-1] for letter in text)


@dataclass(frozen=True)
class Remark:
    """Something to say about a file. `line` counts from 1."""

    file: str
    line: int | None
    cause: str

    def __str__(self) -> str:
        return printable(f"{self.file}{f':{self.line}' if self.line else ''}: {self.cause}")


@dataclass
class Loaded:
    """Each program comes with its origin: its file, and its name where the file has several."""

    programs: list[tuple[str, Program]] = field(default_factory=list)
    bad: list[Remark] = field(default_factory=list)
    skipped: list[Remark] = field(default_factory=list)
    crashes: list[Remark] = field(default_factory=list)
    unreached: list[Remark] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)  # on what was read and passed over
    backends: dict[str, Backend] = field(default_factory=dict)  # by origin

    def use_backend(self, backend: Backend) -> None:
        self.backends = {origin: backend for origin, _ in self.programs}


def load(paths: Iterable[Path], *, sandboxed: bool = False, deadline: float | None = None) -> Loaded:
    """Reads files, and the program files in folders, until `deadline` on the monotonic clock.

    A script that is named runs with the user's rights, unless `sandboxed`. One that is found runs in the sandbox only.
    """
    paths = list(paths)
    named = {os.path.realpath(path) for path in paths}
    with contextlib.ExitStack() as cleanup:
        loader = _Loader(sandboxed, deadline, cleanup)
        files: dict[str, Path] = {}
        for path in paths:
            for file in loader.files_in(path) if path.is_dir() else [path]:
                files.setdefault(os.path.realpath(file), file)
        # Scripts come last, so that a slow one does not cost the other files their turn.
        for real, file in sorted(files.items(), key=lambda item: item[1].suffix.lower() == ".py"):
            loader.read(file, is_named=real in named)
        return loader.loaded


def load_one(path: Path, *, sandboxed: bool = False) -> Program:
    if path.is_dir():
        raise UsageError(printable(f"{path} is a folder; name one file"))
    loaded = load([path], sandboxed=sandboxed)
    for remark in loaded.bad + loaded.skipped:
        raise UsageError(str(remark))
    if len(loaded.programs) > 1:
        names = ", ".join(origin.removeprefix(printable(f"{path}:")) for origin, _ in loaded.programs[:5])
        raise UsageError(printable(f"{path} holds {len(loaded.programs)} circuits ({names}); leave just one in it"))
    return loaded.programs[0][1]


def load_backend(text: str, python: str | None = None) -> Backend:
    """`module:name` is a backend, a Target, or what makes one when called. It is imported with the user's rights."""
    module, _, name = text.partition(":")
    if module.endswith(".py") or not all(part.isidentifier() for part in (*module.split("."), name)):
        example = "qiskit_ibm_runtime.fake_provider:FakeTorino"
        raise UsageError(f"--backend {text!r} does not name a backend; write module:name, such as {example}")
    with Harvester(python or sys.executable, sandboxed=False, seconds=SCRIPT_SECONDS) as harvester:
        harvest = harvester.harvest(_USES_BACKEND.format(module=module, name=name), os.path.abspath("<backend>"))
    if harvest.backend is None or harvest.error:
        raise UsageError(f"--backend {text}: {harvest.error or '; '.join(harvest.skipped) or 'it has no qubits'}")
    return replace(harvest.backend, name=text)


class _Loader:
    def __init__(self, sandboxed: bool, deadline: float | None, cleanup: contextlib.ExitStack) -> None:
        self.loaded, self._sandboxed, self._deadline, self._cleanup = Loaded(), sandboxed, deadline, cleanup
        self._harvesters: dict[bool, Harvester] = {}

    def _harvester(self, confined: bool) -> Harvester:
        if (sandboxed := confined or self._sandboxed) not in self._harvesters:
            started = Harvester(sandboxed=sandboxed, seconds=SCRIPT_SECONDS, deadline=self._deadline)
            self._harvesters[sandboxed] = self._cleanup.enter_context(started)
        return self._harvesters[sandboxed]

    @functools.cached_property
    def _has_sandbox(self) -> bool:
        try:
            self._harvester(confined=True)
        except SandboxUnavailable:
            return False
        return True

    def _refuse(self, path: Path | str, cause: str, line: int | None = None) -> None:
        self.loaded.bad.append(Remark(str(path), line or None, cause))

    def files_in(self, folder: Path) -> list[Path]:
        files = [path for path in self._walk(folder) if path.suffix.lower() != ".py" or _may_use_qiskit(path)]
        if not files:
            self._refuse(folder, "the folder holds no .qasm, .qpy or Qiskit .py file")
        return files

    def _walk(self, folder: Path) -> Iterator[Path]:
        def unlisted(error: OSError) -> None:
            self._refuse(error.filename, f"cannot list the folder: {error.strerror}")

        for parent, folders, names in os.walk(folder, onerror=unlisted):
            folders[:] = sorted(name for name in folders if not name.startswith(".") and name not in _OTHERS_CODE)
            for path in (Path(parent, name) for name in sorted(names) if not name.startswith(".")):
                if path.suffix.lower() in _SUFFIXES and (path.is_file() or not path.exists()):  # a pipe would block
                    yield path

    def read(self, path: Path, is_named: bool) -> None:
        try:
            if self._deadline is not None and time.monotonic() >= self._deadline:
                raise TimeoutError
            match path.suffix.lower():
                case ".py" | ".qpy" if not (is_named or self._has_sandbox):
                    cause = "not read, as there is no sandbox here; name the file to open it with your own rights"
                    self.loaded.skipped.append(Remark(str(path), None, cause))
                case ".py":
                    self._run_script(path, is_named)
                case ".qpy":
                    self._read_qpy(path, is_named)
                case ".ipynb":
                    self._refuse(path, "a notebook; export it as a .py script first")
                case _:
                    readings = read_both_ways(path)
                    self.loaded.programs.append((printable(str(path)), readings.qiskit))
                    self.loaded.notes += map(printable, readings.notes)
        except QasmError as error:
            included = "" if error.name == str(path) else f" (included by {path})"
            self._refuse(error.name, error.cause + included, error.line)
        except TimeoutError:
            self.loaded.unreached.append(Remark(str(path), None, "the time ended before it was read"))

    def _run_script(self, path: Path, is_named: bool) -> None:
        try:
            with tokenize.open(path) as file:
                source = file.read(MAX_BYTES + 1)
        except OSError as error:
            return self._refuse(path, f"cannot read the file: {error.strerror}")
        except (SyntaxError, UnicodeError, LookupError) as error:
            return self._refuse(path, f"Python cannot read it ({error}); save it as UTF-8")
        if len(source) > MAX_BYTES:
            return self._refuse(path, f"past the size limit of {MAX_BYTES >> 20} MB")
        harvest = self._harvester(confined=not is_named).harvest(source, str(path))
        if harvest.error is not None and not (is_named or self._sandboxed):
            harvest.error += " (in the sandbox; name the script itself to run it with your own rights)"
        return self._take(path, harvest)

    def _read_qpy(self, path: Path, is_named: bool) -> None:
        try:
            with path.open("rb") as file:
                content = file.read(MAX_BYTES + 1)
        except OSError as error:
            return self._refuse(path, f"cannot read the file: {error.strerror}")
        if len(content) > MAX_BYTES:
            return self._refuse(path, f"past the size limit of {MAX_BYTES >> 20} MB")
        return self._take(path, self._harvester(confined=not is_named).harvest_qpy(content))

    def _take(self, path: Path, harvest: Harvest) -> None:
        for name, program in zip(harvest.names, harvest.programs, strict=True):
            origin, backend = printable(f"{path}:{name}" if harvest.names[1:] else str(path)), harvest.backend
            self.loaded.programs.append((origin, program))
            if backend and backend.device.edges and program.num_qubits <= backend.device.num_qubits:
                self.loaded.backends[origin] = replace(backend, name=printable(f"the backend of {path}"))
        self.loaded.skipped += [Remark(str(path), None, reason) for reason in harvest.skipped]
        self.loaded.crashes += [Remark(str(path), None, crash) for crash in harvest.crashes]
        if harvest.error is not None:
            self._refuse(path, harvest.error, harvest.error_line)
        elif not harvest.programs and not harvest.skipped:
            self._refuse(path, "it leaves no Qiskit circuit with an operation in it")


def _may_use_qiskit(path: Path) -> bool:
    """A project's other scripts must not be run just because they share a folder with circuits."""
    try:
        with tokenize.open(path) as file:
            return _IMPORTS_QISKIT.search(file.read(MAX_BYTES)) is not None
    except (OSError, SyntaxError, UnicodeError, LookupError):
        return True  # reading it again reports the cause
