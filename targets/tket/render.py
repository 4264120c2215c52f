"""A program as the pytket statements that build it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from math import pi

from qfuzz.program import form
from qfuzz.program.expressions import BadAngle, arith, bits_in
from qfuzz.program.features import Feature, Profile
from qfuzz.program.form import Block, Call, Control, Data, Gate, Inverse, Op, Program, spans
from qfuzz.program.gates import GATES, ID, Y, Z
from qfuzz.program.library import flat
from qfuzz.program.walk import bind, bits_of, bits_written, is_unitary, num_controls, qubits_of, remap
from qfuzz.targets.compiler import Declined, HostInfo
from qfuzz.targets.tket import classical
from qfuzz.targets.tket.boxes import BOXES, controlled
from qfuzz.targets.tket.names import MULTI_CONTROLLED_TYPES, OP_TYPES
from qfuzz.targets.tket.source import CircuitSource, Script, listed

_FIXED_WIDTH = {"ccz": "CnZ", "c3x": "CnX", "c4x": "CnX"}
_OTHER_TYPES = {"ccx": "CnX", "cx": "CnX", "cy": "CnY", "cz": "CnZ", "crx": "CnRx", "cry": "CnRy", "crz": "CnRz"}
_ANY_WIDTH = frozenset({*MULTI_CONTROLLED_TYPES.values(), "NPhasedX", "PhaseGadget"})
_BOX = "box"

PROFILE = Profile(
    "tket",
    frozenset({*OP_TYPES, *_FIXED_WIDTH, *BOXES, "nphasedx"}),
    frozenset(Feature)
    - {Feature.DELAY, Feature.JOINT_MEASURE, Feature.INVERTED_MEASURE, Feature.MOMENTS, Feature.OPAQUE}
    - {Feature.SWITCH, Feature.FOR, Feature.LOOP_VARIABLE, Feature.WHILE, Feature.REPEAT_UNTIL, Feature.BREAK}
    - {Feature.POWER, Feature.FRACTIONAL_POWER},
)


def _multiplexed(*blocks: object) -> Callable[[Gate], list[Gate]]:
    return lambda gate: [Gate("multiplexor", gate.qubits, data=Data(matrices=[flat(block) for block in blocks]))]


# Gates that users' files and other SDKs have, in terms of TKET's.
_STAND_INS: dict[str, Callable[[Gate], list[Gate]]] = {
    "cu": lambda gate: [Gate("u1", gate.qubits[:1], gate.params[3:]), Gate("cu3", gate.qubits, gate.params[:3])],
    "c3sx": lambda gate: [Gate("sx", gate.qubits, modifiers=(Control((1, 1, 1)),))],
    "dcx": lambda gate: [Gate("cx", gate.qubits), Gate("cx", gate.qubits[::-1])],
    "rzx": lambda gate: [Gate("pauli_rotation", gate.qubits, gate.params, data=Data(letters="ZX"))],
    "rccx": _multiplexed(ID, ID, Z, Y),
    "rc3x": _multiplexed(*[ID] * 6, 1j * Z, 1j * Y),
}


@dataclass(frozen=True)
class Rendering:
    """`types` names the operation types of the circuit's own gates."""

    source: str
    types: frozenset[str]
    has_boxes: bool
    has_tables: bool


def render(program: Program, info: HostInfo) -> Rendering:
    script = Script(info)
    circuit = _declare(program, script)
    wires = [f"qubits = {_whole(program.qregs, circuit.qubits)}", f"bits = {_whole(program.cregs, circuit.bits)}"]
    try:
        _add_block(circuit, program.body, "")
    except BadAngle as error:
        raise Declined(str(error)) from error
    symbols = [f"{variable} = sympy.Symbol({name!r})" for name, variable in script.symbols.items()]
    source = "\n".join([*symbols, *script.lines, *circuit.lines, *wires]) + "\n"
    return Rendering(source, frozenset(circuit.types - {_BOX}), _BOX in circuit.types, script.has_tables)


def _declare(program: Program, script: Script) -> CircuitSource:
    qubits: list[str] = []
    circuit = CircuitSource(script, "circuit", qubits, [], is_main=True, lines=["circuit = Circuit()"])
    for registers, sources, kind in ((program.qregs, qubits, "Qubit"), (program.cregs, circuit.bits, "Bit")):
        letter = "q" if kind == "Qubit" else "c"
        for register, wires in spans(registers):
            if register.kind == "loose":  # the nearest that TKET has: indices that form no register
                sources += [f"{kind}('loose_{letter}', {2 * wire + 1})" for wire in wires]
                circuit.lines += [f"circuit.add_{kind.lower()}({sources[wire]})" for wire in wires]
                continue
            if register.name.startswith(("loose_", "scratch_bits", "tk_SCRATCH")):
                raise Declined(f"the register name {register.name!r} is reserved")
            variable = script.variable(f"{letter}reg", register.name)
            circuit.lines.append(f"{variable} = circuit.add_{letter}_register({register.name!r}, {register.size})")
            sources += [f"{variable}[{index}]" for index in range(register.size)]
            if kind == "Bit":
                circuit.registers[wires] = variable
    return circuit


