"""Subjects that join a compiler from outside its own tables, such as simulators and users' passes."""

from __future__ import annotations

import random
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from typing import Protocol

from qfuzz.program.form import Program
from qfuzz.targets.compiler import Compiler, Declined, Recipe, Subject
from qfuzz.targets.settings import Settings


class Extra(Protocol):
    """It is asked about the settings whose last step is one of its subjects."""

    def list_subjects(self) -> Iterator[Subject]: ...

    def draw(self, subject: str, program: Program, rng: random.Random) -> Settings: ...

    def recipe(self, program: Program, settings: Settings) -> Recipe: ...


def extended(kind: type[Compiler], makers: Sequence[Callable[[Compiler], Extra]]) -> type[Compiler]:
    class Extended(kind):  # type: ignore[valid-type, misc]
        @cached_property
        def extras(self) -> dict[str, tuple[Subject, Extra]]:
            extras = [make(self) for make in makers]
            return {subject.name: (subject, extra) for extra in extras for subject in extra.list_subjects()}

        def _extra_for(self, settings: Settings) -> Extra | None:
            names = [step.name for step in settings.steps]
            if any(name in self.extras for name in names[:-1]) and names[-1] not in self.extras:
                raise Declined("the compiler's own steps cannot follow this one")
            return self.extras[names[-1]][1] if names and names[-1] in self.extras else None

        def list_subjects(self) -> Iterator[Subject]:
            yield from super().list_subjects()
            yield from (subject for subject, _ in self.extras.values())

        def draw(self, subject: str, program: Program, rng: random.Random) -> Settings:
            if subject in self.extras:
                return self.extras[subject][1].draw(subject, program, rng)
            return super().draw(subject, program, rng)

        def recipe(self, program: Program, settings: Settings) -> Recipe:
            extra = self._extra_for(settings)
            return super().recipe(program, settings) if extra is None else extra.recipe(program, settings)

        def traced(self, program: Program, settings: Settings) -> Recipe | None:
            extra = self._extra_for(settings)
            if extra is None:
                return super().traced(program, settings)
            return extra.traced(program, settings) if hasattr(extra, "traced") else None

        def simpler_settings(self, settings: Settings) -> Iterator[Settings]:
            return iter(()) if self._extra_for(settings) else super().simpler_settings(settings)

    return Extended
