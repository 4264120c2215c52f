"""The subjects into which TKET's laws are grouped."""

from typing import ClassVar

from qfuzz.targets.compiler import Refusal
from qfuzz.targets.laws.table import Laws
from qfuzz.targets.tket.laws.circuits import CIRCUITS, MISUSE
from qfuzz.targets.tket.laws.classical import CLASSICAL
from qfuzz.targets.tket.laws.gates import BOXES, GATES
from qfuzz.targets.tket.laws.paulis import PAULI_ALGEBRA


class TketLaws(Laws):
    table: ClassVar = {
        "gate matrices": GATES,
        "boxes": BOXES,
        "Pauli algebra": PAULI_ALGEBRA,
        "circuit queries": CIRCUITS,
        "classical logic": CLASSICAL,
        "misuse": MISUSE,
    }
    shares: ClassVar = {"boxes": 2, "misuse": 0.2}
    refusals = (Refusal("RuntimeError", r"^Cannot compute transpose", ("Op.transpose",)),)
