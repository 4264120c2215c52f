"""A target: one compiler in one environment, with its host."""

from __future__ import annotations

import os
import re
import shutil
import sys
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from types import TracebackType
from typing import Any, cast

import numpy as np
from packaging.version import InvalidVersion, Version

from qfuzz.program.errors import did_you_mean
from qfuzz.program.form import Gate, Program, per_program
from qfuzz.program.gates import GATES
from qfuzz.targets.client import NEVER, Host, Reply, TargetError
from qfuzz.targets.command.line import split_command
from qfuzz.targets.compiler import Compiler, Declined, Extra, HostInfo, Recipe
from qfuzz.targets.environments import release_python
from qfuzz.targets.extras import Extended
from qfuzz.targets.host.answers import Answer, Description, Died, Evaluated, Raised, ScriptRun
from qfuzz.targets.masking import conceal, hide
from qfuzz.targets.registry import compiler_class, compiler_names, how_to_install
from qfuzz.targets.releases import cache_folder

COMMAND = "cmd"


@dataclass(frozen=True)
class TargetSpec:
    """`qiskit`, `qiskit==2.5.0`, `qiskit@PYTHON` or `cmd:mycc {in} {out}`."""

    name: str
    release: str | None = None
    python: str | None = None
    command: str | None = None

    @staticmethod
    def parse(text: str) -> TargetSpec:
        if text.lstrip().startswith(f"{COMMAND}:"):
            command = text.partition(":")[2].strip()
            split_command(command)
            return TargetSpec(COMMAND, command=conceal(command))
        name, separator, rest = [*re.split(r"(==|@)", text.strip(), maxsplit=1), "", ""][:3]
        if name not in compiler_names():
            hint = f"{did_you_mean(name, compiler_names())} ".lstrip()
            forms = "NAME==VERSION, NAME@PYTHON or 'cmd:mycc {in} {out}'"
            raise TargetError(f"unknown target {hide(text)!r}; {hint}use {', '.join(compiler_names())}, {forms}")
        if separator == "@":
            python = shutil.which(os.path.expanduser(rest))
            if python is None:
                raise TargetError(f"no interpreter at {rest!r}; give its path, as in {name}@.venv/bin/python")
            return TargetSpec(name, python=os.path.abspath(python))
        if separator == "==":
            try:
                return TargetSpec(name, release=str(Version(rest)))
            except InvalidVersion:
                raise TargetError(f"{rest!r} is not a version; write one as in {name}==2.5.0") from None
        return TargetSpec(name)

    def __str__(self) -> str:
        if self.command:
            return f"{COMMAND}:{self.command}"
        return self.name + (f"=={self.release}" if self.release else f"@{self.python}" if self.python else "")


