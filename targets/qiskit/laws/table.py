"""The subjects into which Qiskit's laws are grouped."""

from typing import ClassVar

from qfuzz.targets.compiler import Refusal
from qfuzz.targets.laws.table import Laws
from qfuzz.targets.qiskit.laws.aer import SIMULATION
from qfuzz.targets.qiskit.laws.algebra import ALGEBRA
from qfuzz.targets.qiskit.laws.ansatz import ANSATZES
from qfuzz.targets.qiskit.laws.bits import BITS
from qfuzz.targets.qiskit.laws.building import BUILDING
from qfuzz.targets.qiskit.laws.devices import DEVICES
from qfuzz.targets.qiskit.laws.editing import EDITING
from qfuzz.targets.qiskit.laws.expressions import CLASSICAL, SYMBOLIC
from qfuzz.targets.qiskit.laws.library import OBJECTS
from qfuzz.targets.qiskit.laws.queries import QUERIES
from qfuzz.targets.qiskit.laws.synthesis import BUDGETS, SYNTHESIS


class QiskitLaws(Laws):
    table: ClassVar = {
        "expressions": (*SYMBOLIC, *CLASSICAL),
        "bit arrays": BITS,
        "operator algebra": ALGEBRA,
        "noise and primitives": SIMULATION,
        "library objects": (*OBJECTS, *ANSATZES),
        "building": (*BUILDING, *QUERIES),
        "editing": EDITING,
        "synthesis functions": SYNTHESIS,
        "error budgets": BUDGETS,
        "transpiler objects": DEVICES,
    }
    refusals = (
        Refusal(
            "QiskitError", r"Cannot unroll the circuit .* no rule found to expand", tuple(law.name for law in OBJECTS)
        ),
        Refusal("QiskitError", "contains invalid instructions", ("AerSimulator.run with parameter_binds",)),
    )
    share = 12.5
    shares: ClassVar = {"library objects": 4, "expressions": 2.2, "noise and primitives": 2, "error budgets": 0.6}
