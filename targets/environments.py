"""Cached virtual environments that each hold one release of one compiler."""

from __future__ import annotations

import contextlib
import os
import shutil
import subprocess
import sys
import sysconfig
import venv
from collections.abc import Callable, Iterator
from pathlib import Path

from filelock import FileLock
from packaging.specifiers import SpecifierSet
from packaging.tags import compatible_tags, cpython_tags
from packaging.version import Version
from uv import find_uv_bin

from qfuzz.targets import processes, wheels
from qfuzz.targets.client import TargetError
from qfuzz.targets.compiler import Compiler
from qfuzz.targets.releases import Wheel, cache_folder, is_published, named_index, published_wheels

INSTALL_SECONDS = 900.0
BUILD_SECONDS = 600.0  # for an install that has to build a package from source
_OLDEST_PYTHON = 10  # the minor version that hosted code needs
# These say how to reach an index and where to keep things. uv's other variables can change what is installed.
_UV_VARIABLES = (
    "UV_CACHE_DIR",
    "UV_NO_CACHE",
    "UV_OFFLINE",
    "UV_LINK_MODE",
    "UV_HTTP_",
    "UV_KEYRING_PROVIDER",
    "UV_NATIVE_TLS",
    "UV_SYSTEM_CERTS",
    "UV_INSECURE_HOST",
    "UV_PYTHON_INSTALL_",
    "UV_PYTHON_DOWNLOADS",
)


def cached_releases() -> list[str]:
    return sorted(marker.parent.name.replace("-", "==", 1) for marker in cache_folder().glob("releases/*/ready"))


def release_python(compiler: type[Compiler], version: str) -> str:
    """An interpreter that imports this release: qfuzz's own if that has it, or else one installed on first use."""
    if own := _own_copy(compiler, version):
        if not os.environ.get("PYTHONPATH"):
            return sys.executable
        folder = cache_folder() / "views" / wheels.digest_of({sys.executable: str(own)})
        return _environment(folder, lambda: True, lambda: _make_view(folder, own))
    folder = cache_folder() / "releases" / f"{compiler.name}-{version}"
    return _environment(
        folder, lambda: _is_whole(folder, compiler, version), lambda: _install(folder, compiler, version)
    )


def _environment(folder: Path, is_whole: Callable[[], bool], make: Callable[[], None]) -> str:
    python = folder / "bin" / "python"

    def is_ready() -> bool:
        return (folder / "ready").exists() and python.exists() and any(folder.glob("lib/*/*/qfuzz.pth")) and is_whole()

    if not is_ready():
        try:
            folder.parent.mkdir(parents=True, exist_ok=True)
            with FileLock(folder.parent / f"{folder.name}.lock"):
                if not is_ready():
                    shutil.rmtree(folder, ignore_errors=True)
                    make()
                    (folder / "ready").touch()
        except OSError as error:
            raise TargetError(f"cannot write to {folder.parent}: {error.strerror}; set QFUZZ_CACHE") from error
    return str(python)


def _site_packages(folder: Path) -> Path:
    return next(folder.glob("lib/*/site-packages"))


def _put_first(folder: Path, *others: Path) -> None:
    """A working tree on PYTHONPATH must not stand in for the release, while the user's other modules stay in reach."""
    site = _site_packages(folder)
    (site / "sitecustomize.py").touch()
    first = ascii([str(site), *map(str, others)])
    (site / "qfuzz.pth").write_text(f"import os, sys; sys.path[:0] = [os.path.dirname(os.__file__), *{first}]\n")


def _own_copy(compiler: type[Compiler], version: str) -> Path | None:
    """The folder in which qfuzz's own environment has the release, unedited."""
    installed = wheels.installed_in(map(sysconfig.get_path, ("purelib", "platlib")), compiler.distribution)
    if installed is None or Version(installed.version) != Version(version):
        return None
    site = Path(str(installed.locate_file("")))
    for package in wheels.packages_of(installed)[:1]:
        digest = wheels.digest_of(wheels.hash_package(site / package, compiler.distribution))
        if is_published(compiler.distribution, installed.version, site / package, digest):
            return site
    return None


def _make_view(folder: Path, packages: Path) -> None:
    venv.create(folder, symlinks=True)
    _put_first(folder, packages)


