"""Circuit identities that optimisers use. The sides of each are equal up to a global phase.

A gate is its name, its qubits as digits, and its angles: `a` and `b` are free, and a number counts eighths of a turn.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from math import pi

from qfuzz.program.expressions import arith
from qfuzz.program.form import Angle, Gate

_TABLE = """
    h 0; x 0; h 0 = z 0
    h 0; z 0; h 0 = x 0
    h 0; y 0; h 0 = y 0
    h 0; s 0; h 0 = sdg 0; h 0; sdg 0 = sx 0
    h 0; sdg 0; h 0 = s 0; h 0; s 0 = sxdg 0
    s 0; sx 0; s 0 = sx 0; s 0; sx 0 = h 0
    s 0; x 0; sdg 0 = y 0 = x 0; z 0
    t 0; t 0; t 0; t 0 = s 0; s 0 = z 0
    sx 0; sx 0 = sxdg 0; sxdg 0 = x 0
    x 0; t 0; x 0 = tdg 0
    x 0; rz 0 a; x 0 = y 0; p 0 a; y 0 = rz 0 -a
    z 0; rx 0 a; z 0 = rx 0 -a
    h 0; rz 0 a; h 0 = rx 0 a
    sx 0; rz 0 a; sxdg 0 = sdg 0; rx 0 a; s 0 = ry 0 a
    rz 0 -b; rx 0 a; rz 0 b = r 0 a b
    rz 0 a; ry 0 4; rz 0 b = u 0 4 b a
    rz 0 a; ry 0 2; rz 0 b = u2 0 b a
    h 1; cx 01; h 1 = cz 01 = cz 10
    h 0; h 1; cx 01; h 0; h 1 = cx 10
    sdg 1; cx 01; s 1 = cy 01
    cx 01; cx 10; cx 01 = cx 10; cx 01; cx 10 = swap 01
    cx 01; cx 10 = swap 01; cx 01 = dcx 01
    cx 01; x 0; cx 01 = x 0; x 1
    cx 01; z 1; cx 01 = z 0; z 1
    cz 01; x 0; cz 01 = x 0; z 1
    cx 01; s 1; cx 01 = s 0; s 1; cz 01
    cx 01; cz 01 = s 0; cy 01
    s 0; s 1; cz 01; swap 01 = iswap 01
    iswap 01; iswap 01 = z 0; z 1
    cs 01; cs 10 = cz 01 = cp 01 4
    csx 01; csx 01 = cx 01
    zzmax 01; zzmax 01 = z 0; z 1
    ecr 01 = rzx 01 1; x 0; rzx 01 -1
    cx 01; rz 1 a; cx 01 = cx 10; p 0 a; cx 10 = rzz 01 a
    cx 01; rx 0 a; cx 01 = h 0; h 1; rzz 01 a; h 0; h 1 = rxx 01 a
    cx 01; rx 0 a; rz 1 b; cx 01 = rxx 01 a; rzz 01 b
    rz 1 a; cx 01; rz 1 -a; cx 01 = crz 01 a; crz 01 a
    ry 1 a; cx 01; ry 1 -a; cx 01 = cry 01 a; cry 01 a
    x 0; crz 01 a; x 0; crz 01 a = rz 1 a
    swap 01; rz 0 a; swap 01 = rz 1 a
    rxx 01 2; ryy 01 2; rzz 01 2 = swap 01
    cx 01; cx 12; cx 01; cx 12 = cx 02 = bridge 012
    cx 01; cx 12; cx 01 = cx 02; cx 12
    cx 01; cz 12; cx 01 = cz 02; cz 12
    swap 01; cx 12; swap 01 = cx 02
    swap 01; swap 12; swap 01 = swap 02
    swap 01; swap 12 = swap 12; swap 02
    h 2; ccx 012; h 2 = ccz 012 = ccz 201
    cx 21; ccx 012; cx 21 = cswap 012
    x 0; ccx 012; x 0; ccx 102 = cx 12
    csx 12; cx 01; csxdg 12; cx 01; csx 02 = ccx 012
"""


@dataclass(frozen=True)
class Identity:
    text: str
    num_qubits: int

    def sides(self, qubits: tuple[int, ...], angles: Mapping[str, Angle]) -> list[list[Gate]]:
        return [[_gate(text, qubits, angles) for text in side.split(";")] for side in self.text.split("=")]


def _angle(text: str, angles: Mapping[str, Angle]) -> Angle:
    if text in angles:
        return angles[text]
    return arith("neg", angles[text[1:]]) if text[1:] in angles else int(text) * pi / 4


def _gate(text: str, qubits: tuple[int, ...], angles: Mapping[str, Angle]) -> Gate:
    name, places, *params = text.split()
    return Gate(name, tuple(qubits[int(place)] for place in places), tuple(_angle(param, angles) for param in params))


def _identity(line: str) -> Identity:
    places = "".join(gate.split()[1] for gate in line.replace("=", ";").split(";"))
    return Identity(line.strip(), 1 + int(max(places)))


IDENTITIES = tuple(map(_identity, _TABLE.strip().splitlines()))
