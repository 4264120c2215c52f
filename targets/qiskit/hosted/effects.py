"""Finds the work that a pass should have done. Reproducers carry copies of these functions."""

from __future__ import annotations

import itertools
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from typing import Any

from qiskit.circuit import AnnotatedOperation, ControlledGate, Gate, Instruction, QuantumCircuit
from qiskit.converters import dag_to_circuit
from qiskit.transpiler import AnalysisPass

from qfuzz.targets.host.effects import above, undone, unequal


class Witness(AnalysisPass):
    """Keeps the circuit that the next pass gets."""

    def run(self, dag: Any) -> None:
        self.circuit = dag_to_circuit(dag)
        starts = (self.property_set["node_start_time"] or {}).items()
        self.starts = [(node, tuple(dag.find_bit(qubit).index for qubit in node.qargs), at) for node, at in starts]


def scopes(circuit: Any, inside: bool = True) -> Iterator[Any]:
    yield circuit
    for item in circuit.data if inside else ():
        for block in getattr(item.operation, "blocks", ()) if item.is_control_flow() else ():
            yield from scopes(block)


def is_plain(item: Any, names: Collection[str] = ()) -> bool:
    """A standard gate without symbols, which has one of these names if there are any."""
    return item.is_standard_gate() and (not names or item.name in names) and not item.is_parameterized()


def left(circuit: Any, what: str, test: Callable[[Any], Any], inside: bool = True) -> list[str]:
    return undone(what, (item.name for scope in scopes(circuit, inside) for item in scope.data if test(item)))


def with_followers(circuit: Any) -> Iterator[tuple[Any, list[Any]]]:
    """Each instruction with the next one on each of its qubits, or None."""
    upcoming: dict[Any, Any] = {}
    for item in reversed(circuit.data[:]):
        yield item, [upcoming.get(qubit) for qubit in item.qubits]
        upcoming.update(dict.fromkeys(item.qubits, item))


def left_in_pairs(circuit: Any, what: str, test: Callable[[Any, Any], Any], inside: bool = True) -> list[str]:
    """Two instructions that follow each other on the same qubits."""
    rows = (row for scope in scopes(circuit, inside) for row in with_followers(scope))
    pairs = ((item, after[0]) for item, after in rows if after and all(one is after[0] is not None for one in after))
    return undone(what, (f"{a.name}, {b.name}" for a, b in pairs if a.qubits == b.qubits and test(a, b)))


def left_before(circuit: Any, what: str, names: Collection[str], follower: str) -> list[str]:
    """An instruction that has the follower next on each of its qubits."""
    rows = (row for row in with_followers(circuit) if row[0].name in names)
    return undone(what, (item.name for item, after in rows if all(one and one.name == follower for one in after)))


def first_resets(circuit: Any) -> list[str]:
    firsts = {qubit: item.name for item in reversed(circuit.data[:]) for qubit in item.qubits}
    return undone("a reset of a fresh qubit is left", (qubit for qubit, name in firsts.items() if name == "reset"))


def unless_shorter(compiled: Any, before: Any, work: list[str]) -> list[str]:
    """For a pass that goes over the circuit once, and so may leave the work that it uncovers."""
    sizes = [sum(len(scope.data) for scope in scopes(circuit)) for circuit in (compiled, before)]
    return work * (sizes[0] >= sizes[1])


def are_inverse(first: Any, second: Any) -> bool:
    return is_plain(first) and is_plain(second) and first.operation == second.operation.inverse()


def uncancelled(circuit: Any, commuting: Collection[str]) -> list[str]:
    """Inverse gates with nothing between them on their qubits, or only gates of a family that commutes."""
    earlier: list[Any] = []
    for item in circuit.data:
        for other in (other for other in reversed(earlier) if set(other.qubits) & set(item.qubits)):
            if other.qubits == item.qubits and are_inverse(other, item):
                return undone("inverse gates are left", [item.name])
            if not (is_plain(item, commuting) and is_plain(other, commuting)):
                break
        earlier.append(item)
    return []


def not_expanded(compiled: Any, before: Any, names: Collection[str] | None) -> list[str]:
    """Each chosen operation gives way to its definition, and no other does."""

    def size(item: Any) -> int:
        is_chosen = names is None or item.name in names or item.label in names
        definition = getattr(item.operation, "definition", None) if is_chosen else None
        return 1 if definition is None else len(definition.data)

    return unequal("another number of operations", len(compiled.data), sum(map(size, before.data)))


