"""Rewrites a program with the gates and constructs that one importer knows, keeping its meaning."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator
from dataclasses import replace

from qfuzz.program import form, walk
from qfuzz.program.expressions import as_equality, bits_in, equals, is_symbolic
from qfuzz.program.form import Block, Call, Data, Definition, Gate, If, Logic, Op, Program, Value, spans
from qfuzz.program.library import LIBRARY
from qfuzz.program.qasm.constructions import construction
from qfuzz.program.qasm.dialects import Construct, Language
from qfuzz.program.qasm.errors import Unwritable
from qfuzz.program.qasm.modifiers import unmodified
from qfuzz.program.qasm.recipes import recipe
from qfuzz.program.qasm.vocabulary import GATE_NAMES

# The specification and the SDKs give these different global phases, which a control or a power would expose.
_DISPUTED_PHASE = frozenset({"u", "u2", "u3"})


class Lowering:
    def __init__(self, program: Program, language: Language) -> None:
        self._constructs = language.constructs
        self._known = frozenset(GATE_NAMES[name] for name in language.gates) | {"u"}
        self._registers = {bits for _, bits in spans(program.cregs)}
        self._definitions: dict[tuple[int, bool], tuple[Definition, Definition]] = {}
        self._objects: dict[tuple[str, int, Data], Definition] = {}

    def require(self, construct: Construct) -> None:
        if construct not in self._constructs:
            raise Unwritable(f"this version or dialect of OpenQASM lacks {construct}")

    def block(self, block: Iterable[Op], exact: bool = False) -> Block:
        """`exact` says that the block stands under a modifier, where its global phase matters."""
        return tuple(lowered for op in block for lowered in self._op(op, exact))

    def _op(self, op: Op, exact: bool) -> Iterable[Op]:
        match op:
            case Gate():
                return self._gate(op, exact)
            case Call():
                return self._call(op, exact)
            case form.Measure():
                return _single_measurements(op)
            case form.Reset():
                return [form.Reset((qubit,)) for qubit in op.qubits]
            case form.Barrier():
                return [op] if Construct.BARRIER in self._constructs else []
            case form.Delay():
                return [op] if Construct.DELAY in self._constructs else []
            case form.Box():
                body = self.block(op.body, exact)
                keep = op.kind == "box" and Construct.BOX in self._constructs and not _jumps(body)
                return [form.Box(body)] if keep else body
            case If():
                return self._if(op.condition, self.block(op.body), self.block(op.orelse))
            case form.Switch():
                return self._switch(op)
            case form.For():
                return self._for(op, exact)
            case form.While():
                return self._while(op)
            case form.Assign():
                self.require(Construct.CLASSICAL)
            case _:
                self.require(Construct.LOOPS)
        return [op]

    def _gate(self, gate: Gate, exact: bool) -> Iterable[Op]:
        if gate.name == "initialize":
            return self.block([form.Reset(gate.qubits), replace(gate, name="state_preparation")])
        if gate.name in LIBRARY:
            key = gate.name, len(gate.qubits) - walk.num_controls(gate), gate.data
            if key not in self._objects:
                self._objects[key] = construction(*key)
            return self._call(Call(self._objects[key], gate.qubits, gate.params, gate.modifiers), exact)
        if gate.modifiers and Construct.MODIFIERS not in self._constructs:
            return self.block(unmodified(gate, self._known))
        if gate.name == "gphase":
            return [gate] if Construct.GPHASE in self._constructs else []
        if gate.name in self._known and not (gate.name in _DISPUTED_PHASE and (exact or _exposes_phase(gate))):
            return [gate]
        if gate.name == "p":
            return [replace(gate, name="u1")]
        return self._call(Call(recipe(gate.name), gate.qubits, gate.params, gate.modifiers), exact)

    def _call(self, call: Call, exact: bool) -> Iterable[Op]:
        definition = call.definition
        if call.modifiers and Construct.MODIFIERS not in self._constructs:
            return self._inlined(call, exact)
        if definition.opaque:
            self.require(Construct.OPAQUE)
            if definition.num_bits or not definition.num_qubits:
                raise Unwritable("an opaque gate acts on qubits, and on nothing else")
            return [call]
        if definition.num_bits or not definition.num_qubits or not walk.is_unitary(definition.body):
            return self._inlined(call, exact)
        exact = exact or _exposes_phase(call)
        if (id(definition), exact) not in self._definitions:
            kept = (Gate, Call, form.Barrier) if Construct.BARRIER_IN_GATE in self._constructs else (Gate, Call)
            body = tuple(op for op in self.block(walk.unrolled(definition.body), exact) if isinstance(op, kept))
            self._definitions[id(definition), exact] = definition, replace(definition, body=body)
        lowered = replace(call, definition=self._definitions[id(definition), exact][1])
        if Construct.PRODUCTS not in self._constructs and definition.params:
            angles = (angle for op in lowered.definition.body if isinstance(op, Gate | Call) for angle in op.params)
            if not all(map(_is_linear, angles)):
                inlined = walk.inline(call)
                return self._specialised(call, exact) if inlined is None else self.block(inlined, exact)
        return [lowered]

    def _specialised(self, call: Call, exact: bool) -> Iterable[Op]:
        """Under a fractional power a gate must stay whole, so it gets a definition with its numbers filled in."""
        if any(map(is_symbolic, call.params)):
            self.require(Construct.PRODUCTS)
        body = walk.bind(call.definition.body, dict(zip(call.definition.params, call.params, strict=True)))
        return self._call(replace(call, definition=replace(call.definition, body=body, params=()), params=()), exact)

    def _inlined(self, call: Call, exact: bool) -> Block:
        body = walk.inline(call)
        if body is None:
            raise Unwritable(f"the modifiers on {call.definition.name!r} cannot be written")
        return self.block(body, exact)

    def _is_plain(self, condition: Value) -> bool:
        plain = as_equality(condition)
        if plain is None:
            return False
        return plain[0] in self._registers or (len(plain[0]) == 1 and Construct.BIT_CONDITION in self._constructs)

    def _if(self, condition: Value, body: Block, orelse: Block) -> Iterable[Op]:
        if Construct.CLASSICAL in self._constructs:
            return [If(condition, body, orelse)]
        condition = _simplified(condition)
        plain = as_equality(condition)
        if plain and plain[1] >> len(plain[0]):
            return orelse
        if Construct.BLOCKS not in self._constructs:
            return self._one_by_one(condition, body, orelse)
        if self._is_plain(condition):
            return [If(condition, body, orelse)]
        if plain is None:
            raise Unwritable("a condition here must compare bits with a number")
        for place, bit in enumerate(plain[0]):
            body = (If(equals([bit], plain[1] >> place & 1), body, orelse),)
        return body

    def _one_by_one(self, condition: Value, body: Block, orelse: Block) -> Iterator[Op]:
        """Each operation under its own test, which is right so long as none but the last changes the outcome."""
        plain = as_equality(condition)
        if plain is None or not self._is_plain(condition):
            raise Unwritable("a condition here must compare a whole register with a number")
        if orelse and len(plain[0]) > 1:
            self.require(Construct.BLOCKS)
        branches = (equals(*plain), body), (equals(plain[0], 1 - plain[1]), orelse)
        steps = [If(test, (op,)) for test, block in branches for op in block if not isinstance(op, form.Barrier)]
        if walk.bits_written(steps[:-1]).intersection(bits_in(condition)):
            self.require(Construct.BLOCKS)
        for step in steps:
            if not isinstance(step.body[0], Gate | Call):
                simple = isinstance(step.body[0], form.Measure | form.Reset)
                self.require(Construct.CONDITIONAL_MEASURE if simple else Construct.BLOCKS)
            yield step

    def _switch(self, op: form.Switch) -> Iterable[Op]:
        cases = tuple((labels, self.block(body)) for labels, body in op.cases if labels)
        rest = self.block(op.default)
        if Construct.SWITCH in self._constructs and cases:
            return [form.Switch(op.subject, cases, rest)]
        for labels, body in reversed(cases):
            for label in labels:
                rest = tuple(self._if(Logic("==", (op.subject, label)), body, rest))
        return rest

    def _for(self, op: form.For, exact: bool) -> Iterable[Op]:
        if Construct.LOOPS in self._constructs:
            return [replace(op, body=self.block(op.body, exact))] if op.values else []
        rounds = (walk.bind(op.body, {op.variable: float(value)} if op.variable else {}) for value in op.values)
        return self.block((inner for body in rounds for inner in body), exact)

    def _while(self, op: form.While) -> Iterable[Op]:
        self.require(Construct.LOOPS)
        if op.body_first and _jumps(op.body):
            leave = If(Logic("not", (op.condition,)), (form.Break(),))
            return self._while(form.While(1, (*_before_continue(op.body, leave), leave)))
        condition = op.condition if Construct.CLASSICAL in self._constructs else _simplified(op.condition)
        if not self._is_plain(condition):
            self.require(Construct.CLASSICAL)
        body = self.block(op.body)
        return [*(body if op.body_first else ()), form.While(condition, body)]


def _exposes_phase(op: Gate | Call) -> bool:
    return any(
        isinstance(modifier, form.Control) or (isinstance(modifier, form.Power) and math.modf(modifier.exponent)[0])
        for modifier in op.modifiers
    )


def _is_linear(angle: form.Angle) -> bool:
    if not isinstance(angle, form.Arith):
        return True
    symbolic = [is_symbolic(arg) for arg in angle.args]
    scales = (angle.op == "*" and not all(symbolic)) or (angle.op == "/" and not symbolic[1])
    return (scales or angle.op in ("+", "-", "neg")) and all(map(_is_linear, angle.args))


def _single_measurements(op: form.Measure) -> Iterator[Op]:
    for qubit, bit in zip(op.qubits, op.bits, strict=True):
        flip: list[Op] = [Gate("x", (qubit,))] if bit in op.inverted else []
        yield from [*flip, form.Measure((qubit,), (bit,)), *flip]


def _simplified(condition: Value) -> Value:
    match condition:
        case Logic("not", (form.Bits(bits),)):
            return equals(bits, 0)
        case Logic("!=", (form.Bits((bit,)), 0 | 1 as value)):
            return equals([bit], 0 if value else 1)
    return condition


def _jumps(block: Block) -> bool:
    """Whether a `break` or `continue` leaves this block."""
    return any(
        isinstance(op, form.Break | form.Continue)
        or (not isinstance(op, form.For | form.While) and any(map(_jumps, walk.blocks_of(op))))
        for op in block
    )


def _before_continue(block: Block, extra: Op) -> Block:
    result: list[Op] = []
    for op in block:
        if isinstance(op, form.Continue):
            result.append(extra)
        elif not isinstance(op, form.For | form.While):
            op = walk.with_blocks(op, [_before_continue(inner, extra) for inner in walk.blocks_of(op)])
        result.append(op)
    return tuple(result)
