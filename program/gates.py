"""The table of fixed-width gates. A matrix has its first qubit as the most significant, and includes its phase."""

from __future__ import annotations

import cmath
import functools
import math
from collections.abc import Callable
from dataclasses import dataclass
from math import pi
from typing import Any, Literal, TypeAlias, get_args

import numpy as np
from numpy.typing import NDArray

Matrix: TypeAlias = NDArray[np.complex128]
Origin: TypeAlias = Literal["standard", "qiskit", "tket", "cirq"]
# An inverse is another gate's name, or the same gate with its parameters rearranged: a tuple gives their places,
# counting from 1, and a minus sign negates.
InverseRule: TypeAlias = str | tuple[int, ...] | None
ITSELF = (1, 2, 3)
NEGATED = (-1, 2, 3)


@dataclass(frozen=True)
class GateSpec:
    """`params` has a letter for each parameter: `a` is an angle, and `s` is Cirq's global shift, a plain number.

    `origin` is `standard` for the gates of OpenQASM's two include files, and otherwise the SDK that defines the gate.
    `clifford` marks the Clifford gates without parameters. `recipe` is the gate in terms of simpler ones, phase
    included, as OpenQASM 3 on the qubits a, b, c, … with the parameters p0, p1, … Only gphase, ry and x have none.
    `p` and `u1` are each other's, as every importer knows `u1`.
    """

    name: str
    num_qubits: int
    params: str
    origin: Origin
    matrix: Callable[..., Matrix]
    inverse: InverseRule = None
    clifford: bool = False
    recipe: str | None = None


def _array(rows: object) -> Matrix:
    return np.array(rows, dtype=np.complex128)


def _cis(angle: float) -> complex:
    return cmath.exp(1j * angle)


def controlled(matrix: Matrix, controls: int = 1) -> Matrix:
    size = len(matrix)
    result = np.eye(size << controls, dtype=np.complex128)
    result[-size:, -size:] = matrix
    return result


def _blocks(*blocks: Matrix) -> Matrix:
    result = np.zeros((2 * len(blocks), 2 * len(blocks)), dtype=np.complex128)
    for index, block in enumerate(blocks):
        result[2 * index : 2 * index + 2, 2 * index : 2 * index + 2] = block
    return result


def _kron(*factors: Matrix) -> Matrix:
    result = _array([[1]])
    for factor in factors:
        result = _array(np.kron(result, factor))
    return result


ID, X, Y, Z = _array([[1, 0], [0, 1]]), _array([[0, 1], [1, 0]]), _array([[0, -1j], [1j, 0]]), _array([[1, 0], [0, -1]])
H = _array([[1, 1], [1, -1]]) / math.sqrt(2)
SX = _array([[1 + 1j, 1 - 1j], [1 - 1j, 1 + 1j]]) / 2
SWAP = _array([[1, 0, 0, 0], [0, 0, 1, 0], [0, 1, 0, 0], [0, 0, 0, 1]])
XX, YY, ZZ = _kron(X, X), _kron(Y, Y), _kron(Z, Z)
_PAULIS = {"I": ID, "X": X, "Y": Y, "Z": Z}


def pauli_matrix(letters: str) -> Matrix:
    return _kron(*(_PAULIS[letter] for letter in letters))


def rotation(involution: Matrix) -> Callable[[float], Matrix]:
    """exp(-i θ P / 2) for a matrix P that squares to one."""
    identity, turned = np.eye(len(involution), dtype=np.complex128), -1j * involution
    return lambda theta: math.cos(theta / 2) * identity + math.sin(theta / 2) * turned


def _power(involution: Matrix) -> Callable[[float, float], Matrix]:
    """Cirq's `P ** (θ / π)` with a global shift."""
    rotate = rotation(involution)
    return lambda theta, shift: _cis(theta * (shift + 0.5)) * rotate(theta)


def _u(theta: float, phi: float, lam: float) -> Matrix:
    cos, sin = math.cos(theta / 2), math.sin(theta / 2)
    return _array([[cos, -_cis(lam) * sin], [_cis(phi) * sin, _cis(phi + lam) * cos]])


