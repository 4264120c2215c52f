"""What a host answers. The host makes these values, and the client gets the same ones back."""

from __future__ import annotations

import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any


class Answer:
    """It travels as its class's name and the JSON of its fields."""

    @classmethod
    def of(cls, fields: dict[str, Any]) -> Answer:
        return cls(**fields)


@dataclass(frozen=True)
class CircuitOutput(Answer):
    """One body for each binding of the symbols, in the JSON of `program.codec`. Qubit `i` ends on wire `final[i]`."""

    bodies: list[Any]
    qubits: int
    bits: int
    final: list[int]


@dataclass(frozen=True)
class QasmOutput(Answer):
    """Exported text, with the layout that `Recipe` describes."""

    qasm: str
    initial: list[int | None] | None
    final: list[int | None] | None
    bits: list[int | None] | None
    symbols: list[str] | None


@dataclass(frozen=True)
class Unchanged(Answer):
    """The output reads back as the circuit that was built."""


@dataclass(frozen=True)
class UnreadableOutput(Answer):
    reason: str


@dataclass(frozen=True)
class Problems(Answer):
    problems: list[str]


@dataclass(frozen=True)
class NotRun(Answer):
    """A guard or a simulator declined the case."""

    reason: str


@dataclass(frozen=True)
class Raised(Answer):
    """`classes` has the exception's own class first. A frame is its module, function and line, the innermost last."""

    classes: Sequence[str]
    message: str
    stage: str
    frames: Sequence[tuple[str, str, int]]
    component: str | None = None  # the pass that was running
    in_call: bool = False  # native code raised it, and so has no frame
    by_statement: bool = False  # the last frame was at a `raise` statement


@dataclass(frozen=True)
class Died(Answer):
    """A negative `status` is a signal. A task that was `blocked` was ended while it slept."""

    status: int
    output: str = ""
    blocked: bool = False


@dataclass(frozen=True)
class Observed(Answer):
    """The values of the claim's `results`, and the circuit that gave them. An array comes as its complex parts."""

    circuit: CircuitOutput
    results: list[Any]

    @classmethod
    def of(cls, fields: dict[str, Any]) -> Answer:
        return cls(CircuitOutput(**fields["circuit"][1]), fields["results"])


@dataclass(frozen=True)
class Snapshot(Answer):
    """The circuit after one inner pass."""

    name: str
    circuit: Answer
    problems: list[str]

    @classmethod
    def of(cls, fields: dict[str, Any]) -> Answer:
        return cls(fields["name"], _nested(*fields["circuit"]), fields["problems"])


@dataclass(frozen=True)
class Traced(Answer):
    outcome: Answer
    snapshots: list[Snapshot]

    @classmethod
    def of(cls, fields: dict[str, Any]) -> Answer:
        return cls(_nested(*fields["outcome"]), [_nested(*snapshot) for snapshot in fields["snapshots"]])


@dataclass(frozen=True)
class Evaluated(Answer):
    value: Any


@dataclass(frozen=True)
class ScriptRun(Answer):
    status: int | None  # None if the script took its host down
    output: str


@dataclass(frozen=True)
class Description(Answer):
    """A host's environment. `imports` gives the import line of each name that rendered source may use."""

    version: str
    python: str
    platform: str
    passes: list[str]
    packages: dict[str, str]
    offers: list[str]
    imports: dict[str, str]
    toolkit: str
    signatures: dict[str, str]


@dataclass(frozen=True)
class Located(Answer):
    """`places` pairs top-level modules with their paths, and `compiler` names those that are the compiler's."""

    compiler: list[str]
    places: list[tuple[str, str]]


@dataclass(frozen=True)
class Coverage(Answer):
    """For each file, the lines that ran and the depth of its first call; and the names that were called."""

    lines: dict[str, list[int]]
    depths: dict[str, int]
    names: list[str]


@dataclass(frozen=True)
class Reached(Answer):
    """Goes before a reply, with the probes that its task was the first in this process to meet."""

    probes: list[str]


@dataclass(frozen=True)
class Serving(Answer):
    """A fresh process greets with its id."""

    process: int


KINDS = {kind.__name__: kind for kind in Answer.__subclasses__()}


def encode(answer: Answer) -> str:
    return f"{type(answer).__name__} {json.dumps(vars(answer), default=_as_pair)}"


def _as_pair(inner: object) -> tuple[str, dict[str, Any]]:
    if not isinstance(inner, Answer):
        raise TypeError(f"a {type(inner).__name__} is not JSON")
    return type(inner).__name__, vars(inner)


def _nested(kind: str, fields: dict[str, Any]) -> Any:
    return KINDS[kind].of(fields)
