"""Cirq's transformers and transformer primitives."""

from __future__ import annotations

import random
from collections.abc import Callable, Sequence
from typing import Any

from qfuzz.program.features import Feature
from qfuzz.program.form import Data
from qfuzz.program.walk import count_ops
from qfuzz.targets.cirq.allowances import ALLCLOSE, DECOMPOSITION
from qfuzz.targets.cirq.options import (
    CONTEXT,
    DEEP,
    FLAG,
    IGNORED_TAGS,
    SEEDS,
    TENTHS,
    TOLERANCES,
    context,
    cut,
    maybe_deep,
    some_tags,
    tags_of,
)
from qfuzz.targets.cirq.presets import NUMERICAL, PRESET
from qfuzz.targets.cirq.state import (
    Fact,
    latest_records_only,
    measures,
    nested,
    numeric,
    unconditional,
    unitary,
    unrollable,
)
from qfuzz.targets.contract import DISTRIBUTION, EXACT, NO_MEANING, UP_TO_PHASE
from qfuzz.targets.settings import Step
from qfuzz.targets.steps.entry import Entry, LeadIns, Use, holding, width
from qfuzz.targets.steps.options import OFF, Option, Values, fewer
from qfuzz.targets.steps.signatures import Parameter

SKIPPED = {
    "TRANSFORMER": "a protocol, not a transformer",
    "GaugeTransformer": "a base class; each gauge transformer is fuzzed",
    "MultiMomentGaugeTransformer": "a base class; CPhaseGaugeTransformerMM is fuzzed",
    "routed_circuit_with_mapping": "it only marks a routed circuit for drawing",
    "find_terminal_measurements": "it gives no circuit, and has a law",
    "DepolarizingNoiseTransformer": "it changes the meaning at random, and has a law",
}
_SUPPLIED = ("circuit", "context")


def _transformer(name: str, options: dict[str, Option | Values] | None = None, /, **fields: Any) -> Entry:
    """A transformer whose options are its keyword arguments."""
    own = options or {}
    prefix = fields.pop("prefix", "cirq")
    if "source" not in fields:
        fields["source"] = lambda use: f"compiled = {prefix}.{name}({use.arguments('compiled')}{context(use)})"
        fields["withheld"] = _SUPPLIED
    fields.setdefault("contract", UP_TO_PHASE)
    return Entry(name, options={**fields.pop("context", CONTEXT), **own}, requires=name, **fields)


def newcomer(name: str, arguments: Sequence[Parameter]) -> Entry:
    """A transformer without an entry. The arguments of a class are those of its constructor."""
    if any(argument.name == "circuit" for argument in arguments):
        return Entry(name, lambda use: f"compiled = {name}({use.arguments('compiled')})", withheld=_SUPPLIED)
    return Entry(name, lambda use: f"compiled = {name}({use.arguments()})(compiled)", withheld=())


def _primitive(name: str, arguments: str, definitions: str = "", **fields: Any) -> Entry:
    def source(use: Use) -> str:
        return f"{definitions}compiled = cirq.{name}(compiled, {arguments}{use.keywords(*CONTEXT)})"

    return Entry(name, source, contract=UP_TO_PHASE, options=CONTEXT, requires=name, **fields)


def _sometimes(*steps: Step, chance: float = 0.3) -> LeadIns:
    return lambda draft: [draft.rng.choice(steps)] if draft.rng.random() < chance else []


def _lower(count: int) -> list[int]:
    return [count - 1] if count > 1 else []


_MERGED = "Merged 2q unitary connected component."  # Cirq's tag for the subcircuits that it makes
_TO_PHXZ = Step("merge_single_qubit_gates_to_phxz")
_TO_PHASED = _sometimes(_TO_PHXZ, Step("merge_single_qubit_gates_to_phased_x_and_z"))


def _expand(use: Use) -> str:
    most = use.options.get("keep_width")
    keep = f", no_decomp=lambda op: len(op.qubits) <= {most}" if most else ""
    return f"compiled = cirq.expand_composite(compiled{keep}{context(use)})"


_CATEGORIES = ("cirq.X", "cirq.ZPowGate", "cirq.CZPowGate", "cirq.MeasurementGate", "cirq.H", "cirq.GateOperation")


