"""Legal, distinct names for what a text declares."""

from __future__ import annotations

import random
import re
from typing import NamedTuple

from qfuzz.program.form import Program, Register
from qfuzz.program.qasm.spelling import Style, seed_and_habits
from qfuzz.program.qasm.vocabulary import CONSTANTS, FUNCTIONS, GATE_NAMES, KEYWORDS, words

_TAKEN = frozenset(
    {*KEYWORDS[2], *KEYWORDS[3], *CONSTANTS, *FUNCTIONS, *GATE_NAMES}
    | words("im dt ns us ms mod floor ceiling popcount rotl rotr real imag sizeof nop")
)
# Legal names that begin like a keyword, a gate or a number's tail, or that mean something to Python or SymPy.
_ODD = tuple(
    sorted(
        words("""e e1 pi2 pi_ pie iff if_ gate1 gates qreg0 creg_ measured reset_ barrier1 opaque_ include2 sin_ cx0 hh
        u4 x_ q_0 q0_ qQ aB_9 lambda gamma beta zeta none oo self a_very_long_name_that_goes_on_and_on_0123456789""")
    )
)
_ODD_IN_3 = ("_", "__", "_0", "_q", "Q", "Pi", "I", "E", "S", "N", "Gate", "OPENQASM3")


class Namer:
    def __init__(self, version: int, rng: random.Random | None) -> None:
        self._version, self._rng = version, rng
        self._global: set[str] = set()
        self._local: set[str] = set()
        self._suffixes: dict[str, int] = {}

    def fresh(self, wanted: str, scope: set[str] | None = None) -> str:
        """A global name, or one of the definition whose names are `scope`. No local name is also a global one."""
        if self._rng and self._rng.random() < 0.25:
            wanted = self._rng.choice(_ODD + _ODD_IN_3 if self._version == 3 else _ODD)
        stem = re.sub(r"[^A-Za-z0-9_]", "_", wanted.removesuffix("]"))
        if not re.match("[a-z]" if self._version == 2 else "[A-Za-z_]", stem):
            stem = "n" + stem
        rivals = self._local if scope is None else scope
        name, count = stem, self._suffixes.get(stem, 0) if scope is None else 0
        while name in _TAKEN or name in self._global or name in rivals:
            count += 1
            name = f"{stem}_{count}"
        if scope is None:
            self._global.add(name)
            self._suffixes[stem] = count
        else:
            self._local.add(name)
            scope.add(name)
        return name


class DeclaredNames(NamedTuple):
    """The register and index of each qubit and each bit, and the name of each free symbol."""

    qubits: list[tuple[str, int]]
    bits: list[tuple[str, int]]
    symbols: dict[str, str]


def name_globals(program: Program, version: int, spelling: Style) -> tuple[DeclaredNames, Namer]:
    """The declared names, and the source of further ones."""
    seed, habits = seed_and_habits(spelling)
    namer = Namer(version, random.Random(f"names {seed}") if "names" in habits else None)

    def wires(registers: tuple[Register, ...]) -> list[tuple[str, int]]:
        names = [namer.fresh(register.name) for register in registers]
        return [(name, index) for name, item in zip(names, registers, strict=True) for index in range(item.size)]

    qubits, bits = wires(program.qregs), wires(program.cregs)
    symbols = {symbol: namer.fresh(symbol) for symbol in (program.bindings[0] if program.bindings else ())}
    return DeclaredNames(qubits, bits, symbols), namer


def declared_names(program: Program, version: int, spelling: Style = None) -> DeclaredNames:
    """What `write` calls each wire and symbol, in every dialect."""
    return name_globals(program, version, spelling)[0]
