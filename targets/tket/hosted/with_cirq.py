"""pytket's adapter, with the converters of pytket-cirq."""

import pytket.extensions.cirq  # noqa: F401 - a host without it must not start

from qfuzz.targets.tket.hosted import adapter
from qfuzz.targets.tket.hosted.adapter import copy, draw, further_wires, offers, read, running_pass, toolkit

__all__ = ["copy", "draw", "further_wires", "offers", "read", "running_pass", "toolkit"]

MODULES = (
    "cirq.contrib.qasm_import",
    *adapter.MODULES,
    "pytket.extensions.cirq",
)  # pytket has a `circuit_from_qasm` too
PACKAGES = ("pytket-cirq", "cirq-core", *adapter.PACKAGES)
passes = list[str]
