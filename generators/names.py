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
    lambda rng, stem: rng.choice("_0179$-.#@QZ") + rng.choice((stem, stem, "")),
    lambda rng, stem: stem + rng.choice(" -.,:;/\\(){}%+") + rng.choice(("", "a", "1")),
    lambda rng, stem: stem + rng.choice("'\"`") + rng.choice(("", "b")),
    lambda rng, stem: rng.choice(("", stem)) + rng.choice("θφéßЖ量²ñ"),
    lambda rng, stem: stem + rng.choice(("_", "_0", "_1", "__", "_" + stem * 40)),
)


class Namer:
    """Gives out each name once. With `awkward`, about half are."""

    def __init__(self, rng: random.Random, awkward: bool) -> None:
        self._rng, self._awkward = rng, awkward
        self._taken: set[str] = set()

    def fresh(self, stem: str) -> str:
        odd = self._awkward and self._rng.random() < 0.5
        return self.plain(self._rng.choice(_AWKWARD_KINDS)(self._rng, stem) if odd else stem)

    def reserve(self, names: Iterable[str]) -> None:
        self._taken.update(names)

    def plain(self, stem: str) -> str:
        name, count = stem, 0
        while name in self._taken:
            count += 1
            name = f"{stem}{count}"
        self._taken.add(name)
        return name
