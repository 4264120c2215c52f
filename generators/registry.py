"""The generators by name, and the numbering of their programs."""

from __future__ import annotations

import random

from qfuzz.generators import grammar, mutation, peephole, templates
from qfuzz.generators.base import Generator, Request
from qfuzz.program.form import Program

GENERATORS: dict[str, Generator] = {
    generator.name: generator
    for generator in (grammar.GENERATOR, peephole.GENERATOR, templates.GENERATOR, mutation.GENERATOR)
}


def nth_program(generator: Generator, request: Request, seed: int, index: int) -> Program:
    """The same program in every process, whatever was generated before it."""
    return generator.generate(random.Random(f"{generator.name}/{request.profile.name}/{seed}/{index}"), request)
