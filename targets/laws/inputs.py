"""What a law draws. An input is stored as plain data, and is written twice: for the SDK, and for its meaning.

Any input may be left out, which gives its plainest value, and any is cut or padded to fit the inputs before it. So
reduction can change each by itself. A stored value of the wrong type is declined, and never reaches source.
"""

from __future__ import annotations

import math
import random
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from string import Template
from typing import Any, TypeAlias

from qfuzz.program.form import NO_DATA, Data
from qfuzz.program.stored import is_plain
from qfuzz.targets.compiler import Compiler, Declined
from qfuzz.targets.laws.stored import FORM

# A number, the name of an earlier input, or a function of the earlier inputs.
Size: TypeAlias = int | str | Callable[[Mapping[str, Any]], int]
Written: TypeAlias = tuple[str, str]  # for the SDK, and for the meaning


@dataclass(frozen=True)
class Scope:
    """`known` holds the earlier inputs, also those of the forms around. `depth` is how far terms may still nest."""

    compiler: Compiler
    known: Mapping[str, Any] = field(default_factory=dict)
    depth: int = 0

    def size(self, size: Size) -> int:
        return size if isinstance(size, int) else self.known[size] if isinstance(size, str) else size(self.known)

    def knowing(self, **more: Any) -> Scope:
        return Scope(self.compiler, {**self.known, **more}, self.depth)


def _checked(value: Any, default: Any, *types: type) -> Any:
    if value is not None and type(value) not in types:
        raise Declined(f"the stored input {value!r:.40} has the wrong type")
    return default if value is None else value


def _are_integers(value: Any) -> bool:
    return all(map(_are_integers, value)) if isinstance(value, list) else type(value) is int


class Input(ABC):
    @abstractmethod
    def draw(self, rng: random.Random, scope: Scope) -> Any:
        """None stands for the plainest value."""

    @abstractmethod
    def fit(self, value: Any, scope: Scope) -> Any:
        """The nearest valid value. Raises `Declined`."""

    def write(self, value: Any, scope: Scope) -> Written:
        """Of a value that fits."""
        return f"({value!r})", f"({value!r})"

    def simpler(self, value: Any) -> Iterator[Any]:
        """Beside leaving it out. No chain of these may be endless."""
        return iter(())

    def inside(self, value: Any) -> Iterator[tuple[Input, Any]]:
        """The inputs that it holds, at any depth."""
        return iter(())


class Choice(Input):
    """One of some plain values, of which the first is the plainest. With `write=str`, words are names in source."""

    def __init__(self, *values: Any, write: Callable[[Any], str] = "({!r})".format) -> None:
        assert is_plain(values), "only numbers and words can be stored; `OneOf` names other source"
        self.values, self._write = values, write
        self._stored = [Data({FORM: one}) if isinstance(one, str) else one for one in values]

    def draw(self, rng: random.Random, scope: Scope) -> Any:
        return rng.choice((None, *self._stored[1:]))

    def fit(self, value: Any, scope: Scope) -> Any:
        if value is not None and value not in self._stored:
            raise Declined(f"unknown choice {value!r:.40}")
        return self.values[0 if value is None else self._stored.index(value)]

    def write(self, value: Any, scope: Scope) -> Written:
        return self._write(value), self._write(value)

    def simpler(self, value: Any) -> Iterator[Any]:
        return iter(self._stored[1 : self._stored.index(value)][:8])


@dataclass(frozen=True)
class Integer(Input):
    """From `low` to `high`, both included."""

    low: Size
    high: Size

    def draw(self, rng: random.Random, scope: Scope) -> int:
        low = scope.size(self.low)
        return rng.randint(low, max(low, scope.size(self.high)))

    def fit(self, value: Any, scope: Scope) -> int:
        low, high = scope.size(self.low), scope.size(self.high)
        if low > high:
            raise Declined("no number fits the earlier inputs")
        return int(min(max(_checked(value, 0, int), low), high))

    def simpler(self, value: int) -> Iterator[int]:
        nearer = (1, 2, int(value / 2), value - (value > 0) + (value < 0))
        return (one for one in dict.fromkeys(nearer) if 0 < abs(one) < abs(value))


@dataclass(frozen=True)
class Real(Input):
    """From `low` to `high`, and in a good part of the draws one of the `special` values between them."""

    low: float = -3.0
    high: float = 3.0
    special: tuple[float, ...] = (0.0, 1.0, -1.0, 0.5, 2.0)

    def draw(self, rng: random.Random, scope: Scope) -> float:
        usual = rng.uniform(self.low, self.high)
        return self.fit(rng.choice(self.special) if self.special and rng.random() < 0.35 else round(usual, 3), scope)

    def fit(self, value: Any, scope: Scope) -> float:
        return float(min(max(_checked(value, 1.0, float, int), self.low), self.high))

    def simpler(self, value: float) -> Iterator[float]:
        rounded = dict.fromkeys((2.0, 0.5, float(round(value)), round(value, 1), abs(value)))
        return (one for one in rounded if (len(repr(one)), abs(one - 2)) < (len(repr(value)), abs(value - 2)))


