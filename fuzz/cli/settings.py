"""The options for CI, and the one that gives all others their defaults from a settings file."""

from __future__ import annotations

import sys
from functools import partial
from pathlib import Path
from typing import Annotated

from typer import Context, Option


def _apply(context: Context, option: str | None) -> str | None:
    from qfuzz.config import load_settings
    from qfuzz.config_limits import within_limits

    settings = load_settings(option)
    values = settings.regress if context.command.name == "regress" else settings.run
    if context.command.name == "check":  # the other keys describe a campaign, not a check of given files
        values = {key: value for key, value in values.items() if key == "out"}
    names = {flag.removeprefix("--"): param.name for param in context.command.params for flag in param.opts}
    # Each is called only where its flag is absent, so a value that is not used cannot stop the command.
    context.default_map = {
        str(names[key]): partial(within_limits, settings, key, value) for key, value in values.items() if key in names
    }
    if context.default_map:
        print(f"settings from {settings.source}", file=sys.stderr)
    return option


def is_from_settings(context: Context, parameter: str) -> bool:
    source = context.get_parameter_source(parameter)
    return source is not None and source.name == "DEFAULT_MAP"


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
