"""The neutral program form. Every node is immutable and hashable.

Qubits and bits are numbered in the order of their registers. A gate's first qubit is the most significant in its
matrix; the first bit of a classical value is the least significant. Angles are in radians. Every bit starts at 0.

`style` picks among an SDK's equivalent spellings (a target takes it modulo the number that it has). It never changes
the meaning, and 0 is the plainest.
"""

from __future__ import annotations

import functools
from collections.abc import Callable, ItemsView, Iterator, KeysView, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, TypeAlias, TypeVar


class Data(Mapping[str, Any]):
    """An immutable mapping of plain values. Lists become tuples and dictionaries become `Data`."""

    __slots__ = ("_items",)

    def __init__(self, items: Mapping[str, Any] | None = None, /, **more: Any) -> None:
        self._items = {key: _freeze(value) for key, value in {**(items or {}), **more}.items()}

    def __getitem__(self, key: str) -> Any:
        return self._items[key]

    def __iter__(self) -> Iterator[str]:
        return iter(self._items)

    def __len__(self) -> int:
        return len(self._items)

    # The versions that `Mapping` provides go through `__getitem__` and its exception, at ten times the cost.
    def __contains__(self, key: object) -> bool:
        return key in self._items

    def get(self, key: str, default: Any = None) -> Any:
        return self._items.get(key, default)

    def keys(self) -> KeysView[str]:
        return self._items.keys()

    def items(self) -> ItemsView[str, Any]:
        return self._items.items()

    def __hash__(self) -> int:
        return hash(frozenset(self._items.items()))

    def __repr__(self) -> str:
        return f"Data({self._items!r})"

    def without(self, key: str) -> Data:
        return Data({name: value for name, value in self._items.items() if name != key})


def _freeze(value: Any) -> Any:
    if isinstance(value, (list, tuple)):
        return tuple(map(_freeze, value))
    return Data(value) if isinstance(value, dict) else value


NO_DATA = Data()


@dataclass(frozen=True, slots=True)
class Symbol:
    """A free symbol, a definition's parameter or a loop's variable. `v[2]` names an element of a vector."""

    name: str


@dataclass(frozen=True, slots=True)
class Arith:
    """An angle expression; `op` is a key of `expressions.ARITHMETIC`."""

    op: str
    args: tuple[Angle, ...]


Angle: TypeAlias = float | Symbol | Arith


@dataclass(frozen=True, slots=True)
class Bits:
    """The unsigned integer held in these bits: one bit, a register, a variable or any selection."""

    bits: tuple[int, ...]


@dataclass(frozen=True, slots=True)
class Logic:
    """A classical expression, cut to `width` bits; `op` is a key of `expressions.LOGIC`."""

    op: str
    args: tuple[Value, ...]
    width: int = 1


Value: TypeAlias = int | Bits | Logic


@dataclass(frozen=True, slots=True)
class Control:
    """Takes one more leading qubit for each entry, and acts when they hold these values (0 is an open control)."""

    values: tuple[int, ...] = (1,)


@dataclass(frozen=True, slots=True)
class Inverse:
    pass


@dataclass(frozen=True, slots=True)
class Power:
    exponent: float


Modifier: TypeAlias = Control | Inverse | Power


def is_fractional_power(modifier: Modifier) -> bool:
    return isinstance(modifier, Power) and modifier.exponent % 1 != 0


@dataclass(frozen=True, slots=True)
class Gate:
    """A gate of `gates.GATES`, or an object of `library.LIBRARY` with its `data`.

    Modifiers are listed outermost first, as OpenQASM writes them. A global phase is the gate `gphase` on no qubits.
    """

    name: str
    qubits: tuple[int, ...]
    params: tuple[Angle, ...] = ()
    modifiers: tuple[Modifier, ...] = ()
    data: Data = NO_DATA
    tags: tuple[str, ...] = ()
    style: int = 0


@dataclass(frozen=True, slots=True)
class Definition:
    """A custom gate or subcircuit over its own qubits, bits and parameters. An opaque one has no known meaning.

    `native` names the operation of Qiskit's that it was read from; see `native.py`.
    """

    name: str
    num_qubits: int
    body: Block
    params: tuple[str, ...] = ()
    num_bits: int = 0
    opaque: bool = False
    native: Data = NO_DATA


@dataclass(frozen=True, slots=True)
class Call:
    """A use of a definition, left whole. Only a unitary body takes modifiers."""

    definition: Definition
    qubits: tuple[int, ...]
    params: tuple[Angle, ...] = ()
    modifiers: tuple[Modifier, ...] = ()
    bits: tuple[int, ...] = ()
    tags: tuple[str, ...] = ()
    style: int = 0