def categories_of(use: Use) -> str:
    known = {text[5:]: text for text in _CATEGORIES} | {"one-qubit": "lambda op: len(op.qubits) == 1"}
    return ", ".join(known[name] for name in use.options.get("categories", ()))


def _stratify(use: Use) -> str:
    categories = categories_of(use)
    argument = f", categories=[{categories}]" if categories else ""
    return f"compiled = cirq.stratified_circuit(compiled{argument}{context(use)})"


def _categories(rng: random.Random, use: Use) -> list[str] | None:
    return rng.sample([*(text[5:] for text in _CATEGORIES), "one-qubit"], rng.randrange(4)) or None


def _merge_k(use: Use) -> str:
    arguments = use.arguments("compiled", f"k={use.options.get('k', 1)}")
    return f"compiled = cirq.merge_k_qubit_unitaries({arguments}{context(use)})"


def _gauge(name: str, gates: str, *preparations: Step, module: str = "") -> Entry:
    """`gates` are those that it may apply to, as they are or once prepared."""

    def source(use: Use) -> str:
        generator = f"np.random.default_rng({use.options.get('seed', 0)})"
        transformer, arguments = f"cirq.transformers{module}.{name}", f"prng={generator}{context(use)}"
        if "sweep_points" not in use.options:
            return f"compiled = {transformer}(compiled, {arguments})"
        return (
            f"compiled, sweep = {transformer}.as_sweep(compiled, N={use['sweep_points']}, {arguments})\n"
            "compiled = cirq.resolve_parameters(compiled, [{}, *sweep][-1])"
        )

    return _transformer(
        name,
        {"seed": SEEDS, "sweep_points": Option((1, 2, 3), chance=0.3, since="1.5")},
        source=source,
        context=IGNORED_TAGS,
        before=_sometimes(*preparations) if preparations else (),
        wants=holding(*gates.split()),
        share=0.6,
    )


_SCHEMAS = {
    **{name: repr(name) for name in ("XX_PAIR", "X_XINV", "YY_PAIR", "Y_YINV")},
    "XYZ": "(cirq.X, cirq.Y, cirq.Z)",
    "ZZ": "(cirq.Z, cirq.rz(pi))",
    "phased": "(cirq.PhasedXPowGate(phase_exponent=0.5), cirq.Y**-1)",
}
_GAUGES = {"pauli": "'pauli'", "inv_clifford": "'inv_clifford'", "own": "[cirq.T, cirq.H, cirq.X**0.3]"}
_REWRITERS = {"kept": "lambda block: block", "opened": "lambda block: block.mapped_circuit().all_operations()"}


# Turns exponents into symbols, compiles for a sweep whose last point holds their values, and binds that point.
_SYMBOLIZED = """\
points = []
def symbolize(op, _):
    for kind in (cirq.XPowGate, cirq.YPowGate, cirq.ZPowGate):
        if isinstance(op.gate, kind):
            points.append(cirq.Points(f't{len(points)}', [0.3, op.gate.exponent]))
            return kind(exponent=sympy.Symbol(points[-1].key)).on(*op.qubits)
    return op
compiled = cirq.map_operations(compiled, symbolize)
compiled, sweep = cirq.merge_single_qubit_gates_to_phxz_symbolized(compiled, sweep=cirq.Zip(*points))
compiled = cirq.resolve_parameters(compiled, list(sweep)[-1] if len(sweep) else {})"""


def _symbolized(use: Use) -> str:
    return _SYMBOLIZED.replace("ZPowGate", "ZPowGate, cirq.CZPowGate") if "entanglers" in use.options else _SYMBOLIZED


def _unroller(name: str) -> Entry:
    return Entry(
        name,
        lambda use: f"compiled = cirq.{name}(compiled, tags_to_check={use['tags']!r}{use.keywords('deep')})",
        contract=UP_TO_PHASE,
        options={"deep": FLAG, "tags": Option(lambda rng, use: [*tags_of(use.program)[:1], _MERGED], chance=0.25)},
        conditions=[unrollable],
        before=_sometimes(*(Step("merge_k_qubit_unitaries_to_circuit_op", Data(k=k)) for k in (1, 2, 3)), chance=0.2),
        wants=nested,
        problems=lambda use: (
            "offenders(compiled, 'subcircuit left', "
            "lambda op: op.qubits and isinstance(op.untagged, cirq.CircuitOperation))"
            if "deep" in use.options and "tags" not in use.options
            else ""
        ),
    )


