"""Two pytket circuits, for `assert_equivalent`."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import Any

from pytket import Circuit
from pytket.predicates import CompilationUnit

from qfuzz.targets.pairing import Pairing
from qfuzz.targets.tket.hosted.toolkit import followed


def pair(before: Any, after: Any) -> Pairing | None:
    if not (isinstance(before, Circuit) and isinstance(after, (Circuit, CompilationUnit))):
        return None
    starts, ends = [], []
    if isinstance(after, CompilationUnit):
        after, starts, ends = after.circuit, [after.initial_map], [after.final_map]
    qubits, bits = before.qubits, before.bits
    symbols = {str(symbol) for side in (before, after) for symbol in side.free_symbols()}
    wires = qubits, bits, followed(qubits, *starts), followed(qubits, *ends), followed(bits, *starts)
    return Pairing(before, after, *wires, symbols, lambda circuit: _formulas(circuit.to_dict()), symbol_unit=math.pi)


def _formulas(value: Any, key: str = "") -> Iterator[str]:
    if isinstance(value, dict):
        yield from (text for name, item in value.items() for text in _formulas(item, name))
    elif isinstance(value, list):
        yield from (text for item in value for text in _formulas(item, key))
    elif isinstance(value, str) and key not in ("name", "type", "id", "args", "qubits", "bits", "opgroup"):
        yield value
