"""`qfuzz generate` and `qfuzz corpus`."""

from __future__ import annotations

import itertools
import secrets
from pathlib import Path
from typing import Annotated

from typer import Option

from qfuzz.cli import corpus, file_flags


def generate(
    generators: Annotated[
        list[str] | None, Option("--generator", metavar="G", help="By default each in turn. May be repeated.")
    ] = None,
    seed: Annotated[int | None, Option(help="By default a random one, which each program's comment gives.")] = None,
    count: Annotated[int, Option(min=1, help="How many programs to write.")] = 1,
    format_name: file_flags.Format = "qasm3",
    dialect: file_flags.Dialect = None,
    to: Annotated[Path | None, Option(metavar="DIR", help="Write a file for each; by default print them.")] = None,
    force: file_flags.Force = False,
) -> None:
    """Write generated programs as OpenQASM, or as Qiskit, pytket or Cirq source."""
    from qfuzz.files.formats import open_format
    from qfuzz.files.generation import choose_generators, written_programs
    from qfuzz.program.saving import save_files

    chosen, seed = choose_generators(generators or ()), secrets.randbelow(10**6) if seed is None else seed
    with open_format(format_name, dialect) as form:
        programs = itertools.islice(written_programs(chosen, form, seed), count)
        if to is None:
            for index, written in enumerate(programs):
                print("\n" * (index > 0) + written.text, end="")
        else:
            save_files(to, {written.file_name: written.text for written in programs}, force=force)
    if to is not None:
        print(f"Wrote {count:,} program{'s' * (count != 1)} with seed {seed} to {to}")


COMMANDS = {"generate": generate, "corpus": corpus.app}
