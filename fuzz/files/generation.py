"""Generated programs as text."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from qfuzz import corpus
from qfuzz.files.formats import Format
from qfuzz.generators.base import Generator, Request
from qfuzz.generators.registry import GENERATORS, nth_program
from qfuzz.program.errors import UsageError, unknown_name
from qfuzz.program.form import Program
from qfuzz.program.qasm import Unwritable

_MOST_UNWRITABLE_IN_A_ROW = 1000


@dataclass(frozen=True)
class Written:
    file_name: str
    program: Program
    text: str


def choose_generators(names: Sequence[str]) -> list[Generator]:
    for name in names:
        if name not in GENERATORS:
            raise unknown_name("generator", name, GENERATORS, f"this command takes {', '.join(GENERATORS)}")
    return [GENERATORS[name] for name in dict.fromkeys(names)] or [one for one in GENERATORS.values() if one.share]


def written_programs(generators: Sequence[Generator], form: Format, seed: int) -> Iterator[Written]:
    """Without end, from each generator in turn."""
    for stream in itertools.cycle([_stream(generator, form, seed) for generator in generators]):
        yield next(stream)


def _stream(generator: Generator, form: Format, seed: int) -> Iterator[Written]:
    """Passes over the programs that the format cannot say, so their numbers are missing."""
    request, last_written = Request(form.profile, corpus.shipped()), -1
    for number in itertools.count():
        program = nth_program(generator, request, seed, number)
        try:
            text = form.write(program, f"qfuzz: {generator.name} #{number}, seed {seed}")
        except Unwritable as obstacle:
            if number - last_written > _MOST_UNWRITABLE_IN_A_ROW:
                raise UsageError(f"{form.name} cannot hold the programs of {generator.name}: {obstacle}") from obstacle
            continue
        last_written = number
        yield Written(f"{generator.name}_{seed}_{number:05}{form.suffix}", program, text)
