"""Shallow programs on many qubits, for layout and routing: Clifford, reversible, or from a template."""

from __future__ import annotations

import random
from math import pi

from qfuzz.generators.base import Generator, Request
from qfuzz.generators.wide_templates import draw_template
from qfuzz.program.features import Feature
from qfuzz.program.form import Barrier, Gate, Measure, Op, Program, Register, Reset
from qfuzz.program.gates import GATES

_WIDTHS = {(21, 32): 10, (33, 65): 5, (66, 126): 2, (127, 127): 2, (128, 133): 1}  # ranges, with their weights
# Each family's gates on one qubit, and on more. Every angle is a multiple of π/2.
_CLIFFORD = (
    ("h", "h", "s", "sdg", "x", "y", "z", "sx", "sxdg", "rz", "rx", "ry", "p", "u"),
    ("cx", "cx", "cx", "cz", "cy", "swap", "iswap", "ecr", "dcx", "rzz", "rxx"),
)
_REVERSIBLE = (("x",), ("cx", "cx", "swap", "ccx", "ccx", "cswap"))
TEMPLATE_SHARE = 0.35
MOST_JOINS = 70  # two-qubit gates; a wider gate counts as the six that it becomes


def generate(rng: random.Random, request: Request) -> Program:
    if rng.random() < TEMPLATE_SHARE and (template := draw_template(rng, request.profile)) is not None:
        return template
    features = request.profile.features
    is_clifford = rng.random() < 0.7
    widest = 3 if Feature.WIDE_GATES in features else 2
    singles, joins = (
        [name for name in rng.choices(names, k=4) if name in request.profile.gates and GATES[name].num_qubits <= widest]
        for names in (_CLIFFORD if is_clifford else _REVERSIBLE)
    )
    if not singles + joins:
        singles = [name for name in _CLIFFORD[0] if name in request.profile.gates]
    if not singles + joins:
        return Program.of(0, ())
    width = rng.randint(*rng.choices(list(_WIDTHS), list(_WIDTHS.values()))[0])
    order = rng.sample(range(width), width) if rng.random() < 0.5 else list(range(width))
    reach = rng.choice((3, 3, 6, 12, width))  # a gate's qubits lie within this many places of `order`

    def gate(name: str, among: list[int]) -> Gate:
        angles = tuple(rng.randint(-2, 3) * pi / 2 for _ in GATES[name].params)
        return Gate(name, tuple(rng.sample(among, GATES[name].num_qubits)), angles)

    body: list[Op] = []
    left = rng.randint(width // 4, min(width, MOST_JOINS))
    interruptions = [
        kind for kind, feature in ((Barrier, Feature.BARRIER), (Reset, Feature.RESET)) if feature in features
    ] * (rng.random() < 0.2)
    while left > 0:
        start = rng.randint(0, width - reach)
        near = order[start : start + reach]
        if joins:
            body.append(join := gate(rng.choice(joins), near))
            near = list(join.qubits)
        left -= 6 if joins and len(near) > 2 else 1
        if singles and rng.random() < 0.6:
            body.append(gate(rng.choice(singles), near))
        if interruptions and rng.random() < 0.1:
            body.append(rng.choice(interruptions)((rng.choice(near),)))
    used = {qubit for op in body if isinstance(op, Gate) for qubit in op.qubits}
    if Feature.IDLE_QUBITS not in features or rng.random() < 0.7:
        for qubit in sorted(set(order) - used):
            body.insert(0, _touching(gate(rng.choice(singles or joins), order), qubit))
    measured = []
    if Feature.MEASURE in features and rng.random() < 0.4:
        measured = rng.sample(order, rng.choice((width, rng.randint(1, width))))
    body += [Measure((qubit,), (bit,)) for bit, qubit in enumerate(measured)]
    program = Program.of(width, body, len(measured))
    if Feature.SEVERAL_REGISTERS in features and rng.random() < 0.25:
        cut = rng.randrange(1, width)
        return Program((Register("q", cut), Register("anc", width - cut)), program.cregs, program.body)
    return program


def _touching(gate: Gate, qubit: int) -> Gate:
    return gate if qubit in gate.qubits else Gate(gate.name, (qubit, *gate.qubits[1:]), gate.params)


GENERATOR = Generator("wide", "Shallow programs and workloads on up to 133 qubits", generate, share=0.04)
