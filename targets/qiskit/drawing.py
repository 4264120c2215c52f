"""Drawing settings: a subject's step with random options, after the steps that meet its preconditions."""

from __future__ import annotations

import random
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from qfuzz.program.features import Feature, features_of, gate_names
from qfuzz.program.form import NO_DATA, Data, Program
from qfuzz.targets.compiler import Compiler, Declined
from qfuzz.targets.qiskit.entry import Entry, Use
from qfuzz.targets.qiskit.gates import BASIC
from qfuzz.targets.qiskit.hardware import Hardware, draw_hardware
from qfuzz.targets.qiskit.pipeline import accepts, advance, needs_of
from qfuzz.targets.qiskit.state import Fact, contents, initial_state, lowered_size
from qfuzz.targets.settings import Device, Settings, Step

_PROVIDERS: dict[int, tuple[str, ...]] = {
    Fact.LOWERED: ("HighLevelSynthesis",),
    Fact.NARROW: ("Unroll3qOrMore",),
    Fact.LAID_OUT: ("TrivialLayout", "SetLayout", "SetLayout", "DenseLayout"),
    Fact.ROUTED: ("SabreSwap",),
    Fact.TRANSLATED: ("BasisTranslator",),
    Fact.SCHEDULED: ("ALAPScheduleAnalysis", "ASAPScheduleAnalysis"),
}
_PROVIDED = sum(_PROVIDERS) | Fact.DIRECTED
_MAX_STEPS = 12


def has_work(entry: Entry, program: Program) -> bool:
    present = contents(program)
    return not (entry.likes and entry.likes.isdisjoint(present)) and entry.dislikes.isdisjoint(present)


class Plan:
    """Settings under construction. The first step that needs a device draws it, unless one is given."""

    def __init__(self, compiler: Compiler, entries: Mapping[str, Entry], program: Program, rng: random.Random) -> None:
        self.compiler, self.entries, self.program, self.rng = compiler, entries, program, rng
        self.state = initial_state(program)
        self.device: Device | None = None
        self.steps: list[Step] = []

    def settings(self) -> Settings:
        return Settings(tuple(self.steps), self.device)

    def choose_device(self, wanted: Hardware | None) -> None:
        if wanted and not self.device:
            if Feature.BREAK in features_of(self.program):
                wanted = replace(wanted, target=1)
            own = sorted(gate_names(self.program) & BASIC)
            if wanted.own_basis and not self.state.has(Fact.LOWERED):
                wanted = replace(wanted, own_basis=0)
            self.device = draw_hardware(self.rng, wanted, self.state.width, own)

    def add_subject(self, entry: Entry, **given: Any) -> None:
        """The step, among others that give it work or follow up on it."""
        if not has_work(entry, self.program) or lowered_size(self.program) > entry.max_size:
            raise Declined(f"{entry.name} would have nothing to do, or too much")
        before = self._available(self.rng.choice(entry.before))
        for name in before:
            if self.entries[name].category != "pass":
                self.add(self.entries[name])
        self.choose_device(entry.hardware)
        for name in before:
            if self.entries[name].category == "pass":
                self.add(self.entries[name])
        self.add(entry, **given)
        if "detour" in self.steps[-1].options:
            self.add(entry, detour=None)
        for name in self._available(self.rng.choice(entry.after)):
            self.add(self.entries[name])

    def add(self, entry: Entry, **given: Any) -> None:
        """An option given as None is left out."""
        self.choose_device(entry.hardware)
        self._prepare(
            entry, Data({key: value for key, value in given.items() if value is not None}) if given else NO_DATA
        )
        use, drawn = self._use(entry, NO_DATA), {}
        for key, option in entry.options.items():
            if key not in given and self.rng.random() < option.chance and self.compiler.since(option.since):
                drawn[key] = option.draw(self.rng, use)
        options = Data({key: value for key, value in (drawn | given).items() if value is not None})
        self.state = advance(self._use(entry, options))
        self.steps.append(Step(entry.name, options))

    def _prepare(self, entry: Entry, options: Data) -> None:
        for _ in range(_MAX_STEPS):
            use = self._use(entry, options)
            missing = needs_of(use) & ~self.state.facts
            if not accepts(use):
                missing |= Fact.TRANSLATED
            if not missing:
                return
            first = missing & -missing
            if missing & ~_PROVIDED or first not in _PROVIDERS or len(self.steps) > _MAX_STEPS:
                break
            provider = self.entries[self.rng.choice(_PROVIDERS[first])]
            self.add(provider, **({"detour": None} if first == Fact.ROUTED else {}))
        raise Declined(f"a precondition of {entry.name} cannot be met")

    def _use(self, entry: Entry, options: Data) -> Use:
        return Use(entry, options, self.state, self.device, self.program, self.compiler)

    def _available(self, names: Sequence[str]) -> list[str]:
        return [name for name in names if name in self.entries]
