"""Plants faults in a compiled program."""

from __future__ import annotations

import random
from dataclasses import replace

from qfuzz.oracles.pair import Output
from qfuzz.program.form import Gate, Measure, Op


def with_faults(output: Output, count: int, rng: random.Random) -> Output:
    """Each fault drops a two-qubit gate, adds a CX gate on the qubits of one, or adds a rotation by 0.1 to 1.

    A rotation about Z may be harmless before a measurement, so a program that measures gets rotations about Y only.
    """
    body: list[Op] = list(output.program.body)
    axes = ("ry",) if any(isinstance(op, Measure) for op in body) else ("rx", "ry", "rz")
    pairs = [at for at, op in enumerate(body) if isinstance(op, Gate) and len(op.qubits) == 2]
    for at in sorted(rng.sample(pairs, count), reverse=True):
        gate = body[at]
        assert isinstance(gate, Gate)
        rotation = Gate(rng.choice(axes), (rng.choice(gate.qubits),), (rng.uniform(0.1, 1),))
        body[at : at + 1] = rng.choice(([], [Gate("cx", gate.qubits), gate], [rotation, gate], [rotation, gate]))
    return replace(output, program=replace(output.program, body=tuple(body)))
