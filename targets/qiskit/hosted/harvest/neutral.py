"""A user's Qiskit circuit as a whole neutral program, with its registers, custom gates and symbols.

An operation that the program form would hand back to Qiskit as something else becomes a call whose definition is its
meaning, and says how to make the operation itself, or else that it is a stand-in. See `program.native`.
"""

from __future__ import annotations

import inspect
import itertools
import json
import math
import re
from collections.abc import Sequence
from typing import Any

from qiskit import circuit as sdk
from qiskit.circuit import library
from qiskit.circuit.classical import types
from qiskit.quantum_info import Clifford, SparsePauliOp

from qfuzz.targets.host.adapter import Unreadable
from qfuzz.targets.host.wire import angle_from_text, complex_run, library_object, node
from qfuzz.targets.qiskit.hosted import readback
from qfuzz.targets.qiskit.hosted.constructors import NoConstructor, construct, constructor_of, with_label

_STANDARD = library.get_standard_gate_name_mapping()
# The styles in which Qiskit's renderer writes these; the last also picks the plainest spelling of the base operation.
_WITH_PARAMETERS, _AS_INSTRUCTION, _ANNOTATED = 1, 3, 140
_OWN_FORM = (library.UnitaryGate, library.PermutationGate, library.QFTGate, library.MCXGate, library.C4XGate)


class Senseless(ValueError):
    """The circuit means nothing, so no compiler owes it an answer."""


def program_of(circuit: Any) -> dict[str, Any]:
    """The JSON of `program.codec`, without bindings. Raises `Unreadable` or `Senseless`."""
    if circuit.num_input_vars:
        raise Unreadable("an input variable")
    reader = _KeepingReader(circuit.num_clbits, {})
    body = reader.block(circuit, _numbered(circuit.qubits), _numbered(circuit.clbits), is_whole=True)
    taken: set[str] = set()
    qregs = _registers(circuit.qregs, circuit.qubits, "q", taken)
    cregs = _registers(circuit.cregs, circuit.clbits, "c", taken)
    for variable, bits in reader.variables.items():
        kind = "bool" if variable.type.kind is types.Bool else "uint"
        cregs.append(node("register", name=_fresh(variable.name, taken), size=len(bits), kind=kind))
    return node("program", qregs=qregs, cregs=cregs, body=body)


def _numbered(wires: Sequence[Any]) -> dict[Any, int]:
    return {wire: index for index, wire in enumerate(wires)}


def _plain(name: str) -> str:
    return re.sub(r"\W", "_", name)[:64] or "_"


def _fresh(name: str, taken: set[str]) -> str:
    name = _plain(name)
    while name in taken:
        name += "_"
    taken.add(name)
    return name


def _registers(registers: Sequence[Any], wires: Sequence[Any], stem: str, taken: set[str]) -> list[Any]:
    """Wires that no register holds as one run become loose."""
    places = _numbered(wires)
    owners: list[Any] = [None] * len(wires)
    for register in filter(len, registers):
        run = slice(places[register[0]], places[register[0]] + len(register))
        if list(wires[run]) == list(register) and not any(owners[run]):
            owners[run] = [register.name] * len(register)
    return [
        node("register", name=_fresh(name or stem, taken), size=len(list(run)), kind="register" if name else "loose")
        for name, run in itertools.groupby(owners)
    ]


def _is_standard(op: Any) -> bool:
    standard = _STANDARD.get(getattr(op, "name", ""))
    return isinstance(op, sdk.Gate) and standard is not None and op.base_class is standard.base_class


def _controls_its_base(op: Any) -> bool:
    """A controlled CU has U for its base gate, with a fourth angle that U ignores."""
    base = op.base_gate
    is_cu = isinstance(base, library.UGate) and len(op.params) == 4
    return op.num_ctrl_qubits + base.num_qubits == op.num_qubits and not is_cu


def _has_amplitudes(op: Any) -> bool:
    """Rather than a label or a basis state's number."""
    return type(op) in (library.StatePreparation, library.Initialize) and len(op.params) == 1 << op.num_qubits


def _control(op: Any) -> Any:
    return node("control", values=[op.ctrl_state >> place & 1 for place in range(op.num_ctrl_qubits)])


