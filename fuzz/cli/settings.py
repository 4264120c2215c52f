"""The options for CI, and the one that gives all others their defaults from a settings file."""

from __future__ import annotations

import sys
from pathlib import Path
from typing import Annotated

from typer import Context, Option


def _apply(context: Context, option: str | None) -> str | None:
    from qfuzz.config import load_settings

    settings = load_settings(option)
    values = settings.regress if context.command.name == "regress" else settings.run
    names = {flag.removeprefix("--"): param.name for param in context.command.params for flag in param.opts}
    context.default_map = {str(names[key]): value for key, value in values.items() if key in names}
    if context.default_map:
        print(f"settings from {settings.source}", file=sys.stderr)
    return option


SettingsFile = Annotated[
    str | None,
    Option(
        "--settings",
        metavar="FILE|none",
        is_eager=True,
        callback=_apply,
        help="Defaults for the flags; by default qfuzz.toml, or [tool.qfuzz] in pyproject.toml.",
    ),
]
Junit = Annotated[Path | None, Option("--junit", metavar="FILE", help="Write the results there as JUnit XML.")]
SummaryFile = Annotated[Path | None, Option("--summary", metavar="FILE", help="Append a Markdown summary there.")]
