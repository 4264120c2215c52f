"""Cached virtual environments that each hold one release of one compiler."""

from __future__ import annotations

import fcntl
import os
import shutil
import subprocess
import sys
from pathlib import Path

from uv import find_uv_bin

from qfuzz.targets.client import TargetError
from qfuzz.targets.compiler import Compiler


def cache_folder() -> Path:
    default = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "qfuzz"
    return Path(os.environ.get("QFUZZ_CACHE") or default)


def cached_releases() -> list[str]:
    return sorted(marker.parent.name.replace("-", "==", 1) for marker in cache_folder().glob("releases/*/ready"))


def release_python(compiler: type[Compiler], version: str) -> str:
    """The interpreter of the environment for this release, which is installed on first use."""
    folder = cache_folder() / "releases" / f"{compiler.name}-{version}"
    python = folder / "bin" / "python"
    if not ((folder / "ready").exists() and python.exists()):
        try:
            folder.parent.mkdir(parents=True, exist_ok=True)
            with open(folder.parent / f"{folder.name}.lock", "w") as lock:
                fcntl.flock(lock, fcntl.LOCK_EX)
                if not ((folder / "ready").exists() and python.exists()):
                    _install(folder, f"{compiler.distribution}=={version}", compiler.companions)
        except OSError as error:
            raise TargetError(f"cannot write to {folder.parent}: {error.strerror}; set QFUZZ_CACHE") from error
    return str(python)


def _install(folder: Path, requirement: str, companions: tuple[str, ...]) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    python = str(folder / "bin" / "python")
    for arguments in (
        ["venv", "--python", sys.executable, str(folder)],
        [
            "pip",
            "install",
            "--python",
            python,
            "--only-binary",
            requirement.partition("==")[0],
            requirement,
            *companions,
        ],
    ):
        result = subprocess.run([find_uv_bin(), "--quiet", *arguments], capture_output=True, text=True, check=False)
        if result.returncode:
            shutil.rmtree(folder, ignore_errors=True)
            cause = " ".join(result.stderr.replace("×", "").replace("╰─▶", "").split())[:300]
            raise TargetError(f"cannot install {requirement} ({cause}); check the version, or use NAME@PYTHON")
    (folder / "ready").touch()
