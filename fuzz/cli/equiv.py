"""`qfuzz equiv`."""

from __future__ import annotations

import math
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from qfuzz.cli import file_flags, flags
from qfuzz.program.errors import UsageError


def equiv(
    first: Annotated[Path, Argument(metavar="A", help="OpenQASM; or a .qpy or Qiskit .py file with one circuit.")],
    second: Annotated[Path, Argument(metavar="B", help="Likewise.")],
    tolerance: Annotated[float, Option(help="The largest distance that counts as equal.")] = 1e-6,
    ancillas: Annotated[
        bool, Option("--ancillas", help="The wider program's further qubits start in |0>, and must end there.")
    ] = False,
    from_zero: Annotated[bool, Option("--from-zero", help="Compare only on the input |0…0>.")] = False,
    sandbox: file_flags.Sandbox = False,
    as_json: flags.Json = False,
) -> None:
    """Tell whether two programs mean the same, up to global phase.

    Exit status: 0 equivalent; 1 different; 2 bad input; 3 undecided.
    """
    if not 0 < tolerance < math.inf:
        raise UsageError(f"--tolerance {tolerance:g} is not a positive number; write one such as 1e-6")
    from qfuzz.files.loading import load_one, printable

    programs = load_one(first, sandboxed=sandbox), load_one(second, sandboxed=sandbox)
    from qfuzz.files.sameness import judge

    result = judge(*programs, tolerance, ancillas=ancillas, from_zero=from_zero)
    if as_json:
        flags.print_json(result.as_json())
    else:
        print("\n".join(map(printable, result.lines())))
    raise Exit(result.exit_status)


COMMANDS = {"equiv": equiv}
