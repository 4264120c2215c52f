"""Subjects that join a compiler from outside its own tables, such as simulators and users' passes."""

from __future__ import annotations

import random
from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING, Any

from qfuzz.program.form import Program
from qfuzz.targets.compiler import Compiler, Declined, Extra, PassEntry, Recipe, Subject
from qfuzz.targets.settings import Settings

if TYPE_CHECKING:
    _Forwarding = Compiler
else:
    _Forwarding = object  # the defaults of a real base class would hide the values of the wrapped compiler


class Extended(_Forwarding):
    """A compiler with the subjects of its extras. Whatever does not concern those is answered by `base`."""

    def __init__(self, base: Compiler, makers: Iterable[Callable[[Compiler], Extra]] = ()) -> None:
        self.base, self.subjects, self.refusals = base, dict(base.subjects), base.refusals
        self._extras: dict[str, Extra] = {}
        self._owners: list[Any] = []  # the extras whose steps are not named after their subjects
        for make in makers:
            self.join(make(self))

    def join(self, extra: Extra) -> None:
        self.refusals = (*getattr(extra, "refusals", ()), *self.refusals)
        for subject in extra.list_subjects():
            self.subjects[subject.name], self._extras[subject.name] = subject, extra
        self._owners += [extra] * hasattr(extra, "owns")

    def __getattr__(self, name: str) -> Any:
        return getattr(self.base, name)

    def _owner(self, settings: Settings) -> Extra | Compiler:
        for extra in self._owners:
            if extra.owns(settings):
                return extra
        names = [step.name for step in settings.steps]
        if any(name in self._extras for name in names[:-1]) and names[-1] not in self._extras:
            raise Declined("the compiler's own steps cannot follow this one")
        return self._extras.get(names[-1], self.base) if names else self.base

    def list_subjects(self) -> Iterator[Subject]:
        return iter(self.subjects.values())

    def render(self, program: Program) -> str:
        return self.base.render(program)

    def draw(self, subject: str, program: Program, rng: random.Random) -> Settings:
        return self._extras.get(subject, self.base).draw(subject, program, rng)

    def recipe(self, program: Program, settings: Settings) -> Recipe:
        return self._owner(settings).recipe(program, settings)

    def traced(self, program: Program, settings: Settings) -> Recipe | None:
        owner = self._owner(settings)
        return owner.traced(program, settings) if hasattr(owner, "traced") else None

    def simpler_settings(self, settings: Settings) -> Iterator[Settings]:
        owner = self._owner(settings)
        return owner.simpler_settings(settings) if hasattr(owner, "simpler_settings") else iter(())

    def catalogue(self) -> list[PassEntry]:
        return Compiler.catalogue(self)
