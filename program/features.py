"""The features that a program uses, and the profiles that say which of them a compiler takes."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum

from qfuzz.program import form
from qfuzz.program.expressions import as_equality
from qfuzz.program.form import Call, Gate, Op, Program, per_program
from qfuzz.program.gates import GATES
from qfuzz.program.library import LIBRARY
from qfuzz.program.walk import bits_of, bits_written, blocks_of, qubits_of, value_of, walk, walk_deep


class Feature(StrEnum):
    SEVERAL_REGISTERS = "several-registers"
    LOOSE_WIRES = "loose-wires"
    IDLE_QUBITS = "idle-qubits"
    ODD_NAMES = "odd-names"  # a register, definition or symbol whose name a generator made awkward
    GLOBAL_PHASE = "global-phase"
    WIDE_GATES = "wide-gates"  # on three qubits or more
    BARRIER = "barrier"
    DELAY = "delay"
    MEASURE = "measure"
    MID_MEASURE = "mid-measure"  # its qubit or its bit is used again
    JOINT_MEASURE = "joint-measure"  # several qubits in one operation
    INVERTED_MEASURE = "inverted-measure"
    REWRITTEN_BITS = "rewritten-bits"  # Cirq's repeated keys
    RESET = "reset"
    IF = "if"
    ELSE = "else"
    SWITCH = "switch"
    FOR = "for"
    LOOP_VARIABLE = "loop-variable"
    WHILE = "while"
    REPEAT_UNTIL = "repeat-until"
    BREAK = "break"  # or continue
    NESTED_CONTROL = "nested-control"
    EXPRESSIONS = "expressions"  # a condition richer than bits == number
    ASSIGN = "assign"
    VARIABLES = "variables"
    BOX = "box"
    MOMENTS = "moments"
    TAGS = "tags"
    CUSTOM_GATES = "custom-gates"
    SUBCIRCUITS = "subcircuits"  # a definition with bits, or one that is not unitary
    OPAQUE = "opaque"
    CONTROL = "control"
    OPEN_CONTROL = "open-control"
    INVERSE = "inverse"
    POWER = "power"
    FRACTIONAL_POWER = "fractional-power"
    SYMBOLS = "symbols"
    MATRIX_GATES = "matrix-gates"
    LIBRARY = "library"


CONTROL_FLOW = frozenset({Feature.IF, Feature.SWITCH, Feature.FOR, Feature.WHILE, Feature.REPEAT_UNTIL})


@dataclass(frozen=True)
class Profile:
    """What generators may use in a program for one compiler.

    `gates` holds names of gates and library objects. With `measure_before_read`, a condition reads only bits that were
    measured on every path to it. `unconditional` lists the kinds of operation that cannot stand under an `If`.
    """

    name: str
    gates: frozenset[str]
    features: frozenset[Feature]
    measure_before_read: bool = False
    unconditional: tuple[type, ...] = ()

    def admits(self, program: Program) -> bool:
        return features_of(program) <= self.features and gate_names(program) <= self.gates


EVERYTHING = Profile("any", frozenset(GATES) | frozenset(LIBRARY), frozenset(Feature) - {Feature.OPAQUE})

_FEATURE_OF_KIND: dict[type, Feature] = {
    form.Barrier: Feature.BARRIER,
    form.Delay: Feature.DELAY,
    form.Measure: Feature.MEASURE,
    form.Reset: Feature.RESET,
    form.Assign: Feature.ASSIGN,
    form.If: Feature.IF,
    form.Switch: Feature.SWITCH,
    form.For: Feature.FOR,
    form.Break: Feature.BREAK,
    form.Continue: Feature.BREAK,
}
_CONTROL_KINDS = (form.If, form.Switch, form.For, form.While)
_PLAIN_NAME_STEMS = frozenset(
    {"q", "qr", "anc", "c", "cr", "flag", "var", "g", "sub", "theta", "phi", "alpha", "beta", "v", "i", "k"}
)


def is_plain_name(name: str) -> bool:
    """Whether this is one of the everyday names, such as `q`, `sub2` or `v[1]`, that can clash with nothing."""
    return name.partition("[")[0].rstrip("0123456789") in _PLAIN_NAME_STEMS


@per_program
def gate_names(program: Program) -> frozenset[str]:
    return frozenset(op.name for op in walk_deep(program.body) if isinstance(op, Gate))


@per_program
def features_of(program: Program) -> frozenset[Feature]:
    found = set(_of_declarations(program))
    for op in walk_deep(program.body):
        found.update(features_of_op(op))
    if Feature.MEASURE in found or Feature.ASSIGN in found:
        found.update(_of_measurement_order(program))
    return frozenset(found)


def _of_declarations(program: Program) -> Iterator[Feature]:
    registers = program.qregs + program.cregs
    if len(program.qregs) > 1 or sum(not register.is_variable for register in program.cregs) > 1:
        yield Feature.SEVERAL_REGISTERS
    if any(register.kind == "loose" for register in registers):
        yield Feature.LOOSE_WIRES
    if any(register.is_variable for register in registers):
        yield Feature.VARIABLES
    if len(qubits_of(program.body)) < program.num_qubits:
        yield Feature.IDLE_QUBITS
    if program.bindings:
        yield Feature.SYMBOLS
    names = [register.name for register in registers if register.kind != "loose"]
    if not all(map(is_plain_name, [*names, *(program.bindings[0] if program.bindings else ())])):
        yield Feature.ODD_NAMES


def features_of_op(op: Op) -> Iterator[Feature]:
    """The features of the operation itself, without those of its members."""
    if isinstance(op, Gate | Call):
        yield from _of_gate(op)
        return
    if type(op) in _FEATURE_OF_KIND:
        yield _FEATURE_OF_KIND[type(op)]
    match op:
        case form.Measure():
            if len(op.qubits) > 1:
                yield Feature.JOINT_MEASURE
            if op.inverted:
                yield Feature.INVERTED_MEASURE
        case form.If(orelse=orelse) if orelse:
            yield Feature.ELSE
        case form.For(variable=str()):
            yield Feature.LOOP_VARIABLE
        case form.While():
            yield Feature.REPEAT_UNTIL if op.body_first else Feature.WHILE
        case form.Box():
            yield Feature.MOMENTS if op.kind == "moment" else Feature.BOX
    if isinstance(op, _CONTROL_KINDS):
        if any(isinstance(inner, _CONTROL_KINDS) for block in blocks_of(op) for inner in walk_deep(block)):
            yield Feature.NESTED_CONTROL
        value = value_of(op)
        if (
            value is not None
            and as_equality(value) is None
            and not (isinstance(op, form.Switch) and isinstance(value, form.Bits))
        ):
            yield Feature.EXPRESSIONS


def _of_gate(op: Gate | Call) -> Iterator[Feature]:
    if len(op.qubits) > 2:
        yield Feature.WIDE_GATES
    if op.tags:
        yield Feature.TAGS
    for modifier in op.modifiers:
        if isinstance(modifier, form.Control):
            yield Feature.CONTROL
            if 0 in modifier.values:
                yield Feature.OPEN_CONTROL
        elif isinstance(modifier, form.Power):
            yield Feature.POWER if modifier.exponent == int(modifier.exponent) else Feature.FRACTIONAL_POWER
        else:
            yield Feature.INVERSE
    if isinstance(op, Call):
        definition = op.definition
        plain = not definition.num_bits and all(isinstance(inner, Gate | Call) for inner in definition.body)
        yield Feature.OPAQUE if definition.opaque else Feature.CUSTOM_GATES if plain else Feature.SUBCIRCUITS
        if not is_plain_name(definition.name):
            yield Feature.ODD_NAMES
    elif op.name == "gphase":
        yield Feature.GLOBAL_PHASE
    elif op.name in LIBRARY:
        yield Feature.MATRIX_GATES if op.name == "unitary" else Feature.LIBRARY
        if op.name == "initialize":
            yield Feature.RESET


def _of_measurement_order(program: Program) -> Iterator[Feature]:
    later_qubits: set[int] = set()
    later_bits: set[int] = set()
    later_written: set[int] = set()
    for op in reversed(program.body):
        if isinstance(op, form.Barrier | form.Delay):
            continue
        if isinstance(op, form.Measure):
            if later_qubits.intersection(op.qubits) or later_bits.intersection(op.bits):
                yield Feature.MID_MEASURE
        elif not isinstance(op, Gate) and any(isinstance(inner, form.Measure) for inner in walk_deep([op])):
            yield Feature.MID_MEASURE
        later_qubits |= qubits_of([op])
        if not isinstance(op, Gate):
            written = [bit for inner in walk([op]) if not blocks_of(inner) for bit in bits_written([inner])]
            repeats = any(isinstance(inner, form.For | form.While) and bits_written([inner]) for inner in walk([op]))
            if repeats or len(set(written)) < len(written) or later_written.intersection(written):
                yield Feature.REWRITTEN_BITS
            later_written.update(written)
            later_bits |= bits_of([op])
