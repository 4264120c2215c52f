"""What a host needs to know about pytket; see `host.adapter.Adapter`."""

from __future__ import annotations

import functools
import re
from collections.abc import Collection, Iterator
from typing import Any

import pytket.passes
from pytket.circuit import Circuit, OpType
from pytket.transform import Transform

from qfuzz.targets.host.census import Member, walk
from qfuzz.targets.tket.hosted import toolkit
from qfuzz.targets.tket.hosted.readback import read  # noqa: F401

MODULES = (
    "pytket.circuit",
    "pytket.circuit.logic_exp",
    "pytket.passes",
    "pytket.transform",
    "pytket.architecture",
    "pytket.placement",
    "pytket.mapping",
    "pytket.predicates",
    "pytket.partition",
    "pytket.pauli",
    "pytket.tableau",
    "pytket.qasm",
    "pytket.circuit_library",
    "pytket.utils",
    "pytket.zx",
    "pytket.wasm",
    "json",
    "pickle",
    "sympy.release",  # gives the name `sympy` without its hundreds of short ones
    "qfuzz.targets.laws.hosted.meanings",
    "qfuzz.targets.laws.hosted.matrices",
    "qfuzz.targets.tket.hosted.meanings",
)
PACKAGES = ("pytket", "sympy", "numpy")
_NOT_PASSES = ("BasePass", "CNotSynthType", "SafetyMode", "Transform.apply")


def _makes_pass(value: Any) -> bool:
    return callable(value) and "BasePass" in str(getattr(value, "__annotations__", {}).get("return"))


@functools.cache
def census() -> dict[str, Member]:
    """Native functions have no annotations, so all that `pytket.passes` itself offers counts."""
    found = walk(_makes_pass, "pytket.passes")
    for prefix, module, owner in (("", "pytket.passes", pytket.passes), ("Transform.", "pytket.transform", Transform)):
        for name in dir(owner):
            if not name.startswith("_") and callable(getattr(owner, name)) and prefix + name not in _NOT_PASSES:
                found[prefix + name] = Member(module, getattr(owner, name))
    return found


def passes() -> list[str]:
    return list(census())


def offers() -> Iterator[str]:
    """Operation types, circuit methods and passes' keywords, which come and go between releases."""
    yield from (f"OpType.{name}" for name in OpType.__members__)
    yield from (f"Circuit.{name}" for name in dir(Circuit))
    factories = {name: member.value for name, member in census().items()}
    for name, factory in {**factories, "Circuit.replace_SWAPs": Circuit.replace_SWAPs}.items():
        signatures = " ".join(line for line in (factory.__doc__ or "").splitlines() if ") -> " in line)
        yield from (f"{name}({keyword})" for keyword in re.findall(r"(\w+): ", signatures))
        if "**kwargs" in signatures:
            yield f"{name}(kwargs)"


def copy(circuit: Any) -> Any:
    # Copies share the Python expression inside a ClassicalExpBox, and renaming bits changes it in place.
    if hasattr(OpType, "ClassicalExpBox") and circuit.n_bits and "ClassicalExpBox" in str(circuit.get_commands()):
        symbols = {str(symbol) for symbol in circuit.free_symbols()}
        if all(map(str.isidentifier, symbols)):
            return Circuit.from_dict(circuit.to_dict())
    return circuit.copy()


def further_wires(circuit: Any, known: Collection[Any]) -> list[Any]:
    return [] if all(qubit in known for qubit in circuit.qubits) else toolkit.wires_of(circuit)


def draw(circuit: Any) -> str:
    """pytket draws only in a browser, so this lists the commands."""
    lines = [str(command) for command in circuit.get_commands()]
    if circuit.phase != 0:
        lines.append(f"global phase: {circuit.phase}")
    if toolkit.moved_wires(circuit):
        lines.append(f"implicit permutation: {toolkit.moved_wires(circuit)}")
    return "\n".join(lines) or "(no commands)"


def running_pass(frame: Any) -> str | None:
    """Most passes are native code and have no frames. These are written in Python."""
    if frame.f_code is toolkit.bind.__code__:
        return "Circuit.symbol_substitution"
    return {
        "pytket.circuit.decompose_classical": "DecomposeClassicalExp",
        "pytket.passes.combinecondpass": "CombineCondPass",
        "pytket.passes.resizeregpass": "scratch_reg_resize_pass",
    }.get(frame.f_globals.get("__name__"))
