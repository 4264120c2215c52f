"""The job that each of Cirq's transformers documents, as an expression that lists what it has left undone.

An expression may read `before`, the transformer's input.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping

from qfuzz.program.features import Feature
from qfuzz.targets.cirq.options import CONTEXT
from qfuzz.targets.cirq.passes import categories_of
from qfuzz.targets.cirq.presets import PRESET
from qfuzz.targets.cirq.state import Fact, nested, numeric, unitary
from qfuzz.targets.cirq.synthesis import fsim_of
from qfuzz.targets.steps.entry import Text, Use

SINCE = "1.6"  # earlier releases document less
_MOMENTS_KEPT = "unequal('another number of moments', len(compiled), len(before))"
_INTERACTIONS_KEPT = "unequal('another number of two-qubit gates', interactions(compiled), interactions(before))"
_Z = "isinstance({0}.gate, cirq.ZPowGate) and not cirq.is_parameterized({0})"
_ELEMENTARY = "len(op.qubits) > 1 and op.gate not in (cirq.CNOT, cirq.CCNOT)"
# These end by unrolling what an earlier `map_operations` has wrapped, whose inside they have not seen.
_UNROLLING = ("eject_z", "eject_phased_paulis", "drop_diagonal_before_measurement")
# These make no subcircuits, and enter none without `deep`.
_SHALLOW = re.compile(
    r"align_|stratified_|drop_(empty|negligible)_|eject_phased_|merge_single_qubit_|synchronize_|insertion_sort_"
    r"|(index|remove|toggle)_tags|(merge|map)_moments|merge_k_qubit_unitaries$|transformer$"
)


def _finding(function: str, arguments: str) -> Callable[..., Callable[[Use], str]]:
    def check(what: str, test: Text, circuit: str = "compiled") -> Callable[[Use], str]:
        return lambda use: (
            f"{function}({circuit}, {what!r}, lambda {arguments}: {use.resolve(test)}{use.keywords(*CONTEXT)})"
        )

    return check


_left = _finding("left", "op")
_pairs = _finding("left_in_pairs", "a, b")
_moments = _finding("left_in_moments", "earlier, moment")


def _all(*effects: Text) -> Callable[[Use], str]:
    return lambda use: " + ".join(filter(None, map(use.resolve, effects)))


def _without(option: str, effect: Text) -> Callable[[Use], str]:
    return lambda use: "" if option in use.options else use.resolve(effect)


def _ignoring(use: Use) -> str:
    return use.keywords("tags_to_ignore")


def _merged(width: Text) -> Callable[[Use], str]:
    """To Cirq, an empty gate under a condition is unitary. It is not merged, but it is rewritten like any other."""
    effect = _pairs(
        "gates are not merged", lambda use: " and ".join(f"is_small_unitary({op}, {use.resolve(width)})" for op in "ab")
    )
    is_plain = " * (not any(cirq.control_keys(op) and cirq.has_unitary(op) for op in before.all_operations()))"
    return lambda use: effect(use) + is_plain * use.has(Feature.IF)


def _k(use: Use) -> str:
    return str(use.options.get("k", 1))


def _becomes(kinds: str, width: Text = "1") -> Callable[[Use], str]:
    return _left(
        "a gate is not rewritten",
        lambda use: f"not isinstance(op.gate, ({kinds})) and is_small_unitary(op, {use.resolve(width)})",
    )


def _aligned(mover: str, into: str) -> Callable[[Use], str]:
    return _moments(
        "an operation is not aligned",
        lambda use: (
            f"earlier is not None and any(is_free(op{_ignoring(use)}) and can_move(op, {into}) for op in {mover})"
        ),
    )


def _tags(expected: Text) -> Callable[[Use], str]:
    """`{}` in `expected` stands for the input's tags."""

    def effect(use: Use) -> str:
        found, given = (f"tags_in({name}{use.keywords('deep')})" for name in ("compiled", "before"))
        return f"unequal('other tags', {found}, {use.resolve(expected).replace('{}', given)})"

    return effect


