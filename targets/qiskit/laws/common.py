"""Inputs that several of Qiskit's subjects draw. `n` is always the number of qubits."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any

from qfuzz.targets.laws.inputs import ANGLE, Form, Indices, Input, Integer, Letters, ListOf, OneOf

# The class of each standard gate, with its numbers of qubits and angles.
STANDARD = {
    **dict.fromkeys(("H", "X", "Y", "Z", "I", "S", "Sdg", "SX", "SXdg", "T", "Tdg"), (1, 0)),
    **dict.fromkeys(("CX", "CY", "CZ", "CH", "CS", "CSdg", "CSX", "Swap", "iSwap", "DCX", "ECR"), (2, 0)),
    **dict.fromkeys(("RX", "RY", "RZ", "Phase", "U1"), (1, 1)),
    **dict.fromkeys(("CRX", "CRY", "CRZ", "CPhase", "CU1", "RXX", "RYY", "RZZ", "RZX"), (2, 1)),
    **{"R": (1, 2), "U2": (1, 2), "U": (1, 3), "U3": (1, 3), "CU3": (2, 3), "CU": (2, 4)},
    **{"XXPlusYY": (2, 2), "XXMinusYY": (2, 2), "CCX": (3, 0), "CCZ": (3, 0), "CSwap": (3, 0), "RCCX": (3, 0)},
}
CLIFFORD_GATES = ("H", "X", "Y", "Z", "I", "S", "Sdg", "SX", "SXdg", "CX", "CY", "CZ", "Swap", "iSwap", "DCX", "ECR")


def at_least(width: int) -> Callable[[Mapping[str, Any]], bool]:
    return lambda known: known["n"] >= width


def states(name: str, less: int = 0) -> Callable[[Mapping[str, Any]], int]:
    """The number of basis states of that many qubits."""
    return lambda known: 2 ** known[name] - less


def gate_call(name: str, angle: Input = ANGLE) -> tuple[str, dict[str, Any]]:
    """Its source without the closing bracket, and its angles."""
    angles = dict.fromkeys("wxyz"[: STANDARD[name][1]], angle)
    return f"{name}Gate({''.join(f'${key}, ' for key in angles)}", angles


def placed(*names: str, angle: Input = ANGLE) -> OneOf:
    """A gate with its qubits. The first must fit one qubit."""

    def form(name: str) -> Form:
        (call, angles), width = gate_call(name, angle), STANDARD[name][0]
        return Form(f"{call}), $on", when=at_least(width), on=Indices(width, "n"), **angles)

    return OneOf(**{f"{name}Gate": form(name) for name in names})


LABEL = Letters("IXYZ", "n")
ORDER = Indices("n", "n")
BASIS_STATE = Integer(0, states("n", 1))
SOME_QUBITS: dict[str, Any] = {"k": Integer(1, "n"), "on": Indices("k", "n")}
GATES = ListOf(placed(*STANDARD), 0, 4)
CLIFFORD_CIRCUIT = Form("circuit_of($n, $gates)", "product_of($n, $gates)", gates=ListOf(placed(*CLIFFORD_GATES), 0, 8))
CIRCUIT = Form("circuit_of($n, $gates)", "product_of($n, $gates)", gates=GATES)
