"""The functions that rendered source may call, and that reproducers carry.

A circuit's implicit qubit permutation is part of its meaning, as it is for `Circuit.get_unitary`.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
from pytket.circuit import Bit, CircBox, Circuit, Conditional, OpType, QControlBox, Qubit
from sympy import Symbol, atan2, sympify

from qfuzz.targets.host.branches import apply, outcomes, state_on
from qfuzz.targets.host.growth import time_doubling  # noqa: F401
from qfuzz.targets.tket.hosted.conformance import (  # noqa: F401
    boxes_left,
    changed_entanglers,
    left_over,
    malformed,
    not_finite,
    not_transposed,
    outside_basis,
    too_wide,
    uncoupled,
    unmet,
    wrongly_rounded,
)
from qfuzz.targets.tket.hosted.logic import assignments, value_of


def moved_wires(circuit: Any) -> dict[Any, Any]:
    """For each wire that the implicit permutation moves, the output at which it ends."""
    return {wire: end for wire, end in circuit.implicit_qubit_permutation().items() if wire != end}


def wires_of(circuit: Any) -> list[Any]:
    used = set(moved_wires(circuit))
    for command in circuit.get_commands():
        if command.op.type != OpType.Barrier:
            used.update(command.qubits)
    return sorted(used)


def fingerprint(circuit: Any) -> Any:
    return list(map(str, circuit.get_commands())), circuit.phase, moved_wires(circuit)


def bind(circuit: Any, values: Mapping[str, float]) -> Any:
    """The values are in radians, and TKET's symbols in half-turns."""
    bound = circuit.copy()
    bound.symbol_substitution({Symbol(name): value / np.pi for name, value in values.items()})
    if circuit.n_bits and not op_classes(bound) <= op_classes(circuit):  # reading such a circuit is not safe
        raise RuntimeError("symbol_substitution corrupted an operation that has no symbols")
    return bound


def plain_ops(circuit: Any) -> Iterator[Any]:
    """Each command's operation, without its conditions."""
    for op in (command.op for command in circuit.get_commands()):
        while isinstance(op, Conditional):
            op = op.op
        yield op


def misbinds_open_controls(circuit: Any, bindings: Sequence[Mapping[str, float]]) -> bool:
    """Whether substitution changes the state on which one of its control boxes acts."""
    before, after = (
        sorted(op.get_control_state() for op in plain_ops(one) if isinstance(op, QControlBox))
        for one in (circuit, bind(circuit, bindings[0]))
    )
    return before != after


def misbinds_atan2(circuit: Any, bindings: Sequence[Mapping[str, float]]) -> bool:
    """Whether substitution gives one of its atan2 terms a wrong value, as SymEngine does in some quadrants."""
    angles = [circuit.phase]
    for op in plain_ops(circuit):
        angles += op.params if op.free_symbols() else ()
    for term in {term for angle in angles for term in sympify(angle).atoms(atan2)}:
        for values in bindings:
            y, x = (float(one.subs({Symbol(k): value / np.pi for k, value in values.items()})) for one in term.args)
            phase = float(bind(Circuit().add_phase(term / sympify("pi")), values).phase)
            turns = (phase - np.arctan2(y, x) / np.pi) / 2
            if np.hypot(y, x) > 1e-6 and abs(turns - round(turns)) > 1e-6:
                return True
    return False


def op_classes(circuit: Any) -> set[type]:
    classes: set[type] = set()
    for op in plain_ops(circuit):
        classes |= op_classes(op.get_circuit()) if isinstance(op, CircBox) else {type(op)}
    return classes


def permuted(circuit: Any, axis_of: Mapping[Any, int], state: Any) -> Any:
    moved = moved_wires(circuit)
    return np.moveaxis(state, [axis_of[wire] for wire in moved], [axis_of[end] for end in moved.values()])


def unitary(circuit: Any, wires: Sequence[Any]) -> Any:
    axis_of = {wire: axis for axis, wire in enumerate(wires)}
    narrow = Circuit(len(wires), circuit.n_bits).add_phase(circuit.phase)
    renamed = {**dict(zip(wires, narrow.qubits)), **dict(zip(circuit.bits, narrow.bits))}
    for command in circuit.get_commands():
        if command.op.type != OpType.Barrier:
            narrow.add_gate(command.op, [renamed[unit] for unit in command.args])
    columns = narrow.get_unitary().reshape((2,) * len(wires) + (-1,))
    return permuted(circuit, axis_of, columns).reshape(2 ** len(wires), -1)


def simulate(circuit: Any, wires: Sequence[Any], state: Any) -> list[tuple[dict[Any, int], Any]]:
    place = {**{wire: axis for axis, wire in enumerate(wires)}, **{bit: bit for bit in circuit.bits}}
    return run_circuit(circuit, place, {}, state)


def run_circuit(circuit: Any, place: Mapping[Any, Any], record: dict[Any, int], state: Any) -> list[Any]:
    """`place` gives each qubit's axis in the state, and each bit's key in the record."""
    branches = [(record, state * np.exp(1j * np.pi * float(circuit.phase)))]
    for command in circuit.get_commands():
        branches = [after for branch in branches for after in run_op(command.op, command.args, place, *branch)]
    return [(record, permuted(circuit, place, state)) for record, state in branches]


def contents(box: Any) -> Any:
    """What a box stands for. Its own circuit may lack the resets that it declares."""
    if box.type != OpType.StatePreparationBox or not box.with_initial_reset():
        return box.get_circuit()
    circuit = Circuit(box.n_qubits)
    for qubit in circuit.qubits:
        circuit.Reset(qubit)
    return circuit.add_circuit(box.get_circuit(), circuit.qubits)


