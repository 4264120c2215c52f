"""A program as Python source for Cirq."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import reduce

from qfuzz.program import form
from qfuzz.program.expressions import bits_in
from qfuzz.program.features import is_plain_name
from qfuzz.program.form import Block, Call, Definition, Gate, Op, Program, Value, spans
from qfuzz.program.walk import bits_of, is_unitary, num_controls, qubits_of, remap, walk, walk_deep
from qfuzz.targets.cirq.gates import EXPANSIONS, POWERABLE, GateWriter, controlled, without_identities
from qfuzz.targets.cirq.keys import ConditionWriter, Place, can_end_loop, constant_truth, negation, place_bits
from qfuzz.targets.compiler import Declined

_PICOSECONDS = {"dt": 1e3, "s": 1e12, "ms": 1e9, "us": 1e6, "ns": 1e3, "ps": 1.0}
_GREEK = ("theta", "phi", "alpha", "beta")


@dataclass(frozen=True)
class Rendering:
    source: str
    places: tuple[Place, ...]
    has_own_classes: bool


@dataclass(frozen=True)
class _Scope:
    """The variable that lists the qubits, and the places of the bits."""

    qubits: str
    places: Sequence[Place]

    def operands(self, qubits: Sequence[int]) -> str:
        return ", ".join(f"{self.qubits}[{qubit}]" for qubit in qubits)


class _Symbols(dict[str, str]):
    def __missing__(self, name: str) -> str:
        greek = name.startswith(_GREEK) and is_plain_name(name) and name.isidentifier()
        self[name] = name if greek else f"symbol{len(self)}"
        return self[name]


def render(program: Program, names: frozenset[str], stepwise: bool = False) -> Rendering:
    """`names` holds what the release offers. With `stepwise`, each operation gets a moment of its own."""
    _require_measured(program.body, set())
    shared, separate = place_bits(program, share_keys=True), place_bits(program, share_keys=False)
    try:
        return _Writer(names).program(program, shared, stepwise)
    except Declined:
        if shared == separate:
            raise
        return _Writer(names).program(program, separate, stepwise)


def _require_measured(block: Block, measured: set[int]) -> None:
    """Cirq has no bits that start at zero: a key exists once it is measured."""

    def read(value: Value) -> None:
        if not measured.issuperset(bits_in(value)):
            raise Declined("a condition reads a bit before it is measured")

    for op in block:
        match op:
            case form.Measure():
                measured.update(op.bits)
            case Call() if op.bits:
                _require_measured(remap(op.definition.body, bits=op.bits), measured)
            case form.If():
                read(op.condition)
                _require_measured(op.body + op.orelse, measured)
            case form.Switch():
                read(op.subject)
                _require_measured(sum((body for _, body in op.cases), op.default), measured)
            case form.While():
                _require_measured(op.body, measured)
                read(op.condition)
            case form.For() | form.Box():
                _require_measured(op.body, set(measured) if isinstance(op, form.For) and not op.values else measured)


def _declare_qubits(program: Program) -> str:
    """A register's name and kind choose among Cirq's kinds of qubit."""
    parts = []
    for row, (register, qubits) in enumerate(spans(program.qregs)):
        if register.kind == "loose":
            parts.append(f"cirq.NamedQubit.range({qubits[0]}, {qubits[-1] + 1}, prefix='loose')")
        elif register.name in ("q", "q0"):
            parts.append(f"cirq.LineQubit.range({f'{qubits[0]}, ' if qubits[0] else ''}{qubits[-1] + 1})")
        elif register.name.startswith("q"):
            parts.append(f"cirq.GridQubit.rect(1, {register.size}, top={row})")
        else:
            parts.append(f"cirq.NamedQubit.range({register.size}, prefix={register.name + '.'!r})")
    return " + ".join(parts) or "[]"


def _listed(opening: str, items: Sequence[str], closing: str, indent: str = "") -> str:
    return "".join([opening, *(f"\n{indent}    {item}," for item in items), f"\n{indent}" if items else "", closing])


def _subcircuit(ops: Sequence[str], *arguments: str) -> str:
    frozen = f"cirq.FrozenCircuit({', '.join(ops)})"
    return f"cirq.CircuitOperation({', '.join([frozen, *arguments])})"


class _Writer:
    def __init__(self, names: frozenset[str]) -> None:
        self._symbols = _Symbols()
        self._gates = GateWriter(names, self._symbols)
        self._modern = "BitMaskKeyCondition" in names
        self._definitions: dict[tuple[Definition, bool], str] = {}
        self._preamble: list[str] = []

    def program(self, program: Program, places: list[Place], stepwise: bool) -> Rendering:
        scope, final, ops = _Scope("q", places), list(places), []
        for index, op in enumerate(program.body):
            if isinstance(op, form.For) and _keeps_its_bits(op, program.body[:index] + program.body[index + 1 :]):
                repetitions = f"repetitions={len(op.values)}", "use_repetition_ids=True"
                ops.append(_subcircuit(self._block(op.body, scope), *repetitions))
                for bit in _measured_bits(op.body):
                    final[bit] = replace(places[bit], key=f"{len(op.values) - 1}:{places[bit].key}")
            else:
                ops += self._op(op, scope)
        ops += ["strategy=cirq.InsertStrategy.NEW"] * stepwise
        lines = [f"qubits = q = {_declare_qubits(program)}"]
        lines += [f"{variable} = sympy.Symbol({name!r})" for name, variable in self._symbols.items()]
        lines += [*self._preamble, _listed("circuit = cirq.Circuit(", ops, ")")]
        bits = [(place.key, place.record, place.position) for place in final]
        lines.append(f"bits = {bits}" + ("  # (key, record, digit)" if bits else ""))
        return Rendering("\n".join(lines), tuple(final), any(as_class for _, as_class in self._definitions))

    def _block(self, block: Block, scope: _Scope) -> list[str]:
        return [text for op in block for text in self._op(op, scope)]

    def _one(self, block: Block, scope: _Scope) -> str:
        """The block as a single operation."""
        ops = self._block(block, scope)
        return ops[0] if len(ops) == 1 and not ops[0].startswith("cirq.Moment(") else _subcircuit(ops)

    def _op(self, op: Op, scope: _Scope) -> list[str]:
        match op:
            case Gate() | Call():
                ops = self._gate(op, scope) if isinstance(op, Gate) else [self._call(op, scope)]
                return [f"{text}.with_tags({', '.join(map(repr, op.tags))})" for text in ops] if op.tags else ops
            case form.Measure():
                return self._measure(op, scope)
            case form.Reset():
                return [f"cirq.reset({scope.operands([qubit])})" for qubit in op.qubits]
            case form.Barrier():
                return [f"cirq.identity_each({scope.operands(op.qubits)})"]
            case form.Delay():
                return [f"cirq.wait({scope.operands(op.qubits)}, picos={op.duration * _PICOSECONDS[op.unit]!r})"]
            case form.If():
                otherwise = self._conditional(negation(op.condition), op.orelse, op.style, scope)
                return self._conditional(op.condition, op.body, op.style, scope) + otherwise
            case form.Switch():
                return self._block(_as_conditionals(op), scope)
            case form.For():
                return self._for(op, scope)
            case form.While(body_first=True) if can_end_loop(op.condition, op.body):
                style = sum(inner.style for inner in op.body if isinstance(inner, Gate))  # a loop has none of its own
                until = ConditionWriter(scope.places, self._modern).until(negation(op.condition), style)
                return [_subcircuit(self._block(op.body, scope), "use_repetition_ids=False", f"repeat_until={until}")]
            case form.Box(kind="moment"):
                return [f"cirq.Moment({', '.join(self._one((member,), scope) for member in op.body)})"]
            case form.Box():
                return [_subcircuit(self._block(op.body, scope))]
        raise Declined(f"Cirq has no such {type(op).__name__}")

    def _gate(self, gate: Gate, scope: _Scope) -> list[str]:
        bare = replace(gate, qubits=gate.qubits[num_controls(gate) :], modifiers=(), tags=())
        if gate.name in EXPANSIONS:
            ops = self._block(tuple(EXPANSIONS[gate.name](bare)), scope)
            return [self._modified(_subcircuit(ops), gate, scope, True)] if gate.modifiers else ops
        if gate.name == "pauli_rotation" and "I" in gate.data["letters"] and gate.style % 4 != 3:
            return self._gate(without_identities(gate), scope)
        if gate.name == "pauli" and gate.style % 2 and not gate.modifiers:
            factors = zip(gate.data["letters"], gate.qubits, strict=True)
            return [f"cirq.PauliString({', '.join(f'cirq.{p}({scope.operands([qubit])})' for p, qubit in factors)})"]
        text = self._gates.gate(bare)
        if gate.style % 3 == 2 and all(isinstance(modifier, form.Control) for modifier in gate.modifiers):
            for control in reversed(gate.modifiers):
                assert isinstance(control, form.Control)
                text = controlled(text, control, gate.style)
            return [f"{text}.on({scope.operands(gate.qubits)})"]
        call = ".on" if text.endswith(")") else ""
        return [self._modified(f"{text}{call}({scope.operands(bare.qubits)})", gate, scope, gate.name in POWERABLE)]

    def _modified(self, text: str, op: Gate | Call, scope: _Scope, powerable: bool) -> str:
        end = num_controls(op)
        for modifier in reversed(op.modifiers):
            if isinstance(modifier, form.Control):
                controls = scope.operands(op.qubits[end - len(modifier.values) : end])
                values = "" if all(modifier.values) else f", control_values={list(modifier.values)}"
                end -= len(modifier.values)
                if op.style % 3 == 1:
                    text = f"cirq.ControlledOperation([{controls}], {text}{values})"
                else:
                    text = f"{text}.controlled_by({controls}{values})"
            elif isinstance(modifier, form.Inverse):
                text = f"cirq.inverse({text})"
            elif modifier.exponent != int(modifier.exponent):
                if not powerable or "cirq.CircuitOperation(" in text or "DensePauliString" in text:
                    raise Declined("Cirq has no fractional power of this operation")
                text = f"({text} ** {modifier.exponent!r})"
            elif powerable:
                text = f"({text} ** {int(modifier.exponent)})"
            else:
                text = _subcircuit([text], f"repetitions={int(modifier.exponent)}")
        return text

    def _call(self, call: Call, scope: _Scope) -> str:
        definition, qubits = call.definition, call.qubits[num_controls(call) :]
        if definition.opaque:
            raise Declined("an opaque gate has no meaning in Cirq")
        plain = all(isinstance(op, Gate | Call) for op in definition.body) and is_unitary(definition.body)
        if call.style % 3 == 2 and plain and qubits and not definition.params:
            text = f"{self._define(definition, True)}().on({scope.operands(qubits)})"
            return self._modified(text, call, scope, False)
        name = self._define(definition, False)
        maps = {
            "qubit_map": [
                f"{name}_q[{own}]: {scope.operands([qubits[own]])}" for own in sorted(qubits_of(definition.body))
            ],
            "measurement_key_map": [f"'m{own}': {scope.places[bit].key!r}" for own, bit in enumerate(call.bits)],
            "param_resolver": [
                f"{self._symbols[own]}: {self._gates.radians(angle)}"
                for own, angle in zip(definition.params, call.params, strict=True)
            ],
        }
        given = {keyword: f"{{{', '.join(entries)}}}" for keyword, entries in maps.items() if entries}
        if call.style % 3 == 1:
            methods = {"qubit_map": "qubit_mapping", "measurement_key_map": "measurement_key_mapping"}
            calls = (f".with_{methods.get(keyword, 'params')}({entries})" for keyword, entries in given.items())
            text = f"cirq.CircuitOperation({name}){''.join(calls)}"
        else:
            text = f"cirq.CircuitOperation({', '.join([name, *map('='.join, given.items())])})"
        return self._modified(text, call, scope, True)

    def _define(self, definition: Definition, as_class: bool) -> str:
        if (definition, as_class) not in self._definitions:
            name = f"{'Composite' if as_class else 'sub'}{len(self._definitions)}"
            self._definitions[definition, as_class] = name
            places = [Place(f"m{bit}") for bit in range(definition.num_bits)]
            ops = self._block(definition.body, _Scope("q" if as_class else f"{name}_q", places))
            if as_class:
                self._preamble += [
                    f"class {name}(cirq.Gate):",
                    f"    def _num_qubits_(self):\n        return {definition.num_qubits}",
                    _listed("    def _decompose_(self, q):\n        return [", ops, "]", " " * 8),
                ]
            else:
                self._preamble += [
                    f"{name}_q = cirq.LineQubit.range({definition.num_qubits})",
                    _listed(f"{name} = cirq.FrozenCircuit(", ops, ")"),
                ]
        return self._definitions[definition, as_class]

    def _measure(self, op: form.Measure, scope: _Scope) -> list[str]:
        by_key: dict[str, list[tuple[int, bool]]] = {}
        for bit, qubit in sorted(zip(op.bits, op.qubits, strict=True), key=lambda pair: scope.places[pair[0]].position):
            by_key.setdefault(scope.places[bit].key, []).append((qubit, bit in op.inverted))
        ops = []
        for key, digits in by_key.items():
            mask = [flipped for _, flipped in digits]
            while mask and not mask[-1]:
                mask.pop()
            inversion = f", invert_mask={tuple(mask)}" if mask else ""
            ops.append(f"cirq.measure({scope.operands([qubit for qubit, _ in digits])}, key={key!r}{inversion})")
        return ops

    def _conditional(self, condition: Value, body: Block, style: int, scope: _Scope) -> list[str]:
        if any(isinstance(op, form.Measure) for op in walk_deep(body)):
            raise Declined("Cirq cannot measure under a condition")
        known = constant_truth(condition)
        if not body or known is not None:
            return self._block(body, scope) if known else []
        controls = ", ".join(ConditionWriter(scope.places, self._modern).controls(condition, style))
        ops = self._block(body, scope)
        if style % 5 == 4 or any(text.startswith("cirq.Moment(") for text in ops):
            ops = [_subcircuit(ops)]
        return [f"{text}.with_classical_controls({controls})" for text in ops]

    def _for(self, loop: form.For, scope: _Scope) -> list[str]:
        ops = self._block(loop.body, scope)
        if loop.variable:
            variable = self._symbols[loop.variable]
            return [_subcircuit(ops, f"param_resolver={{{variable}: {value}}}") for value in loop.values]
        if not loop.values and _measured_bits(loop.body):
            raise Declined("Cirq lists the keys of a subcircuit that never runs")
        if loop.style % 2:
            return [f"{_subcircuit(ops, 'use_repetition_ids=False')}.repeat({len(loop.values)})"]
        return [_subcircuit(ops, f"repetitions={len(loop.values)}", "use_repetition_ids=False")]


def _measured_bits(block: Block) -> set[int]:
    """Unlike `bits_written`, leaves out the bits that a call only reads."""
    measured: set[int] = set()
    for op in walk(block):
        if isinstance(op, form.Measure):
            measured.update(op.bits)
        elif isinstance(op, Call) and op.bits:
            measured.update(op.bits[bit] for bit in _measured_bits(op.definition.body))
    return measured


def _keeps_its_bits(loop: form.For, others: Block) -> bool:
    """Whether to give each round keys of its own, which nothing outside the loop can then read or write."""
    wanted = loop.style % 3 and len(loop.values) > 1 and not loop.variable
    return bool(wanted) and _measured_bits(loop.body).isdisjoint(bits_of(others))


def _as_conditionals(switch: form.Switch) -> Block:
    def one_of(values: Sequence[int]) -> Value:
        tests: list[Value] = [form.Logic("==", (switch.subject, value)) for value in values]
        return reduce(lambda left, right: form.Logic("or", (left, right)), tests) if tests else 0

    listed = [value for values, _ in switch.cases for value in values]
    cases = (form.If(one_of(values), body) for values, body in switch.cases)
    return *cases, form.If(negation(one_of(listed)), switch.default)
