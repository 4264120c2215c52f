"""Rewrites the operations that a profile lacks into plainer ones. Every rule keeps the global phase."""

from __future__ import annotations

import itertools
import random
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from math import pi

from qfuzz.generators.templates.answers import digits
from qfuzz.program.expressions import arith, equals
from qfuzz.program.features import Feature, Profile, features_of_op
from qfuzz.program.form import (
    Angle,
    Barrier,
    Bits,
    Block,
    Call,
    Control,
    Data,
    Definition,
    For,
    Gate,
    If,
    Inverse,
    Measure,
    Op,
    Switch,
)
from qfuzz.program.inverses import inverse_of
from qfuzz.program.library import LIBRARY, MULTI_CONTROLLED
from qfuzz.program.qasm.constructions import CONSTRUCTIONS
from qfuzz.program.qasm.recipes import recipe
from qfuzz.program.walk import bind, blocks_of, inline, num_controls, with_blocks

# Each feature that a program can do without, and how often a rich spelling keeps it.
_OPTIONAL_FEATURES = {
    Feature.CUSTOM_GATES: 0.5,
    Feature.LIBRARY: 0.7,
    Feature.CONTROL: 0.5,
    Feature.OPEN_CONTROL: 0.7,
    Feature.INVERSE: 0.5,
    Feature.POWER: 0.6,
    Feature.SYMBOLS: 0.4,
    Feature.FOR: 0.4,
    Feature.LOOP_VARIABLE: 0.8,
    Feature.SWITCH: 0.5,
    Feature.JOINT_MEASURE: 0.5,
    Feature.SEVERAL_REGISTERS: 0.5,
    Feature.GLOBAL_PHASE: 0.5,
    Feature.BARRIER: 0.3,
}

# The named gates that are another gate under some controls.
_CONTROLLED = {
    **{f"c{base}": (base, 1) for base in ("x", "y", "z", "h", "p", "rx", "ry", "rz", "swap")},
    "ccx": ("x", 2),
    "ccz": ("z", 2),
    "c3x": ("x", 3),
    "c4x": ("x", 4),
}
_NAME_UNDER_CONTROLS = {meaning: name for name, meaning in _CONTROLLED.items()}
_OBJECT_UNDER_CONTROLS = {base: name for name, base in MULTI_CONTROLLED.items()}
_PHASES = {"z": pi, "s": pi / 2, "sdg": -pi / 2, "t": pi / 4, "tdg": -pi / 4}


def narrowed(rng: random.Random, profile: Profile) -> Profile:
    """A random part of the profile, which decides how one program is spelled."""
    plain = rng.random() < 0.3
    dropped = {feature for feature, kept in _OPTIONAL_FEATURES.items() if plain or rng.random() >= kept}
    spelled_out = {name for name in (*_CONTROLLED, *_EXPANSIONS) if name != "cx" and rng.random() < 0.12}
    return replace(profile, features=profile.features - dropped, gates=profile.gates - spelled_out)


def scaled(angle: Angle, factor: float) -> Angle:
    return angle if factor == 1 else arith("*", float(factor), angle)


def under(controls: Sequence[int], values: Sequence[int], gate: Gate) -> Gate:
    """The gate, applied where the controls hold these values."""
    if not controls:
        return gate
    return replace(gate, qubits=(*controls, *gate.qubits), modifiers=(Control(tuple(values)), *gate.modifiers))


def pauli_rotation(letters: str, qubits: Sequence[int], angle: Angle) -> Gate:
    if letters in ("X", "Y", "Z", "XX", "YY", "ZZ", "ZX"):
        return Gate("r" + letters.lower(), tuple(qubits), (angle,))
    return Gate("pauli_rotation", tuple(qubits), (angle,), data=Data(letters=letters))


