"""What the model is aimed at: the file or docstring that `--focus` names, a diff, or what the campaign has not met."""

from __future__ import annotations

import contextlib
import os
import random
import re
from collections.abc import Sequence
from pathlib import Path

from qfuzz.changed.diff import read_diff
from qfuzz.generators.llm.focus import Focus
from qfuzz.generators.llm.loop import LONGEST_AIM
from qfuzz.program.errors import UsageError
from qfuzz.reach.measure import unmet_names
from qfuzz.store.database import Store
from qfuzz.targets.client import NEVER
from qfuzz.targets.host.answers import Evaluated, Raised
from qfuzz.targets.registry import compiler_class
from qfuzz.targets.request import TargetRequest, open_target
from qfuzz.targets.target import TargetSpec

LARGEST_FILE = 1 << 20
AIMED = 0.5  # of the requests
FIRST_MEASURE, MEASURE_EVERY = 8, 200  # requests; the first programs show what any program meets


def read_focus(name: str, requests: Sequence[TargetRequest], deadline: float = NEVER) -> Focus:
    if os.path.exists(name):
        return Focus.of_text(name, _file_text(name))
    if "." not in name or not all(part.isidentifier() for part in name.split(".")):
        raise UsageError(f"--focus {name!r} is neither a file nor a dotted name such as qiskit.circuit.library.RZZGate")
    return Focus.of_api(name, _docstring(name, requests, deadline))


def focus_on_diff(path: Path) -> Focus | None:
    """Its changed lines, each under its file and function. None where it has none."""
    edits = [(file.path, edit) for file in read_diff(path).files for edit in file.edits]
    text = "\n\n".join("\n".join([f"{name} {edit.heading}", *edit.added, *edit.removed]) for name, edit in edits)
    return Focus.of_text(path.name, text[:LARGEST_FILE]) if edits else None


class UnmetNames:
    """Gives requests the public functions that the campaign in `folder` has not called, with their documentation."""

    def __init__(self, folder: Path, request: TargetRequest, deadline: float) -> None:
        self._folder, self._request, self._deadline = folder, request, deadline
        self._names: list[tuple[str, str]] = []
        self._requests = 0

    def __call__(self, rng: random.Random) -> str:
        self._requests += 1
        if self._requests % MEASURE_EVERY == FIRST_MEASURE:
            with contextlib.suppress(TimeoutError), Store(self._folder) as store:
                with open_target(self._request, self._deadline) as target:
                    unmet, modules = unmet_names(store, target), target.compiler.callable_modules
                self._names = [(name, doc) for name, doc in unmet.items() if doc and re.match(modules, name)]
        if not self._names or rng.random() > AIMED:
            return ""
        name, documentation = rng.choice(self._names)
        return f"Call `{name}` in it, which is documented so: {' '.join(documentation.split())[:LONGEST_AIM]}"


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
