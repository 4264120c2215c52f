"""The ways to write each gate and library object in PennyLane, the plainest first.

Each is exact, phase included. Many of PennyLane's own gates are reached as a part of another gate's spelling.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from math import pi, sqrt
from typing import Any, TypeAlias

import numpy as np

from qfuzz.program.expressions import format_radians
from qfuzz.program.library import MULTI_CONTROLLED, square
from qfuzz.targets.pennylane.names import CLASSES


@dataclass(frozen=True)
class Site:
    """Where a gate stands. `work` gives the keywords that lend work wires to a controlled operation, if any."""

    wires: list[Any]
    angles: Sequence[float]
    data: Mapping[str, Any]
    work: str = ""

    def op(self, kind: str, *angles: float, on: Sequence[int] | None = None) -> str:
        wires = self.wires if on is None else [self.wires[place] for place in on]
        return f"qml.{kind}({', '.join([*map(format_radians, angles), repr(wires[0] if len(wires) == 1 else wires)])})"

    def turn(self, kind: str, angle: float, place: int) -> list[str]:
        return [self.op(kind, angle, on=[place])] if angle else []

    def template(self, kind: str, *arguments: object) -> str:
        return f"qml.{kind}({''.join(f'{argument}, ' for argument in arguments)}wires={self.wires})"

    @property
    def angle(self) -> str:
        return format_radians(self.angles[0])


# Gives the operations in the order in which they act, or None where it does not suit the gate.
Spelling: TypeAlias = Callable[[Site], str | list[str] | None]


def controlled(op: str, wires: Sequence[Any], values: Sequence[int], work: str = "") -> str:
    given = "" if all(values) else f", control_values={list(values)}"
    return f"qml.ctrl({op}, {wires[0] if len(wires) == 1 else list(wires)!r}{given}{work})"


def product(ops: Sequence[str]) -> str:
    return ops[0] if len(ops) == 1 else f"qml.prod({', '.join(reversed(ops))})" if ops else "qml.Identity()"


def _array(values: Any) -> str:
    array = np.asarray(values)
    return f"np.array({(array if np.imag(array).any() else np.real(array)).tolist()})"


def _phase(angle: float) -> list[str]:
    return [f"qml.GlobalPhase({format_radians(-angle)})"] if angle else []


def _plain(kind: str) -> Spelling:
    return lambda at: at.op(kind, *at.angles)


def _adjoint(kind: str) -> tuple[Spelling, ...]:
    return lambda at: f"qml.adjoint({at.op(kind)})", lambda at: f"qml.pow({at.op(kind)}, -1)"


def _under_controls(kind: str) -> Spelling:
    def spell(at: Site) -> str:
        values = at.data.get("values", [1] * (len(at.wires) - 1))
        return controlled(at.op(kind, *at.angles, on=[-1]), at.wires[:-1], values, at.work)

    return spell


def _multi_controlled_x(at: Site) -> str | None:
    values = list(at.data.get("values", ()))
    return f"qml.MultiControlledX({at.wires}{'' if all(values) else f', control_values={values}'}{at.work})"


def _word(letters: str, wires: Sequence[Any]) -> str:
    return " @ ".join(f"qml.{letter}({wire!r})" for letter, wire in zip(letters, wires, strict=True))


def _rotations(word: str = "") -> tuple[Spelling, ...]:
    def letters(at: Site) -> str:
        return word or at.data["letters"]

    return (
        lambda at: at.template("PauliRot", at.angle, repr(letters(at))),
        lambda at: at.template("MultiRZ", at.angle) if set(letters(at)) == {"Z"} else None,
        lambda at: f"qml.evolve({_word(letters(at), at.wires)}, {format_radians(at.angles[0] / 2)})",
        lambda at: f"qml.exp({_word(letters(at), at.wires)}, {-0.5j * at.angles[0]!r})",
    )


def _euler(at: Site, last: float, middle: float, first: float) -> str:
    """Turns about Z, X and Z."""
    return at.op("Rot", first + pi / 2, middle, last - pi / 2)


def _rot(at: Site) -> list[str]:
    theta, phi, lam = at.angles
    phase = at.turn("PhaseShift", (phi + lam) / 2, 0) if len(at.wires) > 1 else _phase((phi + lam) / 2)
    return [at.op("CRot" if len(at.wires) > 1 else "Rot", lam, theta, phi), *phase]


def _exchange(kind: str, sign: int, offset: float) -> Spelling:
    def spell(at: Site) -> list[str]:
        theta, beta = at.angles[0], at.angles[1] + offset
        return [*at.turn("RZ", beta, 0), at.op(kind, sign * theta), *at.turn("RZ", -beta, 0)]

    return spell


def _iswap_power(kind: str, unit: float) -> Spelling:
    def spell(at: Site) -> list[str] | None:
        count = at.angles[0] / unit
        power = at.op(kind) if count == 1 else f"qml.pow({at.op(kind)}, {count:.0f})"
        return [power, *_phase(at.angles[0] * at.angles[1])] if count % 1 == 0 and abs(count) <= 16 else None

    return spell


def _corner_phase(state: str) -> Spelling:
    """The phase of |11>, from that of another basis state."""

    def spell(at: Site) -> list[str]:
        (angle,), places = at.angles, {"00": (0, 1), "01": (1,), "10": (0,)}[state]
        corner = (
            [at.op("CPhaseShift00", angle), *_phase(-angle)]
            if state == "00"
            else [at.op(f"CPhaseShift{state}", -angle)]
        )
        return corner + [op for place in places for op in at.turn("PhaseShift", angle, place)]

    return spell


def _hamiltonian(at: Site) -> str:
    weights, words = ([term[1] for term in at.data["terms"]], [_word(term[0], at.wires) for term in at.data["terms"]])
    return f"qml.Hamiltonian({weights}, [{', '.join(words)}])"


def _select(at: Site, ops: Sequence[str]) -> str | None:
    return f"qml.Select([{', '.join(ops)}], {at.wires[:-1]})" if at.wires[1:] else None


def _preparations(amplitudes: Callable[[Site], Sequence[complex]]) -> tuple[Spelling, ...]:
    def basis_state(at: Site) -> str | None:
        (index, *others), width = np.flatnonzero(amplitudes(at)), len(at.wires)
        return None if others else at.template("BasisState", _array(list(map(int, f"{index:0{width}b}"))))

    def by(kind: str) -> Spelling:
        return lambda at: at.template(kind, _array(amplitudes(at)))

    kinds = "StatePrep", "AmplitudeEmbedding", "MottonenStatePreparation", "MultiplexerStatePreparation"
    return *map(by, kinds), basis_state


def _even_amplitudes(at: Site) -> list[complex]:
    return [(index < at.data["count"]) / sqrt(at.data["count"]) for index in range(1 << len(at.wires))]


def _adder(at: Site) -> str:
    """PennyLane's numbers have their most significant wire first."""
    size = len(at.wires) // 2
    addend, total = at.wires[:size][::-1], at.wires[size:][::-1]
    return f"qml.SemiAdder({addend}, {total}, {[f'work{number}' for number in range(len(total) - 1)]})"


