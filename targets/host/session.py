"""What a host can be asked to do: run rendered source, and read the result back."""

from __future__ import annotations

import builtins
import contextlib
import functools
import importlib
import io
import math
import os
import platform
import runpy
import sys
import tempfile
import time
import traceback
from collections.abc import Iterator, Sequence
from importlib import metadata
from types import CodeType, ModuleType
from typing import Any

import numpy as np

from qfuzz.targets.host import answers
from qfuzz.targets.host.adapter import Unreadable
from qfuzz.targets.host.answers import Answer, CircuitOutput
from qfuzz.targets.host.census import signature_of
from qfuzz.targets.host.reach import recorder as reach
from qfuzz.targets.host.tracing import Recorder, last_instruction, places
from qfuzz.targets.host.wire import complex_run

SCRIPT_NAME = "<case>"
MESSAGE_LIMIT = 2000


@functools.lru_cache(maxsize=4096)
def _code(source: str, mode: str = "exec") -> CodeType:
    return compile(source, SCRIPT_NAME, mode)


def _observed(circuit: CircuitOutput, results: list[Any]) -> Answer:
    if any(result is None for result in results):
        return answers.NotRun("the call does not take this circuit")
    plain = [complex_run(result)["parts"] if isinstance(result, np.ndarray) else result for result in results]
    return answers.Observed(circuit, plain)


def cpu_clock() -> float:
    # While a CPU timer is set, Linux moves a process's clock only at ticks, or when a thread's clock is read.
    time.thread_time()
    return time.process_time()