@dataclass(frozen=True)
class Letters(Input):
    """A string. Its plainest is the first letter throughout."""

    alphabet: str
    length: Size

    def draw(self, rng: random.Random, scope: Scope) -> str:
        return "".join(rng.choices(self.alphabet, k=scope.size(self.length)))

    def fit(self, value: Any, scope: Scope) -> str:
        text, length = _checked(value, "", str), scope.size(self.length)
        if not set(text) <= set(self.alphabet):
            raise Declined(f"{text!r:.40} has letters other than {self.alphabet}")
        return str(text[:length].ljust(length, self.alphabet[0]))

    def simpler(self, value: str) -> Iterator[str]:
        for at, letter in enumerate(value):
            yield value[:at] + value[at + 1 :]
            yield from (value[:at] + new + value[at + 1 :] for new in self.alphabet.partition(letter)[0][:2])


@dataclass(frozen=True)
class Indices(Input):
    """A list of `count` different numbers below `below`, in any order."""

    count: Size
    below: Size

    def draw(self, rng: random.Random, scope: Scope) -> tuple[int, ...]:
        below = scope.size(self.below)
        return tuple(rng.sample(range(below), min(below, scope.size(self.count))))

    def fit(self, value: Any, scope: Scope) -> list[int]:
        count, allowed = scope.size(self.count), range(scope.size(self.below))
        if count > len(allowed):
            raise Declined("there are too few indices")
        given = [_checked(one, 0, int) for one in _checked(value, (), tuple)]
        return [one for one in dict.fromkeys([*given, *allowed]) if one in allowed][:count]

    def simpler(self, value: tuple[int, ...]) -> Iterator[tuple[int, ...]]:
        return (value[:at] + value[at + 1 :] for at in range(len(value)))