def _is_composite(use: Use) -> str:
    """With `deep`, a subcircuit is expanded within itself."""
    is_wide = f"len(op.qubits) > {use.options.get('keep_width', 0)!r}" + " and op.gate is not None" * (
        "deep" in use.options
    )
    return f"{is_wide} and cirq.decompose_once(op, None) is not None"


def _deferred(use: Use) -> str:
    """A listed bug takes a measurement for an equal, terminal one, so keys are measured once here."""
    effect = _pairs("a measurement is not deferred", "isinstance(a.gate, cirq.MeasurementGate)")
    return effect(use) * (use.is_first and not nested(use) and not use.has(Feature.REWRITTEN_BITS))


def _unrolled(use: Use) -> str:
    test = f"op.qubits and is_subcircuit(op) and not is_free(op, {use['tags']!r})"
    return _left("a tagged subcircuit is left", test)(use) * ({"deep", "tags"} <= set(use.options))


def _only(gate: Text, count: Text = "") -> Callable[[Use], str]:
    """The one two-qubit gate of a decomposition, and how often it is there."""

    def effect(use: Use) -> str:
        other = _left("another two-qubit gate", f"len(op.qubits) > 1 and op.gate != {use.resolve(gate)}")(use)
        exact = use.resolve(count)
        return other + f" + unequal('another number of two-qubit gates', interactions(compiled), {exact})" * bool(exact)

    return effect


def _inverse_if(gate: str, option: str, default: bool = False) -> Callable[[Use], str]:
    return lambda use: f"cirq.{gate}{'_INV' * use.options.get(option, default)}"


def _full_czs(use: Use) -> str:
    kind = "not isinstance(op.gate, cirq.CZPowGate)" if "allow_partial_czs" in use.options else "op.gate != cirq.CZ"
    return _left(
        "another two-qubit gate", f"len(op.qubits) > 1 and not isinstance(op.gate, cirq.MatrixGate) and {kind}"
    )(use)


def _gateset(use: Use) -> str:
    """On two qubits, all gates form one component."""
    is_whole = use.is_first and use.program.num_qubits == 2 and unitary(use) and numeric(use) and not nested(use)
    if not is_whole or {"tags_to_ignore", "additional_gates", "required_sqrt_iswap_count"} & set(use.options):
        return ""
    gate = "SQRT_ISWAP" if use.options.get("gateset") == "SqrtIswapTargetGateset" else "CZ"
    return f"above_fewest(compiled, unitary(before, qubits), {gate!r})"


def _swaps(use: Use) -> str:
    added = "interactions(compiled) - interactions(before)" if "tag_inserted_swaps" in use.options else "0"
    tagged = "sum(cirq.RoutingSwapTag() in op.tags for op in compiled.all_operations())"
    is_plain = unitary(use) and not nested(use) and use.device is not None and not use.device.directed
    return f"unequal('another number of tagged swaps', {tagged}, {added})" * is_plain


def _gauged(use: Use) -> str:
    points = f" + unequal('another length of sweep', len(sweep) or {use['sweep_points']}, {use['sweep_points']})"
    return _INTERACTIONS_KEPT + points * ("sweep_points" in use.options)


