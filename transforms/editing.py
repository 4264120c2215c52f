"""Finding a place in a program, and changing it."""

from __future__ import annotations

import itertools
import random
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, TypeAlias

from qfuzz.generators.angles import Palette
from qfuzz.program.features import Feature, Profile, features_of, gate_names
from qfuzz.program.form import (
    Block,
    Box,
    Break,
    Call,
    Continue,
    For,
    Gate,
    Op,
    Program,
    Register,
    is_fractional_power,
)
from qfuzz.program.gates import GATES
from qfuzz.program.inverses import inverse_of
from qfuzz.program.walk import blocks_of, inverted, unrolled, walk, walk_deep, with_blocks
from qfuzz.transforms.base import Rewritten
from qfuzz.transforms.relation import Relation

Path: TypeAlias = tuple[tuple[int, int], ...]  # for each level, an operation's index and the number of its block

MOST_TRIED = 200  # places for one rule, which bounds the work on a long program
_EVERYDAY_GATES = frozenset({"x", "h", "s", "t", "rz", "cx"})


class Edit(NamedTuple):
    """`ops` take the place of the next `replaced` operations."""

    ops: Sequence[Op]
    replaced: int = 1
    phase: bool = True


@dataclass(frozen=True)
class Site:
    """The point before an operation, or the end of a block."""

    path: Path
    block: Block
    index: int

    @property
    def op(self) -> Op | None:
        return self.block[self.index] if self.index < len(self.block) else None

    def run(self, suits: Callable[[Op], object], most: int) -> Block:
        """The operations from here on, for as long as they suit."""
        return tuple(itertools.takewhile(suits, self.block[self.index : self.index + most]))


def sites(block: Block, path: Path = ()) -> Iterator[Site]:
    """Never inside a definition, where a global phase may be controlled, or inside a moment, which has no room."""
    for index, op in enumerate(block):
        yield Site(path, block, index)
        if not isinstance(op, Gate) and not (isinstance(op, Box) and op.kind == "moment"):
            for number, inner in enumerate(blocks_of(op)):
                if inner:
                    yield from sites(inner, (*path, (index, number)))
    yield Site(path, block, len(block))


def _put(block: Block, path: Path, new: Block) -> Block:
    if not path:
        return new
    index, number = path[0]
    inner = list(blocks_of(block[index]))
    inner[number] = _put(inner[number], path[1:], new)
    return (*block[:index], with_blocks(block[index], inner), *block[index + 1 :])


def edit_somewhere(
    program: Program,
    rng: random.Random,
    rule: Callable[[Site], Edit | None],
    at: Callable[[Op | None], object] = lambda op: True,
) -> Rewritten:
    """Applies the rule at one random site that it takes, among those before an operation that `at` likes."""
    candidates = [site for site in sites(program.body) if at(site.op)]
    for site in rng.sample(candidates, min(len(candidates), MOST_TRIED)):
        if (edit := rule(site)) is not None:
            block = (*site.block[: site.index], *edit.ops, *site.block[site.index + edit.replaced :])
            return replace(program, body=_put(program.body, site.path, block)), Relation.same(program, phase=edit.phase)
    return None


def fresh_name(program: Program, stem: str) -> str:
    taken = {register.name for register in program.qregs + program.cregs}
    taken.update(name.partition("[")[0] for values in program.bindings for name in values)
    for op in walk_deep(program.body):
        if isinstance(op, Call):
            taken.add(op.definition.name)
        elif isinstance(op, For) and op.variable:
            taken.add(op.variable)
    return next(name for number in itertools.count() if (name := f"{stem}{number}") not in taken)


def with_qubits(program: Program, count: int) -> Program:
    """With further qubits after its own. A program of one register keeps to one."""
    if len(program.qregs) == 1 and Feature.SEVERAL_REGISTERS not in features_of(program):
        return replace(program, qregs=(replace(program.qregs[0], size=program.num_qubits + count),))
    return replace(program, qregs=(*program.qregs, Register(fresh_name(program, "anc"), count)))


def with_bit(program: Program) -> Program:
    """With a further bit in a register of its own, which every SDK can use as a condition."""
    return replace(program, cregs=(*program.cregs, Register(fresh_name(program, "flag"), 1)))


def random_gates(program: Program, rng: random.Random, profile: Profile, most: int) -> list[Gate]:
    """Gates on the program's qubits; often of its own kinds alone, so that they ask nothing new of a compiler."""
    usable = {name for name in profile.gates & GATES.keys() if 0 < GATES[name].num_qubits <= program.num_qubits}
    pools = [usable & gate_names(program)] * 2 + [usable & _EVERYDAY_GATES, usable]
    names, palette, gates = sorted(rng.choice(pools) or usable), Palette(rng), []
    for name in rng.choices(names, k=rng.randint(1, most)) if names else ():
        qubits = tuple(rng.sample(range(program.num_qubits), GATES[name].num_qubits))
        gates.append(Gate(name, qubits, tuple(palette.draw() if kind == "a" else 0.0 for kind in GATES[name].params)))
    return gates


def has_fractional_power(op: Gate | Call) -> bool:
    return any(map(is_fractional_power, op.modifiers))


def undone(block: Sequence[Op]) -> Block:
    """The inverse of a unitary block, by named gates where there are any."""

    def undo(op: Op) -> Op:
        named = inverse_of(op) if isinstance(op, Gate) and not has_fractional_power(op) else None
        return named or inverted((op,))[0]

    return tuple(undo(op) for op in reversed(unrolled(tuple(block))))


def jumps(block: Sequence[Op]) -> bool:
    return any(isinstance(op, Break | Continue) for op in walk(block))
