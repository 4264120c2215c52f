"""A program as the source of a BQSKit circuit."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import replace

from qfuzz.program.features import Feature, Profile
from qfuzz.program.form import Barrier, Block, Call, Control, Gate, Measure, Op, Power, Program, Reset
from qfuzz.program.walk import inline
from qfuzz.targets.bqskit.names import SPELLINGS
from qfuzz.targets.compiler import Declined

# Bits are no wires of a circuit, so two measurements into one bit have no order.
PROFILE = Profile(
    "bqskit",
    frozenset({*SPELLINGS, "unitary"}),
    frozenset(
        {Feature.WIDE_GATES, Feature.IDLE_QUBITS, Feature.SEVERAL_REGISTERS, Feature.BARRIER, Feature.RESET}
        | {Feature.MEASURE, Feature.MID_MEASURE, Feature.JOINT_MEASURE}
        | {Feature.CUSTOM_GATES, Feature.MATRIX_GATES, Feature.TAGS}
        | {Feature.CONTROL, Feature.OPEN_CONTROL, Feature.INVERSE, Feature.POWER}
    ),
)
WIDEST_GATE = 6  # a composed gate works out its whole matrix as it is made


def render(program: Program) -> str:
    if not (program.num_qubits and PROFILE.admits(program)):
        raise Declined("BQSKit has neither symbols nor classical control")
    lines = list(_Writer(program).circuit("circuit", program.num_qubits, program.body))
    return "\n".join([*lines, f"qubits = list(range({program.num_qubits}))", f"bits = {bits_of(program)!r}", ""])


def bits_of(program: Program) -> list[tuple[str, int]]:
    return [(register.name, index) for register in program.cregs for index in range(register.size)]


class _Writer:
    def __init__(self, program: Program) -> None:
        self._registers = [(register.name, register.size) for register in program.cregs]
        self._bits, self._numbers = bits_of(program), itertools.count(1)

    def circuit(self, name: str, width: int, body: Block) -> Iterator[str]:
        yield f"{name} = Circuit({width!r})"
        for op in body:
            yield from self._statements(name, op)

    def _statements(self, name: str, op: Op) -> Iterator[str]:
        def append(gate: str, qubits: Sequence[int], params: str = "") -> str:
            return f"{name}.append_gate({gate}, {list(qubits)!r}{params and ', '}{params})"

        match op:
            case Gate("unitary"):
                size = 2 ** ((len(op.data["matrix"]).bit_length() - 1) // 2)
                matrix = f"np.reshape({list(op.data['matrix'])!r}, ({size}, {size}))"
                if op.style % 2:
                    gate = f"VariableUnitaryGate({size.bit_length() - 1})"
                    yield append(_composed(gate, op), op.qubits, f"VariableUnitaryGate.get_params({matrix})")
                else:
                    yield append(_composed(f"ConstantUnitaryGate({matrix})", op), op.qubits)
            case Gate():
                yield append(_composed(SPELLINGS[op.name], op), op.qubits, repr(list(op.params)) * bool(op.params))
            case Call(definition):
                block, width = f"block{next(self._numbers)}", definition.num_qubits
                if not width or (body := inline(replace(op, qubits=tuple(range(width)), modifiers=()))) is None:
                    raise Declined("a CircuitGate needs a body, and a qubit")
                yield from self.circuit(block, width, body)
                yield append(_composed(f"CircuitGate({block})", op), op.qubits, f"{block}.params")
            case Measure(qubits, bits):
                results = {qubit: self._bits[bit] for qubit, bit in zip(qubits, bits, strict=True)}
                yield append(f"MeasurementPlaceholder({self._registers!r}, {results!r})", qubits)
            case Reset(qubits):
                yield from (append("Reset()", [qubit]) for qubit in qubits)
            case Barrier(qubits) if qubits:
                yield append(f"BarrierPlaceholder({len(qubits)})", qubits)


def _composed(gate: str, op: Gate | Call) -> str:
    if len(op.qubits) > WIDEST_GATE:
        raise Declined("the gate is too wide for its matrix")
    for modifier in reversed(op.modifiers):
        match modifier:
            case Control(values) if all(values):
                gate = f"ControlledGate({gate}, {len(values)})"
            case Control(values):
                gate = f"ControlledGate({gate}, {len(values)}, control_levels={[[value] for value in values]!r})"
            case Power(exponent):
                gate = f"PowerGate({gate}, {int(exponent)})"
            case _:
                gate = f"DaggerGate({gate})"
    return f"TaggedGate({gate}, {op.tags!r})" if op.tags else gate