_NO_NEEDLESS_GATE = _left("a needless gate", "op.gate != cirq.I and cirq.trace_distance_bound(op) == 0")
_PRODUCT_STATE = (
    "above('a product state takes a two-qubit gate', interactions(compiled),"
    " int(abs(np.linalg.det(matrix[:, 0].reshape(2, 2))) > 1e-12))"
)
EFFECTS: Mapping[str, Text] = {
    PRESET: _all(
        _gateset,
        _moments("an empty moment is left", "not moment"),
        _left("a working tag is left", "any('merged_k_qubit' in str(tag) for tag in op.tags)"),
    ),
    "align_left": _aligned("moment", "earlier"),
    "align_right": _aligned("earlier", "moment"),
    "stratified_circuit": _moments(
        "a moment mixes categories", lambda use: f"is_mixed(moment, [{categories_of(use)}]{_ignoring(use)})"
    ),
    "drop_empty_moments": _moments("an empty moment is left", "not moment"),
    "drop_negligible_operations": _left(
        "a negligible operation is left",
        lambda use: f"is_small_unitary(op, 2) and cirq.trace_distance_bound(op) <= {use.options.get('atol', 1e-8)!r}",
    ),
    "expand_composite": _left("a composite gate is left", _is_composite),
    "eject_z": _pairs(
        "a Z gate is not pushed on",
        _Z.format("a")
        + " and type(b.gate) in (cirq.ZPowGate, cirq.CZPowGate, cirq.PhasedXPowGate, cirq.MeasurementGate)"
        " and not cirq.is_parameterized(b)",
    ),
    "eject_phased_paulis": _pairs(
        "a Pauli gate is not pushed on",
        "a.gate in (cirq.X, cirq.Y) and not cirq.is_parameterized(b)"
        " and isinstance(b.gate, (cirq.XPowGate, cirq.YPowGate, cirq.ZPowGate, cirq.CZPowGate))",
    ),
    "drop_diagonal_before_measurement": _pairs(
        "a diagonal gate is left",
        "isinstance(a.gate, (cirq.ZPowGate, cirq.CZPowGate)) and isinstance(b.gate, cirq.MeasurementGate)"
        " and len(a.qubits) <= len(b.qubits)",
    ),
    "merge_single_qubit_gates_to_phxz": _all(_merged("1"), _becomes("cirq.PhasedXZGate, cirq.IdentityGate")),
    "merge_single_qubit_gates_to_phxz_symbolized": _all(_merged("1"), _becomes("cirq.PhasedXZGate, cirq.IdentityGate")),
    "merge_single_qubit_gates_to_phased_x_and_z": _all(
        _becomes("cirq.PhasedXPowGate, cirq.XPowGate, cirq.YPowGate, cirq.ZPowGate"),
        _pairs("gates are not merged", _Z.format("a") + " and is_small_unitary(b, 1)"),
    ),
    "merge_single_qubit_moments_to_phxz": _without(  # a subcircuit that is merged first may lose a qubit
        "deep", lambda use: f"unmerged_moments(compiled, before{_ignoring(use)})"
    ),
    "merge_k_qubit_unitaries": _without("rewriter", _all(_merged(_k), _becomes("cirq.MatrixGate", _k))),
    "merge_k_qubit_unitaries_to_circuit_op": _all(_MOMENTS_KEPT, _without("deep", _merged(_k))),
    "merge_operations": _without("deep", _merged("3")),
    "merge_operations_to_circuit_op": _all(_MOMENTS_KEPT, _without("deep", _merged("3"))),
    "map_operations": _MOMENTS_KEPT,
    "map_moments": _moments("a moment is not mapped", "len(moment) != 1"),
    "transformer": _moments("a subcircuit is not entered", "len(moment) != 1"),
    "merge_moments": _moments(
        "moments are not merged",
        "earlier is not None and not earlier.qubits & moment.qubits"
        " and not cirq.is_measurement(earlier) and not cirq.is_measurement(moment)",
    ),
    "synchronize_terminal_measurements": lambda use: (
        f"early_measurements(compiled, {'after_other_operations' not in use.options}{_ignoring(use)})"
    ),
    "defer_measurements": _deferred,
    "RandomizedMeasurements": _without(
        "unitary_ensemble",
        "missing_bases(cirq.transformers.RandomizedMeasurements().random_single_qubit_unitary_moment("
        "'pauli', cirq.LineQubit.range(60), np.random.default_rng(0)))",
    ),
    "lightcone_filter": "outside_cone(compiled)",
    "add_dynamical_decoupling": lambda use: (
        f"wrong_pulses(compiled, before{use.keywords('single_qubit_gate_moments_only')})" * use.compiler.since("1.7")
    ),
    "IdleMomentsGauge": lambda use: (
        f"wrong_gauges(compiled, before, {use.options.get('min_length', 1)!r}"
        f"{use.keywords('gauge_beginning', 'gauge_ending')})"
    ),
    **dict.fromkeys(
        (f"{name}GaugeTransformer" for name in ("CZ", "SqrtCZ", "CPhase", "ISWAP", "SqrtISWAP", "SpinInversion")),
        _gauged,
    ),
    "index_tags": _without("deep", _tags("indexed({}, tags)")),
    "remove_tags": _tags("[row - set(tags) for row in {}]"),
    "toggle_tags": _tags(lambda use: f"[row ^ set({use.options.get('tags', ('tag',))!r}) for row in {{}}]"),
    **dict.fromkeys(
        ("unroll_circuit_op", "unroll_circuit_op_greedy_earliest", "unroll_circuit_op_greedy_frontier"), _unrolled
    ),
    "RouteCQC": _swaps,
    **dict.fromkeys((f"single_qubit_matrix_to_{form}" for form in ("phased_x_z", "phxz")), _NO_NEEDLESS_GATE),
    **dict.fromkeys(
        (f"two_qubit_matrix_to_{form}" for form in ("cz_operations", "diagonal_and_cz_operations", "cz_isometry")),
        _full_czs,
    ),
    "two_qubit_matrix_to_ion_operations": _left(
        "another two-qubit gate", "len(op.qubits) > 1 and not isinstance(op.gate, cirq.XXPowGate)"
    ),
    "two_qubit_matrix_to_sqrt_iswap_operations": _all(
        _only(
            _inverse_if("SQRT_ISWAP", "use_sqrt_iswap_inv"),
            lambda use: str(use.options.get("required_sqrt_iswap_count", "")),
        ),
        _without("required_sqrt_iswap_count", "above_fewest(compiled, matrix, 'SQRT_ISWAP')"),
    ),
    "decompose_two_qubit_interaction_into_four_fsim_gates": _only(fsim_of, "4"),
    "prepare_two_qubit_state_using_cz": _all(_only("cirq.CZ"), _PRODUCT_STATE),
    "prepare_two_qubit_state_using_iswap": _all(_only(_inverse_if("ISWAP", "use_iswap_inv")), _PRODUCT_STATE),
    "prepare_two_qubit_state_using_sqrt_iswap": _all(
        _only(_inverse_if("SQRT_ISWAP", "use_sqrt_iswap_inv", True)), _PRODUCT_STATE
    ),
    **dict.fromkeys(
        ("three_qubit_matrix_to_operations", "quantum_shannon_decomposition"),
        _left("another gate", "len(op.qubits) > 1 and not isinstance(op.gate, (cirq.CZPowGate, cirq.CXPowGate))"),
    ),
    "transformers.unitary_to_pauli_string": (
        "undone('a Pauli string is not found', [matrix] * (string is None and is_pauli_string(matrix)))"
    ),
    "decompose_multi_controlled_x": f"left(cirq.Circuit(ops), 'another gate', lambda op: {_ELEMENTARY})",
    "parameterized_2q_op_to_sqrt_iswap_operations": _left(
        "a gate with symbols is left",
        "isinstance(op.gate, (cirq.CZPowGate, cirq.ISwapPowGate)) and cirq.is_parameterized(op)",
    ),
}


def effect_of(use: Use) -> str:
    if not use.compiler.since(SINCE) or use.entry.uncontracted or not use.state.has(Fact.NO_QUDITS):
        return ""
    name, checks = use.entry.name, [use.resolve(EFFECTS.get(use.entry.name, ""))]
    if name in _UNROLLING and not use.is_first:
        checks[0] += " * (not any('<mapped_circuit_op>' in op.tags for op in before.all_operations()))"
    if "tags_to_ignore" in use.options and name != "transformer":
        checks.append(f"ignored_but_changed(compiled, before{_ignoring(use)})")
    if _SHALLOW.match(name) and nested(use) and not {"deep", "rewriter"} & set(use.options):
        checks.append("entered(compiled, before)")
    if use.is_first and use.entry.category in ("pass", "preset"):
        checks.append("undone('its input is changed', [before] * (before.moments != circuit.moments))")
    return " + ".join(filter(None, checks))
