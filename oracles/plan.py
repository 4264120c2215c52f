"""Lowers a bound program to tapes of matrices between its dynamic operations."""

from __future__ import annotations

import cmath
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from typing import NamedTuple, TypeAlias

import numpy as np

from qfuzz.oracles.limits import Budget, Undecided, Undefined
from qfuzz.program import form
from qfuzz.program.expressions import BadAngle, evaluate_angle
from qfuzz.program.form import Angle, Block, Call, Data, Gate, Modifier, Op, Value
from qfuzz.program.gates import GATES, Matrix
from qfuzz.program.library import LIBRARY, MULTI_CONTROLLED
from qfuzz.program.walk import bind, bits_of, blocks_of, inline, num_controls, qubits_of, walk

WIDEST_DENSE_GATE = 10
MOST_ENTRIES = 1 << 24  # of all the matrices that a plan does not take from the table; 16 bytes each
_ONE_CONTROL = {"cx": "x", "cy": "y", "cz": "z", "ch": "h", "cp": "p", "crx": "rx", "cry": "ry", "crz": "rz"}


class TapeGate(NamedTuple):
    """A matrix, as its entries' bytes, that acts on `wires` where the `controls` hold their `values`."""

    entries: bytes
    wires: tuple[int, ...]
    controls: tuple[int, ...]
    values: tuple[int, ...]


class Tape:
    """A run of gates. Each one's codes are as `kernel.run_tape` reads them."""

    def __init__(self, codes: list[int], matrices: list[bytes]) -> None:
        self._codes, self._matrices = list(codes), list(matrices)
        self.length = len(matrices)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Tape) and (self._codes, self._matrices) == (other._codes, other._matrices)

    @cached_property
    def _arrays(self) -> tuple[np.ndarray, Matrix]:
        """Made on first use, since the masks of a wide program do not fit the kernel's integers."""
        return np.array(self._codes, dtype=np.int64), np.frombuffer(b"".join(self._matrices), dtype=np.complex128)

    def apply(self, states: Matrix) -> None:
        from qfuzz.oracles import kernel

        kernel.run_tape(states.reshape(-1), *self._arrays)

    def _coded(self) -> Iterator[tuple[list[int], bytes]]:
        start = 0
        for entries in self._matrices:
            end = start + 3 + self._codes[start]
            yield self._codes[start:end], entries
            start = end

    def gates(self) -> Iterator[TapeGate]:
        codes, start, make = self._codes, 0, tuple.__new__  # which is three times as quick as the constructor
        for entries in self._matrices:
            if codes[start] == 1 and not codes[start + 1]:
                yield make(TapeGate, (entries, (codes[start + 3],), (), ()))
                start += 4
                continue
            count, mask, value = codes[start : start + 3]
            controls = []
            while mask:
                controls.append(mask.bit_length() - 1)
                mask ^= 1 << controls[-1]
            wires, start = tuple(codes[start + 3 : start + 3 + count]), start + 3 + count
            yield make(TapeGate, (entries, wires, tuple(controls), tuple([value >> wire & 1 for wire in controls])))

    def adjoint(self) -> Tape:
        gates = list(self._coded())[::-1]
        matrices = (np.frombuffer(entries, dtype=np.complex128).reshape(1 << codes[0], -1) for codes, entries in gates)
        return Tape([code for codes, _ in gates for code in codes], [matrix.conj().T.tobytes() for matrix in matrices])


@dataclass(frozen=True)
class Choice:
    """Runs the first case that lists the subject's value, or else the default."""

    subject: Value
    cases: tuple[tuple[tuple[int, ...], Steps], ...]
    default: Steps


@dataclass(frozen=True)
class Loop:
    """With a condition, repeats its one round while that holds; otherwise runs each round once."""

    rounds: tuple[Steps, ...]
    condition: Value | None = None
    body_first: bool = False


Step: TypeAlias = Tape | Choice | Loop | form.Measure | form.Reset | form.Assign | form.Break | form.Continue
Steps: TypeAlias = list[Step]


@dataclass
class Plan:
    steps: Steps = field(default_factory=list)
    # Last measurements, as wire: bit. They are not branched on, which would cost a state for each outcome.
    pending: dict[int, int] = field(default_factory=dict)
    zeroed: set[int] = field(default_factory=set)  # the program has a meaning only where these qubits start in |0>
    partial: bool = False  # some gate is defined on part of its inputs
    has_phase: bool = True

    @property
    def is_unitary(self) -> bool:
        return not self.pending and all(isinstance(step, Tape) for step in self.steps)


def lower(block: Block, budget: Budget, moves: dict[int, int] | None = None) -> Plan:
    """`moves` is a permutation of the wires, as from: to, that follows the block."""
    lowering = _Lowering(budget)
    body, pending = _take_last_measurements(block)
    if moves:
        body = [*body, *_swaps(moves)]
        pending = {moves.get(wire, wire): bit for wire, bit in pending.items()}
    try:
        lowering.plan.steps, lowering.plan.pending = lowering.block(body), pending
    except BadAngle as error:
        raise Undefined(str(error)) from error
    if lowering.plan.partial:
        lowering.plan.zeroed = _zeroed_inputs(block, set())
    return lowering.plan