def run_op(op: Any, args: list[Any], place: Mapping[Any, Any], record: dict[Any, int], state: Any) -> list[Any]:
    values = {bit: record.get(place[bit], 0) for bit in args if isinstance(bit, Bit)}
    if op.type == OpType.Conditional:
        holds = value_of(args[: op.width], values) == op.value
        return run_op(op.op, args[op.width :], place, record, state) if holds else [(record, state)]
    if op.type == OpType.Barrier:
        return [(record, state)]
    if op.type == OpType.Measure:
        return [({**record, place[args[1]]: outcome}, part) for outcome, part in outcomes(place[args[0]], state)]
    if op.type == OpType.Reset:
        return [(record, part) for _, part in outcomes(place[args[0]], state, reset=True)]
    if op.type in (OpType.CircBox, OpType.CustomGate, OpType.StatePreparationBox):
        inner = contents(op)
        return run_circuit(
            inner, {unit: place[arg] for unit, arg in zip(inner.qubits + inner.bits, args)}, record, state
        )
    if not values:
        return [(record, apply(op.get_unitary(), [place[qubit] for qubit in args], state))]
    for targets, expression in assignments(op, args):
        result = value_of(expression, values)
        values.update({bit: result >> position & 1 for position, bit in enumerate(targets)})
    return [({**record, **{place[bit]: value for bit, value in values.items()}}, state)]


def followed(units: Sequence[Any], *maps: Mapping[Any, Any]) -> list[Any]:
    """Where qubits or bits are after each renaming in turn. One that was removed as idle gets a name of its own."""
    for renaming in maps:
        units = [
            renaming.get(unit, type(unit)("removed", index)) if unit is not None else None
            for index, unit in enumerate(units)
        ]
    return list(units)


def declared_places(text: str, units: Sequence[Any]) -> list[int | None]:
    """The number of each qubit or bit in OpenQASM text, counted in the order of declaration."""
    numbers = {}
    for keyword, kind in (("qreg", Qubit), ("creg", Bit)):
        registers = re.findall(rf"^{keyword} (\w+)\[(\d+)\];", text, re.MULTILINE)
        declared = [kind(name, index) for name, size in registers for index in range(int(size))]
        numbers.update({unit: number for number, unit in enumerate(declared)})
    return [numbers.get(unit) for unit in units]


def blank_like(circuit: Any) -> Any:
    """An empty circuit on the same qubits and bits."""
    blank = Circuit()
    for qubit in circuit.qubits:
        blank.add_qubit(qubit)
    for bit in circuit.bits:
        blank.add_bit(bit)
    return blank


def flattened(circuit: Any) -> Any:
    """A copy on the default registers."""
    copy = circuit.copy()
    copy.flatten_registers()
    return copy


def used_before(compiler_pass: Any, circuit: Any) -> Any:
    """The pass, once it has compiled another circuit on the same wires."""
    other = blank_like(circuit)
    for control, target in zip(other.qubits, other.qubits[1:]):
        other.H(target).CX(target, control).Rz(0.3, control)
    if all(needed.verify(other) for needed in getattr(compiler_pass, "get_preconditions", list)()):
        compiler_pass.apply(other)
    return compiler_pass


def with_rotated_qubits(circuit: Any) -> Any:
    """For `CustomPassMap`: a copy in which each qubit has the next one's name, with its initial and final maps."""
    copy, names = circuit.copy(), dict(zip(circuit.qubits, circuit.qubits[1:] + circuit.qubits[:1]))
    copy.rename_units(names)
    names.update(zip(circuit.bits, circuit.bits))
    return copy, (names, names)


def hermitian_logarithm(matrix: Any) -> Any:
    """A Hermitian A for which exp(iA) is this unitary matrix."""
    from scipy.linalg import schur

    diagonal, vectors = schur(matrix, output="complex")
    return vectors @ np.diag(np.angle(np.diag(diagonal))) @ vectors.conj().T


def z_gadgets(matrix: Any) -> list[tuple[list[Any], float]]:
    """The rotations about products of Z, in half-turns, that make up a diagonal unitary, up to phase."""
    from pytket.pauli import Pauli
    from scipy.linalg import hadamard

    size = len(matrix)
    angles = hadamard(size) @ np.angle(np.diag(matrix)) * -2 / (np.pi * size)
    strings = [f"{index:0{size.bit_length() - 1}b}" for index in range(size)]
    return [([Pauli.Z if z == "1" else Pauli.I for z in string], float(t)) for string, t in zip(strings, angles)][1:]


def tket_state(circuit: Any, wires: Sequence[Any]) -> Any:
    return state_on(circuit.get_statevector(), circuit.qubits, wires) if 0 < circuit.n_qubits <= 11 else None


def matrix_steps(circuit: Any) -> Iterator[Any]:
    explicit = circuit.copy()
    explicit.replace_implicit_wire_swaps()
    for command in explicit.get_commands():
        name = command.op.type.name
        if name in ("Measure", "Reset"):
            yield name.lower(), command.args
        elif len(command.args) > 5 and hasattr(command.op, "get_circuit"):
            inner = command.op.get_circuit()
            outer = dict(zip(inner.qubits + inner.bits, command.args, strict=True))
            yield from ((action, [outer[wire] for wire in wires]) for action, wires in matrix_steps(inner))
        elif name != "Barrier":
            yield command.op.get_unitary(), command.args
