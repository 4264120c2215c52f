"""Cirq's gates, operations and channels, each with its meaning. They have `n` wires of `d` levels."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from qfuzz.targets.laws.inputs import (
    ANGLE,
    CHANCE,
    FLAG,
    SEED,
    Choice,
    Form,
    Indices,
    Integer,
    Letters,
    ListOf,
    OneOf,
    Real,
    Scope,
    Sized,
    Written,
    alike,
    among,
)


@dataclass(frozen=True)
class Parameter(Real):
    """Where the inputs are `symbolic`, Cirq gets a formula that has this value at t = 2."""

    def write(self, value: float, scope: Scope) -> Written:
        plain, meaning = super().write(value, scope)
        return f"(sympy.Symbol('t') + {value - 2!r})" if scope.known.get("symbolic") else plain, meaning


@dataclass(frozen=True)
class Wires(Indices):
    def write(self, value: list[int], scope: Scope) -> Written:
        levels = scope.known.get("d", 2)
        names = (f"cirq.q({wire})" if levels == 2 else f"cirq.LineQid({wire}, {levels})" for wire in value)
        return f"[{', '.join(names)}]", repr(value)


class Meant(Sized):
    """The meaning of another input, which Cirq gets too."""

    def write(self, value: Any, scope: Scope) -> Written:
        _, meaning = super().write(value, scope)
        return meaning, meaning


def on_qubits(*widths: int) -> Callable[[Mapping[str, Any]], bool]:
    return lambda known: known["d"] == 2 and known["n"] in widths


def dimension(known: Mapping[str, Any]) -> int:
    return int(known.get("d", 2) ** known["n"])


def some_of(forms: Mapping[str, Form], names: str) -> OneOf:
    return OneOf(**{name: forms[name] for name in names.split()})


WIDTH, LEVELS = Choice(1, 1, 2, 2, 3), Choice(2, 2, 2, 2, 2, 3)
LINE, QUBITS = "cirq.LineQid.range($n, dimension=$d)", "cirq.LineQubit.range($n)"
TURNS = Parameter(-4, 4, (0.0, 1.0, -1.0, 0.5, -0.5, 2.0, 0.25, 1.5, 3.0))
RADIANS = Parameter(ANGLE.low, ANGLE.high, ANGLE.special)
_SHIFT = Choice(0, 0, -0.5, 0.5, 0.25, 1, 0.1)
_ONE, _TWO, _THREE, _ANY = on_qubits(1), on_qubits(2), on_qubits(3), on_qubits(1, 2, 3)
_INVOLUTIONS = {
    **{f"{name}PowGate": (len(name), f"pauli_matrix('{name}')") for name in ("X", "Y", "Z", "XX", "YY", "ZZ")},
    **{f"{'C' * k}{p}PowGate": (k + 1, f"controlled_pauli('{p}', {k})") for k in (1, 2) for p in "XYZ"},
    "HPowGate": (1, "(pauli_matrix('X') + pauli_matrix('Z')) / 2**0.5"),
    "SwapPowGate": (2, "wire_permutation([1, 0]) + 0j"),
}
_CONSTANTS = {"X": "X", "Y": "Y", "Z": "Z", "H": "H", "CNOT": "CX", "CZ": "CZ", "SWAP": "Swap", "CCX": "CCX"}


def _powers() -> Iterator[tuple[str, Form]]:
    for name, (width, matrix) in _INVOLUTIONS.items():
        call = f"cirq.{name}(exponent=$t, global_shift=$s)"
        yield name, Form(call, f"turned({matrix}, $t, $s)", when=on_qubits(width), requires=name, t=TURNS, s=_SHIFT)
    for name, kind in _CONSTANTS.items():
        width, matrix = _INVOLUTIONS[f"{kind}PowGate"]
        yield name, Form(f"cirq.{name}", matrix, when=on_qubits(width), weight=0.5)
    for axis in "XYZ":
        meaning = f"evolution(pauli_matrix('{axis}'), $a / 2)"
        yield f"r{axis.lower()}", Form(f"cirq.r{axis.lower()}($a)", meaning, when=_ONE, weight=0.5, a=RADIANS)
    for axis, matrix in (("X", "np.roll(np.eye(3), 1, 0)"), ("Z", "np.diag(np.exp(2j * pi * np.arange(3) / 3))")):
        call, meaning = f"cirq.{axis}PowGate(exponent=$t, global_shift=$s, dimension=3)", f"turned({matrix}, $t, $s, 3)"
        yield (
            f"qutrit_{axis}",
            Form(call, meaning, when=lambda known: dimension(known) == 3, weight=2, t=TURNS, s=_SHIFT),
        )


def _diagonal(name: str, when: Callable[[Mapping[str, Any]], bool]) -> Form:
    return Form(f"cirq.{name}($a)", "np.diag(np.exp(1j * np.array($a)))", when=when, a=ListOf(RADIANS, dimension))


def _has_wires(known: Mapping[str, Any]) -> bool:
    return bool(known["n"])


# Cirq builds some gates wrongly: Pauli strings with identities, and parallel gates on qudits. Those have laws of
# their own, or each law here would be blamed for them.
_LEAVES = {
    "IdentityGate": Form("cirq.IdentityGate(qid_shape=($d,) * $n)", "np.eye($d ** $n)", weight=0.5),
    **dict(_powers()),
    "MatrixGate": Form(
        "cirq.MatrixGate(some_unitary($d ** $n, $seed), qid_shape=($d,) * $n, name=$label)",
        "some_unitary($d ** $n, $seed)",
        when=_has_wires,
        seed=SEED,
        label=Choice(None, "U"),
    ),
    "WaitGate": Form(
        "cirq.WaitGate(cirq.Duration(nanos=$t), qid_shape=($d,) * $n)",
        "np.eye($d ** $n)",
        when=_has_wires,
        weight=0.5,
        t=Parameter(0, 9),
    ),
    "GlobalPhaseGate": Form(
        "cirq.GlobalPhaseGate(1j ** $t)", "np.eye(1) * 1j ** $t", when=lambda known: not known["n"], weight=3, t=TURNS
    ),
    "PhasedXPowGate": Form(
        "cirq.PhasedXPowGate(exponent=$t, phase_exponent=$p, global_shift=$s)",
        "phased_x($t, $p, $s)",
        when=_ONE,
        t=TURNS,
        p=TURNS,
        s=_SHIFT,
    ),
    "PhasedXZGate": Form(
        "cirq.PhasedXZGate(x_exponent=$x, z_exponent=$z, axis_phase_exponent=$p)",
        "turned(pauli_matrix('Z'), $z) @ phased_x($x, $p)",
        when=_ONE,
        **alike("xzp", TURNS),
    ),
    "ISwapPowGate": Form(
        "cirq.ISwapPowGate(exponent=$t, global_shift=$s)",
        "phased_fsim(-$t * pi / 2) * 1j ** (2 * $t * $s)",
        when=_TWO,
        t=TURNS,
        s=_SHIFT,
    ),
    "PhasedISwapPowGate": Form(
        "cirq.PhasedISwapPowGate(exponent=$t, phase_exponent=$p, global_shift=$s)",
        "phased_fsim(-$t * pi / 2, chi=2 * pi * $p) * 1j ** (2 * $t * $s)",
        when=_TWO,
        t=TURNS,
        p=TURNS,
        s=_SHIFT,
    ),
    "riswap": Form("cirq.riswap($a)", "phased_fsim(-$a)", when=_TWO, weight=0.3, a=RADIANS),
    "givens": Form("cirq.givens($a)", "phased_fsim($a, chi=-pi / 2)", when=_TWO, weight=0.3, a=RADIANS),
    "cphase": Form("cirq.cphase($a)", "phased_fsim(0, phi=-$a)", when=_TWO, weight=0.3, a=RADIANS),
    "ms": Form("cirq.ms($a)", "evolution(pauli_matrix('XX'), $a)", when=_TWO, a=RADIANS),
    "FSimGate": Form("cirq.FSimGate($a, $b)", "phased_fsim($a, phi=$b)", when=_TWO, a=RADIANS, b=RADIANS),
    "PhasedFSimGate": Form("cirq.PhasedFSimGate(*$a)", "phased_fsim(*$a)", when=_TWO, a=ListOf(RADIANS, 1, 5)),
    "PauliInteractionGate": Form(
        "cirq.PauliInteractionGate(getattr(cirq, $p), $i, getattr(cirq, $r), $j, exponent=$t)",
        "turned(np.eye(4) - np.kron(*[np.eye(2) - (-1) ** i * pauli_matrix(p) for p, i in [($p, $i), ($r, $j)]]) / 2, "
        "$t)",
        when=_TWO,
        **alike("pr", Letters("ZXY", 1)),
        **alike("ij", Integer(0, 1)),
        t=TURNS,
    ),
    "CSwapGate": Form("cirq.CSWAP", "controlled_on(wire_permutation([1, 0]), [[1]], [2])", when=_THREE),
    "DiagonalGate": _diagonal("DiagonalGate", _ANY),
    "TwoQubitDiagonalGate": _diagonal("TwoQubitDiagonalGate", _TWO),
    "ThreeQubitDiagonalGate": _diagonal("ThreeQubitDiagonalGate", _THREE),
    "QubitPermutationGate": Form(
        "cirq.QubitPermutationGate($p)", "wire_permutation($p)", when=_ANY, p=Indices("n", "n")
    ),
    "QuantumFourierTransformGate": Form(
        "cirq.QuantumFourierTransformGate($n, without_reverse=$unreversed)",
        "wire_permutation(range($n)[:: -1 if $unreversed else 1]) @ fourier($n)",
        when=_ANY,
        unreversed=FLAG,
    ),
    "PhaseGradientGate": Form(
        "cirq.PhaseGradientGate(num_qubits=$n, exponent=$t)",
        "np.diag(np.exp(2j * pi * $t * np.arange(2 ** $n) / 2 ** $n))",
        when=_ANY,
        t=TURNS,
    ),
    "DensePauliString": Form(
        "cirq.DensePauliString($p, coefficient=$c)",
        "$c * pauli_matrix($p)",
        when=_ANY,
        p=Letters("XYZ", "n"),
        c=among(1, -1, 1j),
    ),
    "PauliStringPhasorGate": Form(
        "cirq.PauliStringPhasorGate(cirq.DensePauliString($p, coefficient=$c), exponent_neg=$t, exponent_pos=$u)",
        "turned($c * pauli_matrix($p), $t - $u) * 1j ** (2 * $u)",
        when=_ANY,
        p=Letters("XYZ", "n"),
        c=Choice(1, -1),
        t=TURNS,
        u=TURNS,
    ),
}
GATE = OneOf(**_LEAVES)
_DIGITS = ListOf(Integer(0, lambda known: known["d"] - 1), "k")
_UNDER_CONTROL: dict[str, Any] = {
    "k": Integer(1, lambda known: min(known["n"], 2)),
    "a": Sized(GATE, n=lambda at: at["n"] - at["k"]),
}
_CONTROL_VALUES = OneOf(
    default=Form("None", "[[1] * $k]"),
    product=Form("$v", "[$v]", v=_DIGITS),
    sums=Form("list(zip($v, $w))", "itertools.product(*zip($v, $w))", v=_DIGITS, w=_DIGITS),
    SumOfProducts=Form("cirq.SumOfProducts($v)", "$v", v=ListOf(_DIGITS, 1, 3)),
)
_CONTROLLED = "controlled_on($a, $v, [$d] * $k)"
GATE.grow(
    controlled=Form(
        "$a.controlled($k, $v, ($d,) * $k)", _CONTROLLED, when=_has_wires, **_UNDER_CONTROL, v=_CONTROL_VALUES
    ),
    ControlledGate=Form(
        "cirq.ControlledGate($a, $k, $v, ($d,) * $k)", _CONTROLLED, when=_has_wires, **_UNDER_CONTROL, v=_CONTROL_VALUES
    ),
    ParallelGate=Form("cirq.ParallelGate($a, $n)", "tensor(*[$a] * $n)", when=_ANY, weight=0.4, a=Sized(GATE, n=1)),
    inverse=Form("cirq.inverse($a)", "dagger($a)", weight=0.6, a=GATE),
)
# For the laws that are about something else.
COMMON_GATE = some_of(_LEAVES, "MatrixGate X H XPowGate ZPowGate CNOT CZPowGate SWAP ISwapPowGate CCX qutrit_X")

_PLACED: dict[str, Any] = {"k": Integer(1, "n"), "at": Wires("k", "n")}
OPERATION = OneOf(
    on=Form("$g.on(*$at)", "placed_on($g, $at, $n, $d)", weight=4, **_PLACED, g=Sized(GATE, n="k")),
    controlled_by=Form(
        "$g.on(*$at[1:]).controlled_by($at[0], control_values=[$v])",
        "placed_on(controlled_on($g, [[$v]], [$d]), $at, $n, $d)",
        **_PLACED,
        v=Choice(1, 0),
        g=Sized(GATE, n=lambda known: known["k"] - 1),
    ),
    ControlledOperation=Form(
        "cirq.ControlledOperation($at[:1], $g.on(*$at[1:]), [$v])",
        "placed_on(controlled_on($g, [[$v]], [$d]), $at, $n, $d)",
        **_PLACED,
        v=Choice(1, 0),
        g=Sized(GATE, n=lambda known: known["k"] - 1),
    ),
)
OPERATION.grow(
    with_tags=Form("$a.with_tags('tag')", "$a", weight=2, a=OPERATION),
    transform_qubits=Form(
        "$a.transform_qubits(lambda wire: $at[wire.x])", "placed_on($a, $at, $n, $d)", at=Wires("n", "n"), a=OPERATION
    ),
    CircuitOperation=Form(
        "cirq.CircuitOperation(cirq.FrozenCircuit($ops), repetitions=$r)",
        "np.linalg.matrix_power(in_turn($ops, $d ** $n), $r)",
        r=Choice(1, 2, -1, 0),
        ops=ListOf(OPERATION, 1, 2),
    ),
)


def _flip(name: str, letter: str) -> Form:
    return Form(f"cirq.{name}($p)", f"pauli_noise({{'{letter}': $p}})", when=_ONE, p=CHANCE)


_THIRD = Real(0, 0.33, (0.0, 0.25))
_CHANNELS = {
    "unitary": Form("$g", "[$g]", g=COMMON_GATE),
    "bit_flip": _flip("bit_flip", "X"),
    "phase_flip": _flip("phase_flip", "Z"),
    "amplitude_damp": Form("cirq.amplitude_damp($p)", "damping($p)", when=_ONE, p=CHANCE),
    "generalized_amplitude_damp": Form(
        "cirq.generalized_amplitude_damp($p, $gamma)", "damping($gamma, $p)", when=_ONE, p=CHANCE, gamma=CHANCE
    ),
    "phase_damp": Form(
        "cirq.phase_damp($p)", "[np.diag([1, (1 - $p) ** 0.5]), np.diag([0, $p ** 0.5])]", when=_ONE, p=CHANCE
    ),
    "depolarize": Form("cirq.depolarize($p, $n)", "depolarizing($p, $n)", when=on_qubits(1, 2), p=CHANCE),
    "asymmetric_depolarize": Form(
        "cirq.asymmetric_depolarize(*$p)", "pauli_noise(dict(zip('XYZ', $p)))", when=_ONE, p=ListOf(_THIRD, 1, 3)
    ),
    "error_probabilities": Form(
        "cirq.asymmetric_depolarize(error_probabilities={'X' + $x: $p, 'Z' + $y: $r})",
        "pauli_noise({'X' + $x: $p, 'Z' + $y: $r})",
        when=_ANY,
        **alike("xy", Letters("IXYZ", lambda known: known["n"] - 1)),
        **alike("pr", _THIRD),
    ),
    "ResetChannel": Form("cirq.ResetChannel($d)", "preparing(np.eye($d)[0])", when=lambda known: known["n"] == 1),
    "StatePreparationChannel": Form(
        "cirq.StatePreparationChannel(some_state(2 ** $n, $seed))",
        "preparing(some_state(2 ** $n, $seed))",
        when=_ANY,
        seed=SEED,
    ),
    "KrausChannel": Form(
        "cirq.KrausChannel($k, validate=True)", "$k", when=_ANY, k=Form("some_kraus(2 ** $n, 2, $seed)", seed=SEED)
    ),
    "MixedUnitaryChannel": Form(
        "cirq.MixedUnitaryChannel([($p, $a), (1 - $p, $b)], validate=True)",
        "weighted([($p, $a), (1 - $p, $b)])",
        when=_ANY,
        p=CHANCE,
        **alike("ab", Meant(COMMON_GATE)),
    ),
}
CHANNEL = OneOf(**_CHANNELS)
CHANNEL.grow(
    RandomGateChannel=Form(
        "$a.with_probability($p)",
        "weighted([(1 - $p, np.eye($d ** $n)), *(($p, one) for one in $a)])",
        p=Parameter(CHANCE.low, CHANCE.high, CHANCE.special),
        a=CHANNEL,
    ),
    from_channel=Form(
        "cirq.KrausChannel.from_channel($a)",
        "$a",
        when=lambda at: at["d"] == 2 and "symbolic" not in at,
        weight=0.3,
        a=CHANNEL,
    ),
)
COMMON_CHANNEL = some_of(_CHANNELS, "unitary bit_flip phase_flip amplitude_damp ResetChannel KrausChannel")
SIZES: dict[str, Any] = {"n": WIDTH, "d": LEVELS}
QUBIT_SIZES: dict[str, Any] = {"n": WIDTH, "d": Choice(2)}
