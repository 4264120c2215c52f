"""A target whose only subjects are a user's passes."""

from __future__ import annotations

import copy
import hashlib
import json
import subprocess
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

from qfuzz.targets.client import NEVER, START_SECONDS, TargetError, host_environment
from qfuzz.targets.compiler import Compiler, HostInfo
from qfuzz.targets.extras import Extended
from qfuzz.targets.host.answers import Evaluated, Raised
from qfuzz.targets.own.forms import OwnPasses
from qfuzz.targets.own.hosted import survey
from qfuzz.targets.own.offer import Offer
from qfuzz.targets.own.passes import OwnPass
from qfuzz.targets.own.promise import Promise, parse_promise
from qfuzz.targets.registry import compiler_class, compiler_classes
from qfuzz.targets.settings import Settings
from qfuzz.targets.target import Target, TargetSpec, cause_of

_CALL_SECONDS = 5.0


def check_name(name: str) -> None:
    """The name goes into source, so it holds nothing but identifiers."""
    module, _, attribute = name.partition(":")
    if module.endswith(".py") or not all(part.isidentifier() for part in (*module.split("."), attribute)):
        raise TargetError(f"{name!r} does not name a pass; write module:Name, with the module as `import` takes it")


def known_sdks() -> list[tuple[Any, ...]]:
    """The fields of each `survey.Sdk`, as plain values that can travel."""
    return [
        (kind.name, kind.packages[0], own.circuit_class, own.sample, list(own.classes), own.described)
        for kind in compiler_classes()
        if (own := kind.own_passes)
    ]


def target_of_each(python: str, folder: str, names: Sequence[str]) -> dict[str, str]:
    """Which SDK each pass belongs to. Another process imports them, as they may do anything."""
    start = f"import runpy; runpy.run_path({survey.__file__!r}, run_name='__main__')"
    command = [python, "-c", start, json.dumps([known_sdks(), folder, names])]
    try:
        result = subprocess.run(
            command, stdin=subprocess.DEVNULL, capture_output=True, env=host_environment(), timeout=START_SECONDS
        )
    except subprocess.TimeoutExpired:
        raise TargetError(f"importing {', '.join(names)} took over {START_SECONDS:g} seconds") from None
    if not result.stdout:
        said = result.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        raise TargetError(f"importing {', '.join(names)} ended Python with status {result.returncode}. {said}")
    return {name: found["target"] for name, found in _checked(json.loads(result.stdout)).items()}


def _checked(surveyed: Mapping[str, Any]) -> Mapping[str, Any]:
    for found in surveyed.values():
        if "error" in found:
            raise TargetError(found["error"])
    return surveyed


class OwnPassTarget(Target):
    """Its version is the SDK's with a digest of the user's source, so a campaign replays its findings after an edit."""

    adapter = "qfuzz.targets.own.hosted.adapter"

    def __init__(
        self, spec: TargetSpec, names: Sequence[str], folder: str, words: str, deadline: float = NEVER
    ) -> None:
        for name in names:
            check_name(name)
        sdk = compiler_class(spec.name)
        self._names, self._folder, self._words = names, folder, words
        super().__init__(spec, arguments=[json.dumps([sdk.adapter, folder, names])], deadline=deadline)
        stated = json.dumps([[found["digest"], found["contract"]] for found in self._surveyed.values()] + [words])
        self._digest = hashlib.sha256(stated.encode()).hexdigest()[:7]

    def compose(self, info: HostInfo) -> Compiler:
        if (forms := self.kind.own_passes) is None:
            raise TargetError(f"{self.spec.name} takes no passes of your own")
        profile = self.kind.profile
        passes = [OwnPass(name, found, self._words, profile, forms) for name, found in self._surveyed.items()]
        return _WithOwnPasses(self.kind(info), passes, forms)

    @property
    def promises(self) -> dict[str, Promise]:
        return {name: parse_promise(f"{found['contract']} {self._words}") for name, found in self._surveyed.items()}

    def under(self, words: str) -> OwnPassTarget:
        """The same passes in the same host, held to other words."""
        other = copy.copy(self)
        other._words = words
        other.compiler = other.compose(self.compiler.info)
        return other

    @cached_property
    def _surveyed(self) -> Mapping[str, Any]:
        """It runs the user's code, so a child of the host does it. One that is lost in a call is for the campaign."""
        for calls, limit in ((True, _CALL_SECONDS), (False, START_SECONDS)):
            arguments = known_sdks(), self._folder, list(self._names), self.spec.name, calls
            answer = self.evaluate("", f"sys.modules[{survey.__name__!r}].survey{arguments!r}", limit)
            if isinstance(answer, Evaluated):
                self.host.refresh()
                return _checked(answer.value)
        raise TargetError(f"loading {', '.join(self._names)} ended Python or did not finish. {cause_of(answer)}")

    @property
    def version(self) -> str:
        return f"{super().version}{'.' if '+' in super().version else '+'}own{self._digest}"


class _WithOwnPasses(Extended):
    """The SDK's own steps are no subjects here. They stay, for the failures that turn out to be the SDK's."""

    def __init__(self, sdk: Compiler, passes: Sequence[OwnPass], forms: OwnPasses) -> None:
        super().__init__(sdk)
        self.subjects.clear()
        for own in passes:
            self.join(own)
        self._passes = {own.name: own for own in passes}
        self.deliberate = ("NotImplementedError", *forms.refusing)  # the SDK's other errors mean that it was misused
        self.profile = replace(
            sdk.profile,
            gates=frozenset().union(*(own.profile.gates for own in passes)),
            features=frozenset().union(*(own.profile.features for own in passes)),
        )

    def _own(self, settings: Settings) -> OwnPass | None:
        return next((self._passes[step.name] for step in settings.steps if step.name in self._passes), None)

    def offer(self, settings: Settings) -> Offer | None:
        return own.offer if (own := self._own(settings)) else None

    def own_site(self, raised: Raised, settings: Settings) -> str:
        return own.site(raised) if (own := self._own(settings)) else ""

    def deliberate_in(self, settings: Settings) -> tuple[str, ...]:
        return self.deliberate if self._own(settings) else self.base.deliberate
