"""The inverse of a gate, written as another gate without a modifier."""

from __future__ import annotations

from dataclasses import replace

from qfuzz.program.expressions import arith
from qfuzz.program.form import Data, Gate
from qfuzz.program.gates import GATES
from qfuzz.program.library import flat, square

_SELF_INVERSE = """
    id x y z h cx cy cz ch swap ccx cswap rccx c3x c4x ecr ccz gpi bridge pauli mcx mcy mcz bit_oracle phase_oracle
"""
_PAIRS = {"s": "sdg", "t": "tdg", "sx": "sxdg", "v": "vdg", "cs": "csdg", "cv": "cvdg", "csx": "csxdg"}
_RENAMED = {name: name for name in _SELF_INVERSE.split()} | _PAIRS | {right: left for left, right in _PAIRS.items()}

_FIRST_NEGATED = """
    gphase rx ry rz p u1 crx cry crz cp cu1 rxx ryy rzz rzx r xx_plus_yy xx_minus_yy eswap aams xxphase3 pauli_rotation
    pauli_evolution nphasedx phase_gradient mcp mcrx mcry mcrz
"""
# The inverse's parameters, as places among the gate's own that count from 1. A minus sign negates.
_PARAMETERS: dict[str, tuple[int, ...]] = {
    **dict.fromkeys(_FIRST_NEGATED.split(), (-1, 2, 3)),
    **{name: (-1, 2, 3) for name, spec in GATES.items() if spec.params.endswith("s")},
    **dict.fromkeys(("u", "u3", "cu3", "cu"), (-1, -3, -2, -4)),
    **dict.fromkeys(("tk2", "fsim"), (-1, -2, -3)),
    "tk1": (-3, -2, -1),
    "phased_iswap": (1, -2),
}


def inverse_of(gate: Gate) -> Gate | None:
    """Inverts the gate under its modifiers, which it keeps; None where no single gate does that."""
    if gate.name in _RENAMED:
        return replace(gate, name=_RENAMED[gate.name])
    if gate.name in _PARAMETERS:
        places = _PARAMETERS[gate.name][: len(gate.params)]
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
