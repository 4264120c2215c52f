"""What `assert_equivalent` needs to know about two circuits of one SDK.

The module that `Compiler.pairing` names has a function `pair(before, after)`, which gives a `Pairing`, or None where
these are not two circuits of its SDK. It is imported only in a process that has loaded that SDK.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Pairing:
    """Two circuits, with where the first one's qubits start and end in the second, and where its bits are."""

    before: Any
    after: Any
    qubits: list[Any]
    bits: list[Any]
    initial: list[Any]
    final: list[Any]
    final_bits: list[Any]
    symbols: Collection[str] = ()
    formulas: Callable[[Any], Iterable[str]] = lambda circuit: ()  # the text of each of its symbolic angles
    symbol_unit: float = 1  # in radians
    places: Collection[Any] | None = None  # the qubits of `after`, where the SDK lets a circuit act on no others
    label: Callable[[Any], object] = str  # how a message names one of those
    created: Callable[[Any], Collection[Any]] = lambda circuit: ()  # the qubits that it declares to start in |0>
    discarded: Callable[[Any], Collection[Any]] = lambda circuit: ()  # those whose final state it gives up
    inputs: int | None = None  # where `before` is compiled too, the number of its first `qubits` that are no ancillas
    otherwise: Pairing | None = None  # a second way to read the layouts, where the circuits do not tell which is meant
    misfits: Callable[[Any, Any], list[str]] | None = None  # what a device or gate set lacks to run a circuit
