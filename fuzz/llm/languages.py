"""Gives each language what it needs from the rest of qfuzz."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Sequence
from functools import partial

from qfuzz.crashes.reproducer.excerpts import WIRE_LISTS, without_unused
from qfuzz.generators.llm.openqasm import OpenQasm
from qfuzz.generators.llm.python import SdkPython
from qfuzz.generators.llm.salvage import Language
from qfuzz.llm.scripts import Scripts
from qfuzz.program.errors import UsageError
from qfuzz.program.form import Program
from qfuzz.sandbox.harvester import SandboxUnavailable
from qfuzz.targets.compiler import Declined
from qfuzz.targets.qiskit.gates import METHODS
from qfuzz.targets.registry import DEFAULT_TARGETS
from qfuzz.targets.request import TargetRequest, open_target
from qfuzz.targets.target import TargetSpec


def request_for(sdk: str, requests: Sequence[TargetRequest]) -> TargetRequest:
    """The run's own build of this SDK, or else the installed one."""
    return TargetRequest(next((one.text for one in requests if TargetSpec.parse(one.text).name == sdk), sdk))


def _open_python(
    sdk: str, requests: Sequence[TargetRequest], closing: contextlib.ExitStack, deadline: float
) -> Language:
    with open_target(request_for(sdk, requests), deadline) as target:
        compiler, python, imports = target.compiler, target.python, target.imports

    def python_of(name: str) -> str:
        if name == sdk:
            return python
        with open_target(request_for(name, requests), deadline) as other:
            return other.python

    try:
        scripts = closing.enter_context(contextlib.closing(Scripts(sdk, python_of, deadline)))
    except SandboxUnavailable as error:
        hint = "" if "--llm-language" in str(error) else "; --llm-language qasm needs none"
        raise UsageError(f"{error}{hint}") from None
    own = {name: line for name, line in imports.items() if not line.startswith("from qfuzz.")}

    def render(program: Program) -> str | None:
        try:
            return without_unused(compiler.render(program), names=WIRE_LISTS)
        except Declined:
            return None

    methods = METHODS if sdk == "qiskit" else frozenset()
    return SdkPython(sdk, compiler.title, scripts.run, render, own | {"math": "import math"}, methods)


LANGUAGES: dict[str, Callable[[Sequence[TargetRequest], contextlib.ExitStack, float], Language]] = {
    "qasm": lambda requests, closing, deadline: OpenQasm(),
    **{sdk: partial(_open_python, sdk) for sdk in DEFAULT_TARGETS},
}
