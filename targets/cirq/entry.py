"""The shape of a row in Cirq's tables of steps, and the preconditions that rows share."""

from __future__ import annotations

import random
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, TypeAlias

from qfuzz.program.features import Feature, features_of, gate_names
from qfuzz.program.form import Call, Data, Gate, Program, per_program
from qfuzz.program.walk import is_unitary, walk_deep
from qfuzz.targets.cirq.allowances import ATOL
from qfuzz.targets.cirq.render import Rendering
from qfuzz.targets.compiler import Compiler
from qfuzz.targets.contract import UP_TO_PHASE, Contract
from qfuzz.targets.settings import Device

WIDEST_MATRIX = 6
NUMERICAL = UP_TO_PHASE.allowing(ATOL)


@dataclass(frozen=True)
class Use:
    """One step of one case."""

    compiler: Compiler
    program: Program
    rendering: Rendering
    name: str
    options: Data
    device: Device | None = None
    logger: str = ""

    def has(self, *features: Feature) -> bool:
        return not features_of(self.program).isdisjoint(features)

    def keywords(self, *names: str) -> str:
        """Those of these options that are set, as further arguments of a call."""
        return "".join(f", {name}={self.options[name]!r}" for name in names if name in self.options)

    def context(self) -> str:
        fields = self.keywords("deep", "tags_to_ignore") + (f", logger={self.logger}" if self.logger else "")
        return f", context=cirq.TransformerContext({fields[2:]})" if fields else ""

    def cut(self, option: str, length: str) -> str:
        """An index below `length`. The option counts tenths, so that it outlives reduction."""
        return f"{length} * {self.options.get(option, 5)} // 10"


Text: TypeAlias = str | Callable[[Use], str]
Need: TypeAlias = Callable[[Use], object]
Steps: TypeAlias = list[tuple[str, dict[str, Any]]]
Choice: TypeAlias = Sequence[Any] | Callable[[random.Random, Program], Any]


@dataclass(frozen=True)
class Entry:
    """A step, whose `source` takes `compiled` to `compiled`.

    An option is drawn from its choices, where None leaves it out. `before` gives steps to put first. A step with a
    `layout` moves the program to other qubits or keys, and one that is `last` allows no step after it.
    """

    name: str
    category: Literal["preset", "pass", "operation", "synthesis", "format"]
    source: Text
    contract: Contract | Callable[[Use], Contract] = UP_TO_PHASE
    options: Mapping[str, Choice] = field(default_factory=dict)
    needs: Sequence[Need] = ()
    wants: Need | None = None  # without it the step is valid, but has nothing to do
    before: Callable[[random.Random, Program], Steps] | None = None
    problems: Text = ""
    guard: Text = ""
    layout: Text = ""
    reload: Text = ""
    last: bool = False
    first: bool = False
    keeps_records: bool = True
    reads_circuit: bool = True
    requires: str = ""  # a name that only some releases have
    share: float = 1.0


def text_of(text: Text, use: Use) -> str:
    return text if isinstance(text, str) else text(use)


FLAG = (None, True)
RARE_FLAG = (None, None, None, True)
OFF = (None, False)
TENTHS = tuple(range(11))
TOLERANCES = (None, None, None, 1e-10, 1e-7)


def seeds(rng: random.Random, program: Program) -> int:
    return rng.randrange(1000)


@per_program
def tags_of(program: Program) -> list[str]:
    return sorted({tag for op in walk_deep(program.body) if isinstance(op, Gate | Call) for tag in op.tags})


def some_tags(rng: random.Random, program: Program) -> tuple[str, ...] | None:
    tags = tags_of(program)
    return tuple(rng.sample(tags, rng.randint(1, len(tags)))) if tags and rng.random() < 0.6 else None


_NESTING = (
    Feature.BOX,
    Feature.CUSTOM_GATES,
    Feature.SUBCIRCUITS,
    Feature.FOR,
    Feature.REPEAT_UNTIL,
)


def maybe_deep(rng: random.Random, program: Program) -> bool | None:
    return True if rng.random() < (0.1 if features_of(program).isdisjoint(_NESTING) else 0.6) else None


CONTEXT: dict[str, Choice] = {"deep": maybe_deep, "tags_to_ignore": some_tags}

is_unitary_program = per_program(lambda program: is_unitary(program.body))


def unitary(use: Use) -> bool:
    return is_unitary_program(use.program)


def numeric(use: Use) -> bool:
    return not use.program.bindings


def nested(use: Use) -> bool:
    return use.has(*_NESTING)


def measures(use: Use) -> bool:
    return use.has(Feature.MEASURE)


def unconditional(use: Use) -> bool:
    return not use.has(Feature.IF, Feature.SWITCH, Feature.REPEAT_UNTIL)


def unrollable(use: Use) -> bool:
    return not use.has(Feature.REPEAT_UNTIL)


def library_gates_only(use: Use) -> bool:
    return not use.rendering.has_own_classes


def uses(*gates: str) -> Need:
    return lambda use: not gate_names(use.program).isdisjoint(gates)


def width(low: int, high: int) -> Need:
    return lambda use: low <= use.program.num_qubits <= high


def narrow_gates(use: Use) -> bool:
    """Cirq takes the matrix of an operation freely, also that of a whole subcircuit."""
    program = use.program
    return program.num_qubits <= 8 or not (nested(use) or _widest_gate(program) > WIDEST_MATRIX)


@per_program
def _widest_gate(program: Program) -> int:
    return max((len(op.qubits) for op in walk_deep(program.body) if isinstance(op, Gate | Call)), default=0)
