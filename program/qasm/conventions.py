"""Gates whose names mean something other than the gate table's row of that name."""

from __future__ import annotations

from qfuzz.program.form import Angle, Arith, Definition, Gate, Symbol

_THETA, _PHI, _LAMBDA = Symbol("theta"), Symbol("phi"), Symbol("lam")


def _with_phase(name: str, phase: Angle, *params: Symbol) -> Definition:
    body = Gate("gphase", (), (phase,)), Gate(name, (0,), params)
    return Definition(f"{name}_specified", 1, body, tuple(param.name for param in params))


_BALANCING = Arith("/", (Arith("+", (_PHI, _LAMBDA)), -2.0))

# The OpenQASM 3 specification gives these other global phases than Qiskit does.
SPECIFIED = {
    "U": _with_phase("u", Arith("/", (_THETA, 2.0)), _THETA, _PHI, _LAMBDA),
    "u2": _with_phase("u2", _BALANCING, _PHI, _LAMBDA),
    "u3": _with_phase("u3", _BALANCING, _THETA, _PHI, _LAMBDA),
}
