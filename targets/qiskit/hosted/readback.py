"""Reading a Qiskit circuit into the neutral form."""

from __future__ import annotations

import copy
import pickle
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import qiskit
from qiskit import circuit as sdk
from qiskit import synthesis
from qiskit.circuit import library
from qiskit.circuit.classical import expr, types
from qiskit.quantum_info import Clifford, Operator, SparsePauliOp

from qfuzz.targets.host.adapter import Unreadable
from qfuzz.targets.host.wire import library_object, matrix_gate, node
from qfuzz.targets.qiskit.hosted.building import with_formulas
from qfuzz.targets.qiskit.hosted.constructors import NoConstructor, constructor_of, dense_term
from qfuzz.targets.qiskit.hosted.simulation import bind

MATRIX_WIDTH = 8
_RENAMED = {"global_phase": "gphase", "mcx": "c3x", "rcccx": "rc3x"}
_GATES_HAVE_CONDITIONS = qiskit.__version__.startswith("1.")
_PAULI_ROTATION = getattr(library, "PauliProductRotationGate", None)
# Without a matrix of its own, the gate means what its definition says, also to a reproducer.
_EVOLUTION_HAS_MATRIX = "to_matrix" in vars(library.PauliEvolutionGate)
_MEANINGS: dict[bytes, Any] = {}
_OPERATORS = {
    "BIT_NOT": "~",
    "LOGIC_NOT": "not",
    "BIT_AND": "&",
    "BIT_OR": "|",
    "BIT_XOR": "^",
    "LOGIC_AND": "and",
    "LOGIC_OR": "or",
    "EQUAL": "==",
    "NOT_EQUAL": "!=",
    "LESS": "<",
    "LESS_EQUAL": "<=",
    "GREATER": ">",
    "GREATER_EQUAL": ">=",
    "SHIFT_LEFT": "<<",
    "SHIFT_RIGHT": ">>",
    "ADD": "+",
    "SUB": "-",
    "MUL": "*",
}


def read(circuit: Any, wires: Sequence[Any], bits: Sequence[Any]) -> tuple[list[Any], int]:
    reader = _Reader(len(bits))
    places = {bit: index for index, bit in enumerate(bits) if bit is not None}
    for bit in circuit.clbits:
        if bit not in places:
            places[bit] = reader.new_bits(1)[0]
    return reader.block(circuit, {wire: index for index, wire in enumerate(wires)}, places), reader.num_bits


def _logic(op: str, args: Sequence[Any], width: int = 1) -> Any:
    return node("logic", op=op, args=list(args), width=width)


def _width(kind: Any) -> int:
    if kind.kind not in (types.Bool, types.Uint):
        raise Unreadable(f"a classical value of type {kind}")
    return kind.width if kind.kind is types.Uint else 1


def _angles(params: Sequence[Any]) -> list[float]:
    try:
        return [float(param) for param in params]
    except (TypeError, RuntimeError) as error:
        raise Unreadable(f"the angles {params}") from error


def _definition(operation: Any) -> Any:
    """Asking an operation for its definition stores it there, which would change what the compiler is given."""
    if getattr(operation, "_definition", None) is None and getattr(operation, "mutable", False):
        try:
            return _remembered(operation, lambda: copy.copy(operation).definition)
        except TypeError as error:  # the step that broke it is held to that by `lost_definitions`
            raise Unreadable(f"Qiskit cannot define its own {operation.name}") from error
    return getattr(operation, "definition", None)


def _remembered(operation: Any, compute: Callable[[], Any]) -> Any:
    """The same operation comes back from many compilations, and Qiskit is slow to say what it means."""
    try:
        key = pickle.dumps(operation)
    except Exception:  # whatever keeps Qiskit from pickling it, it can still be read
        return compute()
    if key not in _MEANINGS:
        if len(_MEANINGS) > 200:
            _MEANINGS.clear()
        _MEANINGS[key] = compute()
    return _MEANINGS[key]