class _Reader(readback._Reader):
    """Reads meanings alone, and keeps parameters unbound. `symbols` gives each parameter its own name."""

    def __init__(self, num_bits: int, symbols: dict[Any, str]) -> None:
        super().__init__(num_bits)
        self.symbols = symbols

    def symbol(self, parameter: Any) -> str:
        if parameter not in self.symbols:
            taken = set(self.symbols.values())
            is_element = re.fullmatch(r"\w{1,64}\[[0-9]{1,6}\]", parameter.name) and parameter.name not in taken
            self.symbols[parameter] = parameter.name if is_element else _fresh(parameter.name, taken)
        return self.symbols[parameter]

    def angle(self, value: Any) -> Any:
        if isinstance(value, sdk.Parameter):
            return node("symbol", name=self.symbol(value))
        if not getattr(value, "parameters", None):
            number = complex(value)
            if number.imag or not math.isfinite(number.real):
                raise Senseless(f"the angle {value} is not a finite real number")
            return number.real
        # A parameter's name need not be an identifier, so the text that is parsed holds stand-ins.
        ordered = sorted(value.parameters, key=lambda parameter: parameter.name)
        originals = {f"stand_in_{index}_": parameter for index, parameter in enumerate(ordered)}
        text = str(value.subs({parameter: sdk.Parameter(name) for name, parameter in originals.items()}))

        def restore(angle: Any) -> Any:
            if isinstance(angle, float):
                return angle
            if angle["is"] == "arith":
                return {**angle, "args": [restore(arg) for arg in angle["args"]]}
            if angle["name"] not in originals:
                raise Unreadable(f"the angle {value}")
            return self.angle(originals[angle["name"]])

        return restore(angle_from_text(text))

    def block(self, circuit: Any, qubits: dict[Any, int], bits: dict[Any, int], is_whole: bool = False) -> list[Any]:
        unused = set(qubits.values()) if is_whole else set()
        body: list[Any] = [["gphase", [], [self.angle(circuit.global_phase)]]] if circuit.global_phase != 0 else []
        for item in circuit.data:
            op, operands = item.operation, [qubits[qubit] for qubit in item.qubits]
            # On qubits that were used before, a preparation can only mean the circuit that Qiskit makes for it.
            if (
                type(op) is library.StatePreparation
                and not op._inverse
                and _has_amplitudes(op)
                and unused.issuperset(operands)
            ):
                ops = [library_object(op.name, operands[::-1], amplitudes=complex_run(op.params))]
            else:
                ops = self.operation(op, operands, [bits[bit] for bit in item.clbits], bits)
            unused.difference_update(operands)
            if not isinstance(op, sdk.ControlFlowOp) and getattr(op, "condition", None):
                ops = [node("if", condition=self.condition(op.condition, bits), body=ops)]
            body += ops
        return body

    def gate(self, op: Any, qubits: list[int]) -> list[Any] | None:
        if _is_standard(op):
            params = [self.angle(param) for param in op.params]
            return [node("gate", name=readback._RENAMED.get(op.name, op.name), qubits=qubits, params=params)]
        if isinstance(op, library.PauliEvolutionGate):
            return self.evolution(op, qubits)
        if type(op) is library.QFTGate:
            return [library_object("qft", qubits[::-1])]
        if type(op) is library.Initialize and _has_amplitudes(op):
            return [library_object("initialize", qubits[::-1], amplitudes=complex_run(op.params))]
        if isinstance(op, sdk.AnnotatedOperation) and (modified := self.annotated(op, qubits)):
            return modified
        # Binding a controlled gate leaves the definition of its base gate unbound, so only a standard one will do.
        if isinstance(op, sdk.ControlledGate) and type(op) is not library.MCXGate and _is_standard(op.base_gate):
            base = op.base_gate
            if _controls_its_base(op) and len(op.params) == len(base.params):
                return self.modified(base, [_control(op)], qubits)
        if getattr(op, "is_parameterized", bool)():
            return None
        return super().gate(op, qubits)

    def evolution(self, op: Any, qubits: list[int]) -> list[Any] | None:
        """Where the terms do not commute, the gate stands for its product formula, which is its definition."""
        if not (readback._is_exact(op) and isinstance(op.operator, SparsePauliOp)):
            return None
        terms = [[label[::-1], complex(weight).real] for label, weight in op.operator.to_list()]
        return [library_object("pauli_evolution", qubits, [self.angle(op.time)], terms=terms)]

    def annotated(self, op: Any, qubits: list[int]) -> list[Any] | None:
        modifiers = []
        for modifier in reversed(op.modifiers):
            if isinstance(modifier, sdk.ControlModifier):
                modifiers.append(_control(modifier))
            elif isinstance(modifier, sdk.InverseModifier):
                modifiers.append(node("inverse"))
            elif modifier.power == int(modifier.power):
                modifiers.append(node("power", exponent=float(modifier.power)))
            else:
                return None  # the branch is Qiskit's to choose
        return self.modified(op.base_op, modifiers, qubits)

    def modified(self, base: Any, modifiers: list[Any], qubits: list[int]) -> list[Any] | None:
        match self.operation(base, qubits[len(qubits) - base.num_qubits :], [], {}):
            case [{"is": "gate" | "call"} as inner]:
                operands = qubits[: len(qubits) - base.num_qubits] + inner["qubits"]
                return [{**inner, "qubits": operands, "modifiers": modifiers + inner.get("modifiers", [])}]
        return None

    def control_flow(self, op: Any, qubits: list[Any], bits: list[int], scope: dict[Any, int]) -> list[Any]:
        if isinstance(op, sdk.ForLoopOp) and isinstance(op.params[1], sdk.Parameter):
            values, variable, block = op.params
            body = self.inner(block, qubits, bits, scope)
            return [node("for", values=[int(value) for value in values], body=body, variable=self.symbol(variable))]
        return super().control_flow(op, qubits, bits, scope)


