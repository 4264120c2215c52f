"""Holds decoded values to the annotations of their dataclasses, so that a new field is checked without more code."""

from __future__ import annotations

import dataclasses
import functools
import types
import typing
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple, TypeAlias

Rules: TypeAlias = Mapping[type, Callable[[Any], object]]
_ALSO_FITS: dict[type, tuple[type, ...]] = {float: (int,), int: (bool,), bool: (int,)}


class _Shape(NamedTuple):
    """`parts` has the classes that fit, each with the shapes of its members. One shape serves for any number."""

    parts: dict[type, tuple[_Shape, ...]]
    choices: tuple[Any, ...] = ()
    length: int | None = None


def _shape_of(hint: Any) -> _Shape:
    origin, members = typing.get_origin(hint), typing.get_args(hint)
    if origin is typing.Literal:
        return _Shape(dict.fromkeys(map(type, members), ()), members)
    if origin in (types.UnionType, typing.Union):
        return _Shape({kind: inner for member in members for kind, inner in _shape_of(member).parts.items()})
    if origin is tuple and members[-1] is not ...:
        return _Shape({tuple: tuple(map(_shape_of, members))}, length=len(members))
    if origin in (tuple, list, set, frozenset):
        return _Shape({origin: (_shape_of(members[0]),)})
    if origin in (dict, Mapping):
        return _Shape({dict: (_shape_of(members[1]),)})
    return _Shape(dict.fromkeys((hint, *_ALSO_FITS.get(hint, ())), ()))


@functools.cache
def _fields(kind: Any) -> list[tuple[str, _Shape]]:
    if not dataclasses.is_dataclass(kind):
        return []
    hints = typing.get_type_hints(kind)
    return [(field.name, _shape_of(hints[field.name])) for field in dataclasses.fields(kind) if field.init]


def check_annotations(value: Any, kind: type, rules: Rules, deepest: int = 700) -> None:
    """Raises `ValueError`, which names the field. `rules` has a further test for the values of some classes."""

    def check(value: Any, shape: _Shape, field: str, room: int) -> None:
        held: Any = type(value)
        inner = shape.parts.get(held)
        if not room:
            raise ValueError("past the limit of nesting")
        if inner is None or (shape.choices and value not in shape.choices):
            raise ValueError(f"{field} cannot be {value!r:.60}")
        if inner:
            if shape.length not in (None, len(value)):
                raise ValueError(f"{field} has the wrong length")
            for place, item in enumerate(value.values() if held is dict else value):
                check(item, inner[place % len(inner)], field, room - 1)
        for name, field_shape in _fields(held):
            check(getattr(value, name), field_shape, name, room - 1)
        if held in rules and not rules[held](value):
            raise ValueError(f"{field} holds a bad {held.__name__.lower()}: {value!r:.60}")

    check(value, _shape_of(kind), kind.__name__.lower(), deepest)
