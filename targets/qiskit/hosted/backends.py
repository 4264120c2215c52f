"""A backend's Target as plain data, and back. Reproducers carry a copy of `calibrated_target`."""

from __future__ import annotations

import functools
from typing import Any

import qiskit.circuit
from qiskit.circuit import CONTROL_FLOW_OP_NAMES, Gate, ParameterExpression
from qiskit.transpiler import InstructionProperties, Target

from qfuzz.targets.qiskit.hosted.building import STANDARD_GATES
from qfuzz.targets.qiskit.hosted.conformance import leaves

_TIMING = ("dt", "granularity", "min_length", "pulse_alignment", "acquire_alignment")
_BY_CLASS = {*CONTROL_FLOW_OP_NAMES, "break_loop", "continue_loop"}


def describe_backend(config: Any) -> dict[str, Any]:
    """From the `PassManagerConfig` of a preset. An instruction is its name, its fixed angles and its sites."""
    target, basis = config.target, []
    instructions: list[Any] = []
    edges: dict[tuple[int, int], None] = {}
    methods = {stage: getattr(config, f"{stage}_method") for stage in ("translation", "scheduling")}
    left_out = [f"{stage} plug-in {name}" for stage, name in methods.items() if name not in (None, "default")]
    left_out += ["bounds on angles"] * getattr(target, "has_angle_bounds", bool)()
    for name in target:
        op, standard = target.operation_from_name(name), STANDARD_GATES.get(name)
        if name in _BY_CLASS:
            instructions.append((name, (), None))
        elif standard is None or not isinstance(op, standard.base_class) or not 0 < op.num_qubits <= 2:
            left_out.append(name)
        else:
            is_free = name == "delay" or any(isinstance(angle, ParameterExpression) for angle in op.params)
            sites = [
                (qubits and list(map(int, qubits)), getattr(known, "duration", None), getattr(known, "error", None))
                for qubits, known in target[name].items()
            ]
            instructions.append((name, () if is_free else list(map(float, op.params)), sites))
            basis += [name] * isinstance(op, Gate)
            edges.update({tuple(qubits): None for qubits, _, _ in sites if qubits and len(qubits) == 2})
    timing = {key: getattr(target, key) for key in _TIMING}
    device = {
        "num_qubits": target.num_qubits,
        "edges": list(edges) or None,
        "directed": any(edge[::-1] not in edges for edge in edges),
        "basis": basis,
        "options": {"target": True, "instructions": instructions, "timing": timing},
    }
    return {"device": device, "left_out": left_out}


@functools.lru_cache(maxsize=1)  # building it is no part of a compilation's time
def calibrated_target(num_qubits: int, instructions: Any, **timing: Any) -> Any:
    """An instruction is its name, its fixed angles, and its qubits with their durations and error rates."""
    target = Target(num_qubits=num_qubits, **timing)
    for name, angles, sites in instructions:
        if sites is None:  # control flow, such as IfElseOp for if_else
            if kind := getattr(qiskit.circuit, name.title().replace("_", "") + "Op", None):
                target.add_instruction(kind, name=name)
        else:
            gate = STANDARD_GATES[name].base_class(*angles) if angles else STANDARD_GATES[name]
            known = {at: None if rest == [None, None] else InstructionProperties(*rest) for at, *rest in sites}
            target.add_instruction(gate, known)
    return target


def estimated_error(circuit: Any, target: Any) -> float | None:
    """The sum of the error rates of its operations. Unlike a fidelity, that does not level off on a deep circuit."""
    known = (target[item.name].get(qubits) for item, qubits in leaves(circuit) if item.name in target)
    errors = [one.error for one in known if one is not None and one.error is not None]
    return sum(errors) if errors else None
