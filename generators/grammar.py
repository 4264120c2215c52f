"""The grammar generator: small, dense programs, each from its own few gates and features."""

from __future__ import annotations

import itertools
import random
from collections.abc import Callable, Sequence
from dataclasses import replace

from qfuzz.generators import classical, unitaries
from qfuzz.generators.aim import draw_aim
from qfuzz.generators.angles import draw_bindings
from qfuzz.generators.base import Generator, Request
from qfuzz.generators.names import compilers_own
from qfuzz.generators.objects import PARTIAL
from qfuzz.generators.rules import first_fitting
from qfuzz.generators.scope import Scope
from qfuzz.generators.statements import draw_block
from qfuzz.generators.swarm import Aim, Swarm, draw_features, draw_swarm
from qfuzz.program.expressions import equals
from qfuzz.program.features import Feature as F
from qfuzz.program.features import Profile
from qfuzz.program.form import Block, For, If, Measure, Op, Program, Register
from qfuzz.program.walk import free_symbols, is_unitary

_USING_BITS = frozenset({F.MEASURE, F.IF, F.SWITCH, F.ASSIGN})
_REDECLARED = 0.15
_WIDEST_READ_OUT = 4


def _register_name(swarm: Swarm, stem: str, clash_chance: float) -> str:
    may_clash = swarm.features and F.ODD_NAMES in swarm.profile.features and swarm.rng.random() < clash_chance
    return swarm.namer.plain(compilers_own(swarm.rng, stem)) if may_clash else swarm.namer.fresh(stem)


def _registers(swarm: Swarm, count: int, stems: tuple[str, ...]) -> tuple[Register, ...]:
    rng = swarm.rng
    parts = rng.randint(min(2, count), min(3, count)) if F.SEVERAL_REGISTERS in swarm.features else 1
    if parts == 1 and F.LOOSE_WIRES not in swarm.features:
        return (Register(_register_name(swarm, stems[0], 0.06), count),)
    edges = [0, *sorted(rng.sample(range(1, count), parts - 1)), count]
    registers = []
    for start, end in itertools.pairwise(edges):  # their names are in no order, since some SDKs sort by name
        loose = F.LOOSE_WIRES in swarm.features and rng.random() < 0.6
        name = _register_name(swarm, rng.choice(stems), 0.3)
        registers.append(Register(name, end - start, "loose" if loose else "register"))
    return tuple(registers)


def _classical_registers(swarm: Swarm) -> tuple[Register, ...]:
    rng = swarm.rng
    if _USING_BITS.isdisjoint(swarm.features):
        return ()
    few = F.REWRITTEN_BITS in swarm.features
    count = rng.choice((1, 1, 2, 2, 2, 2, 3, 3, 4)) if few else max(1, swarm.num_qubits + rng.choice((-1, 0, 0, 0, 1)))
    registers = _registers(swarm, count, ("c", "cr", "flag"))
    for _ in range(rng.randint(1, 2) if F.VARIABLES in swarm.features else 0):
        size = rng.choice((1, 1, 2, 3))
        registers += (Register(swarm.namer.fresh("var"), size, "bool" if size == 1 else "uint"),)
    return registers


def _symbols(swarm: Swarm) -> list[str]:
    rng = swarm.rng
    if F.SYMBOLS not in swarm.features:
        return []
    count = rng.choice((1, 1, 2, 2, 3))
    if rng.random() < 0.35 and F.ODD_NAMES not in swarm.features:  # two-digit indices sort differently as text
        vector = swarm.namer.plain("v")
        return [f"{vector}[{index}]" for index in rng.sample((0, 1, 2, 10), count)]
    return [swarm.namer.fresh(stem) for stem in rng.sample(("theta", "phi", "alpha", "beta"), count)]


def _enclosed(scope: Scope, body: Block) -> Block:
    """The body inside a block that runs once, since passes reach the inside of control flow by separate code."""
    swarm = scope.swarm
    if not (body and PARTIAL.isdisjoint(swarm.objects) and is_unitary(body)):
        return body
    if scope.bits and F.IF in swarm.profile.features and not swarm.profile.measure_before_read:
        return (If(equals((swarm.rng.choice(scope.bits),), 0), body, (), swarm.style()),)
    return (For((0,), body, None, swarm.style()),) if F.FOR in swarm.profile.features else body


