"""`qfuzz list`."""

from __future__ import annotations

import sys
from typing import Any

import typer

from qfuzz.cli import flags

group = typer.Typer(help="List targets, passes, generators or transforms.", no_args_is_help=True)


def show_rows(rows: list[dict[str, Any]], as_json: bool) -> None:
    from qfuzz.reports.terminal import new_console, plain_table

    if as_json:
        flags.print_json(rows)
    elif rows:
        table = plain_table(*rows[0])
        for row in rows:
            table.add_row(*("" if value is None else str(value) for value in row.values()))
        new_console().print(table)


@group.command()
def targets(as_json: flags.Json = False) -> None:
    """The compilers, with their installed versions and cached releases."""
    from importlib import metadata

    from qfuzz.targets.environments import cached_releases
    from qfuzz.targets.registry import compiler_class, compiler_names

    rows: list[dict[str, Any]] = []
    for name in compiler_names():
        installed = next(iter(metadata.distributions(name=compiler_class(name).distribution)), None)
        rows.append(
            {"name": name, "version": installed and installed.version, "where": "installed" if installed else "missing"}
        )
    rows += [{"name": text, "version": text.partition("==")[2], "where": "cached"} for text in cached_releases()]
    show_rows(rows, as_json)


@group.command()
def passes(targets: flags.Targets = None, as_json: flags.Json = False) -> None:
    """Every pass of each compiler: fuzzed, skipped with the reason, or unclassified."""
    from qfuzz.targets.companions import untested_line
    from qfuzz.targets.request import open_target, requests_for

    rows = []
    for request in requests_for(tuple(targets or ()), ()):
        with open_target(request) as target:
            rows += [{"target": request.text, **vars(entry)} for entry in target.compiler.catalogue()]
            if line := untested_line(target):
                print(line, file=sys.stderr)
    show_rows(rows, as_json)


@group.command()
def generators(as_json: flags.Json = False) -> None:
    """The sources of programs, with their shares of the default campaign."""
    from qfuzz.worker.activities import activities

    total = sum(activity.share for activity in activities().values())
    rows = [{"name": a.name, "share": round(a.share / total, 2), "summary": a.summary} for a in activities().values()]
    rows.append({"name": "llm", "share": 0.0, "summary": "Programs written by a language model"})
    show_rows(rows, as_json)


@group.command()
def transforms(as_json: flags.Json = False) -> None:
    """The metamorphic transformations."""
    from qfuzz.transforms.registry import describe_transforms

    show_rows(describe_transforms(), as_json)


COMMANDS = {"list": group}
