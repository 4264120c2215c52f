"""Pairs each target of a run with the build that its failures are compared with."""

from __future__ import annotations

from collections.abc import Sequence

from qfuzz.program.errors import UsageError
from qfuzz.targets.request import TargetRequest, requests_for
from qfuzz.targets.target import TargetSpec

NO_REFERENCE = "none"


def named_references(texts: Sequence[str], requests: Sequence[TargetRequest]) -> dict[TargetRequest, TargetRequest]:
    """From `--reference`, which names at most one build of each compiler."""
    if NO_REFERENCE in texts:
        if len(texts) > 1:
            raise UsageError("--reference none cannot stand beside another --reference")
        return {}
    pairs: dict[TargetRequest, TargetRequest] = {}
    for text in texts:
        (reference,) = requests_for((text,), ())
        name = TargetSpec.parse(reference.text).name
        fitting = [request for request in requests if TargetSpec.parse(request.text).name == name]
        if not fitting:
            raise UsageError(f"--reference {reference.text} is a build of {name}, which this run does not test")
        if pairs.keys() & fitting:
            raise UsageError(f"--reference names two builds of {name}; give one")
        pairs |= {request: request.on(reference.text) for request in fitting}
    return pairs
