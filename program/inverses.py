"""The inverse of a gate, written as another gate without a modifier."""

from __future__ import annotations

from dataclasses import replace

from qfuzz.program.expressions import arith
from qfuzz.program.form import Data, Gate
from qfuzz.program.gates import GATES
from qfuzz.program.library import LIBRARY, flat, square


def inverse_of(gate: Gate) -> Gate | None:
    """Inverts the gate under its modifiers, which it keeps; None where no single gate does that."""
    rule = (GATES.get(gate.name) or LIBRARY[gate.name]).inverse
    if isinstance(rule, str):
        return replace(gate, name=rule)
    if rule is not None:
        places = rule[: len(gate.params)]
        params = (gate.params[place - 1] if place > 0 else arith("neg", gate.params[-place - 1]) for place in places)
        return replace(gate, params=tuple(params))
    if gate.name == "unitary":
        return replace(gate, data=Data(matrix=flat(square(gate.data["matrix"]).conj().T)))
    if gate.name == "diagonal":
        return replace(gate, data=Data(phases=[-phase for phase in gate.data["phases"]]))
    if gate.name == "permutation":
        pattern = gate.data["pattern"]
        return replace(gate, data=Data(pattern=sorted(range(len(pattern)), key=pattern.__getitem__)))
    return None
