"""How a check says that a step has not done its documented job. Reproducers carry a copy of this."""

from __future__ import annotations

import itertools
from collections.abc import Iterable
from typing import Any

UNDONE = "not as documented"


def undone(what: str, examples: Iterable[Any]) -> list[str]:
    return [f"{UNDONE}, {what}: {example}" for example in itertools.islice(examples, 1)]


def unequal(what: str, found: Any, expected: Any) -> list[str]:
    return undone(what, [f"{found} in place of {expected}"] if found != expected else [])


def above(what: str, found: float, most: float) -> list[str]:
    return undone(what, [f"{found}, where at most {most} are due"] if found > most else [])
