"""The synthesis functions that take sizes, tables or formulas, and no circuit."""

from __future__ import annotations

import math
from typing import Any

from qfuzz.targets.laws.inputs import ANGLE, FLAG, SEED, Choice, Form, Indices, Integer, Letters, ListOf, OneOf, Real
from qfuzz.targets.laws.table import Law
from qfuzz.targets.qiskit.rows import PRECISE_GRIDSYNTH

_SUM = "ramp_through({}, 2 * $n + ($kind == 'full'), 2 * $n + ['fixed', 'half', 'full'].index($kind))"
_ADDERS = {
    "adder_ripple_c04": ("$n, $kind", "fixed", "half", "full"),
    "adder_ripple_v95": ("$n, $kind", "fixed", "half", "full"),
    "adder_qft_d00": ("$n, $kind", "fixed", "half"),
    "adder_ripple_r25": ("$n", "half"),
    "adder_modular_v17": ("$n", "fixed"),
}
_WEIGHTED = (
    "moved_ramp($n, $n + max(1, sum($x).bit_length()), "
    "lambda k: k + (sum(w * (k >> at & 1) for at, w in enumerate($x)) << $n))"
)
_WEIGHTS: dict[str, Any] = {"n": Integer(1, 3), "x": ListOf(Integer(0, 4), "n")}
_FLIPPED = "moved_ramp({0}, {0}, lambda k: k ^ (k % 2**$n == 2**$n - 1) << $n)"
_CLEAN = "n_clean_m15 1_clean_b95 1_clean_kg24 2_clean_kg24 gray_code noaux_v24 noaux_hp24 noaux_sp22"
_DIRTY = "n_dirty_i15 n_dirty_m15 1_dirty_kg24 2_dirty_kg24"
_PAIRS: dict[str, Any] = {"n": Integer(2, 5), "pairs": ListOf(Indices(2, "n"), 0, 6)}
_PHASE = OneOf(named=Form("$x", x=Choice("t", "tdg", "s", "sdg", "z")), angle=Form("$x", x=ANGLE))
_ROTATION = Form(
    "$letters, $on, $angle", k=Integer(1, "n"), letters=Letters("ZXY", "k"), on=Indices("k", "n"), angle=ANGLE
)
_HAMILTONIAN: dict[str, Any] = {
    "n": Integer(1, 3),
    "terms": ListOf(Form("$label, $size", label=Letters("ZXYI", "n"), size=Real(-1, 1)), 1, 4),
    "time": Real(-2, 2),
}
_STYLE: dict[str, Any] = {"reps": Integer(1, 3), "barriers": FLAG, "shape": Choice("chain", "fountain"), "wrap": FLAG}
_STYLED = "reps=$reps, insert_barriers=$barriers, cx_structure=$shape, wrap=$wrap"
_GATE = "PauliEvolutionGate(SparsePauliOp.from_list($terms), $time)"
_CLIFFORD: dict[str, Any] = {"n": Integer(1, 5), "seed": SEED}
_STABILISERS = "clifford = random_clifford($n, $seed)\nlabels = clifford.to_labels(mode='S')\n"
_NETWORK: dict[str, Any] = {
    "layout": Choice("spin", "sequ", "cart", "cyclic_spin", "cyclic_line"),
    "links": Choice("full", "line", "star"),
    "blocks": Integer(1, 6),
    "seed": SEED,
}
_ANSATZ = (
    "network = aqc.make_cnot_network(3, $layout, $links, $blocks)\n"
    "angles, direction = some_matrix(2, 9 + 4 * network.shape[1], $seed).real\n"
)
_IS_NETWORK = "$layout in ('spin', 'sequ') or $links == ('line' if $layout == 'cyclic_line' else 'full')"
_COORDINATES: dict[str, Any] = dict.fromkeys("abc", Real(-0.8, 0.8, (0.0, 1e-2, 1e-4, 0.785, math.pi / 4)))
_CLAUSES = ListOf(ListOf(Choice(1, -1, 2, -2, 3, -3), 1, 3), 1, 4)


def _function(name: str, call: str, expected: str, /, **more: Any) -> Law:
    """`call` has `{}` for the function's name."""
    return Law(name, call.replace("{}", name), expected, requires=name, **more)


def _adder(name: str, arguments: str, *kinds: str) -> Law:
    return _function(name, _SUM.format(f"{{}}({arguments})"), "summed($n, $kind)", n=Integer(1, 3), kind=Choice(*kinds))