class ListOf(Input):
    """With `lines`, the SDK gets the items as statements, one after another; the meaning gets a list as ever."""

    def __init__(self, item: Input, low: Size, high: Size | None = None, *, lines: bool = False) -> None:
        self.item, self.length, self.lines = item, Integer(low, low if high is None else high), lines

    def draw(self, rng: random.Random, scope: Scope) -> tuple[Any, ...]:
        return tuple(self.item.draw(rng, scope) for _ in range(self.length.draw(rng, scope)))

    def fit(self, value: Any, scope: Scope) -> list[Any]:
        items = _checked(value, (), tuple)
        length = self.length.fit(len(items), scope)
        return [self.item.fit(item, scope) for item in (*items, *[None] * length)[:length]]

    def write(self, value: list[Any], scope: Scope) -> Written:
        written = [self.item.write(item, scope) for item in value]
        calls, meanings = [call for call, _ in written], [meaning for _, meaning in written]
        return "\n".join(calls) if self.lines else f"[{', '.join(calls)}]", f"[{', '.join(meanings)}]"

    def simpler(self, value: tuple[Any, ...]) -> Iterator[tuple[Any, ...]]:
        yield from [value[: len(value) // 2], value[len(value) // 2 :]] * (len(value) > 3)
        yield from (value[:at] + value[at + 1 :] for at in range(len(value)))
        for at, item in enumerate(value):
            for new in () if item is None else (None, *self.item.simpler(item)):
                yield (*value[:at], new, *value[at + 1 :])

    def inside(self, value: tuple[Any, ...]) -> Iterator[tuple[Input, Any]]:
        return _inside((self.item, item) for item in value)


def _inside(pairs: Iterator[tuple[Input, Any]]) -> Iterator[tuple[Input, Any]]:
    for part, value in pairs:
        if value is not None:
            yield part, value
            yield from part.inside(value)


class Form(Input):
    """Source for the SDK and for its meaning, in which `$name` is one of the `parts`, or an outer input of integers.

    Without a `meaning` both are the same. `when` is a condition on the earlier inputs, `since` the first release that
    has the call, and `requires` a name or a package that the release must offer. A `statement` is no expression.
    """

    def __init__(
        self,
        call: str,
        meaning: str | None = None,
        /,
        *,
        when: Callable[[Mapping[str, Any]], object] | None = None,
        since: str = "",
        until: str = "",
        requires: str = "",
        weight: float = 1.0,
        statement: bool = False,
        **parts: Input,
    ) -> None:
        self.call, self.meaning, self.parts = Template(call), Template(meaning or call), parts
        self.when, self.since, self.until, self.requires = when, since, until, requires
        self.weight, self.statement = weight, statement

    def is_offered(self, scope: Scope) -> bool:
        compiler, info = scope.compiler, scope.compiler.info
        is_installed = not self.requires or any(self.requires in at for at in (info.names, info.packages, info.offers))
        is_current = (not self.since or compiler.since(self.since)) and not (self.until and compiler.since(self.until))
        return is_installed and is_current and (self.when is None or bool(self.when(scope.known)))

    def draw(self, rng: random.Random, scope: Scope) -> Data:
        drawn = {}
        for key, part in self.parts.items():
            if (value := part.draw(rng, scope)) is not None:
                drawn[key] = value
            scope = scope.knowing(**{key: part.fit(value, scope)})
        return Data(drawn)

    def fit(self, value: Any, scope: Scope) -> Any:
        if not self.is_offered(scope):
            raise Declined("the release, or the size of the input, does not allow this call")
        return _checked(value, NO_DATA, Data)

    def write(self, value: Data, scope: Scope) -> Written:
        call, meaning = self.fill(value, scope, self.call, self.meaning)
        return call if self.statement else f"({call})", f"({meaning})"

    def fill(self, value: Data, scope: Scope, call: Template, *meanings: Template) -> list[str]:
        calls = {key: f"({one!r})" for key, one in scope.known.items() if _are_integers(one)}
        meant = dict(calls)
        for key, part in self.parts.items():
            fitted = part.fit(value.get(key), scope)
            calls[key], meant[key] = part.write(fitted, scope)
            scope = scope.knowing(**{key: fitted})
        return [call.substitute(calls), *(meaning.substitute(meant) for meaning in meanings)]

    def simpler(self, value: Data) -> Iterator[Data]:
        given = [key for key in self.parts if key in value]
        yield from map(value.without, given)
        for key in given:
            yield from (Data(value, **{key: new}) for new in self.parts[key].simpler(value[key]))

    def inside(self, value: Data) -> Iterator[tuple[Input, Any]]:
        return _inside((part, value.get(key)) for key, part in self.parts.items())


class OneOf(Input):
    """One of some named forms, of which the first is the plainest. `grow` adds those that hold further terms."""

    def __init__(self, **forms: Form) -> None:
        self.forms, self._leaves = forms, list(forms)

    def grow(self, **forms: Form) -> None:
        self.forms |= forms

    def draw(self, rng: random.Random, scope: Scope) -> Data | None:
        branches = [name for name in self.forms if name not in self._leaves]
        goes_on = branches and scope.depth > 0 and rng.random() < 0.8
        names = [name for name in (branches if goes_on else self._leaves) if self.forms[name].is_offered(scope)]
        if not names:
            return None
        (name,) = rng.choices(names, [self.forms[name].weight for name in names])
        return Data(self.forms[name].draw(rng, replace(scope, depth=scope.depth - bool(goes_on))), **{FORM: name})

    def _form(self, value: Data) -> Form:
        if (name := value.get(FORM, self._leaves[0])) not in self.forms:
            raise Declined(f"unknown form {name!r:.40}")
        return self.forms[name]

    def fit(self, value: Any, scope: Scope) -> Any:
        return self._form(_checked(value, NO_DATA, Data)).fit(value, scope)

    def write(self, value: Data, scope: Scope) -> Written:
        return self._form(value).write(value, scope)

    def simpler(self, value: Data) -> Iterator[Data]:
        yield from (inner for part, inner in self.inside(value) if part is self)
        yield from self._form(value).simpler(value)

    def inside(self, value: Data) -> Iterator[tuple[Input, Any]]:
        return self._form(value).inside(value)


class Sized(Input):
    """Another input, for which these names stand for other sizes, as in `Sized(PAULI, n="k")`."""

    def __init__(self, inner: Input, **sizes: Size) -> None:
        self.inner, self.sizes = inner, sizes

    def _within(self, scope: Scope) -> Scope:
        return scope.knowing(**{name: scope.size(size) for name, size in self.sizes.items()})

    def draw(self, rng: random.Random, scope: Scope) -> Any:
        return self.inner.draw(rng, self._within(scope))

    def fit(self, value: Any, scope: Scope) -> Any:
        return self.inner.fit(value, self._within(scope))

    def write(self, value: Any, scope: Scope) -> Written:
        return self.inner.write(value, self._within(scope))

    def simpler(self, value: Any) -> Iterator[Any]:
        return self.inner.simpler(value)

    def inside(self, value: Any) -> Iterator[tuple[Input, Any]]:
        return _inside(iter([(self.inner, value)]))


def alike(names: str, each: Input) -> dict[str, Any]:
    """The same input under several names of one letter."""
    return dict.fromkeys(names, each)


def among(*numbers: complex) -> Choice:
    """Stored by its place, since JSON has no complex numbers."""
    return Choice(*range(len(numbers)), write=lambda place: f"({numbers[place]!r})")


FLAG = Choice(False, True)
SEED = Integer(0, 9999)
ANGLE = Real(-4 * math.pi, 4 * math.pi, tuple(quarters * math.pi / 4 for quarters in (*range(-8, 9), -16, 16)))
CHANCE = Real(0, 1, (0.0, 1.0, 0.5, 0.75))
COMPLEX = OneOf(real=Form("$x", x=Real()), complex=Form("complex($x, $y)", x=Real(), y=Real()))
