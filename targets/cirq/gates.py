"""How Cirq spells each gate and library object."""

from __future__ import annotations

import cmath
import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

import numpy as np

from qfuzz.program.expressions import arith, format_radians, is_symbolic, pi_multiple
from qfuzz.program.form import Angle, Arith, Control, Data, Gate, Symbol
from qfuzz.program.gates import GATES
from qfuzz.program.library import LIBRARY, MULTI_CONTROLLED, square
from qfuzz.targets.compiler import Declined

WIDEST_MATRIX_GATE = 6

_POWER_CLASSES = {
    "xpow": ("X", "XPowGate"),
    "ypow": ("Y", "YPowGate"),
    "zpow": ("Z", "ZPowGate"),
    "hpow": ("H", "HPowGate"),
    "cxpow": ("CNOT", "CXPowGate"),
    "czpow": ("CZ", "CZPowGate"),
    "swappow": ("SWAP", "SwapPowGate"),
    "iswappow": ("ISWAP", "ISwapPowGate"),
    "xxpow": ("XX", "XXPowGate"),
    "yypow": ("YY", "YYPowGate"),
    "zzpow": ("ZZ", "ZZPowGate"),
    "ccxpow": ("CCX", "CCXPowGate"),
    "cczpow": ("CCZ", "CCZPowGate"),
}


def _pauli(letter: str) -> tuple[str, ...]:
    return f"cirq.{letter}", f"cirq.{letter}PowGate()", f"cirq.{letter}", f"cirq.DensePauliString('{letter}')"


def _rotation(axis: str) -> tuple[str, ...]:
    plain = f"cirq.r{axis}({{r[0]}})"
    return plain, plain, f"cirq.{axis.upper()}PowGate(exponent={{t[0]}}, global_shift=-0.5)"


_PHASE = ("(cirq.Z ** {t[0]})", "cirq.ZPowGate(exponent={t[0]})")
_CONTROLLED_PHASE = ("(cirq.CZ ** {t[0]})", "cirq.cphase({r[0]})", "cirq.ControlledGate(cirq.Z ** {t[0]})")

