"""Operators, states and channels, each against the matrices that it stands for."""

from __future__ import annotations

from typing import Any

from qfuzz.targets.laws.inputs import COMPLEX, FLAG, SEED, Choice, Form, Indices, Integer, Letters, ListOf, OneOf, Sized
from qfuzz.targets.laws.table import Law
from qfuzz.targets.qiskit.laws.common import (
    BASIS_STATE,
    CIRCUIT,
    CLIFFORD_CIRCUIT,
    LABEL,
    ORDER,
    SOME_QUBITS,
    at_least,
    placed,
)

_N = Integer(1, 3)
_UNIT = Choice(
    "one", "minus", "i", "minus_i", write={"one": "1", "minus": "(-1)", "i": "1j", "minus_i": "(-1j)"}.__getitem__
)


def halves(term: OneOf) -> dict[str, Any]:
    """The parts of a tensor product."""
    low = Sized(term, n=lambda known: known["n"] - known["k"])
    return {"when": at_least(2), "k": Integer(1, lambda known: known["n"] - 1), "a": Sized(term, n="k"), "b": low}


def _with_methods(term: OneOf, names: str) -> None:
    """The named ones of those that operators share."""
    part = {**SOME_QUBITS, "a": term, "b": Sized(term, n="k")}
    forms = {
        "adjoint": Form("$a.adjoint()", "dagger($a)", a=term),
        "conjugate": Form("$a.conjugate()", "$a.conj()", a=term),
        "transpose": Form("$a.transpose()", "$a.T", a=term),
        "copy": Form("pickle.loads(pickle.dumps($a.copy()))", "$a", a=term),
        "compose": Form("$a.compose($b)", "$b @ $a", a=term, b=term),
        "compose_on": Form("$a.compose($b, $on)", "on_qubits($b, $on, $n) @ $a", **part),
        "compose_front": Form("$a.compose($b, $on, front=True)", "$a @ on_qubits($b, $on, $n)", **part),
        "tensor": Form("$a.tensor($b)", "np.kron($a, $b)", **halves(term)),
        "expand": Form("$a.expand($b)", "np.kron($b, $a)", **halves(term)),
        "dot": Form("$a.dot($b)", "$a @ $b", a=term, b=term),
        "power": Form("$a.power($e)", "np.linalg.matrix_power($a, $e)", a=term, e=Integer(1, 3)),
        "add": Form("$a + $b", a=term, b=term),
        "subtract": Form("$a - $b", a=term, b=term),
        "scale": Form("$c * $a", a=term, c=COMPLEX),
        "negative": Form("-$a", a=term),
        "simplify": Form("$a.simplify()", "$a", a=term),
        "apply_layout": Form("$b.apply_layout($on, $n)", "on_qubits($b, $on, $n)", **SOME_QUBITS, b=part["b"]),
    }
    term.grow(**{name: forms[name] for name in names.split()})


_GROUP = "adjoint conjugate transpose copy compose compose_on compose_front tensor expand"
_LINEAR = f"{_GROUP} add subtract scale negative"

