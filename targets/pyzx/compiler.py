"""PyZX's circuit optimisers. They take unitary circuits, and keep them up to global phase."""

from __future__ import annotations

import math
import random
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from fractions import Fraction

from qfuzz.program.features import Feature, Profile, gate_names
from qfuzz.program.form import Data, Gate, Program
from qfuzz.targets.compiler import Compiler, Declined, Recipe, Refusal, Subject
from qfuzz.targets.contract import UP_TO_PHASE
from qfuzz.targets.pyzx.names import ADJOINTS, CLASSES
from qfuzz.targets.pyzx.own_passes import OWN_PASSES
from qfuzz.targets.settings import Settings, Step

SEQUENCE = "sequence"
_CLIFFORD_T = frozenset({"x", "z", "h", "s", "sdg", "t", "tdg", "cx", "cz", "swap"})
_EXTRACTION = {"optimize_czs": (False,), "optimize_cnots": (0, 1, 3)}


@dataclass(frozen=True)
class Entry:
    """`source` has `{circuit}` for its input and `{options}` for its keywords. `gates` limits what it may start on."""

    source: str
    options: Mapping[str, tuple[object, ...]] = field(default_factory=dict)
    gates: frozenset[str] | None = None


def _through_graph(simplification: str) -> Entry:
    source = f"graph = {{circuit}}.to_graph()\n{simplification}(graph)\ncompiled = extract_circuit(graph{{options}})"
    return Entry(source, _EXTRACTION)


ENTRIES = {
    "to_basic_gates": Entry("compiled = {circuit}.to_basic_gates()"),
    "adjoint": Entry("compiled = {circuit}.adjoint().to_basic_gates().adjoint()"),
    "basic_optimization": Entry(
        "compiled = basic_optimization({circuit}.to_basic_gates(){options})", {"do_swaps": (False,)}
    ),
    "full_optimize": Entry("compiled = full_optimize({circuit}.copy())", gates=_CLIFFORD_T),
    "phase_block_optimize": Entry(
        "compiled = phase_block_optimize({circuit}.to_basic_gates(){options})", {"pre_optimize": (False,)}, _CLIFFORD_T
    ),
    "full_reduce": _through_graph("full_reduce"),
    "clifford_simp": _through_graph("clifford_simp"),
    "teleport_reduce": Entry("compiled = Circuit.from_graph(teleport_reduce({circuit}.to_graph()))"),
}


class PyZX(Compiler):
    name = "pyzx"
    title = "PyZX"
    distribution = "pyzx"
    oldest = "0.9"
    adapter = "qfuzz.targets.pyzx.hosted.adapter"
    packages = ("pyzx",)
    own_passes = OWN_PASSES
    pairing = "qfuzz.targets.pyzx.hosted.pairing"
    profile = Profile("pyzx", frozenset({*CLASSES, *ADJOINTS}), frozenset({Feature.WIDE_GATES, Feature.IDLE_QUBITS}))
    defines_phase = False
    refusals = (Refusal("TypeError", r"^Unknown gate", ("phase_block_optimize",), undocumented=True),)

    def list_subjects(self) -> Iterator[Subject]:
        yield from (Subject(name, "pass") for name in ENTRIES)
        yield Subject(SEQUENCE, "sequence")

    def render(self, program: Program) -> str:
        if not (program.num_qubits and self.profile.admits(program)):
            raise Declined("the program has more than PyZX's own unitary gates")
        gates = (f"circuit.add_gate({_construct(op)})" for op in program.body if isinstance(op, Gate))
        wires = [f"qubits = list(range({program.num_qubits}))", f"bits = {[None] * program.num_bits}"]
        return "\n".join([f"circuit = Circuit({program.num_qubits})", *gates, *wires]) + "\n"

    def draw(self, subject: str, program: Program, rng: random.Random) -> Settings:
        names = rng.sample(list(ENTRIES), 2) if subject == SEQUENCE else [subject]
        steps = []
        for name in names:
            options = {key: rng.choice(values) for key, values in ENTRIES[name].options.items() if rng.random() < 0.4}
            steps.append(Step(name, Data(options)))
        return Settings(tuple(steps))

    def recipe(self, program: Program, settings: Settings) -> Recipe:
        lines: list[str] = []
        for step in settings.steps:
            entry = ENTRIES[step.name]
            if entry.gates is not None and (lines or not gate_names(program) <= entry.gates):
                raise Declined(f"{step.name} is for Clifford+T circuits")
            options = "".join(f", {key}={value!r}" for key, value in step.options.items())
            lines.append(entry.source.format(circuit="compiled" if lines else "circuit", options=options))
        return Recipe("\n".join(lines), UP_TO_PHASE)


def _construct(gate: Gate) -> str:
    angles = (
        Fraction(angle / math.pi).limit_denominator(10**12) for angle in gate.params if isinstance(angle, float | int)
    )
    arguments = [*map(repr, gate.qubits), *map(repr, angles), *["adjoint=True"] * (gate.name in ADJOINTS)]
    return f"gates.{CLASSES[ADJOINTS.get(gate.name, gate.name)]}({', '.join(arguments)})"
