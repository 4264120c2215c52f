"""Qiskit's names for the gates of the gate table."""

from __future__ import annotations

from qfuzz.program.gates import GATES, clifford_gates

_IRREGULAR = {
    "gphase": "GlobalPhase",
    "id": "I",
    "p": "Phase",
    "cp": "CPhase",
    "sdg": "Sdg",
    "tdg": "Tdg",
    "sxdg": "SXdg",
    "csdg": "CSdg",
    "swap": "Swap",
    "cswap": "CSwap",
    "iswap": "iSwap",
    "xx_plus_yy": "XXPlusYY",
    "xx_minus_yy": "XXMinusYY",
}
CLASSES = {
    name: _IRREGULAR.get(name, name.upper()) + "Gate"
    for name, spec in GATES.items()
    if spec.origin in ("standard", "qiskit")
}
_NO_METHOD = {"gphase", "u1", "u2", "u3", "cu1", "cu3", "c3x", "c3sx", "c4x", "rc3x", "xx_plus_yy", "xx_minus_yy"}
METHODS = frozenset(CLASSES.keys() - _NO_METHOD)  # of QuantumCircuit
# Those that a basis may name, and that the equivalence library translates.
BASIC = frozenset(CLASSES.keys() - {"gphase", "c3x", "c3sx", "c4x", "rc3x"})
CLIFFORD = (*clifford_gates("standard"), "iswap", "ecr", "dcx")
CONTROL_FLOW = ("if_else", "switch_case", "for_loop", "while_loop")
JUMPS = ("break_loop", "continue_loop")
# The transpiler, like a basis and a Target, knows these operations by their names alone.
RESERVED = frozenset(
    {
        *BASIC,
        *CONTROL_FLOW,
        *JUMPS,
        "box",
        "c3sx",
        "rcccx",
        "global_phase",
        "measure",
        "reset",
        "barrier",
        "delay",
        "store",
        "unitary",
    }
)
