"""The compilers that qfuzz knows: its own, and those that other packages register."""

from __future__ import annotations

import pkgutil
from collections.abc import Callable
from functools import cache
from importlib import metadata

from qfuzz.targets.compiler import Compiler
from qfuzz.targets.extras import Extra

_BUILT_IN = {
    "qiskit": "qfuzz.targets.qiskit.compiler:Qiskit",
    "tket": "qfuzz.targets.tket.compiler:Tket",
    "cirq": "qfuzz.targets.cirq.compiler:Cirq",
}
_ACCEPTANCE = "qfuzz.targets.relations.acceptance:Acceptance"
_EXTRAS: dict[str, tuple[str, ...]] = {
    "qiskit": ("qfuzz.targets.qiskit.simulators:Aer", _ACCEPTANCE),
    "tket": ("qfuzz.targets.tket.simulators:TketSimulators", _ACCEPTANCE),
    "cirq": ("qfuzz.targets.cirq.simulators:CirqSimulators", _ACCEPTANCE),
}
DEFAULT_TARGETS = ("qiskit", "tket", "cirq")


@cache
def _entry_points() -> dict[str, metadata.EntryPoint]:
    own = {name: metadata.EntryPoint(name, value, "qfuzz.targets") for name, value in _BUILT_IN.items()}
    return own | {entry.name: entry for entry in metadata.entry_points(group="qfuzz.targets") if entry.name not in own}


def compiler_names() -> list[str]:
    return list(_entry_points())


def compiler_class(name: str) -> type[Compiler]:
    return _entry_points()[name].load()


def extras_for(name: str) -> list[Callable[[Compiler], Extra]]:
    return [pkgutil.resolve_name(path) for path in _EXTRAS.get(name, ())]
