"""An SDK's everyday words for comparing two circuits, from which the shortest reproducers are written."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from qfuzz.targets.settings import Step

if TYPE_CHECKING:
    from qfuzz.targets.simulators.base import Simulator


@dataclass(frozen=True)
class Experiment:
    """Gates around `circuit`, and what is read afterwards. A gate is "x", "h" or "s"; wires are given as source."""

    before: Sequence[tuple[str, str]]
    after: Sequence[tuple[str, str]]
    measured: Sequence[str]  # qubits, at the end
    bits: str  # a list of the circuit's own
    shots: int
    simulator: Step | None = None  # the one under test, if any


@dataclass(frozen=True)
class ProofWords:
    matrix: str  # of `{circuit}`, on the qubits `{order}` if the SDK takes them
    # An expression on the layout: whether those matrices of input and output must agree, with nothing permuted.
    comparable: str
    binding: str  # statements that give `circuit` and `compiled` the `{values}`, in radians
    names: str  # the list of the names of `{circuit}`'s operations
    # Bodies of a function, the plainest first. Each returns the set of strings of bits that the experiment gave.
    samplers: Callable[[Experiment], Iterator[str]]
    helpers: tuple[str, ...] = ()  # modules from which the functions that they call are copied
    output_matrix: str = ""  # where that of the output is spelt differently
    matrix_and_wires: str = ""  # `{circuit}`'s matrix with no layout applied, and its qubits, most significant first
    clbits: str = ""  # `circuit`'s bits, where bits and unmoved qubits can go by their numbers
    optional_importer: str = ""  # text that marks a call which needs a further package
    # Patterns with plainer replacements. A spelling always means the same; a shorthand may raise instead.
    spellings: tuple[tuple[str, str], ...] = ()
    shorthands: tuple[tuple[str, str], ...] = ()


def simulator_keywords(table: Sequence[Simulator], step: Step) -> list[str]:
    """The options are source, so only those of the table are let through."""
    options = next(one.options for one in table if one.name == step.name)
    return [f"{key}={step.options[key]}" for key, values in options.items() if step.options.get(key) in values]


def is_foreign(table: Sequence[Simulator], step: Step | None) -> bool:
    """Whether the step is a simulator that was added from outside, for which the SDK has no everyday words."""
    return step is not None and all(one.name != step.name for one in table)