def _whole(registers: tuple[form.Register, ...], sources: Sequence[str]) -> str:
    parts = []
    for register, wires in spans(registers):
        if register.kind == "register":
            parts.append(f"{sources[wires[0]].partition('[')[0]}.to_list()")
        else:
            parts.append(listed("None" if register.is_variable else sources[wire] for wire in wires))
    return " + ".join(parts) or "[]"


def _add_block(circuit: CircuitSource, block: Block | list[Gate], when: str) -> None:
    """`when` holds the keyword arguments of the condition under which the block runs."""
    for op in block:
        _add(circuit, op, when)


def _add(circuit: CircuitSource, op: Op, when: str) -> None:
    match op:
        case Gate():
            _add_gate(circuit, op, when)
        case Call():
            box, scratch = _called(circuit.script, op)
            _add_box(circuit, _modified(circuit.script, box, op), op.qubits, op.bits, scratch, when)
        case form.Measure(qubits, bits, inverted) if not inverted and (len(bits) == 1 or not when):
            for qubit, bit in zip(qubits, bits, strict=True):
                circuit.call("Measure", circuit.qubits[qubit], circuit.bits[bit], when)
        case form.Reset(qubits):
            for qubit in qubits:
                circuit.call("Reset", circuit.qubits[qubit], when)
        case form.Barrier(qubits) if not when:
            circuit.call("add_barrier", circuit.units(qubits))
        case form.Barrier(qubits) if when.startswith("condition_bits"):
            circuit.call("add_conditional_barrier", circuit.units(qubits), when.replace("condition_value", "value"))
        case form.Assign(bits, value, style):
            classical.assign(circuit, bits, value, style, when)
        case form.If() if not when:
            _add_if(circuit, op)
        case form.If() | form.Barrier():
            _add_boxed(circuit, (op,), when)
        case form.Box(body):
            _add_boxed(circuit, body, when)
        case _:
            raise Declined(f"TKET has no such {type(op).__name__}")


