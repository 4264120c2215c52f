"""A law's inputs as a case stores them, for those who have the case and no compiler."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from qfuzz.program.form import Data
from qfuzz.targets.settings import Settings, Step

INPUTS = "inputs"  # the one option of a law's step
FORM = "form"  # the key under which a term names its form


def law_settings(name: str, inputs: Data) -> Settings:
    return Settings((Step(name, Data({INPUTS: inputs})),))


def inputs_of(settings: Settings) -> Data | None:
    """None where the settings are no law's."""
    inputs = settings.steps[0].options.get(INPUTS) if len(settings.steps) == 1 else None
    return inputs if isinstance(inputs, Data) else None


def _words(value: Any) -> Iterator[str]:
    if isinstance(value, Data):
        for key, item in value.items():
            yield from [str(item)] if key == FORM else [key] if item is True or item is False else _words(item)
    elif isinstance(value, tuple):
        yield from (word for item in value for word in _words(item))


def words_in(settings: Settings) -> list[str]:
    """The forms and the switches that a law's inputs use. They tell one of its bugs from another."""
    return list(dict.fromkeys(_words(inputs_of(settings))))


def _without(value: Any, word: str, keeps_inner: bool) -> Any:
    if isinstance(value, tuple):
        return tuple(_without(item, word, keeps_inner) for item in value)
    if not isinstance(value, Data):
        return value
    others = {key: item for key, item in value.items() if key != word or not isinstance(item, bool)}
    parts = {key: _without(item, word, keeps_inner) for key, item in others.items()}
    if value.get(FORM) == word:
        return next((part for part in parts.values() if keeps_inner and isinstance(part, Data) and FORM in part), None)
    return Data({key: part for key, part in parts.items() if part is not None})


def without_word(settings: Settings, word: str) -> Iterator[Settings]:
    """Each such form gives way to its first inner term, which may be of another sort, and then to the plainest."""
    for keeps_inner in (True, False):
        yield law_settings(settings.steps[0].name, _without(inputs_of(settings), word, keeps_inner))


def in_words(value: Any) -> str:
    """Short, and much like the call."""
    if isinstance(value, tuple):
        return f"[{', '.join(map(in_words, value))}]"
    if not isinstance(value, Data):
        return "…" if value is None else f"{value:.4g}" if isinstance(value, float) else str(value)
    parts = ", ".join(f"{key}={in_words(item)}" for key, item in value.items() if key != FORM)
    return f"{value.get(FORM, '')}({parts})" if parts else str(value.get(FORM, "…"))


def settings_in_words(settings: Settings) -> str:
    inputs = inputs_of(settings)
    return settings.describe() if inputs is None else in_words(inputs)
