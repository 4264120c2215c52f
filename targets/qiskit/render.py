"""Programs as Qiskit source."""

from __future__ import annotations

import itertools
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from qfuzz.program import form
from qfuzz.program.expressions import format_radians, is_symbolic, width_of
from qfuzz.program.form import (
    Angle,
    Arith,
    Block,
    Call,
    Control,
    Data,
    Definition,
    Gate,
    Op,
    Power,
    Program,
    Symbol,
    is_fractional_power,
    spans,
)
from qfuzz.program.native import INSTRUCTIONS, is_formula, is_sound
from qfuzz.program.walk import bits_written, blocks_of, is_unitary, num_controls, qubits_of, remap, unrolled, walk_deep
from qfuzz.targets.compiler import Compiler, Declined
from qfuzz.targets.nesting import shallow
from qfuzz.targets.qiskit.classical import Classical, type_text
from qfuzz.targets.qiskit.gates import CLASSES, METHODS
from qfuzz.targets.qiskit.library import SPELLINGS, Instance, control_state

_NUMPY_NAMES = {"asin": "arcsin", "acos": "arccos", "atan": "arctan"}
_VECTOR_ELEMENT = re.compile(r"(.+)\[(0|[1-9][0-9]{0,2})\]", re.DOTALL)
_CLASS_NAME = re.compile(r"\b[A-Z]\w+(?=[(.])")
# Earlier releases have these names, but do not say what the gate does.
_SINCE_2 = re.compile(r"Gate\(SparseObservable|AdderGate|MultiplierGate")
_DEEPEST = 16  # Python compiles no more than 20 nested blocks, and a reproducer adds some
_QUANTUM = (Gate, Call, form.Measure, form.Reset, form.Barrier, form.Delay)


@dataclass(frozen=True)
class _Scope:
    """The circuit being filled, by the name of its variable, and the names that its operations see."""

    circuit: str
    classical: Classical
    symbols: Mapping[str, str]


def render(program: Program, compiler: Compiler) -> str:
    if _depth(program.body) > _DEEPEST:
        raise Declined(f"Python cannot nest Qiskit's builders of control flow over {_DEEPEST} deep")
    try:
        return shallow("\n".join(_Renderer(compiler).program(program)) + "\n")
    except RecursionError:
        raise Declined("an expression is nested too deeply to be written as Python") from None


def _depth(block: Block) -> int:
    """A switch takes two blocks of Python."""
    return max((_depth(inner) + 1 + isinstance(op, form.Switch) for op in block for inner in blocks_of(op)), default=0)


def is_gate_only(block: Block) -> bool:
    """Whether Qiskit takes each operation for a gate, so that the block converts to one."""
    return all(
        (isinstance(op, Gate) and op.name not in ("initialize", "clifford"))
        or (isinstance(op, Call) and not op.definition.num_bits and not _as_instruction(op))
        for op in walk_deep(block)
    )


def _as_instruction(call: Call) -> bool:
    if "kind" in call.definition.native:
        return call.definition.native["kind"] in INSTRUCTIONS
    return call.style % 4 == 3 and not call.modifiers


def _constructed(value: Any, angles: Sequence[str]) -> str:
    """An argument of `program.native`."""
    if isinstance(value, tuple):
        return f"[{', '.join(_constructed(item, angles) for item in value)}]"
    if not isinstance(value, Data):
        return repr(value)
    if "parameter" in value:
        return angles[value["parameter"]]
    options = (f"{name}={_constructed(item, angles)}" for name, item in value["options"].items())
    return f"{value['kind']}({', '.join([*(_constructed(arg, angles) for arg in value['args']), *options])})"


def _indented(lines: Iterator[str]) -> list[str]:
    return ["    " + line for line in lines] or ["    pass"]


