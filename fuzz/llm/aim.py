"""Reads what `--focus` names: a file, or a docstring in a target's own environment."""

from __future__ import annotations

import os
from collections.abc import Sequence

from qfuzz.generators.llm.focus import Focus
from qfuzz.program.errors import UsageError
from qfuzz.targets.client import NEVER
from qfuzz.targets.host.answers import Evaluated, Raised
from qfuzz.targets.registry import compiler_class
from qfuzz.targets.request import TargetRequest, open_target
from qfuzz.targets.target import TargetSpec

LARGEST_FILE = 1 << 20


def read_focus(name: str, requests: Sequence[TargetRequest], deadline: float = NEVER) -> Focus:
    if os.path.exists(name):
        return Focus.of_text(name, _file_text(name))
    if "." not in name or not all(part.isidentifier() for part in name.split(".")):
        raise UsageError(f"--focus {name!r} is neither a file nor a dotted name such as qiskit.circuit.library.RZZGate")
    return Focus.of_api(name, _docstring(name, requests, deadline))


def _file_text(name: str) -> str:
    try:
        with open(name, "rb") as file:
            data = file.read(LARGEST_FILE + 1)
    except OSError as error:
        raise UsageError(f"cannot read --focus {name}: {error.strerror}") from None
    if len(data) > LARGEST_FILE:
        raise UsageError(f"--focus {name} is past the limit of {LARGEST_FILE >> 20} MB; give the part that matters")
    if b"\0" in data or not data.strip():
        raise UsageError(f"--focus {name} holds no UTF-8 text")
    return data.decode("utf-8-sig", errors="replace")


def _docstring(dotted: str, requests: Sequence[TargetRequest], deadline: float) -> str:
    package = dotted.partition(".")[0]
    requests = [request for request in requests if not TargetSpec.parse(request.text).command]
    owners = [one for one in requests if package in compiler_class(TargetSpec.parse(one.text).name).packages]
    cause = "a command has none"
    for request in owners or requests:
        with open_target(request, deadline) as target:
            answer = target.evaluate("import inspect, pkgutil", f"inspect.getdoc(pkgutil.resolve_name({dotted!r}))")
        if isinstance(answer, Evaluated):
            return answer.value or ""
        cause = answer.message if isinstance(answer, Raised) else "importing it ended the process"
    raise UsageError(f"--focus {dotted!r} is neither a file nor a name in the targets' environments ({cause})")
