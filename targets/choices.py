"""Keeps a stored case to the words in a target's own tables, since an entry may write a word into source as a name."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any

from qfuzz.targets.compiler import Declined
from qfuzz.targets.settings import Step


def _words_in(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, tuple | list | Mapping):
        for item in value.items() if isinstance(value, Mapping) else value:
            yield from _words_in(item)


def require_listed(step: Step, choices: Mapping[str, Any]) -> None:
    """Raises `Declined`. An option whose choices a function draws is its entry's to quote or to check."""
    for option, value in step.options.items():
        words = set(_words_in(value))
        if words and option in choices and not callable(choices[option]) and words - set(_words_in(choices[option])):
            raise Declined(f"{step.name} has no choice {value!r} for {option}")