class Target:
    adapter = ""  # in place of the compiler's own

    def __init__(
        self,
        spec: TargetSpec | str,
        kind: type[Compiler] | None = None,
        folders: Sequence[str] = (),
        arguments: Sequence[str] = (),
        deadline: float = NEVER,
        extras: Sequence[Callable[[Compiler], Extra]] = (),
        probed: bool = False,
    ) -> None:
        """`kind` overrides the registered compiler, `folders` join the host's path; its adapter gets `arguments`."""
        self.spec = TargetSpec.parse(spec) if isinstance(spec, str) else spec
        self.kind = kind = kind or compiler_class(self.spec.name)
        self._extras = extras
        if self.spec.release:
            _require_supported(kind, self.spec.release)
        self.python = (
            release_python(kind, self.spec.release) if self.spec.release else self.spec.python or sys.executable
        )
        self.folders = tuple(folders)
        probes = [kind.probed_packages(), kind.areas, str(cache_folder() / "probes")] if probed else []
        self.host = Host(self.python, self.adapter or kind.adapter, [*folders, *arguments], deadline, probes)
        try:
            found = self._describe(kind)
            self.compiler = self.compose(host_info(found))
        except (TargetError, TimeoutError):
            self.close()
            raise
        self.imports = found.imports
        self.toolkit = found.toolkit
        self.render = per_program(lambda program: self.compiler.render(program))

    def compose(self, info: HostInfo) -> Compiler:
        return Extended(self.kind(info), self._extras) if self._extras else self.kind(info)

    def _describe(self, kind: type[Compiler]) -> Description:
        try:
            found = self.host.ask_once("describe", 60)
        except TargetError as error:
            if "ModuleNotFoundError" not in str(error):
                raise TargetError(f"{self.spec}: {error}") from error
            fix = how_to_install(kind) if self.python == sys.executable else f"install {kind.distribution} there"
            raise TargetError(f"{self.spec}: {error}; {fix}, or use {kind.name}==VERSION") from error
        if not isinstance(found, Description):
            raise TargetError(f"{self.spec}: the host died on start: {cause_of(found)}")
        if self.spec.release and Version(found.version) != Version(self.spec.release):
            raise TargetError(f"{self.spec}: {self.python} imports {found.version} in its place")
        _require_supported(kind, found.version)
        return found

    @property
    def version(self) -> str:
        return self.compiler.info.version

    def run(self, program: Program, recipes: Sequence[Recipe | None], limit: float) -> Iterator[Reply]:
        """The host's reply to each recipe; None asks for the circuit as built."""
        tasks = [_task(recipe) if recipe else {} for recipe in recipes]
        bindings = [dict(values) for values in program.bindings]
        return self.host.ask("compile", tasks, limit, build=self.render(program), bindings=bindings)

    def evaluate(self, source: str, expression: str = "0", limit: float = 30) -> Answer:
        """Runs statements. If they end, the answer is `Evaluated` with the expression's value, which must be JSON."""
        return self.host.ask_once("evaluate", limit, source=source, expression=expression)

    def value_of(self, source: str, expression: str, limit: float = 30) -> Any:
        """The same value, or None if the source fails."""
        answer = self.evaluate(source, expression, limit)
        return answer.value if isinstance(answer, Evaluated) else None

    def run_script(self, source: str, limit: float) -> ScriptRun:
        answer = self.host.ask_once("script", limit, source=source)
        return answer if isinstance(answer, ScriptRun) else ScriptRun(None, cast(Died, answer).output)

    def check_gates(self) -> None:
        """Compares the translation of each gate with the SDK's own matrix for it.

        A compiler that sets `defines_phase = False` is held to its matrices up to global phase.
        """
        for name in sorted(self.compiler.profile.gates & GATES.keys()):
            spec = GATES[name]
            params = tuple(0.3 + 0.4 * index for index in range(len(spec.params)))
            width = max(1, spec.num_qubits)
            try:
                source = self.render(Program.of(width, [Gate(name, tuple(range(spec.num_qubits)), params)]))
            except Declined:
                continue
            answer = self.evaluate(source, "np.array(unitary(circuit, qubits), complex).ravel().view(float).tolist()")
            expected = spec.matrix(*params) * (1 if spec.num_qubits else np.eye(2))
            actual = np.array(answer.value).view(complex) if isinstance(answer, Evaluated) else np.zeros(expected.size)
            if not self.compiler.defines_phase:
                actual = actual * np.exp(1j * np.angle(np.vdot(actual, expected)))
            if not np.allclose(actual, expected.ravel()):
                detail = cause_of(answer) or "the matrices differ"
                raise TargetError(f"{self.spec} {self.version} does not define {name} as qfuzz does ({detail})")

    def close(self) -> None:
        self.host.close()

    def __enter__(self) -> Target:
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        self.close()


def _task(recipe: Recipe) -> dict[str, Any]:
    parts = {"source": recipe.source, "layout": recipe.layout, "problems": recipe.problems, "guard": recipe.guard}
    return {**parts, "results": recipe.claim.results if recipe.claim else ()}


def cause_of(answer: Answer) -> str:
    """What the compiler said as a task failed, if anything."""
    if isinstance(answer, Died):
        return answer.output.strip().rpartition("\n")[2]
    return answer.message if isinstance(answer, Raised) else ""


def host_info(found: Description) -> HostInfo:
    passes, names, offers = tuple(found.passes), frozenset(found.imports), frozenset(found.offers)
    return HostInfo(
        found.version, found.python, found.platform, passes, names, found.packages, offers, found.signatures
    )


def _require_supported(kind: type[Compiler], version: str) -> None:
    if Version(Version(version).base_version) < Version(kind.oldest):
        raise TargetError(f"{kind.title} {version} is too old; qfuzz supports {kind.oldest} and later")
