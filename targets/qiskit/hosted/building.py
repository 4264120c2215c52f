"""Shorthands for building Qiskit's inputs. Reproducers carry copies of these functions."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import qiskit.circuit
from qiskit.circuit import AnnotatedOperation, ControlFlowOp, Gate, Instruction, Parameter, QuantumCircuit
from qiskit.circuit.library import PauliEvolutionGate, get_standard_gate_name_mapping
from qiskit.transpiler import InstructionProperties, Target

STANDARD_GATES = get_standard_gate_name_mapping()


def custom_gate(definition: Any, params: Sequence[Any]) -> Any:
    gate = Gate(definition.name, definition.num_qubits, list(params))
    gate.definition = definition
    return gate


def with_formulas(item: Any) -> Any:
    """A circuit or operation in which each evolution gate is the product formula that its `synthesis` asks for."""
    if isinstance(item, QuantumCircuit):
        result = item.copy_empty_like()
        for member in item.data:
            result._append(member.replace(operation=with_formulas(member.operation)))
        return result
    if isinstance(item, ControlFlowOp):
        return item.replace_blocks([with_formulas(block) for block in item.blocks])
    if isinstance(item, AnnotatedOperation):
        return AnnotatedOperation(with_formulas(item.base_op), item.modifiers)
    if type(item) not in (PauliEvolutionGate, Gate, Instruction) or item.definition is None:
        return item
    if isinstance(item, Gate):
        plain = Gate("defined", item.num_qubits, item.params)
    else:
        plain = Instruction("defined", item.num_qubits, item.num_clbits, item.params)
    plain.definition = with_formulas(item.definition)
    return plain


def make_target(
    num_qubits: int,
    basis: Sequence[str],
    edges: Sequence[tuple[int, int]] | None = None,
    one_gate_per_edge: bool = False,
    fixed_angles: Mapping[str, float] | None = None,
    errors: Sequence[float] = (),
    durations: Sequence[int] = (),
    **timing: int,
) -> Any:
    """Error rates and durations (in dt) are dealt out in turn, and so are the two-qubit gates if each edge has one."""
    target = Target(num_qubits=num_qubits, dt=1e-9, **timing)
    gates = {name: STANDARD_GATES[name] for name in [*basis, "measure", "reset", "delay"] if name in STANDARD_GATES}
    entanglers = [name for name, gate in gates.items() if gate.num_qubits == 2]
    error, duration = itertools.cycle(errors or [None]), itertools.cycle([time * 1e-9 for time in durations] or [None])
    pairs = sorted({tuple(sorted(edge)) for edge in edges or ()})
    for name, gate in gates.items():
        if fixed_angles and name in fixed_angles:
            gate = gate.base_class(fixed_angles[name])
        if edges is None and not errors and not durations:
            target.add_instruction(gate)
            continue
        sites = list(
            edges if edges and name in entanglers else itertools.permutations(range(num_qubits), gate.num_qubits)
        )
        if one_gate_per_edge and edges and name in entanglers:
            sites = [site for site in sites if entanglers[pairs.index(tuple(sorted(site))) % len(entanglers)] == name]
        if name == "delay":
            target.add_instruction(gate, dict.fromkeys(sites))
        elif sites:
            target.add_instruction(gate, {site: InstructionProperties(next(duration), next(error)) for site in sites})
    for name in basis:
        if name not in gates:  # control flow, such as IfElseOp for if_else
            target.add_instruction(getattr(qiskit.circuit, name.title().replace("_", "") + "Op"), name=name)
    return target


def resynthesise(circuit: Any, synthesise: Callable[[Any], Any], widths: range, names: Sequence[str] = ()) -> Any:
    """Replaces each run of gates that spans so many qubits, and has only these names, by `synthesise(run)`."""
    result, run, qubits = circuit.copy_empty_like(), [], []  # type: ignore[var-annotated]
    items: list[Any] = [*circuit.data, None]  # the last run ends at None
    for item in items:
        is_gate = item is not None and isinstance(item.operation, Gate) and not item.is_parameterized()
        fits = is_gate and not getattr(item.operation, "condition", None) and 0 < len(item.qubits) <= widths[-1]
        fits = fits and (not names or (item.name in names and item.is_standard_gate()))
        if run and not (fits and len({*qubits, *item.qubits}) <= widths[-1]):
            block = QuantumCircuit(len(qubits))
            for member in run:
                block.append(member.operation, [qubits.index(qubit) for qubit in member.qubits])
            result.compose(synthesise(block) if len(qubits) in widths else block, qubits, inplace=True)
            run, qubits = [], []
        if fits:
            run.append(item)
            qubits += [qubit for qubit in item.qubits if qubit not in qubits]
        elif item is not None:
            result.append(item)
    return result


def rotation_templates() -> list[Any]:
    """Circuits with an angle that equal the identity, for `TemplateOptimization`."""
    angle, ladder, phases = Parameter("angle"), QuantumCircuit(2), QuantumCircuit(2)
    ladder.cx(0, 1)
    ladder.rz(angle, 1)
    ladder.cx(0, 1)
    ladder.rzz(-angle, 0, 1)
    phases.cx(0, 1)
    phases.p(angle, 0)
    phases.cx(0, 1)
    phases.p(-angle, 0)
    return [ladder, phases]


def gate_costs() -> dict[str, int]:
    return {name: gate.num_qubits**2 for name, gate in STANDARD_GATES.items()}