class Session:
    def __init__(self, adapter: Any, recorder: reach.Recorder | None = None) -> None:
        self.reach = recorder or reach.Recorder()
        self.adapter, self.toolkit = adapter, adapter.toolkit
        self._is_untouched = getattr(adapter, "is_untouched", lambda compiled, circuit: False)
        self._further_wires = getattr(adapter, "further_wires", lambda circuit, known: self.toolkit.wires_of(circuit))
        self.seconds = 0.0
        self._stage = "build"
        self._built: tuple[str, Any, dict[str, Any], Answer] | None = None
        self._origins = {"np": "import numpy as np", "pi": "from math import pi"}
        self._names: dict[str, Any] = {"np": np, "pi": math.pi}
        for module_name in adapter.MODULES:
            with contextlib.suppress(ImportError):  # releases differ in the modules that they have
                self._expose(importlib.import_module(module_name))
        self._census: dict[str, Any] = getattr(adapter, "census", dict)()
        for name, (module_name, value) in self._census.items():
            if name.isidentifier() and name not in self._names:
                self._names[name], self._origins[name] = value, f"from {module_name} import {name}"
        own = {name: value for name, value in vars(self.toolkit).items() if not name.startswith("_")}
        self._names = {**self._names, **own, **vars(builtins)}

    def _expose(self, module: ModuleType) -> None:
        package = module.__name__.partition(".")[0]
        self._names.setdefault(package, sys.modules[package])
        self._origins.setdefault(package, f"import {package}")
        for name, value in list(vars(module).items()):
            if not name.startswith("_") and name not in self._names and not hasattr(builtins, name):
                self._names[name], self._origins[name] = value, f"from {module.__name__} import {name}"

    def record_reach(self, is_on: bool) -> None:
        self.reach.switch(is_on, self._names)

    def describe(self) -> answers.Description:
        packages = {}
        for name in self.adapter.PACKAGES:
            with contextlib.suppress(metadata.PackageNotFoundError):
                packages[name] = metadata.version(name)
        return answers.Description(
            version=packages[self.adapter.PACKAGES[0]] if self.adapter.PACKAGES else "0",
            python=platform.python_version(),
            platform=f"{platform.system()} {platform.machine()}",
            passes=sorted(self.adapter.passes()),
            packages=packages,
            offers=sorted(getattr(self.adapter, "offers", list)()),
            imports=self._origins,
            toolkit=self.toolkit.__name__,
            signatures={name: signature_of(value) for name, (_, value) in sorted(self._census.items())},
        )

    def compile(self, build: str, bindings: list[dict[str, float]], **recipe: Any) -> Answer:
        """With no recipe, answers with the circuit as built."""
        try:
            scope, as_built = self._build(build, bindings)
            answer = self._run(scope, bindings, as_built, **recipe) if recipe else as_built
        except BaseException as error:  # Rust panics are not `Exception`s
            answer = self._describe_error(error)
        if isinstance(answer, (answers.NotRun, answers.UnreadableOutput, answers.Traced)):
            self.reach.discard()  # nothing judges the result, or reading it back was part of the call
        return answer

    def evaluate(self, source: str, expression: str) -> Answer:
        scope = {"__builtins__": self._names, "draw": self.adapter.draw, "snapshot": lambda *_, **__: None}
        try:
            self._stage = "compile"
            exec(_code(source), scope)
            return answers.Evaluated(eval(_code(expression, "eval"), scope))
        except BaseException as error:
            return self._describe_error(error)

    def locate(self, names: list[str]) -> Answer:
        """Where the compiler's packages are, and the top-level modules with these names."""
        own = {module.partition(".")[0] for module in self.adapter.MODULES}
        found = [(name, place) for name in sorted(own.union(names) - {"qfuzz"}) for place in places(name)]
        return answers.Located([name for name, _ in found if name in own], found)

    def trace(self, build: str, files: list[str], with_names: bool, source: str = "", guard: str = "") -> Answer:
        """What `source` runs of these files; with no source, what building the circuit runs."""
        recorder, scope = Recorder(files, with_names), {"__builtins__": self._names}
        with contextlib.suppress(BaseException):  # the lines that led to an error count, and the campaign judges it
            if source:
                exec(_code(build), scope)
                if guard and not eval(_code(guard, "eval"), scope):
                    return answers.NotRun(guard)
            with self._timed("compile"), recorder.recording(SCRIPT_NAME):
                exec(_code(source or build), scope)
        return recorder.answer()

    def script(self, source: str) -> Answer:
        """Runs a whole reproducer, which sees nothing of the session."""
        printed, status = io.StringIO(), 0
        with tempfile.TemporaryDirectory() as folder, contextlib.redirect_stdout(printed):
            path = os.path.join(folder, "repro.py")
            with open(path, "w", encoding="utf-8") as file:
                file.write(source)
            arguments, hook, sys.argv = sys.argv, sys.excepthook, [path]
            try:
                with contextlib.redirect_stderr(printed):
                    runpy.run_path(path, run_name="__main__")
            except SystemExit as stop:
                status = stop.code if isinstance(stop.code, int) else 2 if stop.code else 0
            except BaseException:
                status = 2
                printed.write(traceback.format_exc())
            sys.argv, sys.excepthook = arguments, hook  # a script's hook ends the process
        return answers.ScriptRun(status, printed.getvalue().replace(path, "repro.py")[-4 * MESSAGE_LIMIT :])

    def _build(self, build: str, bindings: list[dict[str, float]]) -> tuple[dict[str, Any], Answer]:
        if self._built is None or self._built[:2] != (build, bindings):
            scope: dict[str, Any] = {"__builtins__": self._names}
            with self._timed("build"):
                exec(code := compile(build, SCRIPT_NAME, "exec"), scope)
                self.reach.note_constructors(code)
            try:
                as_built = self._read(scope["circuit"], scope, bindings)
            except Unreadable as reason:
                as_built = answers.UnreadableOutput(str(reason))
            self._built = build, bindings, scope, as_built
        return self._built[2:]

    def _run(
        self,
        built: dict[str, Any],
        bindings: list[dict[str, float]],
        as_built: Answer,
        source: str,
        layout: str,
        problems: str,
        guard: str,
        results: Sequence[str],
    ) -> Answer:
        self._stage = "read"
        scope = {**built, "circuit": self.adapter.copy(built["circuit"])}
        snapshots = []

        def problems_in(view: dict[str, Any]) -> list[str]:
            return list(eval(_code(problems, "eval"), view)) if problems else []

        def snapshot(name: str, circuit: Any, initial: Any = None, final: Any = None, **more: Any) -> None:
            view = {**scope, "compiled": circuit, "initial": initial, "final": final, **more}
            try:
                answer = self._read(circuit, view, bindings)
                snapshots.append(answers.Snapshot(name, answer, problems_in(view)))
            except Exception as error:  # circuits between passes need not be whole; blame skips them
                snapshots.append(answers.Snapshot(name, answers.UnreadableOutput(repr(error)), []))
            self._stage = "compile"

        scope["snapshot"] = snapshot
        self._stage = "guard"
        if guard and not eval(_code(guard, "eval"), scope):
            return answers.NotRun(guard)
        try:
            with self._timed("compile"):
                exec(_code(source), scope)
                self.reach.note_constructors(_code(source))
            self._stage = "inspect"
            exec(_code(layout), scope)
            # A program that is wrong in form may have no meaning to read.
            if found := problems_in(scope):
                answer: Answer = answers.Problems(found[:5])
            elif "compiled" not in scope and "actual" in scope:  # a law, which has no circuit to read
                answer = answers.Evaluated(None)
            elif self._is_as_built(scope, built["circuit"]):
                answer = as_built
            else:
                answer = self._read(scope["compiled"], scope, bindings)
            if results and isinstance(answer, CircuitOutput):
                answer = _observed(answer, [scope[name] for name in results])
        except BaseException as error:
            answer = self._describe_error(error)
        if snapshots:
            return answers.Traced(answer, snapshots)
        return answers.Unchanged() if answer == as_built and isinstance(answer, CircuitOutput) else answer

    def _is_as_built(self, scope: dict[str, Any], circuit: Any) -> bool:
        is_placed = any(name in scope for name in ("initial", "final", "final_bits"))
        return not is_placed and self._is_untouched(scope["compiled"], circuit)

    def _read(self, compiled: Any, scope: dict[str, Any], bindings: list[dict[str, float]]) -> Answer:
        initial, final, bits = scope.get("initial"), scope.get("final"), scope.get("final_bits")
        if isinstance(compiled, str):
            return answers.QasmOutput(compiled, initial, final, bits, scope.get("final_symbols"))
        self._stage = "read"
        initial = scope["qubits"] if initial is None else initial
        final = initial if final is None else final
        known = dict.fromkeys([*initial, *final])
        place = {wire: index for index, wire in enumerate(known | dict.fromkeys(self._further_wires(compiled, known)))}
        if not len(set(initial)) == len(set(final)) == len(initial) == len(final) == len(scope["qubits"]):
            return answers.Problems(["broken layout: it does not give each qubit a place of its own"])
        bodies, num_bits = [], 0
        for values in bindings or [None]:  # type: ignore[list-item]
            circuit = compiled
            if values is not None:
                with self._timed("bind"):
                    circuit = self.toolkit.bind(compiled, values)
            self._stage = "read"
            body, num_bits = self.adapter.read(circuit, list(place), scope["bits"] if bits is None else bits)
            bodies.append(body)
        return CircuitOutput(bodies, len(place), num_bits, [place[wire] for wire in final])

    @contextlib.contextmanager
    def _timed(self, stage: str) -> Iterator[None]:
        self.reach.start()
        self._stage, start = stage, cpu_clock()
        try:
            yield
        finally:
            self.seconds += cpu_clock() - start
            self.reach.stop()

    def _describe_error(self, error: BaseException) -> Answer:
        if isinstance(error, Unreadable):
            return answers.UnreadableOutput(str(error))
        frames, component = [], None
        for frame, line in traceback.walk_tb(error.__traceback__):
            module = frame.f_globals.get("__name__", frame.f_code.co_filename)  # a compiler may call `eval` too
            if module == reach.__name__:  # it only counts the call of a compiled function
                continue
            frames.append((module, frame.f_code.co_name, line))
            component = self.adapter.running_pass(frame) or component
        classes, message = [cls.__name__ for cls in type(error).__mro__[:-1]], str(error)[:MESSAGE_LIMIT]
        last = last_instruction(error)
        in_call, by_statement = "CALL" in last, last == "RAISE_VARARGS"
        return answers.Raised(classes, message, self._stage, frames[1:][-40:], component, in_call, by_statement)
