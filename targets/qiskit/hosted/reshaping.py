"""Other forms of a circuit, for the passes that need them. Reproducers carry copies of these functions."""

from __future__ import annotations

import cmath
import contextlib
import math
import random
import re
from collections.abc import Sequence
from typing import Any

from qiskit.circuit import Gate, Parameter, QuantumCircuit, QuantumRegister, library
from qiskit.converters import circuit_to_dag
from qiskit.quantum_info import Operator, Pauli, SparsePauliOp
from qiskit.transpiler import Target

from qfuzz.targets.qiskit.hosted.building import STANDARD_GATES, custom_gate


def on_registers(circuit: Any, names: Sequence[str]) -> Any:
    """An empty circuit like this one, whose qubits are dealt out to registers with these names."""
    names = [name for name in names if all(name != register.name for register in circuit.cregs)][: circuit.num_qubits]
    sizes = [len(circuit.qubits[start :: len(names)]) for start in range(len(names))]
    registers = [QuantumRegister(*pair) for pair in zip(sizes, names)] or [QuantumRegister(circuit.num_qubits, "all")]
    return QuantumCircuit(*registers, circuit.clbits, *circuit.cregs, global_phase=circuit.global_phase)


def places_of(item: Any, circuit: Any) -> list[int]:
    return [circuit.find_bit(qubit).index for qubit in item.qubits]


def with_details(circuit: Any, names: Sequence[str]) -> Any:
    """The same operations on registers with these names, with a name, metadata and some labels."""
    result = on_registers(circuit, names)
    result.name, result.metadata = "déjà vu", {"shots": 100, "notes": ["é", None, {"scale": 0.5}]}
    for count, item in enumerate(circuit.data):
        op = item.operation
        if item.is_standard_gate() and count % 2:
            op = op.to_mutable()
            op.label = f"step {count}"
        result.append(op, places_of(item, circuit), item.clbits)
    return result


def with_commuting_blocks(circuit: Any, full_width: bool = True) -> Any:
    """Two-qubit Pauli rotations that agree on each qubit's axis are gathered into one evolution gate."""
    result, terms, axes = on_registers(circuit, ["q"]), [], {}  # type: ignore[var-annotated]
    items: list[Any] = [*circuit.data, None]  # the last block ends at None
    for item in items:
        qubits = places_of(item, circuit) if item else list(axes)
        letters = item.name[1:].upper() if item and re.fullmatch("r[xyz]{1,2}", item.name) else "?" * len(qubits)
        if any(axes.get(qubit, letter) != letter for qubit, letter in zip(qubits, letters)):
            support = list(range(circuit.num_qubits)) if full_width else list(axes)
            listed = [(label, [support.index(qubit) for qubit in pair], angle) for label, pair, angle in terms]
            operator = SparsePauliOp.from_sparse_list(listed, len(support))
            result.append(library.PauliEvolutionGate(operator, 0.5), support)
            terms, axes = [], {}
        if len(letters) == 2 and "?" not in letters:
            terms.append((letters, qubits, item.params[0]))
            axes.update(zip(qubits, letters))
        elif item:
            result.append(item.operation, qubits, item.clbits)
    return result


def with_pauli_products(circuit: Any, seed: int) -> Any:
    """Each measurement and rotation becomes a signed Pauli product, between a random Clifford and its inverse."""
    rng, result = random.Random(seed), circuit.copy_empty_like()
    for item in circuit.data:
        axis = {"measure": "Z", "rz": "Z", "rx": "X", "ry": "Y"}.get(item.name)
        if axis is None:
            result.append(item)
            continue
        others = [qubit for qubit in circuit.qubits if qubit not in item.qubits]
        qubits = [*item.qubits, *rng.sample(others, min(len(others), rng.randrange(3)))]
        frame = QuantumCircuit(len(qubits))
        for name in rng.choices(["x", "y", "h", "s", *["cx", "cz"] * (len(qubits) > 1)], k=rng.randrange(5)):
            frame.append(STANDARD_GATES[name], rng.sample(range(len(qubits)), STANDARD_GATES[name].num_qubits))
        pauli = Pauli(axis.rjust(len(qubits), "I")).evolve(frame, frame="s")
        kind = library.PauliProductMeasurement if item.clbits else library.PauliProductRotationGate
        result.compose(frame, qubits, inplace=True)
        result.append(kind(pauli, *item.params), qubits, item.clbits)
        result.compose(frame.inverse(), qubits, inplace=True)
    return result


