"""Reads a circuit before and after a pass, in a way that the watched script does not notice."""

from __future__ import annotations

import contextlib
import functools
import inspect
import itertools
import os
import random
import re
import sys
import sysconfig
import threading
import time
import warnings
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from qfuzz.targets.host.adapter import Unreadable
from qfuzz.targets.host.answers import CircuitOutput
from qfuzz.targets.own.hosted.survey import ATTRIBUTE
from qfuzz.targets.pairing import Pairing
from qfuzz.targets.watching.calls import Pass, PassCall, write_call
from qfuzz.targets.watching.start import settings

APPROXIMATES = "its options ask for an approximation"
RUNS_GIVEN_CODE = "what it does is up to code that it was given"
RENAMES_QUBITS = "it renames qubits, and does not say how"
_INSTALLED = tuple({os.path.join(sysconfig.get_path(name), "") for name in ("purelib", "platlib", "stdlib")})
_IGNORE_ALL = ("ignore", None, Warning, None, 0)
_NUMBERS = itertools.count()
_WRITING = threading.Lock()


@dataclass(frozen=True)
class Sdk:
    """`toolkit` and `read` are the adapter's, and `pair` is that of `Compiler.pairing`.

    `unnoticed` gives a context that undoes what reading changes in the SDK's own global state.
    """

    name: str
    package: str
    version: str
    toolkit: Any
    read: Callable[..., tuple[list[Any], int]]
    pair: Callable[[Any, Any], Any]
    unnoticed: Callable[[], contextlib.AbstractContextManager[Any]] = contextlib.nullcontext

    def owns(self, definition: Any) -> bool:
        return str(definition.__module__).partition(".")[0] == self.package


class _Thread(threading.local):
    def __init__(self) -> None:
        self.open: list[Recording] = []
        self.is_looking = False


_THREAD = _Thread()


def wrap(owner: Any, name: str, wrapper: Callable[..., Any]) -> None:
    """From now on, `wrapper` is called in place of this function of the SDK, and gets that as its first argument."""
    original = getattr(owner, name)

    @functools.wraps(original)
    def wrapped(*args: Any, **kwargs: Any) -> Any:
        __tracebackhide__ = True
        return wrapper(original, *args, **kwargs)

    modules = [module for key, module in list(sys.modules.items()) if key.split(".")[0] == owner.__name__.split(".")[0]]
    holders = [one for one in modules if vars(one).get(name) is original] if inspect.ismodule(owner) else [owner]
    for holder in holders:
        setattr(holder, name, wrapped)


def innermost() -> Recording | None:
    return _THREAD.open[-1] if _THREAD.open else None


def is_wanted(subject: object) -> bool:
    """Whether a call of this pass is to be recorded. What a single pass runs inside is judged as part of that pass."""
    outer = innermost()
    return not _THREAD.is_looking and (outer is None or (outer.is_pipeline and outer.subject is not subject))


def own_pass(definition: Any, instance: Any = None) -> Pass:
    """For a user's class or function."""
    module = str(definition.__module__)
    file = os.path.abspath(getattr(sys.modules.get(module), "__file__", None) or "script")
    in_script = module in ("__main__", "__mp_main__")
    module = re.sub(r"\W|^(?=\d)", "_", os.path.splitext(os.path.basename(file))[0]) if in_script else module
    name = re.sub(r"[^\w.:]", "", f"{module}:{definition.__name__}")
    words = getattr(instance, ATTRIBUTE, None) or getattr(definition, ATTRIBUTE, "")
    return Pass(name, file=file, words=str(words), in_script=in_script, installed=file.startswith(_INSTALLED))


def scalars(options: Any) -> dict[str, Any]:
    return {key: value for key, value in options.items() if type(value) in (bool, int, float, str)}


