"""Pairs each target of a run with the build that its failures are compared with."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from qfuzz.campaign.acceptance import Acceptance
from qfuzz.campaign.dispatch import Dispatcher, trouble_of
from qfuzz.crashes.accepted import reference_option
from qfuzz.program.errors import UsageError
from qfuzz.targets.request import TargetRequest, requests_for
from qfuzz.targets.target import TargetSpec
from qfuzz.worker.jobs import Describe, Description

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


def default_reference(
    request: TargetRequest,
    own: Description,
    acceptance: Acceptance,
    dispatcher: Dispatcher,
    notify: Callable[[str], None],
) -> tuple[TargetRequest, Description] | str:
    """The build that the baseline was accepted on, which may have to be installed; or else a remark on its absence."""
    choice = acceptance.default_reference(own.build)
    if not choice.target:
        return choice.missing or ""
    notify(f"{own.build.key} is not the build that the baseline was accepted on; comparing with {choice.target}")
    reference = request.on(choice.target)
    result = dispatcher.try_each([Describe(reference)])[reference]
    if result.value is None:
        return f"{choice.target} cannot be had ({trouble_of(result)}); add {reference_option(own.compiler)}"
    return reference, result.value
