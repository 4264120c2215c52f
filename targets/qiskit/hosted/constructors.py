"""Qiskit's operations as the calls that make them, in plain data. `program.native` describes the form."""

from __future__ import annotations

import builtins
import functools
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from qiskit import circuit as sdk
from qiskit import quantum_info, synthesis
from qiskit.circuit import library

from qfuzz.targets.host.wire import complex_run, node

_STANDARD = {
    gate.base_class for gate in library.get_standard_gate_name_mapping().values() if isinstance(gate, sdk.Gate)
}
_LETTERS = dict(zip((1, 2, 3, 5, 6, 7, 9, 10, 11), "ZXY1-l0+r"))  # by the values of `SparseObservable.BitTerm`
Arguments = tuple[Sequence[Any], dict[str, Any]]


class NoConstructor(Exception):
    """Plain data cannot say how to make this object."""


def _fields(*names: str) -> Callable[[Any], Arguments]:
    return lambda op: ([getattr(op, name) for name in names], {})


def _parameters(op: Any) -> Arguments:
    return op.params, {}


def _controlled(op: Any) -> Arguments:
    return [*op.params, op.num_ctrl_qubits], {"ctrl_state": op.ctrl_state}


def _chain(op: Any) -> Arguments:
    options = {name: getattr(op, f"_{name}") for name in ("dirty_ancillas", "relative_phase", "action_only")}
    return [op.num_ctrl_qubits], {"ctrl_state": op.ctrl_state, **options}


def _product_formula(formula: Any) -> Arguments:
    if formula._atomic_evolution is not None:
        raise NoConstructor
    order = {} if getattr(formula, "preserve_order", True) else {"preserve_order": False}
    usual = {"reps": 1, "insert_barriers": False, "cx_structure": "chain", "wrap": False, "preserve_order": True}
    return [], {**{name: value for name, value in formula.settings.items() if usual.get(name) != value}, **order}


def _preparation(op: Any) -> Arguments:
    state = op._params_arg
    options = {"num_qubits": op.num_qubits} if isinstance(state, int) else {}
    if op._inverse:
        return [state if isinstance(state, (int, str)) else op.params, options.get("num_qubits"), True], {}
    return [state if isinstance(state, (int, str)) else op.params], options


def _multiplexor(op: Any) -> Arguments:
    if 2 * len(op.params) != 1 << op.num_qubits:  # it has dropped the controls that make no difference
        raise NoConstructor
    return [op.params, op.up_to_diagonal], {}


def _oracle(op: Any) -> Arguments:
    return [op.boolean_expression.expression, list(op.boolean_expression.args)], {}


def _rotations(*names: str) -> Callable[[Any], Arguments]:
    return lambda op: ([op.num_qubits - 1, *(getattr(op, name) for name in names), op.basis], {})


