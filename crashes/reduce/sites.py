"""Numbers every operation of a program, inside blocks and definitions too, so that any of them can be replaced."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from qfuzz.program.form import Block, Call, Definition, Op, Program, per_program
from qfuzz.program.walk import blocks_of, with_blocks


def _visit(program: Program, change: Callable[[int, Op], Sequence[Op]]) -> Program:
    """Children come before their parent, and a definition's body is visited once for all of its calls."""
    numbers = itertools.count()
    definitions: dict[Definition, Definition] = {}

    def rebuild(block: Block) -> Block:
        result: list[Op] = []
        for op in block:
            if isinstance(op, Call):
                if op.definition not in definitions:
                    definitions[op.definition] = replace(op.definition, body=rebuild(op.definition.body))
                op = replace(op, definition=definitions[op.definition])
            elif inner := blocks_of(op):
                op = with_blocks(op, [rebuild(body) for body in inner])
            result.extend(change(next(numbers), op))
        return tuple(result)

    return replace(program, body=rebuild(program.body))


@per_program
def sites(program: Program) -> list[Op]:
    found: list[Op] = []

    def note(number: int, op: Op) -> Sequence[Op]:
        found.append(op)
        return (op,)

    _visit(program, note)
    return found


def edited(program: Program, replacements: Mapping[int, Sequence[Op]]) -> Program:
    return _visit(program, lambda number, op: replacements.get(number, (op,)))


def everywhere(program: Program, change: Callable[[Op], Op]) -> Program:
    return _visit(program, lambda number, op: (change(op),))


def rewritten(program: Program, change: Callable[[Op], Sequence[Op]]) -> Program:
    return _visit(program, lambda number, op: change(op))
