"""A case: its inputs, and the calls that one compiler makes on them. Campaigns store these."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import Any, Literal

from qfuzz.program import codec
from qfuzz.program.annotations import Rules, check_annotations
from qfuzz.program.form import NO_DATA, Data, Program
from qfuzz.program.qasm.limits import MAX_WIRES
from qfuzz.program.stored import check_stored, is_plain, reading


@dataclass(frozen=True)
class Step:
    """One pass, preset, circuit operation, synthesis function or round trip.

    Any option may be left out, which gives its plainest value; that is how reduction drops it.
    """

    name: str
    options: Data = NO_DATA


@dataclass(frozen=True)
class Device:
    """The hardware that all steps share. `edges` of None couples every pair, and an empty `basis` allows every gate.

    `basis` holds the compiler's own gate names. `options` holds whatever else that compiler models, each optional.
    """

    num_qubits: int
    edges: tuple[tuple[int, int], ...] | None = None
    directed: bool = False
    basis: tuple[str, ...] = ()
    options: Data = NO_DATA


@dataclass(frozen=True)
class Settings:
    """With no steps, the case tests only that the SDK builds the program correctly."""

    steps: tuple[Step, ...] = ()
    device: Device | None = None

    def describe(self) -> str:
        def call(step: Step) -> str:
            options = ", ".join(f"{key}={value!r}" for key, value in step.options.items())
            return f"{step.name}({options})" if options else step.name

        return " → ".join(map(call, self.steps)) or "building the circuit"


@dataclass(frozen=True)
class Value:
    """A recorded result that is no circuit."""

    name: str
    kind: Literal["counts", "observable", "expression", "array"]
    data: Data


@dataclass(frozen=True)
class Case:
    """The input is `program`, and the calls are the steps of `settings`. A law keeps its inputs in its step.

    The claim is not stored: the compiler's recipe states it, so that a corrected contract applies to old cases too.
    `recorded` holds the results of calls that were watched in a script, and not made by qfuzz.
    """

    program: Program
    settings: Settings
    recorded: tuple[Value, ...] = ()


def encode_case(case: Case) -> dict[str, Any]:
    device, values = case.settings.device, {"recorded": case.recorded}
    return {
        "program": codec.encode(case.program),
        "steps": [[step.name, codec.encode(step.options)] for step in case.settings.steps],
        "device": device and {name: codec.encode(value) for name, value in vars(device).items()},
        **{key: [[one.name, one.kind, codec.encode(one.data)] for one in held] for key, held in values.items() if held},
    }


def _is_sound_device(device: Device) -> bool:
    are_edges = all(0 <= qubit < device.num_qubits for edge in device.edges or () for qubit in edge)
    return 0 <= device.num_qubits <= MAX_WIRES and are_edges and is_plain(device.basis)


_RULES: Rules = {
    Data: is_plain,
    Device: _is_sound_device,
    Step: lambda step: re.fullmatch(r"[\w .:+-]+", step.name),  # a user's own pass is module:Name
    Value: lambda value: value.name.isidentifier(),
}


def _without_export(step: Step) -> Step:
    """An importer's option `text` is another compiler's export. It alone is free text, and is always quoted."""
    is_export = isinstance(step.options, Data) and isinstance(step.options.get("text"), str)
    return Step(step.name, step.options.without("text")) if is_export else step


def decode_case(value: dict[str, Any]) -> Case:
    """From a file, which may be a stranger's. Raises `stored.Damaged`."""
    with reading("a stored case"):
        steps = tuple(Step(name, codec.decode(options)) for name, options in value["steps"])
        device = value["device"] and Device(**{name: codec.decode(item) for name, item in value["device"].items()})
        check_annotations(Settings(tuple(map(_without_export, steps)), device), Settings, _RULES)
        check_stored(program := codec.decode(value["program"]))
        return Case(program, Settings(steps, device), tuple(map(_value, value.get("recorded", ()))))


def device_of(fields: Any) -> Device:
    """From plain JSON, which a stranger's script may have written. Raises `stored.Damaged`."""
    with reading("the backend"):
        check_annotations(device := Device(**Data(fields)), Device, _RULES)
        return device


def _value(stored: list[Any]) -> Value:
    name, kind, data = stored
    check_annotations(value := Value(name, kind, codec.decode(data)), Value, _RULES)
    return value
