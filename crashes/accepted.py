"""Which build a failure is compared with before a baseline may call it known."""

from __future__ import annotations

from dataclasses import dataclass

from packaging.version import Version

from qfuzz.crashes.baseline import Baseline
from qfuzz.targets.builds import Build
from qfuzz.targets.target import COMMAND


@dataclass(frozen=True)
class DefaultReference:
    """With neither field, no reference is needed: the baseline was accepted on this build, or expects nothing of it."""

    target: str = ""  # a published release, as in `qiskit==2.6.3`
    missing: str = ""  # a line that says why there is none, and what to pass


def default_reference(baseline: Baseline, tested: Build, identity: str | None = None) -> DefaultReference:
    """For the baseline as a whole, or for the one entry with this id."""
    accepted = [
        build
        for entry in baseline.of(tested.compiler)
        if identity in (None, entry.finding.id) and entry.covers(tested.version)
        for build in entry.builds
        # A release would run the user's pass as it is now, and so share each of its new faults.
        if build.is_users_code == tested.is_users_code
    ]
    if not accepted or any(map(tested.is_same, accepted)):
        return DefaultReference()
    if releases := sorted({Version(build.version) for build in accepted if build.published}):
        earlier = [release for release in releases if release <= Version(Version(tested.version).base_version)]
        return DefaultReference(target=f"{tested.compiler}=={earlier[-1] if earlier else releases[0]}")
    newest = max(accepted, key=lambda build: Version(build.version))
    return DefaultReference(
        missing=f"the baseline was accepted on another build of {newest.key}, which is no published release; "
        f"to compare with it, add {reference_option(tested.compiler)}"
    )


def reference_option(compiler: str) -> str:
    """What to pass for a build that qfuzz cannot fetch."""
    if compiler == COMMAND:
        return "--reference 'cmd:ACCEPTED-COMMAND {in} {out}'"
    return f"--reference {compiler}@ACCEPTED-ENV/bin/python"
