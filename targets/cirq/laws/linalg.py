"""`cirq.linalg`, and the numerical parts of `cirq.transformers`."""

from __future__ import annotations

from functools import partial
from typing import Any

from qfuzz.targets.cirq.laws.terms import GATE, RADIANS, TURNS, Meant
from qfuzz.targets.laws.inputs import FLAG, SEED, Choice, Form, Indices, Integer, ListOf, OneOf, Real, alike
from qfuzz.targets.laws.table import Law


def _unitary(width: int | str) -> Form:
    """Products of gates have the repeated eigenvalues that decompositions find hard."""
    return Form(
        f"in_turn($gates, 2 ** {'$' * isinstance(width, str)}{width})", gates=ListOf(Meant(GATE, n=width, d=2), 1, 2)
    )


_law = partial(Law, depth=1, tolerance=1e-6)
_one, _two = partial(_law, u=_unitary(1)), partial(_law, u=_unitary(2))
_any = partial(_law, n=Integer(1, 3), u=_unitary("n"))
_VECTOR = ListOf(RADIANS, 3)
_ORTHOGONAL = Form("np.linalg.qr(some_matrix($n, $n, $seed).real)[0]", seed=SEED)
_SPECTRUM = Form("np.diag($x)", x=ListOf(Choice(1.0, 0.0, -1.0, 2.0, 0.3), "n"))
_MATRIX = OneOf(
    unitary=Form("$u", u=_unitary(2)),
    real=Form("$u.real", u=_unitary(2)),
    hermitian=Form("$u + dagger($u)", u=_unitary(2)),
    oblong=Form("np.eye(4, 3)"),
    general=Form("some_matrix(4, 4, $seed)", seed=SEED),
)
_SQUARE = "$m.shape == (4, 4) and "
_UNITARY = f"{_SQUARE}vanishes($m @ dagger($m) - np.eye(4))"
_REAL, _SPECIAL = " and not np.any($m.imag)", " and vanishes(np.linalg.det($m) - 1)"
_PREDICATES = {
    "is_diagonal": "vanishes($m * (1 - np.eye(*$m.shape)))",
    "is_hermitian": f"{_SQUARE}vanishes($m - dagger($m))",
    "is_unitary": _UNITARY,
    "is_special_unitary": _UNITARY + _SPECIAL,
    "is_orthogonal": _UNITARY + _REAL,
    "is_special_orthogonal": _UNITARY + _REAL + _SPECIAL,
    "is_normal": f"{_SQUARE}vanishes($m @ dagger($m) - dagger($m) @ $m)",
}
_tensors = partial(_law, n=Integer(1, 4), d=Choice(2, 2, 3), k=Integer(1, "n"), axes=Indices("k", "n"), seed=SEED)
_STATE, _DENSITY = "some_state($d ** $n, $seed)", "some_density($d ** $n, 2, $seed)"
_AS_STATE, _AS_DENSITY = ".reshape([$d] * $n)", ".reshape([$d] * 2 * $n)"
_GATE = "some_matrix($d ** $k, $d ** $k, 1)"
_PLACED = f"placed_on({_GATE}, $axes, $n, $d)"
_PARTS = "some_state($d ** $k, $seed)", "some_state($d ** ($n - $k), 1)"
_PRODUCT = f"np.moveaxis(np.kron({', '.join(_PARTS)}){_AS_STATE}, range($k), $axes)"
_MATH = "cirq.transformers.heuristic_decompositions.gate_tabulation_math_utils"
_QUBIT: dict[str, Any] = {"d": Choice(2)}