def _angle(angle: Angle, symbols: Mapping[str, str], nested: bool = False) -> str:
    if isinstance(angle, Symbol):
        return symbols[angle.name]
    if not isinstance(angle, Arith):
        text = format_radians(angle)
        return f"({text})" if nested and (" " in text or text[0] == "-") else text
    if angle.op.isalpha() and angle.op not in ("neg", "sqrt"):
        function = "abs" if angle.op == "abs" else "np." + _NUMPY_NAMES.get(angle.op, angle.op)
        return f"{function}({_angle(angle.args[0], symbols)})"
    args = [_angle(arg, symbols, nested=True) for arg in angle.args]
    if angle.op == "**":
        args[1] = args[1].removesuffix(".0")  # a whole exponent keeps the power of a negative number real
    text = {"neg": f"-{args[0]}", "sqrt": f"{args[0]} ** 0.5"}.get(angle.op) or f" {angle.op} ".join(args)
    return f"({text})" if nested else text


class _Renderer:
    def __init__(self, compiler: Compiler) -> None:
        self.compiler = compiler
        self.counts: Counter[str] = Counter()
        self.functions: dict[Definition, str] = {}
        self.preamble: list[str] = []

    def fresh(self, stem: str) -> str:
        self.counts[stem] += 1
        return stem if self.counts[stem] == 1 else f"{stem}{self.counts[stem]}"

    def program(self, program: Program) -> Iterator[str]:
        symbols = self.declare_symbols(list(program.bindings[0]) if program.bindings else [])
        lines, classical = self.declare_wires(program)
        lines += self.block(program.body, _Scope("circuit", classical, symbols))
        yield from self.preamble + lines
        yield "qubits = list(circuit.qubits)"
        if len(classical.clbits) == program.num_bits:
            yield "bits = list(circuit.clbits)"
        else:
            listed = (classical.singles[bit] if bit in classical.clbits else "None" for bit in range(program.num_bits))
            yield f"bits = [{', '.join(listed)}]"

    def declare_symbols(self, names: Sequence[str]) -> dict[str, str]:
        symbols: dict[str, str] = {}
        vectors: dict[str, dict[int, str]] = {}
        for name in names:
            if element := _VECTOR_ELEMENT.fullmatch(name):
                vectors.setdefault(element[1], {})[int(element[2])] = name
            else:
                symbols[name] = self.fresh("theta")
                self.preamble.append(f"{symbols[name]} = Parameter({name!r})")
        for name, elements in vectors.items():
            vector = self.fresh("vector")
            self.preamble.append(f"{vector} = ParameterVector({name!r}, {max(elements) + 1})")
            symbols.update({full: f"{vector}[{index}]" for index, full in elements.items()})
        return symbols

    def declare_wires(self, program: Program) -> tuple[list[str], Classical]:
        lines, variables, members = [], [], []
        singles: dict[int, str] = {}
        wholes: dict[tuple[int, ...], tuple[str, int]] = {}
        for register in program.qregs:
            members.append(self.fresh("qr"))
            lines.append(f"{members[-1]} = {_wires(register, 'QuantumRegister', 'Qubit')}")
        for register, bits in spans(program.cregs):
            name = self.fresh("var" if register.is_variable else "cr")
            if register.is_variable:
                width = 0 if register.kind == "bool" else register.size
                start = f"expr.lift(0, {type_text(width)})" if width else "False"
                variables.append(f"{name} = circuit.add_var({register.name!r}, {start})")
                singles.update({bit: f"expr.index({name}, {k})" if width else name for k, bit in enumerate(bits)})
                wholes[bits] = name, width
                continue
            members.append(name)
            lines.append(f"{name} = {_wires(register, 'ClassicalRegister', 'Clbit')}")
            singles.update({bit: f"{name}[{index}]" for index, bit in enumerate(bits)})
            if register.kind == "register":
                wholes[bits] = name, register.size
        lines.append(f"circuit = QuantumCircuit({', '.join(members)})")
        clbits = {bit: index for index, bit in enumerate(program.result_bits)}
        return lines + variables, Classical(self.compiler.since("2.0"), clbits, singles, wholes)

    def block(self, block: Block, scope: _Scope) -> Iterator[str]:
        for op in block:
            if isinstance(op, Gate | Call):
                yield self.gate(op, scope)
            else:
                yield from self.statement(op, scope)

    def statement(self, op: Op, scope: _Scope) -> Iterator[str]:
        circuit, classical = scope.circuit, scope.classical
        match op:
            case form.Measure(qubits, bits, inverted=()):
                yield f"{circuit}.measure({_one_or_list(qubits)}, {_one_or_list(classical.indices(bits))})"
            case form.Reset(qubits):
                yield f"{circuit}.reset({_one_or_list(qubits)})"
            case form.Barrier(qubits):
                yield f"{circuit}.barrier({', '.join(map(str, qubits))})"
            case form.Delay(qubits, duration, unit) if unit != "dt" or duration == int(duration):
                length = int(duration) if unit == "dt" else duration
                yield f"{circuit}.delay({length!r}, {_one_or_list(qubits)}, unit={unit!r})"
            case form.Assign(bits, value):
                location = classical.location(bits, whole=op.style % 2 == 1)
                if location is None:
                    raise Declined("Qiskit stores to a bit, a register or a variable")
                cut = value if location[1] or width_of(value) == 1 else form.Logic("cast", (value,))
                yield f"{circuit}.store({location[0]}, {classical.converted(cut, location[1])})"
            case form.If():
                yield from self.branch(op, scope)
            case form.Switch():
                yield from self.switch(op, scope)
            case form.For():
                yield from self.loop(op, scope)
            case form.While(condition, body, body_first=False):
                yield f"with {circuit}.while_loop({classical.condition(condition)}):"
                yield from _indented(self.block(body, scope))
            case form.Break() | form.Continue():
                yield f"{circuit}.{type(op).__name__.lower()}_loop()"
            case form.Box(body, kind):
                if kind == "box" and self.compiler.since("2.0") and not _jumps_out(body):
                    yield f"with {circuit}.box():"
                    yield from _indented(self.block(body, scope))
                else:
                    yield from self.block(body, scope)
            case _:
                raise Declined(f"Qiskit has no such {type(op).__name__}")

    def branch(self, op: form.If, scope: _Scope) -> Iterator[str]:
        circuit, style, members = scope.circuit, op.style % 6, op.body + op.orelse
        plain = scope.classical.plain_condition(op.condition)
        one_gate = len(members) == 1 and not op.orelse and isinstance(members[0], Gate) and members[0].name in METHODS
        if style > 3 and plain and one_gate and not self.compiler.since("2.0"):
            line = self.gate(replace(members[0], style=0), scope)  # type: ignore[arg-type]
            if ".append(" not in line:
                yield f"{line}.c_if({plain})"
                return
        condition = scope.classical.condition(op.condition, style % 3)
        if style in (3, 4) and qubits_of(members) and all(isinstance(member, _QUANTUM) for member in members):
            yield from self.branch_of_circuits(op, condition, scope)
            return
        otherwise = self.fresh("otherwise") if op.orelse else ""
        yield f"with {circuit}.if_test({condition}){otherwise and ' as ' + otherwise}:"
        yield from _indented(self.block(op.body, scope))
        if op.orelse:
            yield f"with {otherwise}:"
            yield from _indented(self.block(op.orelse, scope))

    def branch_of_circuits(self, op: form.If, condition: str, scope: _Scope) -> Iterator[str]:
        """Blocks with wires of their own, which Qiskit matches to the operands by position."""
        members = op.body + op.orelse
        qubits, bits = sorted(qubits_of(members), reverse=True), sorted(bits_written(members))
        classical = Classical(False, {bit: index for index, bit in enumerate(bits)})
        names = []
        for block in (op.body, op.orelse) if op.orelse else (op.body,):
            names.append(self.fresh("branch"))
            yield f"{names[-1]} = QuantumCircuit({len(qubits)}, {len(bits)})"
            inner = remap(block, {qubit: index for index, qubit in enumerate(qubits)})
            yield from self.block(inner, _Scope(names[-1], classical, scope.symbols))
        operands = f"{qubits}, {scope.classical.indices(tuple(bits))}"
        yield f"{scope.circuit}.{'if_else' if op.orelse else 'if_test'}({condition}, {', '.join(names)}, {operands})"

    def switch(self, op: form.Switch, scope: _Scope) -> Iterator[str]:
        subject, width = scope.classical.typed(op.subject)
        case = self.fresh("case")
        reachable = [([label for label in labels if not label >> max(1, width)], body) for labels, body in op.cases]
        cases = [(", ".join(map(str, labels)), body) for labels, body in reachable if labels]
        if op.default or not cases:
            cases.append((f"{case}.DEFAULT", op.default))
        yield f"with {scope.circuit}.switch({subject}) as {case}:"
        for labels, body in cases:
            yield f"    with {case}({labels}):"
            yield from ("    " + line for line in _indented(self.block(body, scope)))

    def loop(self, op: form.For, scope: _Scope) -> Iterator[str]:
        values, steps = repr(op.values), {second - first for first, second in itertools.pairwise(op.values)} or {1}
        if op.values and len(steps) == 1 and 0 not in steps and op.style % 2 == 0:
            start, step = op.values[0], steps.pop()
            stop = op.values[-1] + step
            values = f"range({stop})" if (start, step) == (0, 1) else f"range({start}, {stop}, {step})"
        if op.variable:
            index = self.fresh("index")
            yield f"with {scope.circuit}.for_loop({values}) as {index}:"
            scope = replace(scope, symbols={**scope.symbols, op.variable: index})
        else:
            yield f"with {scope.circuit}.for_loop({values}):"
        yield from _indented(self.block(op.body, scope))

    def gate(self, op: Gate | Call, scope: _Scope) -> str:
        angles = [_angle(param, scope.symbols) for param in op.params]
        symbolic = any(map(is_symbolic, op.params))
        if isinstance(op, Gate) and not op.modifiers and (line := _shorthand(op, angles, scope.circuit)):
            return line
        split = num_controls(op)
        qubits, bits = list(op.qubits), ""
        if isinstance(op, Call):
            operation = self.call(op, angles)
            bits = f", {scope.classical.indices(op.bits)}" if op.bits else ""
        elif op.name in CLASSES:
            label = [f"label={op.tags[0]!r}"] if op.tags else []
            operation = f"{CLASSES[op.name]}({', '.join(angles + label)})"
        elif op.name == "clifford":
            operation = self.clifford(op)
        elif op.name in SPELLINGS:
            spelling = SPELLINGS[op.name]
            choices = spelling.choices(Instance(len(qubits) - split, op.data, angles, symbolic))
            choices = [text for text in choices if self.has_classes(text)]
            if not choices:
                raise Declined(f"this release of Qiskit cannot express this {op.name}")
            operation = choices[op.style % len(choices)]
            qubits[split:] = qubits[split:][:: -1 if spelling.backwards else 1]
        else:
            raise Declined(f"Qiskit has no {op.name}")
        return f"{scope.circuit}.append({_modified(operation, op, symbolic)}, {qubits}{bits})"

    def has_classes(self, text: str) -> bool:
        if _SINCE_2.search(text) and not self.compiler.since("2.0"):
            return False
        return self.compiler.info.names.issuperset(_CLASS_NAME.findall(text))

    def clifford(self, op: Gate) -> str:
        if num_controls(op):
            raise Declined("a Clifford has no phase, so it takes no control")
        name = self.fresh("tableau")
        self.preamble.append(f"{name} = QuantumCircuit({len(op.qubits)})")
        for gate, qubits in op.data["gates"]:
            self.preamble.append(self.gate(Gate(gate, qubits), _Scope(name, Classical(False), {})))
        return f"Clifford({name})"

    def call(self, op: Call, angles: list[str]) -> str:
        definition = op.definition
        if definition.opaque:
            return f"Gate({definition.name!r}, {definition.num_qubits}, [{', '.join(angles)}])"
        if "kind" in definition.native:
            return self.native(op, angles)
        body = unrolled(definition.body) if is_unitary(definition.body) else definition.body
        built = f"{self.function(definition, body)}({', '.join(angles)})"
        if definition.num_bits or not is_gate_only(body) or _as_instruction(op):
            if any(not isinstance(modifier, form.Inverse) for modifier in op.modifiers) or _holds_clifford(op):
                raise Declined("only gates take controls and powers")
            return f"{built}.to_instruction()"
        if op.style % 4 == 1 and angles:
            return f"custom_gate({built}, [{', '.join(angles)}])"
        return f"{built}.to_gate({f'label={op.tags[0]!r}' if op.tags else ''})"

    def native(self, op: Call, angles: list[str]) -> str:
        if not is_sound(op.definition):
            raise Declined("the description of a Qiskit operation is malformed")
        text = _constructed(op.definition.native, angles)
        if not self.has_classes(re.sub(r"'[^']*'", "", text)):
            raise Declined(f"this release of Qiskit has no such {op.definition.native['kind']}")
        if op.modifiers and _as_instruction(op) and op.style % 3 != 2:
            raise Declined("only gates take modifiers")
        # An evolution gate's own methods take it for the exact exponential, which its formula is not.
        if op.modifiers and is_formula(op.definition) and op.style % 3 != 2:
            raise Declined("only an annotated operation modifies a product formula")
        return text

    def function(self, definition: Definition, body: Block) -> str:
        if definition not in self.functions:
            if not all(isinstance(op, _QUANTUM) for op in body):
                raise Declined("an instruction's definition cannot hold control flow")
            params = {name: f"angle{index}" for index, name in enumerate(definition.params)}
            classical = Classical(False, {bit: bit for bit in range(definition.num_bits)})
            lines = _indented(self.block(body, _Scope("block", classical, params))) if body else []
            self.functions[definition] = self.fresh("subcircuit")
            size = f"{definition.num_qubits}, {definition.num_bits}" if definition.num_bits else definition.num_qubits
            self.preamble += [
                f"def {self.functions[definition]}({', '.join(params.values())}):",
                f"    block = QuantumCircuit({size}, name={definition.name!r})",
                *lines,
                "    return block",
            ]
        return self.functions[definition]


