"""What a host needs to know about PennyLane; see `host.adapter.Adapter`."""

from __future__ import annotations

import functools
from typing import Any

import pennylane as qml

from qfuzz.targets.host.census import Member, walk
from qfuzz.targets.pennylane.hosted import toolkit
from qfuzz.targets.pennylane.hosted.readback import read

__all__ = ["MODULES", "PACKAGES", "census", "copy", "draw", "passes", "read", "running_pass", "toolkit"]

MODULES = (
    "qfuzz.targets.laws.hosted.meanings",  # first, as PennyLane has modules with some of its names
    "qfuzz.targets.pennylane.hosted.laws",
    "pennylane",
    "pennylane.ops",
    "networkx.exception",  # a small module, listed for the name of its package
    "pickle",
)
PACKAGES = ("pennylane", "pyzx", "autoray", "numpy")
TRANSFORM = type(qml.transforms.cancel_inverses)  # the class has had two names


def _gives_tapes(value: Any) -> bool:
    """Those that need PyZX are wrapped in a function."""
    inner = value if isinstance(value, TRANSFORM) else getattr(value, "__dict__", {}).get("__wrapped__")
    return isinstance(inner, TRANSFORM) and not inner.is_informative


@functools.cache
def census() -> dict[str, Member]:
    return walk(_gives_tapes, "pennylane.transforms")


def passes() -> list[str]:
    return list(census())


def copy(circuit: Any) -> Any:
    return circuit.copy()


def draw(circuit: Any) -> str:
    return "\n".join(map(str, circuit.operations)) or "(no operations)"


def running_pass(frame: Any) -> str | None:
    is_transform = frame.f_globals.get("__name__", "").startswith("pennylane.transforms.")
    return frame.f_code.co_name if is_transform and frame.f_code.co_name in census() else None
