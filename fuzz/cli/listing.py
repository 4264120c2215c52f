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
    """The compilers, with their installed versions, what qfuzz cannot do with each, and cached releases."""
    from importlib import metadata

    from qfuzz.targets.environments import cached_releases
    from qfuzz.targets.registry import compiler_classes, how_to_install

    rows: list[dict[str, Any]] = []
    for kind in compiler_classes():
        version = next((found.version for found in metadata.distributions(name=kind.distribution)), None)
        where = "installed" if version else "missing"
        rows.append({"name": kind.name, "version": version, "where": where, "lacks": ", ".join(kind.lacks())})
        if not version:
            print(f"{kind.name} is not installed; {how_to_install(kind)}", file=sys.stderr)
    rows += [
        {"name": text, "version": text.partition("==")[2], "where": "cached", "lacks": None}
        for text in cached_releases()
    ]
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