_PAULI = OneOf(
    label=Form("Pauli($x)", "pauli_matrix($x)", x=LABEL),
    signed=Form("Pauli('-i' + $x)", "-1j * pauli_matrix($x)", x=LABEL),
)
_CLIFFORD = OneOf(
    of_circuit=Form("Clifford($c)", "$c", weight=4, c=CLIFFORD_CIRCUIT),
    from_matrix=Form("Clifford.from_operator(Operator($c))", "$c", weight=0.3, c=CLIFFORD_CIRCUIT),
    from_label=Form("Clifford.from_label($x)", "pauli_matrix($x)", x=LABEL),
    from_permutation=Form("Clifford(PermutationGate($x))", "moved_qubits($x)", x=ORDER),
)
_with_methods(_CLIFFORD, f"{_GROUP} dot power")
_CLIFFORD.grow(
    to_circuit=Form("Clifford($a.to_circuit())", "$a", a=_CLIFFORD),
    to_dict=Form("Clifford.from_dict($a.to_dict())", "$a", a=_CLIFFORD),
    compose_circuit=Form(
        "$a.compose($c, $on)",
        "on_qubits($c, $on, $n) @ $a",
        **SOME_QUBITS,
        a=_CLIFFORD,
        c=Sized(CLIFFORD_CIRCUIT, n="k"),
    ),
)
_EVOLVER = OneOf(circuit=CLIFFORD_CIRCUIT)
_EVOLVER.grow(clifford=Form("$a", a=_CLIFFORD), pauli=Form("$a", a=_PAULI))
_BY: dict[str, Any] = {**SOME_QUBITS, "by": Sized(_EVOLVER, n="k")}
_with_methods(_PAULI, f"{_GROUP} dot power negative apply_layout")
_PAULI.grow(
    turn=Form("$c * $a", a=_PAULI, c=_UNIT),
    evolve=Form("$a.evolve($by, $on)", "conjugated($a, dagger(on_qubits($by, $on, $n)))", **_BY, a=_PAULI),
    evolve_state=Form("$a.evolve($by, $on, frame='s')", "conjugated($a, on_qubits($by, $on, $n))", **_BY, a=_PAULI),
    to_label=Form("Pauli($a.to_label())", "$a", a=_PAULI),
    to_instruction=Form("Pauli(circuit_of($n, [($a, range($n))]))", "$a", a=_PAULI),
    insert=Form("$a.insert(0, $b)", "np.kron($a, $b)", **halves(_PAULI)),
)

_TERMS = ListOf(Form("$x, $c", x=LABEL, c=COMPLEX), 1, 4)
_SPARSE_TERM = Form(
    "$x, $on, $c", "$c * on_qubits(pauli_matrix($x[::-1]), $on, $n)", **SOME_QUBITS, x=Letters("XYZ", "k"), c=COMPLEX
)
_SUM = OneOf(
    from_list=Form("SparsePauliOp.from_list($x)", "pauli_sum($x)", weight=3, x=_TERMS),
    from_sparse_list=Form("SparsePauliOp.from_sparse_list($x, $n)", "sum($x)", x=ListOf(_SPARSE_TERM, 1, 3)),
    from_operator=Form("SparsePauliOp.from_operator(pauli_sum($x))", "pauli_sum($x)", x=_TERMS),
)
_OBSERVABLE = OneOf(
    from_label=Form("SparseObservable.from_label($x)", "letters_matrix($x)", weight=3, x=Letters("IXYZ01+-rl", "n")),
    from_sparse_list=Form("SparseObservable.from_sparse_list($x, $n)", "sum($x)", x=ListOf(_SPARSE_TERM, 1, 3)),
    identity=Form("SparseObservable.identity($n)", "np.eye(2**$n)", weight=0.2),
    zero=Form("SparseObservable.zero($n)", "np.zeros([2**$n] * 2)", weight=0.2),
)
_with_methods(_SUM, f"{_LINEAR} dot simplify apply_layout")
_SUM.grow(
    of_pauli=Form("SparsePauliOp($a)", "$a", a=_PAULI),
    sort=Form("$a.sort($by_weight)", "$a", a=_SUM, by_weight=FLAG),
    chop=Form("$a.chop()", "$a", a=_SUM),
    to_list=Form("SparsePauliOp.from_list($a.to_list())", "$a", a=_SUM),
    groups=Form("SparsePauliOp.sum($a.group_commuting($qubit_wise))", "$a", a=_SUM, qubit_wise=FLAG),
    commutator=Form("commutator($a, $b)", "$a @ $b - $b @ $a", weight=0.3, a=_SUM, b=_SUM),
)
_with_methods(_OBSERVABLE, f"{_LINEAR} simplify apply_layout")
_OBSERVABLE.grow(
    of_sum=Form("SparseObservable($a)", "$a", a=_SUM),
    as_paulis=Form("$a.as_paulis()", "$a", a=_OBSERVABLE),
    from_terms=Form("SparseObservable.from_terms(list($a), $n)", "$a", a=_OBSERVABLE),
    evolve=Form(
        "$a.evolve($by, $on)",
        "conjugated($a, dagger(on_qubits($by, $on, $n)))",
        since="2.6",
        **SOME_QUBITS,
        a=_OBSERVABLE,
        by=Sized(_PAULI, n="k"),
    ),
)