def _chance_of_stirring(swarm: Swarm) -> float:
    """Highest for the operations that do least to zeros."""
    if swarm.has_larger_objects or not PARTIAL.isdisjoint(swarm.objects):
        return 0.7
    return 0.3 if swarm.objects or F.CONTROL in swarm.features else 0.03


def build_program(swarm: Swarm, draw_body: Callable[[Scope], Sequence[Op]]) -> Program:
    """Declares wires and symbols for the swarm's features, and closes the body with measurements and bindings."""
    rng = swarm.rng
    idle = rng.randint(1, 2) if F.IDLE_QUBITS in swarm.features and swarm.num_qubits < 7 else 0
    qregs, cregs = _registers(swarm, swarm.num_qubits + idle, ("q", "qr", "anc")), _classical_registers(swarm)
    qubits = sorted(rng.sample(range(swarm.num_qubits + idle), swarm.num_qubits)) if idle else range(swarm.num_qubits)
    scope = Scope.outermost(swarm, qubits, cregs, _symbols(swarm))
    body = tuple(draw_body(scope))
    if rng.random() < (0.1 if swarm.features else 0.03):
        body = _enclosed(scope, body)
    if rng.random() < _chance_of_stirring(swarm):
        body = (*unitaries.stirred(scope, body), *body)
    if F.MEASURE in swarm.features and (F.MID_MEASURE not in swarm.features or rng.random() < 0.35):
        body += tuple(classical.final_measurements(scope))
    bindings = draw_bindings(rng, free_symbols(body)) if scope.symbols else ()
    return perhaps_read_out(swarm, Program(qregs, cregs, body, bindings))


def perhaps_read_out(swarm: Swarm, program: Program) -> Program:
    """Measures every qubit into a further register. A pass that keeps only the results can hide nothing then."""
    width, first = program.num_qubits, program.num_bits
    if F.MID_MEASURE not in swarm.features or width > _WIDEST_READ_OUT or swarm.rng.random() > 0.2:
        return program
    cregs = (*program.cregs, Register(swarm.namer.plain("cr"), width))
    body = (*program.body, *(Measure((qubit,), (first + qubit,)) for qubit in range(width)))
    return replace(program, cregs=cregs, body=body)


def perhaps_redeclared(rng: random.Random, profile: Profile, program: Program) -> Program:
    """At times the same program on registers and loose qubits, where a qubit's number is not its place in one."""
    width = program.num_qubits
    if rng.random() > _REDECLARED or width < 2 or not profile.features >= {F.LOOSE_WIRES, F.SEVERAL_REGISTERS}:
        return program
    edges = [0, *sorted(rng.sample(range(1, width), rng.randint(1, min(2, width - 1)))), width]
    loose = rng.randrange(len(edges) - 1)
    qregs = (
        Register(("q", "qr", "anc")[index], end - start, "loose" if index == loose else "register")
        for index, (start, end) in enumerate(itertools.pairwise(edges))
    )
    return replace(program, qregs=tuple(qregs))


def _body(scope: Scope) -> list[Op]:
    rng = scope.swarm.rng
    ops = unitaries.opening_objects(scope)
    if scope.has(F.GLOBAL_PHASE) and rng.random() < 0.6:
        ops += unitaries.global_phase(scope)
    if not scope.has(F.IDLE_QUBITS) or rng.random() < 0.9:
        ops += draw_block(scope, scope.swarm.size)
    return ops


def _draw(rng: random.Random, profile: Profile, aim: Aim) -> Program:
    others = frozenset() if aim.features and rng.random() < 0.4 else draw_features(rng, profile)
    return build_program(draw_swarm(rng, profile, aim.features | others, aim.width, aim), _body)


def generate(rng: random.Random, request: Request) -> Program:
    # The program without wires fits even a profile that has no gates.
    profile = request.profile
    return first_fitting(lambda: _draw(rng, profile, draw_aim(rng, request)), profile) or Program.of(0, ())


GENERATOR = Generator(
    "grammar", "Small, dense programs, each from its own few gates and features", generate, share=0.55, aims=True
)
