import random

import pytest

from qfuzz.generators import grammar
from qfuzz.generators.patterns import PATTERNS
from qfuzz.generators.swarm import draw_swarm
from qfuzz.program.expressions import equals
from qfuzz.program.features import EVERYTHING, features_of
from qfuzz.program.form import Control, Gate, If, Measure, Reset
from qfuzz.program.gates import GATES
from qfuzz.program.validate import validate
from support.generated import sample


@pytest.mark.parametrize("pattern", PATTERNS, ids=lambda pattern: pattern.draw.__name__)
def test_a_pattern_is_valid_at_its_smallest_and_uses_the_features_that_it_asks_for(pattern):
    rng = random.Random(0)
    swarms = (draw_swarm(rng, EVERYTHING, pattern.features, pattern.min_qubits) for _ in range(60))
    programs = [grammar.build_program(swarm, pattern.draw) for swarm in swarms]
    for program in programs:
        validate(program)
    assert sum(len(program.body) > 1 for program in programs) > 45
    assert any(pattern.features <= features_of(program) for program in programs)


def named(op, *names):
    return isinstance(op, Gate) and op.name in names


SHAPES = {
    "swap as three CX": lambda a, b, c: named(a, "cx") and named(b, "cx") and a == c != b,
    "phase gadget": lambda a, b, c: named(a, "cx") and a == c and named(b, "rz") and b.qubits == a.qubits[1:],
    "near miss of one": lambda a, b, c: (
        named(a, "cx") and named(b, "rz", "p", "t", "s") and named(c, "cx") and c.qubits == a.qubits[::-1]
    ),
    "canonical block": lambda a, b, c: named(a, "rxx") and named(b, "ryy") and named(c, "rzz"),
    "diagonal gate, then measured": lambda a, b, c: (
        named(b, "z", "rz") and isinstance(c, Measure) and b.qubits == c.qubits
    ),
    "gates under one open control": lambda *ops: all(
        named(op, *GATES) and op.modifiers == (Control((0,)),) and op.qubits[0] == ops[0].qubits[0] for op in ops
    ),
    "measured, then reset": lambda a, b, c: isinstance(a, Measure) and b == Reset(a.qubits),
    "opposite conditions": lambda a, b, c: (
        isinstance(b, If) and isinstance(c, If) and (b.condition, c.condition) == (equals([0], 1), equals([0], 0))
    ),
    "gates round a measurement in a block": lambda a, b, c: (
        named(a, *GATES) and named(c, *GATES) and [type(op) for op in getattr(b, "body", ())] == [Measure]
    ),
    "equal conditions around a write": lambda a, b, c: (
        isinstance(a, If) and isinstance(b, Measure) and isinstance(c, If) and a.condition == c.condition
    ),
}


@pytest.mark.parametrize("shape", SHAPES)
def test_the_generator_reaches(shape):
    bodies = (program.body for program in sample("peephole"))
    assert any(SHAPES[shape](*ops) for body in bodies for ops in zip(body, body[1:], body[2:], strict=False))