def _p(lam: float) -> Matrix:
    return _array([[1, 0], [0, _cis(lam)]])


def _rz(theta: float) -> Matrix:
    return _array([[_cis(-theta / 2), 0], [0, _cis(theta / 2)]])


def _r(theta: float, phi: float) -> Matrix:
    cos, sin = math.cos(theta / 2), math.sin(theta / 2)
    return _array([[cos, -1j * _cis(-phi) * sin], [-1j * _cis(phi) * sin, cos]])


def _exchange(theta: float, phase: float = 0.0) -> Matrix:
    """Turns |01> towards -i e^(i phase) |10> by the angle θ / 2."""
    result = np.eye(4, dtype=np.complex128)
    result[1:3, 1:3] = _r(theta, phase)
    return result


def _xx_minus_yy(theta: float, beta: float) -> Matrix:
    result = np.eye(4, dtype=np.complex128)
    result[::3, ::3] = _r(theta, beta)
    return result


def _fsim(theta: float, phi: float) -> Matrix:
    return _exchange(2 * theta) @ controlled(_p(-phi))


def _phased_fsim(theta: float, zeta: float, chi: float, gamma: float, phi: float) -> Matrix:
    cos, sin = math.cos(theta), -1j * math.sin(theta)
    result = np.diag(_array([1, 0, 0, _cis(-2 * gamma - phi)]))
    result[1:3, 1:3] = _cis(-gamma) * _array(
        [[_cis(-zeta) * cos, _cis(chi) * sin], [_cis(-chi) * sin, _cis(zeta) * cos]]
    )
    return result


def _gpi(phi: float) -> Matrix:
    return _array([[0, _cis(-phi)], [_cis(phi), 0]])


def _xxphase3(theta: float) -> Matrix:
    first, second, third = (rotation(pauli_matrix(letters))(theta) for letters in ("XXI", "XIX", "IXX"))
    return first @ second @ third


_rx, _ry, _rxx, _ryy, _rzz = map(rotation, (X, Y, XX, YY, ZZ))

GATES: dict[str, GateSpec] = {}


def _add(origin: Origin, name: str, matrix: Matrix | Callable[..., Matrix], params: str = "", **facts: Any) -> None:
    build = matrix if callable(matrix) else lambda: matrix
    num_qubits = len(build(*[0.0] * len(params))).bit_length() - 1
    GATES[name] = GateSpec(name, num_qubits, params, origin, build, **facts)


def clifford_gates(origin: Origin) -> tuple[str, ...]:
    return tuple(name for name, spec in GATES.items() if spec.clifford and spec.origin == origin)


_standard, _qiskit, _tket, _cirq = (functools.partial(_add, origin) for origin in get_args(Origin))

