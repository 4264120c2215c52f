"""The mutation generator: a few small edits to a seed program."""

from __future__ import annotations

import random
from collections.abc import Callable, Sequence
from dataclasses import replace

from qfuzz.generators import grammar, unitaries
from qfuzz.generators.angles import partner
from qfuzz.generators.base import Generator, Request
from qfuzz.generators.objects import PARTIAL
from qfuzz.generators.rules import count_branchings, first_fitting, partial_objects_are_defined
from qfuzz.generators.scope import Scope
from qfuzz.generators.statements import draw_block
from qfuzz.generators.swarm import draw_features, draw_swarm
from qfuzz.program.features import Feature, Profile, features_of, gate_names
from qfuzz.program.form import Block, Box, Call, Data, Definition, Gate, Measure, Op, Program, While
from qfuzz.program.gates import GATES
from qfuzz.program.walk import (
    ON_QUBITS,
    bind,
    bits_of,
    blocks_of,
    free_symbols,
    qubits_of,
    remap,
    walk_deep,
    with_blocks,
)

Edit = Callable[[Scope, Block], Block]
_BRANCHINGS = 6  # a mutant may branch this often, or as often as its seed


def _is_open(op: Op) -> bool:
    """An edit inside a while loop could make it endless, and one inside a moment could crowd it."""
    return bool(blocks_of(op)) and not (isinstance(op, While) or (isinstance(op, Box) and op.kind == "moment"))


def _put(block: Block, place: int, ops: Sequence[Op]) -> Block:
    return (*block[:place], *ops, *block[place + 1 :])


def _change_one(scope: Scope, block: Block, suits: Callable[[Op], bool], change: Callable[..., Sequence[Op]]) -> Block:
    places = [place for place, op in enumerate(block) if suits(op)]
    if not places:
        return block
    place = scope.swarm.rng.choice(places)
    return _put(block, place, change(block[place]))


def insert(scope: Scope, block: Block) -> Block:
    rng = scope.swarm.rng
    place = rng.randint(0, len(block))
    previous = block[place - 1] if place else None
    if isinstance(previous, Gate) and unitaries.is_repeatable(previous) and rng.random() < 0.4:
        new: Block = (unitaries.relative(scope, previous),)
    else:
        measured = [bit for op in block[:place] if isinstance(op, Measure) for bit in op.bits]
        new = draw_block(replace(scope, measured=measured, written=set(measured)), 1)
    return block[:place] + new + block[place:]


