"""Two pytket circuits, for `assert_equivalent`."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import Any

from pytket import Circuit
from pytket.architecture import Architecture
from pytket.predicates import CompilationUnit, ConnectivityPredicate, Predicate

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
    return Pairing(
        before,
        after,
        *wires,
        symbols,
        lambda circuit: _formulas(circuit.to_dict()),
        symbol_unit=math.pi,
        created=lambda circuit: circuit.created_qubits,
        discarded=lambda circuit: circuit.discarded_qubits,
        misfits=_misfits,
    )


def _misfits(circuit: Any, target: Any) -> list[str]:
    wanted = getattr(target, "required_predicates", target)
    wanted = [ConnectivityPredicate(wanted)] if isinstance(wanted, Architecture) else wanted
    wanted = list(wanted) if isinstance(wanted, (list, tuple)) else [wanted]
    if not all(isinstance(predicate, Predicate) for predicate in wanted):
        raise TypeError(f"`target` must be a pytket backend, architecture or predicates, not a {type(target).__name__}")
    return [f"it fails {str(predicate)[:200]}" for predicate in wanted if not predicate.verify(circuit)]


def _formulas(value: Any, key: str = "") -> Iterator[str]:
    if isinstance(value, dict):
        yield from (text for name, item in value.items() for text in _formulas(item, name))
    elif isinstance(value, list):
        yield from (text for item in value for text in _formulas(item, key))
    elif isinstance(value, str) and key not in ("name", "type", "id", "args", "qubits", "bits", "opgroup"):
        yield value