_standard("gphase", lambda theta: _array([[_cis(theta)]]), "a", inverse=NEGATED)
_standard("id", ID, inverse=ITSELF, clifford=True, recipe="")
_standard("x", X, inverse=ITSELF, clifford=True)
_standard("y", Y, inverse=ITSELF, clifford=True, recipe="sdg a; x a; s a;")
_standard("z", Z, inverse=ITSELF, clifford=True, recipe="p(pi) a;")
_standard("h", H, inverse=ITSELF, clifford=True, recipe="z a; ry(pi/2) a;")
_standard("s", _array([[1, 0], [0, 1j]]), inverse="sdg", clifford=True, recipe="p(pi/2) a;")
_standard("sdg", _array([[1, 0], [0, -1j]]), inverse="s", clifford=True, recipe="p(-pi/2) a;")
_standard("t", _p(pi / 4), inverse="tdg", recipe="p(pi/4) a;")
_standard("tdg", _p(-pi / 4), inverse="t", recipe="p(-pi/4) a;")
_standard("sx", SX, inverse="sxdg", clifford=True, recipe="h a; s a; h a;")
_standard("sxdg", SX.conj(), inverse="sx", clifford=True, recipe="h a; sdg a; h a;")
_standard("rx", _rx, "a", inverse=NEGATED, recipe="s a; ry(p0) a; sdg a;")
_standard("ry", _ry, "a", inverse=NEGATED)
_standard("rz", _rz, "a", inverse=NEGATED, recipe="gphase(-p0/2); p(p0) a;")
_standard("p", _p, "a", inverse=NEGATED, recipe="u1(p0) a;")
_standard("u", _u, "aaa", inverse=(-1, -3, -2), recipe="p(p2) a; ry(p0) a; p(p1) a;")
_standard("u1", _p, "a", inverse=NEGATED, recipe="p(p0) a;")
_standard("u2", lambda phi, lam: _u(pi / 2, phi, lam), "aa", recipe="p(p1) a; ry(pi/2) a; p(p0) a;")
_standard("u3", _u, "aaa", inverse=(-1, -3, -2), recipe="p(p2) a; ry(p0) a; p(p1) a;")
_standard("cx", controlled(X), inverse=ITSELF, clifford=True, recipe="ctrl @ x a, b;")
_standard("cy", controlled(Y), inverse=ITSELF, clifford=True, recipe="sdg b; cx a, b; s b;")
_standard("cz", controlled(Z), inverse=ITSELF, clifford=True, recipe="ctrl @ z a, b;")
_standard("ch", controlled(H), inverse=ITSELF, recipe="ry(-pi/4) b; cz a, b; ry(pi/4) b;")
_standard("csx", controlled(SX), inverse="csxdg", recipe="h b; cp(pi/2) a, b; h b;")
_standard("swap", SWAP, inverse=ITSELF, clifford=True, recipe="cx a, b; cx b, a; cx a, b;")
_standard("crx", lambda theta: controlled(_rx(theta)), "a", inverse=NEGATED, recipe="h b; crz(p0) a, b; h b;")
_standard(
    "cry",
    lambda theta: controlled(_ry(theta)),
    "a",
    inverse=NEGATED,
    recipe="ry(p0/2) b; cx a, b; ry(-p0/2) b; cx a, b;",
)
_standard(
    "crz",
    lambda theta: controlled(_rz(theta)),
    "a",
    inverse=NEGATED,
    recipe="rz(p0/2) b; cx a, b; rz(-p0/2) b; cx a, b;",
)
_standard("cp", lambda lam: controlled(_p(lam)), "a", inverse=NEGATED, recipe="ctrl @ p(p0) a, b;")
_standard("cu1", lambda lam: controlled(_p(lam)), "a", inverse=NEGATED, recipe="cp(p0) a, b;")
_standard(
    "cu3",
    lambda *angles: controlled(_u(*angles)),
    "aaa",
    inverse=(-1, -3, -2),
    recipe="cp(p2) a, b; cry(p0) a, b; cp(p1) a, b;",
)
_standard(
    "cu",
    lambda theta, phi, lam, gamma: controlled(_cis(gamma) * _u(theta, phi, lam)),
    "aaaa",
    inverse=(-1, -3, -2, -4),
    recipe="p(p3) a; cu3(p0, p1, p2) a, b;",
)
_standard("rxx", _rxx, "a", inverse=NEGATED, recipe="h a; h b; rzz(p0) a, b; h a; h b;")
_standard("rzz", _rzz, "a", inverse=NEGATED, recipe="cx a, b; rz(p0) b; cx a, b;")
_standard("ccx", controlled(X, 2), inverse=ITSELF, recipe="ctrl(2) @ x a, b, c;")
_standard("cswap", controlled(SWAP), inverse=ITSELF, recipe="cx c, b; ccx a, b, c; cx c, b;")
_standard("rccx", _blocks(ID, ID, Z, Y), inverse=ITSELF, recipe="cz a, c; ccx a, b, c; cp(pi/2) a, b;")
_standard("c3x", controlled(X, 3), inverse=ITSELF, recipe="ctrl(3) @ x a, b, c, d;")
_standard("c3sx", controlled(SX, 3), recipe="h d; ctrl(3) @ p(pi/2) a, b, c, d; h d;")
_standard(
    "rc3x",
    _blocks(*[ID] * 6, 1j * Z, 1j * Y),
    recipe="ctrl(2) @ z a, b, d; cp(pi/2) a, b; c3x a, b, c, d; ctrl(2) @ s a, b, c;",
)
_standard("c4x", controlled(X, 4), inverse=ITSELF, recipe="ctrl(4) @ x a, b, c, d, e;")

