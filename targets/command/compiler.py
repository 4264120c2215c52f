"""A command as a compiler: the OpenQASM that it is given, and the source that runs it."""

from __future__ import annotations

import random
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from qfuzz.program import qasm
from qfuzz.program.features import Feature, Profile
from qfuzz.program.form import Data, Program
from qfuzz.program.gates import GATES
from qfuzz.program.qasm.vocabulary import EXPORTED, GATE_NAMES, QELIB1, STDGATES
from qfuzz.targets.client import TargetError
from qfuzz.targets.command.line import CommandLine
from qfuzz.targets.compiler import Compiler, Declined, HostInfo, Recipe, Refusal, Subject
from qfuzz.targets.host.answers import Raised
from qfuzz.targets.own.passes import line_mark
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
_PLAIN_WORD = re.compile(r"(?<!\S)[A-Za-z]+(?!\S)")
_RELOAD = (
    "compiled, initial, final_bits = load(compiled, len(qubits), len(bits))\n"
    "circuit, qubits, bits = load(circuit, len(qubits), len(bits))"
)


@dataclass(frozen=True)
class Terms:
    """What the user says that the command takes and keeps. `version` is that of OpenQASM."""

    promise: Promise
    profile: Profile
    version: int
    dialect: qasm.Dialect


class Command(Compiler):
    name = "cmd"
    title = distribution = "the command"
    oldest = "0"
    adapter = "qfuzz.targets.command.hosted.adapter"

    def __init__(self, info: HostInfo, line: CommandLine, terms: Terms) -> None:
        super().__init__(info)
        self.title, self.profile, self.terms = line.name, terms.profile, terms
        self._source = f"compiled = run_command({line.portable_words!r}, circuit, landmarks={line.landmarks!r})"
        signs = [
            rf"\(exit status {word}\)$" if word.isdecimal() else re.escape(word)
            for word in (str(REFUSAL_STATUS), *terms.promise.refuses)
        ]
        self.refusals = (Refusal("CommandFailed", "|".join(signs)),)

    def list_subjects(self) -> Iterator[Subject]:
        yield Subject(self.title, "preset")

    def render(self, program: Program) -> str:
        self.terms.promise.require(self.profile, program)
        try:
            text = qasm.write(program, self.terms.version, dialect=self.terms.dialect)
        except qasm.Unwritable as reason:
            raise Declined(str(reason)) from reason
        names = qasm.declared_names(program, self.terms.version).symbols if program.bindings else {}
        if any(own != declared for own, declared in names.items()):
            raise Declined("a symbol's name is not one of OpenQASM's")
        lines = "".join(f"    {line!r}\n" for line in text.splitlines(keepends=True))
        return f"circuit = (\n{lines})\nqubits = range({program.num_qubits})\nbits = range({program.num_bits})\n"

    def own_site(self, raised: Raised, settings: Settings) -> str:
        """The place that its errors name; else the last phrase of their last line, as a symptom has only the first."""
        if place := re.search(r" \(at (\S+)(.*)\) \(exit status \d+\)$", raised.message):
            return f"{place[1]}#{line_mark(place[2])}" if place[2] else place[1]
        parts = raised.message.partition(" (exit status")[0].split(": ")[1:]
        phrases = [words for part in parts if len(words := _PLAIN_WORD.findall(part)) > 2]
        return f"{self.title}#{line_mark(str(phrases[-1][:3]))}" if phrases else ""

    def draw(self, subject: str, program: Program, rng: random.Random) -> Settings:
        return Settings((Step(subject),))

    def recipe(self, program: Program, settings: Settings) -> Recipe:
        """The step's name does not matter, so that one command can replay another's findings."""
        self.terms.promise.require(self.profile, program)
        return Recipe(
            self._source,
            self.terms.promise.contract,
            problems='["no output: the command succeeded and wrote nothing"] * (not compiled.strip())',
            reload=_RELOAD,
        )


def command_terms(options: Data) -> Terms:
    version = options.get("qasm", 2)
    if version not in _FEATURES:
        raise TargetError(f"there is no OpenQASM {version}; use 2 or 3")
    promise = parse_promise(options.get("contract", ""))
    if promise.relabels or promise.drops_idle:
        raise TargetError(
            "for a command, state relabels as `from-zero distribution`, and drops-idle as `features=-idle-qubits`"
        )
    lists = {key: split_list(options[key]) for key in ("gates", "features") if key in options}
    promise = replace(
        promise, gates=lists.get("gates", promise.gates), features=lists.get("features", promise.features)
    )
    whole = Profile("cmd", _GATES | {"gphase"} if version == 3 else _GATES, _FEATURES[version])
    profile = promise.narrow(whole, _INCLUDED[version], DEFAULT_FEATURES)
    standard = qasm.STANDARD.version2 if version == 2 else qasm.STANDARD.version3
    assert standard is not None
    language = replace(standard, gates=frozenset(name for name in EXPORTED if GATE_NAMES[name] in profile.gates))
    return Terms(promise, profile, version, qasm.Dialect("command", language, language))
