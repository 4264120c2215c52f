"""Which lines of some files a call runs, what it was doing when it raised, and where a host's modules are."""

from __future__ import annotations

import contextlib
import dis
import importlib.util
import inspect
import os
import sys
import sysconfig
from collections.abc import Iterator, Sequence
from types import FrameType
from typing import Any

from qfuzz.targets.host.answers import Coverage

MOST_LINES = 200_000  # of one call; a change that spins must still be seen to run


class Enough(BaseException):
    """Ends a traced call."""


def places(name: str) -> list[str]:
    """The folders of a top-level package, or a module's file, without importing it. The standard library has none."""
    try:
        spec = importlib.util.find_spec(name)
    except ValueError:  # a module made at run time
        return []
    if spec is None or not spec.has_location:
        return []
    found = list(spec.submodule_search_locations or [str(spec.origin)])
    return [place for place in found if os.path.dirname(place) != sysconfig.get_path("stdlib")]


def last_instruction(error: BaseException) -> str:
    """Of the last Python frame. After a call, what raised has no frame because it is native."""
    trace = error.__traceback__
    while trace is not None and trace.tb_next is not None:
        trace = trace.tb_next
    return "" if trace is None else dis.opname[trace.tb_frame.f_code.co_code[trace.tb_lasti]]


class Recorder:
    def __init__(self, files: Sequence[str], with_names: bool) -> None:
        self._files, self._with_names = frozenset(files), with_names
        self._lines: dict[str, set[int]] = {}
        self._depths: dict[str, int] = {}
        self._names: set[str] = set()
        self._left = MOST_LINES

    @contextlib.contextmanager
    def recording(self, script: str) -> Iterator[None]:
        """Depths count from the frame whose file is `script`."""
        self._script = script
        sys.settrace(self._on_call if self._files else None)
        sys.setprofile(self._on_any_call if self._with_names else None)
        try:
            yield
        finally:
            sys.setprofile(None)
            sys.settrace(None)

    def answer(self) -> Coverage:
        lines = {file: sorted(numbers) for file, numbers in self._lines.items()}
        return Coverage(lines, self._depths, sorted(self._names))

    def _on_call(self, frame: FrameType, event: str, argument: Any) -> Any:
        file = frame.f_code.co_filename
        # The body of a module or class runs for whichever subject happens to import it first.
        if file not in self._files or not frame.f_code.co_flags & inspect.CO_OPTIMIZED:
            return None
        if file not in self._depths:
            depth, caller = 1, frame.f_back
            while caller is not None and caller.f_code.co_filename != self._script:
                depth, caller = depth + 1, caller.f_back
            self._depths[file], self._lines[file] = depth, set()
        return self._on_line

    def _on_line(self, frame: FrameType, event: str, argument: Any) -> Any:
        if event == "line":
            self._lines[frame.f_code.co_filename].add(frame.f_lineno)
            self._left -= 1
            if self._left < 0 and not self._is_importing(frame):
                raise Enough
        return self._on_line

    @staticmethod
    def _is_importing(frame: FrameType | None) -> bool:
        while frame is not None and "importlib" not in frame.f_code.co_filename:
            frame = frame.f_back
        return frame is not None

    def _on_any_call(self, frame: FrameType, event: str, argument: Any) -> None:
        if event == "call" and frame.f_code.co_flags & inspect.CO_OPTIMIZED:
            self._names.add(str(frame.f_globals.get("__name__", "")).rpartition(".")[2])
        elif event == "c_call" and (module := argument.__module__) not in (None, "builtins"):
            self._names.update((argument.__name__, module.rpartition(".")[2]))
