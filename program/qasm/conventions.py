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


def _on_two(name: str, params: tuple[Symbol, ...], *body: Gate) -> Definition:
    return Definition(name, 2, body, tuple(param.name for param in params))


def _phase_on(first: int, second: int) -> Definition:
    flips = [Gate("x", (qubit,)) for qubit, value in enumerate((first, second)) if not value]
    return _on_two(f"cphaseshift{first}{second}", (_THETA,), *flips, Gate("cp", (0, 1), (_THETA,)), *flips)


# Braket writes version 3 and defines none of its gates. TKET, whose `v` and `cv` have another phase, writes version 2.
BRAKET_NAMES = {
    "i": "id",
    "si": "sdg",
    "ti": "tdg",
    "v": "sx",
    "vi": "sxdg",
    "cv": "csx",
    "cnot": "cx",
    "ccnot": "ccx",
    "phaseshift": "p",
    "cphaseshift": "cp",
    "prx": "r",
    "xx": "rxx",
    "yy": "ryy",
    "zz": "rzz",
}
BRAKET_DEFINITIONS = {
    definition.name: definition
    for definition in (
        _phase_on(0, 0),
        _phase_on(0, 1),
        _phase_on(1, 0),
        _on_two("xy", (_THETA,), Gate("xx_plus_yy", (0, 1), (Arith("neg", (_THETA,)), 0.0))),
        _on_two("pswap", (_THETA,), Gate("swap", (0, 1)), Gate("zzpow", (0, 1), (_THETA, 0.0))),
        _on_two("ms", (_PHI, _LAMBDA, _THETA), Gate("aams", (0, 1), (_THETA, _PHI, _LAMBDA))),
    )
}
