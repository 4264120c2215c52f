"""A target whose only subjects are a user's passes."""

from __future__ import annotations

import hashlib
import json
import subprocess
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from qfuzz.program.form import Program
from qfuzz.targets.client import NEVER, START_SECONDS, TargetError, host_environment
from qfuzz.targets.compiler import Compiler, Declined, Recipe, Refusal, Subject
from qfuzz.targets.extras import extended
from qfuzz.targets.own.hosted import survey
from qfuzz.targets.own.offer import Offer
from qfuzz.targets.own.passes import OwnPass
from qfuzz.targets.registry import compiler_class
from qfuzz.targets.settings import Settings
from qfuzz.targets.target import Target, TargetSpec

_ADAPTER = "qfuzz.targets.own.hosted.adapter"
_CALL_SECONDS = 5.0
SDK_TARGETS = tuple(survey.SDKS.values())


def check_name(name: str) -> None:
    """The name goes into source, so it holds nothing but identifiers."""
    module, _, attribute = name.partition(":")
    if module.endswith(".py") or not all(part.isidentifier() for part in (*module.split("."), attribute)):
        raise TargetError(f"{name!r} does not name a pass; write module:Name, with the module as `import` takes it")


def target_of_each(python: str, folder: str, names: Sequence[str]) -> dict[str, str]:
    """Which SDK each pass belongs to. Another process imports them, as they may do anything."""
    command = [python, "-c", f"import runpy; runpy.run_path({survey.__file__!r}, run_name='__main__')", folder, *names]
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

    def __init__(
        self, spec: TargetSpec, names: Sequence[str], folder: str, words: str, deadline: float = NEVER
    ) -> None:
        for name in names:
            check_name(name)
        sdk = compiler_class(spec.name)
        loading = type(sdk.__name__, (sdk,), {"adapter": _ADAPTER})
        super().__init__(spec, loading, arguments=[json.dumps([sdk.adapter, folder, names])], deadline=deadline)
        try:
            surveyed = _checked(self._survey(folder, names))
            passes = [OwnPass(name, found, words, sdk.profile) for name, found in surveyed.items()]
        except (TargetError, TimeoutError):
            self.close()
            raise
        stated = json.dumps([[found["digest"], found["contract"]] for found in surveyed.values()] + [words])
        self._digest = hashlib.sha256(stated.encode()).hexdigest()[:7]
        self.compiler = _with_only(sdk, passes)(self.compiler.info)

    def _survey(self, folder: str, names: Sequence[str]) -> Mapping[str, Any]:
        """It runs the user's code, so a child of the host does it. One that is lost in a call is for the campaign."""
        for calls, limit in ((True, _CALL_SECONDS), (False, START_SECONDS)):
            arguments = folder, list(names), self.spec.name, calls
            answer = self.evaluate("", f"sys.modules[{survey.__name__!r}].survey{arguments!r}", limit)
            if "value" in answer:
                self.host.refresh()
                return answer["value"]
        said = answer["raised"]["message"] if "raised" in answer else answer["output"].strip().rpartition("\n")[2]
        raise TargetError(f"loading {', '.join(names)} ended Python or did not finish. {said}")

    @property
    def version(self) -> str:
        return f"{super().version}{'.' if '+' in super().version else '+'}own{self._digest}"


def _with_only(sdk: type[Compiler], passes: Sequence[OwnPass]) -> type[Compiler]:
    class WithOwnPasses(extended(sdk, [lambda _, own=own: own for own in passes])):  # type: ignore[misc]
        profile = replace(
            sdk.profile,
            gates=frozenset().union(*(own.profile.gates for own in passes)),
            features=frozenset().union(*(own.profile.features for own in passes)),
        )
        refusals = (
            *(Refusal(name.rpartition(".")[2], "", (own.name,)) for own in passes for name in own.promise.refuses),
            *sdk.refusals,
        )
        # The SDK's other errors mean that the pass misused it.
        deliberate = ("NotImplementedError", "TranspilerError")

        def list_subjects(self) -> Iterator[Subject]:
            for own in passes:
                yield from own.list_subjects()

        def recipe(self, program: Program, settings: Settings) -> Recipe:
            if any(step.name not in self.subjects for step in settings.steps):
                raise Declined("this target has only the user's passes")
            return super().recipe(program, settings)

        def offer(self, settings: Settings) -> Offer | None:
            return next((own.offer for own in passes for step in settings.steps if step.name == own.name), None)

        def isolate(self, name: str, program: Program, settings: Settings) -> Iterator[Settings]:
            return iter(())  # an inner pass keeps the arguments that the user gave it

    return WithOwnPasses