# `r` is TKET's PhasedX.
_qiskit("r", _r, "aa", inverse=NEGATED, recipe="rz(-p1) a; rx(p0) a; rz(p1) a;")
_qiskit("cs", controlled(_p(pi / 2)), inverse="csdg", recipe="cp(pi/2) a, b;")
_qiskit("csdg", controlled(_p(-pi / 2)), inverse="cs", recipe="cp(-pi/2) a, b;")
_qiskit("iswap", _exchange(-pi), clifford=True, recipe="s a; s b; cz a, b; swap a, b;")
_qiskit("dcx", SWAP @ controlled(X) @ SWAP @ controlled(X), clifford=True, recipe="cx a, b; cx b, a;")
_qiskit(
    "ecr", (_kron(X, ID) - _kron(Y, X)) / math.sqrt(2), inverse=ITSELF, clifford=True, recipe="rzx(pi/2) a, b; x a;"
)
_qiskit("ryy", _ryy, "a", inverse=NEGATED, recipe="sdg a; sdg b; rxx(p0) a, b; s a; s b;")
_qiskit("rzx", rotation(_kron(Z, X)), "a", inverse=NEGATED, recipe="h b; rzz(p0) a, b; h b;")
_qiskit(
    "xx_plus_yy",
    lambda theta, beta: _exchange(theta, -beta),
    "aa",
    inverse=NEGATED,
    recipe="rz(p1) a; rxx(p0/2) a, b; ryy(p0/2) a, b; rz(-p1) a;",
)
_qiskit(
    "xx_minus_yy", _xx_minus_yy, "aa", inverse=NEGATED, recipe="rz(-p1) a; rxx(p0/2) a, b; ryy(-p0/2) a, b; rz(p1) a;"
)
_qiskit("ccz", controlled(Z, 2), inverse=ITSELF, recipe="h c; ccx a, b, c; h c;")

# TKET counts in half-turns: its parameter is the angle here divided by π.
_tket("v", _rx(pi / 2), inverse="vdg", clifford=True, recipe="rx(pi/2) a;")
_tket("vdg", _rx(-pi / 2), inverse="v", clifford=True, recipe="rx(-pi/2) a;")
_tket(
    "tk1",
    lambda alpha, beta, gamma: _rz(alpha) @ _rx(beta) @ _rz(gamma),
    "aaa",
    inverse=(-3, -2, -1),
    recipe="rz(p2) a; rx(p1) a; rz(p0) a;",
)
_tket("gpi", _gpi, "a", inverse=ITSELF, recipe="rz(-p0) a; x a; rz(p0) a;")
_tket("gpi2", lambda phi: _r(pi / 2, phi), "a", recipe="r(pi/2, p0) a;")
_tket("cv", controlled(_rx(pi / 2)), inverse="cvdg", recipe="crx(pi/2) a, b;")
_tket("cvdg", controlled(_rx(-pi / 2)), inverse="cv", recipe="crx(-pi/2) a, b;")
_tket("csxdg", controlled(SX.conj()), inverse="csx", recipe="h b; cp(-pi/2) a, b; h b;")
_tket("zzmax", _rzz(pi / 2), clifford=True, recipe="rzz(pi/2) a, b;")
_tket(
    "tk2",
    lambda alpha, beta, gamma: _rxx(alpha) @ _ryy(beta) @ _rzz(gamma),
    "aaa",
    inverse=(-1, -2, -3),
    recipe="rxx(p0) a, b; ryy(p1) a, b; rzz(p2) a, b;",
)
_tket("eswap", rotation(SWAP), "a", inverse=NEGATED, recipe="gphase(-p0/4); tk2(p0/2, p0/2, p0/2) a, b;")
_tket(
    "aams",
    lambda theta, first, second: rotation(_kron(_gpi(first), _gpi(second)))(theta),
    "aaa",
    inverse=NEGATED,
    recipe="rz(-p1) a; rz(-p2) b; rxx(p0) a, b; rz(p1) a; rz(p2) b;",
)
# `phased_iswap` is Cirq's PhasedISwapPowGate.
_tket(
    "phased_iswap",
    lambda phase, theta: _exchange(-theta, -2 * phase),
    "aa",
    inverse=(1, -2),
    recipe="xx_plus_yy(-p1, 2*p0) a, b;",
)
# `fsim` is Cirq's FSimGate.
_tket("fsim", _fsim, "aa", inverse=(-1, -2), recipe="rxx(p0) a, b; ryy(p0) a, b; cp(-p1) a, b;")
_tket("sycamore", _fsim(pi / 2, pi / 6), recipe="fsim(pi/2, pi/6) a, b;")
_tket("bridge", _blocks(ID, ID, X, X), inverse=ITSELF, clifford=True, recipe="cx a, c;")
_tket("xxphase3", _xxphase3, "a", inverse=NEGATED, recipe="rxx(p0) a, b; rxx(p0) a, c; rxx(p0) b, c;")