def _is_exact(evolution: Any) -> bool:
    """Whether the terms commute, and the synthesis is one of Qiskit's product formulas. Raises `Unreadable`."""
    formula = evolution.synthesis
    if isinstance(formula, synthesis.QDrift):
        raise Unreadable("an evolution gate whose synthesis, QDrift, is random")
    if type(formula) not in (synthesis.LieTrotter, synthesis.SuzukiTrotter) or formula._atomic_evolution is not None:
        return False
    parts = evolution.operator if isinstance(evolution.operator, list) else [evolution.operator]
    rows = np.array([row for part in parts for row in _axes(part)]).reshape(-1, evolution.num_qubits)
    acts = rows != "I"
    crossings = [((row != rows) & (row != "I") & acts).sum(axis=1) for row in rows]
    if all(isinstance(part, SparsePauliOp) or _has_only_paulis(part) for part in parts):
        return not any((counts % 2).any() for counts in crossings)
    return not any(counts.any() for counts in crossings)


def _has_only_paulis(observable: Any) -> bool:
    return all(set(dense_term(term)[0]) <= set("IXYZ") for term in observable)


def _axes(operator: Any) -> list[list[str]]:
    """For each term and qubit, its Pauli letter or the axis of its projector."""
    if isinstance(operator, SparsePauliOp):
        return [list(label) for label in operator.paulis.to_labels()]
    return [list(dense_term(term)[0].translate(str.maketrans("+-rl01", "XXYYZZ"))) for term in operator]


def _holds_formula(op: Any) -> bool:
    if isinstance(op, library.PauliEvolutionGate):
        return not _is_exact(op)
    if isinstance(op, sdk.AnnotatedOperation):
        return _holds_formula(op.base_op)
    is_custom = type(op) in (sdk.Gate, sdk.Instruction) and op.definition is not None
    return is_custom and any(_holds_formula(item.operation) for item in op.definition.data)


def _annotated_matrix(op: Any) -> Any:
    return Operator(with_formulas(op) if _holds_formula(op) else op).data


