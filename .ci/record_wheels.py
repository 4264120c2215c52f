"""Records the digest of every published wheel of the releases that the shipped baseline was accepted on."""

import json
from importlib import metadata

from packaging.version import Version

from qfuzz.crashes.baseline import choose_baseline
from qfuzz.targets.registry import compiler_class, compiler_names
from qfuzz.targets.releases import SHIPPED_DIGESTS, fetch_digest, published_wheels
from qfuzz.targets.wheels import packages_of

baseline, digests = choose_baseline(None), {}
for name in filter(baseline.accepted_on, compiler_names()):
    distribution = compiler_class(name).distribution
    (package,) = packages_of(metadata.distribution(distribution))
    listed = published_wheels(distribution)
    for release in {build.version for build in baseline.accepted_on(name)}:
        chosen = (wheel for wheel in listed if wheel.version == Version(release))
        digests[f"{distribution}=={release}"] = sorted({fetch_digest(wheel, package) for wheel in chosen})
SHIPPED_DIGESTS.write_text(json.dumps(digests, indent=2, sort_keys=True) + "\n")
