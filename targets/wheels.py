"""Digests of a package's files, which are the same in a wheel and wherever that wheel is installed."""

from __future__ import annotations

import base64
import csv
import hashlib
import os
import zipfile
from collections.abc import Iterable, Mapping
from importlib import metadata
from pathlib import Path

from packaging.tags import Tag, parse_tag
from packaging.utils import canonicalize_name

Hashes = dict[str, str]  # a file's path from the folder that holds its package: its hash, as a wheel's RECORD has it


def hash_file(path: Path) -> str:
    with path.open("rb") as file:
        return _as_recorded(hashlib.file_digest(file, "sha256").digest())


def _as_recorded(digest: bytes) -> str:
    return f"sha256={base64.urlsafe_b64encode(digest).decode().rstrip('=')}"


def digest_of(hashes: Mapping[str, str]) -> str:
    return hashlib.sha256(ascii(sorted(hashes.items())).encode()).hexdigest()[:20]


def _counts(path: str) -> bool:
    """Bytecode and hidden files come and go with use."""
    return not any(part == "__pycache__" or part.startswith(".") for part in path.split("/"))


def hash_wheel(wheel: Path, package: str) -> Hashes:
    with zipfile.ZipFile(wheel) as archive:
        names = (name for name in archive.namelist() if name.startswith(f"{package}/") and not name.endswith("/"))
        return {name: _as_recorded(hashlib.sha256(archive.read(name)).digest()) for name in names if _counts(name)}


def hash_package(folder: Path, distribution: str, beside: Iterable[Path] = ()) -> Hashes:
    """The files as they are now, less those that other distributions put there, as pytket's extensions do.

    `beside` holds the package's other folders, where it spreads over several.
    """
    paths = {
        (Path(parent) / name).relative_to(folder.parent).as_posix()
        for parent, _, names in os.walk(folder, followlinks=True)
        if not parent.endswith("__pycache__")
        for name in names
    }
    paths = set(filter(_counts, paths))
    sites = list(dict.fromkeys(str(one.parent) for one in (folder, *beside)))
    own = installed_in(sites, distribution)
    if own and (unlisted := paths - recorded(own).keys()):
        for other in metadata.distributions(path=sites):
            paths -= unlisted & recorded(other).keys()
    return {path: hash_file(folder.parent / path) for path in paths if (folder.parent / path).is_file()}


def installed_in(folders: Iterable[str], distribution: str) -> metadata.Distribution | None:
    return next(iter(metadata.distributions(name=canonicalize_name(distribution), path=list(folders))), None)


def _record(installed: metadata.Distribution) -> list[list[str]]:
    """The path, hash and size of each file that came in the wheel."""
    rows = csv.reader((installed.read_text("RECORD") or "").splitlines())
    return [row for row in rows if len(row) == 3 and row[1] and _counts(row[0])]


def recorded(installed: metadata.Distribution, package: str = "") -> Hashes:
    """What the installer wrote, in all or in one package."""
    return {path: hashed for path, hashed, _ in _record(installed) if not package or path.startswith(f"{package}/")}


def packages_of(installed: metadata.Distribution) -> list[str]:
    """An extension's is the package that it extends. Some wheels ship their tests as a further one."""
    return sorted({path.partition("/")[0] for path in recorded(installed) if path.endswith("/__init__.py")} - {"tests"})


def has_every_file(site: Path) -> bool:
    """Goes by sizes, which is quick enough for a whole environment. Two distributions may claim one path."""
    sizes: dict[str, set[str]] = {}
    for installed in metadata.distributions(path=[str(site)]):
        for path, _, size in _record(installed):
            sizes.setdefault(path, set()).add(size)
    try:
        return all(claimed & {"", str(os.path.getsize(f"{site}/{path}"))} for path, claimed in sizes.items())
    except OSError:
        return False


def tags_of(installed: metadata.Distribution) -> frozenset[Tag]:
    lines = (installed.read_text("WHEEL") or "").splitlines()
    return frozenset().union(*(parse_tag(line[4:].strip()) for line in lines if line.startswith("Tag:")))
