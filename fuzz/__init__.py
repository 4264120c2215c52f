"""Finds miscompilations and crashes in quantum compilers.

The names in `__all__` are the public API. Each loads on first use, so importing this package costs nothing.
"""

from __future__ import annotations

import importlib

TYPE_CHECKING = False  # as `typing.TYPE_CHECKING`, without the time that its import takes
if TYPE_CHECKING:
    from qfuzz.api.campaign import CampaignResult, Finding, run_campaign
    from qfuzz.api.equivalence import CannotCompare, NotEquivalent, assert_equivalent
    from qfuzz.api.strategies import circuits, cirq_circuits, qiskit_circuits, tket_circuits
    from qfuzz.program.errors import UsageError

__all__ = [
    "CampaignResult",
    "CannotCompare",
    "Finding",
    "NotEquivalent",
    "UsageError",
    "assert_equivalent",
    "circuits",
    "cirq_circuits",
    "qiskit_circuits",
    "run_campaign",
    "tket_circuits",
]

_HOMES = {
    "api.campaign": ("CampaignResult", "Finding", "run_campaign"),
    "api.equivalence": ("CannotCompare", "NotEquivalent", "assert_equivalent"),
    "api.strategies": ("circuits", "cirq_circuits", "qiskit_circuits", "tket_circuits"),
    "program.errors": ("UsageError",),
}


def __dir__() -> list[str]:
    return __all__


if not TYPE_CHECKING:  # a type checker would take it to allow every name

    def __getattr__(name: str) -> object:
        for home, names in _HOMES.items():
            if name in names:
                return getattr(importlib.import_module(f"qfuzz.{home}"), name)
        raise AttributeError(f"module 'qfuzz' has no attribute {name!r}")
