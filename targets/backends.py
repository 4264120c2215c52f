"""Users' backends. One is read once, as plain data, so every version gets the same one and no finding names code."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from qfuzz.program.form import Program
from qfuzz.targets.settings import Device, Settings


@dataclass(frozen=True)
class Backend:
    """`left_out` names what it has that the device cannot hold."""

    name: str
    device: Device
    left_out: tuple[str, ...] = ()

    def describe(self) -> str:
        lost = f"; compiled without its {', '.join(self.left_out)}" * bool(self.left_out)
        return f"{self.name} ({self.device.num_qubits} qubits; {', '.join(self.device.basis)}{lost})"


@dataclass(frozen=True)
class BackendSupport:
    """How a compiler compiles for a user's backend."""

    presets: tuple[str, ...]  # the subjects that can, the compiler's default first
    settings: Callable[[str, Program, Device, int], Settings]  # for a subject and a seed; raises `Declined`
    estimated_error: str  # an expression, after the recipe's source; None where the backend gives no error rates
