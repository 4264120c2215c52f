"""Records the passes that a script runs. See `targets.watching`."""

from __future__ import annotations

import contextlib
import inspect
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import pytket
from pytket import passes
from pytket.predicates import CompilationUnit
from pytket.transform import Transform

from qfuzz.targets.tket.hosted import toolkit
from qfuzz.targets.tket.hosted.pairing import pair
from qfuzz.targets.tket.hosted.readback import read
from qfuzz.targets.watching.calls import Pass
from qfuzz.targets.watching.recording import (
    APPROXIMATES,
    RENAMES_QUBITS,
    Recording,
    Sdk,
    innermost,
    is_wanted,
    own_pass,
    scalars,
    wrap,
)

_ENTRIES = {"AASRoutingPass": "AASRouting"}
_REPORT_MEMBERS = ("SequencePass", "RepeatPass")  # to callbacks, each time that they run one


def _without_scratch(before: Any, after: Any) -> Any:
    pairing: Any = pair(before, after)
    return replace(pairing, bits=[bit for bit in pairing.bits if not bit.reg_name.startswith("tk_SCRATCH")])


SDK = Sdk("tket", "pytket", pytket.__version__, toolkit, read, _without_scratch)


def install() -> None:
    wrap(passes.BasePass, "apply", _apply)
    wrap(Transform, "apply", _transform)
    for name in filter(vars(passes).__contains__, ("CustomPass", "CustomPassMap")):
        wrap(passes, name, _custom)


def _custom(original: Any, transform: Any, *args: Any, **kwargs: Any) -> Any:
    """A pass does not show the function that it was made of, so the function says who it is as it runs."""
    definition = transform if inspect.isroutine(transform) else type(transform)

    def announced(circuit: Any) -> Any:
        if (recording := innermost()) is not None and recording.sdk is SDK and not SDK.owns(definition):
            others = [one for one in recording.call.passes if not one.name.startswith("CustomPass")]
            own = own_pass(definition, transform)
            recording.call.passes, recording.is_pipeline = others if own in others else [own, *others], True
        return transform(circuit)

    return original(announced if callable(transform) else transform, *args, **kwargs)


def _transform(original: Any, self: Any, circuit: Any) -> Any:
    __tracebackhide__ = True
    if not is_wanted(self) or not isinstance(circuit, pytket.Circuit):
        return original(self, circuit)
    with Recording(SDK, "Transform", self) as recording:
        _begin(recording, CompilationUnit(circuit), {})
        result = original(self, circuit)
        _end(recording, CompilationUnit(circuit), ({}, {}))
    return result


def _apply(original: Any, self: Any, *args: Any, **kwargs: Any) -> Any:
    __tracebackhide__ = True
    given = args[0] if args else kwargs.get("circuit", kwargs.get("compilation_unit"))
    callbacks = [*args[1:], *(kwargs[key] for key in ("before_apply", "after_apply") if key in kwargs)]
    if not is_wanted(self):
        return original(self, *args, **kwargs)
    if isinstance(given, pytket.Circuit) and len(callbacks) in (0, 2) and len(args) + len(kwargs) == 1 + len(callbacks):
        with contextlib.ExitStack() as stack:
            listener = _Listener(stack, *callbacks)
            return original(self, given, listener.before, listener.after)
    if not isinstance(given, CompilationUnit):
        return original(self, *args, **kwargs)
    # With a unit there are no callbacks. A sequence does nothing but apply each member to it.
    if isinstance(self, passes.SequencePass):
        changes = [member.apply(*args, **kwargs) for member in self.get_sequence()]
        return any(changes)
    with Recording(SDK, type(self).__name__, self) as recording:
        config = {}
        with recording.looking():
            config = self.to_dict()
        maps = _begin(recording, given, config)
        result = original(self, *args, **kwargs)
        _end(recording, given, maps)
    return result


class _Listener:
    """TKET calls it around each pass, however deeply nested. `stack` ends the recording of a pass that raises."""

    def __init__(self, stack: contextlib.ExitStack, before: Any = None, after: Any = None) -> None:
        self._stack, self._before, self._after = stack, before, after
        self._depth = 0  # within the pass that is being recorded

    def before(self, unit: Any, config: Any) -> None:
        if self._before:
            self._before(unit, config)
        if self._depth:
            self._depth += 1
        elif config["pass_class"] not in _REPORT_MEMBERS:
            self._depth, self._recording = 1, self._stack.enter_context(Recording(SDK, config["pass_class"]))
            self._maps = _begin(self._recording, unit, config)

    def after(self, unit: Any, config: Any) -> None:
        if self._depth == 1:
            _end(self._recording, unit, self._maps)
            self._stack.close()
        self._depth = max(0, self._depth - 1)
        if self._after:
            self._after(unit, config)


def _members(config: Any) -> Iterator[dict[str, Any]]:
    if isinstance(config, dict) and "StandardPass" in config:
        yield config["StandardPass"]
    elif isinstance(config, (dict, list)):
        for part in config.values() if isinstance(config, dict) else config:
            yield from _members(part)


def _begin(recording: Recording, unit: Any, config: Any) -> tuple[Any, Any]:
    with recording.looking():
        members = list(_members(config))
        described = [Pass(one["name"], _ENTRIES.get(one["name"], one["name"]), scalars(one)) for one in members]
        if len(described) > 1:
            described[0] = replace(described[0], name=recording.call.name)
        recording.call.passes = described or recording.call.passes
        fidelities = [value for one in members for value in (one.get("fidelity"), *one.get("fidelities", {}).values())]
        recording.excuse(APPROXIMATES, any(value not in (None, 1) for value in fidelities))
        recording.begin(circuit := unit.circuit)
        words = {
            "from-zero": circuit.created_qubits,
            "distribution": circuit.discarded_qubits,
            # A replacement that the user wrote need not have the gate's phase.
            "up-to-phase": any(key.endswith("_replacement") for one in members for key in one),
        }
        recording.call.words = " ".join(word for word, applies in words.items() if applies)
    return unit.initial_map, unit.final_map


def _end(recording: Recording, unit: Any, maps: tuple[Any, Any]) -> None:
    if recording.call.unread:
        return
    with recording.looking():
        circuit, before = unit.circuit, recording.before
        starts, ends = (
            {place: new.get(original, place) for original, place in old.items()}
            for old, new in zip(maps, (unit.initial_map, unit.final_map))
        )
        initial, final = ([side.get(qubit, qubit) for qubit in before.qubits] for side in (starts, ends))
        recording.note_moves(not initial == final == before.qubits)
        recording.excuse(RENAMES_QUBITS, set(initial) - set(circuit.qubits) and set(circuit.qubits) - set(initial))
        recording.end(circuit, initial, final, [starts.get(bit, bit) for bit in before.bits])