def _borrow(use: Use) -> str:
    """Copies a qubit onto a temporary one twice, which leaves both as they were."""
    kind = "BorrowableQubit" if "borrow" in use.options else "CleanQubit"
    lines = [f"copies = [cirq.CNOT(qubits[-1], cirq.ops.{kind}(0))] * 2"]
    if "second" in use.options:
        other = f"[cirq.CNOT(qubits[0], cirq.ops.{use['second']}(1))] * 2"
        lines.append(f"copies[1:1] = {other}" if "overlapping" in use.options else f"copies += {other}")
    lines += ["copies = cirq.CircuitOperation(cirq.FrozenCircuit(copies))"] * ("wrapped" in use.options)
    arguments = use.arguments("compiled[:cut] + cirq.Circuit(copies) + compiled[cut:]")
    lines.append(f"cut = {cut(use, 'at', 'len(compiled)')}")
    return "\n".join([*lines, f"compiled = cirq.map_clean_and_borrowable_qubits({arguments})"])


def _tags(rng: random.Random, use: Use) -> list[str] | None:
    return tags_of(use.program)[: rng.randint(1, 2)] or None


def _retag(name: str) -> Entry:
    return _transformer(
        name,
        {"target_tags": _tags},
        source=lambda use: (
            f"tags = {list(use.options.get('target_tags', ()))}\n"
            f"compiled = cirq.{name}(compiled, target_tags=set(tags){context(use)})"
        ),
        context=DEEP,
        contract=EXACT,
        wants=holding(Feature.TAGS),
        share=0.3,
    )


def _replaced(is_left: str, replacement: str) -> Callable[[Use], str]:
    """The postcondition of a transformer that documents what it puts in place of the measurements of `measured`."""

    def problems(use: Use) -> str:
        values = dict(use.program.bindings[0]) if use.program.bindings else None
        both = ", ".join(f"bind({name}, {values!r})" if values else name for name in ("compiled", "measured"))
        left = f"offenders(compiled, 'measurement left', {is_left})"
        return f"({left} or not_replaced({both}, {replacement}))" if measures(use) else left

    return problems


_DELAY = "lambda op, _: [cirq.I.on_each(*op.qubits), op] if len(op.qubits) % 2 else op"
_MERGE_PAIRS = (
    "lambda first, second: cirq.CircuitOperation(cirq.FrozenCircuit(first, second))"
    " if cirq.has_unitary(first) and cirq.has_unitary(second) else None"
)
_MERGE_DISJOINT = (
    "lambda first, second: None if first.qubits & second.qubits or cirq.is_measurement(first)"
    " or cirq.is_measurement(second) else first + second"
)
_MERGE_RUN = """\
def merge_run(moments):
    merged, count = moments[0], 1
    for moment in moments[1:]:
        if merged.qubits & moment.qubits or cirq.is_measurement(merged) or cirq.is_measurement(moment):
            break
        merged, count = merged + moment, count + 1
    return merged, moments[count:]
"""
# Joins an operation and the next one on its qubits, where those are the same.
_POINT_OPTIMIZER = """\
class Pairing(cirq.PointOptimizer):
    def optimization_at(self, circuit, index, op):
        later = circuit.next_moment_operating_on(op.qubits, index + 1)
        other = None if later is None else circuit.operation_at(op.qubits[0], later)
        if other is not None and set(other.qubits) == set(op.qubits):
            return cirq.PointOptimizationSummary(later - index + 1, op.qubits, [op, cirq.I.on_each(op.qubits), other])
compiled = compiled.unfreeze()
Pairing()(compiled)"""


def _own_transformer(use: Use) -> str:
    """The decorator takes a user's transformer into subcircuits."""
    return (
        "@cirq.transformer(add_deep_support=True)\n"
        "class Spread:\n"
        "    def __call__(self, circuit, *, context=None):\n"
        "        return cirq.Circuit.from_moments(*circuit.all_operations())\n"
        f"compiled = Spread()(compiled{context(use)})"
    )