@dataclass(frozen=True, slots=True)
class Measure:
    """Measures each qubit into its bit, in the Z basis. The bits in `inverted` record the opposite outcome."""

    qubits: tuple[int, ...]
    bits: tuple[int, ...]
    inverted: tuple[int, ...] = ()


@dataclass(frozen=True, slots=True)
class Reset:
    qubits: tuple[int, ...]


@dataclass(frozen=True, slots=True)
class Barrier:
    qubits: tuple[int, ...]


@dataclass(frozen=True, slots=True)
class Delay:
    qubits: tuple[int, ...]
    duration: float
    unit: str = "dt"


TIME_UNITS = ("dt", "s", "ms", "us", "ns", "ps")


@dataclass(frozen=True, slots=True)
class Assign:
    """Evaluates `value`, then writes it to `bits`."""

    bits: tuple[int, ...]
    value: Value
    style: int = 0


@dataclass(frozen=True, slots=True)
class If:
    """The condition is read once, and holds when it is not zero."""

    condition: Value
    body: Block
    orelse: Block = ()
    style: int = 0


@dataclass(frozen=True, slots=True)
class Switch:
    subject: Value
    cases: tuple[tuple[tuple[int, ...], Block], ...]
    default: Block = ()


@dataclass(frozen=True, slots=True)
class For:
    """Runs the body once for each value, which angles read as `Symbol(variable)`."""

    values: tuple[int, ...]
    body: Block
    variable: str | None = None
    style: int = 0


@dataclass(frozen=True, slots=True)
class While:
    """With `body_first`, the condition is first read after one round (repeat until it fails)."""

    condition: Value
    body: Block
    body_first: bool = False


@dataclass(frozen=True, slots=True)
class Break:
    pass


@dataclass(frozen=True, slots=True)
class Continue:
    pass


@dataclass(frozen=True, slots=True)
class Box:
    """A grouping with no meaning of its own. The members of a `moment` act on different qubits."""

    body: Block
    kind: Literal["box", "moment"] = "box"


Op: TypeAlias = (
    Gate | Call | Measure | Reset | Barrier | Delay | Assign | If | Switch | For | While | Break | Continue | Box
)
Block: TypeAlias = tuple[Op, ...]


@dataclass(frozen=True, slots=True)
class Register:
    """A run of consecutive qubits or bits.

    `loose` ones belong to no register of the SDK. `bool` and `uint` are classical variables: the program may read
    and assign them, and they are not part of its result.
    """

    name: str
    size: int
    kind: Literal["register", "loose", "bool", "uint"] = "register"

    @property
    def is_variable(self) -> bool:
        return self.kind in ("bool", "uint")


@dataclass(frozen=True)
class Program:
    """`bindings` holds sets of values for the free symbols; each is bound after compiling."""

    qregs: tuple[Register, ...]
    cregs: tuple[Register, ...]
    body: Block
    bindings: tuple[Data, ...] = ()
    _memo: dict[Any, Any] = field(default_factory=dict, init=False, compare=False, repr=False)

    @staticmethod
    def of(num_qubits: int, body: Block | list[Op], num_bits: int = 0) -> Program:
        """A program over one quantum register `q` and at most one classical register `c`."""
        qregs = (Register("q", num_qubits),) if num_qubits else ()
        return Program(qregs, (Register("c", num_bits),) if num_bits else (), tuple(body))

    @functools.cached_property
    def num_qubits(self) -> int:
        return sum(register.size for register in self.qregs)

    @functools.cached_property
    def num_bits(self) -> int:
        return sum(register.size for register in self.cregs)

    @functools.cached_property
    def result_bits(self) -> tuple[int, ...]:
        return tuple(bit for register, bits in spans(self.cregs) if not register.is_variable for bit in bits)

    def __reduce__(self) -> tuple[Any, ...]:
        return Program, (self.qregs, self.cregs, self.body, self.bindings)


def spans(registers: tuple[Register, ...]) -> Iterator[tuple[Register, tuple[int, ...]]]:
    """Each register with the numbers of its qubits or bits."""
    start = 0
    for register in registers:
        yield register, tuple(range(start, start + register.size))
        start += register.size


T = TypeVar("T")


def per_program(function: Callable[[Program], T]) -> Callable[[Program], T]:
    """Remembers a function's result on the program, which is far cheaper than hashing it."""

    @functools.wraps(function)
    def remembered(program: Program) -> T:
        if function not in program._memo:
            program._memo[function] = function(program)
        return program._memo[function]

    return remembered
