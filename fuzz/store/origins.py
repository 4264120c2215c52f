"""An origin says where a program came from, as in `metamorphic #7 (grammar) → pauli-twirl`, and is stored as that text.

It also tells which strands of a campaign get the credit for that program's failures.
"""

from __future__ import annotations

import functools
import re
from typing import NamedTuple

GENERATOR, TRANSFORM, ORACLE = KINDS = "generator", "transform", "oracle"
CORPUS = "corpus"  # stands for the generator of a seed that fails without being mutated
PORTABLE, HOP = "portable-program", "hop"  # the two transformations of a differential run
DIFFERENTIAL = "differential"
_THEN = " → "
_SEEDS = (CORPUS, "user", "lead", "finding")
_BORROWED = re.compile(r"\S+ #\d+ \((\S+)(?: of [^,]*)?\)")  # another generator's program, as it wrote it


class Strand(NamedTuple):
    kind: str
    name: str


def derived(origin: str, *steps: str) -> str:
    return _THEN.join([origin, *steps])


def source_of(origin: str) -> str:
    """The generator or feed, or the reason for which the program is in a corpus."""
    return origin.partition(" ")[0]


@functools.lru_cache(maxsize=64)
def generator_of(origin: str) -> str:
    """An activity that borrowed a program and left it as it was has not made it."""
    source = borrowed[1] if (borrowed := _BORROWED.fullmatch(origin)) else source_of(origin)
    return CORPUS if source in _SEEDS else source


def strands_of(origin: str) -> set[Strand]:
    steps = origin.split(_THEN)[1:]
    if source_of(origin) == DIFFERENTIAL:
        steps = [HOP if steps else PORTABLE]
    return {Strand(GENERATOR, generator_of(origin)), *(Strand(TRANSFORM, step) for step in steps)}
