"""An origin says where a program came from, as in `grammar #7 → pauli-twirl`, and is stored as that text."""

from __future__ import annotations

_THEN = " → "


def derived(origin: str, *steps: str) -> str:
    return _THEN.join([origin, *steps])


def source_of(origin: str) -> str:
    """The generator or feed, or the reason for which the program is in a corpus."""
    return origin.partition(" ")[0]


def steps_of(origin: str) -> list[str]:
    return origin.split(_THEN)[1:]
