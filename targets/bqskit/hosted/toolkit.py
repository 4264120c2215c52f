"""What recipes and reproducers need of BQSKit."""

from __future__ import annotations

import asyncio
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from bqskit import Circuit
from bqskit.compiler import PassData, Workflow
from bqskit.ir.gates import BarrierPlaceholder, CircuitGate, MeasurementPlaceholder, Reset, VariableUnitaryGate

from qfuzz.targets.bqskit.hosted.runtime import Runtime  # noqa: F401
from qfuzz.targets.bqskit.hosted.tracing import traced  # noqa: F401
from qfuzz.targets.host.branches import apply, outcomes

PLACEHOLDERS = (BarrierPlaceholder, MeasurementPlaceholder, Reset)


def run_passes(circuit: Any, *passes: Any) -> tuple[Any, Any]:
    """As `Compiler().compile` does, for passes that hand no tasks to the runtime."""
    np.random.seed(0)
    compiled, data = circuit.copy(), PassData(circuit)
    asyncio.run(Workflow(passes).run(compiled, data))
    return compiled, data


def as_variable_unitary(circuit: Any) -> Any:
    whole, width = Circuit(circuit.num_qudits), circuit.num_qudits
    whole.append_gate(VariableUnitaryGate(width), range(width), VariableUnitaryGate.get_params(circuit.get_unitary()))
    return whole


def point_of(circuit: Any, number: int) -> tuple[int, int]:
    points = [(cycle, op.location[0]) for cycle, op in circuit.operations_with_cycles()]
    return points[number % len(points)]


def declared_bits(text: str, bits: Sequence[Any]) -> list[int | None]:
    registers = re.findall(r"creg (\w+)\[(\d+)\]", text)
    declared = [(name, index) for name, size in registers for index in range(int(size))]
    return [declared.index(bit) if bit in declared else None for bit in bits]


def leaves(circuit: Any, qudits: Sequence[int], params: Sequence[float]) -> Iterator[tuple[Any, list[int], Any]]:
    """Each gate with its qudits and parameters. Those of a block are the operation's, and not its inner circuit's."""
    for op in circuit:
        own, params = params[: op.num_params], params[op.num_params :]
        location = [qudits[qudit] for qudit in op.location]
        yield from (
            leaves(op.gate._circuit, location, own) if type(op.gate) is CircuitGate else [(op.gate, location, own)]
        )


def gates_of(circuit: Any) -> Iterator[tuple[Any, list[int], Any]]:
    return leaves(circuit, range(circuit.num_qudits), [value for op in circuit for value in op.params])


def wires_of(circuit: Any) -> list[int]:
    acting = [getattr(gate, "measurements", qudits) for gate, qudits, _ in gates_of(circuit)]
    return sorted({qudit for qudits in acting for qudit in qudits})


def unitary(circuit: Any, wires: Sequence[int]) -> Any:
    size = 2 ** len(wires)
    return simulate(circuit, wires, np.eye(size).reshape([2] * len(wires) + [size]))[0][1].reshape(size, size)


def simulate(circuit: Any, wires: Sequence[int], state: Any) -> list[tuple[dict[Any, int], Any]]:
    """A measurement is of the qudits that it names itself, as in the OpenQASM that BQSKit writes for it."""
    branches: list[tuple[dict[Any, int], Any]] = [({}, state)]
    axis = list(wires).index
    for gate, qudits, params in gates_of(circuit):
        if isinstance(gate, MeasurementPlaceholder):
            for qudit, bit in gate.measurements.items():
                branches = [
                    ({**bits, bit: value}, part) for bits, old in branches for value, part in outcomes(axis(qudit), old)
                ]
        elif isinstance(gate, Reset):
            branches = [(bits, part) for bits, old in branches for _, part in outcomes(axis(qudits[0]), old, True)]
        elif not isinstance(gate, BarrierPlaceholder):
            matrix = gate.get_unitary(params).numpy
            branches = [(bits, apply(matrix, list(map(axis, qudits)), old)) for bits, old in branches]
    return branches


def malformed(circuit: Any) -> list[str]:
    """A circuit keeps its operations three times: in a grid, in the graph that iteration follows, and as counts."""
    by_graph = Counter(map(str, circuit))
    by_grid = Counter(map(str, circuit.operations(qudits_or_region=range(circuit.num_qudits))))
    if by_graph != by_grid:
        return [f"iteration misses or repeats operations: {list((by_grid - by_graph) + (by_graph - by_grid))}"]
    count = sum(by_grid.values())
    return [f"wrong num_operations: {circuit.num_operations} for {count}"] * (circuit.num_operations != count)


def foreign_gates(circuit: Any, model: Any) -> list[str]:
    foreign = (op.gate for op in circuit if op.gate not in model.gate_set and not isinstance(op.gate, PLACEHOLDERS))
    return [f"gate outside the model: {gate}" for gate in foreign]


def uncoupled(circuit: Any, model: Any) -> list[str]:
    edges = [set(edge) for edge in model.coupling_graph]
    pairs = (op for op in circuit if op.num_qudits == 2 and not isinstance(op.gate, PLACEHOLDERS))
    return [f"uncoupled qudits: {op}" for op in pairs if set(op.location) not in edges]