def _is_whole(folder: Path, compiler: type[Compiler], version: str) -> bool:
    site = _site_packages(folder)
    installed = wheels.installed_in([str(site)], compiler.distribution)
    if installed is None or Version(installed.version) != Version(version):
        return False
    return wheels.has_every_file(site) and all(
        wheels.hash_package(site / package, compiler.distribution) == wheels.recorded(installed, package)
        for package in wheels.packages_of(installed)
    )


def _install(folder: Path, compiler: type[Compiler], version: str) -> None:
    requirement = f"{compiler.distribution}=={version}"
    limits = [
        one for releases, pins in compiler.constraints.items() if version in SpecifierSet(releases) for one in pins
    ]
    try:
        # uv links its cache's files into environments, so an edit in any of them spoils the next install too.
        for cache in ([], ["--no-cache"]):
            _create(folder, compiler, version)
            install = ["pip", "install", "--python", str(folder / "bin" / "python"), *cache]
            install += [requirement, *compiler.companions, *limits]
            try:
                _uv(*install, "--only-binary", ":all:")
            except TargetError as error:
                if "wheel" not in str(error):
                    raise
                limit = f"{BUILD_SECONDS / 60:g} minutes"
                print(f"{requirement} needs a package that is built from source; allowing {limit}", file=sys.stderr)
                _uv(*install, "--only-binary", compiler.distribution, seconds=BUILD_SECONDS)
            if _is_whole(folder, compiler, version):
                return _put_first(folder)
        raise TargetError("what was installed is not that release")
    except TargetError as cause:
        shutil.rmtree(folder, ignore_errors=True)
        fix = "check the version, or use NAME@PYTHON"
        raise TargetError(f"cannot install {requirement} ({cause!s:.300}); {fix}") from None


def _create(folder: Path, compiler: type[Compiler], version: str) -> None:
    """An empty environment, of a Python for which the release has a wheel."""
    shutil.rmtree(folder, ignore_errors=True)
    try:
        listed = [wheel for wheel in published_wheels(compiler.distribution) if wheel.version == Version(version)]
    except TargetError:
        return _uv("venv", "--python", sys.executable, str(folder))  # uv may have it in its cache, or say what is wrong
    minors = supported_pythons(listed)
    if not minors:
        raise TargetError("it has no wheel for this platform" if listed else "the package index has no such release")
    for python in _interpreters(minors):
        with contextlib.suppress(TargetError):
            return _uv("venv", "--no-python-downloads", "--python", python, str(folder))
    try:
        _uv("venv", "--python", f"3.{minors[0]}", str(folder))
    except TargetError:
        raise TargetError(f"it needs Python 3.{minors[0]}, which is not on PATH and could not be fetched") from None


def supported_pythons(listed: list[Wheel]) -> list[int]:
    """The minor versions of Python 3 that can install one of these wheels here, the nearest to qfuzz's own first."""

    def fits(minor: int) -> bool:
        tags = {*cpython_tags((3, minor), [f"cp3{minor}"]), *compatible_tags((3, minor), f"cp3{minor}")}
        return any(wheel.tags & tags and f"3.{minor}.99" in wheel.pythons for wheel in listed)

    own = sys.version_info.minor
    return sorted(filter(fits, range(_OLDEST_PYTHON, own + 5)), key=lambda minor: abs(minor - own))


def _interpreters(minors: list[int]) -> Iterator[str]:
    """Requests to uv, which does not see the Pythons that pyenv has installed but not selected."""
    pyenv = Path(os.environ.get("PYENV_ROOT") or Path.home() / ".pyenv")
    for minor in minors:
        yield sys.executable if minor == sys.version_info.minor else f"3.{minor}"
        yield from map(str, pyenv.glob(f"versions/3.{minor}.*/bin/python"))


def _uv(*arguments: str, seconds: float = INSTALL_SECONDS) -> None:
    """Runs uv with no settings file, since a project's or a user's can put another release in the place of this one."""
    environment = {
        name: value
        for name, value in os.environ.items()
        if name.startswith(_UV_VARIABLES) or not name.startswith(("UV_", "PYTHONPATH"))
    }
    if index := named_index():
        environment["UV_DEFAULT_INDEX"] = index
    command = [find_uv_bin(), "--quiet", "--no-config", *arguments]
    try:
        status, said = processes.run(command, seconds, env=environment, cwd=cache_folder())
    except subprocess.TimeoutExpired:
        raise TargetError(f"it took over {seconds / 60:g} minutes") from None
    if status:
        raise TargetError(" ".join(said.replace("×", "").replace("╰─▶", "").split()))