def delete(scope: Scope, block: Block) -> Block:
    rng = scope.swarm.rng
    start = rng.randrange(len(block) or 1)
    return block[:start] + block[start + rng.choice((1, 1, 2, len(block) // 2 + 1)) :]


def _is_table_gate(op: Op) -> bool:
    return isinstance(op, Gate) and op.name in GATES


def substitute(scope: Scope, block: Block) -> Block:
    return _change_one(scope, block, _is_table_gate, lambda gate: [unitaries.sibling(scope, gate)])


def exchange(scope: Scope, block: Block) -> Block:
    if len(block) < 2:
        return block
    rng = scope.swarm.rng
    first = rng.randrange(len(block) - 1)
    second = first + 1 if rng.random() < 0.5 else rng.randrange(first + 1, len(block))
    return _put(_put(block, first, [block[second]]), second, [block[first]])


def retarget(scope: Scope, block: Block) -> Block:
    def moved(op: Gate) -> list[Op]:
        return [replace(op, qubits=scope.pick_qubits(len(op.qubits)))]

    return _change_one(scope, block, lambda op: isinstance(op, ON_QUBITS), moved)


def change_angle(scope: Scope, block: Block) -> Block:
    def changed(gate: Gate) -> list[Op]:
        rng = scope.swarm.rng
        place = rng.randrange(len(gate.params))
        new = unitaries.draw_params(scope, gate.name)[place]
        if place == 0 and rng.random() < 0.3:
            new = partner(rng, gate.params[0])
        return [replace(gate, params=(*gate.params[:place], new, *gate.params[place + 1 :]))]

    return _change_one(scope, block, lambda op: isinstance(op, Gate) and bool(op.params), changed)


def refill(scope: Scope, block: Block) -> Block:
    """Keeps the skeleton, which is the wires and the control flow, and draws the gates anew."""

    def refilled(op: Op) -> Op:
        if isinstance(op, Gate) and op.name in GATES:
            return unitaries.sibling(scope, op)
        return with_blocks(op, [refill(scope, inner) for inner in blocks_of(op)]) if _is_open(op) else op

    return tuple(map(refilled, block))


EDITS: tuple[Edit, ...] = (insert, insert, insert, delete, delete, substitute, exchange, retarget, change_angle, refill)


def _edit_somewhere(scope: Scope, block: Block, edit: Edit) -> Block:
    rng = scope.swarm.rng
    places = [place for place, op in enumerate(block) if _is_open(op)]
    if not places or rng.random() < 0.6:
        return edit(scope, block)
    place = rng.choice(places)
    blocks = list(blocks_of(block[place]))
    which = rng.randrange(len(blocks))
    blocks[which] = _edit_somewhere(scope.inner(in_control_flow=True), blocks[which], edit)
    return _put(block, place, [with_blocks(block[place], blocks)])


def splice(rng: random.Random, program: Program, donor: Program) -> Program:
    """Puts a stretch of the donor into the program, on any of its qubits. The donor's symbols become numbers."""
    start = rng.randrange(len(donor.body) or 1)
    stretch = donor.body[start : start + rng.randint(1, 10)]
    while len(used := sorted(qubits_of(stretch))) > program.num_qubits:
        stretch = stretch[:-1]
    if donor.bindings:
        stretch = bind(stretch, rng.choice(donor.bindings))
    cregs, first_bit = program.cregs, 0
    if donor.cregs != cregs and bits_of(stretch):
        taken = {register.name for register in program.qregs + cregs}
        names = (name for count in range(len(taken) + len(donor.cregs)) if (name := f"cr{count}") not in taken)
        cregs, first_bit = cregs + tuple(replace(reg, name=next(names)) for reg in donor.cregs), program.num_bits
    qubits = dict(zip(used, rng.sample(range(program.num_qubits), len(used)), strict=True))
    stretch = remap(stretch, qubits, range(first_bit, first_bit + donor.num_bits))
    cut = rng.randint(0, len(program.body))
    rest = program.body[cut:] if rng.random() < 0.6 else ()
    return replace(program, cregs=cregs, body=program.body[:cut] + stretch + rest)


def _definitions(program: Program) -> list[Definition]:
    return [op.definition for op in walk_deep(program.body) if isinstance(op, Call)]


def _scope_for(rng: random.Random, profile: Profile, program: Program) -> Scope:
    """Edits use what the program has, and at times something that it lacks."""
    features = features_of(program) | (draw_features(rng, profile) if rng.random() < 0.4 else frozenset())
    swarm = draw_swarm(rng, profile, features & profile.features, program.num_qubits)
    swarm.branchings = 2
    symbols = list(program.bindings[0]) if program.bindings else []
    swarm.namer.reserve(symbols)
    swarm.namer.reserve(register.name for register in program.qregs + program.cregs)
    swarm.namer.reserve(definition.name for definition in _definitions(program))
    return Scope.outermost(swarm, range(program.num_qubits), program.cregs, symbols)


def _is_sound(mutant: Program, seed: Program) -> bool:
    if mutant.body == seed.body or count_branchings(mutant.body) > max(_BRANCHINGS, count_branchings(seed.body)):
        return False
    if Feature.ODD_NAMES not in features_of(mutant):  # two definitions with one name are awkward too
        named: dict[str, Definition] = {}
        if any(named.setdefault(definition.name, definition) != definition for definition in _definitions(mutant)):
            return False
    every_qubit = set(range(mutant.num_qubits))
    return PARTIAL.isdisjoint(gate_names(mutant)) or partial_objects_are_defined(mutant.body, every_qubit)


def _mutate(rng: random.Random, profile: Profile, seed: Program, seeds: Sequence[Program]) -> Program | None:
    program = splice(rng, seed, rng.choice(seeds)) if rng.random() < 0.2 else seed
    scope, body = _scope_for(rng, profile, program), program.body
    for edit in rng.choices(EDITS, k=rng.choice((1, 1, 2, 3, 5)) - (program is not seed)):
        body = _edit_somewhere(scope, body, edit)
    return _finished(program, body, seed)


def edit_gates(rng: random.Random, profile: Profile, program: Program) -> Program | None:
    """One of QDiff's mutations."""

    def draw() -> Program | None:
        edit = rng.choice((insert, delete, substitute, exchange, retarget))
        return _finished(program, edit(_scope_for(rng, profile, program), program.body), program)

    return first_fitting(draw, profile)


def _finished(program: Program, body: Block, seed: Program) -> Program | None:
    symbols = free_symbols(body) if program.bindings else []
    bindings = tuple(Data({name: values[name] for name in symbols}) for values in program.bindings if symbols)
    mutant = replace(program, body=body, bindings=bindings)
    return mutant if _is_sound(mutant, seed) else None


def derive(rng: random.Random, request: Request) -> tuple[Program, Program | None]:
    profile = request.profile
    seeds = [seed for seed in request.seeds if seed.num_qubits and profile.admits(seed)]
    parents = []

    def draw() -> Program | None:
        parents.append(rng.choice(seeds))
        return _mutate(rng, profile, parents[-1], seeds)

    mutant = first_fitting(draw, profile) if seeds else None
    return (mutant, parents[-1]) if mutant else (grammar.generate(rng, request), None)


def generate(rng: random.Random, request: Request) -> Program:
    return derive(rng, request)[0]


GENERATOR = Generator(
    "mutation", "Small edits and splices of the corpus's programs", generate, share=0.1, derive=derive
)
