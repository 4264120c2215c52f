"""The fork server: `python main.py SETUP`, with a JSON line in and a JSON line out for each script.

It imports the SDK once and never runs a script itself, so each script starts from the same clean process.
"""

from __future__ import annotations

import functools
import gc
import importlib
import json
import os
import shutil
import sys
import tempfile
import time
import types
import warnings
from typing import Any

_REPORTS = 3  # the only descriptor that a script's process keeps, beside the standard ones


def _reach_own_packages(setup: dict[str, Any]) -> None:
    """Only these folders of qfuzz can be read from here, and the interpreter may have no qfuzz installed."""
    own = os.path.dirname(os.path.abspath(__file__))
    sys.path[:] = [entry for entry in dict.fromkeys(sys.path + setup["imports"]) if entry != own]
    folders = {"qfuzz": [], "qfuzz.targets": [setup["targets"]], "qfuzz.sandbox": [], "qfuzz.sandbox.guest": [own]}
    for name, path in folders.items():
        sys.modules[name] = types.ModuleType(name)
        sys.modules[name].__path__ = path


def _gatherer(hooks: str) -> Any:
    """`hooks` names the module that watches an SDK's passes. Without it, the SDK is Qiskit, and nothing is watched."""
    from qfuzz.targets.calls.hosted.script import gather_watched

    is_qiskit = not hooks or ".qiskit." in hooks
    own = importlib.import_module("qfuzz.targets.qiskit.hosted.harvest.gather").gather if is_qiskit else None
    return functools.partial(gather_watched, importlib.import_module(hooks), own) if hooks else own


def _run_child(
    gather: Any, request: dict[str, Any], setup: dict[str, Any], scratch: str | None, reports: int, output: int
) -> None:
    from qfuzz.sandbox.guest import confine, supervise

    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(output, 1)
    os.dup2(output, 2)
    os.dup2(reports, _REPORTS, inheritable=False)
    os.closerange(_REPORTS + 1, 1 << 16)
    child = os.getpid()
    with open(_REPORTS, "w", encoding="ascii") as stream:

        def send(report: dict[str, Any]) -> None:
            if os.getpid() == child:  # a user's own script may have forked
                print(json.dumps(report), file=stream, flush=True)

        if scratch is None:
            sys.path.insert(0, os.path.dirname(os.path.abspath(request["path"])))
        else:
            os.chdir(scratch)
            os.environ.update(HOME=scratch, TMPDIR=scratch)
            tempfile.tempdir = scratch
            try:
                confine.die_with_parent()
                confine.set_inspectable(True)
                confine.limit_resources(supervise.MEMORY_BYTES, supervise.SCRATCH_BYTES)
                if setup["landlock"]:
                    confine.restrict_files(setup["readable"], scratch)
                confine.restrict_calls()
            except OSError as failure:
                send({"error": str(failure)})
                return
        gather(request, send)
        send({"done": True})


def main() -> None:
    setup = json.loads(sys.argv[1])
    replies = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)
    warnings.simplefilter("ignore")
    _reach_own_packages(setup)
    from qfuzz.sandbox.guest import confine, supervise

    if setup["scratch"]:
        confine.drop_privileges()  # before an import can start a thread, which would keep them
        confine.set_inspectable(False)
        confine.seccomp_library()
    gather = _gatherer(setup["hooks"])
    gc.freeze()
    clock = 0.0
    with open(os.dup(0), "rb") as requests:
        for line in requests:
            request = json.loads(line)
            scratch = setup["scratch"] and os.path.join(setup["scratch"], "work")
            if scratch:
                os.mkdir(scratch)
            (reports, child_reports), (output, child_output) = os.pipe(), os.pipe()
            child = os.fork()
            if child == 0:
                try:
                    _run_child(gather, request, setup, scratch, child_reports, child_output)
                finally:
                    os._exit(0)
            os.close(child_reports)
            os.close(child_output)
            reply = supervise.supervise(child, reports, output, request["seconds"], scratch)
            os.close(reports)
            os.close(output)
            try:
                if scratch:
                    shutil.rmtree(scratch)
            except (OSError, RecursionError):
                reply["spoilt"] = True
            reply["cpu_seconds"] += time.process_time() - clock
            clock = time.process_time()
            print(json.dumps(reply), file=replies, flush=True)


if __name__ == "__main__":
    main()
