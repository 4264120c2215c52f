"""Operator arithmetic and each operator's own methods, written so that the circuit keeps its meaning."""

from __future__ import annotations

from typing import Any

from qfuzz.program.features import Feature
from qfuzz.targets.contract import FROM_ZERO, UP_TO_PHASE
from qfuzz.targets.pennylane.rows import ALLCLOSE, NUMERICAL, Fact, rewrite, unitary
from qfuzz.targets.steps.entry import Entry, Use, holding, width
from qfuzz.targets.steps.options import Option

_OPENED = [["simplify"], ["decomposition"], []]
_ROUGH = UP_TO_PHASE.allowing(ALLCLOSE)
_INVERSE = "qml.QubitUnitary(np.linalg.matrix_power(op.matrix(), {}), op.wires)"
_TEMPLATES = ("StatePrep", "AmplitudeEmbedding", "MottonenStatePreparation")


def _whole(name: str, source: str, **fields: Any) -> Entry:
    return Entry(name, source, "operation", conditions=[unitary], **fields)


# A fresh wire in |+> controls each gate on 1, and its matrix on 0. A wrong phase leaves that wire changed.
_UNDER_CONTROL = (
    "both = lambda op: [qml.ctrl(op, 'control'), qml.ctrl(qml.QubitUnitary(op.matrix(), op.wires), 'control', 0)]\n"
    "compiled = rewritten(compiled, lambda op: both(op) if is_small(op, 3) else [op])\n"
    "compiled = compiled.copy(operations=[qml.H('control'), *compiled.operations, qml.H('control')])"
)


OPERATIONS = (
    Entry("simplify", "[compiled], _ = qml.simplify(compiled)", "operation", 3, NUMERICAL),
    # A global phase is documented to decompose into nothing.
    rewrite(
        "decomposition",
        "op.decomposition()",
        "op.has_decomposition and op.name != 'GlobalPhase'",
        contract=NUMERICAL,
        share=3,
    ),
    rewrite(
        "list_decomps",
        "by_rule(op, {rule})",
        options={"rule": Option(range(1, 12), chance=0.9, default=0)},
        contract=NUMERICAL,
        requires="0.43",
        breaks=Fact.STATIC,
        share=4,
    ),
    rewrite("adjoint", f"[qml.adjoint(op, lazy=False), {_INVERSE.format(2)}]", "is_small(op, 4)", after=_OPENED),
    rewrite(
        "pow",
        f"[qml.pow(op, {{z}}, lazy=False), {_INVERSE.format('1 - {z}')}]",
        "is_small(op, 4)",
        options={"z": Option((-3, -2, -1, 0, 3, 4, 5, 6, 7, 8), chance=0.9, default=2)},
        after=_OPENED,
        share=2,
    ),
    Entry("ctrl", _UNDER_CONTROL, "operation", first=True, after=_OPENED, max_size=12, share=1.5),
    _whole(
        "prod",
        "compiled = compiled.copy(operations=[qml.prod(*compiled.operations[::-1])])",
        guard="circuit.operations and all(op.has_matrix for op in circuit.operations)",
        first=True,
        after=[["simplify"], ["simplify"], ["decomposition"], ["sparse_matrix"]],
        max_size=8,
        max_width=5,
        share=2,
    ),
    _whole(
        "matrix",
        "compiled = compiled.copy(operations=[qml.QubitUnitary(qml.matrix(compiled, wire_order=qubits), qubits)])",
        guard="set(circuit.wires) | set(wires_of(circuit)) == set(qubits)",
        first=True,
        max_width=5,
    ),
    rewrite(
        "sparse_matrix",
        "[qml.QubitUnitary(op.sparse_matrix(op.wires[::-1]).toarray(), op.wires[::-1])]",
        "is_small(op, 5) and op.has_sparse_matrix",
        share=0.5,
    ),
    rewrite(
        "pauli_rep",
        "[qml.QubitUnitary(op.pauli_rep.to_mat(op.wires), op.wires)]",
        "is_small(op, 5) and op.pauli_rep",
        share=0.5,
    ),
    rewrite(
        "diagonalizing_gates",
        "[*op.diagonalizing_gates(), qml.QubitUnitary(np.diag(op.eigvals()), op.wires), "
        "*map(qml.adjoint, op.diagonalizing_gates()[::-1])]",
        "is_small(op, 4) and op.has_diagonalizing_gates",
        last=True,  # wrong eigenvalues need not give a unitary, which no other step should get
        share=0.5,
    ),
    rewrite(  # the one parameter of `Exp` is its imaginary coefficient, and no angle
        "generator",
        "[qml.exp(op.generator(), 1j * op.data[0])]",
        "is_small(op, 4) and op.has_generator and op.num_params == 1 and np.isreal(op.data[0])",
        after=_OPENED,
    ),
    Entry(
        "map_wires",
        "renamed = {wire: f'wire {number}' for number, wire in enumerate(dict.fromkeys([*qubits, *compiled.wires]))}\n"
        "[compiled], _ = qml.map_wires(compiled, renamed)",
        "operation",
        0.7,
        layout="initial = [renamed[qubit] for qubit in qubits]",
        last=True,
    ),
    _whole("is_commuting", "compiled = commuted(compiled)", contract=NUMERICAL, share=2),
    _whole(
        "commutation_dag",
        "graph = qml.commutation_dag(compiled).graph\n"
        "order = networkx.lexicographical_topological_sort(graph, key=lambda node: -node)\n"
        "compiled = compiled.copy(operations=[compiled.operations[node] for node in order])",
        contract=NUMERICAL,
        max_size=15,
    ),
    Entry("pickle", "compiled = pickle.loads(pickle.dumps(compiled))", "operation", 0.1, conditions=[unitary]),
    rewrite("QubitUnitary", "[qml.QubitUnitary(op.matrix(), op.wires)]", "is_small(op, 3)", share=0),
)


