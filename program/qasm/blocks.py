"""Turns statements that have a body into the neutral form: branches, loops, gate definitions and subroutines."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from qfuzz.program import form
from qfuzz.program.expressions import equals, width_of
from qfuzz.program.form import Block, Definition, Op, Register, Symbol, Value
from qfuzz.program.qasm import values
from qfuzz.program.qasm.builder import Builder, CustomGate
from qfuzz.program.qasm.errors import Invalid, past_limit, unsupported
from qfuzz.program.qasm.evaluator import Variable
from qfuzz.program.qasm.limits import MAX_NESTING, MAX_UNROLLED_TOKENS
from qfuzz.program.qasm.source import Source
from qfuzz.program.qasm.syntax import Body, Case, Expression, Sized, Statement, Type
from qfuzz.program.qasm.values import NeedsNumber, Wires, as_integer, as_number, as_word, bounded, is_run_time
from qfuzz.program.walk import free_symbols, walk

_IN_GATES = frozenset({"apply", "barrier", "delay", "for", "let", "const", "box", "scope", "directive"})


@dataclass
class _Unrolling:
    """A loop being unrolled. `stopped` is the bit that a run-time `break` sets."""

    depth: int
    stopped: int | None = None
    has_jump: bool = False


class _Jump(Exception):
    """A `break`, `continue` or `return` that is certain to be taken."""

    def __init__(self, word: str, value: Any = None) -> None:
        self.word, self.value = word, value


class BlockBuilder(Builder):
    """A statement of kind `k` is handled by the method `on_k`, which takes its parts."""

    def __init__(self, source: Source, strict: bool, specified_phases: bool) -> None:
        super().__init__(source, strict, specified_phases)
        self._loops: list[_Unrolling | None] = []  # None for a loop that is kept whole
        self._call_depth: int | None = None
        self._tokens_read_again = 0

    def run(self, statement: Statement) -> None:
        kind, self.position = statement[:2]
        # Qiskit writes `initialize` as a gate that resets.
        if self.used_gates is not None and kind not in _IN_GATES and (self.strict or kind != "reset"):
            what = {"assign": "a measurement or an assignment", "discard": "a measurement"}.get(kind, repr(kind))
            raise Invalid(f"a gate's body cannot hold {what}")
        getattr(self, "on_" + kind)(*statement[2:])

    def _run_all(self, body: Body) -> None:
        position = self.position
        for statement in body.statements:
            self.run(statement)
        self.position = position

    def _read_again(self, body: Body, times: int = 1) -> None:
        self._tokens_read_again += (body.num_tokens + 4) * times
        if self._tokens_read_again > MAX_UNROLLED_TOKENS:
            raise past_limit("tokens in unrolled loops and subroutine calls", MAX_UNROLLED_TOKENS)

    @contextlib.contextmanager
    def _collecting(self, run_time: bool = True) -> Iterator[list[Op]]:
        outer, self.ops = self.ops, []
        self.depth += run_time
        try:
            yield self.ops
        finally:
            self.ops = outer
            self.depth -= run_time

    @contextlib.contextmanager
    def _looping(self, loop: _Unrolling | None) -> Iterator[None]:
        self._loops.append(loop)
        try:
            yield
        finally:
            self._loops.pop()

    def _block(self, body: Body | None) -> Block:
        with self._collecting() as ops:
            self.on_scope(body)
        return tuple(ops)

    def on_scope(self, body: Body | None) -> None:
        if body:
            with self.scope(body.assigned):
                self._run_all(body)

    def on_box(self, body: Body) -> None:
        self.emit(form.Box(self._block(body)))

    def on_if(self, test: Expression, body: Body, orelse: Body | None) -> None:
        value = self.evaluate(test)
        if not is_run_time(value):
            self.on_scope(body if as_number(value, "a condition") else orelse)
            return
        condition, block = bounded(as_word(value).value), self._block(body)
        if self.version == 2 and len(body.statements) == 1:  # each step of a broadcast tests the condition again
            for op in block:
                self.emit(form.If(condition, (op,)), 0)
        else:
            self.emit(form.If(condition, block, self._block(orelse)))

    def on_switch(self, subject: Expression, cases: list[Case], default: Body | None) -> None:
        value = self.evaluate(subject)
        labels = [[as_integer(self.evaluate(label), "a case") for label in case] for case, _ in cases]
        if len({label for case in labels for label in case}) < sum(map(len, labels)):
            raise Invalid("a switch repeats a case")
        bodies = [(case, body) for case, (_, body) in zip(labels, cases, strict=True)]
        if not is_run_time(value):
            number = as_integer(value, "the subject of a switch")
            self.on_scope(next((body for case, body in bodies if number in case), default))
            return
        word = as_word(value)
        count = 1 << width_of(word.value)
        lowest = -count // 2 if word.signed else 0
        blocks = [
            (tuple(label % count for label in case if lowest <= label < lowest + count), self._block(body))
            for case, body in bodies
        ]
        self.emit(form.Switch(bounded(word.value), tuple(case for case in blocks if case[0]), self._block(default)))

    def on_while(self, test: Expression, body: Body) -> None:
        value = self.without_effects(test, "in the condition of a loop")
        known = not is_run_time(value)
        condition: Value = int(bool(as_number(value, "a condition"))) if known else bounded(as_word(value).value)
        with self._looping(None):
            self.emit(form.While(condition, self._block(body)))

    def on_for(self, declared: Type, name: str, over: Expression, body: Body) -> None:
        kind, size = declared[0], self.size(declared[1])
        if over[0] != "range" and over[0] != "set":
            whole = self.evaluate(over)
            if isinstance(whole, Sized):
                self._unroll(name, [Sized(whole >> place, 1) for place in range(whole.width)], body)
            elif isinstance(whole, Wires) and whole.kind == "bit":
                self._unroll(name, [Wires("bit", (bit,), True) for bit in whole.indices], body)
            else:
                raise Invalid("a loop runs over a range, a set or a register of bits")
        elif kind not in ("int", "uint"):
            items = list(map(self.evaluate, over[1])) if over[0] == "set" else self.integers(over)
            self.spend(0, len(items) * max(1, (size or 0) // values.MACHINE_WIDTH))
            self._unroll(name, [values.cast(kind, size, item) for item in items], body)
        else:
            numbers = self.integers(over)
            self.spend(0, len(numbers))
            for extreme in (min(numbers), max(numbers)) if numbers and size is not None else ():
                if values.cast(kind, size, extreme) != extreme:
                    raise unsupported(f"a loop over values that {kind}[{size}] cannot hold")
            if not self._keep_loop(name, numbers, body):
                self._unroll(name, numbers, body)

    def _keep_loop(self, name: str, numbers: Sequence[int], body: Body) -> bool:
        """Emits the loop whole, unless its body needs the variable as more than an angle."""
        symbol = name
        while symbol in self.counters or symbol in self.scopes[0].names:
            symbol += "_"
        before = self.position, len(self.cregs), self.num_bits, self.expanded
        self.counters.add(symbol)
        try:
            with self._collecting() as ops, self._looping(None), self.scope(body.assigned):
                self.define(name, Variable(Symbol(symbol)))
                self._run_all(body)
        except NeedsNumber as need:
            if need.symbols is not None and symbol not in need.symbols:
                raise
            self.position, registers, self.num_bits, self.expanded = before
            del self.cregs[registers:]
            return False
        finally:
            self.counters.remove(symbol)
        self.expand((self.expanded - before[3] or 1) * max(len(numbers) - 1, 0))
        block = tuple(ops)
        self.emit(form.For(tuple(numbers), block, symbol if symbol in free_symbols(block) else None))
        return True

    def _unroll(self, name: str, items: Sequence[Any], body: Body) -> None:
        self._read_again(body, len(items))
        loop = _Unrolling(self.depth)
        start, word = len(self.ops), ""
        for item in items:
            stopped, loop.has_jump, first = loop.stopped, False, len(self.ops)
            try:
                with self._looping(loop), self.scope(body.assigned):
                    self.define(name, Variable(item))
                    self._run_all(body)
            except _Jump as jump:
                if (word := jump.word) == "return":
                    if loop.has_jump or loop.stopped is not None:
                        raise unsupported("'return' after a run-time jump") from None
                    raise
            if loop.has_jump:  # a loop of one round gives the jump somewhere to go
                self.ops[first:] = [form.For((0,), tuple(self.ops[first:]))]
            if stopped is not None:
                self.ops[first:] = [form.If(equals([stopped], 0), tuple(self.ops[first:]))]
            if word == "break":
                break
        if loop.stopped is not None:
            self.ops.insert(start, form.Assign((loop.stopped,), 0))

    def on_jump(self, word: str) -> None:
        if not self._loops:
            raise Invalid(f"{word!r} stands outside a loop")
        if loop := self._loops[-1]:
            if loop.depth == self.depth:
                raise _Jump(word)
            loop.has_jump = True
            if word == "break":
                if loop.stopped is None:
                    loop.stopped = self.new_bits(Register("stopped", 1, "bool"))[0]
                self.emit(form.Assign((loop.stopped,), 1))
        self.emit(form.Break() if word == "break" else form.Continue())

    def on_gate(self, name: str, params: list[str], qubits: list[str], body: Body | None) -> None:
        self.check_name(name)
        self.check_unused(name)
        if self.strict and not qubits:
            raise Invalid(f"the gate {name!r} has no qubits")
        outer_size, self.expanded, self.highest_power = self.expanded, 0, 1.0
        used: list[CustomGate] = []
        self.used_gates = used
        with self._collecting(run_time=False) as ops, self.scope(frozenset(), sealed=True):
            for param in params:
                self.define(param, Variable(Symbol(param)))
            for index, qubit in enumerate(qubits):
                self.define(qubit, Variable(Wires("qubit", (index,), True)))
            if body:
                self._run_all(body)
        depth = 1 + max((gate.depth for gate in used), default=0)
        if depth > MAX_NESTING:
            raise past_limit("levels of gate definitions", MAX_NESTING)
        is_unitary = all(gate.is_unitary for gate in used) and not any(isinstance(op, form.Reset) for op in walk(ops))
        definition = Definition(name, len(qubits), tuple(ops), tuple(params), opaque=body is None)
        self.gates[name] = CustomGate(definition, self.expanded or 1, depth, is_unitary, self.highest_power)
        self.expanded, self.used_gates = outer_size, None

    def on_def(self, name: str, parameters: list[tuple[Type, str]], result: Type | None, body: Body) -> None:
        self.check_name(name)
        self.check_unused(name)
        self.subroutines[name] = parameters, result, body

    def call(self, name: str, arguments: list[Expression]) -> Any:
        """Subroutines are inlined where they are called."""
        if name not in self.subroutines:
            if self.has_hqslib and name.startswith("RNG"):
                raise unsupported(repr(name))
            return self.function(name, [self.evaluate(argument) for argument in arguments])
        if self.used_gates is not None:
            raise unsupported("a subroutine call inside a gate")
        parameters, result, body = self.subroutines[name]
        if len(arguments) != len(parameters):
            raise Invalid(f"{name!r} takes {len(parameters)} arguments, not {len(arguments)}")
        given = [self.evaluate(argument) for argument in arguments]
        self._read_again(body)
        outer = self._loops, self._call_depth, self.position
        self._loops, self._call_depth, returned = [], self.depth, None
        try:
            with self.scope(body.assigned, sealed=True):
                for ((kind, size), parameter), value in zip(parameters, given, strict=True):
                    self._pass(parameter, kind, self.size(size), value)
                try:
                    self._run_all(body)
                except _Jump as jump:
                    returned = jump.value
                if result and returned is not None:
                    returned = values.cast(result[0], self.size(result[1]), returned)
        finally:
            self._loops, self._call_depth = outer[:2]
        self.position = outer[2]
        if bool(result) == (returned is None):
            raise Invalid(f"{name!r} {'must' if result else 'cannot'} return a value")
        return returned

    def _pass(self, name: str, kind: str, size: int | None, value: Any) -> None:
        if kind != "qubit":
            self.bind(name, kind, size, value)
        elif isinstance(value, Wires) and value.kind == "qubit" and len(value.indices) == (size or 1):
            self.define(name, Variable(Wires("qubit", value.indices, size is None)))
        else:
            raise Invalid(f"the argument {name!r} must be {size or 1} qubit{'s' * ((size or 1) > 1)}")

    def on_return(self, node: Expression | None) -> None:
        if self._call_depth is None:
            raise Invalid("'return' stands outside a subroutine")
        if self._call_depth != self.depth:
            raise unsupported("'return' inside a run-time branch or loop")
        raise _Jump("return", node and self.evaluate(node))
