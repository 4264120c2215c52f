"""The structural rules that every program keeps, whoever made it."""

from __future__ import annotations

from collections.abc import Sequence

from qfuzz.program import form
from qfuzz.program.expressions import bits_in, symbols_in
from qfuzz.program.form import Block, Call, Gate, Op, Program
from qfuzz.program.gates import GATES
from qfuzz.program.library import LIBRARY, MULTI_CONTROLLED
from qfuzz.program.walk import ON_QUBITS, blocks_of, is_unitary, num_controls, qubits_of, value_of


class InvalidProgram(ValueError):
    pass


def validate(program: Program) -> None:
    names = [register.name for register in program.qregs + program.cregs if register.kind != "loose"]
    _require(len(set(names)) == len(names), "two registers share a name")
    _require(all(register.size > 0 for register in program.qregs + program.cregs), "a register is empty")
    symbols = frozenset(program.bindings[0]) if program.bindings else frozenset()
    _require(all(frozenset(values) == symbols for values in program.bindings), "the bindings name different symbols")
    _Scope(program.num_qubits, program.num_bits, set()).check(program.body, symbols, in_loop=False)


def is_valid(program: Program) -> bool:
    try:
        validate(program)
    except InvalidProgram:
        return False
    return True


def _require(condition: object, problem: str) -> None:
    if not condition:
        raise InvalidProgram(problem)


def _require_wires(wires: Sequence[int], count: int, what: str) -> None:
    _require(len(set(wires)) == len(wires), f"an operation repeats a {what}")
    _require(all(0 <= wire < count for wire in wires), f"an operation uses an undeclared {what}")


class _Scope:
    def __init__(self, num_qubits: int, num_bits: int, checked_definitions: set[int]) -> None:
        self.num_qubits, self.num_bits, self.checked_definitions = num_qubits, num_bits, checked_definitions

    def check(self, block: Block, symbols: frozenset[str], in_loop: bool) -> None:
        for op in block:
            self._check_wires(op)
            if isinstance(op, Gate | Call):
                unknown = {name for param in op.params for name in symbols_in(param)} - symbols
                _require(not unknown, f"no value for the symbols {sorted(unknown)}")
                _require(not op.modifiers or is_unitary([op]), "a modifier on an operation that is not unitary")
                self._check_call(op) if isinstance(op, Call) else _check_gate(op)
            elif isinstance(op, form.Break | form.Continue):
                _require(in_loop, "break or continue outside a loop")
            elif isinstance(op, form.Switch):
                labels = [value for values, _ in op.cases for value in values]
                _require(len(set(labels)) == len(labels), "a switch repeats a case")
            elif isinstance(op, form.Box) and op.kind == "moment":
                _require(
                    sum(len(qubits_of([member])) for member in op.body) == len(qubits_of(op.body)), "a crowded moment"
                )
            visible = symbols | {op.variable} if isinstance(op, form.For) and op.variable else symbols
            for inner in blocks_of(op):
                self.check(inner, visible, in_loop or isinstance(op, form.For | form.While))

    def _check_wires(self, op: Op) -> None:
        if isinstance(op, ON_QUBITS):
            _require_wires(op.qubits, self.num_qubits, "qubit")
            _require(op.qubits or isinstance(op, Gate | Call), "an operation has no qubits")
        if isinstance(op, form.Measure | form.Assign | Call):
            _require_wires(op.bits, self.num_bits, "bit")
        if isinstance(op, form.Measure):
            _require(
                len(op.bits) == len(op.qubits) and set(op.inverted) <= set(op.bits), "a measurement's bits do not fit"
            )
        if (value := value_of(op)) is not None:
            _require_wires(list(set(bits_in(value))), self.num_bits, "bit")

    def _check_call(self, call: Call) -> None:
        definition = call.definition
        given = len(call.qubits) - num_controls(call), len(call.bits), len(call.params)
        _require(
            given == (definition.num_qubits, definition.num_bits, len(definition.params)),
            f"wrong operands for {definition.name!r}",
        )
        if id(definition) not in self.checked_definitions:
            self.checked_definitions.add(id(definition))
            scope = _Scope(definition.num_qubits, definition.num_bits, self.checked_definitions)
            scope.check(definition.body, frozenset(definition.params), in_loop=False)


def _check_gate(gate: Gate) -> None:
    width = len(gate.qubits) - num_controls(gate)
    if gate.name in GATES:
        fits = (width, len(gate.params)) == (GATES[gate.name].num_qubits, len(GATES[gate.name].params))
    else:
        _require(gate.name in LIBRARY, f"unknown gate {gate.name!r}")
        fits = width > 0 and len(gate.params) == LIBRARY[gate.name].num_params
        fits = fits and (gate.name not in MULTI_CONTROLLED or len(gate.data["values"]) == width - 1)
    _require(fits, f"wrong operands for {gate.name!r}")
