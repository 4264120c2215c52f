"""What each importer understands, so that the writer gives it nothing else."""

from __future__ import annotations

from dataclasses import dataclass
from enum import StrEnum

from qfuzz.program.qasm.vocabulary import QELIB1, QELIB1_ADDITIONS, STDGATES, words


class Construct(StrEnum):
    BARRIER = "barrier"
    BARRIER_IN_GATE = "a barrier inside a gate"
    OPAQUE = "an opaque gate"
    CONDITIONAL_MEASURE = "a conditional measurement or reset"
    BIT_CONDITION = "a condition on one bit of a register"
    BLOCKS = "if with a block or an else"
    LOOPS = "for and while"
    SWITCH = "switch"
    BOX = "box"
    DELAY = "delay"
    MODIFIERS = "gate modifiers"
    GPHASE = "gphase"
    INPUT = "a free symbol"
    CLASSICAL = "classical variables, assignments and expressions"
    FUNCTIONS = "functions in an angle"
    POWERS = "powers in an angle"
    PRODUCTS = "products and quotients of a gate's parameters"  # OpenQASM 3 types them as angles, which have none
    BLOCK_COMMENTS = "block comments"
    EMPTY_BRACKETS = "brackets round no angles"
    RARE_SYNTAX = "aliases, computed indices, trailing commas, and further literals and names"


@dataclass(frozen=True)
class Language:
    """One version as an importer knows it. `gates` need no definition, and include those of both include files."""

    gates: frozenset[str]
    constructs: frozenset[Construct]


@dataclass(frozen=True)
class Dialect:
    name: str
    version2: Language | None
    version3: Language | None


_ALL = frozenset(Construct)
_IN_2 = frozenset(
    {
        Construct.BARRIER,
        Construct.BARRIER_IN_GATE,
        Construct.OPAQUE,
        Construct.CONDITIONAL_MEASURE,
        Construct.FUNCTIONS,
        Construct.POWERS,
        Construct.PRODUCTS,
        Construct.EMPTY_BRACKETS,
    }
)
_IN_3 = _ALL - {Construct.OPAQUE, Construct.BARRIER_IN_GATE, Construct.PRODUCTS}
_EXTENDED = QELIB1 | QELIB1_ADDITIONS
_CIRQ_GATES = _EXTENDED - {"cu"} | words("iswap r ryy")  # its `cu` takes three angles

STANDARD = Dialect("standard", Language(QELIB1, _IN_2), Language(STDGATES, _IN_3))

# Version 2 is `qasm2.loads` with `custom_instructions=qasm2.LEGACY_CUSTOM_INSTRUCTIONS`.
QISKIT = Dialect(
    "qiskit",
    Language(_EXTENDED, _IN_2),
    Language(STDGATES, _IN_3 - {Construct.SWITCH, Construct.CLASSICAL, Construct.FUNCTIONS, Construct.POWERS}),
)
TKET = Dialect(
    "tket",
    Language(
        _EXTENDED | words("cs csdg"),
        _IN_2 - {Construct.BARRIER_IN_GATE, Construct.OPAQUE, Construct.POWERS} | {Construct.BIT_CONDITION},
    ),
    None,
)
CIRQ = Dialect(
    "cirq",
    Language(_CIRQ_GATES, frozenset({Construct.FUNCTIONS, Construct.POWERS, Construct.PRODUCTS})),
    Language(_CIRQ_GATES, frozenset({Construct.BIT_CONDITION, Construct.INPUT})),
)