_OPERATOR = OneOf(
    of_matrix=Form("Operator(some_unitary(2**$n, $seed))", "some_unitary(2**$n, $seed)", seed=SEED),
    of_circuit=Form("Operator($c)", "$c", c=CIRCUIT),
    from_label=Form("Operator.from_label($x)", "letters_matrix($x)", x=Letters("IXYZ01+-rl", "n")),
)
_with_methods(_OPERATOR, f"{_LINEAR} dot power")
_OPERATOR.grow(
    reverse_qargs=Form("$a.reverse_qargs()", "on_qubits($a, range($n)[::-1], $n)", a=_OPERATOR),
    apply_permutation=Form("$a.apply_permutation($x)", "moved_qubits($x) @ $a", a=_OPERATOR, x=ORDER),
    permute_front=Form("$a.apply_permutation($x, front=True)", "$a @ moved_qubits($x)", a=_OPERATOR, x=ORDER),
    scalar=Form(
        "Operator(ScalarOp(2**$n, $c).compose($a) + ScalarOp(2**$n))", "$c * $a + np.eye(2**$n)", a=_OPERATOR, c=COMPLEX
    ),
)
_DIHEDRAL = OneOf(
    of_circuit=Form(
        "CNOTDihedral(circuit_of($n, $x))",
        "product_of($n, $x)",
        x=ListOf(placed("X", "T", "Tdg", "S", "Sdg", "Z", "CX", "CZ", "Swap", "CCZ", "CS", "CSdg"), 0, 6),
    )
)
_with_methods(_DIHEDRAL, "adjoint conjugate transpose compose dot tensor expand")

_LIST = OneOf(of_paulis=Form("PauliList($x)", "$x", x=ListOf(_PAULI, "size")))
_LIST.grow(
    adjoint=Form("$a.adjoint()", "list(map(dagger, $a))", a=_LIST),
    transpose=Form("$a.transpose()", "list(map(np.transpose, $a))", a=_LIST),
    conjugate=Form("$a.conjugate()", "list(np.conj($a))", a=_LIST),
    turn=Form("$c * $a", "[$c * one for one in $a]", a=_LIST, c=_UNIT),
    compose=Form("$a.compose($b)", "list(map(np.matmul, $b, $a))", a=_LIST, b=_LIST),
    dot_on=Form(
        "$a.dot($b, $on)",
        "[one @ on_qubits($b, $on, $n) for one in $a]",
        **SOME_QUBITS,
        a=_LIST,
        b=Sized(_PAULI, n="k"),
    ),
    tensor=Form("$a.tensor($b)[:: $size + 1]", "list(map(np.kron, $a, $b))", **halves(_LIST)),
    evolve=Form("$a.evolve($by, $on, 's')", "[conjugated(one, on_qubits($by, $on, $n)) for one in $a]", **_BY, a=_LIST),
    pick=Form("$a[$at]", "[$a[at] for at in $at]", a=_LIST, at=Indices("size", "size")),
    replace=Form(
        "$a.insert($at, $b).delete(0)",
        "[*$a[:$at], *$b, *$a[$at:]][1:]",
        a=_LIST,
        at=Integer(0, "size"),
        b=Sized(_LIST, size=1),
    ),
    to_labels=Form("PauliList($a.to_labels())", "$a", a=_LIST),
)


def _state(kind: str, evolver: Any, **leaves: Form) -> OneOf:
    """Its meaning is a density matrix."""
    term = OneOf(of_circuit=Form(f"{kind}($c)", "projector($c[:, 0])", c=CLIFFORD_CIRCUIT), **leaves)
    term.grow(
        evolve=Form(
            "$a.evolve($by, $on)",
            "conjugated($a, on_qubits($by, $on, $n))",
            weight=3,
            **SOME_QUBITS,
            a=term,
            by=Sized(evolver, n="k"),
        ),
        tensor=Form("$a.tensor($b)", "np.kron($a, $b)", **halves(term)),
        expand=Form("$a.expand($b)", "np.kron($b, $a)", **halves(term)),
        conjugate=Form("$a.conjugate()", "$a.conj()", a=term),
    )
    return term


