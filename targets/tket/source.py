"""The source under construction: one `Script` for a program, and one `CircuitSource` for each circuit in it."""

from __future__ import annotations

import keyword
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from qfuzz.program.features import is_plain_name
from qfuzz.program.form import Angle
from qfuzz.targets.compiler import Declined, HostInfo
from qfuzz.targets.tket.angles import half_turns

LONGEST_SCRIPT = 200_000  # lines; a definition with parameters is written out for each use


class Script:
    def __init__(self, info: HostInfo) -> None:
        self.info = info
        self.lines: list[str] = []
        self.symbols: dict[str, str] = {}
        self.shared: dict[object, tuple[str, int]] = {}  # a definition's variable, and the scratch bits that it takes
        self.has_tables = False  # of classical functions
        self._taken = {"circuit", "qubits", "bits"}
        self._counts: dict[str, int] = {}

    def variable(self, stem: str, wish: str = "") -> str:
        """An unused Python name: the user's own if it is an everyday one, or else the stem with a number."""
        name = wish if wish.isidentifier() and is_plain_name(wish) and not keyword.iskeyword(wish) else ""
        while not name or name in self._taken or name in self.info.names:
            self._counts[stem] = self._counts.get(stem, 0) + 1
            name = f"{stem}{self._counts[stem]}"
        self._taken.add(name)
        return name

    def symbol(self, name: str) -> str:
        if name not in self.symbols:
            self.symbols[name] = self.variable("symbol", name)
        return self.symbols[name]

    def angle(self, angle: Angle) -> str:
        return half_turns(angle, self.symbol)

    def has(self, feature: str) -> bool:
        return feature in self.info.offers

    def add(self, lines: Iterable[str]) -> None:
        self.lines += lines
        if len(self.lines) > LONGEST_SCRIPT:
            raise Declined("the definitions expand too far")


@dataclass
class CircuitSource:
    """`qubits` and `bits` hold the source for each wire, and `registers` that for each whole register of bits."""

    script: Script
    name: str
    qubits: Sequence[str]
    bits: list[str]
    registers: dict[tuple[int, ...], str] = field(default_factory=dict)
    is_main: bool = False
    lines: list[str] = field(default_factory=list)
    types: set[str] = field(default_factory=set)  # of the quantum operations added

    def call(self, method: str, *args: str) -> None:
        self.lines.append(f"{self.name}.{method}({', '.join(filter(None, args))})")

    def units(self, qubits: Iterable[int], bits: Iterable[int] = ()) -> str:
        return listed([*(self.qubits[qubit] for qubit in qubits), *(self.bits[bit] for bit in bits)])

    def scratch_bit(self) -> int:
        """A bit that is no part of the program. A subcircuit takes its own as further operands."""
        index = len(self.bits)
        if self.is_main:
            self.bits.append(f"Bit('scratch_bits', {sum(bit.startswith(_SCRATCH) for bit in self.bits)})")
            self.call("add_bit", self.bits[index])
        else:
            self.bits.append(f"Bit({index})")
        return index


_SCRATCH = "Bit('scratch_bits', "


def listed(items: Iterable[str]) -> str:
    return f"[{', '.join(items)}]"


def pick(choices: Sequence[str], style: int) -> str:
    return choices[style % len(choices)]