def _wires(register: form.Register, kind: str, member: str) -> str:
    if register.kind == "loose":
        return f"[{member}() for _ in range({register.size})]"
    return f"{kind}({register.size}, {register.name!r})"


def _one_or_list(indices: Sequence[int]) -> str:
    return str(indices[0] if len(indices) == 1 else list(indices))


def _jumps_out(block: Block) -> bool:
    return any(
        isinstance(op, form.Break | form.Continue)
        or (not isinstance(op, form.For | form.While) and any(map(_jumps_out, blocks_of(op))))
        for op in block
    )


def _holds_clifford(call: Call) -> bool:
    """Whether the call is modified and holds a Clifford, which has no `inverse` method."""
    return bool(call.modifiers) and any(isinstance(op, Gate) and op.name == "clifford" for op in walk_deep([call]))


def _shorthand(op: Gate, angles: list[str], circuit: str) -> str | None:
    """The circuit's own method or attribute for the gate."""
    if op.name in METHODS and not op.tags:
        return f"{circuit}.{op.name}({', '.join([*angles, *map(str, op.qubits)])})"
    if op.name == "gphase" and op.style % 3 != 2:
        return f"{circuit}.global_phase += {angles[0]}"
    if op.name in ("mcrx", "mcry", "mcrz") and op.style % 3 == 2 and op.data["values"] and all(op.data["values"]):
        return f"{circuit}.{op.name}({angles[0]}, {list(op.qubits[:-1])}, {op.qubits[-1]})"
    return None


