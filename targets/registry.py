"""The compilers that qfuzz knows: its own, and those that other packages register."""

from __future__ import annotations

import json
import os
import shlex
from collections.abc import Iterator
from functools import cache
from importlib import metadata
from urllib.parse import unquote

from qfuzz.targets.compiler import Compiler

_BUILT_IN = {
    "qiskit": "qfuzz.targets.qiskit.compiler:Qiskit",
    "tket": "qfuzz.targets.tket.compiler:Tket",
    "cirq": "qfuzz.targets.cirq.compiler:Cirq",
}
DEFAULT_TARGETS = tuple(_BUILT_IN)  # the others are entry points, and each has an extra of its name in pyproject.toml

CONVERTERS = {  # from one of those to another; the extra `converters` has them
    "pytket-qiskit": "qfuzz.targets.tket.converters:QiskitConverter",
    "pytket-cirq": "qfuzz.targets.tket.converters:CirqConverter",
}


@cache
def _entry_points() -> dict[str, metadata.EntryPoint]:
    own = {name: metadata.EntryPoint(name, value, "qfuzz.targets") for name, value in (_BUILT_IN | CONVERTERS).items()}
    return own | {entry.name: entry for entry in metadata.entry_points(group="qfuzz.targets") if entry.name not in own}


def compiler_names() -> list[str]:
    return list(_entry_points())


def compiler_class(name: str) -> type[Compiler]:
    return _entry_points()[name].load()


def compiler_classes() -> Iterator[type[Compiler]]:
    return map(compiler_class, compiler_names())


def installed_converters() -> list[str]:
    return [name for name in CONVERTERS if any(metadata.distributions(name=name))]


def how_to_install(kind: type[Compiler]) -> str:
    """For qfuzz's own environment. qfuzz is not on an index, so its extras are installed from where it came from."""
    project = metadata.distribution("qfuzz")
    if kind.name not in project.metadata.get_all("Provides-Extra", []):
        return f"run pip install {kind.distribution}"
    # In a clone, the folder that the build left behind comes first, and does not say where the project is.
    records = (each.read_text("direct_url.json") for each in metadata.distributions(name="qfuzz"))
    origin = json.loads(next(filter(None, records), "{}"))
    path = unquote(origin.get("url", "").removeprefix("file://"))
    if not os.path.exists(path):
        return f"run pip install '.[{kind.name}]' in a clone of qfuzz"
    editable = ["--editable"] if origin.get("dir_info", {}).get("editable") else []
    return f"run {shlex.join(['pip', 'install', *editable, f'{path}[{kind.name}]'])}"
