"""What a run's workers are to keep to, beyond its subjects."""

from __future__ import annotations

from dataclasses import dataclass

from qfuzz.oracles.narrowing import ALL_ORACLES, Oracles


@dataclass(frozen=True)
class Scope:
    """`transforms` holds what `--transform` takes, and `sources` the generators of their sources. Empty means all."""

    transforms: tuple[str, ...] = ()
    sources: tuple[str, ...] = ()
    oracles: Oracles = ALL_ORACLES


EVERYTHING = Scope()