# `r` holds the parameters as they are, and `t` holds them in half-turns.
SPELLINGS: dict[str, tuple[str, ...]] = {
    "id": ("cirq.I", "cirq.IdentityGate(1)", "(cirq.X ** 0)"),
    "x": _pauli("X"),
    "y": _pauli("Y"),
    "z": _pauli("Z"),
    "h": ("cirq.H", "cirq.HPowGate()"),
    "s": ("cirq.S", "(cirq.Z ** 0.5)"),
    "sdg": ("(cirq.S ** -1)", "(cirq.Z ** 1.5)"),
    "t": ("cirq.T",),
    "tdg": ("(cirq.T ** -1)",),
    "sx": ("(cirq.X ** 0.5)", "cirq.PhasedXPowGate(phase_exponent=0, exponent=0.5)"),
    "sxdg": ("(cirq.X ** -0.5)", "(cirq.X ** 1.5)"),
    "rx": _rotation("x"),
    "ry": _rotation("y"),
    "rz": _rotation("z"),
    "p": _PHASE,
    "u1": _PHASE,
    "cx": (
        "cirq.CNOT",
        "cirq.X.controlled()",
        "cirq.ControlledGate(cirq.X)",
        "cirq.PauliInteractionGate(cirq.Z, False, cirq.X, False)",
    ),
    "cy": ("cirq.Y.controlled()", "cirq.PauliInteractionGate(cirq.Z, False, cirq.Y, False)"),
    "cz": ("cirq.CZ", "cirq.Z.controlled()", "cirq.CZ", "cirq.ControlledGate(cirq.Z)"),
    "ch": ("cirq.H.controlled()",),
    "csx": ("(cirq.CNOT ** 0.5)", "cirq.ControlledGate(cirq.X ** 0.5)"),
    "csxdg": ("(cirq.CNOT ** -0.5)",),
    "cs": ("(cirq.CZ ** 0.5)", "cirq.S.controlled()"),
    "csdg": ("(cirq.CZ ** -0.5)",),
    "swap": ("cirq.SWAP", "cirq.SWAP", "cirq.QubitPermutationGate([1, 0])"),
    "iswap": ("cirq.ISWAP", "cirq.ISWAP", "cirq.FSimGate(-pi / 2, 0)"),
    "crx": ("cirq.rx({r[0]}).controlled()",),
    "cry": ("cirq.ry({r[0]}).controlled()",),
    "crz": ("cirq.rz({r[0]}).controlled()",),
    "cp": _CONTROLLED_PHASE,
    "cu1": _CONTROLLED_PHASE,
    "rxx": ("cirq.XXPowGate(exponent={t[0]}, global_shift=-0.5)", "cirq.ms({r[0]} / 2)"),
    "ryy": ("cirq.YYPowGate(exponent={t[0]}, global_shift=-0.5)",),
    "rzz": ("cirq.ZZPowGate(exponent={t[0]}, global_shift=-0.5)",),
    "ccx": ("cirq.CCX", "cirq.X.controlled(2)", "cirq.ControlledGate(cirq.CNOT)"),
    "ccz": ("cirq.CCZ", "cirq.CZ.controlled()", "cirq.ControlledGate(cirq.Z, 2)"),
    "cswap": ("cirq.CSWAP", "cirq.ControlledGate(cirq.SWAP)"),
    "c3x": ("cirq.X.controlled(3)", "cirq.CCX.controlled()"),
    "c3sx": ("(cirq.X ** 0.5).controlled(3)",),
    "c4x": ("cirq.X.controlled(4)",),
    "r": ("cirq.PhasedXPowGate(exponent={t[0]}, phase_exponent={t[1]}, global_shift=-0.5)",),
    "fsim": ("cirq.FSimGate({r[0]}, {r[1]})",),
    "sycamore": ("cirq.FSimGate(pi / 2, pi / 6)",),
    "phased_iswap": ("cirq.PhasedISwapPowGate(phase_exponent={t[0]}, exponent={t[1]})",),
    "phased_xpow": ("cirq.PhasedXPowGate(exponent={t[0]}, phase_exponent={t[1]}, global_shift={r[2]})",),
    "phased_xz": ("cirq.PhasedXZGate(x_exponent={t[0]}, z_exponent={t[1]}, axis_phase_exponent={t[2]})",),
    "phased_fsim": ("cirq.PhasedFSimGate({r[0]}, {r[1]}, {r[2]}, {r[3]}, {r[4]})",),
    **{name: (f"cirq.{cls}(exponent={{t[0]}}, global_shift={{r[1]}})",) for name, (_, cls) in _POWER_CLASSES.items()},
}
# Those for which `** n` is defined, in every spelling.
POWERABLE = frozenset(SPELLINGS) - {"phased_xz", "phased_fsim", "swap", "cswap"} | {"gphase", "unitary", "diagonal"}


def _u(qubit: int, theta: Angle, phi: Angle, lam: Angle) -> list[Gate]:
    return [Gate("p", (qubit,), (lam,)), Gate("ry", (qubit,), (theta,)), Gate("p", (qubit,), (phi,))]


def _cu(qubits: Sequence[int], *angles: Angle) -> list[Gate]:
    body = [Gate("c" + gate.name, tuple(qubits), gate.params) for gate in _u(0, *angles[:3])]
    return body + [Gate("p", (qubits[0],), (gamma,)) for gamma in angles[3:]]


def _evolution(gate: Gate) -> list[Gate]:
    return [
        Gate("pauli_rotation", gate.qubits, (arith("*", 2.0 * weight, gate.params[0]),), data=Data(letters=letters))
        for letters, weight in gate.data["terms"]
    ]