class _KeepingReader(_Reader):
    """Also keeps what each operation is."""

    def operation(self, op: Any, qubits: list[Any], bits: list[int], scope: dict[Any, int]) -> list[Any]:
        if isinstance(op, (sdk.ControlFlowOp, sdk.BreakLoopOp, sdk.ContinueLoopOp, sdk.Store)):
            is_timed = op.name == "box" and (op.duration is not None or getattr(op, "annotations", None))
            mark = self.called("box", [], qubits[:1], [], _stand_in("a_timed_or_annotated_box")) * bool(is_timed)
            return mark + super().operation(op, qubits, bits, scope)
        return (
            self.in_own_form(op, qubits, bits) or self.constructed(op, qubits, bits) or self.imitated(op, qubits, bits)
        )

    def in_own_form(self, op: Any, qubits: list[int], bits: list[int]) -> list[Any] | None:
        """Where the program form has the very operation."""
        kind, label = getattr(op, "base_class", type(op)), getattr(op, "label", None)
        is_fixed_delay = kind is sdk.Delay and isinstance(op.duration, (int, float))
        if kind in (sdk.Measure, sdk.Reset, sdk.Barrier) or is_fixed_delay:
            return super().operation(op, qubits, bits, {})
        if isinstance(op, sdk.AnnotatedOperation):
            return self.annotated(op, qubits)
        if kind in (sdk.Gate, sdk.Instruction):
            return self.custom(op, qubits, bits)
        if kind is Clifford:
            circuit = op.to_circuit()
            gates = [[item.name, [circuit.find_bit(qubit).index for qubit in item.qubits]] for item in circuit.data]
            return [library_object("clifford", qubits, gates=gates)]
        if partial := _partial_object(op, qubits):
            return [partial]
        if kind is sdk.ControlledGate:
            return self.controlled(op, qubits)
        is_state = kind is library.Initialize and _has_amplitudes(op)
        return self.gate(op, qubits) if not label and (_is_standard(op) or kind in _OWN_FORM or is_state) else None

    def controlled(self, op: Any, qubits: list[int]) -> list[Any] | None:
        """Binding a controlled gate leaves the definition of its base gate unbound, and that cannot be written."""
        base = op.base_gate
        if not _controls_its_base(op):
            return None
        if not _is_standard(base):
            free = {item for param in op.params for item in getattr(param, "parameters", ())}
            if not free.issuperset(getattr(readback._definition(base), "parameters", ())):
                return None
        return self.modified(base, [_control(op)], qubits)

    def annotated(self, op: Any, qubits: list[int]) -> list[Any] | None:
        """A style holds for all of an operation's modifiers, so the base must have none, and need no style itself."""
        match super().annotated(op, qubits):
            case [inner] if len(inner["modifiers"]) == len(op.modifiers) and inner.get("style") != _AS_INSTRUCTION:
                return [{**inner, "style": _ANNOTATED}]
        return None

    def custom(self, op: Any, qubits: list[int], bits: list[int]) -> list[Any] | None:
        circuit = readback._definition(op)
        if circuit is None or circuit.num_qubits != len(qubits) or circuit.num_vars or not qubits:
            return None
        reader = _KeepingReader(len(bits), self.symbols)
        body = reader.block(circuit, _numbered(circuit.qubits), _numbered(circuit.clbits))
        if reader.variables or any(isinstance(item.operation, sdk.ControlFlowOp) for item in circuit.data):
            return None
        (call,) = self.called(_plain(op.name), body, qubits, bits, None, circuit.parameters)
        if op.label and re.fullmatch(r"\w{1,80}", op.label):
            call["tags"] = [op.label]
        if not isinstance(op, sdk.Gate):
            call["style"] = _AS_INSTRUCTION
        elif op.params and not circuit.parameters and not op.is_parameterized() and not op.label:
            call["definition"]["params"] = [f"unused{index}" for index in range(len(op.params))]
            call.update(params=[self.angle(param) for param in op.params], style=_WITH_PARAMETERS)
        return [call]

    def constructed(self, op: Any, qubits: list[int], bits: list[int]) -> list[Any] | None:
        """The operation is made again from its description, which counts only if it then means the same."""
        angles: list[Any] = []
        try:
            native = constructor_of(op, angles)
        except NoConstructor:
            return None
        formal = [sdk.Parameter(f"angle{index}") for index in range(len(angles))]
        same = construct(native, angles)
        if (label := getattr(op, "label", None)) != getattr(same, "label", None) and type(op) is not library.PauliGate:
            if "label" not in inspect.signature(type(op).__init__).parameters or not (label or "").isprintable():
                return None
            if label and not label.startswith("exp(-it "):  # that one is Qiskit's, and was written for other terms
                native = with_label(native, label)
        meaning = _meaning(op, len(qubits), len(bits))
        if same.num_qubits != len(qubits) or _meaning(same, len(qubits), len(bits)) != meaning:
            return None
        body = _meaning(construct(native, formal), len(qubits), len(bits)) if angles else meaning
        name, params = native["items"]["kind"], [parameter.name for parameter in formal]
        sizes = {"num_qubits": len(qubits), "num_bits": len(bits)}
        definition = node("definition", name=name, body=body, params=params, native=native, **sizes)
        return [node("call", definition=definition, qubits=qubits, bits=bits, params=list(map(self.angle, angles)))]

    def imitated(self, op: Any, qubits: list[int], bits: list[int]) -> list[Any]:
        """It gets a name of its own, since Qiskit knows many operations by their names alone."""
        reader = _Reader(len(bits), self.symbols)
        body = reader.operation(op, list(range(len(qubits))), list(range(len(bits))), {})
        native = _stand_in(getattr(op, "base_class", type(op)).__name__)
        if reader.variables or any(isinstance(item, dict) and "body" in item for item in body):
            return self.called(op.name, [], qubits[:1], [], native) + super().operation(op, qubits, bits, {})
        used = [parameter for parameter, name in self.symbols.items() if json.dumps(name) in json.dumps(body)]
        return self.called(_plain(op.name), body, qubits, bits, native, used)

    def called(
        self, name: str, body: list[Any], qubits: list[int], bits: list[int], native: Any, used: Sequence[Any] = ()
    ) -> list[Any]:
        """A call of `body`, which is on wires of its own and holds the `used` parameters."""
        names = [self.symbol(parameter) for parameter in used]
        taken: set[str] = set()
        formal = [_fresh(name, taken) for name in names]
        body = _renamed(body, dict(zip(names, formal)))
        definition = node("definition", name=name, num_qubits=len(qubits), num_bits=len(bits), body=body, params=formal)
        if native:
            definition.update(name=f"{_plain(name)}_stand_in", native=native)
        params = [node("symbol", name=name) for name in names]
        return [node("call", definition=definition, qubits=qubits, bits=bits, params=params)]


