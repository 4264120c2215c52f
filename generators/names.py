"""Names for registers, definitions and symbols: everyday ones, and awkward ones drawn by kind."""

from __future__ import annotations

import keyword
import random
from collections.abc import Callable, Iterable

from qfuzz.program.expressions import ARITHMETIC
from qfuzz.program.gates import GATES
from qfuzz.program.library import LIBRARY

_OPERATIONS = (*GATES, *LIBRARY)
_OPENQASM_WORDS = """
    OPENQASM include qreg creg gate opaque measure reset barrier if else for in while switch case default break continue
    end return def defcal cal extern box let const input output qubit bit bool int uint float angle complex array
    duration stretch delay ctrl negctrl inv pow U CX pragma sizeof durationof
"""
_CONSTANTS = "pi π tau τ euler ℇ e E I im true false inf nan oo dt ns"
_FUNCTIONS = (*filter(str.isalpha, ARITHMETIC), "ln", "arcsin", "arccos", "arctan", "mod", "floor", "gamma", "popcount")

_AWKWARD_KINDS: tuple[Callable[[random.Random, str], str], ...] = (
    lambda rng, stem: rng.choice(_OPERATIONS),
    lambda rng, stem: rng.choice(_OPERATIONS),
    lambda rng, stem: rng.choice((str.upper, str.title, "c{}".format, "{}_dg".format))(rng.choice(_OPERATIONS)),
    lambda rng, stem: rng.choice(_OPENQASM_WORDS.split()),
    lambda rng, stem: rng.choice(keyword.kwlist),
    lambda rng, stem: rng.choice(_CONSTANTS.split()),
    lambda rng, stem: rng.choice(_FUNCTIONS),
    lambda rng, stem: rng.choice("_$-.#@QZ") + rng.choice((stem, stem, "")),
    lambda rng, stem: str(rng.randrange(20)) + rng.choice((stem, stem, "")),
    lambda rng, stem: stem + rng.choice(" -.,:;/\\(){}%+") + rng.choice(("", "a", "1")),
    lambda rng, stem: stem + rng.choice("'\"`") + rng.choice(("", "b")),
    lambda rng, stem: rng.choice(("", stem)) + rng.choice("θφéßЖ量²ñ"),
    lambda rng, stem: stem + rng.choice(("_", "_0", "_1", "__", "_" + stem * 40)),
)

# A name clashes most readily with the built-in ones of its own sort.
_RIVALS_OF_GATES = (*GATES, *LIBRARY, *LIBRARY)
_RIVALS_OF_SYMBOLS = (*_CONSTANTS.split() * 2, *_FUNCTIONS)
_SYMBOL_STEMS = ("theta", "phi", "alpha", "beta")
_RIVALS = {"g": _RIVALS_OF_GATES, "sub": _RIVALS_OF_GATES, **dict.fromkeys(_SYMBOL_STEMS, _RIVALS_OF_SYMBOLS)}

# What compilers call the registers that they add, when they widen, place, control or measure a circuit.
_ADDED_QUBITS = ["ancilla", "ancilla", "ancilla", "ancilla", "node", "control", "target", "work", "q0", "c"]
_ADDED_BITS = ["meas", "meas", "measure", "m", "c0", "q"]


def compilers_own(rng: random.Random, stem: str) -> str:
    """A name that a user may well choose for a register of this sort, and a compiler too."""
    return rng.choice(_ADDED_QUBITS if stem in ("q", "qr", "anc") else _ADDED_BITS)


class Namer:
    """Gives out each name once. With `awkward`, most are."""

    def __init__(self, rng: random.Random, awkward: bool) -> None:
        self._rng, self._awkward = rng, awkward
        self._taken: set[str] = set()

    def fresh(self, stem: str) -> str:
        rng = self._rng
        if not self._awkward or rng.random() < 0.4:
            return self.plain(stem)
        if stem in _RIVALS and rng.random() < 0.45:
            return self.plain(rng.choice(_RIVALS[stem]))
        return self.plain(rng.choice(_AWKWARD_KINDS)(rng, stem))

    def reserve(self, names: Iterable[str]) -> None:
        self._taken.update(names)

    def plain(self, stem: str) -> str:
        name, count = stem, 0
        while name in self._taken:
            count += 1
            name = f"{stem}{count}"
        self._taken.add(name)
        return name
