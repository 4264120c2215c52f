"""The published releases of a compiler, from the one package index that qfuzz both lists and installs from."""

from __future__ import annotations

import contextlib
import json
import os
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from importlib import metadata
from pathlib import Path
from typing import TYPE_CHECKING

from packaging.specifiers import SpecifierSet
from packaging.tags import Tag
from packaging.utils import parse_wheel_filename
from packaging.version import Version
from platformdirs import user_cache_path

from qfuzz.targets import wheels
from qfuzz.targets.client import TargetError
from qfuzz.targets.compiler import Compiler

if TYPE_CHECKING:
    from pypi_simple import DistributionPackage, PyPISimple

INDEX_VARIABLES = ("UV_DEFAULT_INDEX", "UV_INDEX_URL", "PIP_INDEX_URL")
# The digest of each wheel of the releases that the shipped baseline was accepted on; `make wheels` writes it.
SHIPPED_DIGESTS = Path(__file__).with_name("published.json")
_INDEX_SECONDS = 30
_GLANCE_SECONDS = 3  # for a question that the user did not ask, and that has a safe answer


@dataclass(frozen=True)
class Wheel:
    version: Version
    tags: frozenset[Tag]
    pythons: SpecifierSet
    listing: DistributionPackage


def cache_folder() -> Path:
    return Path(os.environ.get("QFUZZ_CACHE") or user_cache_path("qfuzz")).absolute()


def named_index() -> str | None:
    """None stands for the public index."""
    return next(filter(None, map(os.environ.get, INDEX_VARIABLES)), None)


@contextlib.contextmanager
def _index() -> Iterator[PyPISimple]:
    import pypi_simple as simple

    try:
        with simple.PyPISimple(named_index() or simple.PYPI_SIMPLE_ENDPOINT) as client:
            yield client
    except simple.NoSuchProjectError:
        raise TargetError("the package index does not have it") from None
    except (OSError, ValueError, simple.UnsupportedRepoVersionError) as error:
        # The error's own text has the index's address, which may hold a password.
        raise TargetError(f"the package index gave no usable answer: {type(error).__name__}") from None


def published_wheels(distribution: str, seconds: float = _INDEX_SECONDS) -> list[Wheel]:
    """For every platform and Python."""
    with _index() as index:
        listings = index.get_project_page(distribution, timeout=seconds).packages
    found = []
    for listing in listings:
        with contextlib.suppress(ValueError):  # a source archive, or a file from before today's rules for names
            _, version, _, tags = parse_wheel_filename(listing.filename)
            found.append(Wheel(version, tags, SpecifierSet(listing.requires_python or ""), listing))
    return found


def published_releases(compiler: type[Compiler]) -> list[str]:
    """The supported ones, oldest first, without pre-releases and withdrawn releases."""
    try:
        found = published_wheels(compiler.distribution)
    except TargetError as cause:
        raise TargetError(
            f"cannot list the releases of {compiler.distribution} ({cause}); name them with --release"
        ) from None
    versions = sorted({wheel.version for wheel in found if not wheel.listing.is_yanked})
    return [str(version) for version in versions if version >= Version(compiler.oldest) and not version.is_prerelease]


def fetch_digest(wheel: Wheel, package: str) -> str:
    with _index() as index, tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "download.whl"
        index.download_package(wheel.listing, path, verify=bool(wheel.listing.digests), timeout=_INDEX_SECONDS)
        return wheels.digest_of(wheels.hash_wheel(path, package))


def is_published(distribution: str, version: str, folder: Path, digest: str) -> bool:
    """Whether the package in `folder`, whose files have this digest, is a published wheel of that release.

    A release that qfuzz has no digests for is compared with the index's wheel, once. With no index it is not published.
    """
    shipped = json.loads(SHIPPED_DIGESTS.read_text()).get(f"{distribution}=={version}")
    if shipped is not None and digest in shipped:
        return True
    installed = wheels.installed_in([str(folder.parent)], distribution)
    if shipped is not None or installed is None or Version(version).local:
        return False
    if wheels.digest_of(wheels.recorded(installed, folder.name)) != digest:
        return False
    return digest in _digests_like(installed, distribution, folder.name)


def _digests_like(installed: metadata.Distribution, distribution: str, package: str) -> list[str]:
    """Those of the index's wheels of this release for this platform."""
    version, tags = Version(installed.version), wheels.tags_of(installed)
    platform = wheels.digest_of(dict.fromkeys(map(str, tags), named_index() or ""))
    note = cache_folder() / "wheels" / f"{distribution}-{version}-{platform}"
    with contextlib.suppress(OSError):
        if digests := note.read_text().split():
            return digests
    try:
        listed = published_wheels(distribution, _GLANCE_SECONDS)
        digests = [fetch_digest(wheel, package) for wheel in listed if wheel.version == version and wheel.tags & tags]
    except TargetError:
        return []
    with contextlib.suppress(OSError):
        note.parent.mkdir(parents=True, exist_ok=True)
        note.write_text("\n".join(digests))
    return digests
