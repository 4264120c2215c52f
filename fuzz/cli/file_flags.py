"""What the commands that read and write users' files share."""

from __future__ import annotations

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

if TYPE_CHECKING:
    from qfuzz.files.loading import Loaded

Paths = Annotated[
    list[Path],
    Argument(
        metavar="FILE...",
        readable=False,
        help=".qasm, .qpy or Qiskit .py files, or folders. Scripts are run: those found in a folder, in the sandbox.",
    ),
]
Sandbox = Annotated[bool, Option("--sandbox", help="Run scripts, and load QPY, in a sandbox. For strangers' files.")]
Backend = Annotated[
    str | None,
    Option(metavar="MODULE:NAME", help="Compile with the presets for this Qiskit backend. The module is imported."),
]
Force = Annotated[bool, Option("--force", help="Replace files that qfuzz did not write, or that were edited.")]
Format = Annotated[
    str, Option("--format", metavar="F", help="qasm2, qasm3, or a compiler's name for its Python source.")
]
Dialect = Annotated[
    str | None, Option(metavar="D", help="Write OpenQASM for this reader: standard, or a compiler's name.")
]


def load_and_tell(paths: list[Path], sandboxed: bool, deadline: float | None = None) -> Loaded:
    from qfuzz.files.loading import load, printable

    loaded = load(paths, sandboxed=sandboxed, deadline=deadline)
    for remark in [*loaded.bad, *loaded.skipped, *loaded.unreached, *loaded.notes]:
        print(f"qfuzz: {remark}", file=sys.stderr)
    for crash in loaded.crashes:
        print(f"qfuzz: {printable(crash.file)}: Qiskit crashed: {crash.cause}", file=sys.stderr)
    return loaded