def _stand_in(name: str) -> Any:
    return node("data", items={"stands_for": _plain(name)})


def _meaning(op: Any, width: int, num_bits: int) -> list[Any]:
    return _Reader(num_bits, {}).operation(op, list(range(width)), list(range(num_bits)), {})


def _partial_object(op: Any, qubits: list[int]) -> Any:
    """These are defined only where some qubits are in |0>, which their definitions do not show."""
    kind = type(op).__name__ if type(op) is getattr(library, type(op).__name__, None) else ""
    if kind == "HalfAdderGate":
        return library_object("half_adder", qubits)
    if kind == "MultiplierGate" and op.num_result_qubits == 2 * op.num_state_qubits:
        return library_object("multiplier", qubits)
    if kind == "IntegerComparatorGate":
        return library_object("comparator", qubits, value=math.ceil(op.value), geq=bool(op.geq))
    if kind == "UniformSuperpositionGate":
        return library_object("uniform_superposition", qubits[::-1], count=int(op.params[0]))
    return None


def _renamed(tree: Any, names: dict[str, str]) -> Any:
    if not names or not isinstance(tree, (list, dict)):
        return tree
    if isinstance(tree, list):
        return [_renamed(item, names) for item in tree]
    if tree.get("is") == "symbol":
        return node("symbol", name=names.get(tree["name"], tree["name"]))
    return tree if tree.get("is") == "definition" else {key: _renamed(item, names) for key, item in tree.items()}
