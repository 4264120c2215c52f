"""A host's entry point: `python main.py ADAPTER MEMORY_BYTES [FOLDER]...`.

It imports the compiler once and then only forks. Each child serves requests until it dies or retires, so a crash, a
hang or a wish for a fresh process costs a fork and not an import. The parent never compiles, because a child forked
after a Qiskit compilation deadlocks.
"""

from __future__ import annotations

import contextlib
import gc
import importlib
import importlib.util
import json
import os
import select
import signal
import sys
import traceback
import types
import warnings
from pathlib import Path

OUTPUT_TAIL = 8192
COLLECT_AFTER = 50_000  # new objects; at Python's own pace, collecting is a good part of a late import


def reach_own_package() -> None:
    """Makes this copy of `qfuzz.targets` importable, also in an environment that has no qfuzz, or another one."""
    targets = Path(__file__).resolve().parent.parent
    sys.path[:] = [entry for entry in sys.path if Path(entry).resolve() != targets / "host"]
    if importlib.util.find_spec("qfuzz") is None:
        sys.modules["qfuzz"] = types.ModuleType("qfuzz")
        sys.modules["qfuzz"].__path__ = []
    package = sys.modules["qfuzz.targets"] = types.ModuleType("qfuzz.targets")
    package.__path__ = [str(targets)]


def watch(child: int, output: int, owner: int) -> tuple[int, bytes]:
    """Drains the child's output until it ends, and takes it down with us if our owner is gone."""
    tail, closed = b"", False
    while True:
        if not closed and select.select([output], [], [], 0.2)[0]:
            chunk = os.read(output, 1 << 16)
            tail, closed = (tail + chunk)[-OUTPUT_TAIL:], not chunk
        elif closed:
            select.select([], [], [], 0.001)
        if os.getppid() != owner:
            os.killpg(0, signal.SIGKILL)
        ended, status = os.waitpid(child, os.WNOHANG)
        if ended:
            if select.select([output], [], [], 0)[0]:
                tail = (tail + os.read(output, 1 << 16))[-OUTPUT_TAIL:]
            return os.waitstatus_to_exitcode(status), tail


def main() -> None:
    adapter_name, memory, *folders = sys.argv[1:]
    owner = os.getppid()
    requests, replies = os.dup(0), os.dup(1)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    warnings.simplefilter("ignore")
    gc.set_threshold(COLLECT_AFTER)
    gc.disable()  # importing a compiler leaves little garbage, and giving it probes makes millions of objects
    reach_own_package()
    sys.path += folders
    from qfuzz.targets.host.answers import Died, encode
    from qfuzz.targets.host.imports import LateImports
    from qfuzz.targets.host.reach.probes import VARIABLE
    from qfuzz.targets.host.reach.recorder import Recorder
    from qfuzz.targets.host.server import Server
    from qfuzz.targets.host.session import Session

    recorder = Recorder(*json.loads(os.environ.pop(VARIABLE, "[]")))
    session = Session(importlib.import_module(adapter_name), recorder)
    imports = LateImports()
    gc.enable()
    while True:
        recorder.catch_up()
        gc.freeze()  # keeps the children's collections off the pages that they share with us
        output, child_output = os.pipe()
        spent = sum(os.times()[:4])
        child = os.fork()
        if child == 0:
            try:
                os.dup2(child_output, 1)
                os.dup2(child_output, 2)
                Server(session, requests, replies, spent, int(memory)).serve(imports.note)
            except BaseException:
                traceback.print_exc()
            finally:
                os._exit(70)
        os.close(child_output)
        status, tail = watch(child, output, owner)
        os.close(output)
        if status == Server.CLOSED:
            return
        if status != Server.RETIRED:
            death = Died(status, tail.decode(errors="replace"))
            with contextlib.suppress(BrokenPipeError):
                os.write(replies, f"\n0 0 {sum(os.times()[:4])} {encode(death)}\r\n".encode())
        if not folders:  # a user's own modules may do what a fork does not survive, such as start threads
            imports.repeat()


if __name__ == "__main__":
    main()
