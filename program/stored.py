"""What a program must be like when it is read from a file, which may be a stranger's.

Targets write programs and settings into source. So a number must be a number, an operator must come from its table, and
the text in any data must be a plain word. Only names, tags and an importer's text are free, and targets quote those.
"""

from __future__ import annotations

import cmath
import contextlib
import math
import re
from collections.abc import Callable, Iterator
from typing import Any

from qfuzz.program import form, native
from qfuzz.program.annotations import Rules, check_annotations
from qfuzz.program.errors import UsageError
from qfuzz.program.expressions import ARITHMETIC, LOGIC
from qfuzz.program.form import Data, Program
from qfuzz.program.gates import GATES
from qfuzz.program.qasm import limits
from qfuzz.program.validate import validate

# A word cannot call, index or assign anything, nor end a string or a line. Some choices are stored as they are spelled.
_WORD = re.compile(r"[\w .-]{0,100000}|[IXYZ01rl+-]{1,1000}|'\w+'|\w+Gate\([\d ./*-]*(?:pi[\d ./*]*)?\)", re.ASCII)


class Damaged(UsageError, ValueError):
    pass


@contextlib.contextmanager
def reading(what: str) -> Iterator[None]:
    """Whatever goes wrong in taking a stored value apart is that value's fault."""
    try:
        yield
    except (ValueError, TypeError, LookupError, AttributeError, ArithmeticError, RecursionError) as fault:
        cause = f"it lacks {fault}" if isinstance(fault, KeyError) else str(fault)
        shown = "".join(letter if letter.isprintable() else "?" for letter in cause[:300])
        raise Damaged(f"{what} is not valid: {shown}") from fault


def is_plain(value: Any) -> bool:
    """Whether it holds nothing but finite numbers and words."""
    if isinstance(value, Data):
        return all(is_plain(key) and is_plain(item) for key, item in value.items())
    if isinstance(value, tuple):
        return all(map(is_plain, value))
    if isinstance(value, str):
        return _WORD.fullmatch(value) is not None
    return value is None or isinstance(value, int) or (isinstance(value, float | complex) and cmath.isfinite(value))


def _are_numbers(value: Any) -> bool:
    return all(map(_are_numbers, value)) if isinstance(value, tuple) else not isinstance(value, str | Data)


def _are_letters(value: Any) -> bool:
    return isinstance(value, str) and set(value) <= set("IXYZ")


# The keys of library objects' data that hold text. Every other key holds numbers.
_TEXT_IN_DATA: dict[str, Callable[[Any], bool]] = {
    "letters": _are_letters,
    "terms": lambda terms: all(_are_letters(letters) and _are_numbers(weight) for letters, weight in terms),
    "axis": lambda axis: axis in ("x", "y", "z"),
    "gate": lambda name: name in GATES,
    "gates": lambda gates: all(name in GATES and _are_numbers(qubits) for name, qubits in gates),
}


def _has_sound_data(gate: form.Gate) -> bool:
    return is_plain(gate.data) and all(_TEXT_IN_DATA.get(key, _are_numbers)(item) for key, item in gate.data.items())


def _arity(op: str) -> int:
    return 1 if op == "~" or (op.isalpha() and op not in ("and", "or")) else 2


def _has_sound_sizes(program: Program) -> bool:
    are_numbers = all(type(value) in (float, int) for values in program.bindings for value in values.values())
    are_finite = are_numbers and all(math.isfinite(value) for values in program.bindings for value in values.values())
    return are_finite and max(program.num_qubits, program.num_bits) <= limits.MAX_WIRES


RULES: Rules = {
    int: lambda number: number.bit_length() <= limits.MAX_INTEGER_BITS,
    float: math.isfinite,
    form.Gate: lambda gate: not gate.data or _has_sound_data(gate),
    form.Definition: native.is_sound,
    form.Arith: lambda angle: angle.op in ARITHMETIC and len(angle.args) == _arity(angle.op),
    form.Logic: lambda value: (
        value.op in LOGIC
        and (len(value.args) > 1 if value.op == "lookup" else len(value.args) == _arity(value.op))
        and 0 < value.width <= limits.MAX_WIRES
    ),
    form.Control: lambda control: set(control.values) <= {0, 1},
    form.Delay: lambda delay: delay.unit in form.TIME_UNITS,
    Program: _has_sound_sizes,
}


def check_stored(program: Any) -> None:
    """Raises `ValueError`."""
    check_annotations(program, Program, RULES)
    validate(program)
