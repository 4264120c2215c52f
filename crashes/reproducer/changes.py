"""What changed between input and output, as qfuzz read them. Unlike a drawing, it shows stores, phases and moves."""

from __future__ import annotations

import difflib
import math
import re
import zlib
from collections import Counter
from collections.abc import Iterator

from qfuzz.crashes.text import first_lines
from qfuzz.oracles.equivalence import Output
from qfuzz.program import form
from qfuzz.program.expressions import format_radians
from qfuzz.program.form import Block, Call, Gate, Op
from qfuzz.program.walk import blocks_of, inline, value_of

MOST_LINES = 40
_MOVED = "by the layout, the qubits end on"


def _listing(output: Output) -> list[str]:
    body, final = output.program.body, output.final or ()
    phases = [op for op in body if isinstance(op, Gate) and op.name == "gphase" and not (op.qubits or op.modifiers)]
    phase = math.remainder(sum(op.params[0] for op in phases if isinstance(op.params[0], float | int)), math.tau)
    lines = list(_lines(tuple(op for op in body if op not in phases)))
    lines += [f"global phase {_angle(phase)}"] * (abs(phase) > 1e-9)
    return lines + [f"{_MOVED} {_wires('q', final)}"] * (final != tuple(range(len(final))))


def changes_between(before: Output, after: Output) -> str:
    old, new = _listing(before), _listing(after)
    lines = [line for line in difflib.unified_diff(old, new, n=MOST_LINES // 8) if not line.startswith(("---", "+++"))]
    lines = ["…" if line.startswith("@@") else f"{line[0]} {line[1:]}" for line in lines[1:]]
    return first_lines("\n".join(lines), MOST_LINES)


def effect_of(before: Output, after: Output) -> str:
    """A verb for the title, where operations were only lost or moved."""
    old, new = ([line for line in _listing(side) if not line.startswith("global phase")] for side in (before, after))
    lost, added = (
        Counter(map(str.strip, one)) - Counter(map(str.strip, other)) for one, other in ((old, new), (new, old))
    )
    if lost + added and all(line.startswith(_MOVED) for line in lost + added):
        return "permutes the qubits of"
    if added or old == new:
        return ""
    names = dict.fromkeys("the condition" if line.startswith("if ") else re.split(r"[ (\[]", line)[0] for line in lost)
    if lost:
        return f"drops {' and '.join(names) if len(names) < 3 else 'operations'} from"
    return "reorders" if sorted(old) == sorted(new) else ""


def _lines(block: Block) -> Iterator[str]:
    for op in block:
        yield _head(op)
        blocks = (inline(op) or (),) if isinstance(op, Call) else blocks_of(op)
        for number, inner in enumerate(blocks):
            if isinstance(op, form.Switch):
                yield f"case {op.cases[number][0]}" if number < len(op.cases) else "default"
            elif number and inner:
                yield "else"
            yield from (f"    {line}" for line in _lines(inner))


def _head(op: Op) -> str:
    match op:
        case Gate() | Call():
            name = op.name if isinstance(op, Gate) else op.definition.name
            params = f"({', '.join(map(_angle, op.params))})" * bool(op.params)
            data = f"[data {zlib.crc32(repr(op.data).encode()):08x}]" if isinstance(op, Gate) and op.data else ""
            return f"{''.join(map(_modifier, op.modifiers))}{name}{params}{data} {_wires('q', op.qubits)}".rstrip()
        case form.Measure():
            return f"measure {_wires('q', op.qubits)} -> {_wires('c', op.bits)}" + " inverted" * bool(op.inverted)
        case form.Assign():
            return f"store {_wires('c', op.bits)} = {_value(op.value)}"
        case form.Delay():
            return f"delay({op.duration:g} {op.unit}) {_wires('q', op.qubits)}"
        case form.For():
            return f"for {op.variable or '_'} in {list(op.values)}"
    operands = _wires("q", getattr(op, "qubits", ())) if (value := value_of(op)) is None else _value(value)
    return f"{type(op).__name__.lower()} {operands}".rstrip()


def _modifier(modifier: form.Modifier) -> str:
    if isinstance(modifier, form.Control):
        return "".join("ctrl@" if value else "negctrl@" for value in modifier.values)
    return f"pow({modifier.exponent:g})@" if isinstance(modifier, form.Power) else "inv@"


def _wires(letter: str, numbers: tuple[int, ...]) -> str:
    return ",".join(f"{letter}{number}" for number in numbers)


def _angle(angle: form.Angle) -> str:
    if isinstance(angle, form.Arith):
        return f"{angle.op}({', '.join(map(_angle, angle.args))})"
    if isinstance(angle, form.Symbol):
        return angle.name
    return text if "pi" in (text := format_radians(angle)) else f"{angle + 0.0:.7g}"


def _value(value: form.Value) -> str:
    if not isinstance(value, form.Logic):
        return _wires("c", value.bits) if isinstance(value, form.Bits) else str(value)
    parts = [f"({_value(arg)})" if isinstance(arg, form.Logic) else _value(arg) for arg in value.args]
    return f" {value.op} ".join(parts) if len(parts) == 2 else f"{value.op}({', '.join(parts)})"
