"""What a definition stands for, where it was read from one of Qiskit's own operations.

The definition's body is the meaning. Its `native` data is one of
    a constructor   `kind`, with `args` and `options`, from which Qiskit's renderer builds the operation as written
    a stand-in      `stands_for`, the name of an operation that cannot be built again from plain data

An argument is a number, a truth value, None, text, a tuple of arguments, a constructor, or `Data(parameter=k)` for the
call's parameter k. A `kind` is a gate class or one of a few further names, and text is only ever written as a literal.
"""

from __future__ import annotations

import cmath
import re
from collections.abc import Iterator
from typing import Any

from qfuzz.program.form import Block, Call, Data, Definition, Program, per_program
from qfuzz.program.walk import walk

INSTRUCTIONS = frozenset({"Initialize", "Isometry", "PauliProductMeasurement"})  # operations that are no gates
_GATES = re.compile(r"[A-Za-z0-9]{1,60}Gate|MCX(GrayCode|Recursive|VChain)|LinearFunction|StatePreparation")
_OPERATIONS = INSTRUCTIONS | {"AnnotatedOperation"}
_ARGUMENTS = frozenset(
    {"Pauli", "SparsePauliOp", "SparseObservable.from_list", "np.array", "tuple"}
    | {"LieTrotter", "SuzukiTrotter", "MatrixExponential", "ControlModifier", "InverseModifier", "PowerModifier"}
)
_OPTION = re.compile(r"[a-z]+(_[a-z]+)+|label|synthesis|reps|order|wrap")
_DEEPEST = 12


def is_sound(definition: Definition) -> bool:
    """Whether the `native` data, which may be a stranger's, keeps to the form above."""
    native = definition.native
    if set(native) == {"stands_for"}:
        return type(native["stands_for"]) is str and re.fullmatch(r"\w{1,80}", native["stands_for"]) is not None
    return not native or (
        "kind" in native and _is_argument(native, len(definition.params), 0) and native["kind"] not in _ARGUMENTS
    )


def _is_argument(value: Any, num_params: int, depth: int) -> bool:
    if depth > _DEEPEST:
        return False
    if type(value) is tuple:
        return all(_is_argument(item, num_params, depth + 1) for item in value)
    if type(value) is not Data:
        if type(value) in (float, complex):
            return cmath.isfinite(value)
        if type(value) is int:
            return value.bit_length() <= 1024
        return value is None or type(value) is bool or (type(value) is str and value.isprintable())
    if set(value) == {"parameter"}:
        return type(value["parameter"]) is int and 0 <= value["parameter"] < num_params
    kind, args, options = value.get("kind"), value.get("args"), value.get("options")
    return (
        len(value) == 3
        and (type(kind), type(args), type(options)) == (str, tuple, Data)
        and (kind in _OPERATIONS or kind in _ARGUMENTS or _GATES.fullmatch(kind) is not None)
        and all(type(name) is str and _OPTION.fullmatch(name) for name in options)
        and _is_argument((*args, *options.values()), num_params, depth)
    )


def native_calls(block: Block, _seen: set[int] | None = None) -> Iterator[Call]:
    """The calls that stand for an operation of Qiskit's. What their own bodies hold never reaches it."""
    seen = set() if _seen is None else _seen
    for op in walk(block):
        if isinstance(op, Call) and op.definition.native:
            yield op
        elif isinstance(op, Call) and id(op.definition) not in seen:
            seen.add(id(op.definition))
            yield from native_calls(op.definition.body, seen)


@per_program
def stand_ins(program: Program) -> list[str]:
    """The names of the user's operations in whose place Qiskit is given a plain one."""
    natives = (call.definition.native for call in native_calls(program.body))
    return sorted({native["stands_for"] for native in natives if "stands_for" in native})


def is_formula(definition: Definition) -> bool:
    """Whether it is an evolution gate whose product formula only approximates the exponential."""
    is_evolution = definition.native.get("kind") == "PauliEvolutionGate"
    return is_evolution and [getattr(op, "name", "") for op in definition.body] != ["pauli_evolution"]


@per_program
def formulas(program: Program) -> list[Definition]:
    return list(dict.fromkeys(call.definition for call in native_calls(program.body) if is_formula(call.definition)))
