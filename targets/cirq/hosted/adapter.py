"""What a host needs to know about Cirq."""

from __future__ import annotations

import functools
import inspect
import itertools
from typing import Any

import cirq

from qfuzz.targets.cirq.hosted import toolkit
from qfuzz.targets.cirq.hosted.readback import is_unchanging, read
from qfuzz.targets.host.census import Member, walk

__all__ = ["MODULES", "PACKAGES", "census", "copy", "draw", "is_untouched", "passes", "read", "running_pass", "toolkit"]

MODULES = (
    "cirq",
    "cirq.transformers",
    "cirq.transformers.gauge_compiling",
    "cirq.contrib.qasm_import",
    "cirq.contrib.paulistring",
    # Small modules, listed for the names of their packages.
    "sympy.release",
    "networkx.exception",
    "pickle",
    "qfuzz.targets.laws.hosted.meanings",
    "qfuzz.targets.laws.hosted.matrices",
    "qfuzz.targets.cirq.hosted.meanings",
    "qfuzz.targets.cirq.hosted.histories",
    "qfuzz.targets.cirq.hosted.probes",
)
PACKAGES = ("cirq-core", "sympy", "numpy")


def _takes_circuit(value: Any) -> bool:
    if not callable(value) or not str(getattr(value, "__module__", "")).startswith("cirq.transformers"):
        return False
    try:
        parameters = inspect.signature(value.__call__ if inspect.isclass(value) else value).parameters
    except (TypeError, ValueError):
        return False
    return "circuit" in parameters


@functools.cache
def census() -> dict[str, Member]:
    return walk(_takes_circuit, "cirq.transformers")


def passes() -> list[str]:
    return sorted(census())


def copy(circuit: Any) -> Any:
    return circuit.copy()


def is_untouched(compiled: Any, circuit: Any) -> bool:
    """Whether it holds the very same operations in the same order."""
    if not isinstance(compiled, cirq.AbstractCircuit):
        return False
    pairs = itertools.zip_longest(compiled.all_operations(), circuit.all_operations())
    return all(after is before and is_unchanging(after) for after, before in pairs)


def draw(circuit: Any) -> str:
    return str(circuit)


def running_pass(frame: Any) -> str | None:
    module, function = frame.f_globals.get("__name__", ""), frame.f_code.co_name
    if not module.startswith("cirq.transformers.") or module.endswith("transformer_primitives"):
        return None  # a primitive works for the transformer that called it
    return "RouteCQC" if function == "route_circuit" else function if function in census() else None
