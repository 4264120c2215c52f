"""Records the transforms that a script runs, on tapes or through QNodes. See `targets.watching`."""

from __future__ import annotations

import functools
import inspect
from typing import Any

import pennylane as qml

from qfuzz.targets.pennylane.hosted import toolkit
from qfuzz.targets.pennylane.hosted.adapter import TRANSFORM, census
from qfuzz.targets.pennylane.hosted.pairing import moves, pair, zeroed_wires
from qfuzz.targets.pennylane.hosted.readback import read
from qfuzz.targets.watching.calls import Pass
from qfuzz.targets.watching.recording import (
    APPROXIMATES,
    RENAMES_QUBITS,
    RUNS_GIVEN_CODE,
    Recording,
    Sdk,
    is_wanted,
    own_pass,
    scalars,
    wrap,
)

SDK = Sdk("pennylane", "pennylane", qml.__version__, toolkit, read, pair, qml.QueuingManager.stop_recording)
_FUNCTION = "_tape_transform" if hasattr(TRANSFORM, "tape_transform") else "_transform"
_DEFAULT_ERRORS = {"atol": 1e-7, "epsilon": 1e-4}  # that the tables' allowances cover


def install() -> None:
    for _, value in census().values():
        _hook(value if isinstance(value, TRANSFORM) else value.__wrapped__)
    wrap(TRANSFORM, "__init__", _made)


def _made(original: Any, self: Any, *args: Any, **kwargs: Any) -> None:
    original(self, *args, **kwargs)
    if not (SDK.owns(getattr(self, _FUNCTION) or TRANSFORM) or self.is_informative):
        _hook(self)


def _hook(transform: Any) -> None:
    """However a transform is applied, this function of its gets each tape."""
    if (function := getattr(transform, _FUNCTION)) is not None:
        setattr(
            transform, _FUNCTION, functools.wraps(function)(lambda *args, **kwargs: _record(function, *args, **kwargs))
        )


def _record(function: Any, tape: Any, /, *args: Any, **kwargs: Any) -> Any:
    __tracebackhide__ = True
    if not is_wanted(function):
        return function(tape, *args, **kwargs)
    name = getattr(function, "__name__", type(function).__name__)
    with Recording(SDK, name, function, name == "compile" or not SDK.owns(function)) as recording:
        with recording.looking():
            _describe(recording, function, inspect.signature(function).bind(tape, *args, **kwargs).arguments)
            recording.begin(before := tape.copy())  # some transforms empty or reorder their input
            recording.call.words = "zero-inputs" * bool(zeroed_wires(before))
        result = function(tape, *args, **kwargs)
        if not recording.call.unread:
            with recording.looking():
                _read_output(recording, before, result[0])
    return result


def _read_output(recording: Recording, before: Any, tapes: Any) -> None:
    if len(tapes) != 1:
        recording.call.unread, recording.call.source = "it gives several tapes, or none", None
        return
    (after,), pairing = tapes, pair(before, tapes[0])
    assert pairing is not None
    is_moved = any(old != new for old, new in moves(before, after).items())
    is_routed = recording.call.name == "transpile"
    recording.excuse(RENAMES_QUBITS, (is_moved or is_routed) and not moves(before, after).keys() >= {*pairing.qubits})
    kinds = [[(type(one), getattr(one.obs, "name", "")) for one in tape.measurements] for tape in (before, after)]
    recording.excuse("it changes what is measured", kinds[0] != kinds[1])
    recording.note_moves(is_moved)
    recording.end(after, pairing.initial, pairing.final, pairing.final_bits)


def _describe(recording: Recording, function: Any, options: dict[str, Any]) -> None:
    if not SDK.owns(function):
        recording.call.passes = [own_pass(function)]
        return
    recording.call.passes = [Pass(recording.call.name, recording.call.name, scalars(options))]
    is_loose = any((options.get(key) or 0) > most for key, most in _DEFAULT_ERRORS.items())
    recording.excuse(APPROXIMATES, is_loose or options.get("method") == "sk")
    recording.excuse(RUNS_GIVEN_CODE, options.get("fixed_decomps") or options.get("alt_decomps"))
    recording.excuse(RENAMES_QUBITS, options.get("zeroed") or options.get("any_state"))
