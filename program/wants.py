"""What a program should have to give a subject work. Compilers state it, and generators aim at it."""

from __future__ import annotations

from dataclasses import dataclass


@dataclass(frozen=True)
class Wants:
    """Any one of `names`, which are gates, library objects and features, and a number of qubits among `widths`."""

    names: frozenset[str] = frozenset()
    widths: range = range(0)

    def __bool__(self) -> bool:
        return bool(self.names or self.widths)


NO_WANTS = Wants()