def without_identities(rotation: Gate) -> Gate:
    """A Pauli rotation on only the qubits that it turns, as Cirq's sparse strings have it."""
    letters = rotation.data["letters"]
    controls, operands = rotation.qubits[: -len(letters)], rotation.qubits[-len(letters) :]
    turned = tuple(qubit for qubit, letter in zip(operands, letters, strict=True) if letter != "I")
    if not turned:
        return Gate("gphase", controls, (arith("/", rotation.params[0], -2.0),), rotation.modifiers)
    return replace(rotation, qubits=controls + turned, data=Data(letters=letters.replace("I", "")))


# Gates that Cirq writes as several.
EXPANSIONS: dict[str, Callable[[Gate], list[Gate]]] = {
    "u": lambda gate: _u(gate.qubits[0], *gate.params),
    "u3": lambda gate: _u(gate.qubits[0], *gate.params),
    "u2": lambda gate: _u(gate.qubits[0], math.pi / 2, *gate.params),
    "cu3": lambda gate: _cu(gate.qubits, *gate.params),
    "cu": lambda gate: _cu(gate.qubits, *gate.params),
    "pauli_evolution": _evolution,
}

NATIVE_OBJECTS = frozenset(MULTI_CONTROLLED) | {
    "unitary",
    "diagonal",
    "permutation",
    "clifford",
    "pauli",
    "pauli_rotation",
    "nphasedx",
    "initialize",
    "uniform_superposition",
    "mcmt",
    "qft",
    "phase_gradient",
    "phase_oracle",
}
PROFILE_GATES = (
    frozenset(SPELLINGS)
    | frozenset(EXPANSIONS)
    | NATIVE_OBJECTS
    | {name for name, spec in GATES.items() if spec.origin == "standard"}
)


def complex_text(number: complex) -> str:
    number = complex(number)
    return repr(number.real) if not number.imag else repr(number).strip("()")


def _vector_text(entries: Sequence[complex]) -> str:
    return f"[{', '.join(map(complex_text, entries))}]"


def _matrix_gate(matrix: np.ndarray) -> str:
    return f"cirq.MatrixGate(np.array([{', '.join(map(_vector_text, matrix))}]))"