class Speller:
    """Leaves alone what it has no rule for, such as a missing one-qubit gate; the caller checks the result."""

    def __init__(self, profile: Profile) -> None:
        self.profile = profile
        self._definitions: dict[Definition, Definition] = {}

    def block(self, ops: Iterable[Op]) -> Block:
        return tuple(spelled for op in ops for spelled in self._op(op))

    def _admits(self, op: Op) -> bool:
        known = not isinstance(op, Gate) or op.name in self.profile.gates
        return known and self.profile.features.issuperset(features_of_op(op))

    def _op(self, op: Op) -> Block:
        plainer = None if self._admits(op) else self._plainer(op)
        if plainer is not None:
            return self.block(plainer)
        if isinstance(op, Call):
            if op.definition not in self._definitions:
                self._definitions[op.definition] = replace(op.definition, body=self.block(op.definition.body))
            return (replace(op, definition=self._definitions[op.definition]),)
        return (with_blocks(op, [self.block(inner) for inner in blocks_of(op)]),)

    def _plainer(self, op: Op) -> Iterable[Op] | None:
        match op:
            case Gate():
                return self._plainer_gate(op)
            case Call():
                return inline(op)
            case Barrier():
                return ()
            case Measure(qubits, bits) if len(qubits) > 1:
                return [Measure((qubit,), (bit,)) for qubit, bit in zip(qubits, bits, strict=True)]
            case Switch(Bits(bits), cases, ()):  # no case of a template writes the subject
                return [If(equals(bits, value), body) for values, body in cases for value in values]
            case For(values, body, variable):
                rounds = (bind(body, {variable: float(value)} if variable else {}) for value in values)
                return itertools.chain.from_iterable(rounds)
        return None

    def _plainer_gate(self, gate: Gate) -> Iterable[Op] | None:
        count = num_controls(gate)
        base = replace(gate, qubits=gate.qubits[count:], modifiers=())
        if base.name in _EXPANSIONS and not (base.name == "swap" and count):
            body = tuple(_EXPANSIONS[base.name](replace(base, qubits=tuple(range(len(base.qubits))))))
            return inline(Call(Definition("g", len(base.qubits), body), gate.qubits, modifiers=gate.modifiers))
        if base.name in LIBRARY and base.name not in MULTI_CONTROLLED:
            return None
        name = base.name
        values = [value for modifier in gate.modifiers if isinstance(modifier, Control) for value in modifier.values]
        if name in _CONTROLLED:
            name, more = _CONTROLLED[name]
            values += [1] * more
        elif name in MULTI_CONTROLLED:
            name, values = MULTI_CONTROLLED[name], [*values, *base.data["values"]]
        upright = Gate(name, gate.qubits[len(values) :], base.params)
        core = inverse_of(upright) if gate.modifiers.count(Inverse()) % 2 else upright
        if core is None:
            return None
        plainer = self._controlled(gate.qubits[: len(values)], values, core)
        return None if plainer == [gate] else plainer

    def _controlled(self, controls: tuple[int, ...], values: Sequence[int], gate: Gate) -> list[Op]:
        if not controls:
            return [gate]
        qubits = controls + gate.qubits
        named = Gate(_NAME_UNDER_CONTROLS.get((gate.name, len(controls)), ""), qubits, gate.params)
        if all(values) and (named.name == "cx" or self._admits(named)):
            return [named]
        whole = Gate(_OBJECT_UNDER_CONTROLS.get(gate.name, ""), qubits, gate.params, data=Data(values=values))
        if self._admits(whole):
            return [whole]
        if all(values):
            return _fewer_controls(controls, gate)
        flips = [Gate("x", (qubit,)) for qubit, value in zip(controls, values, strict=True) if not value]
        return [*flips, *self._controlled(controls, [1] * len(controls), gate), *flips]


def _fewer_controls(controls: tuple[int, ...], gate: Gate) -> list[Op]:
    """One step from a controlled gate towards CX and one-qubit gates."""
    target = gate.qubits[-1]

    def on(name: str, *params: Angle, by: Sequence[int] = (), qubit: int = target) -> Gate:
        return under(by, [1] * len(by), Gate(name, (qubit,), params))

    match gate.name, gate.params:
        case "x", ():
            return [on("h"), on("z", by=controls), on("h")]
        case "y", ():
            return [on("sdg"), on("x", by=controls), on("s")]
        case "h", ():
            return [on("ry", -pi / 4), on("z", by=controls), on("ry", pi / 4)]
        case "z", () if len(controls) == 1:
            return [on("h"), Gate("cx", (*controls, target)), on("h")]
        case "swap", ():
            outer = Gate("cx", gate.qubits[::-1])
            return [outer, on("x", by=(*controls, gate.qubits[0])), outer]
        case "rx", (angle,):
            return [on("h"), on("rz", angle, by=controls), on("h")]
        case (("ry" | "rz"), (angle,)):
            flip = on("x", by=controls)
            return [on(gate.name, scaled(angle, 0.5)), flip, on(gate.name, scaled(angle, -0.5)), flip]
        case "p", (angle,):
            *rest, last = controls
            half, back, flip = scaled(angle, 0.5), scaled(angle, -0.5), on("x", by=(last,))
            return [on("p", half, by=rest, qubit=last), flip, on("p", back, by=rest), flip, on("p", half, by=rest)]
    return [on("p", _PHASES[gate.name], by=controls)]


def _constructed(gate: Gate) -> Iterable[Op]:
    return CONSTRUCTIONS[gate.name](len(gate.qubits), gate.data, gate.params)


def _pauli_gadget(gate: Gate) -> Iterable[Op]:
    return _constructed(replace(gate, name="pauli_rotation", data=Data(letters=gate.name[1:].upper())))


def _pauli_evolution(gate: Gate) -> Iterator[Op]:
    for letters, coefficient in gate.data["terms"]:
        qubits = [qubit for qubit, letter in zip(gate.qubits, letters, strict=True) if letter != "I"]
        yield pauli_rotation(letters.replace("I", ""), qubits, scaled(gate.params[0], 2 * coefficient))


def _phase_oracle(gate: Gate) -> Iterator[Op]:
    *controls, target = gate.qubits
    for index in itertools.compress(itertools.count(), gate.data["table"]):
        flip = [] if index & 1 else [Gate("x", (target,))]
        yield from (*flip, under(controls, digits(index >> 1, len(controls)), Gate("z", (target,))), *flip)


# Unlike their constructions, an evolution stops at rotations, and a phase oracle is spelled with controlled Z gates.
_EXPANSIONS: dict[str, Callable[[Gate], Iterable[Op]]] = {
    "swap": lambda gate: recipe("swap").body,
    **dict.fromkeys(("rxx", "ryy", "rzz", "rzx"), _pauli_gadget),
    "pauli_rotation": _constructed,
    "pauli_evolution": _pauli_evolution,
    "qft": _constructed,
    "bit_oracle": _constructed,
    "phase_oracle": _phase_oracle,
}
