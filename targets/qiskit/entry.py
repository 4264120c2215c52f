"""The shape of an entry in the tables of Qiskit's passes, presets, operations, synthesis functions and formats."""

from __future__ import annotations

import random
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, TypeAlias

from qfuzz.program.form import Data, Program
from qfuzz.targets.compiler import Compiler, Declined
from qfuzz.targets.contract import EXACT, Contract
from qfuzz.targets.qiskit.allowances import WEYL_FIDELITY
from qfuzz.targets.qiskit.hardware import Hardware, is_target, plain
from qfuzz.targets.qiskit.state import REWRITES, Fact, State
from qfuzz.targets.settings import Device

# Stand-ins in a step's source for the circuit that it gets, and for a tracing argument. No `repr` holds them.
INPUT, CALLBACK = "\x01", "\x02"


@dataclass(frozen=True, slots=True)
class Use:
    """One step in its place in a case."""

    entry: Entry
    options: Data
    state: State
    device: Device | None
    program: Program
    compiler: Compiler

    def keywords(self, *leading: str) -> str:
        """An argument list: the leading ones, then each option that is one of the call's keywords."""
        table = self.entry.options
        given = (f"{key}={table[key].source(value)}" for key, value in self.options.items() if table[key].keyword)
        return ", ".join(filter(None, (*leading, *given)))

    def value(self, key: str, default: Any) -> str:
        return self.entry.options[key].source(self.options.get(key, default))


@dataclass(frozen=True)
class Option:
    """`values` lists the choices, maps each to its source, or draws one (None for none)."""

    values: Sequence[Any] | Mapping[str, str] | Callable[[random.Random, Use], Any]
    chance: float = 0.5
    since: str = "1.2"
    keyword: bool = True

    def draw(self, rng: random.Random, use: Use) -> Any:
        return self.values(rng, use) if callable(self.values) else rng.choice(tuple(self.values))

    def source(self, value: Any) -> str:
        if not isinstance(self.values, Mapping):
            return repr(plain(value))
        if value not in self.values:
            raise Declined(f"unknown choice {value!r}")
        return self.values[value]


ON, OFF = Option((True,)), Option((False,))
SEED = Option(lambda rng, use: rng.randrange(1, 100), chance=0.9, keyword=False)
Writer: TypeAlias = Callable[[Use], str]


@dataclass(frozen=True)
class Export:
    """Of a step that sets `exported` to the circuit and `compiled` to its OpenQASM, and so must come last."""

    loose_first: bool  # whether bits outside registers are declared before the registers
    reload: str  # an expression that loads the text with Qiskit
    physical: bool = False  # whether a circuit with a layout declares no qubits, and numbers them by position


@dataclass(frozen=True)
class Entry:
    """One kind of step.

    For a pass, `write` gives the members that it adds to a pass manager. For any other step it gives statements that
    set `compiled` from `INPUT`. `needs`, `gives` and `breaks` are sets of `state.Fact`.
    """

    name: str
    write: Writer
    category: Literal["preset", "pass", "operation", "synthesis", "format"] = "pass"
    share: float = 1.0
    contract: Contract | Callable[[Use], Contract] = EXACT
    options: Mapping[str, Option] = field(default_factory=dict)
    needs: int | Callable[[Use], int] = 0
    gives: int | Callable[[Use], int] = 0
    breaks: int = REWRITES
    accepts: frozenset[str] | Callable[[Use], frozenset[str]] | None = None  # the only gates that it takes
    problems: str | Writer = ""  # its own postcondition, checked where it is the last step
    hardware: Hardware | None = None
    likes: frozenset[str] = frozenset()  # without one of these gates or features it has nothing to do
    dislikes: frozenset[str] = frozenset()  # with one of these it refuses
    before: tuple[tuple[str, ...], ...] = ((),)  # choices of steps that give it work
    after: tuple[tuple[str, ...], ...] = ((),)
    moves: bool = False  # may report a layout
    width: Callable[[Use], int] | None = None  # of its output, where that differs
    max_width: int = 1 << 16
    max_size: int = 20_000  # by `state.lowered_size`; larger programs take it seconds
    requires: str = ""  # a name that the release must export, or a package that must be installed
    export: Export | None = None


def on_device(bare: str | None = None, loose: str | None = None, targeted: str | None = None) -> Writer:
    """A pass's constructor, with the leading arguments for no device, a basis or coupling map, and a Target."""

    def write(use: Use) -> str:
        device, leading = use.device, bare
        if targeted is not None and is_target(device):
            leading = targeted
        elif loose is not None and device and (device.edges if "coupling_map" in loose else device.basis):
            leading = loose
        if leading is None:
            raise Declined(f"{use.entry.name} needs more of a device")
        seed = f"seed={use.options.get('seed', 0)!r}" if "seed" in use.entry.options else ""
        return f"{use.entry.name}({use.keywords(leading, seed)})"

    return write


def by_definitions(use: Use) -> Contract:
    """Of a step that takes gates apart. That is exact, except where a definition is synthesised from a matrix."""
    return EXACT if use.state.has(Fact.NO_MATRICES) else EXACT.allowing(WEYL_FIDELITY)


def if_first(problems: str) -> Writer:
    """A postcondition that compares with `circuit`, and so holds only for a step that gets it."""
    return lambda use: problems if use.state.has(Fact.UNTOUCHED) else ""


FINAL_MEASUREMENTS_GONE = if_first("final_measurement_problems(compiled, circuit)")


def one_of(*names: str) -> frozenset[str]:
    return frozenset(names)