class _Reader:
    """`qubits` and `bits` map the wires of the circuit being read to their numbers in the whole."""

    def __init__(self, num_bits: int) -> None:
        self.num_bits = num_bits
        self.variables: dict[Any, list[int]] = {}
        self.before_break: list[Any] = []

    def new_bits(self, count: int) -> list[int]:
        self.num_bits += count
        return list(range(self.num_bits - count, self.num_bits))

    def block(self, circuit: Any, qubits: dict[Any, int], bits: dict[Any, int]) -> list[Any]:
        phase = circuit.global_phase
        body: list[Any] = [["gphase", [], _angles([phase])]] if phase != 0 else []
        for instruction in circuit.data[:]:  # a slice is far quicker to go through
            if instruction.is_standard_gate():
                name, params = instruction.name, instruction.params
                gate = [_RENAMED.get(name, name), [qubits[qubit] for qubit in instruction.qubits]]
                if params:
                    gate.append(_angles(params))
                ops: list[Any] = [gate]
            else:
                operands = [qubits.get(qubit) for qubit in instruction.qubits]
                ops = self.operation(instruction.operation, operands, [bits[bit] for bit in instruction.clbits], bits)
            if _GATES_HAVE_CONDITIONS and not instruction.is_control_flow() and instruction.condition:
                ops = [node("if", condition=self.condition(instruction.condition, bits), body=ops)]
            body += ops
        return body

    def inner(self, circuit: Any, qubits: list[Any], bits: list[int], outer: dict[Any, int]) -> list[Any]:
        return self.block(circuit, dict(zip(circuit.qubits, qubits)), {**outer, **dict(zip(circuit.clbits, bits))})

    def operation(self, op: Any, qubits: list[Any], bits: list[int], scope: dict[Any, int]) -> list[Any]:
        """A qubit is None where nothing but barriers and delays acts on it."""
        if isinstance(op, sdk.Measure):
            return [node("measure", qubits=qubits, bits=bits)]
        if isinstance(op, sdk.Reset):
            return [node("reset", qubits=qubits)]
        if isinstance(op, (sdk.Barrier, sdk.Delay)):
            used = [qubit for qubit in qubits if qubit is not None]
            if used and isinstance(op, sdk.Delay) and isinstance(op.duration, (int, float)):
                return [node("delay", qubits=used, duration=float(op.duration), unit=op.unit)]
            return [node("barrier", qubits=used)] if used else []
        if isinstance(op, sdk.ControlFlowOp):
            return self.control_flow(op, qubits, bits, scope)
        if isinstance(op, sdk.BreakLoopOp):
            return [*self.before_break, node("break")]
        if isinstance(op, sdk.ContinueLoopOp):
            return [node("continue")]
        if isinstance(op, sdk.Store):
            return [node("assign", bits=self.location(op.lvalue, scope), value=self.value(op.rvalue, scope))]
        return self.gate(op, qubits) or self.defined(op, qubits, bits)

    def gate(self, op: Any, qubits: list[int]) -> list[Any] | None:
        """Operations whose meaning does not rest on a definition."""
        if isinstance(op, library.PermutationGate):
            return [library_object("permutation", qubits, pattern=[int(source) for source in op.pattern])]
        if isinstance(op, library.LinearFunction) and len(qubits) <= MATRIX_WIDTH:
            return [library_object("linear_function", qubits, rows=op.linear.astype(int).tolist())]
        if type(op) in (library.MCXGate, library.C3XGate, library.C4XGate):
            return [library_object("mcx", qubits, values=[op.ctrl_state >> k & 1 for k in range(len(qubits) - 1)])]
        if isinstance(op, library.PauliEvolutionGate):
            return self.evolution(op, qubits)
        if type(op) is _PAULI_ROTATION and hasattr(op, "_pauli_z"):
            letters = "".join(["IZXY"[z + 2 * x] for z, x in zip(op._pauli_z.tolist(), op._pauli_x.tolist())])
            return [library_object("pauli_rotation", qubits, _angles(op.params), letters=letters)]
        if isinstance(op, Clifford):
            return self.inner(op.to_circuit(), qubits, [], {}) or [["id", qubits[:1]]]
        if isinstance(op, sdk.AnnotatedOperation):
            if len(qubits) > MATRIX_WIDTH:
                raise Unreadable("a wide annotated operation")
            return [matrix_gate(_remembered(op, lambda: _annotated_matrix(copy.deepcopy(op))), qubits[::-1])]
        if hasattr(op, "__array__") and (len(qubits) <= MATRIX_WIDTH or isinstance(op, library.UnitaryGate)):
            return [matrix_gate(op.to_matrix(), qubits[::-1])]
        return None

    def evolution(self, op: Any, qubits: list[int]) -> list[Any] | None:
        """Unless its synthesis is exact, the gate means its definition, and says how it was made."""
        if _is_exact(op):
            if not (_EVOLUTION_HAS_MATRIX and isinstance(op.operator, SparsePauliOp)):
                return None
            terms = [[label[::-1], complex(weight).real] for label, weight in op.operator.to_list()]
            return [library_object("pauli_evolution", qubits, _angles([op.time]), terms=terms)]
        try:
            native = constructor_of(op, [])
        except NoConstructor:
            return None
        body = self.defined(op, list(range(len(qubits))), [])
        definition = node("definition", name=type(op).__name__, num_qubits=len(qubits), body=body, native=native)
        return [node("call", definition=definition, qubits=qubits)]

    def defined(self, op: Any, qubits: list[int], bits: list[int]) -> list[Any]:
        definition = _definition(op)
        if definition is None:
            raise Unreadable(f"the opaque operation {op.name!r}")
        if definition.num_qubits > len(qubits):
            raise Unreadable(f"the definition of {op.name!r}, which is wider than the operation")
        return self.inner(definition, qubits, bits, {})

    def control_flow(self, op: Any, qubits: list[Any], bits: list[int], scope: dict[Any, int]) -> list[Any]:
        def body(block: Any, before_break: list[Any] | None = None) -> list[Any]:
            outer = self.before_break
            self.before_break = outer if before_break is None else before_break
            ops = self.inner(block, qubits, bits, scope)
            self.before_break = outer
            return ops

        if isinstance(op, sdk.IfElseOp):
            branches = dict(zip(("body", "orelse"), map(body, op.blocks)))
            return [node("if", condition=self.condition(op.condition, scope), **branches)]
        if isinstance(op, sdk.WhileLoopOp):
            return [node("while", condition=self.condition(op.condition, scope), body=body(op.blocks[0], []))]
        if isinstance(op, sdk.SwitchCaseOp):
            cases, default = [], []
            for labels, block in op.cases_specifier():
                if sdk.CASE_DEFAULT in labels:
                    default = body(block)
                elif not all(isinstance(label, int) for label in labels):
                    raise Unreadable("a switch whose default case was copied into an unknown label")
                else:
                    cases.append([[int(label) for label in labels], body(block)])
            return [node("switch", subject=self.value(expr.lift(op.target), scope), cases=cases, default=default)]
        if not isinstance(op, sdk.ForLoopOp):
            return [node("box", body=body(op.blocks[0]))]
        values, variable, block = op.params
        if isinstance(variable, expr.Var):
            raise Unreadable("a loop over a classical variable")
        if variable is None or variable not in block.parameters:
            return [node("for", values=[int(value) for value in values], body=body(block, []))]
        # Each round is bound by the SDK and becomes a loop of its own, so a flag has to carry a break onwards.
        flag = self.new_bits(1)
        raise_flag, lower_flag = (node("assign", bits=flag, value=value) for value in (1, 0))
        rounds = [body(bind(block, {variable.name: value}), [raise_flag]) for value in values]
        if not _leaves_early(block):
            return [item for ops in rounds for item in ops]
        unbroken = _logic("not", [node("bits", bits=flag)])
        guarded = [node("if", condition=unbroken, body=[node("for", values=[0], body=ops)]) for ops in rounds]
        return [*guarded, lower_flag]

    def condition(self, condition: Any, scope: dict[Any, int]) -> Any:
        if isinstance(condition, expr.Expr):
            return self.value(condition, scope)
        return _logic("==", [self.value(expr.lift(condition[0]), scope), int(condition[1])])

    def location(self, value: Any, scope: dict[Any, int]) -> list[int]:
        if isinstance(value, expr.Index) and isinstance(value.index, expr.Value):
            return [self.location(value.target, scope)[value.index.value]]
        if not isinstance(value, expr.Var):
            raise Unreadable(f"a store to {value}")
        if isinstance(value.var, sdk.Clbit):
            return [scope[value.var]]
        if isinstance(value.var, sdk.ClassicalRegister):
            return [scope[bit] for bit in value.var]
        if value not in self.variables:
            self.variables[value] = self.new_bits(_width(value.type))
        return self.variables[value]

    def value(self, value: Any, scope: dict[Any, int]) -> Any:
        width = _width(value.type)
        if isinstance(value, expr.Var):
            return node("bits", bits=self.location(value, scope))
        if isinstance(value, expr.Value):
            return int(value.value)
        if isinstance(value, expr.Cast):
            operand = self.value(value.operand, scope)
            return _logic("!=", [operand, 0]) if value.type.kind is types.Bool else _logic("cast", [operand], width)
        if isinstance(value, expr.Index):
            return _logic(">>", [self.value(value.target, scope), self.value(value.index, scope)])
        if value.op.name not in _OPERATORS:
            raise Unreadable(f"the classical operator {value.op.name}")
        operands = [value.operand] if isinstance(value, expr.Unary) else [value.left, value.right]
        return _logic(_OPERATORS[value.op.name], [self.value(operand, scope) for operand in operands], width)


def _leaves_early(block: Any) -> bool:
    return any(
        any(map(_leaves_early, item.operation.blocks))
        if isinstance(item.operation, sdk.ControlFlowOp)
        else isinstance(item.operation, (sdk.BreakLoopOp, sdk.ContinueLoopOp))
        for item in block.data
    )