def _add_if(circuit: CircuitSource, op: form.If) -> None:
    read, plain = set(bits_in(op.condition)), classical.plain_condition(op.condition)
    boxed = op.style % 4 == 1
    # Each operation reads the condition anew, so none but the last may change it.
    earlier = op.body + op.orelse[: 0 if boxed else -1] if op.orelse else () if boxed else op.body[:-1]
    stable = not read & bits_written(earlier)
    keyword = classical.condition_keyword(circuit, op.condition)
    if keyword and stable and not op.orelse and op.style % 4 == (2 if plain else 0):
        whens = [keyword, ""]
    elif plain and stable and (len(plain[0]) == 1 or not op.orelse):
        whens = [classical.on_bits(circuit, plain[0], value) for value in (plain[1], 1 - plain[1])]
    else:
        flag = classical.store_condition(circuit, op.condition, op.style // 4)
        whens = [classical.on_bits(circuit, (flag,), value) for value in (1, 0)]
    for block, when in zip((op.body, op.orelse), whens, strict=True):
        if block:
            (_add_boxed if boxed else _add_block)(circuit, block, when)


def _native(gate: Gate, script: Script) -> tuple[str, tuple[form.Angle, ...]] | None:
    """The operation type and the angles of a gate that is no box."""
    name, params, width = gate.name, gate.params, len(gate.qubits) - num_controls(gate)
    unusual = gate.style % 4 == 3
    kinds = []
    if name == "iswappow":
        params = params[:1]
    elif name == "iswap" and unusual:
        return "ISWAP", (pi,)
    elif name == "aams" and params[1] == params[2]:
        if script.has("OpType.PhasedXX") and gate.style % 2:
            return "PhasedXX", params[:2]
    elif name == "nphasedx":
        kinds = ["TwinPhasedX"] * (width == 2 and gate.style % 2) + ["NPhasedX"]
    elif name in ("rz", "rzz", "pauli_rotation") and set(gate.data.get("letters", "Z")) == {"Z"} and unusual:
        kinds = ["PhaseGadget"]
    elif name in MULTI_CONTROLLED_TYPES and all(gate.data["values"]) and not unusual:
        kinds = [MULTI_CONTROLLED_TYPES[name]]
    elif name in _OTHER_TYPES and gate.style % 8 == 3:
        kinds = [_OTHER_TYPES[name]]
    kinds += [table[name] for table in (OP_TYPES, _FIXED_WIDTH) if name in table]
    return next(((kind, params) for kind in kinds if script.has(f"OpType.{kind}")), None)


def _stand_in(gate: Gate) -> list[Gate] | None:
    if gate.name == "iswappow" and gate.params[1] != 0:
        theta, shift = gate.params
        return [replace(gate, params=(theta, 0.0)), Gate("gphase", (), (arith("*", shift, theta),))]
    return _STAND_INS[gate.name](gate) if gate.name in _STAND_INS else None


def _add_gate(circuit: CircuitSource, gate: Gate, when: str) -> None:
    script = circuit.script
    if not gate.modifiers and (members := _stand_in(gate)):
        return _add_block(circuit, members, when)
    native = None if gate.modifiers else _native(gate, script)
    if native is None:
        return _add_box(circuit, _modified(script, _as_op(script, gate), gate), gate.qubits, (), 0, when)
    kind, angles = native[0], [script.angle(param) for param in native[1]]
    if gate.tags and circuit.is_main and not when:  # the members of a group must have one signature
        when = f"opgroup={f'{gate.tags[0]}_{len(gate.qubits)}'!r}"
    if kind == "Phase" and not when and gate.style % 2 == 0:
        return circuit.call("add_phase", *angles)
    circuit.types.add(kind)
    if script.has(f"Circuit.{kind}") and kind not in _ANY_WIDTH and (gate.style % 4 != 2 or kind == "Phase"):
        return circuit.call(kind, *angles, *(circuit.qubits[qubit] for qubit in gate.qubits), when)
    return circuit.call(
        "add_gate", f"OpType.{kind}", listed(angles) if angles else "", circuit.units(gate.qubits), when
    )


def _as_op(script: Script, gate: Gate) -> str:
    """The source of an `Op` for the gate without its modifiers."""
    width = len(gate.qubits) - num_controls(gate)
    bare = replace(gate, qubits=tuple(range(width)), modifiers=(), tags=())
    native = _native(bare, script)
    if _stand_in(bare) or (native and native[0] in _ANY_WIDTH):
        return f"CircBox({_subcircuit(script, (bare,), width, 0)[0]})"
    if native:
        angles = [script.angle(param) for param in native[1]]
        return f"Op.create(OpType.{native[0]}{', ' + listed(angles) if angles else ''})"
    if gate.name not in BOXES:
        raise Declined(f"TKET has no {'gate' if gate.name in GATES else 'box for'} {gate.name}")
    return BOXES[gate.name](bare, script)


def _modified(script: Script, op: str, gate: Gate | Call) -> str:
    for modifier in reversed(gate.modifiers):
        if isinstance(modifier, Control):
            op = controlled(op, modifier.values)
        elif isinstance(modifier, Inverse):
            op = f"{op}.dagger"
        else:
            raise Declined("TKET has no powers of gates")
    return op


def _subcircuit(script: Script, block: Block, width: int, num_bits: int, title: str = "") -> tuple[str, int]:
    """Writes a circuit for the block, and gives its variable and the number of scratch bits that it adds."""
    numbered = not num_bits and is_unitary(block)
    qubits = [str(index) if numbered else f"Qubit({index})" for index in range(width)]
    circuit = CircuitSource(script, script.variable("inner"), qubits, [f"Bit({index})" for index in range(num_bits)])
    _add_block(circuit, block, "")
    arguments = [
        str(width),
        *([str(len(circuit.bits))] if circuit.bits else []),
        *([f"name={title!r}"] if title else []),
    ]
    script.add([f"{circuit.name} = Circuit({', '.join(arguments)})", *circuit.lines])
    return circuit.name, len(circuit.bits) - num_bits


def _called(script: Script, call: Call) -> tuple[str, int]:
    """A `CustomGate` keeps its parameters; a `CircBox` gets their values."""
    definition = call.definition
    if definition.opaque:
        raise Declined("TKET has no opaque gates")
    custom = call.style % 2 != bool(definition.params) and not definition.num_bits and is_unitary(definition.body)
    key = id(definition), None if custom else call.params
    if key not in script.shared:
        body = (
            definition.body if custom else bind(definition.body, dict(zip(definition.params, call.params, strict=True)))
        )
        title = "" if custom else definition.name
        inner, scratch = _subcircuit(script, body, definition.num_qubits, definition.num_bits, title)
        variable = script.variable("gate" if custom else "box")
        if custom:
            symbols = listed(map(script.symbol, definition.params))
            script.add([f"{variable} = CustomGateDef.define({definition.name!r}, {inner}, {symbols})"])
        else:
            script.add([f"{variable} = CircBox({inner})"])
        script.shared[key] = variable, scratch
    variable, scratch = script.shared[key]
    return f"CustomGate({variable}, {listed(map(script.angle, call.params))})" if custom else variable, scratch


def _add_boxed(circuit: CircuitSource, block: Block, when: str) -> None:
    qubits, bits = sorted(qubits_of(block)), sorted(bits_of(block))
    if not qubits:
        if not circuit.qubits:
            raise Declined("a box needs a qubit")
        qubits = [0]
    body = remap(block, {old: new for new, old in enumerate(qubits)}, {old: new for new, old in enumerate(bits)})
    inner, scratch = _subcircuit(circuit.script, body, len(qubits), len(bits))
    _add_box(circuit, f"CircBox({inner})", qubits, bits, scratch, when)


def _add_box(
    circuit: CircuitSource, box: str, qubits: Sequence[int], bits: Sequence[int], scratch: int, when: str
) -> None:
    circuit.types.add(_BOX)
    circuit.call(
        "add_gate", box, circuit.units(qubits, [*bits, *(circuit.scratch_bit() for _ in range(scratch))]), when
    )
