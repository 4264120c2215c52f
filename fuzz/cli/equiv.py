"""`qfuzz equiv`."""

from __future__ import annotations

import math
import re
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
    initial: Annotated[
        str | None,
        Option(metavar="LIST", help="For each qubit of A, the qubit of B on which it starts, as in 7,4,5."),
    ] = None,
    final: Annotated[
        str | None, Option(metavar="LIST", help="Likewise where it ends, if that is not where it starts.")
    ] = None,
    distribution: Annotated[
        bool, Option("--distribution", help="Compare only the probabilities of the measured results.")
    ] = False,
    phase: Annotated[bool, Option("--phase", help="Compare the global phase too.")] = False,
    allow: Annotated[
        Allowed | None, Option(help="Accept programs that agree on a sample of inputs, where there is no proof.")
    ] = None,
    sandbox: file_flags.Sandbox = False,
    as_json: flags.Json = False,
) -> None:
    """Tell whether two programs mean the same; by default, up to global phase.

    Exit status: 0 proved equivalent; 1 different; 2 bad input; 3 undecided.
    """
    if not 0 < tolerance < math.inf:
        raise UsageError(f"--tolerance {tolerance:g} is not a positive number; write one such as 1e-6")
    if phase and distribution:
        raise UsageError("--phase and --distribution exclude each other, since no measured result shows a global phase")
    places = _qubit_list("--initial", initial), _qubit_list("--final", final)
    from qfuzz.files.loading import printable

    programs = _read(first, sandbox, phase), _read(second, sandbox, phase)
    from qfuzz.files.alignment import Layout
    from qfuzz.files.sameness import judge_readings

    result = judge_readings(
        *programs,
        tolerance,
        ancillas=ancillas,
        from_zero=from_zero,
        allow_sampled=bool(allow),
        phase=phase,
        distribution=distribution,
        layout=Layout(*places) if any(places) else None,
    )
    if as_json:
        flags.print_json(result.as_json())
    else:
        print("\n".join(map(printable, result.lines())))
    raise Exit(result.exit_status)


def _qubit_list(option: str, text: str | None) -> tuple[int, ...] | None:
    """Takes the list as Python prints it too, and hardware qubits with their `$`."""
    if text is None:
        return None
    items = re.split(r"\s*,\s*|\s+", text.strip().strip("[]()").strip())
    if not all(re.fullmatch(r"\$?[0-9]{1,9}", item) for item in items):
        raise UsageError(f"{option} {text!r} is not a list of qubit numbers; write one such as 7,4,5")
    return tuple(int(item.lstrip("$")) for item in items)


def _read(path: Path, sandboxed: bool, phase: bool) -> Readings:
    from qfuzz.files.loading import load_one, printable
    from qfuzz.program.qasm import QasmError, Readings, read_both_ways

    if path.is_dir() or path.suffix.lower() in (".py", ".qpy", ".ipynb"):
        program = load_one(path, sandboxed=sandboxed)
        return Readings(program, program)
    try:
        return read_both_ways(path, phase=phase)
    except QasmError as error:
        included = "" if error.name == str(path) else printable(f" (included by {path})")
        raise UsageError(f"{error}{included}") from None


COMMANDS = {"equiv": equiv}