SYNTHESIS = (
    *(_adder(name, *how) for name, how in _ADDERS.items()),
    *(
        Law(
            f"FullAdder.{method}",
            _SUM.format(f"by_plugin(FullAdderGate($n), $spare, FullAdder=[{method!r}, 'default'])"),
            "summed($n, $kind)",
            n=Integer(1, 3),
            spare=Integer(0, 2),
            kind=Choice("full"),
            requires="FullAdderGate",
        )
        for method in ("default", "ripple_c04", "ripple_v95")
    ),
    Law(
        "HighLevelSynthesisPlugin.run",  # a user's gate may have the name of a library object
        "kind, method = plugin_at($at)\nown = Gate(kind, 3, [])\nown.definition = QuantumCircuit(3)\n"
        "own.definition.x(2)\nramp_through(by_plugin(own, 2, **{kind: [method]}), 3, 3)",
        "moved_ramp(3, 3, lambda k: k ^ 4)",
        at=Integer(0, 99),
        since="2.0",
        weight=8,
    ),
    Law(
        "WeightedSum.default",
        "gate = WeightedSumGate($n, $x)\nramp_through(by_plugin(gate, gate.num_qubits - $n), $n, gate.num_qubits)",
        _WEIGHTED,
        **_WEIGHTS,
        requires="WeightedSumGate",
    ),
    *(
        _function(
            name,
            "ramp_through({}($n, $size), 2 * $n, 2 * $n + $size)",
            "moved_ramp(2 * $n, 2 * $n + $size, lambda k: k + ((k % 2**$n) * (k >> $n) % 2**$size << 2 * $n))",
            n=Integer(1, 2),
            size=Integer("n", lambda known: 2 * known["n"]),
        )
        for name in ("multiplier_cumulative_h18", "multiplier_qft_r17")
    ),
    *(
        _function(
            f"synth_mcx_{method}",
            f"made = {{}}($n)\nramp_through(made, {held}, {held})",
            _FLIPPED.format(held),
            n=Integer(3, most),
            weight=0.4,
        )
        for methods, held, most in ((_CLEAN, "$n + 1", 7), (_DIRTY, "made.num_qubits", 6))
        for method in methods.split()
    ),
    *(
        _function(
            f"synth_c{n}x", "ramp_through({}(), $n + 1, $n + 1)", _FLIPPED.format("$n + 1"), n=Choice(n), weight=0.1
        )
        for n in (3, 4)
    ),
    *(
        _function(
            f"synth_mcp_noaux_{method}",
            "Operator({}($n, $angle)).data",
            "np.diag([1] * (2 ** ($n + 1) - 1) + [np.exp(1j * $angle)])",
            n=Integer(1, 5),
            angle=ANGLE,
            weight=0.5,
        )
        for method in ("v24", "sp22", "default")
    ),
    _function(
        "synth_qft_full",
        "Operator({}($n, $swaps, inverse=$inverse, insert_barriers=$barriers)).data",
        "np.linalg.matrix_power(fourier_matrix($n, $swaps), -1 if $inverse else 1)",
        n=Integer(1, 5),
        swaps=FLAG,
        inverse=FLAG,
        barriers=FLAG,
    ),
    _function(
        "synth_qft_line", "Operator({}($n, $swaps)).data", "fourier_matrix($n, $swaps)", n=Integer(1, 5), swaps=FLAG
    ),
    _function(
        "synth_permutation_reverse_lnn_kms", "Operator({}($n)).data", "backwards($n)", n=Integer(1, 6), weight=0.3
    ),
    _function(
        "synth_cz_depth_line_mr",
        "Operator({}(pair_matrix($n, $pairs))).data",
        "backwards($n) @ pair_signs(pair_matrix($n, $pairs))",
        **_PAIRS,
    ),
    _function(
        "synth_cx_cz_depth_line_my",
        "marks = pair_matrix($n, $pairs)\nrows = qiskit.synthesis.linear.random_invertible_binary_matrix($n, $seed)\n"
        "Operator({}(rows.copy(), marks | marks.T)).data",
        "Operator(LinearFunction(rows)).data @ pair_signs(marks)",
        **_PAIRS,
        seed=SEED,
    ),
    _function(
        "synth_cnot_phase_aam",
        "Operator({}([[mask >> row & 1 for mask in $masks] for row in range($n)], $angles, 1)).data",
        "parity_phases($n, $masks, $angles)",
        n=Integer(2, 4),
        k=Integer(1, 5),
        masks=ListOf(Integer(1, lambda known: 2 ** known["n"] - 1), "k"),
        angles=ListOf(_PHASE, "k"),
    ),
    *(
        _function(
            name, f"{_STABILISERS}stabiliser_values(labels, {{}}(StabilizerState(clifford)))", "[1.0] * $n", **_CLIFFORD
        )
        for name in ("synth_stabilizer_layers", "synth_stabilizer_depth_lnn")
    ),
    _function(
        "synth_circuit_from_stabilizers",
        f"{_STABILISERS}made = {{}}(labels[:$k] * $copies, $copies > 1, $k < $n, $invert)\n"
        "stabiliser_values(labels[:$k], made.inverse() if $invert else made)",
        "[1.0] * $k",
        **_CLIFFORD,
        k=Integer(1, "n"),
        copies=Integer(1, 2),
        invert=FLAG,
    ),
    Law(
        "synth_clifford_layers.validate",
        "clifford = random_clifford($n, $seed)\nClifford(synth_clifford_layers(clifford, validate=True)).tableau",
        "clifford.tableau",
        **_CLIFFORD,
        weight=0.3,
    ),
    *(
        _function(
            f"synth_pauli_network_{method}",
            f"Operator({{}}($n, $rotations{more})).data",
            "rotations_in_turn($n, $rotations)",
            n=Integer(1, 4),
            rotations=ListOf(_ROTATION, 1, 5),
            **inputs,
        )
        for method, more, inputs in (("rustiq", ", $count", {"count": FLAG}), ("mcts", "", {}))
    ),
    *(
        _function(
            name,
            f"Operator({{}}({'$order, ' * (orders != [1])}{_STYLED}).synthesize({_GATE})).data",
            "product_formula($terms, $time, $order, $reps)",
            order=Choice(*orders),
            **_HAMILTONIAN,
            **_STYLE,
        )
        for name, orders in (("LieTrotter", [1]), ("SuzukiTrotter", [2, 4]))
    ),
    *(
        Law(
            f"{name}.expand",
            f"made, twin = ({name}({_STYLED}{more}, preserve_order=$ordered) for _ in range(2))\n"
            f"Operator(made.synthesize({_GATE})).data",
            f"rotations_in_turn($n, twin.expand({_GATE})) if made else None",
            **_HAMILTONIAN,
            **_STYLE,
            ordered=FLAG,
            since="2.0",
        )
        for name, more in (("SuzukiTrotter", ""), ("QDrift", ", seed=1"))
    ),
    _function(
        "MatrixExponential",
        f"Operator({{}}().synthesize({_GATE})).data",
        "exact_evolution($terms, $time)",
        **_HAMILTONIAN,
    ),
    Law(
        "two_qubit_local_invariants",
        "from qiskit.synthesis.two_qubit.local_invariance import two_qubit_local_invariants\n"
        "two_qubit_local_invariants(some_unitary(4, $seed))",
        "makhlin_invariants(some_unitary(4, $seed))",
        seed=SEED,
        weight=0.3,
    ),
    Law(
        "decompose_two_qubit_product_gate",
        "from qiskit.synthesis.two_qubit.two_qubit_decompose import decompose_two_qubit_product_gate\n"
        "matrix = np.kron(*(one / np.sqrt(np.linalg.det(one)) for one in (some_unitary(2, $a), some_unitary(2, $b))))\n"
        "left, right, phase = decompose_two_qubit_product_gate(matrix)\nnp.exp(1j * phase) * np.kron(left, right)",
        "matrix",
        a=SEED,
        b=SEED,
        weight=0.3,
    ),
    Law(
        "TwoQubitWeylDecomposition.actual_fidelity",
        "matrix = canonical_gate($a, $b, $c) @ np.kron(some_unitary(2, $seed), np.eye(2))\n"
        "made = TwoQubitWeylDecomposition(matrix, 1 - 10.0**-$digits)\n"
        "reached = gate_fidelity(Operator(made.circuit()).data, matrix)\n"
        "[made.actual_fidelity(), reached >= 1 - 10.0**-$digits - 1e-12]",
        "[reached, True]",
        **_COORDINATES,
        digits=Integer(1, 12),
        seed=SEED,
        weight=2,
    ),
    Law(
        "TwoQubitBasisDecomposer.num_basis_gates",
        "matrix = canonical_gate($a, $b, $c)\ndecomposer = TwoQubitBasisDecomposer(CXGate(), $fidelity)\n"
        "decomposer.num_basis_gates(matrix)",
        "decomposer(matrix).count_ops().get('cx', 0)",
        **_COORDINATES,
        fidelity=Choice(0.999, 0.9),
    ),
    Law(
        "OneQubitEulerDecomposer.angles_and_phase",
        "theta, phi, lam, phase = OneQubitEulerDecomposer('U').angles_and_phase(some_unitary(2, $seed))\n"
        "np.exp(1j * phase) * UGate(*OneQubitEulerDecomposer('U').angles(some_unitary(2, $seed))).to_matrix()",
        "some_unitary(2, $seed)",
        seed=SEED,
        weight=0.3,
    ),
    Law(
        "SolovayKitaevDecomposition.query_basic_approximation",
        "word = QuantumCircuit(1)\nfor name in $word:\n    getattr(word, name)(0)\n"
        "table = SolovayKitaevDecomposition(basis_gates=['h', 't', 'tdg'], depth=5)\n"
        "Operator(table.query_basic_approximation(Operator(word).data)).data",
        "Operator(word).data",
        word=ListOf(Choice("h", "t", "tdg"), 0, 5),
        phase=False,
        since="2.1",
        weight=0.5,
    ),
    *(
        Law(
            name,
            f"{_ANSATZ}objective = aqc.{name}(3, network)\nobjective.target_matrix = some_unitary(8, $seed)\n"
            "[objective.objective(angles), objective.gradient(angles) @ direction]",
            "ansatz_misfit(3, network, angles, some_unitary(8, $seed), direction)",
            **_NETWORK,
            given=_IS_NETWORK,
            tolerance=1e-5,
            since="2.0",
        )
        for name in ("DefaultCNOTUnitObjective", "FastCNOTUnitObjective")
    ),
    Law(
        "unitary.aqc",  # it bounds no error, but must not leave a starting point that is already right
        f"{_ANSATZ}matrix = np.exp(0.1j) * ansatz_matrix(3, network, angles)\n"
        "config = dict(network_layout=$layout, connectivity_type=$links, depth=$blocks, initial_point=angles)\n"
        "synthesis = UnitarySynthesis(['u', 'cx'], method='aqc', plugin_config=config)\n"
        "Operator(synthesis(QuantumCircuit(3).compose(UnitaryGate(matrix)))).data",
        "matrix",
        **_NETWORK,
        given=_IS_NETWORK,
        tolerance=1e-5,
        since="2.0",
    ),
    Law(
        "BooleanExpression.from_dimacs",
        "from qiskit.synthesis.boolean.boolean_expression import BooleanExpression\n"
        "clauses = [[1, -1, 2, 3], *$clauses]\n"
        "text = f'p cnf 3 {len(clauses)}' + ''.join(chr(10) + ' '.join(map(str, [*one, 0])) for one in clauses)\n"
        "formula = BooleanExpression.from_dimacs(text)\n"
        "[[formula.simulate(f'{k:03b}'[::-1]) for k in range(8)], "
        "np.diag(Operator(formula.synth('phase')).data).real < 0]",
        "[[all(any((k >> abs(v) - 1 & 1) == (v > 0) for v in one) for one in $clauses) for k in range(8)]] * 2",
        clauses=_CLAUSES,
        since="2.0",
    ),
)

# Few programs have several angles to approximate, and the pass carries what it learns from one to the next.
BUDGETS = (
    Law(
        "SynthesizeRZRotations of many angles",
        f"{PRECISE_GRIDSYNTH}\nqc = circuit_of(1, [(RZGate(angle), [0]) for angle in $angles])\n"
        "synthesis = SynthesizeRZRotations(synthesis_error=$error, cache_error=$error * $cached)\n"
        "over_budget(synthesis, qc, $error * (1 + $cached))",
        "[]",
        requires="SynthesizeRZRotations",
        angles=ListOf(ANGLE, 1, 10),
        error=Choice(0.1, 0.3, 0.03, 0.01, 1e-3, 1e-4),
        cached=Choice(1e-6, 0.1, 1.0),
    ),
)