def _swaps(moves: dict[int, int]) -> list[Gate]:
    swaps, left = [], dict(moves)
    while left:
        start, wire = left.popitem()
        while wire != start:
            swaps.append(Gate("swap", (start, wire)))
            wire = left.pop(wire)
    return swaps


def _take_last_measurements(block: Block) -> tuple[Sequence[Op], dict[int, int]]:
    if not any(type(op) is form.Measure for op in block):
        return block, {}
    kept: list[Op] = []
    pending: dict[int, int] = {}
    qubits: set[int] = set()
    bits: set[int] = set()
    for op in reversed(block):
        if type(op) is Gate:
            qubits.update(op.qubits)
        elif isinstance(op, form.Barrier | form.Delay):
            continue
        else:
            last = isinstance(op, form.Measure) and qubits.isdisjoint(op.qubits) and bits.isdisjoint(op.bits)
            qubits |= qubits_of([op])
            bits |= bits_of([op])
            if last and isinstance(op, form.Measure) and not op.inverted:
                pending.update(zip(op.qubits, op.bits, strict=True))
                continue
        kept.append(op)
    return kept[::-1], pending


def _zeroed_inputs(block: Block, touched: set[int]) -> set[int]:
    zeroed: set[int] = set()
    for op in walk(block):
        if isinstance(op, Gate) and op.name in LIBRARY and form.Inverse() not in op.modifiers:
            operands = op.qubits[num_controls(op) :]
            zeroed.update({operands[index] for index in LIBRARY[op.name].zeroed(len(operands))} - touched)
        elif isinstance(op, Call) and not any(isinstance(modifier, form.Power) for modifier in op.modifiers):
            zeroed |= _zeroed_inputs(inline(op) or (), touched)
        if not (blocks_of(op) or isinstance(op, form.Barrier | form.Delay)):
            touched |= qubits_of([op])
    return zeroed


@lru_cache(maxsize=1 << 14)
def _table_matrix(name: str, params: tuple[Angle, ...]) -> bytes:
    return GATES[name].matrix(*_numbers(params)).tobytes()


def _library_matrix(name: str, width: int, data: Data, params: tuple[Angle, ...]) -> Matrix:
    return (_of_narrow_object if width <= 6 else _of_wide_object)(name, width, data, params)


def _object_matrix(name: str, width: int, data: Data, params: tuple[Angle, ...]) -> Matrix:
    return LIBRARY[name].matrix(width, data, _numbers(params))


_of_narrow_object = lru_cache(maxsize=64)(_object_matrix)
_of_wide_object = lru_cache(maxsize=4)(_object_matrix)  # these take megabytes


def _numbers(params: tuple[Angle, ...]) -> list[float]:
    numbers = [evaluate_angle(param, {}) for param in params]
    if not all(map(cmath.isfinite, numbers)):
        raise BadAngle(f"an angle is not finite: {numbers}")
    return numbers


def _power(matrix: Matrix, exponent: float) -> Matrix:
    """The principal power; an eigenvalue of -1 counts as e^(iπ), as OpenQASM has it."""
    if exponent == int(exponent):
        return np.linalg.matrix_power(matrix.conj().T if exponent < 0 else matrix, abs(int(exponent)))
    from scipy.linalg import schur

    triangle, vectors = schur(matrix, output="complex")
    if not np.allclose(abs(np.diag(triangle)), 1):
        raise Undefined("a fractional power of an object that is defined on some inputs only")
    phases = np.angle(np.diag(triangle))
    phases[phases < 1e-12 - np.pi] = np.pi
    return vectors * np.exp(1j * exponent * phases) @ vectors.conj().T


