"""Turns declarations and straight-line statements into the neutral form."""

from __future__ import annotations

import functools
import math
import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from qfuzz.program import form
from qfuzz.program.form import Call, Control, Definition, Gate, Modifier, Op, Register, Symbol
from qfuzz.program.gates import GATES
from qfuzz.program.qasm import directives, values
from qfuzz.program.qasm.angles import FixedAngle, InputAngle
from qfuzz.program.qasm.conventions import BRAKET_DEFINITIONS, BRAKET_NAMES, SPECIFIED
from qfuzz.program.qasm.errors import Invalid, past_limit, unsupported
from qfuzz.program.qasm.evaluator import Evaluator, Variable
from qfuzz.program.qasm.limits import MAX_EXPANDED, MAX_INPUT_BITS, MAX_POWER, MAX_WIRES
from qfuzz.program.qasm.parser import Parser, assigned_names
from qfuzz.program.qasm.source import Source
from qfuzz.program.qasm.syntax import UNSCHEDULED, Body, Duration, Expression, Prefix, Sized, Type
from qfuzz.program.qasm.values import MACHINE_WIDTH, Wires, as_angle, as_integer, as_number, bounded, is_run_time
from qfuzz.program.qasm.vocabulary import GATE_NAMES, words

_HELD_WHILE_READING = ("float", "angle", "duration", "stretch")
_HARDWARE_CALLS = ("RNG", "Rxxyyzz_zphase")  # prefixes, in TKET's hqslib1
_HARDWARE_BARRIERS = re.compile(r"(order|group)\d+")
_PERIODIC = words("rx ry rz p u1 cp cu1 u u2 u3 r rxx ryy rzz")  # a whole turn changes only their global phase


class CustomGate(NamedTuple):
    """`size` counts its operations once expanded, and `depth` the definitions nested in it.

    `power` is the highest to which it raises any gate.
    """

    definition: Definition
    size: int = 1
    depth: int = 1
    is_unitary: bool = True
    power: float = 1.0


