"""Writes the neutral form as OpenQASM 2 or 3."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from qfuzz.program import form
from qfuzz.program.expressions import width_of
from qfuzz.program.form import Block, Call, Control, Definition, Gate, Modifier, Op, Program, Symbol, spans
from qfuzz.program.qasm.classical_text import ClassicalText
from qfuzz.program.qasm.dialects import STANDARD, Construct, Dialect, Language
from qfuzz.program.qasm.errors import Unwritable
from qfuzz.program.qasm.lowering import Lowering
from qfuzz.program.qasm.naming import name_globals
from qfuzz.program.qasm.spelling import Spelling, Style

_HEADERS = {2: ["OPENQASM 2.0;", 'include "qelib1.inc";'], 3: ["OPENQASM 3.0;", 'include "stdgates.inc";']}


def write(program: Program, version: int, *, spelling: Style = None, dialect: Dialect = STANDARD) -> str:
    """Text that means the same as the program, up to global phase where the language has none.

    `spelling` seeds a varied text for testing importers. Barriers, delays, boxes and tags are left out where the
    dialect has no place for them. Anything else that it cannot say raises `Unwritable`.
    """
    language = {2: dialect.version2, 3: dialect.version3}.get(version)
    if language is None:
        raise Unwritable(f"the {dialect.name} dialect has no OpenQASM {version}")
    return _Writer(program, version, spelling, language).text()


@dataclass(frozen=True)
class _Place:
    """What the qubits and symbols are called, in the program or in one definition."""

    qubits: Sequence[str]
    symbols: Mapping[str, str]
    in_gate: bool = False


class _Writer:
    def __init__(self, program: Program, version: int, style: Style, language: Language) -> None:
        self._program, self._version, self._language = program, version, language
        self._names, self._namer = name_globals(program, version, style)
        self._spelling = Spelling(style, version, language.constructs)
        self._has_blocks = Construct.BLOCKS in language.constructs
        self._classical = ClassicalText(program, self._names.bits, self._has_blocks, self._spelling)
        self._qregs = {qubits: self._names.qubits[qubits[0]][0] for _, qubits in spans(program.qregs)}
        self._cregs = {
            bits: self._names.bits[bits[0]][0] for item, bits in spans(program.cregs) if not item.is_variable
        }
        self._qreg_at = {qubits[0]: qubits for qubits in self._qregs}
        self._defined: dict[int, tuple[Definition, str]] = {}
        self._definitions: list[str] = []

    def text(self) -> str:
        lowering = Lowering(self._program, self._language)
        if self._names.symbols:
            lowering.require(Construct.INPUT)
        if any(register.is_variable for register in self._program.cregs):
            lowering.require(Construct.CLASSICAL)
        aliases, qubits = self._qubit_names()
        place, ops = _Place(qubits, self._names.symbols), lowering.block(self._program.body)
        is_late = self._spelling.varies("late declaration")
        cut = len(list(itertools.takewhile(lambda op: isinstance(op, Gate), ops))) if is_late else 0
        opening, rest = list(self._block(ops[:cut], place)), list(self._block(ops[cut:], place))
        quantum = list(self._quantum_declarations())
        declared = [*quantum, *self._definitions] if is_late else [*self._definitions, *quantum]
        lines = [*_HEADERS[self._version], *declared, *aliases, *opening, *self._classical_declarations(), *rest]
        return self._spelling.lay_out(lines)

    def _qubit_names(self) -> tuple[list[str], list[str]]:
        """The statements that declare aliases, and what each qubit is called."""
        aliases, names = [], []
        for qubits, name in self._qregs.items():
            order = list(range(size := len(qubits)))
            if alias := self._spelling.alias(name, size):
                name, order = self._namer.fresh("view"), alias[1]
                aliases.append(f"let {name} = {alias[0]};")
            places = {index: place for place, index in enumerate(order)}
            names += [f"{name}[{self._spelling.index(places[index], size)}]" for index in range(size)]
        return aliases, names

    def _quantum_declarations(self) -> Iterator[str]:
        for name in self._names.symbols.values():
            yield f"input float[64] {name};"
        for qubits, name in self._qregs.items():
            old = self._version == 2 or self._spelling.varies("old declaration")
            yield f"qreg {name}[{len(qubits)}];" if old else f"qubit[{len(qubits)}] {name};"

    def _classical_declarations(self) -> Iterator[str]:
        for register, bits in spans(self._program.cregs):
            name = self._names.bits[bits[0]][0]
            if register.is_variable:
                yield f"bool {name};" if register.kind == "bool" else f"uint[{register.size}] {name};"
                yield f"{name} = {'false' if register.kind == 'bool' else 0};"
            elif self._version == 2 or self._spelling.varies("old declaration"):
                yield f"creg {name}[{register.size}];"
            else:
                yield f"bit[{register.size}] {name};"

    def _define(self, definition: Definition) -> str:
        if id(definition) not in self._defined:
            name = self._namer.fresh(definition.name)
            local: set[str] = set()
            # Plain names sort in their own order, as Qiskit's OpenQASM 3 importer binds parameters by sorted name.
            keep, digits = self._spelling.varies("parameter names"), len(str(len(definition.params)))
            params = {
                param: self._namer.fresh(param if keep else f"p{index:0{digits}}", local)
                for index, param in enumerate(definition.params)
            }
            qubits = [self._namer.fresh(f"q{index}", local) for index in range(definition.num_qubits)]
            if self._qregs and self._spelling.varies("shadowing"):
                qubits[-1:] = list(self._qregs.values())[: len(qubits[-1:])]
            has_brackets = params or self._spelling.varies_rarely("empty brackets", Construct.EMPTY_BRACKETS)
            head = f"{name}({', '.join(params.values())})" if has_brackets else name
            head += " " + ", ".join(qubits)
            body = _indented(self._block(definition.body, _Place(qubits, params, in_gate=True)))
            self._definitions += [f"opaque {head};"] if definition.opaque else [f"gate {head} {{", *body, "}"]
            self._defined[id(definition)] = definition, name
        return self._defined[id(definition)][1]

    def _block(self, block: Block, place: _Place) -> Iterator[str]:
        index = 0
        while index < len(block):
            count, line = (0, "") if place.in_gate else self._broadcast(block, index, place)
            yield from [line] if count else self._statement(block[index], place)
            index += count or 1

    def _broadcast(self, block: Block, start: int, place: _Place) -> tuple[int, str]:
        """One statement for a run of operations that steps through whole registers, and the length of the run."""
        first = block[start]
        if not isinstance(first, Gate | Call | form.Measure | form.Reset) or not self._spelling.varies("broadcast"):
            return 0, ""
        for size in {len(self._qreg_at[qubit]) for qubit in first.qubits if qubit in self._qreg_at}:
            run = [op for op in block[start : start + size] if isinstance(op, type(first))]
            if len(run) < size or any(len(op.qubits) != len(first.qubits) for op in run):
                continue
            columns = list(zip(*(op.qubits for op in run), strict=True))
            if not all(column in self._qregs or len(set(column)) == 1 for column in columns):
                continue
            operands = [self._qregs.get(column) or place.qubits[column[0]] for column in columns]
            if not any(column in self._qregs for column in columns):
                continue
            if isinstance(first, form.Measure):
                bits = tuple(op.bits[0] for op in run if isinstance(op, form.Measure))
                if bits in self._cregs:
                    return size, self._measurement(operands[0], self._cregs[bits])
            elif all(replace(op, qubits=first.qubits) == first for op in run):
                if isinstance(first, form.Reset):
                    return size, f"reset {operands[0]};"
                return size, self._application(first, operands, place)
        return 0, ""

    def _statement(self, op: Op, place: _Place) -> list[str]:
        match op:
            case Gate() | Call():
                return [self._application(op, [place.qubits[qubit] for qubit in op.qubits], place)]
            case form.Measure():
                return [self._measurement(place.qubits[op.qubits[0]], self._classical.bit(op.bits[0]))]
            case form.Reset():
                return [f"reset {place.qubits[op.qubits[0]]};"]
            case form.Barrier():
                return [f"barrier {self._operands(op.qubits, place)};"]
            case form.Delay():
                length, unit = (op.duration / 1000, "ns") if op.unit == "ps" else (op.duration, op.unit)
                number = int(length) if length == int(length) else float(length)
                return [f"delay[{number}{unit}] {self._operands(op.qubits, place)};"]
            case form.Assign():
                return [self._classical.assignment(op.bits, op.value)]
            case form.If():
                return self._if(op, place)
            case form.Switch():
                heads = [(f"case {', '.join(map(str, labels))}", body) for labels, body in op.cases]
                cases = (self._braced(head, body, place) for head, body in [*heads, ("default", op.default)])
                subject = self._classical.number(op.subject, width_of(op.subject))
                return [f"switch ({subject}) {{", *_indented(itertools.chain(*cases)), "}"]
            case form.For():
                name = self._namer.fresh(op.variable or "i")
                inner = replace(place, symbols={**place.symbols, op.variable: name}) if op.variable else place
                return self._braced(f"for int {name} in {self._values(op.values)}", op.body, inner)
            case form.While():
                return self._braced(f"while ({self._classical.condition(op.condition)})", op.body, place)
            case form.Box():
                return self._braced("box", op.body, place)
        return ["break;" if isinstance(op, form.Break) else "continue;"]

    def _braced(self, head: str, body: Block, place: _Place) -> list[str]:
        return [head + " {", *_indented(self._block(body, place)), "}"]

    def _if(self, op: form.If, place: _Place) -> list[str]:
        head = f"if ({self._classical.condition(op.condition)})"
        single = len(op.body) == 1 and not op.orelse and isinstance(op.body[0], Gate | Call)
        if not self._has_blocks or (single and self._spelling.varies("no braces")):
            return [f"{head} {self._statement(op.body[0], place)[0]}"]
        lines = self._braced(head, op.body, place)
        if len(op.orelse) == 1 and isinstance(op.orelse[0], form.If) and self._spelling.varies_rarely("else if"):
            first, *rest = self._if(op.orelse[0], place)
            return [*lines[:-1], f"}} else {first}", *rest]
        return lines[:-1] + self._braced("} else", op.orelse, place) if op.orelse else lines

    def _values(self, values: tuple[int, ...]) -> str:
        steps = {after - before for before, after in itertools.pairwise(values)}
        if len(steps) != 1 or 0 in steps or self._spelling.varies("listed values"):
            return f"{{{', '.join(map(str, values))}}}"
        return f"[{values[0]}:{values[-1]}]" if steps == {1} else f"[{values[0]}:{steps.pop()}:{values[-1]}]"

    def _operands(self, qubits: tuple[int, ...], place: _Place) -> str:
        if not place.in_gate and qubits in self._qregs and self._spelling.varies("broadcast"):
            return self._qregs[qubits]
        return ", ".join(place.qubits[qubit] for qubit in qubits)

    def _measurement(self, qubit: str, bit: str) -> str:
        arrow = self._version == 2 or self._spelling.varies("arrow")
        return f"measure {qubit} -> {bit};" if arrow else f"{bit} = measure {qubit};"

    def _application(self, op: Gate | Call, operands: list[str], place: _Place) -> str:
        if isinstance(op, Gate) and op.qubits and not (op.modifiers or place.in_gate) and self._spelling.varies("wrap"):
            op = _wrapped(op)
        name = self._define(op.definition) if isinstance(op, Call) else self._gate_name(op.name)
        angles = ", ".join(self._spelling.angle(param, place.symbols) for param in op.params)
        comma = "," * self._spelling.varies_rarely("trailing comma")
        if angles or self._spelling.varies_rarely("empty brackets", Construct.EMPTY_BRACKETS):
            name += f"({angles and angles + comma})"
        head = "".join(map(self._modifier, op.modifiers)) + name
        return f"{head} {', '.join(operands)}{comma};" if operands else f"{head};"

    def _gate_name(self, name: str) -> str:
        if name == "u" and (name not in self._language.gates or self._spelling.varies("alias")):
            return "U"
        if name == "cx" and self._spelling.varies("alias"):
            return "CX" if self._version == 2 else name
        if name in ("p", "cp") and self._spelling.varies_rarely("long name"):
            return f"{name}hase"
        return "c3sqrtx" if name == "c3sx" else name

    def _modifier(self, modifier: Modifier) -> str:
        if isinstance(modifier, form.Power):
            exponent = modifier.exponent
            return f"pow({int(exponent) if exponent == int(exponent) else float(exponent)}) @ "
        if not isinstance(modifier, Control):
            return "inv @ "
        parts = []
        for value, run in itertools.groupby(modifier.values):
            word, count = "ctrl" if value else "negctrl", len(list(run))
            parts.append(f"{word} @ " * count if count == 1 or self._spelling.varies("ctrl") else f"{word}({count}) @ ")
        return "".join(parts)


def _wrapped(gate: Gate) -> Call:
    """The gate inside a definition that takes its angles in reverse."""
    params = tuple(f"p{index}" for index in range(len(gate.params)))
    inner = Gate(gate.name, tuple(range(len(gate.qubits))), tuple(map(Symbol, reversed(params))))
    return Call(Definition("wrapped", len(gate.qubits), (inner,), params), gate.qubits, gate.params[::-1])


def _indented(lines: Iterator[str]) -> list[str]:
    return ["  " + line for line in lines]
