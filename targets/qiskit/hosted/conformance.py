"""How a compiled circuit breaks what was asked of it. Reproducers carry copies of these functions."""

from __future__ import annotations

import copy
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from qiskit.circuit import ClassicalRegister, Clbit, ControlFlowOp, Gate, Store, SwitchCaseOp
from qiskit.circuit.classical import expr
from qiskit.circuit.equivalence_library import SessionEquivalenceLibrary
from qiskit.circuit.library import get_standard_gate_name_mapping

from qfuzz.targets.qiskit.hosted.simulation import WITH_BLOCKS, bind

ALWAYS_ALLOWED = ("barrier", "store", "measure", "reset", "delay", "break_loop", "continue_loop")


def leaves(circuit: Any, places: Sequence[int] | None = None) -> Iterator[tuple[Any, tuple[int, ...]]]:
    """Each instruction with the indices of its qubits in the whole circuit, looking inside control flow."""
    index = dict(zip(circuit.qubits, range(circuit.num_qubits) if places is None else places))
    for item in circuit.data[:]:
        qubits = tuple([index[qubit] for qubit in item.qubits])
        if item.is_control_flow() and isinstance(item.operation, ControlFlowOp):
            for block in item.operation.blocks:
                yield from leaves(block, qubits)
        else:
            yield item, qubits


def names_in(circuit: Any) -> set[str]:
    names = set(circuit.count_ops())
    if names.isdisjoint(WITH_BLOCKS):
        return names
    return {item.name for item, _ in leaves(circuit)}


def outside_basis(circuit: Any, basis: Sequence[str]) -> list[str]:
    return [f"outside the basis: {name}" for name in sorted(names_in(circuit).difference(basis, ALWAYS_ALLOWED))]


def not_lowered(circuit: Any, basis: Sequence[str]) -> list[str]:
    """Operations that synthesis should have taken apart, since translation has no rule for them."""
    known = {key.name for key in SessionEquivalenceLibrary.keys()}  # noqa: SIM118 - it is no dictionary
    return [f"not synthesised: {name}" for name in sorted(names_in(circuit).difference(known, basis, ALWAYS_ALLOWED))]


def left_over(circuit: Any, names: Sequence[str]) -> list[str]:
    return [f"not removed: {name}" for name in sorted(names_in(circuit).intersection(names))]


def undefinable(circuit: Any) -> set[str]:
    """The names of the operations that raise an error when they are asked for their definition."""
    names = set()
    for item, _ in leaves(circuit):
        try:
            if not item.is_standard_gate():
                getattr(copy.copy(item.operation), "definition", None)
        except Exception:
            names.add(item.name)
    return names


def lost_definitions(compiled: Any, circuit: Any) -> list[str]:
    broken = undefinable(compiled)
    return [f"its definition now raises: {name}" for name in sorted(broken and broken - undefinable(circuit))]


def too_wide(circuit: Any) -> list[str]:
    wide = (item.name for item, qubits in leaves(circuit) if len(qubits) > 2)
    return [f"more than two qubits: {name}" for name in wide if name not in ALWAYS_ALLOWED]


def uncoupled(circuit: Any, edges: Sequence[tuple[int, int]], directed: bool = False, only: str = "") -> list[str]:
    found, allowed = [], set(edges)
    for item, qubits in leaves(circuit):
        if len(qubits) > 1 and qubits not in allowed and item.name not in ALWAYS_ALLOWED and only in ("", item.name):
            if qubits[::-1] not in allowed:
                found.append(f"not coupled: {item.name} on {qubits}")
            elif directed:
                found.append(f"wrong direction: {item.name} on {qubits}")
    return found


def broken_routing(circuit: Any) -> list[str]:
    """The layout must say where routing took each qubit of the device, also those that the program leaves idle."""
    try:
        ends = range(circuit.num_qubits) if circuit.layout is None else circuit.layout.routing_permutation()
    except KeyError as error:
        return [f"the routing permutation is incomplete: {error}"]
    return [f"the routing permutation is incomplete: {ends}"] * (sorted(ends) != list(range(circuit.num_qubits)))


def unsupported(circuit: Any, target: Any) -> list[str]:
    used = {(item.name, qubits) for item, qubits in leaves(circuit) if item.name not in ALWAYS_ALLOWED}
    missing = sorted(use for use in used if not target.instruction_supported(*use))
    return [f"not in the target: {name} on {qubits}" for name, qubits in missing]


def wrong_angles(circuit: Any, name: str, angle: float) -> list[str]:
    """Uses of a gate that the target has at one angle only."""
    angles = (item.params[0] for item, _ in leaves(circuit) if item.name == name)
    return [f"not the fixed angle: {name}({other})" for other in angles if other != angle]


def stays_symbolic(circuit: Any, values: Mapping[str, float]) -> list[str]:
    """A global phase that binding every symbol does not reach."""
    if not getattr(circuit.global_phase, "parameters", None):
        return []
    phase = bind(circuit, values).global_phase
    return [f"a symbol is left after binding: the global phase is {phase}"] * bool(getattr(phase, "parameters", None))


