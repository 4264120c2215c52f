"""The SDKs in this process: building their circuits, and reading them with the adapters that hosts use."""

from __future__ import annotations

import importlib
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Any

from qfuzz.program.form import Program
from qfuzz.targets.host.session import Session
from qfuzz.targets.registry import compiler_class
from qfuzz.targets.target import host_info


def adapter_of(target: str) -> Any:
    return importlib.import_module(compiler_class(target).adapter)


@cache
def builder(target: str) -> Callable[[Program], tuple[str, Any]]:
    """The function gives a program's source and circuit, or raises `Declined` where the SDK cannot express it."""
    session = Session(adapter_of(target))
    compiler = compiler_class(target)(host_info(session.describe()))

    def build(program: Program) -> tuple[str, Any]:
        source = compiler.render(program)
        answer = session.evaluate(source, "circuit")
        if "raised" in answer:
            name = answer["raised"]["classes"][0]
            if name == "KeyboardInterrupt":
                raise KeyboardInterrupt
            raise RuntimeError(f"{compiler.title} cannot build a circuit: {name}: {answer['raised']['message']}")
        return source, answer["value"]

    return build


@dataclass(frozen=True)
class Pairing:
    """Two circuits, with where the first one's qubits start and end in the second, and where its bits are."""

    target: str
    before: Any
    after: Any
    qubits: list[Any]
    bits: list[Any]
    initial: list[Any]
    final: list[Any]
    final_bits: list[Any]
    symbols: set[str]


def pair_up(before: Any, after: Any) -> Pairing:
    for package, (first, second, pair) in _SDKS.items():
        if _is_a(before, package, first) and _is_a(after, package, second):
            return pair(before, after)
    found = " and ".join(f"{type(value).__module__}.{type(value).__name__}" for value in (before, after))
    raise TypeError(f"expected two circuits of Qiskit, of pytket or of Cirq, and got {found}")


def _is_a(value: Any, package: str, names: tuple[str, ...]) -> bool:
    return any(cls.__name__ in names and cls.__module__.partition(".")[0] == package for cls in type(value).__mro__)


def _qiskit(before: Any, after: Any) -> Pairing:
    toolkit = adapter_of("qiskit").toolkit
    layout = None if after.layout == before.layout else after.layout  # one that both have is from an earlier time
    if after.num_qubits < before.num_qubits:
        after = after.copy()
        after.add_bits([importlib.import_module("qiskit.circuit").Qubit() for _ in before.qubits[after.num_qubits :]])
    initial, final = toolkit.placement(after, before.num_qubits, layout)
    bits, symbols = list(before.clbits), {symbol.name for side in (before, after) for symbol in side.parameters}
    final_bits = toolkit.bits_by_position(after, bits)
    return Pairing("qiskit", before, after, list(before.qubits), bits, initial, final, final_bits, symbols)


def _tket(before: Any, after: Any) -> Pairing:
    followed = adapter_of("tket").toolkit.followed
    starts, ends = [], []
    if hasattr(after, "final_map"):
        after, starts, ends = after.circuit, [after.initial_map], [after.final_map]
    qubits, bits = before.qubits, before.bits
    symbols = {str(symbol) for side in (before, after) for symbol in side.free_symbols()}
    places = followed(qubits, *starts), followed(qubits, *ends), followed(bits, *starts)
    return Pairing("tket", before, after, qubits, bits, *places, symbols)


def _cirq(before: Any, after: Any) -> Pairing:
    cirq, toolkit = importlib.import_module("cirq"), adapter_of("cirq").toolkit
    if any(qubit.dimension != 2 for side in (before, after) for qubit in side.all_qubits()):
        raise TypeError("the circuits hold qudits, and only qubits can be compared")
    records: Counter[str] = Counter()
    widths = {}
    for op in toolkit.leaves(before.all_operations()):
        for key in cirq.measurement_key_names(op):
            records[key] += 1
            widths[key] = len(op.qubits) if isinstance(op.gate, cirq.MeasurementGate) else 1
    bits = [
        (key, record, digit)
        for key, count in records.items()
        for record in (range(count) if count > 1 else [-1])
        for digit in range(widths[key])
    ]
    qubits = sorted(before.all_qubits())
    symbols = {*cirq.parameter_names(before), *cirq.parameter_names(after)}
    return Pairing("cirq", before, after, qubits, bits, qubits, qubits, bits, symbols)


_SDKS = {
    "qiskit": (("QuantumCircuit",), ("QuantumCircuit",), _qiskit),
    "pytket": (("Circuit",), ("Circuit", "CompilationUnit"), _tket),
    "cirq": (("AbstractCircuit",), ("AbstractCircuit",), _cirq),
}
