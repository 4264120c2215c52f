"""A circuit as a plain list of (name, wires, parameters). Qubits are numbers, bits are "c0", and symbols are names."""

from __future__ import annotations

import functools
import itertools
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from qiskit import QuantumCircuit
from qiskit.circuit import Barrier, CircuitInstruction, Parameter
from qiskit.circuit.library import get_standard_gate_name_mapping

from qfuzz.targets.laws.hosted.meanings import Undefined

Row = tuple[str, list[Any], list[Any]]
symbol_named = functools.cache(Parameter)


def instruction_for(owner: Any, row: Row) -> Any:
    name, wires, params = row
    qubits = [owner.qubits[wire] for wire in wires if isinstance(wire, int)]
    clbits = [owner.clbits[int(wire[1:])] for wire in wires if isinstance(wire, str)]
    if name == "barrier":
        return CircuitInstruction(Barrier(len(qubits)), qubits)
    kind = get_standard_gate_name_mapping()[name].base_class
    return CircuitInstruction(kind(*(symbol_named(p) if isinstance(p, str) else p for p in params)), qubits, clbits)


def from_rows(width: int, rows: Sequence[Row], bits: int = 2) -> Any:
    built = QuantumCircuit(width, bits)
    for row in rows:
        built.append(instruction_for(built, row))
    return built


def row_of(owner: Any, item: Any) -> Row:
    """Of an instruction, or of a DAG's node."""
    qubits, clbits = (item.qargs, item.cargs) if hasattr(item, "qargs") else (item.qubits, item.clbits)
    wires = [owner.find_bit(one).index for one in qubits] + [f"c{owner.find_bit(one).index}" for one in clbits]
    return item.name, wires, [str(one) if getattr(one, "parameters", None) else float(one) for one in item.params]


def rows_of(circuit: Any) -> list[Row]:
    return [row_of(circuit, item) for item in circuit.data]


def identifiers_in(owner: Any) -> dict[str, str]:
    """The sort of each variable and stretch of a circuit or a DAG, unless its other answers say otherwise."""
    variables = {"declared": owner.iter_declared_vars(), "input": owner.iter_input_vars()}
    sorts = {**variables, "captured": owner.iter_captured_vars(), "stretch": owner.iter_declared_stretches()}
    found = {one.name: sort for sort, members in sorts.items() for one in members}
    counts = owner.num_declared_vars, owner.num_input_vars, owner.num_captured_vars, owner.num_declared_stretches
    is_counted = list(counts) == [list(found.values()).count(sort) for sort in sorts]
    is_counted &= owner.num_vars + owner.num_stretches == len([*owner.iter_vars(), *owner.iter_stretches()])
    is_known = all(owner.has_identifier(name) and owner.has_var(name) != owner.has_stretch(name) for name in found)
    return found if is_counted and is_known else {"inconsistent": str(found)}


def node_on(dag: Any, qubit: int, at: int) -> Any:
    return list(dag.nodes_on_wire(dag.qubits[qubit], only_ops=True))[at]


def node_rows(dag: Any, nodes: Iterable[Any]) -> list[str]:
    return unordered(row_of(dag, node) for node in nodes if hasattr(node, "op"))


def unordered(rows: Iterable[Row]) -> list[str]:
    return sorted(map(str, rows))


def after_edits(rows: list[Row], edits: Sequence[Callable[[list[Row]], Any]]) -> list[Row]:
    """Each edit changes the list in place. Where a list refuses one, the law says nothing."""
    try:
        for edit in edits:
            edit(rows)
    except (IndexError, ValueError) as refusal:
        raise Undefined from refusal
    return rows


def refill(rows: list[Row], new: Iterable[Row]) -> None:
    rows[:] = list(new)


def rewired(rows: Sequence[Row], qubits: Sequence[int]) -> list[Row]:
    return [(name, [qubits[w] if isinstance(w, int) else w for w in wires], params) for name, wires, params in rows]


def substituted(rows: Sequence[Row], symbol: str, value: Any) -> list[Row]:
    return [(name, wires, [value if one == symbol else one for one in params]) for name, wires, params in rows]


def symbols_in(rows: Sequence[Row]) -> list[str]:
    return sorted({one for _, _, params in rows for one in params if isinstance(one, str)})


def by_wire(rows: Sequence[Row]) -> dict[Any, list[Row]]:
    """All that a DAG keeps of their order."""
    return {wire: [row for row in rows if wire in row[1]] for _, wires, _ in rows for wire in wires}


def place_on(rows: Sequence[Row], qubit: int, at: int) -> int:
    places = [place for place, row in enumerate(rows) if qubit in row[1]]
    if at >= len(places):
        raise Undefined
    return places[at]


def splice(rows: list[Row], place: int, width: int, new: Sequence[Row], order: Sequence[int]) -> None:
    """The operation's qubits, of which it must have `width`, are those of `new` in this order."""
    name, wires, _ = rows[place]
    if len(wires) != width or name == "measure":
        raise Undefined
    rows[place : place + 1] = rewired(new, [wires[order.index(qubit)] for qubit in range(width)])


def cone_of(rows: Sequence[Row], start: int, step: int) -> list[int]:
    """The places of the operations that depend on this one, or with a step of -1 that it depends on."""
    wires, found = set(rows[start][1]), []
    for place in range(start + step, len(rows) if step > 0 else -1, step):
        if wires.intersection(rows[place][1]):
            wires.update(rows[place][1])
            found.append(place)
    return found


def layers_in(rows: Sequence[Row], free: Sequence[str] = ()) -> list[list[str]]:
    """Each operation is as early as it can be. Those that are `free` take no layer, but still order the others."""
    reached: dict[Any, int] = {}
    layers: dict[int, list[Row]] = {}
    for row in rows:
        level = max(reached.get(wire, 0) for wire in row[1]) + (row[0] not in free)
        reached.update(dict.fromkeys(row[1], level))
        layers.setdefault(level, []).append(row)
    return [unordered(layers[level]) for level in sorted(layers) if level]


def count_parts(rows: Sequence[Row], wires: Iterable[Any]) -> int:
    parts = [{wire} for wire in wires]
    for _, joined, _ in rows:
        met = [part for part in parts if part.intersection(joined)]
        parts = [part for part in parts if part not in met] + [set().union(*met)]
    return len(parts)


def runs_in(rows: Sequence[Row], names: Sequence[str]) -> list[str]:
    """Of one-qubit gates with these names."""
    groups = (itertools.groupby(line, lambda row: row[0] in names) for line in by_wire(rows).values())
    return sorted(str(list(run)) for group in groups for is_named, run in group if is_named)
