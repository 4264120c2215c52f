"""How a follow-up's output follows from its source's. Relations compose, so any chain has one."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import NamedTuple, TypeAlias

from qfuzz.program.form import Assign, Program, Register, Reset
from qfuzz.program.walk import remap

Places: TypeAlias = tuple[int | None, ...]


class Aligned(NamedTuple):
    """Two programs that must be equivalent: qubit `q` of `expected` starts on qubit `q` of `actual`, and ends on
    `final[q]`. Further qubits start and end in |0>, and further bits are scratch."""

    expected: Program
    actual: Program
    final: tuple[int, ...]


@dataclass(frozen=True)
class Relation:
    """On every input, the follow-up leaves the same results and states as the source.

    Source qubit `q` starts on the follow-up's `initial[q]` and ends on `final[q]`; bit `b` is its `bits[b]`. None marks
    a wire that the follow-up leaves out, so that it gives the source's marginal. Further qubits start in |0>.
    """

    initial: Places
    final: Places
    bits: Places
    phase: bool = True  # the global phase is kept
    clean: bool = True  # further qubits end in |0>; otherwise they are discarded
    silent: tuple[int, ...] = ()  # further bits that always end as 0; the others are scratch
    identity: bool = False  # the follow-up does nothing, whatever the source did
    from_zero: bool = False  # it holds for the all-zero input alone

    @staticmethod
    def same(program: Program, *, phase: bool = True) -> Relation:
        qubits = tuple(range(program.num_qubits))
        return Relation(qubits, qubits, tuple(range(program.num_bits)), phase)

    def then(self, later: Relation) -> Relation:
        """The relation to a follow-up of the follow-up."""
        silent = tuple(bit for bit in _through(self.silent, later.bits) if bit is not None)
        before = replace(self, final=self.initial, phase=True, clean=True) if later.identity else self
        return Relation(
            _through(before.initial, later.initial),
            _through(before.final, later.final),
            _through(before.bits, later.bits),
            before.phase and later.phase,
            before.clean and later.clean,
            silent + later.silent,
            before.identity or later.identity,
            before.from_zero or later.from_zero,
        )

    def keeps_places(self, source: Program) -> bool:
        """Whether the follow-up's results can be read as the source's, wire for wire."""
        return replace(self, phase=True, from_zero=False) == Relation.same(source)

    def align(self, source: Program, follow_up: Program) -> Aligned:
        """Turns the relation into a plain equivalence, for the reference to check."""
        wires = _numbering(self.initial, (), follow_up.num_qubits)
        bits = _numbering(self.bits, self.silent, follow_up.num_bits)
        final = tuple(qubit if end is None else wires[end] for qubit, end in enumerate(self.final))
        width = max([source.num_qubits, *(wire + 1 for wire in wires.values())])
        left_out = [Reset((qubit,)) for qubit, start in enumerate(self.initial) if start is None]
        discarded = [] if self.clean else [Reset((wire,)) for wire in range(width) if wire not in final]
        forgotten = [Assign((bit,), 0) for bit, place in enumerate(self.bits) if place is None]
        expected = replace(
            source,
            cregs=source.cregs + (Register("silent", len(self.silent)),) * bool(self.silent),
            body=(*(() if self.identity else source.body), *left_out, *forgotten),
            bindings=follow_up.bindings,
        )
        body = (*remap(follow_up.body, wires, bits), *left_out, *discarded)
        actual = Program.of(width, body, source.num_bits + follow_up.num_bits)
        return Aligned(expected, replace(actual, bindings=follow_up.bindings), final)

    def describe(self) -> str:
        whole = None not in self.initial and None not in self.bits
        meaning = "does nothing" if self.identity else "same as the source" if whole else "the source's marginal"
        parts = [meaning + (", global phase included" if self.phase else ", up to global phase")]
        parts += ["from all zeros only"] * self.from_zero
        if moved := _moves(self.initial):
            parts.append(f"qubits {'start on ' * (self.final != self.initial)}{moved}")
        if self.final != self.initial:
            parts.append(f"qubits end on {_moves(self.final) or 'their own numbers'}")
        if moved := _moves(self.bits):
            parts.append(f"bits {moved}")
        if not self.clean:
            parts.append("further qubits are discarded")
        if self.silent:
            parts.append(f"bits that stay 0: {', '.join(map(str, self.silent))}")
        return "; ".join(parts)


def _through(places: Iterable[int | None], later: Places) -> Places:
    return tuple(None if place is None else later[place] for place in places)


def _numbering(places: Places, next_in_line: tuple[int, ...], count: int) -> dict[int, int]:
    """Gives the follow-up's wires the source's numbers, and the others the numbers after those."""
    numbers = {place: wire for wire, place in enumerate(places) if place is not None}
    others = dict.fromkeys([*next_in_line, *(wire for wire in range(count) if wire not in numbers)])
    return numbers | {wire: len(places) + index for index, wire in enumerate(others)}


def _moves(places: Places) -> str:
    return ", ".join(f"{old}→{'none' if new is None else new}" for old, new in enumerate(places) if new != old)
