"""`qfuzz merge` and `qfuzz doctor`."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Exit

from qfuzz.cli import flags
from qfuzz.cli.settings import SettingsFile
from qfuzz.program.errors import UsageError


def merge(
    folders: Annotated[list[Path], Argument(metavar="DIR...", help="The campaigns to take from.")],
    out: flags.Out = Path("qfuzz-out"),
    settings: SettingsFile = None,
    as_json: flags.Json = False,
) -> None:
    """Join campaign folders into the one named by --out. Merging twice changes nothing."""
    from qfuzz.cli.run import status
    from qfuzz.store.merge import merge_campaigns

    merge_campaigns(folders, out)
    status(out=out, as_json=as_json)


def doctor(targets: flags.Targets = None, as_json: flags.Json = False) -> None:
    """Check the set-up, and prove that a planted crash and a planted miscompilation are detected."""
    import platform
    from importlib import metadata

    from qfuzz.campaign.options import available_cores
    from qfuzz.sandbox.harvester import describe_sandbox
    from qfuzz.targets.environments import cache_folder, cached_releases
    from qfuzz.targets.request import open_target, requests_for
    from qfuzz.worker.doctor import planted_faults_found

    compilers: list[dict[str, Any]] = []
    for request in requests_for(tuple(targets or ()), ()):
        try:
            with open_target(request) as target:
                compilers.append(
                    {"name": request.text, "version": target.version, "checks": planted_faults_found(target)}
                )
        except UsageError as error:
            compilers.append({"name": request.text, "version": None, "checks": {str(error): False}})
    facts = {
        "qfuzz": metadata.version("qfuzz"),
        "python": platform.python_version(),
        "cores": available_cores(),
        "sandbox": describe_sandbox(),
        "cache": str(cache_folder()),
        "releases": cached_releases(),
    }
    if as_json:
        flags.print_json({**facts, "targets": compilers})
    else:
        for name, value in facts.items():
            print(f"{name:10}{(', '.join(value) if isinstance(value, list) else value) or 'none'}")
        for compiler in compilers:
            print(f"\n{compiler['name']} {compiler['version'] or 'does not work'}")
            print(
                *(f"  {'ok    ' if passed else 'FAILED'}  {check}" for check, passed in compiler["checks"].items()),
                sep="\n",
            )
    raise Exit(0 if all(passed for compiler in compilers for passed in compiler["checks"].values()) else 2)


COMMANDS = {"merge": merge, "doctor": doctor}
