"""`qfuzz corpus`: the programs that a campaign mutates, beside those that ship with qfuzz."""

from __future__ import annotations

import re
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit, Option, Typer

from qfuzz.cli import file_flags, flags
from qfuzz.cli.settings import SettingsFile
from qfuzz.program.errors import UsageError
from qfuzz.program.saving import is_unedited, save_files

if TYPE_CHECKING:
    from qfuzz.program.form import Program

app = Typer(help="Manage the programs that a campaign mutates.", no_args_is_help=True, rich_markup_mode=None)
Shipped = Annotated[bool, Option("--shipped", help="The programs that ship with qfuzz, in place of the campaign's.")]


def _entries(out: Path, shipped: bool) -> list[tuple[str, str, Program]]:
    """Each program with its name and origin."""
    from qfuzz import corpus
    from qfuzz.store.corpus import load_seeds
    from qfuzz.store.database import Store

    if shipped:
        pairs = zip(corpus.shipped_files(), corpus.shipped(), strict=True)
        return [(path.stem, "shipped", program) for path, program in pairs]
    with Store(out) as store:
        return [(seed.name, seed.origin, seed.program) for seed in load_seeds(store)]


def _exported_origin(path: Path) -> str | None:
    """A program that `corpus export` wrote, and nobody has edited, is still the campaign's to prune."""
    if not (re.fullmatch("[0-9a-f]{16}", path.stem) and is_unedited(path)):
        return None
    header = re.search(r"""^// from (['"])(.+)\1$""", path.read_text(encoding="utf-8", errors="replace"), re.MULTILINE)
    return header[2] if header else None


@app.command()
def add(
    paths: file_flags.Paths,
    sandbox: file_flags.Sandbox = False,
    out: flags.Out = Path("qfuzz-out"),
    settings: SettingsFile = None,
) -> None:
    """Add your own programs. They are never pruned."""
    from qfuzz.store.corpus import USER, Seeds
    from qfuzz.store.database import Store

    loaded = file_flags.load_and_tell(paths, sandbox)
    if loaded.programs:
        with Store(out, create=True) as store, store.transaction():
            seeds = Seeds(store)
            added = sum(
                seeds.add(program, _exported_origin(Path(file)) or f"{USER} {file}")
                for file, program in loaded.programs
            )
        print(f"Added {added:,} of {len(loaded.programs):,}; the corpus in {out} holds {len(seeds):,}")
    raise Exit(2 if loaded.bad or not loaded.programs else 0)


@app.command("list")
def list_programs(
    shipped: Shipped = False,
    out: flags.Out = Path("qfuzz-out"),
    settings: SettingsFile = None,
    as_json: flags.Json = False,
) -> None:
    """List the campaign's programs."""
    from qfuzz.files.loading import printable
    from qfuzz.program.walk import count_ops
    from qfuzz.reports.terminal import new_console, plain_table

    rows = [(name, origin, program.num_qubits, count_ops(program)) for name, origin, program in _entries(out, shipped)]
    columns = ("name", "origin", "qubits", "ops")
    if as_json:
        flags.print_json([dict(zip(columns, row, strict=True)) for row in rows])
    elif not rows:
        print(f"The corpus in {out} is empty; add programs with `qfuzz corpus add`")
    else:
        table = plain_table(*columns, numeric=slice(2, None))
        for row in rows:
            table.add_row(*(printable(str(cell)) for cell in row))
        new_console().print(table)


@app.command()
def export(
    to: Annotated[Path, Option(metavar="DIR", help="The folder to write to.")],
    format_name: file_flags.Format = "qasm3",
    dialect: file_flags.Dialect = None,
    force: file_flags.Force = False,
    shipped: Shipped = False,
    out: flags.Out = Path("qfuzz-out"),
    settings: SettingsFile = None,
) -> None:
    """Write each program to a file."""
    from qfuzz.crashes.text import without_local_paths
    from qfuzz.files.formats import open_format
    from qfuzz.files.loading import printable
    from qfuzz.program.qasm import Unwritable

    entries, texts = _entries(out, shipped), {}
    fullest = "standard" if format_name.lower().startswith("qasm") else None
    with open_format(format_name, dialect or fullest) as form:
        for name, origin, program in entries:
            try:
                texts[f"{name}{form.suffix}"] = form.write(program, f"from {without_local_paths(origin)!a}")
            except Unwritable as obstacle:
                print(printable(f"qfuzz: left out {name} ({origin}): {obstacle}"), file=sys.stderr)
    written = len(save_files(to, texts, force=force))
    to.mkdir(parents=True, exist_ok=True)
    print(f"Wrote {written:,} of {len(entries):,} to {to}")
    raise Exit(2 if entries and not written else 0)


@app.command()
def prune(
    keep: Annotated[int, Option(min=0, help="How many of the newest to keep.")] = 200,
    out: flags.Out = Path("qfuzz-out"),
    settings: SettingsFile = None,
) -> None:
    """Drop the older programs that the campaign collected itself."""
    from qfuzz.store.corpus import Seeds
    from qfuzz.store.database import Store

    with Store(out) as store:
        seeds = Seeds(store)
        print(f"Dropped {seeds.prune(keep):,}; the corpus in {out} holds {len(seeds):,}")


@app.command()
def remove(
    names: Annotated[list[str], Argument(metavar="NAME...", help="As `qfuzz corpus list` shows them.")],
    out: flags.Out = Path("qfuzz-out"),
    settings: SettingsFile = None,
) -> None:
    """Remove programs, your own included."""
    from qfuzz.store.corpus import remove_seed
    from qfuzz.store.database import Store

    with Store(out) as store, store.transaction():
        for name in dict.fromkeys(names):
            if not remove_seed(store, name):
                raise UsageError(f"no program {name!r} in the corpus; `qfuzz corpus list` shows their names")
    print(f"Removed {len(set(names)):,}")