def _dense(kind: str, some: str, meaning: str) -> OneOf:
    term = _state(
        kind,
        CIRCUIT,
        of_array=Form(f"{kind}({some})", meaning, weight=2, seed=SEED),
        from_label=Form(f"{kind}.from_label($x)", "projector(ket($x))", x=Letters("01+-rl", "n")),
        from_int=Form(f"{kind}.from_int($x, 2**$n)", "projector(np.eye(2**$n)[$x])", x=BASIS_STATE),
    )
    term.grow(reverse_qargs=Form("$a.reverse_qargs()", "on_qubits($a, range($n)[::-1], $n)", a=term))
    return term


_VECTOR = _dense("Statevector", "some_state(2**$n, $seed)", "projector(some_state(2**$n, $seed))")
_DENSITY = _dense("DensityMatrix", *["some_density(2**$n, 2, $seed)"] * 2)
_STATES = {"Statevector": _VECTOR, "DensityMatrix": _DENSITY, "StabilizerState": _state("StabilizerState", _EVOLVER)}

# A channel means a list of Kraus matrices.
_FORM = Choice("Kraus", "Choi", "SuperOp", "PTM", "Chi", "Stinespring", write=str)
_CHANNEL = OneOf(
    kraus=Form("$kind(Kraus(some_kraus(2**$n, 2, $seed)))", "some_kraus(2**$n, 2, $seed)", kind=_FORM, seed=SEED),
    of_circuit=Form("$kind($c)", "[$c]", kind=_FORM, c=CIRCUIT),
)


def channel_products(term: OneOf) -> dict[str, Form]:
    placed_kraus, part = "[on_qubits(one, $on, $n) for one in $b]", {**SOME_QUBITS, "a": term, "b": Sized(term, n="k")}
    return {
        "compose": Form("$a.compose($b)", "products($b, $a)", a=term, b=term),
        "compose_on": Form("$a.compose($b, $on)", f"products({placed_kraus}, $a)", **part),
        "compose_front": Form("$a.compose($b, $on, front=True)", f"products($a, {placed_kraus})", **part),
        "tensor": Form("$a.tensor($b)", "products($a, $b, np.kron)", **halves(term)),
        "expand": Form("$a.expand($b)", "products($b, $a, np.kron)", **halves(term)),
    }


_CHANNEL.grow(
    **channel_products(_CHANNEL),
    convert=Form("$kind($a)", "$a", kind=_FORM, a=_CHANNEL),
    adjoint=Form("$a.adjoint()", "list(map(dagger, $a))", a=_CHANNEL),
    transpose=Form("$a.transpose()", "list(map(np.transpose, $a))", a=_CHANNEL),
    conjugate=Form("$a.conjugate()", "list(np.conj($a))", a=_CHANNEL),
    mix=Form(
        "0.25 * $a + 0.75 * $b", "[one / 2 for one in $a] + [one * 0.75**0.5 for one in $b]", a=_CHANNEL, b=_CHANNEL
    ),
)
_DENSITY.grow(
    of_vector=Form("DensityMatrix($a)", "$a", a=_VECTOR),
    reset=Form(
        "$a.reset([$at])",
        "after_channel([on_qubits(one, [$at], $n) for one in sometimes_reset(1, 0)], $a)",
        a=_DENSITY,
        at=Integer(0, lambda known: known["n"] - 1),
    ),
)
_ONE_OR_TWO: dict[str, Any] = {"depth": 2, "tolerance": 1e-6, "n": Integer(1, 2), "a": _CHANNEL}
_COMMUTE = "np.allclose($a @ $b, $b @ $a)"
_SAME_RAY = "np.isclose(abs(np.vdot($a, $b)), 2**$n)"

