"""Writes a program as a tape, which asks for the probabilities of the program's bits, and then of all its qubits."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from qfuzz.program import form
from qfuzz.program.expressions import COMPARISONS, bits_in, evaluate_value, is_symbolic
from qfuzz.program.features import Feature, features_of
from qfuzz.program.form import Bits, Call, Gate, Logic, Program, Value
from qfuzz.program.walk import bits_written, inline, num_controls, unrolled, walk
from qfuzz.targets.compiler import Compiler, Declined
from qfuzz.targets.pennylane.gates import SPELLINGS, Site, controlled, product

MOST_CONDITION_BITS = 4


def labels_of(program: Program) -> list[Any]:
    """Numbers, except that a register whose name does not start with `q` has words."""
    return [
        qubit if register.name.startswith("q") or register.kind == "loose" else f"{register.name}_{qubit}"
        for register, qubits in form.spans(program.qregs)
        for qubit in qubits
    ]


class Renderer:
    """`values` has the variable that holds each bit's latest result, and `numbers` that measurement's place."""

    def __init__(self, program: Program, compiler: Compiler) -> None:
        self.program, self.compiler, self.labels = program, compiler, labels_of(program)
        self.values: dict[int, str] = {}
        self.numbers: dict[int, int] = {}
        self._lines: list[str] = []
        self._measurements = 0
        self._just_measured: tuple[int, ...] = ()
        if not program.num_qubits or program.bindings:
            raise Declined("a tape needs a wire, and has no symbols")
        self._block(program.body)

    @property
    def source(self) -> str:
        asked = [bit for bit in self.program.result_bits if bit in self.values]
        ends = [*(f"qml.probs(op={self.values[bit]})" for bit in asked), "qml.probs(wires=qubits)"]
        bits = [asked.index(bit) if bit in asked else None for bit in range(self.program.num_bits)]
        body = "".join(f"    {line}\n" for line in (*self._lines, *ends))
        return f"qubits = {self.labels}\nwith qml.tape.QuantumTape() as circuit:\n{body}bits = {bits}\n"

    def _block(self, block: form.Block, guard: str = "") -> None:
        for op in unrolled(block):
            measured, self._just_measured = self._just_measured, ()
            if isinstance(op, form.If):
                self._if(op, guard)
            elif (
                isinstance(op, Call)
                and not op.modifiers
                and (op.bits or Feature.SUBCIRCUITS in features_of(self.program))
            ):
                self._block(self._inlined(op), guard)
            elif isinstance(op, Gate | Call):
                self._lines += [f"qml.cond({guard}, lambda: {one})()" if guard else one for one in self._gate(op)]
            elif isinstance(op, form.Barrier):
                self._lines += [f"qml.Barrier({self._wires(op.qubits)})"] * (not guard)
            elif isinstance(op, form.Measure) and not guard:
                self._measure(op)
            elif isinstance(op, form.Reset) and not guard:
                self._reset(op, measured)
            elif not isinstance(op, form.Delay):
                raise Declined(f"a tape cannot hold this {type(op).__name__}")

    def _measure(self, op: form.Measure) -> None:
        for qubit, bit in zip(op.qubits, op.bits, strict=True):
            self.values[bit], self.numbers[bit] = f"m{self._measurements}", self._measurements
            self._lines.append(f"{self.values[bit]} = {'~' * (bit in op.inverted)}qml.measure({self.labels[qubit]!r})")
            self._measurements += 1
        self._just_measured = op.qubits[-1:]

    def _reset(self, op: form.Reset, measured: tuple[int, ...]) -> None:
        if op.qubits == measured:
            self._lines[-1] = f"{self._lines[-1][:-1]}, reset=True)"
        else:
            self._lines += [f"qml.measure({label!r}, reset=True)" for label in self._wires(op.qubits)]

    def _if(self, op: form.If, guard: str) -> None:
        condition = self._truth(op.condition)
        if bits_written([op]) or any(isinstance(inner, form.Reset) for inner in walk([op])):
            raise Declined("a measurement cannot stand under a condition")
        if not guard and op.orelse and all(isinstance(inner, Gate) for inner in (*op.body, *op.orelse)):
            arms = (", ".join(one for gate in arm for one in self._gate(gate)) for arm in (op.body, op.orelse))  # type: ignore[arg-type]
            self._lines.append("qml.cond({}, lambda: [{}], lambda: [{}])()".format(condition, *arms))
            return
        for arm, own in ((op.body, condition), (op.orelse, f"~{_operand(condition)}")):
            self._block(arm, f"{_operand(guard)} & {_operand(own)}" if guard else own)

    def _truth(self, value: Value) -> str:
        """An expression on mid-circuit values that is true where this one is not zero."""
        bits = sorted(set(bits_in(value)))
        if not bits or len(bits) > MOST_CONDITION_BITS or not self.values.keys() >= set(bits):
            raise Declined("a condition must read a few bits, which have been measured")
        match value:
            case Bits((bit,)) | Logic("==", (Bits((bit,)), 1)):
                return self.values[bit]
            case Logic("not", (inner,)):
                return f"~{_operand(self._truth(inner))}"
            case Logic("and" | "or" as word, (Bits() | Logic() as left, Bits() | Logic() as right)):
                return f"{_operand(self._truth(left))} {'&' if word == 'and' else '|'} {_operand(self._truth(right))}"
            case Logic(sign, (Bits(places), int(number))) if sign in COMPARISONS:
                return f"{self._number(places)} {sign} {number:d}"
        records = [sum(1 << bit for at, bit in enumerate(bits) if number >> at & 1) for number in range(1 << len(bits))]
        holding = [number for number, record in enumerate(records) if evaluate_value(value, record)]
        return " | ".join(f"({self._number(bits)} == {number})" for number in holding or [-1])

    def _number(self, bits: Sequence[int]) -> str:
        return " + ".join(f"{1 << at} * " * bool(at) + self.values[bit] for at, bit in enumerate(bits))

    def _wires(self, qubits: Sequence[int]) -> list[Any]:
        return [self.labels[qubit] for qubit in qubits]

    def _inlined(self, call: Call) -> form.Block:
        if (body := inline(replace(call, qubits=call.qubits[num_controls(call) :], modifiers=()))) is None:
            raise Declined("an opaque gate has no meaning")
        return unrolled(body)

    def _gate(self, op: Gate | Call, taken: tuple[int, ...] = ()) -> list[str]:
        """A definition is a product, and modifiers are operator arithmetic. `taken` are the qubits of those around."""
        start, work = num_controls(op), self._work(op, taken)
        if isinstance(op, Call):
            body = [inner for inner in self._inlined(op) if not isinstance(inner, form.Barrier | form.Delay)]
            if not all(isinstance(inner, Gate | Call) for inner in body):
                raise Declined("only gates make a product")
            ops = [product([one for inner in body for one in self._gate(inner, (*taken, *op.qubits))])]  # type: ignore[arg-type]
        else:
            ops = self._spelt(op, Site(self._wires(op.qubits[start:]), op.params, op.data, work))  # type: ignore[arg-type]
        eager = ", lazy=False" * (op.style in (2, 3, 7))
        for modifier in reversed(op.modifiers):
            if isinstance(modifier, form.Control):
                start -= len(modifier.values)
                controls = self._wires(op.qubits[start : start + len(modifier.values)])
                ops = [controlled(product(ops), controls, modifier.values, work)]
            elif isinstance(modifier, form.Power):
                exponent = modifier.exponent if modifier.exponent % 1 else int(modifier.exponent)
                ops = [f"qml.pow({product(ops)}, {exponent!r}{eager})"]
            else:
                ops = [f"qml.adjoint({product(ops)}{eager})"]
        return ops

    def _spelt(self, gate: Gate, site: Site) -> list[str]:
        if any(map(is_symbolic, gate.params)):
            raise Declined("a tape has no symbols")
        spelt = [
            [one] if isinstance(one, str) else one for spell in SPELLINGS.get(gate.name, ()) if (one := spell(site))
        ]
        known = self.compiler.info.names
        offered = [ops for ops in spelt if known.issuperset(re.findall(r"qml\.(\w+)\(", " ".join(ops)))]
        if not offered or (self._is_its_own_reference and "'work0'" in offered[0][0]):
            raise Declined(f"this release has no {gate.name} like this one")
        return offered[gate.style % len(offered)]

    @property
    def _is_its_own_reference(self) -> bool:
        """A fractional power means what the SDK says, and that reading has no room for work wires."""
        return Feature.FRACTIONAL_POWER in features_of(self.program)

    def _work(self, op: Gate | Call, taken: tuple[int, ...]) -> str:
        """The higher styles lend fresh wires, or qubits of the program in whatever state they are."""
        has_types = self.compiler.since("0.43")
        idle = [qubit for qubit in range(self.program.num_qubits) if qubit not in (*taken, *op.qubits)]
        if op.style in (4, 5) and idle and has_types:
            return f", work_wires={self._wires(idle[: 1 if op.style == 4 else None])}"
        if op.style >= 4 and len(op.qubits) > 2 and not self._is_its_own_reference:
            clean = [f"clean{number}" for number in range(min(3, len(op.qubits) - 2) if op.style % 2 else 1)]
            return f", work_wires={clean}" + ", work_wire_type='zeroed'" * has_types
        return ""


def _operand(expression: str) -> str:
    return expression if re.fullmatch(r"~?\w+", expression) else f"({expression})"