def _from_matrix(name: str, widths: tuple[int, int], ops: str, **fields: Any) -> Entry:
    """`ops` makes the operations from `matrix`. `{options}` stands for the keyword arguments."""

    def source(use: Use) -> str:
        made = ops.format(call=f"qml.ops.{name}", options=use.keywords(*use.options))
        return f"matrix = unitary(compiled, qubits)\ncompiled = compiled.copy(operations={made})"

    conditions = [unitary, width(*widths)]
    guard = "np.allclose(abs(np.linalg.det(unitary(circuit, qubits))), 1)"
    return Entry(name, source, "synthesis", conditions=conditions, guard=guard, first=True, **fields)


def _controlled(name: str, base: str, applies: str) -> Entry:
    """These are for a gate of determinant 1, under controls that are all closed."""
    is_suited = "isinstance(op, qml.ops.Controlled) and is_small(op.base, 1) and all(op.control_values)"
    return rewrite(
        name,
        f"qml.ops.{name}({base}, op.control_wires)",
        f"{is_suited}{applies}",
        "synthesis",
        contract=NUMERICAL,
        wants=holding("crx", "cry", "crz", "mcrx", "mcry", "mcrz", Feature.CONTROL),
        share=0.7,
    )


_IS_SPECIAL = " and abs(np.linalg.det(op.base.matrix()) - 1) < 1e-12"
SYNTHESIS = (
    _from_matrix(
        "one_qubit_decomposition",
        (1, 1),
        "{call}(matrix, qubits[0]{options})",
        options={"rotations": Option(("rot", "XYX", "XZX", "ZXZ"), 0.8), "return_global_phase": Option((True,))},
        contract=lambda use: NUMERICAL if use["return_global_phase"] else _ROUGH,
    ),
    _from_matrix(
        "two_qubit_decomposition",
        (2, 2),
        "{call}(matrix, qubits)",
        contract=_ROUGH,
        problems="['too many two-qubit gates: over 3'] * (sum(len(op.wires) > 1 for op in compiled.operations) > 3)",
        share=3,
    ),
    _from_matrix(
        "multi_qubit_decomposition",
        (2, 4),
        "{call}(matrix, qubits)",
        contract=_ROUGH,
        requires="multi_qubit_decomposition",
    ),
    _controlled("ctrl_decomp_zyz", "op.base", _IS_SPECIAL),
    _controlled("ctrl_decomp_bisect", "op.base", _IS_SPECIAL),
    Entry(
        "StatePrep",
        lambda use: f"compiled = embedded_first_gates(compiled, qml.{use['template']})",
        "synthesis",
        contract=FROM_ZERO.allowing(ALLCLOSE),
        options={"template": Option(_TEMPLATES[1:], default=_TEMPLATES[0])},
        conditions=[unitary],
        first=True,
    ),
)
