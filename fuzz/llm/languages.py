"""Gives each language what it needs from the rest of qfuzz."""

from __future__ import annotations

import contextlib
import threading
from collections.abc import Callable, Sequence

from qfuzz.generators.llm.loop import Stopped
from qfuzz.generators.llm.openqasm import OpenQasm
from qfuzz.generators.llm.python import QiskitPython
from qfuzz.generators.llm.salvage import Language, Reading
from qfuzz.program.errors import UsageError
from qfuzz.program.form import Program
from qfuzz.sandbox.harvester import Harvester, SandboxUnavailable
from qfuzz.targets.compiler import Declined
from qfuzz.targets.qiskit.gates import METHODS
from qfuzz.targets.request import TargetRequest, open_target


class _Sandbox:
    """The feed's thread runs scripts in it, and the campaign's thread closes it."""

    def __init__(self, python: str, deadline: float) -> None:
        self._harvester, self._busy, self._closed = Harvester(python, deadline=deadline), threading.Lock(), False

    def run(self, source: str) -> Reading:
        with self._busy:
            if self._closed:  # a harvester would start again
                raise Stopped
            try:
                harvest = self._harvester.harvest(source)
            except TimeoutError:
                raise Stopped from None
        return Reading(harvest.programs, harvest.error, harvest.error_line, harvest.crashes, bool(harvest.skipped))

    def close(self) -> None:
        self._closed = True
        self._harvester.close()  # ends the script under way
        with self._busy:
            self._harvester.close()


def _open_qiskit(requests: Sequence[TargetRequest], closing: contextlib.ExitStack, deadline: float) -> Language:
    release = next((request.text for request in requests if request.text.startswith("qiskit")), "qiskit")
    with open_target(TargetRequest(release), deadline) as target:
        compiler, python, imports = target.compiler, target.python, target.imports
    try:
        sandbox = closing.enter_context(contextlib.closing(_Sandbox(python, deadline)))
    except SandboxUnavailable as error:
        hint = "" if "--llm-language" in str(error) else "; --llm-language qasm needs none"
        raise UsageError(f"{error}{hint}") from None

    def render(program: Program) -> str | None:
        try:
            source = compiler.render(program).rpartition("\nqubits = ")[0]
        except Declined:
            return None
        return None if "custom_gate(" in source else source  # a function of qfuzz's, which the model cannot call

    return QiskitPython(sandbox.run, render, imports | {"math": "import math"}, METHODS)


LANGUAGES: dict[str, Callable[[Sequence[TargetRequest], contextlib.ExitStack, float], Language]] = {
    "qasm": lambda requests, closing, deadline: OpenQasm(),
    "qiskit": _open_qiskit,
}
