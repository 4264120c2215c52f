"""A command as a compiler: the OpenQASM that it is given, and the source that runs it."""

from __future__ import annotations

import random
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import ClassVar

from qfuzz.program import qasm
from qfuzz.program.features import Feature, Profile
from qfuzz.program.form import Data, Program
from qfuzz.program.gates import GATES
from qfuzz.program.qasm.vocabulary import EXPORTED, GATE_NAMES, QELIB1, STDGATES
from qfuzz.targets.client import TargetError
from qfuzz.targets.command.line import CommandLine
from qfuzz.targets.compiler import Compiler, Declined, Recipe, Refusal, Subject
from qfuzz.targets.own.promise import Promise, parse_promise, split_list
from qfuzz.targets.settings import Settings, Step

REFUSAL_STATUS = 77  # as test harnesses write "skipped"
DEFAULT_FEATURES = (Feature.MEASURE,)
_IN_VERSION_2 = (
    "several-registers idle-qubits odd-names wide-gates barrier measure mid-measure rewritten-bits reset if"
    " custom-gates"
)
_IN_VERSION_3 = (
    f"{_IN_VERSION_2} global-phase delay else switch for loop-variable while break nested-control expressions assign"
    " variables box control open-control inverse power symbols"
)
_FEATURES = {2: frozenset(map(Feature, _IN_VERSION_2.split())), 3: frozenset(map(Feature, _IN_VERSION_3.split()))}
_INCLUDED = {2: QELIB1, 3: STDGATES}
_GATES = frozenset(GATE_NAMES[name] for name in EXPORTED).intersection(GATES)
_RELOAD = (
    "compiled, initial, final_bits = load(compiled, len(qubits), len(bits))\n"
    "circuit, qubits, bits = load(circuit, len(qubits), len(bits))"
)


class Command(Compiler):
    """`command_compiler` makes a subclass for each command."""

    name = "cmd"
    distribution = "the command"
    oldest = "0"
    adapter = "qfuzz.targets.command.hosted.adapter"
    portable_words: ClassVar[list[str]]
    landmarks: ClassVar[list[str]]
    promise: ClassVar[Promise]
    language: ClassVar[int]
    dialect: ClassVar[qasm.Dialect]

    def list_subjects(self) -> Iterator[Subject]:
        yield Subject(self.title, "preset")

    def render(self, program: Program) -> str:
        self.promise.require(self.profile, program)
        try:
            text = qasm.write(program, self.language, dialect=self.dialect)
        except qasm.Unwritable as reason:
            raise Declined(str(reason)) from reason
        if program.bindings and any(a != b for a, b in qasm.declared_names(program, self.language).symbols.items()):
            raise Declined("a symbol's name is not one of OpenQASM's")
        lines = "".join(f"    {line!r}\n" for line in text.splitlines(keepends=True))
        return f"circuit = (\n{lines})\nqubits = range({program.num_qubits})\nbits = range({program.num_bits})\n"

    def draw(self, subject: str, program: Program, rng: random.Random) -> Settings:
        return Settings((Step(subject),))

    def recipe(self, program: Program, settings: Settings) -> Recipe:
        """The step's name does not matter, so that one command can replay another's findings."""
        self.promise.require(self.profile, program)
        return Recipe(
            f"compiled = run_command({self.portable_words!r}, circuit, landmarks={self.landmarks!r})",
            self.promise.contract,
            problems='["no output: the command succeeded and wrote nothing"] * (not compiled.strip())',
            reload=_RELOAD,
        )


def command_compiler(line: CommandLine, options: Data) -> type[Command]:
    version = options.get("qasm", 2)
    if version not in _FEATURES:
        raise TargetError(f"there is no OpenQASM {version}; use 2 or 3")
    promise = parse_promise(options.get("contract", ""))
    lists = {key: split_list(options[key]) for key in ("gates", "features") if key in options}
    promise = replace(
        promise, gates=lists.get("gates", promise.gates), features=lists.get("features", promise.features)
    )
    whole = Profile("cmd", _GATES | {"gphase"} if version == 3 else _GATES, _FEATURES[version])
    profile = promise.narrow(whole, _INCLUDED[version], DEFAULT_FEATURES)
    standard = qasm.STANDARD.version2 if version == 2 else qasm.STANDARD.version3
    assert standard is not None
    language = replace(standard, gates=frozenset(name for name in EXPORTED if GATE_NAMES[name] in profile.gates))
    signs = [
        rf"\(exit status {word}\)$" if word.isdecimal() else re.escape(word)
        for word in (str(REFUSAL_STATUS), *promise.refuses)
    ]
    members = {
        "title": line.name,
        "portable_words": line.portable_words,
        "landmarks": line.landmarks,
        "promise": promise,
        "profile": profile,
        "language": version,
        "dialect": qasm.Dialect("command", language, language),
        "refusals": (Refusal("CommandFailed", "|".join(signs)),),
    }
    return type("Command", (Command,), members)