def _multiplier(at: Site) -> str:
    size = len(at.wires) // 4
    first, second, result = at.wires[:size], at.wires[size : 2 * size], at.wires[2 * size :]
    return f"qml.OutMultiplier({first[::-1]}, {second[::-1]}, {result[::-1]})"


def _mcmt(at: Site) -> str | None:
    count, kind = len(at.data["values"]), CLASSES.get(at.data["gate"])
    targets = [at.op(kind, on=[place]) for place in range(count, len(at.wires))] if kind else []
    return controlled(product(targets), at.wires[:count], at.data["values"], at.work) if kind else None


_FURTHER: dict[str, tuple[Spelling, ...]] = {
    "gphase": (lambda at: f"qml.GlobalPhase({format_radians(-at.angles[0])})",),
    "id": (_plain("Identity"),),
    "sdg": _adjoint("S"),
    "tdg": _adjoint("T"),
    "sxdg": _adjoint("SX"),
    "rx": _rotations("X"),
    "ry": (*_rotations("Y"), lambda at: at.op("Rot", 0, *at.angles, 0)),
    "rz": (*_rotations("Z"), lambda at: at.template("PCPhase", format_radians(-at.angles[0] / 2), 1)),
    "u": (_rot, _plain("U3")),
    "u3": (_rot,),
    "r": (lambda at: _euler(at, at.angles[1], at.angles[0], -at.angles[1]),),
    "tk1": (lambda at: _euler(at, *at.angles),),
    "cx": (_multi_controlled_x, _under_controls("X")),
    "cz": (_under_controls("Z"),),
    "cs": (_under_controls("S"),),
    "csx": (_under_controls("SX"),),
    "cp": tuple(map(_corner_phase, ("00", "01", "10"))),
    "cu1": (_under_controls("U1"),),
    "cu3": (_rot, _under_controls("U3")),
    "iswap": (lambda at: f"qml.pow({at.op('SISWAP')}, 2)", lambda at: at.op("PSWAP", pi / 2)),
    "iswappow": (
        _iswap_power("SISWAP", pi / 2),
        _iswap_power("ISWAP", pi),
        lambda at: [at.op("IsingXY", at.angles[0]), *_phase(at.angles[0] * at.angles[1])],
    ),
    "swappow": (
        lambda at: [
            at.op("FermionicSWAP", at.angles[0]),
            at.op("ControlledPhaseShift", -at.angles[0]),
            *_phase(at.angles[0] * at.angles[1]),
        ],
    ),
    "xx_plus_yy": (_exchange("IsingXY", -1, 0), _exchange("SingleExcitation", 1, pi / 2)),
    "rxx": _rotations("XX"),
    "ryy": _rotations("YY"),
    "rzz": (*_rotations("ZZ"), lambda at: [at.op("PSWAP", *at.angles), at.op("SWAP"), *_phase(-at.angles[0] / 2)]),
    "rzx": _rotations("ZX"),
    "ccx": (_multi_controlled_x, _under_controls("X")),
    "c3x": (_multi_controlled_x, _under_controls("X")),
    "c4x": (_multi_controlled_x,),
    "c3sx": (_under_controls("SX"),),
    **{name: (_under_controls(CLASSES[base]),) for name, base in MULTI_CONTROLLED.items()},
    "mcx": (_multi_controlled_x, _under_controls("X")),
    "mcmt": (_mcmt,),
    "unitary": (lambda at: at.template("QubitUnitary", _array(square(at.data["matrix"]))),),
    "diagonal": (lambda at: at.template("DiagonalQubitUnitary", f"np.exp(1j * {_array(at.data['phases'])})"),),
    "permutation": (
        lambda at: at.template("Permute", [at.wires[place] for place in at.data["pattern"]]) if at.wires[1:] else None,
    ),
    "pauli": (lambda at: f"({_word(at.data['letters'], at.wires)})",),
    "pauli_rotation": _rotations(),
    "pauli_evolution": (
        lambda at: f"qml.CommutingEvolution({_hamiltonian(at)}, {at.angle})",
        lambda at: f"qml.ApproxTimeEvolution({_hamiltonian(at)}, {at.angle}, 2)",
        lambda at: f"qml.evolve({_hamiltonian(at)}, {at.angle})",
        lambda at: f"qml.TrotterProduct({_hamiltonian(at)}, -({at.angle}), order=2)" if at.data["terms"][1:] else None,
    ),
    "state_preparation": _preparations(lambda at: at.data["amplitudes"]),
    "uniform_superposition": _preparations(_even_amplitudes),
    "multiplexor": (
        lambda at: _select(
            at, [f"qml.QubitUnitary({_array(square(one))}, {at.wires[-1]!r})" for one in at.data["matrices"]]
        ),
    ),
    "multiplexed_rotation": (
        lambda at: (
            f"qml.SelectPauliRot({_array(at.data['angles'])}, {at.wires[:-1]}, {at.wires[-1]!r}, "
            f"{at.data['axis'].upper()!r})"
        ),
        lambda at: _select(at, [at.op(CLASSES["r" + at.data["axis"]], one, on=[-1]) for one in at.data["angles"]]),
    ),
    "bit_oracle": (lambda at: _select(at, [at.op("X" if entry else "I", on=[-1]) for entry in at.data["table"]]),),
    "phase_oracle": (
        lambda at: [at.template("FlipSign", index) for index, entry in enumerate(at.data["table"]) if entry] or None,
    ),
    "qft": (lambda at: at.template("QFT"),),
    "modular_adder": (_adder,),
    "half_adder": (_adder,),
    "multiplier": (_multiplier,),
    "comparator": (
        lambda at: (
            f"qml.IntegerComparator({at.data['value']!r}, geq={at.data['geq']!r}, "
            f"wires={at.wires[-2::-1] + at.wires[-1:]})"
        ),
    ),
}
SPELLINGS = _FURTHER | {name: (_plain(kind), *_FURTHER.get(name, ())) for name, kind in CLASSES.items()}