class Recording:
    """The context of one call. All that a hook does beside calling the pass belongs inside `looking`."""

    def __init__(self, sdk: Sdk, name: str, subject: object = None, is_pipeline: bool = False) -> None:
        self.sdk, self.subject, self.is_pipeline = sdk, subject, is_pipeline
        self.call = PassCall(sdk.name, sdk.version, [Pass(name)], f"{os.getpid()}.{next(_NUMBERS)}")
        self._moves = False

    def __enter__(self) -> Recording:
        _THREAD.open.append(self)
        return self

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
        _THREAD.open.pop()
        call = self.call
        if kind is not None:
            call.raised, call.source = kind.__name__, None
        if (outer := innermost()) is not None:
            outer.call.inner.append(call.number)
            outer.excuse("a pass inside it moved qubits", self._moves)
        call.origin, call.ended = _origin(), time.time_ns()
        # The folder is gone for a process that outlives the script.
        with _WRITING, contextlib.suppress(FileNotFoundError):
            write_call(settings()[0], call)

    def excuse(self, reason: str, applies: object = True) -> None:
        self.call.excuse = self.call.excuse or (reason if applies else "")

    @contextlib.contextmanager
    def looking(self) -> Iterator[None]:
        """No error, warning or random draw in here reaches the script. After an error, the call is not judged."""
        is_alone, states = threading.active_count() == 1, (random.getstate(), np.random.get_state(legacy=False))
        # `catch_warnings` would make Python forget which warnings it has shown.
        filters: Any = warnings.filters
        filters.insert(0, _IGNORE_ALL)
        _THREAD.is_looking = True
        try:
            with self.sdk.unnoticed():
                yield
        except (KeyboardInterrupt, SystemExit):
            raise
        except BaseException as error:  # Rust panics are not `Exception`s
            reason = str(error) if isinstance(error, Unreadable) else f"the circuit: {type(error).__name__}: {error}"
            self.call.unread, self.call.source = self.call.unread or f"qfuzz cannot read {reason}", None
        finally:
            _THREAD.is_looking = False
            filters.remove(_IGNORE_ALL)
            if is_alone:  # or the draws of another thread would be undone too
                random.setstate(states[0])
                np.random.set_state(states[1])

    def begin(self, circuit: Any) -> None:
        """Reads the input now, as the pass may change it in place."""
        self.before: Pairing = self.sdk.pair(circuit, circuit)
        call, qubits = self.call, self.before.qubits
        call.symbols, call.result_bits = sorted(self.before.symbols), len(self.before.bits)
        call.formulas = sorted(set(self.before.formulas(circuit))) if call.symbols else []
        call.source = self._read(circuit, qubits, qubits, self.before.bits)

    def end(self, circuit: Any, initial: Sequence[Any], final: Sequence[Any], bits: Sequence[Any]) -> None:
        """The places in the output are given for each of the qubits and bits of `before`."""
        call = self.call
        if not set(self.sdk.pair(circuit, circuit).symbols) <= set(call.symbols):
            raise Unreadable("an output with symbols that the input lacks")
        if not len(set(initial)) == len(set(final)) == len(self.before.qubits):
            raise Unreadable("a layout that does not give each qubit a place of its own")
        call.output = self._read(circuit, initial, final, bits)
        if call.output == call.source:
            call.source = call.output = None

    def note_moves(self, moves: bool) -> None:
        """A pass that calls this one may not hand its layout on."""
        self._moves = moves

    def _read(self, circuit: Any, initial: Sequence[Any], final: Sequence[Any], bits: Sequence[Any]) -> CircuitOutput:
        toolkit, symbols = self.sdk.toolkit, self.call.symbols
        wires = list(dict.fromkeys([*initial, *final, *toolkit.wires_of(circuit)]))
        bound = [toolkit.bind(circuit, _values(symbols, sign)) for sign in (1, -1)] if symbols else [circuit]
        bodies, widths = zip(*(self.sdk.read(one, wires, bits) for one in bound), strict=True)
        return CircuitOutput(list(bodies), len(wires), widths[0], list(map(wires.index, final)))


def _values(symbols: Sequence[str], sign: int) -> dict[str, float]:
    return {name: sign * _magnitude(name, sign) for name in symbols}


@functools.cache
def _magnitude(name: str, sign: int) -> float:
    return random.Random(f"{name} {sign}").uniform(0.1, 6.1)


def _origin() -> str:
    if "pytest" in sys.modules and (test := os.environ.get("PYTEST_CURRENT_TEST")):
        return test.rpartition(" (")[0]
    frame: Any = inspect.currentframe()
    while frame.f_back is not None and (
        frame.f_code.co_filename.startswith((*_INSTALLED, "<frozen"))
        or str(frame.f_globals.get("__name__")).partition(".")[0] in ("qfuzz", *settings()[1])
    ):
        frame = frame.f_back
    return f"{os.path.basename(frame.f_code.co_filename)}:{frame.f_lineno}"
