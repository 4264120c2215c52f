"""Writes docs/commands.md from the commands' own help."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from typer.main import get_command

from qfuzz.cli.main import build_app

PAGE = Path(__file__).parents[1] / "docs" / "commands.md"
INTRODUCTION = "# Commands\n\nThis page is what each command prints for `--help`. `make docs` writes it.\n"


def _sections(command: Any, name: str, parent: Any = None) -> Iterator[str]:
    context = command.context_class(command, parent, name, terminal_width=110, **command.context_settings)
    yield f"## {context.command_path}\n\n```text\n{command.get_help(context)}\n```\n"
    for inner_name, inner in getattr(command, "commands", {}).items():
        yield from _sections(inner, inner_name, context)


def reference() -> str:
    return "\n".join([INTRODUCTION, *_sections(get_command(build_app()), "qfuzz")])


if __name__ == "__main__":
    PAGE.write_text(reference())