# Cirq's exponent is the angle here divided by π.
_cirq("xpow", _power(X), "as", inverse=NEGATED, recipe="gphase(p0*(p1+0.5)); rx(p0) a;")
_cirq("ypow", _power(Y), "as", inverse=NEGATED, recipe="gphase(p0*(p1+0.5)); ry(p0) a;")
_cirq("zpow", _power(Z), "as", inverse=NEGATED, recipe="gphase(p0*p1); p(p0) a;")
_cirq("hpow", _power(H), "as", inverse=NEGATED, recipe="ry(-pi/4) a; zpow(p0, p1) a; ry(pi/4) a;")
_cirq(
    "phased_xpow",
    lambda theta, phi, shift: _cis(theta * (shift + 0.5)) * _r(theta, phi),
    "aas",
    inverse=NEGATED,
    recipe="gphase(p0*(p2+0.5)); r(p0, p1) a;",
)
_cirq(
    "phased_xz",
    lambda x, z, axis: _cis(x / 2) * _p(z) @ _r(x, axis),
    "aaa",
    recipe="gphase(p0/2); r(p0, p2) a; p(p1) a;",
)
_cirq("cxpow", _power(controlled(X)), "as", inverse=NEGATED, recipe="h b; czpow(p0, p1) a, b; h b;")
_cirq("czpow", _power(controlled(Z)), "as", inverse=NEGATED, recipe="gphase(p0*p1); cp(p0) a, b;")
_cirq("swappow", _power(SWAP), "as", inverse=NEGATED, recipe="cx b, a; cxpow(p0, p1) a, b; cx b, a;")
# `iswappow` is TKET's ISWAP.
_cirq(
    "iswappow",
    lambda theta, shift: _cis(theta * shift) * _exchange(-theta),
    "as",
    inverse=NEGATED,
    recipe="gphase(p0*p1); rxx(-p0/2) a, b; ryy(-p0/2) a, b;",
)
_cirq("xxpow", _power(XX), "as", inverse=NEGATED, recipe="gphase(p0*(p1+0.5)); rxx(p0) a, b;")
_cirq("yypow", _power(YY), "as", inverse=NEGATED, recipe="gphase(p0*(p1+0.5)); ryy(p0) a, b;")
_cirq("zzpow", _power(ZZ), "as", inverse=NEGATED, recipe="gphase(p0*(p1+0.5)); rzz(p0) a, b;")
_cirq(
    "phased_fsim",
    _phased_fsim,
    "aaaaa",
    recipe="p(-p3) a; p(-p3) b; rz((p1+p2)/2) a; rz(-(p1+p2)/2) b; fsim(p0, p4) a, b;rz((p1-p2)/2) a; rz((p2-p1)/2) b;",
)
_cirq("ccxpow", _power(controlled(X, 2)), "as", inverse=NEGATED, recipe="h c; cczpow(p0, p1) a, b, c; h c;")
_cirq("cczpow", _power(controlled(Z, 2)), "as", inverse=NEGATED, recipe="gphase(p0*p1); ctrl(2) @ p(p0) a, b, c;")