LINALG = (
    *(_law(name, f"bool(cirq.{name}($m))", meaning, weight=0.4, m=_MATRIX) for name, meaning in _PREDICATES.items()),
    _any("matrix_commutes", "cirq.matrix_commutes($u, $v)", "vanishes($u @ $v - $v @ $u)", v=_unitary("n")),
    _any(
        "allclose_up_to_global_phase",
        "[cirq.allclose_up_to_global_phase($u, $v), cirq.allclose_up_to_global_phase($u, 1j ** $t * $u)]",
        "[vanishes(phase_aligned($u, $v) - $v), True]",
        v=_unitary("n"),
        t=TURNS,
    ),
    _any("phase_delta", "cirq.phase_delta($u, 1j ** $t * $u)", "1j ** $t", requires="phase_delta", weight=0.3, t=TURNS),
    _any(
        "to_special",
        "special = cirq.to_special($u)\n[np.linalg.det(special), phase_aligned(special, $u)]",
        "[1.0, $u]",
        weight=0.3,
    ),
    _any("unitary_eig", "roots, vectors = cirq.unitary_eig($u)\n(vectors * roots) @ dagger(vectors)", "$u"),
    _any("map_eigenvalues", "cirq.map_eigenvalues($u, lambda root: root**3 + 1)", "$u @ $u @ $u + np.eye(2 ** $n)"),
    _any(
        "expand_matrix_in_orthogonal_basis",
        "basis = cirq.kron_bases(cirq.PAULI_BASIS, repeat=$n)\n"
        "weights = cirq.expand_matrix_in_orthogonal_basis($u, basis)\n"
        "[pauli_sum(weights.items()), cirq.matrix_from_basis_coefficients(weights, basis)]",
        "[$u] * 2",
    ),
    _one(
        "kron_with_controls",
        "[cirq.kron_with_controls($u, cirq.CONTROL_TAG), cirq.block_diag(np.eye(2), $u), cirq.dot($u, $v, $u), "
        "cirq.dot($u), cirq.kron($u, 2, $v)]",
        "[placed_on(both := controlled_on($u, [[1]], [2]), [1, 0], 2), both, $u @ $v @ $u, $u, 2 * np.kron($u, $v)]",
        weight=0.5,
        v=_unitary(1),
    ),
    _one(
        "deconstruct_single_qubit_matrix_into_angles",
        "angles = cirq.deconstruct_single_qubit_matrix_into_angles($u)\n"
        "in_turn([evolution(pauli_matrix(axis), angle / 2) for axis, angle in zip('ZYZ', angles)], 2)",
        "$u",
        phase=False,
    ),
    _law(
        "AxisAngleDecomposition.canonicalize",
        "turn = cirq.AxisAngleDecomposition(angle=$a, axis=$v / np.linalg.norm($v), global_phase=1j).canonicalize()\n"
        "[cirq.unitary(turn), sum(turn.axis) >= 0, abs(turn.angle) < pi + 1e-6]",
        "[1j * evolution(pauli_sum(list(zip('XYZ', $v / np.linalg.norm($v)))), $a / 2), True, True]",
        given="any($v)",
        a=RADIANS,
        v=ListOf(Real(), 3),
    ),
    _law(
        "reflection_matrix_pow",
        "cirq.reflection_matrix_pow($o @ np.diag([1, -1, -1][:$n]) @ $o.T, $t)",
        "turned($o @ np.diag([1, -1, -1][:$n]) @ $o.T, $t)",
        weight=0.3,
        n=Integer(1, 3),
        o=_ORTHOGONAL,
        t=TURNS,
    ),
    _one(
        "kron_factor_4x4_to_2x2s",
        "factor, *pair = cirq.kron_factor_4x4_to_2x2s(np.kron($u, $v))\nfactor * np.kron(*pair)",
        "np.kron($u, $v)",
        v=_unitary(1),
    ),
    _two(
        "KakDecomposition",
        "parts = cirq.kak_decomposition($u)\n"
        "[kak_product(parts), cirq.unitary(parts), is_canonical(parts.interaction_coefficients)]",
        "[$u, $u, True]",
        weight=3,
    ),
    _law(
        "kak_canonicalize_vector",
        "parts = cirq.kak_canonicalize_vector(*$v)\n[kak_product(parts), is_canonical(parts.interaction_coefficients)]",
        "[interaction($v), True]",
        v=_VECTOR,
    ),
    _two(
        "kak_vector",
        "vector = cirq.kak_vector($u)\n[local_invariants(interaction(vector)), is_canonical(vector)]",
        "[local_invariants($u), True]",
        weight=2,
    ),
    _one(
        "num_cnots_required",
        "cirq.num_cnots_required(np.kron($u, $v) @ interaction([[0, 0, 0], [pi / 4, 0, 0], [$x, $y, 0], "
        "[$x, $y, 0.1]][$k]))",
        "$k",
        v=_unitary(1),
        k=Integer(0, 3),
        **alike("xy", Real(0.1, 0.78, ())),
    ),
    _two(
        "bidiagonalize_unitary_with_special_orthogonals",
        "left, middle, right = cirq.bidiagonalize_unitary_with_special_orthogonals($u)\n"
        "[left.T @ np.diag(middle) @ right.T, left @ left.T, np.linalg.det(left), np.linalg.det(right)]",
        "[$u, np.eye(4), 1.0, 1.0]",
    ),
    _law(
        "diagonalize_real_symmetric_matrix",
        "given = $o @ $m @ $o.T\nbasis = cirq.diagonalize_real_symmetric_matrix(given)\n"
        "np.diag(np.sort(np.diag(basis.T @ given @ basis)))",
        "np.diag(np.sort(np.diag($m)))",
        n=Integer(1, 5),
        o=_ORTHOGONAL,
        m=_SPECTRUM,
    ),
    _law(
        "diagonalize_real_symmetric_and_sorted_diagonal_matrices",
        "given, diagonal = cirq.block_diag($o @ $m @ $o.T, $m), np.diag([2.0] * $n + [1.0] * $n)\n"
        "basis = cirq.diagonalize_real_symmetric_and_sorted_diagonal_matrices(given, diagonal)\n"
        "[basis.T @ diagonal @ basis, np.triu(basis.T @ given @ basis, 1)]",
        "[np.diag([2.0] * $n + [1.0] * $n), np.zeros((2 * $n, 2 * $n))]",
        n=Integer(1, 3),
        o=_ORTHOGONAL,
        m=_SPECTRUM,
    ),
    _law(
        "bidiagonalize_real_matrix_pair_with_symmetric_products",
        "pair = $o @ $m @ $p, $o @ $w @ $p\n"
        "left, right = cirq.bidiagonalize_real_matrix_pair_with_symmetric_products(*pair)\n"
        "[left @ left.T, *[left @ one @ right * (1 - np.eye($n)) for one in pair]]",
        "[np.eye($n), *np.zeros((2, $n, $n))]",
        n=Integer(1, 5),
        **alike("op", _ORTHOGONAL),
        **alike("mw", _SPECTRUM),
    ),
    _law(
        "near_zero_mod",
        "[cirq.all_near_zero($x), cirq.all_near_zero_mod($x, 0.5), cirq.linalg.tolerance.near_zero_mod($x[0], 2)]",
        "[not any($x), not any(one % 0.5 for one in $x), not $x[0] % 2]",
        weight=0.3,
        x=ListOf(Real(), 1, 2),
    ),
    _tensors(
        "targeted_conjugate_about",
        f"gate = {_GATE}.reshape([$d] * 2 * $k)\n"
        f"[cirq.targeted_left_multiply(gate, {_STATE}{_AS_STATE}, $axes), cirq.targeted_conjugate_about(gate, "
        f"{_DENSITY}{_AS_DENSITY}, $axes)]",
        f"[({_PLACED} @ {_STATE}){_AS_STATE}, after_channel([{_PLACED}], {_DENSITY}){_AS_DENSITY}]",
    ),
    _tensors(
        "apply_matrix_to_slices",
        "slices = [cirq.slice_for_qubits_equal_to($axes, big_endian_qureg_value=i, qid_shape=[$d] * $n) "
        "for i in range($d ** $k)]\n"
        f"cirq.apply_matrix_to_slices({_STATE}{_AS_STATE}, {_GATE}, slices).ravel()",
        f"{_PLACED} @ {_STATE}",
    ),
    _tensors(
        "partial_trace",
        f"cirq.partial_trace({_DENSITY}{_AS_DENSITY}, $axes).reshape(2 ** $k, -1)",
        f"reduced_state({_DENSITY}, $axes, $n)",
        **_QUBIT,
    ),
    _tensors(
        "partial_trace_of_state_vector_as_mixture",
        f"sum(chance * pure(part) for chance, part in cirq.partial_trace_of_state_vector_as_mixture({_STATE}, $axes))",
        f"reduced_state(pure({_STATE}), $axes, $n)",
        **_QUBIT,
    ),
    _tensors(
        "sub_state_vector",
        f"[pure(cirq.sub_state_vector({_PRODUCT}, sorted($axes)).ravel()), cirq.sub_state_vector({_STATE}, $axes, "
        "default=None) is None]",
        f"[reduced_state(pure({_PRODUCT}), sorted($axes), $n), $k < $n]",
        **_QUBIT,
    ),
    _tensors(
        "factor_state_vector",
        f"[pure(part) for part in cirq.linalg.transformations.factor_state_vector({_PRODUCT}, $axes)]",
        f"[pure({_PARTS[0]}), pure({_PARTS[1]})]",
    ),
    _tensors(
        "factor_density_matrix",
        f"[part.ravel() for part in cirq.linalg.transformations.factor_density_matrix(pure({_PRODUCT}){_AS_DENSITY}, "
        "$axes)]",
        f"[pure({_PARTS[0]}).ravel(), pure({_PARTS[1]}).ravel()]",
    ),
    _law(
        "transpose_flattened_array",
        "[cirq.linalg.transpose_flattened_array(np.arange(np.prod($shape)), $shape, $axes), "
        "cirq.linalg.can_numpy_support_shape($shape)]",
        "[np.arange(np.prod($shape)).reshape($shape).transpose($axes).ravel(), True]",
        since="1.5",
        weight=0.3,
        n=Integer(1, 4),
        shape=ListOf(Integer(1, 3), "n"),
        axes=Indices("n", "n"),
    ),
    _law(
        "is_cptp",
        "cirq.is_cptp(kraus_ops=some_kraus(3, 3, $seed)[$k:])",
        "not $k",
        weight=0.3,
        seed=SEED,
        k=Integer(0, 1),
    ),
    _law(
        "kak_vector_infidelity",
        f"math = {_MATH}\nfirst, second = math.kak_vector_to_unitary([$v, $w])\n"
        "[first, 1 - math.kak_vector_infidelity($v, $w, True), math.unitary_entanglement_fidelity(first, second), "
        "math.kak_vector_infidelity($v, np.add($v[::-1], [pi / 2, 0, 0])) if abs(np.array($v)).max() < pi / 4 else 0]",
        "[interaction($v), *[abs(np.vdot(interaction($v), interaction($w)) / 4) ** 2] * 2, 0.0]",
        **alike("vw", ListOf(Real(-1, 1), 3)),
    ),
    _law(
        "random_qubit_unitary",
        f"[one @ dagger(one) for one in {_MATH}.random_qubit_unitary((2,), $phased, np.random.RandomState($seed))]",
        "[np.eye(2)] * 2",
        weight=0.2,
        phased=FLAG,
        seed=SEED,
    ),
    _two(
        "two_qubit_gate_product_tabulation",
        "table = cirq.two_qubit_gate_product_tabulation($base, $most, sample_scaling=$scaling, random_state=$seed)\n"
        "result = from_json(table).compile_two_qubit_gate($u)\n"
        "layers = [np.kron(*pair) for pair in result.local_unitaries]\n"
        "built = in_turn([one for layer in layers for one in (layer, $base)][:-1], 4)\n"
        "[phase_aligned(built, result.actual_gate), not result.success "
        "or abs(np.vdot(built, $u) / 4) ** 2 > 1 - $most - 1e-6]",
        "[result.actual_gate, True]",
        weight=0.5,
        base=Form("phased_fsim($a, phi=$b)", a=Real(0.3, 1.6, ()), b=Real(0, 1, ())),
        most=Choice(0.1, 0.05, 0.2),
        scaling=Choice(2, 10),
        seed=SEED,
    ),
    _law(
        "compute_cphase_exponents_for_fsim_decomposition",
        "fsim = cirq.FSimGate($a, $b)\n"
        "exponents = [0.37 * low + 0.63 * high for low, "
        "high in cirq.compute_cphase_exponents_for_fsim_decomposition(fsim)]\n"
        "[matrix_on(cirq.decompose_cphase_into_two_fsim(cirq.CZ ** t, fsim_gate=fsim), 2) for t in exponents]",
        "[phased_fsim(0, phi=-pi * t) for t in exponents]",
        given="abs(np.sin($a) ** 2 - np.sin($b / 2) ** 2) > 1e-3",
        a=RADIANS,
        b=RADIANS,
    ),
)
