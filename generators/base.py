"""What a generator is."""

from __future__ import annotations

import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from qfuzz.program.features import Profile
from qfuzz.program.form import Program
from qfuzz.program.wants import NO_WANTS, Wants


@dataclass(frozen=True)
class Request:
    """What the program may use, the seed programs that a mutating generator starts from, and what it should hold."""

    profile: Profile
    seeds: Sequence[Program] = ()
    wants: Wants = NO_WANTS


@dataclass(frozen=True)
class Generator:
    """`generate` returns a valid program within the profile, and takes all its randomness from its first argument.

    `share` weighs the generator in the default campaign; 0 leaves it out. One that `aims` heeds the request's `wants`.
    """

    name: str
    summary: str
    generate: Callable[[random.Random, Request], Program]
    share: float = 1.0
    aims: bool = False
    derive: Callable[[random.Random, Request], tuple[Program, Program | None]] | None = None  # also gives the parent
