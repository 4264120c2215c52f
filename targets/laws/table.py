"""Draws settings and writes recipes for a table of laws."""

from __future__ import annotations

import random
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from string import Template
from typing import Any, ClassVar

from qfuzz.program.form import Program
from qfuzz.targets.claims import SameValue
from qfuzz.targets.compiler import Compiler, Declined, Recipe, Refusal, Subject
from qfuzz.targets.contract import EXACT
from qfuzz.targets.laws.inputs import Form, Scope
from qfuzz.targets.laws.stored import inputs_of, law_settings
from qfuzz.targets.settings import Settings


class Law(Form):
    """`actual` calls the SDK, and `expected` says what that should give. The other keywords are those of a `Form`.

    `actual` may be several lines, of which the last is an expression. `expected` is worked out first and without the
    SDK, unless it reads a variable that those lines set. `given` is a further condition, written as a meaning is.
    A law that `takes` some programs may read `circuit`, `qubits` and `bits`, and `$values` for the symbols by name.
    """

    def __init__(
        self,
        name: str,
        actual: str,
        expected: str,
        /,
        *,
        given: str = "",
        tolerance: float = 1e-9,
        phase: bool = True,  # otherwise arrays need agree only up to global phase
        depth: int = 3,  # of the deepest terms
        takes: Callable[[Program], object] | None = None,
        **more: Any,
    ) -> None:
        super().__init__(actual.replace("$values", "$$values"), expected.replace("$values", "$$values"), **more)
        self.name, self.given, self.depth, self.takes = name, Template(given), depth, takes
        self.claim = SameValue(EXACT, "", takes is not None, tolerance, phase)


class Laws:
    """A subclass lists one SDK's laws by subject. A case's step has the name of its law."""

    table: ClassVar[Mapping[str, Sequence[Law]]] = {}
    share: ClassVar[float] = 7.0  # of them all, beside a compiler's own 100
    shares: ClassVar[Mapping[str, float]] = {}  # of the subjects that count for more or less than 1
    refusals: tuple[Refusal, ...] = ()

    def __init__(self, compiler: Compiler) -> None:
        self.scope = Scope(compiler)
        offered = {name: [law for law in laws if law.is_offered(self.scope)] for name, laws in self.table.items()}
        self.groups = {name: laws for name, laws in offered.items() if laws}
        self.steps = {law.name: law for laws in self.groups.values() for law in laws}

    def list_subjects(self) -> Iterator[Subject]:
        shares = {name: self.shares.get(name, 1) for name in self.groups}
        return (Subject(name, "law", self.share * share / sum(shares.values())) for name, share in shares.items())

    def owns(self, settings: Settings) -> bool:
        """A law may have the name of one of the compiler's steps."""
        return inputs_of(settings) is not None and settings.steps[0].name in self.steps

    def draw(self, subject: str, program: Program, rng: random.Random) -> Settings:
        if not (laws := [law for law in self.groups[subject] if law.takes is None or law.takes(program)]):
            raise Declined(f"no law of {subject} takes this program")
        (law,) = rng.choices(laws, [law.weight for law in laws])
        return law_settings(law.name, law.draw(rng, Scope(self.scope.compiler, depth=rng.randint(0, law.depth))))

    def recipe(self, program: Program, settings: Settings) -> Recipe:
        inputs, law = inputs_of(settings), self.steps.get(settings.steps[-1].name)
        if inputs is None or law is None or (law.takes and not law.takes(program)):
            raise Declined("a law runs alone, on inputs of its own")
        values = repr(dict(program.bindings[0]) if law.takes and program.bindings else {})
        filled = law.fill(inputs, self.scope, law.call, law.meaning, law.given)
        calls, meaning, given = (text.replace("$values", values) for text in filled)
        *before, last = filter(str.strip, calls.split("\n"))
        lines, guards = [*before, f"actual = {last}"], [f"({given})"] * bool(given)
        if reads_sdk := not _variables(before).isdisjoint(re.findall(r"(?<![.'\w])\w+", meaning)):
            lines.append(f"expected = {meaning}")
        else:
            guards.append(f"(expected := where_defined(lambda: {meaning})) is not None")
        claim = law.claim if reads_sdk else replace(law.claim, meaning=f"expected = {meaning}")
        problems = f"differences(actual, expected, {claim.allowed})"
        return Recipe("\n".join(lines), EXACT, problems=problems, guard=" and ".join(guards), claim=claim)

    def simpler_settings(self, settings: Settings) -> Iterator[Settings]:
        name, inputs = settings.steps[-1].name, inputs_of(settings)
        return (law_settings(name, new) for new in (self.steps[name].simpler(inputs) if inputs else ()))


def _variables(lines: Sequence[str]) -> set[str]:
    return {name for line in lines if (names := re.match(r"([\w, ]+) = ", line)) for name in names[1].split(", ")}
