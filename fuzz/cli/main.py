"""The `qfuzz` command."""

from __future__ import annotations

import importlib
import os
import sys
import traceback

import typer

from qfuzz.program.errors import UsageError
from qfuzz.targets.masking import hide

# Each module has a `COMMANDS` mapping of names to functions or groups, in the order of the help.
MODULES = (
    "run",
    "check",
    "watch",
    "equiv",
    "programs",
    "transform",
    "findings",
    "versions",
    "baseline",
    "regress",
    "report",
    "reach",
    "upkeep",
    "listing",
)


def build_app() -> typer.Typer:
    app = typer.Typer(
        help="Finds miscompilations and crashes in quantum compilers.\n\n"
        "Exit status: 0 nothing new; 1 a new finding; 2 bad usage or input; 3 inconclusive.",
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
    )

    @app.callback(invoke_without_command=True)
    def options(version: bool = typer.Option(False, "--version", help="Show qfuzz's version.")) -> None:
        if version:
            from importlib import metadata

            print("qfuzz", metadata.version("qfuzz"))
            raise typer.Exit

    for module in (importlib.import_module(f"qfuzz.cli.{name}") for name in MODULES):
        for name, command in module.COMMANDS.items():
            if isinstance(command, typer.Typer):
                app.add_typer(command, name=name)
            else:
                app.command(name, context_settings=getattr(module, "CONTEXT_SETTINGS", None))(command)
    return app


def main() -> None:
    given_environment = dict(os.environ)  # for a watched script
    for name in ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS"):
        os.environ.setdefault(name, "1")
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    try:
        build_app()(prog_name="qfuzz", obj=given_environment)
    except (UsageError, OSError) as error:
        print(f"qfuzz: {hide(' '.join(str(error).split()))}", file=sys.stderr)
        sys.exit(2)
    except Exception:  # Python's own status for this would be 1, which means a finding
        print(hide(traceback.format_exc()), end="", file=sys.stderr)
        print("qfuzz: this is a fault in qfuzz itself", file=sys.stderr)
        sys.exit(2)
