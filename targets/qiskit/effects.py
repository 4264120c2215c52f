"""The job that each of Qiskit's passes documents, as an expression that lists what it has left undone.

An expression may read `before`, the pass's input, and `witness`, a pass that ran just before it.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping

from qfuzz.targets.qiskit.hardware import is_target
from qfuzz.targets.qiskit.mapping import checked_layout
from qfuzz.targets.qiskit.state import Fact
from qfuzz.targets.steps.entry import Text, Use

SINCE = "2.0"  # earlier releases document less
_U_GATES = ("u1", "u2", "u3", "u", "p")
_DIAGONAL = ("z", "s", "sdg", "t", "tdg", "rz", "p", "cz")
_EULER_BASES = ({"u"}, {"u3"}, {"rz", "sx"}, {"rz", "rx"}, {"rz", "ry"}, {"rx", "ry"})
_INVERSES = {"self-inverse": ("h", "x", "y", "z", "cx", "cz", "swap", "ccx"), "pairs": ("t", "tdg", "s", "sdg")}
_BLOCK_WIDTHS = {"1q": (1,), "2q": (2,), "none": (2,), "1q and 2q": (1, 2), "multi": (1, 2), "3q": (1, 2, 3)}
_MCX = "sizes=range(3, 9)"
# The arguments of `broken_offer`. Any other plug-in needs no ancilla, and None marks one that may decline.
_OFFERS = {
    "mcx.n_dirty_i15": f"dirty=lambda n: n - 2, cx=lambda n: 8 * n - 6, {_MCX}",
    "mcx.n_dirty_m15": f"dirty=lambda n: (n - 1) // 2, cx=lambda n: max(14, 8 * n - 12), {_MCX}",
    "mcx.n_clean_m15": f"clean=lambda n: (n - 1) // 2, cx=lambda n: 6 * n - 6, {_MCX}",
    "mcx.1_clean_b95": f"clean=lambda n: int(n >= 5), cx=lambda n: 16 * n - 8, {_MCX}",
    **{f"mcx.{count}_clean_kg24": f"clean=lambda n: {count}, cx=lambda n: 6 * n - 6, {_MCX}" for count in (1, 2)},
    **{f"mcx.{count}_dirty_kg24": f"dirty=lambda n: {count}, cx=lambda n: 12 * n - 18, {_MCX}" for count in (1, 2)},
    "mcx.default": f"dirty=lambda n: 0, cx=lambda n: 12 * n - 18, {_MCX}",
    **dict.fromkeys(("ModularAdder.ripple_c04", "HalfAdder.ripple_c04"), "clean=lambda n: 1"),
    **dict.fromkeys(
        ("ModularAdder.ripple_v95", "HalfAdder.ripple_v95", "IntComp.twos", "mcmt.vchain"), "clean=lambda n: n - 1"
    ),
    "clifford.bm": "sizes=range(1, 4)",
    "clifford.lnn": "depth=lambda n: 7 * n + 2",
    "linear_function.kms": "depth=lambda n: 5 * n",
    "permutation.kms": "depth=lambda n: n",
    "permutation.acg": "depth=lambda n: 2",
    **dict.fromkeys(("mcmt.xgate", "annotated.default", "PauliEvolution.rustiq", "PauliEvolution.mcts")),
    "PauliEvolution.default": None,  # it runs the search of `mcts`, which is too slow to repeat
}


def _left(what: str, test: str, inside: bool = True) -> str:
    return f"left(compiled, {what!r}, lambda item: {test}{'' if inside else ', inside=False'})"


def _pairs(what: str, test: str, circuit: str = "compiled", inside: bool = True) -> str:
    return f"left_in_pairs({circuit}, {what!r}, lambda a, b: {test}{'' if inside else ', inside=False'})"


def _shortened_by(work: str) -> str:
    return f"unless_shorter(compiled, before, {work})"


def _cancels(names: tuple[str, ...]) -> str:
    return _shortened_by(_pairs("inverse gates are left", f"a.name in {names} and are_inverse(a, b)", "before", False))


def _commuted_inverses(use: Use) -> str:
    """By their matrices, gates that others cannot pass may cancel, and so uncover a pair that the sweep has passed."""
    if "max_qubits" in use.options:
        return ""
    if use["matrix_based"]:
        return _shortened_by(f"uncancelled(before, {_DIAGONAL})")
    return f"uncancelled(compiled, {_DIAGONAL})"


def _given(facts: int, effect: Text) -> Callable[[Use], str]:
    return lambda use: use.resolve(effect) if use.state.has(facts) else ""


def _plugins(use: Use) -> str:
    chosen = [plugin for plugin, _ in use.options.get("methods", ())] if use.compiler.since("2.6") else []
    offers = {plugin: _OFFERS.get(plugin, "") for plugin in chosen}
    calls = (f"broken_offer(before, {plugin!r}, {offer})" for plugin, offer in offers.items() if offer is not None)
    return " + ".join(calls).replace(", )", ")")


def _u_chains(use: Use) -> str:
    others = sorted({*_U_GATES} - {*use.options.get("basis", ("u1", "u2", "u3"))})
    outside = _left("a gate is outside the basis", f"is_plain(item, {others})", False)
    return f"{outside} + " + _pairs(
        "a chain is left", f"is_plain(a, {_U_GATES}) and is_plain(b, {_U_GATES})", inside=False
    )


def _in_euler_basis(use: Use) -> str:
    basis = set(use.device.basis) if use.device and not is_target(use.device) else set()
    if not any(euler <= basis for euler in _EULER_BASES):
        return ""
    test = "len(item.qubits) == 1 and is_plain(item) and item.name not in basis"
    longer = "above('gates of the basis have become more', len(compiled.data), len(before.data))"
    return " + ".join(
        [_left("a gate is outside the basis", test, False), *[longer] * use.state.is_within(frozenset(basis))]
    )


def _consolidated(use: Use) -> str:
    if "force_consolidate" not in use.options:
        return ""
    widths = _BLOCK_WIDTHS[use.options.get("collector", "none")]
    loose = _left("a gate is in no block", f"is_plain(item) and len(item.qubits) in {widths}", False)
    test = f"isinstance(item.operation, UnitaryGate) and len(item.qubits) > {max(widths)}"
    wide = f"({_left('a block is too wide', test, False)} if 'unitary' not in before.count_ops() else [])"
    return f"{loose} + {wide}"


def _collected(names: tuple[str, ...]) -> Callable[[Use], str]:
    def effect(use: Use) -> str:
        if use.options.get("min_block_size") == 1:
            return _left("a gate is in no block", f"is_plain(item, {names})", False)
        is_whole = not {"min_block_size", "split_layers", "max_block_width"} & set(use.options)
        return _pairs("gates are in no block", f"a.name in {names} and b.name in {names}", inside=False) * is_whole

    return effect


def _annotations(use: Use) -> str:
    conjugates = bool(use.device and use.device.basis) and not {"recurse", "do_conjugate_reduction"} & set(use.options)
    return _left("an annotation is not reduced", f"is_reducible(item, {conjugates})")


def _template_used(use: Use) -> str:
    """Where each gate costs the same, the longer part of a planted template gives way to the rest of it."""
    planted = use.previous.options if use.previous and use.previous.entry.name == "with_template" else {}
    is_alike = all(key in planted and planted[key] == use.options.get(key) for key in ("template_list", "alone"))
    if not is_alike or any(key.startswith("heuristics") for key in use.options):
        return ""
    return "above('a template is not used', len(compiled.data), len(before.data) - before.metadata['saving'])"


def _placed(use: Use) -> str:
    places = checked_layout(use, "layout")
    return f"unequal('another layout', compiled.layout.initial_index_layout()[:{len(places)}], {places})" * use.is_first


def _perfect(use: Use) -> str:
    reason = f"str(witness.property_set['{use.entry.name}_stop_reason']).lower().replace('_', ' ')"
    apart = f"uncoupled(compiled, edges, directed={'strict_direction' in use.options})"
    # Where it finds none, the circuit keeps the trivial layout.
    found = f"undone('the layout is not perfect', {apart}) * ({reason}.rpartition('.')[2] == 'solution found')"
    return f"{found} + undone('a perfect layout is missed', [{reason}] * ('nonexistent' in {reason} and not {apart}))"


def _routed(use: Use) -> str:
    return "wrong_swaps(compiled, before, edges)" * ("detour" not in use.options)


def _decoupled(use: Use) -> str:
    sequence, whole = use.value("sequence", "XX"), "stretched(compiled, witness, target)"
    if (count := sequence.count("Gate")) == 1:  # it goes in only where a neighbour can absorb its inverse
        return whole
    spacing = f", {use.value('spacing', '').format(count)}" if "spacing" in use.options else ""
    keywords = use.keywords("qubits", "skip_reset_qubits", "extra_slack_distribution")
    return f"{whole} + misplaced_pulses(compiled, witness, target, {sequence}{spacing}{keywords})"


def _context_aware(use: Use) -> str:
    keywords = use.keywords("min_duration", "skip_reset_qubits")
    orthogonal = f" + not_orthogonal(compiled, witness, target{keywords})" * ("skip_dd_threshold" not in use.options)
    return f"stretched(compiled, witness, target){orthogonal}"


_NO_MATRIX_ADDED = "above('a matrix is left', *[one.count_ops().get('unitary', 0) for one in (compiled, before)])"
EFFECTS: Mapping[str, Text] = {
    "HighLevelSynthesis": _plugins,
    "UnrollCustomDefinitions": "undone('a custom gate is left', not_lowered(compiled, basis))",
    "Decompose": _given(
        Fact.FLAT,
        lambda use: f"not_expanded(compiled, before, {use['gates_to_decompose']!r})" * (not use["apply_synthesis"]),
    ),
    "TranslateParameterizedGates": _left(
        "a gate with symbols is outside the basis",
        "item.is_standard_gate() and item.is_parameterized() and item.name not in basis",
        inside=False,
    ),
    **dict.fromkeys(("unitary.sk", "unitary.gridsynth"), _NO_MATRIX_ADDED),
    "unitary.clifford": lambda use: _NO_MATRIX_ADDED * (use.options.get("widest") != 2),
    "CommutativeCancellation": _cancels(("h", "y", "cx", "cy", "cz")),
    "CommutativeOptimization": _cancels(_INVERSES["self-inverse"]),
    "CommutativeInverseCancellation": _given(Fact.FLAT | Fact.NO_STORES, _commuted_inverses),
    "InverseCancellation": lambda use: _cancels(_INVERSES.get(use.options.get("gates_to_cancel", "self-inverse"), ())),
    "RemoveIdentityEquivalent": _left(
        "an identity is left",
        "is_plain(item, ['id', 'rx', 'ry', 'rz', 'p', 'rzz', 'cp']) and not any(item.params)",
        inside=False,
    ),
    "Optimize1qGates": _u_chains,
    "Optimize1qGatesDecomposition": _in_euler_basis,
    "Optimize1qGatesSimpleCommutation": _in_euler_basis,
    "ConsolidateBlocks": _consolidated,
    "CollectCliffords": _collected(("x", "y", "z", "h", "s", "sdg", "cx", "cy", "cz", "swap")),
    "CollectLinearFunctions": _collected(("cx", "swap")),
    "OptimizeCliffords": _given(
        Fact.FLAT,
        _shortened_by(
            "undone('Cliffords are not combined', (a.name for a, b in zip(before.data, before.data[1:])"
            " if a.name == b.name == 'clifford' and a.qubits == b.qubits == tuple(before.qubits)))"
        ),
    ),
    "LinearFunctionsToPermutations": _left(
        "a permutation is left",
        "isinstance(item.operation, LinearFunction) and item.operation.is_permutation()",
        inside=False,
    ),
    "OptimizeAnnotated": _annotations,
    "TemplateOptimization": _template_used,
    # Gates are cancelled last, which may settle controls that were open before.
    "HoareOptimizer": lambda use: (
        "settled_controls(compiled)"
        if use["size"] == 0
        else f"{_shortened_by('settled_controls(compiled)')} + {_cancels(('h', 'x', 'y', 'cx'))}"
    ),
    "MergeAdjacentBarriers": _shortened_by(
        _pairs("barriers are not merged", "a.name == b.name == 'barrier'", "before", inside=False)
        + " * (before.count_ops().get('barrier') == 2)"
    ),
    "ElidePermutations": _left(
        "a permutation is left", "isinstance(item.operation, (SwapGate, PermutationGate))", inside=False
    ),
    "OptimizeSwapBeforeMeasure": _shortened_by(
        "undone('a final swap is left', (item.name for item, after in with_followers(before)"
        " if item.name == 'swap' and not any(after)))"
    ),
    "RemoveDiagonalGatesBeforeMeasure": _shortened_by(
        f"left_before(before, 'a diagonal gate is left', {_DIAGONAL}, 'measure')"
    ),
    "RemoveResetInZeroState": "first_resets(compiled)",
    "ResetAfterMeasureSimplification": _pairs("a reset is left", "(a.name, b.name) == ('measure', 'reset')"),
    "LightCone": _given(Fact.FLAT, lambda use: "outside_cone(compiled)" * ("observable" not in use.options)),
    "UnrollForLoops": lambda use: _left(
        "a loop is left",
        "is_unrollable(item, float('inf'))"
        if "max_target_depth" not in use.options
        else f"is_unrollable(item, {use['max_target_depth']!r}) and len(list(scopes(item.params[2]))) == 1",
    ),
    "ContractIdleWiresInControlFlow": _left("an idle qubit is left", "idle_in_blocks(item)"),
    "SubstitutePi4Rotations": _left(
        "a rotation is left", "is_plain(item, ['rx', 'ry', 'rz', 'rzz']) and item.params[0] % (pi / 4) == 0", False
    ),
    "SynthesizeRZRotations": _left("a rotation is left", "is_plain(item, ['rz'])", inside=False),
    **dict.fromkeys(("TrivialLayout", "SetLayout"), _placed),
    **dict.fromkeys(("CSPLayout", "VF2Layout"), _given(Fact.FLAT, _perfect)),
    **dict.fromkeys(("BasicSwap", "LookaheadSwap", "SabreSwap"), _given(Fact.FLAT, _routed)),
    "StarPreRouting": "not_a_line(StarPreRouting()(as_star(circuit)))",  # few programs are stars
    "SolovayKitaev": _left(
        "a gate is outside the basis",
        "len(item.qubits) == 1 and is_plain(item) and item.name not in ('h', 't', 'tdg')",
        False,
    ),
    "TimeUnitConversion": _given(Fact.FLAT | Fact.BOUND, "wrong_delays(compiled, before, target.dt)"),
    "PadDelay": lambda use: "stretched(compiled, witness, target)" * ("fill_very_end" not in use.options),
    "PadDynamicalDecoupling": _decoupled,
    "ContextAwareDynamicalDecoupling": _context_aware,
}


def effect_of(use: Use) -> str:
    is_promised = use.compiler.since(SINCE) and not use.entry.uncontracted and not use.traced
    return use.resolve(EFFECTS.get(use.entry.name, "")) if is_promised else ""