PASSES = [
    _transformer("align_left", contract=EXACT),
    _transformer("align_right", contract=EXACT),
    _transformer(
        "stratified_circuit", {"categories": Option(_categories, chance=1, simpler=fewer)}, source=_stratify, share=2
    ),
    _transformer(
        "drop_empty_moments",
        contract=EXACT,
        problems="['empty moment: it was not dropped' for moment in compiled if not moment]",
        share=0.2,
    ),
    _transformer("drop_negligible_operations", {"atol": TOLERANCES}, contract=NUMERICAL),
    _transformer(
        "expand_composite",
        {"keep_width": (None, 1, 2)},
        source=_expand,
        contract=EXACT.allowing(ALLCLOSE),
        share=3,
    ),
    _transformer(
        "eject_z",
        {"atol": TOLERANCES, "eject_parameterized": FLAG},
        contract=NUMERICAL,
        before=_TO_PHASED,
        share=3,
    ),
    _transformer(
        "eject_phased_paulis",
        {"atol": TOLERANCES, "eject_parameterized": FLAG},
        # Until 1.7, a flip before a measurement becomes an invert mask, which leaves the qubit in the other state.
        contract=lambda use: NUMERICAL & DISTRIBUTION if measures(use) and not use.compiler.since("1.7") else NUMERICAL,
        before=_TO_PHASED,
        share=3,
    ),
    _transformer("drop_diagonal_before_measurement", prefix="cirq.transformers", wants=measures, share=2),
    _transformer("merge_single_qubit_gates_to_phxz", {"atol": TOLERANCES}, contract=NUMERICAL, share=1.5),
    _transformer("merge_single_qubit_gates_to_phased_x_and_z", {"atol": TOLERANCES}, contract=NUMERICAL, share=1.5),
    _transformer("merge_single_qubit_moments_to_phxz", {"atol": TOLERANCES}, contract=NUMERICAL, share=1.5),
    _transformer(
        "merge_single_qubit_gates_to_phxz_symbolized",
        {"entanglers": FLAG},
        source=_symbolized,
        conditions=[numeric],
        guard="any(isinstance(op.gate, (cirq.XPowGate, cirq.ZPowGate)) for op in circuit.all_operations())",
        context={},
        contract=NUMERICAL,
        first=True,
    ),
    _transformer(
        "merge_k_qubit_unitaries",
        {
            "k": Option((1, 2, 2, 3), chance=1, keyword=False, simpler=_lower),
            "rewriter": Option(_REWRITERS, chance=0.2),
        },
        source=_merge_k,
        share=2,
    ),
    _transformer(
        "synchronize_terminal_measurements", {"after_other_operations": OFF}, contract=EXACT, wants=measures, share=1.5
    ),
    _transformer(
        "defer_measurements",
        source="compiled = cirq.defer_measurements(compiled)\nsorted(compiled.all_qubits())  # as each simulator does",
        context={},
        contract=DISTRIBUTION,
        needs=Fact.UNROUTED,
        breaks=Fact.OWN_WIRES,
        conditions=[unrollable, width(1, 6)],
        wants=holding(Feature.MID_MEASURE),
        problems="offenders(compiled, 'classical control left', cirq.control_keys)",
        share=2.5,
    ),
    _transformer(
        "dephase_measurements",
        source="measured = compiled\ncompiled = cirq.dephase_measurements(measured)",
        context={},
        contract=lambda use: NO_MEANING if measures(use) else EXACT,
        conditions=[unconditional],
        wants=measures,
        problems=_replaced("lambda op: isinstance(op.gate, cirq.MeasurementGate)", "dephasing"),
        breaks=Fact.RECORDS,
        last=True,
        share=0.3,
    ),
    _transformer(
        "drop_terminal_measurements",
        source="measured = compiled\ncompiled = cirq.drop_terminal_measurements(measured)",
        context={},
        contract=lambda use: NO_MEANING if measures(use) else EXACT,
        conditions=[unconditional],
        guard="circuit.are_all_measurements_terminal()",
        before=_sometimes(Step("add_qutrit")),
        problems=_replaced("cirq.is_measurement", "flip_if_inverted"),
        breaks=Fact.RECORDS,
        last=True,
        share=0.4,
    ),
    _transformer("lightcone_filter", prefix="cirq.transformers", context={}, contract=DISTRIBUTION, wants=measures),
    _transformer(
        "insertion_sort_transformer",
        prefix="cirq.transformers",
        context=DEEP,
        contract=UP_TO_PHASE.allowing(ALLCLOSE),  # its test of commutation is approximate
        share=2.5,
    ),
    _transformer(
        "add_dynamical_decoupling",
        {
            "schema": Option(_SCHEMAS, chance=0.8),
            "single_qubit_gate_moments_only": Option((False,), since="1.5"),
        },
        context={},
        contract=NUMERICAL,
        before=_sometimes(Step("stratified_circuit", Data(categories=["one-qubit"])), Step("align_right"), chance=0.5),
        share=2.5,
    ),
    _gauge("CZGaugeTransformer", "cz czpow cp cx", Step(PRESET)),
    _gauge("SqrtCZGaugeTransformer", "cs csdg czpow cp cu1"),
    _gauge(
        "CPhaseGaugeTransformer",
        "cz cs csdg czpow cp cu1 crz",
        Step(PRESET, Data(allow_partial_czs=True)),
        module=".gauge_compiling",
    ),
    _gauge("ISWAPGaugeTransformer", "iswap iswappow"),
    _gauge("SqrtISWAPGaugeTransformer", "iswappow cx cz", Step(PRESET, Data(gateset="SqrtIswapTargetGateset"))),
    _gauge("SpinInversionGaugeTransformer", "zzpow rzz"),
    _transformer(
        "CPhaseGaugeTransformerMM",
        {"seed": SEEDS},
        source=lambda use: (
            "compiled = cirq.transformers.CPhaseGaugeTransformerMM()"
            f"(compiled, rng_or_seed={use.options.get('seed', 0)}{context(use)})"
        ),
        context=IGNORED_TAGS,
        before=_sometimes(Step("stratified_circuit", Data(categories=["CZPowGate"])), chance=0.5),
    ),
    _transformer(
        "IdleMomentsGauge",
        {
            "seed": Option(SEEDS, chance=1, keyword=False),
            "min_length": Option((2, 3), keyword=False),
            "gauges": Option(_GAUGES, chance=0.7),
            "gauge_beginning": FLAG,
            "gauge_ending": FLAG,
        },
        source=lambda use: (
            "gauge = cirq.transformers.gauge_compiling."
            f"IdleMomentsGauge({use.arguments(str(use.options.get('min_length', 1)))})\n"
            f"compiled = gauge(compiled, rng_or_seed={use.options.get('seed', 0)}{context(use)})"
        ),
        context=IGNORED_TAGS,
    ),
    _transformer(
        "RandomizedMeasurements",
        {"seed": SEEDS, "unitary_ensemble": (None, "clifford", "cue")},
        source=lambda use: (
            "compiled = cirq.transformers.RandomizedMeasurements()"
            f"(compiled, rng=np.random.default_rng({use.options.get('seed', 0)}){use.keywords('unitary_ensemble')})"
        ),
        context={},
        contract=NO_MEANING,
        conditions=[unitary],
        guard="circuit.all_qubits()",
        problems=lambda use: f"not_randomised(compiled, circuit, {use.options.get('unitary_ensemble') != 'cue'})",
        first=True,
        last=True,
        breaks=Fact.RECORDS,
        share=0.1,
    ),
    Entry(
        "optimized_circuit",
        "compiled = optimized_circuit(compiled, repeat=2)",
        contract=UP_TO_PHASE.allowing(DECOMPOSITION),
        conditions=[unitary, numeric, width(1, 4), lambda use: count_ops(use.program) <= 8 and not nested(use)],
        guard="all(1 <= len(op.qubits) <= 2 for op in circuit.all_operations())",
        first=True,
        share=0.5,
    ),
    _retag("index_tags"),
    _retag("remove_tags"),
    _transformer(
        "symbolize_single_qubit_gates_by_indexed_tags",
        source=(
            "tagged = lambda op, _: op.with_tags('TO-PHXZ') if isinstance(op.gate, cirq.PhasedXZGate) else op\n"
            "compiled = cirq.index_tags(cirq.map_operations(compiled, tagged), target_tags={'TO-PHXZ'})\n"
            "values = {}\n"
            "for op in compiled.all_operations():\n"
            "    for index in [tag[8:] for tag in op.tags if str(tag).startswith('TO-PHXZ_')]:\n"
            "        values['x' + index], values['z' + index] = op.gate.x_exponent, op.gate.z_exponent\n"
            "        values['a' + index] = op.gate.axis_phase_exponent\n"
            "compiled = cirq.resolve_parameters(cirq.symbolize_single_qubit_gates_by_indexed_tags(compiled), values)"
        ),
        context={},
        conditions=[numeric],
        before=[[_TO_PHXZ]],
        share=0.2,
    ),
    Entry(
        "map_clean_and_borrowable_qubits",
        _borrow,
        contract=UP_TO_PHASE,
        options={
            **{key: Option((True,), keyword=False) for key in ("borrow", "overlapping")},
            "at": Option(TENTHS, chance=1, keyword=False),
            "second": Option(("CleanQubit", "BorrowableQubit"), keyword=False),
            "wrapped": Option((True,), chance=0.2, keyword=False),
            "qm": Option({"reusing": "cirq.GreedyQubitManager('spare', size=1, maximize_reuse=True)"}, chance=0.3),
        },
        conditions=[width(1, 127)],
        problems=(
            "offenders(compiled, 'temporary qubit left', "
            "lambda op: {type(qubit) for qubit in op.qubits} & {cirq.ops.CleanQubit, cirq.ops.BorrowableQubit})"
        ),
        first=True,
        last=True,
        share=0.4,
    ),
    _primitive("map_operations", _DELAY, share=0.5),
    _primitive("map_operations_and_unroll", _DELAY),
    _primitive("map_moments", "lambda moment, _: [cirq.Moment(op) for op in moment]", share=0.3),
    # Each merge nests one level deeper, and Python's stack ends at about 80.
    _primitive("merge_operations", _MERGE_PAIRS, conditions=[lambda use: count_ops(use.program) <= 50]),
    _primitive("merge_moments", _MERGE_DISJOINT, share=0.4),
    _primitive("merge_moments_batch", "merge_run", definitions=_MERGE_RUN, share=0.4),
    _transformer(
        "apply_lazy_args_on_circuit_operation",
        {"apply_param_resolver": OFF, "apply_measurement_key_map": OFF},
        prefix="cirq.transformers",
        context={},
        contract=EXACT,
        wants=nested,
    ),
    _primitive("merge_operations_to_circuit_op", "lambda first, second: True", share=1.5),
    Entry(
        "merge_k_qubit_unitaries_to_circuit_op",
        lambda use: (
            "compiled = cirq.merge_k_qubit_unitaries_to_circuit_op"
            f"(compiled, k={use.options.get('k', 1)}{use.keywords(*CONTEXT)})"
        ),
        contract=UP_TO_PHASE,
        options={**CONTEXT, "k": Option((1, 2, 3), chance=1, simpler=_lower)},
        share=0.5,
    ),
    Entry(
        "toggle_tags",
        lambda use: (
            f"compiled = cirq.toggle_tags(compiled, {use.options.get('tags', ('tag',))!r}{use.keywords('deep')})"
        ),
        contract=UP_TO_PHASE,
        options={"deep": maybe_deep, "tags": some_tags},
        share=0.3,
    ),
    _transformer(
        "reverse_circuit",
        source="turned = reverse_circuit(compiled)\ncompiled = reverse_circuit(turned)",
        context={},
        contract=EXACT,
        problems="['not reversed: by one call'] * ([*turned.all_operations()] != [*compiled.all_operations()][::-1])",
        share=0.1,
    ),
    Entry("transformer", _own_transformer, contract=EXACT, options=CONTEXT, share=0.3),
    Entry(
        "PointOptimizer", _POINT_OPTIMIZER, contract=EXACT, conditions=[unconditional, latest_records_only], share=0.4
    ),
    _unroller("unroll_circuit_op"),
    _unroller("unroll_circuit_op_greedy_earliest"),
    _unroller("unroll_circuit_op_greedy_frontier"),
]
