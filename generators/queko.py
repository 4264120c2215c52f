"""Programs whose optimal routing is known, after Tan and Cong's QUEKO: a lattice's gates, on shuffled qubits."""

from __future__ import annotations

import math
import random

from qfuzz.generators import grammar
from qfuzz.generators.base import Generator, Request
from qfuzz.generators.rules import first_fitting
from qfuzz.program.features import Profile
from qfuzz.program.form import Gate, Program


def _draw(rng: random.Random, profile: Profile) -> Program | None:
    width = rng.choice((5, 6, 7, 8, 9, 9, 12, 16))
    columns = rng.choice((width, math.isqrt(width - 1) + 1))  # a line, or a grid
    edges = [(node, node + 1) for node in range(width - 1) if (node + 1) % columns]
    edges += [(node, node + columns) for node in range(width - columns)]
    singles, joins = ([name for name in names if name in profile.gates] for names in (("h", "sx", "s"), ("cx", "cz")))
    if not (singles and joins):
        return None
    label, join, body = rng.sample(range(width), width), rng.choice(joins), []
    for edge in rng.choices(edges, k=rng.randint(width, 2 * width)):
        pair = tuple(label[node] for node in rng.sample(edge, 2))
        body += [Gate(rng.choice(singles), pair[:1]), Gate(join, pair)][rng.getrandbits(1) :]
    return Program.of(width, tuple(body))


def generate(rng: random.Random, request: Request) -> Program:
    return first_fitting(lambda: _draw(rng, request.profile), request.profile) or grammar.generate(rng, request)


GENERATOR = Generator("queko", "Programs that need no swap on a line or a grid", generate, share=0.008)
