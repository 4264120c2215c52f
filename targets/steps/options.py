"""The options of a step: how each is drawn, written as source and made simpler."""

from __future__ import annotations

import random
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeAlias

from qfuzz.program.form import Data
from qfuzz.targets.compiler import Declined

if TYPE_CHECKING:
    from qfuzz.targets.steps.entry import Use

# A list of choices, a mapping from each choice to its source, or a function that draws one. None is no value.
Values: TypeAlias = Sequence[Any] | Mapping[str, str] | Callable[[random.Random, "Use"], Any]


@dataclass(frozen=True)
class Option:
    values: Values
    chance: float = 0.5  # that it is drawn at all
    since: str = ""  # the first release that has it
    keyword: bool = True  # whether it is a keyword argument of the step's call
    default: Any = None  # what leaving it out means; settings never hold this value
    for_lead_ins: bool = True  # otherwise it is drawn only for a step that is under test
    simpler: Callable[[Any], Iterable[Any]] | None = None  # the values that reduction tries in place of one
    words: Collection[str] | None = None  # the strings that a value may hold, where `values` does not list them

    def draw(self, rng: random.Random, use: Use) -> Any:
        return self.values(rng, use) if callable(self.values) else rng.choice(self._choices)

    def source(self, value: Any) -> str:
        if not isinstance(self.values, Mapping):
            return repr(plain(value))
        if value not in self.values:
            raise Declined(f"unknown choice {value!r}")
        return self.values[value]

    def allows(self, value: Any) -> bool:
        """A stored case may be a stranger's, and an entry may write a string into source as a name.

        A value that a function draws, with no `words`, is its entry's to quote or to check.
        """
        return self._known_words is None or self._known_words.issuperset(_words_in(value))

    @cached_property
    def _choices(self) -> Sequence[Any]:
        return () if callable(self.values) else tuple(self.values)

    @cached_property
    def _known_words(self) -> frozenset[str] | None:
        if self.words is not None:
            return frozenset(self.words)
        return None if callable(self.values) else frozenset(_words_in(self._choices))


ON, OFF = Option((True,)), Option((False,))


def fewer(items: tuple[Any, ...]) -> list[tuple[Any, ...]]:
    """For `Option.simpler`: the items without one of them, but never none."""
    return [items[:index] + items[index + 1 :] for index in range(len(items))] if len(items) > 1 else []


def plain(value: Any) -> Any:
    """A stored value as the lists and dictionaries that a person would write."""
    if isinstance(value, Data):
        return {key: plain(item) for key, item in value.items()}
    return [plain(item) for item in value] if isinstance(value, tuple) else value


def _words_in(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, tuple | list | Data):
        for item in value.items() if isinstance(value, Data) else value:
            yield from _words_in(item)