def broken_objects(circuit: Any, own_names: Sequence[str] = ()) -> list[str]:
    """Gates that Qiskit made, and that are not what the code which takes them relies on."""
    standard, found = get_standard_gate_name_mapping(), []
    for gate in (item.operation for item in circuit.data):
        base = getattr(gate, "base_gate", gate)
        like = standard.get(base.name) if base.name not in own_names else None
        if like is not None and type(base) is Gate:
            found.append(f"a plain Gate has a standard gate's name: {base.name}")
        elif like is not None and isinstance(base, Gate) and len(base.params) != len(like.params):
            found.append(f"a base gate has the wrong number of parameters: {base.name} of {gate.name}")
        inner = [gate.definition] if gate.name in own_names else getattr(gate, "blocks", ())
        found += [problem for block in inner if block for problem in broken_objects(block, own_names)]
    return found


def malformed(circuit: Any, in_loop: bool = False) -> list[str]:
    """Control flow and stores that do not fit the circuit, and operations that Qiskit cannot hand out."""
    found = []
    for item in circuit.data[:]:
        if item.is_standard_gate():
            continue
        try:
            op, values = item.operation, []
        except NotImplementedError as error:
            found.append(f"an operation cannot be read: {item.name} raises {error!r}")
            continue
        if isinstance(op, Store):
            values = [op.lvalue, op.rvalue]
        elif item.name in ("break_loop", "continue_loop") and not in_loop:
            found.append(f"a jump is outside any loop: {item.name}")
        elif isinstance(op, ControlFlowOp):
            if op.name == "for_loop" and op.params[1] is not None and not hasattr(op.params[1], "name"):
                found.append(f"a loop's variable is no symbol: {op.params[1]}")
            value = op.target if isinstance(op, SwitchCaseOp) else getattr(op, "condition", None)
            values = [] if value is None else [expr.lift(value[0] if isinstance(value, tuple) else value)]
            for block in op.blocks:
                if (block.num_qubits, block.num_clbits) != (len(item.qubits), len(item.clbits)):
                    found.append(f"a block does not fit its operands: {op.name}")
                values += block.iter_captured_vars()
                found += malformed(block, in_loop or item.name in ("for_loop", "while_loop"))
        for variable in (variable for value in values for variable in expr.iter_vars(value)):
            held = variable.var
            bits = [held] if isinstance(held, Clbit) else held if isinstance(held, ClassicalRegister) else None
            if not (circuit.has_var(variable) if bits is None else set(bits) <= set(circuit.clbits)):
                found.append(f"undeclared classical value: in {item.name}")
    return found


def shown(value: Any) -> Any:
    """A formula goes by its symbols, as the order of its terms means nothing; nor does an object's address."""
    return sorted(map(str, getattr(value, "parameters", ()))) or re.sub(r"0x\w+", "", str(value))


def outline(circuit: Any) -> Any:
    """What two equal results share: each wire's operations in order, the phase and the layout."""
    wires: dict[Any, list[Any]] = {wire: [] for wire in [None, *circuit.qubits, *circuit.clbits]}
    index = {wire: place for place, wire in enumerate(wires)}
    for item in circuit.data:
        blocks = getattr(item.operation, "blocks", None)
        params = [outline(block) for block in blocks] if blocks else list(map(shown, item.params))
        name = re.sub(r"circuit-\d+", "circuit", item.name)  # unnamed circuits are numbered as they are made
        operands = [*item.qubits, *item.clbits]
        for wire in operands or [None]:
            wires[wire].append((name, params, [index[operand] for operand in operands]))
    layouts = [circuit.layout.initial_layout, circuit.layout.final_layout] if circuit.layout else []
    places = [one.get_physical_bits() for one in layouts if one]
    inputs = (circuit.layout and circuit.layout.input_qubit_mapping) or {}
    # By number, since a register of ancillas may be named by a counter.
    numbered = [{place: inputs.get(bit, bit) for place, bit in one.items()} for one in places]
    return list(wires.values()), shown(circuit.global_phase), numbered


def outside_bounds(circuit: Any, name: str, limit: float) -> list[str]:
    angles = (item.params[0] for item, _ in leaves(circuit) if item.name == name and not item.is_parameterized())
    return [f"an angle is out of bounds: {name}({angle})" for angle in angles if not -1e-9 <= angle <= limit + 1e-9]


def details_of(circuit: Any) -> dict[str, Any]:
    """What rides beside a circuit's operations."""
    layout = circuit.layout
    return {
        "name": circuit.name,
        "metadata": circuit.metadata,
        "registers": [(register.name, register.size) for register in [*circuit.qregs, *circuit.cregs]],
        "labels": [item.label for item, _ in leaves(circuit) if item.is_standard_gate() and item.label],
        "layout": layout and (layout.initial_index_layout(), layout.final_layout and layout.final_index_layout()),
        "start times": getattr(circuit, "op_start_times", None),
    }


def lost_details(compiled: Any, given: Any) -> list[str]:
    before, after = details_of(given), details_of(compiled)
    return [f"lost the {key}: {before[key]} became {after[key]}" for key in before if before[key] != after[key]]
