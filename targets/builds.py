"""Which build of a compiler a target runs. A working tree shares a release's version string, but not its files."""

from __future__ import annotations

import dataclasses
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from packaging.version import Version

from qfuzz.targets import wheels
from qfuzz.targets.client import TargetError
from qfuzz.targets.releases import is_published
from qfuzz.targets.target import Target


@dataclass(frozen=True)
class Build:
    """`digest` covers the files of the compiler's package, and is empty where they are not known."""

    compiler: str
    version: str
    digest: str = ""
    published: bool = False  # the files are those of a published wheel of this version

    @property
    def key(self) -> str:
        """Its name among a campaign's builds."""
        return f"{self.compiler} {self.version}"

    @property
    def is_users_code(self) -> bool:
        """A command or a user's own pass, whose version ends in a digest of that code."""
        return (Version(self.version).local or "").rpartition(".")[2].startswith(("own", "cmd"))

    def is_same(self, other: Build) -> bool:
        """The wheels of one release for different platforms are one build."""
        if self.compiler != other.compiler:
            return False
        if self.published and other.published:
            return Version(self.version) == Version(other.version)
        if self.digest and other.digest:
            return self.digest == other.digest
        return self.is_users_code and self.version == other.version


def assumed_build(compiler: str, version: str) -> Build:
    """The build that a version string alone stands for."""
    parsed = Version(version)
    return Build(compiler, version, published=not (parsed.local or parsed.is_devrelease))


def build_of(target: Target) -> Build:
    compiler = target.compiler
    if target.spec.command:
        return Build(compiler.name, target.version, wheels.digest_of({"command": target.version}))
    found = target.value_of(
        "from qfuzz.targets.host.location import locate", f"locate({compiler.distribution!r}, {compiler.name!r})"
    )
    if found is None:
        raise TargetError(f"{target.spec}: cannot tell where {compiler.distribution} is installed")
    folders = [Path(folder) for folder in found["folders"]]
    hashes = {name: wheels.hash_file(Path(file)) for name, file in found["strays"].items()}
    for folder in reversed(folders):  # the first folder's file is the one imported
        hashes |= wheels.hash_package(folder, compiler.distribution, folders)
    if target.version != compiler.info.version:
        return Build(compiler.name, target.version, wheels.digest_of(hashes | {"passes": target.version}))
    digest = wheels.digest_of(hashes)
    published = bool(target.spec.release) or any(
        is_published(compiler.distribution, target.version, folder, digest) for folder in folders
    )
    return Build(compiler.name, target.version, digest, published)


def encode_build(build: Build) -> dict[str, Any]:
    return dataclasses.asdict(build)


def decode_build(value: dict[str, Any]) -> Build:
    """Raises `ValueError` for anything but an encoded build."""
    match value:
        case {"compiler": str(compiler), "version": str(version), "digest": str(digest), "published": bool(published)}:
            Version(version)
            if not digest or digest.isalnum():
                return Build(compiler, version, digest, published)
    raise ValueError(f"{value!r:.80} is not a build")
