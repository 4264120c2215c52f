"""The published releases of a compiler, from the package index that the user's pip is set up for."""

from __future__ import annotations

import re
import subprocess

from packaging.version import Version
from uv import find_uv_bin

from qfuzz.targets.client import TargetError
from qfuzz.targets.compiler import Compiler


def published_releases(compiler: type[Compiler]) -> list[str]:
    """The supported ones, oldest first, without pre-releases."""
    command = [find_uv_bin(), "--quiet", "tool", "run", "pip", "index", "versions", compiler.distribution]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    listed = re.search(r"Available versions: (.*)", result.stdout)
    if listed is None:
        cause = result.stderr.strip().rpartition("\n")[2]
        raise TargetError(f"cannot list the releases of {compiler.distribution} ({cause}); name them with --release")
    versions = sorted(map(Version, listed[1].split(", ")))
    return [str(version) for version in versions if version >= Version(compiler.oldest) and not version.is_prerelease]
