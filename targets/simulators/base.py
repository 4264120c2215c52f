"""Draws settings and writes recipes for a table of simulators. A recipe compiles as usual, and then simulates."""

from __future__ import annotations

import math
import random
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from qfuzz.program.features import Feature, features_of, gate_names
from qfuzz.program.form import Data, Program
from qfuzz.program.walk import bits_written, count_ops, is_unitary
from qfuzz.targets.claims import SEED_SPAN, SameState, Samples
from qfuzz.targets.compiler import Compiler, Declined, Recipe, Subject
from qfuzz.targets.contract import EXACT, Keeps
from qfuzz.targets.settings import Settings, Step

SHARE = 6.4  # beside a compiler's own 100
WIDEST, LONGEST = 8, 80  # qubits and operations of a program
WIDEST_DEVICE = 11
EFFECT = 0.1  # the total variation that a screen should see
_SHOT_BY_SHOT = {Feature.MEASURE, Feature.RESET, Feature.IF, Feature.SWITCH, Feature.FOR, Feature.WHILE}
DERIVED = {Feature.CONTROL, Feature.POWER, Feature.FRACTIONAL_POWER, Feature.INVERSE}
NESTED = {Feature.CUSTOM_GATES, Feature.SUBCIRCUITS, Feature.BOX, Feature.LIBRARY}


def within(lacks: set[Feature], gates: set[str] | None = None) -> Callable[[Program], bool]:
    """Takes the programs that have none of these features, and no gates but these."""
    return lambda program: features_of(program).isdisjoint(lacks) and (gates is None or gate_names(program) <= gates)


def shots_for(effect: float, outcomes: int) -> int:
    """Enough for the G-test to see, more often than not, this total variation spread over this many outcomes."""
    return math.ceil((3 + math.sqrt(outcomes)) * 1.5 / effect**2)


@dataclass(frozen=True)
class Simulator:
    """`counts` and `state` are calls to the toolkit, with `{}` for the usual arguments; either may be missing.

    `options` lists, for each keyword, the source of its values other than the default.
    """

    name: str
    share: float
    counts: str = ""
    state: str = ""
    options: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    takes: Callable[[Program], bool] = lambda program: True
    compiled_too: bool = True  # whether compile steps may come first
    slow: bool = False  # every shot is a simulation of its own
    widest: int = WIDEST
    reach: int = 0  # the qubits up to which it stands in for the reference, on a pair that is beyond that


