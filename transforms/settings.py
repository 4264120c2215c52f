"""The transformations that change how a program is compiled. `targets.relations` carries them out."""

from __future__ import annotations

from qfuzz.program.features import Feature
from qfuzz.program.wants import NO_WANTS, Wants
from qfuzz.transforms.base import Transform

_CONTRACT = "same, within the settings' contract"
_ROWS = (
    ("another-basis", "MorphQ", "Compiles to another gate set", "settings with a gate set"),
    ("another-coupling-map", "MorphQ", "Routes on another graph, up to 1.5 times as wide", "a coupled device"),
    ("another-level", "MorphQ", "Compiles at another level, or with another preset", "a preset"),
    ("another-simulator", "MorphQ", "Runs on another of the SDK's simulators", "a program that it can run"),
    ("qasm-round-trip", "MorphQ", "Passes through OpenQASM before or after compiling", "a program that it can hold"),
    ("another-seed", "settings", "Compiles with another seed", "a seeded pass"),
    ("compile-twice", "settings", "Compiles the output again", "none"),
    ("bind-first", "settings", "Binds the symbols before compiling instead of after", "symbols"),
    (
        "compile-parts",
        "settings",
        "Compiles two halves apart, and composes them through their permutations",
        "a unitary program, and a contract that keeps the whole unitary",
    ),
)
_WANTS = {"bind-first": Wants(frozenset({Feature.SYMBOLS}))}
TRANSFORMS = tuple(Transform(*row, _CONTRACT, wants=_WANTS.get(row[0], NO_WANTS)) for row in _ROWS)