class GateWriter:
    """Writes gates, without modifiers or operands. `symbols` gives the variable that holds each symbol."""

    def __init__(self, names: frozenset[str], symbols: Mapping[str, str]) -> None:
        self._names, self._symbols = names, symbols

    def radians(self, angle: Angle) -> str:
        if isinstance(angle, Symbol):
            return self._symbols[angle.name]
        if not isinstance(angle, Arith):
            return format_radians(angle)
        args = [self.radians(arg) for arg in angle.args]
        if angle.op == "neg":
            return f"(-{args[0]})"
        if len(args) == 1:
            return f"sympy.{'Abs' if angle.op == 'abs' else angle.op}({args[0]})"
        left, right = (
            f"({text})" if not is_symbolic(arg) and (" " in text or text[0] == "-") else text
            for arg, text in zip(angle.args, args, strict=True)
        )
        return f"({left} {angle.op} {right})"

    def turns(self, angle: Angle) -> str:
        if isinstance(angle, Symbol | Arith):
            return f"({self.radians(angle)} / pi)"
        fraction = pi_multiple(angle)
        if fraction is None:
            return repr(angle / math.pi)
        if fraction.denominator == 1:
            return str(fraction.numerator)
        return (
            f"({fraction.numerator} / {fraction.denominator})"
            if fraction.denominator % 3 == 0
            else str(float(fraction))
        )

    def gate(self, gate: Gate) -> str:
        name, params = gate.name, gate.params
        if name == "gphase":
            return f"cirq.GlobalPhaseGate({self._phase_factor(params[0])})"
        if name in _POWER_CLASSES and params[1] == 0:
            return f"(cirq.{_POWER_CLASSES[name][0]} ** {self.turns(params[0])})"
        if name in SPELLINGS:
            spellings = SPELLINGS[name]
            radians, turns = list(map(self.radians, params)), list(map(self.turns, params))
            return spellings[gate.style % len(spellings)].format(r=radians, t=turns)
        if name in MULTI_CONTROLLED:
            base = self.gate(Gate(MULTI_CONTROLLED[name], (0,), params))
            return controlled(base, Control(gate.data["values"]), gate.style)
        if name in NATIVE_OBJECTS:
            return self._library_object(gate, len(gate.qubits))
        if any(map(is_symbolic, params)) or len(gate.qubits) > WIDEST_MATRIX_GATE:
            raise Declined(f"Cirq has no {name}")
        if name in GATES:
            return _matrix_gate(GATES[name].matrix(*params))
        if LIBRARY[name].zeroed(len(gate.qubits)):
            raise Declined(f"Cirq has no {name}")
        return _matrix_gate(LIBRARY[name].matrix(len(gate.qubits), gate.data, params))  # type: ignore[arg-type]

    def _phase_factor(self, angle: Angle) -> str:
        if isinstance(angle, Symbol | Arith):
            return f"sympy.exp(sympy.I * {self.radians(angle)})"
        for text, number in (("1", 1), ("-1", -1), ("1j", 1j), ("-1j", -1j)):
            if abs(cmath.exp(1j * angle) - number) < 1e-15:
                return text
        return f"np.exp(1j * {self.radians(angle)})"

    def _library_object(self, gate: Gate, width: int) -> str:
        data, style = gate.data, gate.style
        match gate.name:
            case "unitary":
                return _matrix_gate(square(data["matrix"]))
            case "diagonal" | "phase_oracle":
                phases = data["phases"] if gate.name == "diagonal" else [math.pi * entry for entry in data["table"]]
                sized = {2: "TwoQubit", 3: "ThreeQubit"}.get(width, "") if style % 2 else ""
                return f"cirq.{sized}DiagonalGate([{', '.join(map(self.radians, phases))}])"
            case "permutation":
                return f"cirq.QubitPermutationGate({[data['pattern'].index(source) for source in range(width)]})"
            case "clifford":
                line = f"cirq.LineQubit.range({width})"
                steps = (
                    f"{SPELLINGS[name][0]}({', '.join(f'cirq.q({qubit})' for qubit in qubits)})"
                    for name, qubits in data["gates"]
                )
                tableau = f"cirq.CliffordGate.from_op_list([{', '.join(steps)}], {line})"
                single = f"cirq.SingleQubitCliffordGate.from_clifford_tableau({tableau}.clifford_tableau)"
                return single if width == 1 and style % 2 else tableau
            case "pauli":
                return f"cirq.DensePauliString({data['letters']!r})"
            case "pauli_rotation":
                half = self.turns(arith("/", gate.params[0], 2.0))
                return (
                    f"cirq.PauliStringPhasorGate(cirq.DensePauliString({data['letters']!r}), "
                    f"exponent_neg={half}, exponent_pos={self.turns(arith('/', gate.params[0], -2.0))})"
                )
            case "nphasedx":
                return f"cirq.ParallelGate({self.gate(Gate('r', (0,), gate.params))}, {width})"
            case "initialize":
                return f"cirq.StatePreparationChannel(np.array({_vector_text(data['amplitudes'])}))"
            case "uniform_superposition":
                if "UniformSuperpositionGate" not in self._names:
                    raise Declined("this release has no UniformSuperpositionGate")
                return f"cirq.UniformSuperpositionGate({data['count']}, {width})"
            case "mcmt":
                copies = width - len(data["values"])
                targets = f"cirq.ParallelGate({self.gate(Gate(data['gate'], (0,)))}, {copies})"
                return controlled(targets, Control(data["values"]), style)
            case "qft":
                return f"cirq.QuantumFourierTransformGate({width})"
        return f"cirq.PhaseGradientGate(num_qubits={width}, exponent={self.turns(gate.params[0])})"


def controlled(gate: str, control: Control, style: int) -> str:
    values = list(control.values)
    if not values:
        return gate
    arguments = f"num_controls={len(values)}" if all(values) else f"control_values={values}"
    if style % 5 == 4:
        arguments = f"control_values=cirq.SumOfProducts([{values}])"
    return f"cirq.ControlledGate({gate}, {arguments})" if style % 2 else f"{gate}.controlled({arguments})"
