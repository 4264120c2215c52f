"""pytket's adapter, with the converters of pytket-qiskit."""

import pytket.extensions.qiskit  # noqa: F401 - a host without it must not start

from qfuzz.targets.tket.hosted import adapter
from qfuzz.targets.tket.hosted.adapter import copy, draw, further_wires, offers, read, running_pass, toolkit

__all__ = ["copy", "draw", "further_wires", "offers", "read", "running_pass", "toolkit"]

MODULES = (*adapter.MODULES, "pytket.extensions.qiskit", "qiskit.version")
PACKAGES = ("pytket-qiskit", "qiskit", *adapter.PACKAGES)
passes = list[str]