ALGEBRA = (
    Law("Pauli", "$a.to_matrix()", "$a", weight=3, n=_N, a=_PAULI),
    Law(
        "Pauli.commutes",
        "[$a.commutes($b), $a.anticommutes($b)]",
        f"[{_COMMUTE}, not {_COMMUTE}]",
        depth=1,
        n=_N,
        a=_PAULI,
        b=_PAULI,
    ),
    Law(
        "Pauli.__eq__",
        "[$a == $b, $a.equiv($b)]",
        f"[np.allclose($a, $b), {_SAME_RAY}]",
        depth=1,
        n=Integer(1, 2),
        a=_PAULI,
        b=_PAULI,
    ),
    Law("PauliList", "$a.to_matrix()", "$a", weight=2, depth=2, n=_N, size=Integer(1, 3), a=_LIST),
    Law(
        "PauliList.commutes",
        "[$a.commutes($b), len($a.unique()), len($a.sort())]",
        "[[np.allclose(one @ $b, $b @ one) for one in $a], len({str((one + 0j).round() + 0) for one in $a}), $size]",
        depth=1,
        n=Integer(1, 2),
        size=Integer(1, 4),
        a=_LIST,
        b=_PAULI,
    ),
    Law("SparsePauliOp", "$a.to_matrix()", "$a", tolerance=1e-4, weight=4, n=_N, a=_SUM),
    Law(
        "SparsePauliOp.to_matrix",
        "$a.to_matrix(sparse=True).toarray()",
        "$a",
        depth=0,
        weight=0.5,
        n=Integer(1, 6),
        a=_SUM,
    ),
    Law(
        "SparseObservable",
        "SparsePauliOp.from_sparse_observable($a).to_matrix()",
        "$a",
        since="2.1",
        tolerance=1e-4,
        weight=4,
        n=_N,
        a=_OBSERVABLE,
    ),
    Law("Clifford", "$a.to_matrix()", "$a", phase=False, depth=2, weight=2, n=Integer(1, 4), a=_CLIFFORD),
    Law("Clifford.__eq__", "$a == $b", _SAME_RAY, depth=1, weight=0.5, n=Integer(1, 2), a=_CLIFFORD, b=_CLIFFORD),
    Law("CNOTDihedral", "$a.to_matrix()", "$a", phase=False, depth=1, weight=0.5, n=_N, a=_DIHEDRAL),
    Law("Operator", "$a.data", "$a", weight=2, n=_N, a=_OPERATOR),
    Law("Statevector", "projector($a.data)", "$a", n=_N, a=_VECTOR),
    Law("DensityMatrix", "$a.data", "$a", n=_N, a=_DENSITY),
    *(
        law
        for kind, term in _STATES.items()
        for law in (
            Law(
                f"{kind}.probabilities",
                "$a.probabilities($on)",
                "np.diag(kept_state($a, $on))",
                depth=1,
                weight=0.5,
                n=_N,
                **SOME_QUBITS,
                a=term,
            ),
            Law(
                f"{kind}.expectation_value",
                "$a.expectation_value($b, $on)",
                "np.trace($a @ on_qubits($b, $on, $n))",
                depth=1,
                n=_N,
                **SOME_QUBITS,
                a=term,
                b=Sized(_PAULI if kind == "StabilizerState" else _SUM, n="k"),
            ),
        )
    ),
    *(
        Law(
            f"partial_trace of a {kind}",
            "part = partial_trace($a, $on)\n[part.data, entropy(part), purity(part)]",
            "(lambda left: [left, bits_of_entropy(left), np.trace(left @ left)])"
            "(kept_state($a, sorted({*range($n)} - {*$on})))",
            depth=1,
            weight=0.5,
            n=Integer(2, 4),
            k=Integer(1, lambda known: known["n"] - 1),
            on=Indices("k", "n"),
            a=_STATES[kind],
        )
        for kind in ("Statevector", "DensityMatrix")
    ),
    Law(
        "state_fidelity",
        "state_fidelity($a, $b)",
        "np.trace($a @ $b)",
        depth=0,
        weight=0.3,
        n=_N,
        a=_VECTOR,
        b=_DENSITY,
    ),
    Law("channels", "SuperOp($a).data", "superoperator($a)", weight=3, **_ONE_OR_TWO),
    Law("Choi", "Choi($a).data", "sum(projector(one.ravel('F')) for one in $a)", weight=0.3, **_ONE_OR_TWO),
    Law("Chi", "Chi($a).data", "sum(projector(pauli_weights(one)) for one in $a) / 2**$n", weight=0.3, **_ONE_OR_TWO),
    Law("DensityMatrix.evolve", "$b.evolve($a).data", "after_channel($a, $b)", **_ONE_OR_TWO, b=_DENSITY),
    Law(
        "process_fidelity",
        "process_fidelity($a, Operator($c), require_cp=False, require_tp=False)",
        "sum(abs(np.vdot($c, one)) ** 2 for one in $a) / 4**$n",
        weight=0.3,
        **_ONE_OR_TWO,
        c=CIRCUIT,
    ),
)
