"""Pauli tensors, operators and tableaux, against their matrices."""

from __future__ import annotations

from functools import partial

from qfuzz.targets.laws.inputs import SEED, Form, Indices, Integer, ListOf, OneOf, among
from qfuzz.targets.laws.table import Law
from qfuzz.targets.tket.laws.gates import MATRICES, PAULIS

_ALL, _FACTOR = Indices("n", "n"), among(1, -1, 1j, 0.5 - 2j)
_STRING = Form("QubitPauliString(list(map(Qubit, $at)), $p)", "placed_on(pauli_matrix($p), $at, $n)", at=_ALL, p=PAULIS)
_TENSOR = OneOf(QubitPauliTensor=Form("QubitPauliTensor(string=$s, coeff=$c)", "$c * $s", s=_STRING, c=_FACTOR))
_TENSOR.grow(
    multiply=Form("$a * $b", "$a @ $b", weight=3, a=_TENSOR, b=_TENSOR),
    scale=Form("$c * $a", a=_TENSOR, c=_FACTOR),
    pickle=Form("pickle.loads(pickle.dumps($a))", "$a", a=_TENSOR),
)
_OPERATOR = OneOf(QubitPauliOperator=Form("QubitPauliOperator({$s: $c})", "$c * $s", s=_STRING, c=_FACTOR))
_OPERATOR.grow(
    add=Form("$a + $b", weight=2, a=_OPERATOR, b=_OPERATOR),
    multiply=Form("$a * $b", "$a @ $b", weight=2, a=_OPERATOR, b=_OPERATOR),
    scale=Form("$c * $a", a=_OPERATOR, c=_FACTOR),
    from_list=Form("QubitPauliOperator.from_list($a.to_list())", "$a", a=_OPERATOR),
)
_CLIFFORD = OneOf(
    **{
        name: Form(
            f"(OpType.{name}, list(map(Qubit, $at)))",
            f"placed_on({MATRICES[name][1]}, $at, $n)",
            at=Indices(MATRICES[name][0], "n"),
        )
        for name in (
            "H",
            "X",
            "Y",
            "Z",
            "S",
            "Sdg",
            "V",
            "Vdg",
            "SX",
            "SXdg",
            "CX",
            "CY",
            "CZ",
            "SWAP",
            "ZZMax",
            "ECR",
            "ISWAPMax",
        )
    }
)
_law = partial(Law, depth=2, n=Integer(1, 3))
_QUBITS, _STATE = "list(map(Qubit, $at))", "some_state(2 ** $n, $seed)"
_ORDERED = "placed_on($a, np.argsort($at), $n)"
_BUILD = (
    "tableau = {}($n)\nfor gate in $later:\n    tableau.apply_gate_at_end(*gate)\n"
    "for gate in $earlier[::-1]:\n    tableau.apply_gate_at_front(*gate)\n"
).format
_tableau = partial(_law, n=Integer(2, 3), earlier=ListOf(_CLIFFORD, 0, 4), later=ListOf(_CLIFFORD, 0, 4))
_WHOLE = "in_turn($earlier + $later, 2 ** $n)"

PAULI_ALGEBRA = (
    *(
        _law(
            name,
            f"[$a.to_sparse_matrix({_QUBITS}).toarray(), $a.dot_state({_STATE}, {_QUBITS}), "
            f"$a.state_expectation({_STATE}, {_QUBITS})]",
            f"(lambda m, state: [m, m @ state, np.vdot(state, m @ state)])({_ORDERED}, {_STATE})",
            given="np.any($a)",
            a=terms,
            at=_ALL,
            seed=SEED,
        )
        for name, terms in (
            ("QubitPauliString", _STRING),
            ("QubitPauliTensor", _TENSOR),
            ("QubitPauliOperator", _OPERATOR),
        )
    ),
    _law(
        "QubitPauliTensor.commutes_with",
        "[$a.commutes_with($b), $a.string.commutes_with($b.string)]",
        "[vanishes($a @ $b - $b @ $a)] * 2",
        depth=0,
        a=_TENSOR,
        b=_TENSOR,
    ),
    _law(
        "QubitPauliString.compress",
        "string = QubitPauliString.from_list($a.to_list())\nstring.compress()\n"
        "[string.to_sparse_matrix($n).toarray(), Pauli.I in string.map.values(), string == $a, "
        "hash(string) == hash($a)]",
        "[$a, False, True, True]",
        a=_STRING,
    ),
    *(
        law
        for kind, image in (("UnitaryTableau", "u @ p @ dagger(u)"), ("UnitaryRevTableau", "dagger(u) @ p @ u"))
        for law in (
            _tableau(
                f"{kind}.get_row_product",
                f"{_BUILD(kind)}rows = tableau.get_xrow(Qubit(0)), tableau.get_zrow(Qubit(1)), "
                "tableau.get_row_product(QubitPauliTensor($p))\n"
                "[row.to_sparse_matrix($n).toarray() for row in rows]",
                f"[{image} for u in [{_WHOLE}] for p in (placed_on(pauli_matrix('X'), [0], $n), "
                "placed_on(pauli_matrix('Z'), [1], $n), $p)]",
                requires=kind,
                p=_STRING,
            ),
            _tableau(
                f"{kind}.to_circuit",
                f"{_BUILD(kind)}tableau.to_circuit().get_unitary()",
                _WHOLE,
                phase=False,
                requires=kind,
            ),
        )
    ),
)
