"""The table of fixed-width gates. A matrix has its first qubit as the most significant, and includes its phase."""

from __future__ import annotations

import cmath
import math
from collections.abc import Callable
from dataclasses import dataclass
from math import pi
from typing import Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray

Matrix: TypeAlias = NDArray[np.complex128]
Origin: TypeAlias = Literal["standard", "qiskit", "tket", "cirq"]


@dataclass(frozen=True)
class GateSpec:
    """`params` has a letter for each parameter: `a` is an angle, and `s` is Cirq's global shift, a plain number.

    `origin` is `standard` for the gates of OpenQASM's two include files, and otherwise the SDK that defines the gate.
    """

    name: str
    num_qubits: int
    params: str
    origin: Origin
    matrix: Callable[..., Matrix]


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


def _add(origin: Origin, name: str, matrix: Matrix | Callable[..., Matrix], params: str = "") -> None:
    build = matrix if callable(matrix) else lambda: matrix
    num_qubits = len(build(*[0.0] * len(params))).bit_length() - 1
    GATES[name] = GateSpec(name, num_qubits, params, origin, build)


_add("standard", "gphase", lambda theta: _array([[_cis(theta)]]), "a")
_add("standard", "id", ID)
_add("standard", "x", X)
_add("standard", "y", Y)
_add("standard", "z", Z)
_add("standard", "h", H)
_add("standard", "s", _array([[1, 0], [0, 1j]]))
_add("standard", "sdg", _array([[1, 0], [0, -1j]]))
_add("standard", "t", _p(pi / 4))
_add("standard", "tdg", _p(-pi / 4))
_add("standard", "sx", SX)
_add("standard", "sxdg", SX.conj())
_add("standard", "rx", _rx, "a")
_add("standard", "ry", _ry, "a")
_add("standard", "rz", _rz, "a")
_add("standard", "p", _p, "a")
_add("standard", "u", _u, "aaa")
_add("standard", "u1", _p, "a")
_add("standard", "u2", lambda phi, lam: _u(pi / 2, phi, lam), "aa")
_add("standard", "u3", _u, "aaa")
_add("standard", "cx", controlled(X))
_add("standard", "cy", controlled(Y))
_add("standard", "cz", controlled(Z))
_add("standard", "ch", controlled(H))
_add("standard", "csx", controlled(SX))
_add("standard", "swap", SWAP)
_add("standard", "crx", lambda theta: controlled(_rx(theta)), "a")
_add("standard", "cry", lambda theta: controlled(_ry(theta)), "a")
_add("standard", "crz", lambda theta: controlled(_rz(theta)), "a")
_add("standard", "cp", lambda lam: controlled(_p(lam)), "a")
_add("standard", "cu1", lambda lam: controlled(_p(lam)), "a")
_add("standard", "cu3", lambda *angles: controlled(_u(*angles)), "aaa")
_add("standard", "cu", lambda theta, phi, lam, gamma: controlled(_cis(gamma) * _u(theta, phi, lam)), "aaaa")
_add("standard", "rxx", _rxx, "a")
_add("standard", "rzz", _rzz, "a")
_add("standard", "ccx", controlled(X, 2))
_add("standard", "cswap", controlled(SWAP))
_add("standard", "rccx", _blocks(ID, ID, Z, Y))
_add("standard", "c3x", controlled(X, 3))
_add("standard", "c3sx", controlled(SX, 3))
_add("standard", "rc3x", _blocks(*[ID] * 6, 1j * Z, 1j * Y))
_add("standard", "c4x", controlled(X, 4))

_add("qiskit", "r", _r, "aa")  # TKET's PhasedX
_add("qiskit", "cs", controlled(_p(pi / 2)))
_add("qiskit", "csdg", controlled(_p(-pi / 2)))
_add("qiskit", "iswap", _exchange(-pi))
_add("qiskit", "dcx", SWAP @ controlled(X) @ SWAP @ controlled(X))
_add("qiskit", "ecr", (_kron(X, ID) - _kron(Y, X)) / math.sqrt(2))
_add("qiskit", "ryy", _ryy, "a")
_add("qiskit", "rzx", rotation(_kron(Z, X)), "a")
_add("qiskit", "xx_plus_yy", lambda theta, beta: _exchange(theta, -beta), "aa")
_add("qiskit", "xx_minus_yy", _xx_minus_yy, "aa")
_add("qiskit", "ccz", controlled(Z, 2))

# TKET counts in half-turns: its parameter is the angle here divided by π.
_add("tket", "v", _rx(pi / 2))
_add("tket", "vdg", _rx(-pi / 2))
_add("tket", "tk1", lambda alpha, beta, gamma: _rz(alpha) @ _rx(beta) @ _rz(gamma), "aaa")
_add("tket", "gpi", _gpi, "a")
_add("tket", "gpi2", lambda phi: _r(pi / 2, phi), "a")
_add("tket", "cv", controlled(_rx(pi / 2)))
_add("tket", "cvdg", controlled(_rx(-pi / 2)))
_add("tket", "csxdg", controlled(SX.conj()))
_add("tket", "zzmax", _rzz(pi / 2))
_add("tket", "tk2", lambda alpha, beta, gamma: _rxx(alpha) @ _ryy(beta) @ _rzz(gamma), "aaa")
_add("tket", "eswap", rotation(SWAP), "a")
_add("tket", "aams", lambda theta, first, second: rotation(_kron(_gpi(first), _gpi(second)))(theta), "aaa")
_add("tket", "phased_iswap", lambda phase, theta: _exchange(-theta, -2 * phase), "aa")  # Cirq's PhasedISwapPowGate
_add("tket", "fsim", _fsim, "aa")  # Cirq's FSimGate
_add("tket", "sycamore", _fsim(pi / 2, pi / 6))
_add("tket", "bridge", _blocks(ID, ID, X, X))
_add("tket", "xxphase3", _xxphase3, "a")

# Cirq's exponent is the angle here divided by π.
_add("cirq", "xpow", _power(X), "as")
_add("cirq", "ypow", _power(Y), "as")
_add("cirq", "zpow", _power(Z), "as")
_add("cirq", "hpow", _power(H), "as")
_add("cirq", "phased_xpow", lambda theta, phi, shift: _cis(theta * (shift + 0.5)) * _r(theta, phi), "aas")
_add("cirq", "phased_xz", lambda x, z, axis: _cis(x / 2) * _p(z) @ _r(x, axis), "aaa")
_add("cirq", "cxpow", _power(controlled(X)), "as")
_add("cirq", "czpow", _power(controlled(Z)), "as")
_add("cirq", "swappow", _power(SWAP), "as")
_add("cirq", "iswappow", lambda theta, shift: _cis(theta * shift) * _exchange(-theta), "as")  # TKET's ISWAP
_add("cirq", "xxpow", _power(XX), "as")
_add("cirq", "yypow", _power(YY), "as")
_add("cirq", "zzpow", _power(ZZ), "as")
_add("cirq", "phased_fsim", _phased_fsim, "aaaaa")
_add("cirq", "ccxpow", _power(controlled(X, 2)), "as")
_add("cirq", "cczpow", _power(controlled(Z, 2)), "as")
