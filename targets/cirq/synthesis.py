"""Cirq's analytical decompositions. Most rebuild the circuit from its own matrix."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from qfuzz.targets.cirq.allowances import ALLCLOSE, DECOMPOSITION
from qfuzz.targets.cirq.options import FLAG, TENTHS, cut
from qfuzz.targets.cirq.state import numeric, unitary
from qfuzz.targets.contract import EXACT, FROM_ZERO, UP_TO_PHASE, Contract
from qfuzz.targets.steps.entry import Entry, Use, holding, width
from qfuzz.targets.steps.options import OFF, Option, Values

_UP_TO_PHASE = UP_TO_PHASE.allowing(DECOMPOSITION)
_WITH_PHASE = EXACT.allowing(DECOMPOSITION)
_FROM_ZERO = FROM_ZERO.allowing(DECOMPOSITION)
_ATOL = (None, 1e-8)
_FSIM_GATES = (None, (0.5, 0.0), (0.5, 1 / 6), (0.4, 0.2), (0.6, -0.25))  # θ and φ, in half-turns


def _from_matrix(
    name: str,
    widths: tuple[int, int],
    template: str,
    options: Mapping[str, Option | Values] | None = None,
    contract: Contract = _UP_TO_PHASE,
    most: int | None = None,
    defaults: Mapping[str, Any] | None = None,
    **fields: Any,
) -> Entry:
    """The last line of `template` gives the operations. `{options}` stands for the keyword arguments."""

    def source(use: Use) -> str:
        given = {**(defaults or {}), **use.options}
        keywords = "".join(f", {option}={value!r}" for option, value in given.items())
        *lines, ops = template.format(call=f"cirq.{name}", options=keywords, fsim=fsim_of(use)).split("\n")
        return "\n".join(["matrix = unitary(compiled, qubits)", *lines, f"compiled = cirq.Circuit({ops})"])

    problems = "not_finite(compiled)" + ("" if most is None else f" + too_many_interactions(compiled, {most})")
    conditions = [unitary, numeric, width(*widths)]
    return Entry(
        name,
        source,
        "synthesis",
        contract=contract,
        options=options or {},
        conditions=conditions,
        problems=problems,
        first=True,
        **fields,
    )


def fsim_of(use: Use) -> str:
    theta, phi = use.options.get("fsim", (0.5, 0.0))
    return f"cirq.FSimGate({theta!r} * pi, {phi!r} * pi)"


def _preparation(name: str, option: str, choices: Option | Values) -> Entry:
    options = {option: choices} if option else {}
    template = "{call}(*qubits, matrix[:, 0]{options})"
    return _from_matrix(name, (2, 2), template, options, _FROM_ZERO, most=1, share=0.5)


def _rewrite(name: str, applies: str, replacement: str, **fields: Any) -> Entry:
    """Replaces each operation of one kind."""

    def source(use: Use) -> str:
        call = replacement.format(call=f"cirq.{name}", options=use.keywords("use_sqrt_iswap_inv"), fsim=fsim_of(use))
        return f"rewrite = lambda op: {call} if {applies} else op\n" + (
            "compiled = cirq.Circuit(map(rewrite, compiled.all_operations()))"
        )

    return Entry(name, source, "synthesis", contract=_UP_TO_PHASE, **fields)


def _multi_controlled_x(use: Use) -> str:
    """Appends the decomposition, and then the gate itself, which undoes it."""
    return (
        f"count = {cut(use, 'controls', '(len(qubits) - 1)')}\n"
        "controls, target, free = qubits[:count], qubits[count], qubits[count + 1 :]\n"
        "ops = cirq.decompose_multi_controlled_x(controls, target, free)\n"
        "compiled = compiled + cirq.Circuit(ops, cirq.X(target).controlled_by(*controls))"
    )


def _multi_controlled_rotation(use: Use) -> str:
    """Likewise, for the circuit's first one-qubit gate."""
    return (
        "gates = [op for op in compiled.all_operations() if len(op.qubits) == 1 and cirq.has_unitary(op)]\n"
        "matrix = cirq.unitary(gates[0] if gates else cirq.H)\n"
        f"controls, target = qubits[: {cut(use, 'controls', '(len(qubits) - 1)')}], qubits[-1]\n"
        "undo = cirq.MatrixGate(matrix.conj().T).on(target).controlled_by(*controls)\n"
        "compiled = compiled + cirq.Circuit(cirq.decompose_multi_controlled_rotation(matrix, controls, target), undo)"
    )


