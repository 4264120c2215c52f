"""PyZX's circuit optimisers. They take unitary circuits, and keep them up to global phase."""

from __future__ import annotations

import math
from fractions import Fraction
from typing import Any

from qfuzz.program.features import Feature, Profile, gate_names
from qfuzz.program.form import Gate, Program
from qfuzz.targets.compiler import Declined, Refusal
from qfuzz.targets.contract import UP_TO_PHASE
from qfuzz.targets.pyzx.names import ADJOINTS, CLASSES
from qfuzz.targets.pyzx.own_passes import OWN_PASSES
from qfuzz.targets.steps.compiler import StepCompiler
from qfuzz.targets.steps.drawing import Sequences
from qfuzz.targets.steps.entry import Entry, Use
from qfuzz.targets.steps.options import Option

_CLIFFORD_T = frozenset({"x", "z", "h", "s", "sdg", "t", "tdg", "cx", "cz", "swap"})
_ON_CLIFFORD_T = {"first": True, "conditions": [lambda use: gate_names(use.program) <= _CLIFFORD_T]}
_OFF = Option((False,), chance=0.4)


def _pass(name: str, template: str, **fields: Any) -> Entry:
    """The template has `{circuit}` for its input, and `{options}` for its keywords."""

    def source(use: Use) -> str:
        return template.format(circuit="circuit" if use.is_first else "compiled", options=use.keywords(*use.options))

    return Entry(name, source, contract=UP_TO_PHASE, **fields)


def _through_graph(name: str) -> Entry:
    template = f"graph = {{circuit}}.to_graph()\n{name}(graph)\ncompiled = extract_circuit(graph{{options}})"
    return _pass(name, template, options={"optimize_czs": _OFF, "optimize_cnots": Option((0, 1, 3), chance=0.4)})


PASSES = (
    _pass("to_basic_gates", "compiled = {circuit}.to_basic_gates()"),
    _pass("adjoint", "compiled = {circuit}.adjoint().to_basic_gates().adjoint()"),
    _pass(
        "basic_optimization",
        "compiled = basic_optimization({circuit}.to_basic_gates(){options})",
        options={"do_swaps": _OFF},
    ),
    _pass("full_optimize", "compiled = full_optimize({circuit}.copy())", **_ON_CLIFFORD_T),
    _pass(
        "phase_block_optimize",
        "compiled = phase_block_optimize({circuit}.to_basic_gates(){options})",
        options={"pre_optimize": _OFF},
        **_ON_CLIFFORD_T,
    ),
    _through_graph("full_reduce"),
    _through_graph("clifford_simp"),
    _pass("teleport_reduce", "compiled = Circuit.from_graph(teleport_reduce({circuit}.to_graph()))"),
)
SKIPPED = {"check_bialgebra_reduce": "it is a test of whether a rule applies, and no pass"}


class PyZX(StepCompiler):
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
    skipped = SKIPPED
    tables = PASSES
    sequences = Sequences(longest=2)

    def render(self, program: Program) -> str:
        if not (program.num_qubits and self.profile.admits(program)):
            raise Declined("the program has more than PyZX's own unitary gates")
        gates = (f"circuit.add_gate({_construct(op)})" for op in program.body if isinstance(op, Gate))
        wires = [f"qubits = list(range({program.num_qubits}))", f"bits = {[None] * program.num_bits}"]
        return "\n".join([f"circuit = Circuit({program.num_qubits})", *gates, *wires]) + "\n"


def _construct(gate: Gate) -> str:
    angles = (
        Fraction(angle / math.pi).limit_denominator(10**12) for angle in gate.params if isinstance(angle, float | int)
    )
    arguments = [*map(repr, gate.qubits), *map(repr, angles), *["adjoint=True"] * (gate.name in ADJOINTS)]
    return f"gates.{CLASSES[ADJOINTS.get(gate.name, gate.name)]}({', '.join(arguments)})"
