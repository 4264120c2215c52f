"""The JSON form of programs, in which hosts answer and campaigns store them.

A plain gate is `[name, qubits]` or `[name, qubits, params]`. Every other node is an object with its class's name in
lower case under "is", and its fields by name; those at their default may be left out. `Data` is `{"is": "data",
"items": {…}}`, and a run of complex numbers is `{"is": "complex", "parts": [re, im, re, im, …]}`. A host may
send such a run as `{"is": "packed", "entries": BASE64}`, of little-endian doubles.
"""

from __future__ import annotations

import base64
import dataclasses
import functools
from typing import Any

import numpy as np

from qfuzz.program import form
from qfuzz.program.form import Block, Data, Gate, Op, Program
from qfuzz.program.stored import check_stored, reading

_NODES: dict[str, Any] = {
    node.__name__.lower(): node
    for node in vars(form).values()
    if isinstance(node, type) and dataclasses.is_dataclass(node)
}
_DEFAULTS = {
    node: [(field.name, field.default) for field in dataclasses.fields(node) if field.init] for node in _NODES.values()
}
_BLOCK_FIELDS = frozenset({"body", "orelse", "default"})


def encode(value: Any) -> Any:
    """A program, any part of one, or `Data`, as plain JSON values."""
    if isinstance(value, tuple):
        if value and all(isinstance(item, complex) for item in value):
            return {"is": "complex", "parts": [part for item in value for part in (item.real, item.imag)]}
        return [encode(item) for item in value]
    if isinstance(value, Data):
        return {"is": "data", "items": {key: encode(item) for key, item in value.items()}}
    if isinstance(value, Gate) and not (value.modifiers or value.data or value.tags or value.style):
        return [value.name, list(value.qubits), *([encode(value.params)] if value.params else [])]
    if (defaults := _DEFAULTS.get(type(value))) is not None:
        given = {name: encode(item) for name, default in defaults if (item := getattr(value, name)) != default}
        return {"is": type(value).__name__.lower(), **given}
    return value


def decode(value: Any) -> Any:
    if isinstance(value, list):
        return tuple([decode(item) for item in value])
    if not isinstance(value, dict):
        return value
    kind = value["is"]
    if kind == "complex":
        return tuple(map(complex, value["parts"][::2], value["parts"][1::2]))
    if kind == "packed":
        return tuple(np.frombuffer(base64.b64decode(value["entries"]), "<c16").tolist())
    if kind == "data":
        return Data({key: decode(item) for key, item in value["items"].items()})
    fields: dict[str, Any] = {}
    for name, item in value.items():
        if name in _BLOCK_FIELDS:
            fields[name] = decode_block(item)
        elif name == "cases":
            fields[name] = tuple((tuple(values), decode_block(body)) for values, body in item)
        elif name != "is":
            fields[name] = decode(item)
    node = _NODES[kind](**fields)
    return _shared(node) if kind == "definition" else node


@functools.lru_cache(maxsize=256)
def _shared(definition: form.Definition) -> form.Definition:
    """The calls of one definition share it again, as they did before encoding."""
    return definition


def decode_block(items: list[Any]) -> Block:
    return tuple([_decode_op(item) for item in items])


def _decode_op(item: Any) -> Op:
    if isinstance(item, list):
        if len(item) == 2:
            return _fixed_gate(item[0], *item[1])
        return Gate(item[0], tuple(item[1]), tuple([one if type(one) is float else decode(one) for one in item[2]]))
    return decode(item)


@functools.lru_cache(maxsize=4096, typed=True)  # or qubit 0.0 from a stranger would stand in for qubit 0
def _fixed_gate(name: str, *qubits: int) -> Gate:
    """Outputs hold the same few over and over, and looking one up is quicker than making it."""
    return Gate(name, qubits)


def decode_program(value: Any) -> Program:
    """From a file, which may be a stranger's. Raises `stored.Damaged`."""
    with reading("a stored program"):
        check_stored(program := decode(value))
    return program
