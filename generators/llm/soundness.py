"""Which of a model's programs may meet a compiler. Whatever a compiler did with the others would be no bug."""

from __future__ import annotations

from qfuzz.generators.rules import partial_objects_are_defined
from qfuzz.program.features import Feature, features_of, gate_names
from qfuzz.program.form import Block, Call, For, Gate, Power, Program
from qfuzz.program.validate import is_valid
from qfuzz.program.walk import blocks_of, count_ops, walk_deep

FEWEST_OPERATIONS, MOST_OPERATIONS = 2, 500
MOST_QUBITS, MOST_BITS = 12, 32
LARGEST_ANGLE = 1e4  # rounding in a larger one would pass for a compiler's error


def is_sound(program: Program) -> bool:
    return (
        0 < program.num_qubits <= MOST_QUBITS
        and program.num_bits <= MOST_BITS
        and _expanded_size(program.body) <= MOST_OPERATIONS
        and count_ops(program) >= FEWEST_OPERATIONS
        and is_valid(program)
        and bool(gate_names(program))
        and Feature.OPAQUE not in features_of(program)
        and all(abs(angle) <= LARGEST_ANGLE for angle in _angles(program.body))
        and partial_objects_are_defined(program.body, set(range(program.num_qubits)))
    )


def _expanded_size(block: Block) -> float:
    """With definitions, loops and powers written out. It stops counting past the limit."""
    size = 0.0
    for op in block:
        inner = (op.definition.body,) if isinstance(op, Call) else blocks_of(op)
        rounds = float(len(op.values) if isinstance(op, For) else 1)
        for modifier in getattr(op, "modifiers", ()):
            rounds *= max(1, abs(modifier.exponent)) if isinstance(modifier, Power) else 1
        size += max(1, rounds) * (1 + sum(map(_expanded_size, inner)))
        if size > MOST_OPERATIONS:
            break
    return size


def _angles(block: Block) -> list[float]:
    gates = (op for op in walk_deep(block) if isinstance(op, Gate | Call))
    return [angle for gate in gates for angle in gate.params if isinstance(angle, float | int)]
