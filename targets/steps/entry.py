"""A row of a compiler's tables, and one use of it in a case."""

from __future__ import annotations

import random
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal, TypeAlias, TypeVar

from qfuzz.program.features import Feature, features_of
from qfuzz.program.form import Data, Program
from qfuzz.program.wants import Wants
from qfuzz.targets.contract import EXACT, NO_MEANING, Contract
from qfuzz.targets.settings import Device, Step
from qfuzz.targets.steps.options import Option, Values

if TYPE_CHECKING:
    from qfuzz.targets.steps.compiler import StepCompiler
    from qfuzz.targets.steps.drawing import Draft

T = TypeVar("T")
Category: TypeAlias = Literal["preset", "pass", "sequence", "operation", "synthesis", "format", "addon"]
Gates: TypeAlias = frozenset[str]
Text: TypeAlias = str | Callable[["Use"], str]
Facts: TypeAlias = int | Callable[["Use"], int]
Condition: TypeAlias = Callable[["Use"], object]
DeviceDrawer: TypeAlias = Callable[[random.Random, "Use"], Device]
# Groups of steps, of which one is picked, or a function that picks them. A name gets random options; a `Step` is fixed.
LeadIns: TypeAlias = Sequence[Sequence[str | Step]] | Callable[["Draft"], Iterable[str | Step]]
UNLIMITED = 1 << 30


@dataclass(frozen=True, slots=True)
class State:
    """What is known of the circuit between two steps.

    `facts` is a set of bits, which each compiler names. `gates` covers all its gates, or is None if they are unknown.
    """

    facts: int
    width: int
    gates: Gates | None = None

    def has(self, facts: int) -> bool:
        return self.facts & facts == facts

    def is_within(self, gates: Gates | None) -> bool:
        return gates is None or (self.gates is not None and self.gates <= gates)


@dataclass(frozen=True, eq=False)
class Entry:
    """One kind of step. A field that depends on the options or the circuit is a function of the `Use`."""

    name: str
    source: Text  # may raise `Declined`
    category: Category = "pass"
    share: float = 1.0  # of its category's CPU time; with none it is no subject
    contract: Contract | Callable[[Use], Contract] = EXACT
    options: Mapping[str, Option | Values] = field(default_factory=dict)  # bare values are always drawn from
    kind: str = "statements"  # what `source` is; a compiler that writes its own recipes may know further kinds
    requires: str = ""  # something that the release must offer

    # Arguments from the pass's signature, for a `source` that writes `use.arguments()`.
    withheld: Collection[str] | None = None  # those that `source` gives itself or must not get; None withholds all
    harmless: Collection[str] = ()  # those under which the contract still holds
    unlisted: frozenset[str] = frozenset()  # the engine fills in the others, which make the step `uncontracted`
    uncontracted: bool = False  # nothing says what it must accept or keep, so any error raised on purpose is a refusal

    # Preconditions. A case is declined where one of them fails.
    needs: Facts = 0
    conditions: Sequence[Condition] = ()
    accepts: Gates | Callable[[Use], Gates] | None = None  # the only gates that it takes
    max_width: int = UNLIMITED
    first: bool = False
    last: bool = False

    # What is known of its output.
    gives: Facts = 0
    breaks: Facts = 0
    output_gates: Gates | Callable[[Use], Gates | None] | None = None
    width: Callable[[Use], int] | None = None  # where that changes
    moves: str = ""  # how it reports where qubits went, to a compiler that writes its own recipes

    # The further parts of a `Recipe`. `problems` is checked where it is the last step.
    problems: Text = ""
    guard: Text = ""
    layout: Text = ""
    reload: Text = ""

    # How its cases are drawn.
    wants: Condition | None = None  # without this it is valid, but has nothing to do
    prefers: Facts = 0  # met like `needs`, but the compiler itself refuses a circuit without them
    unprepared: float = 0.0  # how often `prefers` and `accepts` are left unmet; with any, `accepts` does not decline
    max_size: int = UNLIMITED  # by the compiler's `size`; larger programs would only time out
    before: LeadIns = ()  # steps that give it work
    after: LeadIns = ()  # steps that show what it did
    device: DeviceDrawer | None = None
    adjust: Callable[[random.Random, Use], Mapping[str, Any]] | None = None  # new values for options that interact

    # Steps that it runs, or that may do its work. Reduction tries each, and then all, in its place.
    members: Callable[[Step], Sequence[Step]] | None = None

    @property
    def stated_wants(self) -> Wants:
        stated = [each.wants for each in (self.wants, *self.conditions) if isinstance(each, Stated)]
        widths = next((each.widths for each in stated if each.widths), range(0))
        return Wants(frozenset(name for each in stated for name in each.names), widths)

    @cached_property
    def without_contract(self) -> Entry:
        unknown: dict[str, Any] = {"gives": 0, "breaks": ~0, "output_gates": None, "problems": "", "after": ()}
        return replace(self, contract=NO_MEANING, last=True, uncontracted=True, **unknown)

    def given(self, options: Data) -> Entry:
        """What is left of its promises under these options."""
        return self.without_contract if self.unlisted and not self.unlisted.isdisjoint(options) else self

    @cached_property
    def choices(self) -> dict[str, Option]:
        return {key: each if isinstance(each, Option) else Option(each, chance=1) for key, each in self.options.items()}


@dataclass(slots=True)
class Use:
    """One step in its place in a case. `state` describes its input, and `traced` asks for snapshots."""

    entry: Entry
    options: Data
    state: State
    device: Device | None
    program: Program
    compiler: StepCompiler
    previous: Use | None = None
    traced: bool = False

    def __getitem__(self, key: str) -> Any:
        """The option's value, or else its default."""
        return self.options.get(key, self.entry.choices[key].default)

    @property
    def number(self) -> int:
        """Its place, from 1, which tells its variables from those of other steps."""
        return self.previous.number + 1 if self.previous else 1

    @property
    def is_first(self) -> bool:
        return self.previous is None

    def resolve(self, value: T | Callable[[Use], T]) -> T:
        return value(self) if callable(value) else value

    def has(self, *features: Feature) -> bool:
        """Whether the program has any of these."""
        return not features_of(self.program).isdisjoint(features)

    def value(self, key: str, default: Any) -> str:
        """The source of an option's value."""
        return self.entry.choices[key].source(self.options.get(key, default))

    def arguments(self, *leading: str) -> str:
        """An argument list: the leading ones, then each option that is set and is a keyword."""
        table = self.entry.choices
        given = (f"{key}={table[key].source(value)}" for key, value in self.options.items() if table[key].keyword)
        return ", ".join(filter(None, (*leading, *given)))

    def keywords(self, *keys: str) -> str:
        """Those of these options that are set, as further arguments of a call: each follows a comma."""
        return "".join(f", {key}={self.options[key]!r}" for key in keys if key in self.options)


@dataclass(frozen=True)
class Stated:
    """A condition that generators can aim at."""

    wants: Wants

    def __call__(self, use: Use) -> bool:
        names, widths = self.wants.names, self.wants.widths
        if widths and use.program.num_qubits not in widths:
            return False
        return not names or not names.isdisjoint(use.compiler.contents(use.program))


def holding(*names: str) -> Condition:
    """That the program has one of these gates or features, by the compiler's `contents`."""
    return Stated(Wants(frozenset(names)))


def width(low: int, high: int) -> Condition:
    """That the program has from `low` to `high` qubits."""
    return Stated(Wants(widths=range(low, high + 1)))
