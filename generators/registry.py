"""The generators by name, and the numbering of their programs."""

from __future__ import annotations

import random
import warnings
from collections.abc import Iterator
from importlib import metadata

from qfuzz.generators import dataflow, grammar, mutation, peephole, queko, templates, thresholds, wide
from qfuzz.generators.base import Generator, Request
from qfuzz.program.form import Program

ENTRY_POINTS = "qfuzz.generators"
_BUILT_IN = (
    grammar.GENERATOR,
    peephole.GENERATOR,
    dataflow.GENERATOR,
    templates.GENERATOR,
    mutation.GENERATOR,
    wide.GENERATOR,
    queko.GENERATOR,
    thresholds.GENERATOR,
)


def _from_other_packages() -> Iterator[Generator]:
    """Each entry point names a `Generator`. A broken one is left out, so that it cannot stop every command."""
    for entry in sorted(metadata.entry_points(group=ENTRY_POINTS), key=lambda entry: entry.name):
        try:
            generator = entry.load()
            if not isinstance(generator, Generator):
                raise TypeError("it is not a qfuzz.generators.base.Generator")
        except Exception as error:  # another package's import may raise anything
            warnings.warn(f"the generator {entry.name!r} ({entry.value}) is left out: {error}", stacklevel=1)
        else:
            yield generator


def find_generators() -> dict[str, Generator]:
    found: dict[str, Generator] = {}
    for generator in (*_BUILT_IN, *_from_other_packages()):
        if found.setdefault(generator.name, generator) is not generator:
            warnings.warn(f"a second generator named {generator.name!r} is left out", stacklevel=1)
    return found


GENERATORS = find_generators()


def nth_program(generator: Generator, request: Request, seed: int, index: int) -> Program:
    """The same program in every process, whatever was generated before it."""
    return nth_with_parent(generator, request, seed, index)[0]


def nth_with_parent(generator: Generator, request: Request, seed: int, index: int) -> tuple[Program, Program | None]:
    """The parent is the one of the request's seeds that the program was made from, if any."""
    rng = random.Random(f"{generator.name}/{request.profile.name}/{seed}/{index}")
    return generator.derive(rng, request) if generator.derive else (generator.generate(rng, request), None)
