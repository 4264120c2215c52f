"""The transformations by name: qfuzz's own, and those that other packages register."""

from __future__ import annotations

from functools import cache
from importlib import metadata

from qfuzz.program.errors import UsageError
from qfuzz.transforms import dynamic, morphq, qdiff, settings, structure, unoptimise
from qfuzz.transforms.base import Transform

ENTRY_POINT_GROUP = "qfuzz.transforms"
_BUILT_IN = (
    *morphq.FAMILY.members,
    *qdiff.TRANSFORMS,
    *unoptimise.FAMILY.members,
    *structure.FAMILY.members,
    *dynamic.FAMILY.members,
    *settings.TRANSFORMS,
)


@cache
def transforms() -> dict[str, Transform]:
    found = {transform.name: transform for transform in _BUILT_IN}
    for entry in sorted(metadata.entry_points(group=ENTRY_POINT_GROUP), key=lambda entry: entry.name):
        try:
            transform = entry.load()
        except (ImportError, AttributeError) as error:
            raise UsageError(f"the transformation {entry.name!r} does not load from {entry.value}: {error}") from error
        if not isinstance(transform, Transform) or transform.rewrite is None:
            raise UsageError(f"the entry point {entry.name!r} ({entry.value}) is not a Transform with a rewrite")
        if found.setdefault(transform.name, transform) is not transform:
            raise UsageError(f"{entry.value} registers the transformation {transform.name!r}, whose name is taken")
    return found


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
