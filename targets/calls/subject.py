"""Runs stored calls as a case, so that their errors are triaged as any other."""

from __future__ import annotations

import random
from collections.abc import Iterator
from dataclasses import replace

from qfuzz.program.form import Data, Program
from qfuzz.targets.calls.form import PREFIX, STATEMENTS, packages_in, source_of, statements_of
from qfuzz.targets.calls.hosted.rehearsal import LIBRARIES
from qfuzz.targets.claims import SameValue
from qfuzz.targets.compiler import Compiler, Declined, Recipe, Subject
from qfuzz.targets.contract import EXACT
from qfuzz.targets.settings import Settings

NO_PROGRAM = Program.of(0, ())
_REHEARSE = "__import__('qfuzz.targets.calls.hosted.rehearsal', fromlist=['rehearse']).rehearse"


class Calls:
    """It has no subject, since a campaign draws no such calls by itself."""

    def __init__(self, compiler: Compiler) -> None:
        self.compiler = compiler

    def list_subjects(self) -> Iterator[Subject]:
        return iter(())

    def owns(self, settings: Settings) -> bool:
        return bool(settings.steps) and settings.steps[-1].name.startswith(PREFIX)

    def draw(self, subject: str, program: Program, rng: random.Random) -> Settings:
        raise Declined("only a language model writes these")

    def recipe(self, program: Program, settings: Settings) -> Recipe:
        source, compiler = source_of(settings), self.compiler
        if not compiler.callable_modules or program.body:
            raise Declined("these calls take no program")
        if foreign := packages_in(source) - {compiler.packages[0], *LIBRARIES}:
            raise Declined(f"these calls import {min(foreign)}")
        guard = f"{_REHEARSE}({source!r}, {compiler.callable_modules!r}, {compiler.deliberate!r})"
        # The statements may have used any of the names by which the host reads a result.
        layout = f"{compiler.render(program)}\ncompiled = circuit\ninitial = final = final_bits = None"
        no_error = SameValue(EXACT, "", reads_circuit=False, tolerance=0, phase=True)  # there is no value to compare
        return Recipe(source, EXACT, layout, guard=guard, claim=no_error)

    def simpler_settings(self, settings: Settings) -> Iterator[Settings]:
        (step,), statements = settings.steps, statements_of(settings)
        fewer = (statements[:index] + statements[index + 1 :] for index in range(len(statements) - 1))
        return (Settings((replace(step, options=Data({STATEMENTS: rest})),)) for rest in fewer)