class Builder(Evaluator):
    def __init__(self, source: Source, strict: bool, specified_phases: bool) -> None:
        super().__init__(source.version, strict)
        self._specified_phases = specified_phases
        self.has_disputed_gate = self.exposes_phases = False
        self.outputs: set[int] = set()  # places in `cregs`
        self.sources = [source]
        self.qregs: list[Register] = []
        self.cregs: list[Register] = []
        self.num_qubits = self.num_bits = 0
        self.symbols: list[str] = []
        self.ops: list[Op] = []
        self.gates: dict[str, CustomGate] = {}
        self.subroutines: dict[str, tuple[list[tuple[Type, str]], Type | None, Body]] = {}
        knows_braket = self.version == 3 and not strict
        self._gate_names = GATE_NAMES | BRAKET_NAMES if knows_braket else GATE_NAMES
        self._dialect_gates = BRAKET_DEFINITIONS if knows_braket else {}
        self.built_in = {"U", "CX" if self.version == 2 else "gphase"} if strict else set(self._gate_names)
        self.integer_inputs: dict[str, Sequence[int]] = {}  # with their bits
        self.skipped: dict[int, str] = {}  # pragmas and annotations, by position
        self.position = 0
        self.highest_power = 1.0  # in the gate being defined
        self.included: set[str] = set()
        self.has_hqslib = False
        self.depth = 0  # of run-time branches and loops
        self.expanded = 0
        self.used_gates: list[CustomGate] | None = None  # a list while a gate's body is read
        self._physical = range(0)

    def emit(self, op: Op, size: int = 1) -> None:
        self.ops.append(op)
        self.spend(1)
        self.expand(size)

    def expand(self, size: int) -> None:
        self.expanded += size
        if self.expanded > MAX_EXPANDED:
            raise past_limit("operations with gate definitions and loops expanded", MAX_EXPANDED)

    def without_effects(self, node: Expression, place: str) -> Any:
        count = len(self.ops)
        value = self.evaluate(node)
        if len(self.ops) > count:
            raise unsupported(f"a subroutine call {place}")
        return value

    def define(self, name: str, variable: Variable) -> None:
        if self.strict and len(self.scopes) == 1:
            self.check_unused(name)
        super().define(name, variable)

    def check_unused(self, name: str) -> None:
        """Gates, subroutines and global variables share one namespace, though only a strict reading insists."""
        taken = name in self.gates or name in self.subroutines
        if taken or (self.strict and (name in self.included or name in self.scopes[0].names)):
            raise Invalid(f"{name!r} is already declared")

    def new_qubits(self, name: str, size: int) -> range:
        if self.num_qubits + size > MAX_WIRES:
            raise past_limit("qubits", MAX_WIRES)
        self.qregs.append(Register(name, size))
        self.num_qubits += size
        return range(self.num_qubits - size, self.num_qubits)

    def new_bits(self, register: Register) -> range:
        if self.num_bits + register.size > MAX_WIRES:
            raise past_limit("bits", MAX_WIRES)
        self.cregs.append(register)
        self.num_bits += register.size
        return range(self.num_bits - register.size, self.num_bits)

    def physical(self, index: int) -> Wires:
        if self.used_gates is not None:
            raise Invalid("a gate's body cannot use a physical qubit")
        if not self._physical:
            tokens = {token for source in self.sources for token in source.tokens if "$" in token}
            highest = max([index, *(int(digits) for token in tokens for digits in re.findall(r"\$(\d{1,18})", token))])
            self._physical = self.new_qubits("q", highest + 1)
        if index >= len(self._physical):
            raise unsupported("a further physical qubit in an included file")
        return Wires("qubit", (self._physical[index],), True)

    def measured(self, operand: Expression) -> Wires:
        qubits = self.qubits(operand)
        bits = Wires("bit", self.new_bits(Register("outcome", len(qubits.indices), "uint")), qubits.single)
        self._measure(qubits, bits)
        return bits

    def _measure(self, qubits: Wires, bits: Wires) -> None:
        if len(qubits.indices) != len(bits.indices):
            raise Invalid(f"cannot measure {len(qubits.indices)} qubits into {len(bits.indices)} bits")
        for qubit, bit in zip(qubits.indices, bits.indices, strict=True):
            self.emit(form.Measure((qubit,), (bit,)))

    @functools.cached_property
    def _assigned_globals(self) -> set[str]:
        return set().union(*(assigned_names(source.tokens) for source in self.sources))

    def _is_assigned(self, name: str) -> bool:
        return name in (self.scopes[-1].assigned if len(self.scopes) > 1 else self._assigned_globals)

    def bind(self, name: str, kind: str, size: int | None, value: Any) -> None:
        """Declares a variable. One whose number is known, and is never written again, needs no bits."""
        value = UNSCHEDULED if kind == "stretch" and value is None else value
        if kind in _HELD_WHILE_READING:
            held = bounded(values.cast(kind, size, value)) if value is not None else None
            self.define(name, Variable(held, kind=(kind, size), depth=self.depth))
            return
        is_result = kind == "bit" and len(self.scopes) == 1
        if isinstance(value, int | float) and not is_result and not self._is_assigned(name):
            self.define(name, Variable(values.cast(kind, size, value)))
            return
        if size == 0 and kind != "bit":
            raise Invalid(f"a value of type {kind} cannot have size 0")
        width = size if size is not None else 1 if kind in ("bit", "bool") else MACHINE_WIDTH
        register = Register(name, width, "register" if is_result else "bool" if kind == "bool" else "uint")
        wires = Wires(kind, self.new_bits(register), size is None and width == 1)
        self.define(name, Variable(wires))
        if value is not None or self.depth:
            self.store(wires, 0 if value is None else value)

    def store(self, target: Wires, value: Any) -> None:
        if len(set(target.indices)) < len(target.indices):
            raise Invalid("an assignment writes one bit twice")
        if target.kind == "bool" or isinstance(value, float | FixedAngle):
            value = values.cast(target.kind, len(target.indices), value)
        if target.indices:
            self.emit(form.Assign(tuple(target.indices), bounded(values.resized(value, len(target.indices)))))

    def on_qubits(self, name: str, size_node: Expression | None) -> None:
        size = self.size(size_node)
        self.define(name, Variable(Wires("qubit", self.new_qubits(name, 1 if size is None else size), size is None)))

    def on_declare(self, kind: Type, name: str, initial: Expression | None) -> None:
        if initial and initial[0] == "measure":
            self.bind(name, kind[0], self.size(kind[1]), None)
            self.on_assign(("name", name), initial)
        else:
            self.bind(name, kind[0], self.size(kind[1]), initial and self.evaluate(initial))

    def on_const(self, kind: Type, name: str, initial: Expression) -> None:
        value = values.cast(kind[0], self.size(kind[1]), self.evaluate(initial))
        if not isinstance(value, int | float | Duration | FixedAngle):
            raise Invalid(f"the value of the constant {name!r} is not constant")
        self.define(name, Variable(value, is_const=True))

    def on_input(self, kind: Type, name: str) -> None:
        size = self.size(kind[1])
        if kind[0] in ("float", "angle"):
            self.define(name, Variable(InputAngle(Symbol(name), size) if kind[0] == "angle" and size else Symbol(name)))
            self.symbols.append(name)
        elif kind[0] in _HELD_WHILE_READING:
            self.define(name, Variable(UNSCHEDULED))
        elif self.strict:  # the qubits that stand for it would count against the exporter
            raise unsupported(f"an input of type {kind[0]!r}")
        else:
            self.bind(name, kind[0], size, None)
            self.cregs[-1] = Register(name, self.cregs[-1].size, "bool" if kind[0] == "bool" else "uint")
            self.integer_inputs[name] = self.variable(name).value.indices
            if sum(map(len, self.integer_inputs.values())) > MAX_INPUT_BITS:
                raise past_limit("bits of integer inputs", MAX_INPUT_BITS)

    def on_output(self, kind: Type, name: str) -> None:
        if kind[0] in _HELD_WHILE_READING:
            raise unsupported(f"an output of type {kind[0]!r}")
        self.on_declare(kind, name, None)
        self.outputs.add(len(self.cregs) - 1)

    def on_directive(self, text: str) -> None:
        if unitary := directives.UNITARY.fullmatch(text):
            operands = Source("", unitary[2] + "\n;", version=3)
            try:
                qubits = [qubit for node in Parser(operands, False).operands() for qubit in self.qubits(node).indices]
            except Invalid as error:
                raise type(error)(error.cause) if error.position is not None else error from None
            if len(set(qubits)) < len(qubits):
                raise Invalid("the pragma is given the same qubit twice")
            self.spend(len(text) // 8)
            self.emit(Gate("unitary", tuple(qubits), data=directives.matrix_data(unitary[1], len(qubits))))
        elif self.position not in self.skipped:
            if directives.may_act(text, self._is_wire):
                raise unsupported(f"{text[:80]!r}, which may act on qubits or results,")
            self.skipped[self.position] = text

    def _is_wire(self, name: str) -> bool:
        return any(name in scope.names and isinstance(scope.names[name].value, Wires) for scope in self.scopes)

    def on_let(self, name: str, node: Expression) -> None:
        wires = self.evaluate(node)
        if not isinstance(wires, Wires):
            raise Invalid("'let' names qubits or bits")
        self.define(name, Variable(wires))

    def on_discard(self, node: Expression) -> None:
        self.evaluate(node)

    def on_assign(self, target: Expression, source: Expression) -> None:
        root = target
        while root[0] == "index":
            root = root[1]
        variable = (
            self.variable(root[1]) if root[0] == "name" or root[0] == "element" else Variable(self.evaluate(root))
        )
        if variable.kind:
            if target[0] != "name" or variable.depth != self.depth or source[0] == "measure":
                raise values.NeedsNumber(f"a run-time variable of type {variable.kind[0]!r}")
            variable.value = bounded(values.cast(*variable.kind, self.evaluate(source)))
            return
        if not is_run_time(variable.value):
            fixed = variable.is_const or isinstance(variable.value, Wires)
            raise Invalid(f"cannot assign to {root[1]!r}") if fixed else unsupported(f"assigning to {root[1]!r}")
        wires = self.evaluate(target)
        if target[0] == "index" and not isinstance(wires, Wires):
            self._store_at(self.evaluate(target[1]), self.evaluate(target[2]), self.evaluate(source))
        elif source[0] == "measure":
            self._measure(self.qubits(source[1]), wires)
        else:
            self.store(wires, self.evaluate(source))

    def _store_at(self, whole: Any, index: Any, value: Any) -> None:
        """Writes the bit that a run-time index picks."""
        if not isinstance(whole, Wires):
            raise unsupported("a run-time index into a run-time selection")
        width = len(whole.indices)
        mask = values.binary("<<", Sized(1, width), index)
        placed = values.binary("<<", values.cast("uint", width, values.cast("bit", 1, value)), index)
        self.store(whole, values.binary("|", values.binary("&", whole, values.unary("~", mask)), placed))

    def on_reset(self, operand: Expression) -> None:
        for qubit in self.qubits(operand).indices:
            self.emit(form.Reset((qubit,)))

    def _spanned(self, operands: list[Expression]) -> tuple[int, ...]:
        if operands:
            return tuple(dict.fromkeys(qubit for operand in operands for qubit in self.qubits(operand).indices))
        if self.used_gates is not None:
            raise Invalid("inside a gate, a barrier or delay needs operands")
        self.spend(0, self.num_qubits)
        return tuple(range(self.num_qubits))

    def on_barrier(self, operands: list[Expression]) -> None:
        if operands and (self.has_hqslib or not self.strict):  # TKET's barriers may span bits too
            operands = [operand for operand in operands if not is_run_time(self.evaluate(operand))]
            if not operands:
                return
        if qubits := self._spanned(operands):
            self.emit(form.Barrier(qubits))

    def on_delay(self, length: Expression, operands: list[Expression]) -> None:
        self._delay(values.cast("duration", None, self.evaluate(length)), operands)

    def _delay(self, duration: Duration, operands: list[Expression]) -> None:
        if duration.length < 0:
            raise Invalid("a delay cannot be negative")
        if qubits := self._spanned(operands):
            self.emit(form.Delay(qubits, abs(duration.length), duration.unit or "dt"))

    def on_apply(self, name: str, angles: list[Expression], prefixes: list[Prefix], operands: list[Expression]) -> None:
        if name in self.subroutines and not operands and not prefixes:
            self.call(name, angles)
            return
        custom = self.gates.get(name)
        if not custom and name in self._dialect_gates:
            custom = CustomGate(self._dialect_gates[name])
            if name == "ms" and len(angles) == 2:  # fully entangling
                angles = [*angles, ("value", math.pi / 2)]
        if not custom and name not in self.built_in:
            self._apply_hardware_call(name, angles, operands)
            return
        is_periodic = not (custom or prefixes) and self._gate_names[name] in _PERIODIC
        params = tuple([self._angle(angle, is_periodic) for angle in angles])
        modifiers = tuple([self._modifier(*prefix) for prefix in prefixes]) if prefixes else ()
        controls = sum(len(item.values) for item in modifiers if isinstance(item, Control)) if prefixes else 0
        wires = list(map(self.qubits, operands))
        if custom:
            definition = custom.definition
            _check_counts(name, len(params), len(definition.params), len(wires), definition.num_qubits + controls)
            self._call_gate(custom, params, modifiers, wires)
            return
        spec = GATES["cu3" if name == "cu" and len(params) == 3 and not self.strict else self._gate_names[name]]
        if name == "gphase":  # it may name qubits, which it leaves alone
            wires = wires[:controls]
        _check_counts(name, len(params), len(spec.params) + (name == "u0"), len(wires), spec.num_qubits + controls)
        if modifiers:
            self._note_power(1.0, modifiers)
        is_disputed = self.version == 3 and name in SPECIFIED
        self.has_disputed_gate |= is_disputed
        for qubits in _broadcast(name, wires):
            if is_disputed and self._specified_phases:
                self.emit(Call(SPECIFIED[name], qubits, params, modifiers))
            else:
                self.emit(Gate(spec.name, qubits, params[: len(spec.params)], modifiers))

    def _apply_hardware_call(self, name: str, angles: list[Expression], operands: list[Expression]) -> None:
        if self.has_hqslib and name == "sleep":
            _check_counts(name, len(angles), 1, len(operands), 1)
            self._delay(Duration(as_number(self.evaluate(angles[0]), "a duration"), "s"), operands)
        elif self.has_hqslib and _HARDWARE_BARRIERS.fullmatch(name) and operands and not angles:
            self.on_barrier(operands)
        else:
            raise self._unknown_gate(name)

    def _note_power(self, power: float, modifiers: tuple[Modifier, ...]) -> None:
        power *= math.prod(max(1.0, abs(item.exponent)) for item in modifiers if isinstance(item, form.Power))
        if power > MAX_POWER:
            raise past_limit("on the power of a gate", MAX_POWER)
        self.highest_power = max(self.highest_power, power)

    def _unknown_gate(self, name: str) -> Invalid:
        if self.has_hqslib and name.startswith(_HARDWARE_CALLS):
            return unsupported(repr(name))
        if name in self.subroutines:
            return Invalid(f"{name!r} is a subroutine, which takes all its arguments in brackets")
        return Invalid(f"the gate {name!r} is not defined")

    def _call_gate(
        self, custom: CustomGate, params: tuple[form.Angle, ...], modifiers: tuple[Modifier, ...], wires: list[Wires]
    ) -> None:
        definition, size = custom.definition, custom.size
        if modifiers and not custom.is_unitary:
            raise Invalid(f"{definition.name!r} is not unitary, so it takes no modifier")
        for modifier in modifiers:
            size *= max(1, int(abs(modifier.exponent))) if isinstance(modifier, form.Power) else 1
        if self.used_gates is not None:
            self.used_gates.append(custom)
        # Qiskit writes its delays into OpenQASM 2 as an opaque gate.
        is_delay = definition.opaque and definition.name == "delay" and [*map(type, params)] == [float]
        for qubits in _broadcast(definition.name, wires):
            if is_delay and qubits:
                self.emit(form.Delay(qubits, as_number(params[0], "a duration")))
            else:
                self.emit(Call(definition, qubits, params, modifiers), size)
        self._note_power(custom.power, modifiers)

    def _angle(self, node: Expression, is_periodic: bool) -> form.Angle:
        value = self.evaluate(node)
        if is_periodic and isinstance(value, InputAngle):
            value = value.unwrapped
        return value if type(value) is float else bounded(as_angle(value))

    def _modifier(self, word: str, argument: Expression | None) -> Modifier:
        if word == "inv":
            return form.Inverse()
        self.exposes_phases = True
        value = self.evaluate(argument) if argument else 1
        if word == "pow":
            return form.Power(as_number(value, "an exponent"))
        count = as_integer(value, "a number of controls")
        if not 0 < count <= MAX_WIRES:
            raise Invalid(f"{word!r} cannot have {count} controls")
        self.spend(0, count)
        return Control((int(word == "ctrl"),) * count)


def _check_counts(name: str, params: int, wanted_params: int, qubits: int, wanted_qubits: int) -> None:
    if params != wanted_params:
        raise Invalid(f"{name!r} takes {wanted_params} parameter{'s' * (wanted_params != 1)}, not {params}")
    if qubits != wanted_qubits:
        raise Invalid(f"{name!r} acts on {wanted_qubits} qubit{'s' * (wanted_qubits != 1)}, not {qubits}")


def _broadcast(name: str, operands: list[Wires]) -> Sequence[tuple[int, ...]]:
    row = tuple([wires.indices[0] for wires in operands if wires.single])
    if len(set(row)) == len(operands):  # by far the commonest case
        return [row]
    sizes = {len(wires.indices) for wires in operands if not wires.single}
    if len(sizes) > 1:
        raise Invalid(f"{name!r} is applied to registers of different sizes")
    rows = [
        tuple([wires.indices[0 if wires.single else index] for wires in operands])
        for index in range(sizes.pop() if sizes else 1)
    ]
    if len(operands) > 1 and any(len(set(row)) < len(row) for row in rows):
        raise Invalid(f"{name!r} is given the same qubit twice")
    return rows