class _Lowering:
    def __init__(self, budget: Budget) -> None:
        self.plan, self.budget = Plan(), budget
        self._left, self._entries, self._work = budget.gates, 0, 0
        self._steps: Steps = []
        self._codes: list[int] = []
        self._matrices: list[bytes] = []

    def block(self, block: Sequence[Op]) -> Steps:
        outer = self._steps, self._codes, self._matrices
        self._steps, self._codes, self._matrices = [], [], []
        self._extend(block)
        self._end_tape()
        steps = self._steps
        self._steps, self._codes, self._matrices = outer
        return steps

    def _extend(self, block: Sequence[Op]) -> None:
        self._left -= len(block) + 1
        if self._left < 0:
            raise Undecided(f"the program expands to more than {self.budget.gates:,} operations")
        codes, matrices = self._codes, self._matrices
        for op in block:
            if type(op) is not Gate or op.modifiers or op.name not in GATES:
                self._add(op)
            elif len(op.qubits) != GATES[op.name].num_qubits:  # a corrupt output; the kernel checks no bounds
                raise Undefined(f"{op.name} on {len(op.qubits)} qubits")
            elif op.name in _ONE_CONTROL:
                codes += (1, 1 << op.qubits[0], 1 << op.qubits[0], op.qubits[1])
                matrices.append(_table_matrix(_ONE_CONTROL[op.name], op.params))
            else:
                codes += (len(op.qubits), 0, 0, *op.qubits)
                matrices.append(_table_matrix(op.name, op.params))

    def _end_tape(self) -> None:
        if self._matrices:
            self._steps.append(Tape(self._codes, self._matrices))
            self._codes.clear()
            self._matrices.clear()

    def _step(self, step: Step) -> None:
        self._end_tape()
        self._steps.append(step)

    def _add(self, op: Op) -> None:
        match op:
            case Gate():
                self._add_gate(op)
            case Call():
                self._add_call(op)
            case form.Box():
                self._extend(op.body)
            case form.If():
                self._step(Choice(op.condition, (((0,), self.block(op.orelse)),), self.block(op.body)))
            case form.Switch():
                cases = tuple((values, self.block(body)) for values, body in op.cases)
                self._step(Choice(op.subject, cases, self.block(op.default)))
            case form.For():
                rounds = (bind(op.body, {op.variable: float(value)}) if op.variable else op.body for value in op.values)
                if any(isinstance(inner, form.Break | form.Continue) for inner in walk(op.body)):
                    self._step(Loop(tuple(map(self.block, rounds))))
                else:
                    for body in rounds:
                        self._extend(body)
            case form.While():
                self._step(Loop((self.block(op.body),), op.condition, op.body_first))
            case form.Barrier() | form.Delay():
                pass
            case _:
                self._step(op)

    def _add_gate(self, gate: Gate) -> None:
        name, modifiers = gate.name, gate.modifiers
        if name in MULTI_CONTROLLED:
            name, modifiers = MULTI_CONTROLLED[name], (*modifiers, form.Control(gate.data["values"]))
        if name in GATES:
            self._add_modified(GATES[name].matrix(*_numbers(gate.params)), gate.qubits, modifiers)
            return
        spec, width = LIBRARY[name], len(gate.qubits) - num_controls(gate)
        if width > WIDEST_DENSE_GATE:
            raise Undecided(f"{name} on more than {WIDEST_DENSE_GATE} qubits")
        if not spec.has_phase:
            self.plan.has_phase = False
            if num_controls(gate):
                raise Undefined(f"{name} has no defined phase, so it has no controlled form")
        self.plan.partial |= bool(spec.zeroed(width))
        if name == "initialize":
            self._step(form.Reset(gate.qubits))
        self._add_modified(_library_matrix(name, width, gate.data, gate.params), gate.qubits, modifiers)

    def _add_call(self, call: Call) -> None:
        if call.definition.opaque:
            raise Undefined(f"the gate {call.definition.name} is opaque")
        if not any(isinstance(modifier, form.Power) for modifier in call.modifiers):
            self._extend(inline(call) or ())
            return
        width = call.definition.num_qubits
        if width > WIDEST_DENSE_GATE:
            raise Undecided(f"a power of a gate on more than {WIDEST_DENSE_GATE} qubits")
        had_phase, self.plan.has_phase = self.plan.has_phase, True
        columns = np.eye(1 << width, dtype=np.complex128)
        for tape in self.block([replace(call, qubits=tuple(reversed(range(width))), modifiers=())]):
            assert isinstance(tape, Tape)
            self._work += columns.size * (tape.length + len(columns))
            if self._work > self.budget.search:
                raise Undecided("the program has too many powers of wide gates")
            tape.apply(columns)
        if not self.plan.has_phase and num_controls(call):
            raise Undefined(f"{call.definition.name} has no defined phase, so it has no controlled form")
        self.plan.has_phase &= had_phase
        self._add_modified(columns.T, call.qubits, call.modifiers)

    def _add_modified(self, matrix: Matrix, qubits: tuple[int, ...], modifiers: tuple[Modifier, ...]) -> None:
        self._entries += matrix.size
        if self._entries > MOST_ENTRIES:
            raise Undecided("the program has too many wide gates")
        values: list[int] = []
        for modifier in reversed(modifiers):  # a control commutes with the other modifiers
            if isinstance(modifier, form.Control):
                values[:0] = modifier.values
            else:
                matrix = _power(matrix, modifier.exponent if isinstance(modifier, form.Power) else -1)
        mask = sum(1 << qubit for qubit in qubits[: len(values)])
        value = sum(bit << qubit for bit, qubit in zip(values, qubits, strict=False))
        self._codes += (len(qubits) - len(values), mask, value, *qubits[len(values) :])
        self._matrices.append(np.asarray(matrix, dtype=np.complex128).tobytes())
