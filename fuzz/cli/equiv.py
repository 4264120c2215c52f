"""`qfuzz equiv`."""

from __future__ import annotations

import math
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit, Option

from qfuzz.cli import file_flags, flags
from qfuzz.program.errors import UsageError

if TYPE_CHECKING:
    from qfuzz.program.qasm import Readings


class Allowed(StrEnum):
    SAMPLED = "sampled"


def equiv(
    first: Annotated[Path, Argument(metavar="A", help="OpenQASM; or a .qpy or Qiskit .py file with one circuit.")],
    second: Annotated[Path, Argument(metavar="B", help="Likewise.")],
    tolerance: Annotated[float, Option(help="The largest distance that counts as equal.")] = 1e-6,
    ancillas: Annotated[
        bool, Option("--ancillas", help="The wider program's further qubits start in |0>, and must end there.")
    ] = False,
    from_zero: Annotated[bool, Option("--from-zero", help="Compare only on the input |0…0>.")] = False,
    allow: Annotated[
        Allowed | None, Option(help="Accept programs that agree on a sample of inputs, where there is no proof.")
    ] = None,
    sandbox: file_flags.Sandbox = False,
    as_json: flags.Json = False,
) -> None:
    """Tell whether two programs mean the same, up to global phase.

    Exit status: 0 proved equivalent; 1 different; 2 bad input; 3 undecided.
    """
    if not 0 < tolerance < math.inf:
        raise UsageError(f"--tolerance {tolerance:g} is not a positive number; write one such as 1e-6")
    from qfuzz.files.loading import printable

    programs = _read(first, sandbox), _read(second, sandbox)
    from qfuzz.files.sameness import judge_readings

    result = judge_readings(*programs, tolerance, ancillas=ancillas, from_zero=from_zero, allow_sampled=bool(allow))
    if as_json:
        flags.print_json(result.as_json())
    else:
        print("\n".join(map(printable, result.lines())))
    raise Exit(result.exit_status)


def _read(path: Path, sandboxed: bool) -> Readings:
    from qfuzz.files.loading import load_one, printable
    from qfuzz.program.qasm import QasmError, Readings, read_both_ways

    if path.is_dir() or path.suffix.lower() in (".py", ".qpy", ".ipynb"):
        program = load_one(path, sandboxed=sandboxed)
        return Readings(program, program)
    try:
        return read_both_ways(path)
    except QasmError as error:
        included = "" if error.name == str(path) else printable(f" (included by {path})")
        raise UsageError(f"{error}{included}") from None


COMMANDS = {"equiv": equiv}
