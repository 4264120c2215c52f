"""`qfuzz reach`."""

from __future__ import annotations

import itertools
import linecache
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from qfuzz.cli import flags
from qfuzz.program.errors import unknown_name

if TYPE_CHECKING:
    from rich.console import Console

    from qfuzz.reach.measure import Function, Part, Reach


def reach(
    module: Annotated[
        str | None, Argument(metavar="[MODULE]", help="A package or module to list the gaps of, by function.")
    ] = None,
    targets: flags.Targets = None,
    top: Annotated[int, Option(min=0, help="How many modules to show.")] = 15,
    source: Annotated[bool, Option("--source", help="With MODULE, print the lines that did not run.")] = False,
    out: flags.Out = Path("qfuzz-out"),
    as_json: flags.Json = False,
) -> None:
    """Show what of each compiler a campaign has met, and what it has not, the largest gaps first."""
    from qfuzz.reach.measure import measure_campaign
    from qfuzz.reports.terminal import new_console
    from qfuzz.store.database import Store

    with Store(out) as store:
        found = measure_campaign(store, targets or ())
    if module is not None:
        known = {function.module for one in found for function in one.whole.functions}
        if not (found := [one for one in found if one.whole.within(module).functions]):
            raise unknown_name("module", module, known, "`qfuzz reach` lists them")
    if as_json:
        flags.print_json([_as_json(one, module) for one in found])
        return
    console = new_console()
    for one in found:
        console.print(" ".join(one.version), style="bold")
        if module is None:
            _print_table(console, "area", [*one.areas, one.measured])
            _print_table(console, "other area", one.other_areas[:top])
            _print_table(console, "largest gaps", [part for part in one.measured.split()[:top] if part.gap])
        else:
            _print_table(console, "module", [one.whole.within(module)])
            for part in one.whole.within(module).split()[:top]:
                _print_gaps(console, part, source)
    if module is None:
        console.print("Functions, classes and arguments are the public ones. `qfuzz reach MODULE` lists what is unmet.")


def _print_table(console: Console, title: str, parts: Sequence[Part]) -> None:
    from qfuzz.reports.terminal import plain_table

    if parts:
        table = plain_table(title, *parts[0].shares, numeric=slice(1, None))
        for part in parts:
            cells = (f"{met}/{total} {met * 100 // total:3}%" if total else "" for met, total in part.shares.values())
            table.add_row(part.name, *cells)
        console.print(table, "")


def _gaps_in(part: Part) -> list[Function]:
    gaps = (one for one in part.functions if one.unrun_lines or one.unmet_arguments or not one.is_met)
    return sorted(gaps, key=lambda one: -len(one.unrun_lines))


def _print_gaps(console: Console, part: Part, with_source: bool) -> None:
    if gaps := _gaps_in(part):
        console.print(f"{part.name}  {gaps[0].file}", style="bold", soft_wrap=True)
    for function in gaps:
        notes = ["never called"] * (not function.is_met)
        notes += [f"lines {', '.join(_ranges(function))}"] * bool(function.unrun_lines)
        notes += [f"arguments {', '.join(function.unmet_arguments)}"] * bool(function.unmet_arguments)
        console.print(f"  {function.name}{' (public)' * function.is_public}: {'; '.join(notes)}", soft_wrap=True)
        for line in function.unrun_lines if with_source else ():
            console.print(f"  {line:6} {linecache.getline(function.file, line).rstrip()}", soft_wrap=True)


def _ranges(function: Function) -> Iterable[str]:
    for ran, run in itertools.groupby(function.statements, lambda statement: statement[1]):
        if not ran:
            lines = [line for line, _ in run]
            yield "-".join(map(str, sorted({lines[0], lines[-1]})))


def _as_json(reach: Reach, module: str | None) -> dict[str, Any]:
    def with_gaps(part: Part) -> dict[str, Any]:
        fields = ("name", "is_public", "is_met", "unrun_lines", "unmet_arguments")
        return part.as_json() | {"gaps": [{name: getattr(one, name) for name in fields} for one in _gaps_in(part)]}

    return {
        "target": reach.version.compiler,
        "version": reach.version.version,
        "total": reach.measured.as_json(),
        "areas": [part.as_json() for part in reach.areas],
        "other_areas": [part.as_json() for part in reach.other_areas],
        "modules": [with_gaps(part) for part in (reach.whole.within(module) if module else reach.measured).split()],
    }


COMMANDS = {"reach": reach}
