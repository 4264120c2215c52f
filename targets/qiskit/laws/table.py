"""The subjects into which Qiskit's laws are grouped."""

from typing import ClassVar

from qfuzz.targets.laws.table import Laws
from qfuzz.targets.qiskit.laws.bits import BITS


class QiskitLaws(Laws):
    table: ClassVar = {"bit arrays": BITS}