def _modified(operation: str, op: Gate | Call, symbolic: bool) -> str:
    """Styles apply the modifiers at once, annotate through the methods, or list them in one annotated operation."""
    if not op.modifiers:
        return operation
    if symbolic and any(map(is_fractional_power, op.modifiers)):
        raise Declined("a fractional power needs the gate's matrix")
    style, listed = op.style % 3, []
    for modifier in reversed(op.modifiers):
        if isinstance(modifier, Control):
            listed.append(("control", f"{len(modifier.values)}{control_state(modifier.values)}"))
        elif isinstance(modifier, Power):
            listed.append(("power", repr(modifier.exponent if modifier.exponent % 1 else int(modifier.exponent))))
        else:
            listed.append(("inverse", ""))
    if style == 2 or operation.startswith("Clifford("):
        modifiers = ", ".join(f"{method.title()}Modifier({arguments})" for method, arguments in listed)
        return f"AnnotatedOperation({operation}, [{modifiers}])"
    for method, arguments in listed:
        undefined = method == "control" and operation.startswith("PermutationGate(")
        annotated = style == 1 or undefined or (symbolic and method == "power")
        flag = f"annotated={annotated}" if annotated or method == "control" else ""
        operation += f".{method}({', '.join(filter(None, (arguments, flag)))})"
    return operation
