"""In the sandbox: runs a script, and reports its error and the passes that it ran."""

from __future__ import annotations

import json
import os
import sys
import traceback
import types
from collections.abc import Callable
from pathlib import Path
from typing import Any

from qfuzz.targets.calls.hosted.blame import site_of
from qfuzz.targets.watching.calls import read_calls
from qfuzz.targets.watching.recording import Recording, Sdk
from qfuzz.targets.watching.start import VARIABLE

MOST_CIRCUITS = 20
Send = Callable[[dict[str, Any]], None]


def describe(error: BaseException) -> str:
    text = error.msg if isinstance(error, SyntaxError) else str(error)
    return f"{type(error).__name__}: {text}".rstrip(": ")[:1000]


def lines_in(path: str, error: BaseException) -> list[int]:
    return [line for frame, line in traceback.walk_tb(error.__traceback__) if frame.f_code.co_filename == path]


def execute(source: str, path: str, package: str, send: Send) -> dict[str, Any]:
    """Gives the script's variables."""
    module = sys.modules["__main__"] = types.ModuleType("__main__")
    module.__file__, sys.argv = path, [path]
    try:
        exec(compile(source, path, "exec", dont_inherit=True), vars(module))
    except BaseException as error:
        if not (isinstance(error, SystemExit) and error.code in (None, 0)):
            own_syntax = isinstance(error, SyntaxError) and error.filename == path
            lines = [getattr(error, "lineno", None)] if own_syntax else lines_in(path, error)
            send({"error": describe(error), "line": lines[-1] if lines else None, "site": site_of(error, package)})
    return vars(module)


def gather_watched(hooks: Any, gather: Any, request: dict[str, Any], send: Send) -> None:
    """`hooks` is the SDK's module for `watch`. Without a `gather`, it also reads the circuits left behind."""
    os.environ[VARIABLE] = json.dumps([folder := os.getcwd(), {}])
    hooks.install()
    if gather is not None:
        gather(request, send)
    else:
        variables = execute(request["source"], request["path"], hooks.SDK.package, send)
        for name, value in list(variables.items()):
            if (program := _program_in(hooks.SDK, value)) is not None:
                send({"name": name, "program": program})
    changes = [call for call in read_calls(Path(folder)) if call.source is not None and call.passes[0].entry]
    for call in changes[:MOST_CIRCUITS]:
        send({"pass": call.passes[0].entry, "options": call.passes[0].options, "input": _encoded(call.source)})


def _program_in(sdk: Sdk, value: Any) -> Any:
    recording = Recording(sdk, "")
    with recording.looking():
        if sdk.pair(value, value) is not None:
            recording.begin(value)
    return recording.call.source and _encoded(recording.call.source)


def _encoded(circuit: Any) -> dict[str, Any]:
    qregs, cregs = (
        [{"is": "register", "name": name, "size": size}] * bool(size)
        for name, size in (("q", circuit.qubits), ("c", circuit.bits))
    )
    return {"is": "program", "qregs": qregs, "cregs": cregs, "body": circuit.bodies[0]}