def with_template(circuit: Any, templates: Sequence[Any], seed: int) -> Any:
    """One of these identities is put in, starting from any of its gates, if one fits.

    Its `saving` is by how many gates the longer of the two parts exceeds the shorter.
    """
    rng, result = random.Random(seed), circuit.copy()
    result.metadata = {"saving": 0}
    fitting = [template for template in templates if template.num_qubits <= circuit.num_qubits]
    for template in rng.sample(fitting, min(1, len(fitting))):
        template = template.assign_parameters([0.3] * template.num_parameters)
        qubits, start = rng.sample(circuit.qubits, template.num_qubits), rng.randrange(len(template.data))
        at, result.metadata["saving"] = rng.randint(0, len(circuit.data)), abs(len(template.data) - 2 * start)
        for item in reversed(template.data[start:] + template.data[:start]):
            result.data.insert(at, item.replace(qubits=[qubits[place] for place in places_of(item, template)]))
        result.global_phase += template.global_phase - cmath.phase(Operator(template).data[0, 0])
    return result


def relative(circuit: Any, kind: str) -> Any:
    """A circuit with these gates: "narrower", "wider", "mirrored", or a "lookalike" with other meanings."""
    count = circuit.num_qubits
    result = QuantumCircuit({"narrower": (count + 1) // 2, "wider": count + 2}.get(kind, count))
    for item in circuit.data:
        op, places = item.operation, places_of(item, circuit)
        if kind in ("wider", "mirrored"):
            places = [result.num_qubits - 1 - place for place in places]
        elif kind == "lookalike" and item.is_standard_gate():
            op = op.base_class(*[angle + 0.5 for angle in op.params])
        elif kind == "lookalike" and type(op) is Gate and op.definition and places:
            op = custom_gate(op.definition.compose(library.XGate(), [0]).copy(op.name), op.params)
        if isinstance(op, Gate) and max(places, default=0) < result.num_qubits:
            result.append(op, places)
    return result


def used_before(manager: Any, other: Any) -> Any:
    with contextlib.suppress(Exception):  # the other circuit need not suit it
        manager.run(other)
    return manager


def angle_wrapping(name: str, limit: float) -> tuple[Any, Any]:
    """A target that takes the gate at angles from 0 to `limit`, and a registry that splits any other into such."""
    from qiskit.transpiler import WrapAngleRegistry

    kind, target, registry = STANDARD_GATES[name].base_class, Target(), WrapAngleRegistry()

    def split(angles: Sequence[float], qubits: Sequence[int]) -> Any:
        parts, angle = QuantumCircuit(len(qubits)), angles[0] % (4 * math.pi)
        for part in [limit] * int(angle // limit) + [angle % limit]:
            parts.append(kind(part), parts.qubits)
        return circuit_to_dag(parts)

    target.add_instruction(kind(Parameter("angle")), angle_bounds=[(0, limit)])
    registry.add_wrapper(name, split)
    return target, registry


def damaged(text: str, seed: int) -> str:
    """With one token dropped, doubled, or replaced by another of the text's or by an awkward number."""
    rng, tokens = random.Random(seed), re.findall(r'\s*(?:"[^"]*"|[\w.]+|->|==|\S)', text)
    at, numbers = rng.randrange(len(tokens)), ["0", "99", "-1", "1e400", "0.5", str(2**64)]
    tokens[at] = rng.choice(["", tokens[at] * 2, " " + rng.choice(tokens), " " + rng.choice(numbers)])
    return "".join(tokens)