_ONE, _TWO = (1, 1), (2, 2)
_ON_QUBIT = "gate(*qubits) for gate in {call}(matrix{options})"
_CZ_OPTIONS: dict[str, Option | Values] = {"allow_partial_czs": FLAG, "clean_operations": OFF}

SYNTHESIS = [
    _from_matrix("single_qubit_matrix_to_gates", _ONE, _ON_QUBIT, {"tolerance": _ATOL}, share=0.4),
    _from_matrix("single_qubit_matrix_to_phased_x_z", _ONE, _ON_QUBIT, {"atol": _ATOL}, share=0.4),
    _from_matrix(
        "single_qubit_matrix_to_pauli_rotations",
        _ONE,
        "pauli(*qubits) ** turns for pauli, turns in {call}(matrix{options})",
        {"atol": _ATOL},
        share=0.4,
    ),
    _from_matrix(
        "single_qubit_matrix_to_phxz",
        _ONE,
        "({call}(matrix{options}) or cirq.I).on(*qubits)",
        {"atol": _ATOL},
        share=0.4,
    ),
    _from_matrix("PhasedXZGate.from_matrix", _ONE, "{call}(matrix).on(*qubits)", share=0.4),
    _from_matrix(
        "single_qubit_op_to_framed_phase_form",
        _ONE,
        "frame, relative, overall = {call}(matrix)\n"
        "cirq.MatrixGate(frame.conj().T @ np.diag([1, relative]) @ frame * overall).on(*qubits)",
        contract=_WITH_PHASE,
        share=0.3,
    ),
    _from_matrix(
        "axis_angle", _ONE, "cirq.MatrixGate(cirq.unitary({call}(matrix))).on(*qubits)", contract=_WITH_PHASE, share=0.3
    ),
    _from_matrix(
        "SingleQubitCliffordGate.from_unitary",
        _ONE,
        "gate = {call}(matrix)\ncompiled if gate is None else gate.to_phased_xz_gate().on(*qubits)",
        contract=UP_TO_PHASE.allowing(ALLCLOSE),
        share=0.3,
    ),
    _from_matrix(
        "two_qubit_matrix_to_cz_operations",
        _TWO,
        "{call}(*qubits, matrix{options})",
        _CZ_OPTIONS,
        most=3,
        defaults={"allow_partial_czs": False},
    ),
    _from_matrix(
        "two_qubit_matrix_to_diagonal_and_cz_operations",
        _TWO,
        "diagonal, ops = {call}(*qubits, matrix{options})\ncirq.MatrixGate(diagonal).on(*qubits), ops",
        _CZ_OPTIONS,
    ),
    _from_matrix(
        "two_qubit_matrix_to_cz_isometry", _TWO, "{call}(*qubits, matrix{options})", _CZ_OPTIONS, _FROM_ZERO, most=2
    ),
    _from_matrix(
        "two_qubit_matrix_to_ion_operations",
        _TWO,
        "{call}(*qubits, matrix{options})",
        {"clean_operations": OFF},
        most=3,
    ),
    _from_matrix(
        "two_qubit_matrix_to_sqrt_iswap_operations",
        _TWO,
        "{call}(*qubits, matrix{options})",
        {
            "required_sqrt_iswap_count": (None, None, None, 3, 3, 2),
            "use_sqrt_iswap_inv": FLAG,
            "clean_operations": FLAG,
        },
        most=3,
    ),
    _from_matrix(
        "decompose_two_qubit_interaction_into_four_fsim_gates",
        _TWO,
        "{call}(matrix, fsim_gate={fsim}, qubits=qubits)",
        {"fsim": _FSIM_GATES},
        most=4,
    ),
    _from_matrix(
        "kak_decomposition", _TWO, "cirq.decompose_once_with_qubits({call}(matrix), qubits)", contract=_WITH_PHASE
    ),
    _from_matrix(
        "circuits.qasm_output.QasmTwoQubitGate",
        _TWO,
        "cirq.decompose_once({call}.from_matrix(matrix).on(*qubits))",
        share=0.3,
    ),
    _preparation("prepare_two_qubit_state_using_cz", "", ()),
    _preparation("prepare_two_qubit_state_using_iswap", "use_iswap_inv", FLAG),
    _preparation("prepare_two_qubit_state_using_sqrt_iswap", "use_sqrt_iswap_inv", OFF),
    _from_matrix("three_qubit_matrix_to_operations", (3, 3), "{call}(*qubits, matrix)", most=20, share=2),
    _from_matrix(
        "quantum_shannon_decomposition", (1, 4), "{call}(qubits, matrix)", contract=EXACT.allowing(ALLCLOSE), share=3
    ),
    _from_matrix(
        "transformers.unitary_to_pauli_string",
        (1, 4),
        "string = {call}(matrix, eps=1e-9)\ncompiled if string is None else string.on(*qubits)",
        contract=_WITH_PHASE,
        requires="unitary_to_pauli_string",
        share=0.3,
    ),
    Entry(
        "decompose_clifford_tableau_to_operations",
        "tableau = cirq.CliffordGate.from_op_list(list(compiled.all_operations()), qubits).clifford_tableau\n"
        "compiled = cirq.Circuit(cirq.decompose_clifford_tableau_to_operations(qubits, tableau))",
        "synthesis",
        contract=_UP_TO_PHASE,
        conditions=[unitary, numeric, width(1, 127)],
        guard="all(op.gate and cirq.has_stabilizer_effect(op.gate) for op in circuit.all_operations())",
        first=True,
    ),
    Entry(
        "decompose_multi_controlled_x",
        _multi_controlled_x,
        "synthesis",
        contract=_WITH_PHASE,
        options={"controls": TENTHS},
        conditions=[width(3, 11)],
        first=True,
        share=0.4,
    ),
    Entry(
        "decompose_multi_controlled_rotation",
        _multi_controlled_rotation,
        "synthesis",
        contract=EXACT.allowing(ALLCLOSE),
        options={"controls": (3, 5, 7, 10, 10)},
        conditions=[width(2, 6)],
        first=True,
    ),
    _rewrite(
        "decompose_cphase_into_two_fsim",
        "isinstance(op.gate, cirq.CZPowGate) and not cirq.is_parameterized(op)",
        "{call}(op.gate, fsim_gate={fsim}, qubits=op.qubits)",
        options={"fsim": ((0.5, 1 / 6), (0.5, 1 / 6), (0.45, 0.05))},
        conditions=[lambda use: "fsim" in use.options],
        wants=holding("cz", "cp", "cu1", "czpow", "cs", "csdg"),
        share=0.5,
    ),
    _rewrite(
        "parameterized_2q_op_to_sqrt_iswap_operations",
        "isinstance(op.gate, (cirq.CZPowGate, cirq.SwapPowGate, cirq.ISwapPowGate, cirq.FSimGate))"
        " and cirq.is_parameterized(op)",
        "{call}(op{options})",
        options={"use_sqrt_iswap_inv": FLAG},
        wants=lambda use: not numeric(use) and holding("cp", "cu1", "czpow", "swappow", "iswappow", "fsim")(use),
    ),
]
