"""From what a user asked for to a running target."""

from __future__ import annotations

from dataclasses import dataclass, replace

from qfuzz.program.form import NO_DATA, Data
from qfuzz.targets.extras import extended
from qfuzz.targets.registry import DEFAULT_TARGETS, compiler_class, extras_for
from qfuzz.targets.target import Target, TargetSpec


@dataclass(frozen=True)
class TargetRequest:
    """All that any process needs to open the same target. Findings store it, so that they can be replayed.

    `own_passes` are the user's, as `module:Name`, importable from `folder`. `options` describe the user's compiler.
    """

    text: str
    own_passes: tuple[str, ...] = ()
    folder: str = ""
    options: Data = NO_DATA

    def on(self, text: str) -> TargetRequest:
        """The same passes, on another release or interpreter."""
        return replace(self, text=text)


def requests_for(targets: tuple[str, ...], passes: tuple[str, ...], options: Data = NO_DATA) -> list[TargetRequest]:
    """Checks the names, and starts nothing. Raises `TargetError`."""
    texts = dict.fromkeys(str(TargetSpec.parse(text)) for text in targets or DEFAULT_TARGETS)
    return [TargetRequest(text) for text in texts]


def open_target(request: TargetRequest) -> Target:
    spec = TargetSpec.parse(request.text)
    return Target(spec, extended(compiler_class(spec.name), extras_for(spec.name)))