# The arguments that make an object of each class again. A user's subclass of one is not that class.
_ARGUMENTS: dict[str, Callable[[Any], Arguments]] = {
    "PauliEvolutionGate": lambda op: ([op.operator, op.time], {"synthesis": op.synthesis}),
    "PauliProductMeasurement": lambda op: ([quantum_info.Pauli((op._pauli_z, op._pauli_x, op._pauli_phase))], {}),
    "PauliProductRotationGate": lambda op: ([quantum_info.Pauli((op._pauli_z, op._pauli_x)), *op.params], {}),
    **dict.fromkeys(("PauliGate", "RVGate", "HamiltonianGate", "GraphStateGate", "UnitaryGate"), _parameters),
    **dict.fromkeys(("DiagonalGate", "UCRXGate", "UCRYGate", "UCRZGate"), lambda op: ([op.params], {})),
    **dict.fromkeys(("MCPhaseGate", "MCU1Gate", "MCXGate", "MCXGrayCode", "MCXRecursive"), _controlled),
    **dict.fromkeys(("AndGate", "OrGate"), _fields("num_variable_qubits", "flags")),
    **dict.fromkeys(("ModularAdderGate", "FullAdderGate"), _fields("num_state_qubits")),
    **dict.fromkeys(("PhaseOracleGate", "BitFlipOracleGate"), _oracle),
    "MCXVChain": _chain,
    "MCMTGate": lambda op: ([op.base_gate, op.num_ctrl_qubits, op.num_target_qubits, op.ctrl_state], {}),
    "MSGate": lambda op: ([op.num_qubits, *op.params], {}),
    "UCGate": _multiplexor,
    "UCPauliRotGate": _fields("params", "rot_axes"),
    "Isometry": _fields("iso_data", "num_ancillas_zero", "num_ancillas_dirty", "_epsilon"),
    "StatePreparation": _preparation,
    "Initialize": lambda op: _preparation(op._stateprep),
    "LinearFunction": _fields("linear"),
    "PermutationGate": _fields("pattern"),
    "QFTGate": _fields("num_qubits"),
    "BitwiseXorGate": _fields("num_qubits", "amount"),
    "InnerProductGate": lambda op: ([op.num_qubits // 2], {}),
    "ExactReciprocalGate": lambda op: ([op.num_qubits - 1, op.scaling, op.neg_vals], {}),
    "LinearPauliRotationsGate": _rotations("slope", "offset"),
    "PolynomialPauliRotationsGate": _rotations("coeffs"),
    "QuadraticFormGate": _fields("num_result_qubits", "quadratic", "linear", "offset"),
    "AnnotatedOperation": _fields("base_op", "modifiers"),
    "ControlModifier": _fields("num_ctrl_qubits", "ctrl_state"),
    "InverseModifier": _fields(),
    "PowerModifier": _fields("power"),
    "Pauli": lambda pauli: ([pauli.to_label()], {}),
    "SparsePauliOp": lambda operator: ([operator.paulis.to_labels(), operator.coeffs.real.tolist()], {}),
    "LieTrotter": _product_formula,
    "SuzukiTrotter": _product_formula,
    "MatrixExponential": _fields(),
}


def _named(kind: str) -> Any:
    first, *rest = kind.split(".")
    modules = (library, sdk, quantum_info, synthesis, builtins)
    start = np if first == "np" else next((getattr(one, first) for one in modules if hasattr(one, first)), None)
    return functools.reduce(getattr, rest, start)


def _call(kind: str, args: Sequence[Any], options: dict[str, Any]) -> Any:
    return node("data", items={"kind": kind, "args": list(args), "options": node("data", items=options)})


def constructor_of(value: Any, symbolic: list[Any]) -> Any:
    """Angles that hold parameters are added to `symbolic`, and referred to by place. Raises `NoConstructor`."""
    if isinstance(value, sdk.ParameterExpression):
        if not value.parameters:
            return float(value)
        symbolic.append(value)
        return node("data", items={"parameter": len(symbolic) - 1})
    if isinstance(value, np.generic):
        value = value.item()
    if value is None or isinstance(value, (bool, int, float, str)):
        return value
    if isinstance(value, np.ndarray):
        return _call("np.array", [constructor_of(value.tolist(), symbolic)], {})
    if isinstance(value, (list, tuple)):
        if any(isinstance(item, complex) for item in value):
            return complex_run(value)
        return [constructor_of(item, symbolic) for item in value]
    if type(value) is _named("SparseObservable") and value.num_terms:
        return _call("SparseObservable.from_list", [[_call("tuple", [dense_term(term)], {}) for term in value]], {})
    kind = getattr(value, "base_class", type(value)) if isinstance(value, sdk.Instruction) else type(value)
    if kind in _STANDARD:
        is_open = isinstance(value, sdk.ControlledGate) and value.ctrl_state != 2**value.num_ctrl_qubits - 1
        args, options = value.params, {"ctrl_state": value.ctrl_state} if is_open else {}
    elif kind.__name__ in _ARGUMENTS and kind is _named(kind.__name__):
        try:
            args, options = _ARGUMENTS[kind.__name__](value)
        except AttributeError as error:  # this release keeps its arguments elsewhere
            raise NoConstructor from error
    else:
        raise NoConstructor
    described = [constructor_of(arg, symbolic) for arg in args]
    return _call(kind.__name__, described, {name: constructor_of(item, symbolic) for name, item in options.items()})


def dense_term(term: Any) -> list[Any]:
    letters = dict(zip(map(int, term.indices), map(_LETTERS.__getitem__, map(int, term.bit_terms))))
    return ["".join(letters.get(qubit, "I") for qubit in reversed(range(term.num_qubits))), term.coeff.real]


def with_label(constructor: Any, label: str) -> Any:
    items = constructor["items"]
    return _call(items["kind"], items["args"], {**items["options"]["items"], "label": label})


def construct(value: Any, parameters: Sequence[Any]) -> Any:
    """The object that `constructor_of` described."""
    if isinstance(value, list):
        return [construct(item, parameters) for item in value]
    if not isinstance(value, dict):
        return value
    if value["is"] == "complex":
        return np.array(value["parts"]).view(complex).tolist()
    items = value["items"]
    if "parameter" in items:
        return parameters[items["parameter"]]
    options = {name: construct(item, parameters) for name, item in items["options"]["items"].items()}
    return _named(items["kind"])(*construct(items["args"], parameters), **options)