def idle_in_blocks(item: Any) -> bool:
    """A box is exempt, since it holds its idle qubits on purpose."""
    if not item.is_control_flow() or item.name in ("box", "break_loop", "continue_loop"):
        return False
    blocks = item.operation.blocks
    used = {block.find_bit(qubit).index for block in blocks for inner in block.data for qubit in inner.qubits}
    return len(used) < len(item.qubits)


def is_unrollable(item: Any, most: float) -> bool:
    if item.name != "for_loop":
        return False
    rounds, _, body = item.operation.params
    jumps = any(inner.name in ("break_loop", "continue_loop") for scope in scopes(body) for inner in scope.data)
    return not jumps and len(rounds) * body.depth() <= most


def is_reducible(item: Any, conjugates: bool) -> bool:
    """An annotated operation that is not canonical, or whose base begins with the inverse of its end."""
    if item.name != "annotated":
        return False
    base, kinds = item.operation.base_op, [type(modifier) for modifier in item.operation.modifiers]
    if isinstance(base, AnnotatedOperation) or not kinds or len(set(kinds)) < len(kinds):
        return True
    body = base.definition.data if conjugates and type(base) in (Gate, Instruction) and base.definition else []
    return len(body) > 1 and body[0].qubits == body[-1].qubits != () and are_inverse(body[0], body[-1])


def settled_controls(circuit: Any) -> list[str]:
    """Controlled gates whose controls are known from the all-zero start and the X gates since."""
    values = dict.fromkeys(circuit.qubits, 0)
    for item in circuit.data:
        if is_plain(item) and isinstance(item.operation, ControlledGate):
            controls = [values.get(qubit) for qubit in item.qubits[: item.operation.num_ctrl_qubits]]
            if 0 in controls or None not in controls:
                return undone("a gate with known controls is left", [item.name])
        for qubit in item.qubits:
            if (value := values.pop(qubit, None)) is not None and item.name == "x":
                values[qubit] = 1 - value
    return []


def outside_cone(circuit: Any) -> list[str]:
    """Gates from which no chain of operations leads to a measurement."""
    cone = {qubit for item in circuit.data if item.name == "measure" for qubit in item.qubits}
    for item in reversed(circuit.data[:]):
        if is_plain(item) and item.qubits and cone.isdisjoint(item.qubits):
            return undone("a gate outside the light cone is left", [item.name])
        cone.update(item.qubits)
    return []


def wrong_swaps(compiled: Any, before: Any, edges: Sequence[tuple[int, int]]) -> list[str]:
    """A router adds swaps and nothing else, and none to a circuit that fits."""
    old, new = Counter(before.count_ops()), Counter(compiled.count_ops())
    pairs = (item.qubits for item in before.data if len(item.qubits) == 2 and not item.is_directive())
    links = ([before.find_bit(qubit).index for qubit in pair] for pair in pairs)
    if not all((a, b) in edges or (b, a) in edges for a, b in links):
        del old["swap"], new["swap"]
    return unequal("other operations", dict(new), dict(old))


def as_star(circuit: Any) -> Any:
    """The circuit's first two-qubit gates, each between qubit 0 and a qubit of its own, in its own direction."""
    gates = [item for item in circuit.data if item.is_standard_gate() and len(item.qubits) == 2][:6]
    star = QuantumCircuit(len(gates) + 1)
    for leaf, item in enumerate(gates, 1):
        first, second = (circuit.find_bit(qubit).index for qubit in item.qubits)
        star.append(item.operation, [0, leaf] if first < second else [leaf, 0])
    return star


def not_a_line(circuit: Any) -> list[str]:
    partners = Counter(itertools.chain(*{frozenset(item.qubits) for item in circuit.data}))
    return above("a star is left", max(partners.values(), default=0), 2)


def wrong_delays(compiled: Any, before: Any, dt: float) -> list[str]:
    """Every delay is in steps of `dt`, and as long as it was."""
    steps = {"dt": 1, **{unit: 1000**-power / dt for power, unit in enumerate(("s", "ms", "us", "ns", "ps"))}}
    old, new = ([item.operation for item in one.data if item.name == "delay"] for one in (before, compiled))
    lengths = sorted(op.duration * steps[op.unit] for op in old)
    pairs = zip(sorted(new, key=lambda op: op.duration), lengths)
    return undone("another delay", (op for op, length in pairs if op.unit != "dt" or abs(op.duration - length) > 1))
