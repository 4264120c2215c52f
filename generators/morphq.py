"""MorphQ's programs: plain gates from a random half of the gate library, and then a measurement of every qubit."""

from __future__ import annotations

import random
from math import tau

from qfuzz.program.features import Feature, Profile
from qfuzz.program.form import Gate, Measure, Op, Program
from qfuzz.program.gates import GATES

QUBITS, MOST_GATES = (2, 11), 30


def generate(rng: random.Random, profile: Profile) -> Program:
    width = rng.randint(*QUBITS)
    widest = width if Feature.WIDE_GATES in profile.features else 2
    specs = (spec for name, spec in GATES.items() if name in profile.gates and 0 < spec.num_qubits <= widest)
    library = [spec for spec in specs if set(spec.params) <= {"a"}]
    half = rng.sample(library, (len(library) + 1) // 2)
    body: list[Op] = [
        Gate(
            spec.name, tuple(rng.sample(range(width), spec.num_qubits)), tuple(rng.uniform(0, tau) for _ in spec.params)
        )
        for spec in rng.choices(half, k=rng.randint(0, MOST_GATES) * bool(half))
    ]
    bits = width * (Feature.MEASURE in profile.features)
    return Program.of(width, [*body, *(Measure((qubit,), (qubit,)) for qubit in range(bits))], bits)
