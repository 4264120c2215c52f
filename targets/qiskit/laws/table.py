"""The subjects into which Qiskit's laws are grouped."""

from typing import ClassVar

from qfuzz.targets.laws.table import Laws
from qfuzz.targets.qiskit.laws.bits import BITS
from qfuzz.targets.qiskit.laws.devices import DEVICES
from qfuzz.targets.qiskit.laws.synthesis import SYNTHESIS


class QiskitLaws(Laws):
    table: ClassVar = {"bit arrays": BITS, "synthesis functions": SYNTHESIS, "transpiler objects": DEVICES}