class Simulators:
    """A subclass lists one SDK's simulators."""

    table: Sequence[Simulator] = ()
    slow_effect = 0.2  # in place of `EFFECT`, where each shot is a simulation of its own

    def __init__(self, compiler: Compiler) -> None:
        self.compiler = compiler
        self.simulators = {simulator.name: simulator for simulator in self.table}

    def list_subjects(self) -> Iterator[Subject]:
        total = sum(simulator.share for simulator in self.simulators.values())
        return (Subject(name, "simulator", SHARE * one.share / total) for name, one in self.simulators.items())

    def draw_before(self, program: Program, rng: random.Random) -> Settings:
        """The compile steps, if any."""
        if rng.random() < 0.7:
            return Settings()
        passes = [subject for subject in self.compiler.subjects.values() if subject.category == "pass"]
        return self.compiler.draw(rng.choice(passes).name, program, rng)

    def draw(self, subject: str, program: Program, rng: random.Random) -> Settings:
        simulator = self.simulators[subject]
        self._require_fit(simulator, program)
        before = self.draw_before(program, rng) if simulator.compiled_too else Settings()
        options: dict[str, Any] = {
            key: rng.choice(values) for key, values in simulator.options.items() if rng.random() < 0.3
        }
        if simulator.state and simulator.counts and is_unitary(program.body) and rng.random() < 0.6:
            options["state"] = True
        elif simulator.counts:
            options["seed"] = rng.randrange(SEED_SPAN)
            if before.steps and rng.random() < 0.3:
                options["against_source"] = True
        return replace(before, steps=(*before.steps, Step(subject, Data(options))))

    def _require_fit(self, simulator: Simulator, program: Program) -> None:
        fits = 0 < program.num_qubits <= simulator.widest and count_ops(program) <= LONGEST
        if not (fits and (simulator.counts or is_unitary(program.body)) and simulator.takes(program)):
            raise Declined(f"{simulator.name} does not take this program")

    def recipe(self, program: Program, settings: Settings) -> Recipe:
        *steps, last = settings.steps
        simulator = self.simulators[last.name]
        self._require_fit(simulator, program)
        if any(self._category(step) in ("simulator", "format") for step in steps):
            raise Declined("a simulator follows compile steps only")
        if steps and (not simulator.compiled_too or (settings.device and settings.device.num_qubits > WIDEST_DEVICE)):
            raise Declined(f"{simulator.name} may not take the compiled circuit")
        before = Recipe("compiled = circuit", EXACT)
        if steps:
            before = self.compiler.recipe(program, replace(settings, steps=tuple(steps)))
        if before.contract.keeps is not Keeps.STATE or before.reload:
            raise Declined("the compile steps do not keep the state")
        return self._simulation(simulator, program, last.options, before)

    def _category(self, step: Step) -> str:
        subject = self.compiler.subjects.get(step.name)
        return subject.category if subject else ""

    def _shots(self, simulator: Simulator, program: Program) -> int:
        slow = simulator.slow or not features_of(program).isdisjoint(_SHOT_BY_SHOT)
        outcomes = 1 << min(WIDEST, program.num_qubits + len(bits_written(program.body)))
        return shots_for(self.slow_effect if slow else EFFECT, outcomes)

    def _simulation(self, simulator: Simulator, program: Program, options: Data, before: Recipe) -> Recipe:
        def bound(name: str) -> str:
            return f"bind({name}, {dict(program.bindings[0])!r})" if program.bindings else name

        def results(name: str) -> str:
            whole = len(program.result_bits) == program.num_bits
            return name if whole else f"[{name}[i] for i in {list(program.result_bits)}]"

        compiling = f"{before.source.rstrip()}\n{before.layout.rstrip()}".rstrip()
        initial, final, bits = layout_names(compiling)
        # The options are source, so only those of the table are let through.
        keywords = "".join(
            f", {key}={options[key]}" for key, values in simulator.options.items() if options.get(key) in values
        )
        lines = [
            compiling,
            f"simulated = {bound('compiled')}",
            f"wires = list(dict.fromkeys([*{initial}, {f'*{final}, ' * (final != initial)}*wires_of(simulated)]))",
        ]
        # A malformed circuit is its compiler's fault, whatever a simulator would make of it.
        unless = f"None if {before.problems} else " * bool(before.problems)
        if options.get("state") or not simulator.counts:
            if not is_unitary(program.body):
                raise Declined("only a unitary program has one final state")
            lines.append(f"state = {unless}{simulator.state.format('simulated, wires' + keywords)}\n")
            return replace(before, source="\n".join(lines), layout="", claim=SameState(before.contract))
        lines.append(f"sample = lambda *arguments: {simulator.counts.format('*arguments' + keywords)}")
        lines.append(f"measured = {final}, {results(bits)}")
        if against_source := bool(options.get("against_source")):
            lines.append(f"source = {bound('circuit')}, qubits, {results('bits')}")
        shots, seed = self._shots(simulator, program), int(options.get("seed", 0))
        claim = Samples(before.contract, "\n".join(lines), unless, shots, seed, against_source)
        return replace(before, source=claim.source, layout="", claim=claim)


def layout_names(source: str) -> tuple[str, str, str]:
    """The variables that hold where the qubits start and end, and the output's bits."""
    assigned = {name for names in re.findall(r"^([\w, ]+) = ", source, re.MULTILINE) for name in names.split(", ")}
    initial = "initial" if "initial" in assigned else "qubits"
    return initial, "final" if "final" in assigned else initial, "final_bits" if "final_bits" in assigned else "bits"
