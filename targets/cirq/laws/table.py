"""The subjects into which Cirq's laws are grouped."""

from typing import ClassVar

from qfuzz.targets.cirq.laws.circuits import CIRCUITS
from qfuzz.targets.cirq.laws.cliffords import CLIFFORDS
from qfuzz.targets.cirq.laws.gates import ALGEBRA, CHANNELS, CONSTRUCTORS, MATRICES, SYMBOLS
from qfuzz.targets.cirq.laws.linalg import LINALG
from qfuzz.targets.cirq.laws.paulis import PAULIS
from qfuzz.targets.cirq.laws.simulation import NOISE, SIMULATION
from qfuzz.targets.cirq.laws.values import MISUSE, VALUES
from qfuzz.targets.compiler import Refusal
from qfuzz.targets.laws.table import Laws


class CirqLaws(Laws):
    table: ClassVar = {
        "gate matrices": MATRICES,
        "gate algebra": ALGEBRA,
        "gate symbols": SYMBOLS,
        "gate constructors": CONSTRUCTORS,
        "channels": CHANNELS,
        "Pauli algebra": PAULIS,
        "Clifford algebra": CLIFFORDS,
        "linear algebra": LINALG,
        "circuit editing": CIRCUITS,
        "noise models": NOISE,
        "exact simulation": SIMULATION,
        "sweeps and gate sets": VALUES,
        "misuse": MISUSE,
    }
    share = 25.0
    shares: ClassVar = {
        "Pauli algebra": 2,
        "exact simulation": 2,
        "noise models": 2,
        "linear algebra": 1.5,
        "channels": 0.5,
        "misuse": 0.2,
    }
    refusals = (
        Refusal("TypeError", r"Object of type ImaginaryUnit is not JSON serializable"),
        Refusal("TypeError", r"^Failed to act action on state argument", ("StabilizerSimulationState",)),
    )
