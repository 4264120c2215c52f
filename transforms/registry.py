"""The transformations by name: qfuzz's own, and those that other packages register."""

from __future__ import annotations

import os
import pkgutil
import re
import sys
from collections.abc import Callable
from functools import cache, partial
from importlib import metadata

from qfuzz.program.errors import UsageError, unknown_name
from qfuzz.transforms import assertions, discovery, dynamic, morphq, qdiff, settings, structure, unoptimise
from qfuzz.transforms.base import Transform

ENTRY_POINT_GROUP = "qfuzz.transforms"
_BUILT_IN = (
    *morphq.FAMILY.members,
    *qdiff.TRANSFORMS,
    *unoptimise.FAMILY.members,
    *structure.FAMILY.members,
    *dynamic.FAMILY.members,
    *assertions.FAMILY.members,
    *discovery.FAMILY.members,
    *settings.TRANSFORMS,
)


def _register(found: dict[str, Transform], load: Callable[[], object], place: str) -> Transform:
    try:
        transform = load()
    except Exception as error:  # a user's module may raise anything
        raise UsageError(f"the transformation does not load from {place}: {error!r}") from error
    if not isinstance(transform, Transform) or transform.rewrite is None:
        raise UsageError(f"{place} is not a Transform with a rewrite")
    if not re.fullmatch(r"[\w.-]+", transform.name):
        raise UsageError(f"{place} is named {transform.name!r}; use letters, digits and hyphens")
    if found.setdefault(transform.name, transform) is not transform:
        raise UsageError(f"{place} registers the transformation {transform.name!r}, whose name is taken")
    return transform


@cache
def transforms() -> dict[str, Transform]:
    found = {transform.name: transform for transform in _BUILT_IN}
    for entry in sorted(metadata.entry_points(group=ENTRY_POINT_GROUP), key=lambda entry: entry.name):
        _register(found, entry.load, entry.value)
    return found


def meant_by(word: str) -> list[Transform]:
    """A transformation's name, a family's, or `module:NAME` for one in the current folder or in an installed module."""
    if ":" in word:
        sys.path.extend({os.getcwd()} - set(sys.path))
        return [_register(transforms(), partial(pkgutil.resolve_name, word), word)]
    if found := [each for each in transforms().values() if word.lower() in (each.name.lower(), each.family.lower())]:
        return found
    known = [*transforms(), *(each.family for each in transforms().values())]
    raise unknown_name("transformation", word, known, "`qfuzz list transforms` shows them")


def chosen_transforms(words: tuple[str, ...]) -> list[Transform]:
    """All of them, where there are no words."""
    return list({each.name: each for word in words for each in meant_by(word)}.values() or transforms().values())


def program_transforms() -> list[Transform]:
    return [transform for transform in transforms().values() if transform.rewrite]


def describe_transforms() -> list[dict[str, str]]:
    return [
        {
            "name": transform.name,
            "family": transform.family,
            "changes": "program" if transform.rewrite else "settings",
            "summary": transform.summary,
            "precondition": transform.precondition,
            "relation": transform.relation,
        }
        for transform in transforms().values()
    ]
