"""Sweeps, qubits, measurement keys, control values and gate sets, and the errors that Cirq documents."""

from __future__ import annotations

from functools import partial
from typing import Any

from qfuzz.targets.cirq.laws.terms import CHANNEL, GATE, QUBIT_SIZES, QUBITS, TURNS, Wires
from qfuzz.targets.laws.inputs import FLAG, Choice, Form, Indices, Integer, Letters, ListOf, OneOf, Real, Sized
from qfuzz.targets.laws.table import Law

# A sweep means the list of its points. `s` tells its symbols from those of the others.
_NAME = "'s' + str($s)"
_LEFT, _RIGHT = {"s": lambda known: 2 * known["s"]}, {"s": lambda known: 2 * known["s"] + 1}
_SWEEP = OneOf(
    Points=Form(f"cirq.Points({_NAME}, $x)", f"[{{{_NAME}: x}} for x in $x]", x=ListOf(Real(), 1, 3)),
    Linspace=Form(
        f"cirq.Linspace({_NAME}, $a, $b, $k)",
        f"[{{{_NAME}: x}} for x in np.linspace($a, $b, $k)]",
        a=Real(),
        b=Real(),
        k=Integer(1, 4),
    ),
)
_PAIR: dict[str, Any] = {"a": Sized(_SWEEP, **_LEFT), "b": Sized(_SWEEP, **_RIGHT)}
_SWEEP.grow(
    Product=Form("$a * $b", "[x | y for x in $a for y in $b]", **_PAIR),
    Zip=Form("$a + $b", "[x | y for x, y in zip($a, $b)]", **_PAIR),
    ZipLongest=Form(
        "cirq.ZipLongest($a, $b)",
        "(lambda a, b: [a[:i + 1][-1] | b[:i + 1][-1] for i in range(max(len(a), len(b)))])($a, $b)",
        **_PAIR,
    ),
    Concat=Form("cirq.Concat($a, $a)", "$a + $a", since="1.5", a=_SWEEP),
    slice=Form("$a[::$step]", a=_SWEEP, step=Choice(2, -1, -2)),
    from_json=Form("from_json($a)", "$a", a=_SWEEP),
)
_FORMULA = OneOf(symbol=Form("sympy.Symbol($x)", "{'a': $a / 2, 'b': $a}[$x]", x=Letters("ab", 1)))
_FORMULA.grow(
    **{
        name: Form(f"$x {sign} $y", x=_FORMULA, y=_FORMULA)
        for name, sign in (("add", "+"), ("subtract", "-"), ("multiply", "*"))
    },
    scale=Form("$x * $c + 1", x=_FORMULA, c=Real()),
    power=Form("$x ** $k", x=_FORMULA, k=Integer(2, 3)),
    sine=Form("sympy.sin($x * sympy.pi)", "np.sin($x * pi)", x=_FORMULA),
)
_DIGITS = ListOf(Integer(0, 2), "n")
_CONTROL_VALUES = OneOf(
    ProductOfSums=Form(
        "cirq.ProductOfSums(list(zip($v, $w)))", "set(itertools.product(*zip($v, $w)))", v=_DIGITS, w=_DIGITS
    ),
    SumOfProducts=Form("cirq.SumOfProducts($v)", "set(map(tuple, $v))", v=ListOf(_DIGITS, 1, 3)),
)
_KEYED = OneOf(
    MeasurementGate=Form("cirq.measure(cirq.q(0), key='a')"),
    PauliMeasurementGate=Form("cirq.PauliMeasurementGate([cirq.Y], key='a').on(cirq.q(0))"),
    KrausChannel=Form("cirq.KrausChannel.from_channel(cirq.bit_flip(0.1), key='a').on(cirq.q(0))"),
    MixedUnitaryChannel=Form("cirq.MixedUnitaryChannel.from_mixture(cirq.bit_flip(0.1), key='a').on(cirq.q(0))"),
)
_KEYED.grow(
    Moment=Form("cirq.Moment($a)", a=OneOf(**_KEYED.forms)),
    Circuit=Form("cirq.Circuit($a)", a=_KEYED),
    CircuitOperation=Form("cirq.CircuitOperation(cirq.FrozenCircuit($a))", a=_KEYED),
)
_KIND = Choice("XPowGate", "ZPowGate", "CZPowGate", "HPowGate", write="cirq.{}".format)
# A family means a test of the operation `op`, whose gate is `gate`.
_FAMILY = OneOf(
    by_type=Form("cirq.GateFamily($kind)", "isinstance(gate, $kind)", kind=_KIND),
    by_instance=Form("cirq.GateFamily(cirq.rx(pi), ignore_global_phase=False)", "gate == cirq.rx(pi)"),
    tags_to_accept=Form(
        "cirq.GateFamily($kind, tags_to_accept=['a'])", "isinstance(gate, $kind) and 'a' in op.tags", kind=_KIND
    ),
    tags_to_ignore=Form(
        "cirq.GateFamily($kind, tags_to_ignore=['a'])", "isinstance(gate, $kind) and 'a' not in op.tags", kind=_KIND
    ),
    AnyUnitaryGateFamily=Form("cirq.AnyUnitaryGateFamily($k)", "$k in (None, $n)", k=Choice(None, 1, 2)),
    AnyIntegerPowerGateFamily=Form(
        "cirq.AnyIntegerPowerGateFamily(cirq.XPowGate)", "isinstance(gate, cirq.XPowGate) and gate.exponent % 1 == 0"
    ),
    ParallelGateFamily=Form(
        "cirq.ParallelGateFamily($kind, max_parallel_allowed=$k)",
        "$n <= $k and isinstance(gate.sub_gate if isinstance(gate, cirq.ParallelGate) else gate, $kind)",
        kind=_KIND,
        k=Integer(1, 3),
    ),
)
_QID = OneOf(
    NamedQubit=Form("cirq.NamedQubit('q' + str($i))", "($i, 2)", i=Integer(0, 12)),
    NamedQid=Form(
        "cirq.NamedQid.range($i + 1, prefix='q', dimension=$d)[-1]", "($i, $d)", i=Integer(0, 12), d=Integer(2, 4)
    ),
)
_QID.grow(
    with_dimension=Form("$a.with_dimension($d)", "($a[0], $d)", a=_QID, d=Integer(2, 4)),
    from_json=Form("from_json($a)", "$a", a=_QID),
)
_ORDER = "[{0} < {1}, {0} <= {1}, {0} == {1}, {0} != {1}, {0} >= {1}, {0} > {1}, len({{{0}, {1}}})]".format
_GATESET = OneOf(
    CZTargetGateset=Form(
        "cirq.CZTargetGateset(allow_partial_czs=$partial, additional_gates=$more)",
        partial=FLAG,
        more=ListOf(_KIND, 0, 2),
    ),
    SqrtIswapTargetGateset=Form(
        "cirq.SqrtIswapTargetGateset(use_sqrt_iswap_inv=$inverse, required_sqrt_iswap_count=$k, "
        "additional_gates=$more)",
        inverse=FLAG,
        k=Choice(None, 2, 3),
        more=ListOf(_KIND, 0, 2),
    ),
)
_law = partial(Law, depth=2)

VALUES = (
    _law(
        "Sweep",
        "sweep = $a\n[len(sweep), [dict(point.param_dict) for point in sweep], dict(sweep[-1].param_dict)]",
        "[len($a), $a, $a[-1]]",
        weight=2,
        s=Choice(1),
        a=_SWEEP,
    ),
    Law(
        "ParamResolver.value_of",
        "float(cirq.ParamResolver({'a': $a / 2, 'b': 2 * sympy.Symbol('a')}).value_of($f))",
        "float($f)",
        given="abs($f) < 1e6",
        tolerance=1e-6,
        a=Integer(-3, 3),
        f=_FORMULA,
    ),
    *(
        _law(
            f"AbstractControlValues.__{name}__",
            f"sorted(from_json($a {sign} $b).expand())",
            f"sorted({meaning})",
            n=Integer(1, 2),
            a=_CONTROL_VALUES,
            b=_CONTROL_VALUES,
        )
        for name, sign, meaning in (("and", "&", "x + y for x in $a for y in $b"), ("or", "|", "$a | $b"))
    ),
    *(
        _law(
            f"{name} of a gate",
            f"sorted(cirq.measurement_key_names(cirq.{name}($a, {argument})))",
            f"[{key!r}]",
            a=_KEYED,
        )
        for name, argument, key in (
            ("with_measurement_key_mapping", "{'a': 'b'}", "b"),
            ("with_key_path", "('x', 'y')", "x:y:a"),
            ("with_key_path_prefix", "('x',)", "x:a"),
        )
    ),
    _law(
        "CircuitOperation.repeat",
        "op = cirq.CircuitOperation(cirq.FrozenCircuit($a)).repeat(repetition_ids=list($x))\n"
        "op = op.repeat(repetition_ids=['y', 'z'])\n"
        "[sorted(cirq.measurement_key_names(one)) for one in (op.with_key_path(('p',)), op.mapped_op(deep=True), "
        "op.base_operation(), op.with_repetition_ids(list('0123')[: op.repetitions]))]",
        "[['p:' + key for key in sorted(f'{y}-{x}:a' for x in $x for y in 'yz')], sorted(f'{y}-{x}:a' for x in $x "
        "for y in 'yz'), ['a'], [f'{i}:a' for i in range(2 * len($x))]]",
        depth=0,
        a=_KEYED,
        x=Choice("u", "uv"),
    ),
    _law(
        "MeasurementGate.with_bits_flipped",
        "gate = from_json(cirq.MeasurementGate($n, 'a', tuple($mask)).with_bits_flipped(*$flips).with_key('b'))\n"
        "[gate.full_invert_mask(), gate.key]",
        "[[(i < len($mask) and $mask[i]) != (i in $flips) for i in range($n)], 'b']",
        n=Integer(1, 4),
        mask=ListOf(FLAG, 0, "n"),
        flips=Indices(1, "n"),
    ),
    _law(
        "measure_each",
        "ops = [cirq.measure_each(*$at), cirq.measure_paulistring_terms(cirq.PauliString(dict.fromkeys($at, 'X'))), "
        "cirq.reset_each(*$at)]\n"
        "[list(map(op_outline, some)) for some in ops]",
        "[[([wire], key.format(wire), '') for wire in $at] for key in ('q({})', 'q({})', '')]",
        weight=0.3,
        at=Wires(2, 4),
    ),
    _law(
        "Gateset",
        f"gate = $g\nop = gate.on(*{QUBITS}).with_tags(*$tags)\n"
        "gateset = from_json(cirq.Gateset(*$families, name='a').with_params(name='b'))\n"
        "[op in gateset, gateset.validate(cirq.CircuitOperation(cirq.FrozenCircuit(op))), "
        "[op in one for one in $families], gateset.name]",
        "[*[any($families) and op is not None] * 2, $families, 'b']",
        depth=1,
        weight=3,
        **QUBIT_SIZES,
        g=OneOf(
            **{
                name: GATE.forms[name]
                for name in ("IdentityGate", "XPowGate", "ZPowGate", "CZPowGate", "rx", "H", "ParallelGate")
            }
        ),
        tags=ListOf(Letters("ab", 1), 0, 2),
        families=ListOf(_FAMILY, 1, 3),
    ),
    _law(
        "CompilationTargetGateset._json_dict_",
        "gateset = $a\ncopy = from_json(gateset)\n"
        "[copy == gateset, copy.gates == gateset.gates, from_repr(gateset) == gateset]",
        "[True] * 3",
        weight=0.5,
        a=_GATESET,
    ),
    _law("NamedQid", f"first, second = $a, $b\n{_ORDER('first', 'second')}", _ORDER("$a", "$b"), a=_QID, b=_QID),
    _law(
        "QubitOrder",
        "order = cirq.QubitOrder.explicit($at, fallback=cirq.QubitOrder.sorted_by(lambda wire: -wire.x))\n"
        f"places(order.map(lambda wire: wire - 1, lambda wire: wire + 1).order_for([wire + 1 for wire in {QUBITS}]))",
        "[wire + 1 for wire in $at + [other for other in range($n)[::-1] if other not in $at]]",
        weight=0.3,
        n=Integer(2, 5),
        at=Wires(2, "n"),
    ),
    _law(
        "QubitManager",
        "manager, held = $manager, []\n"
        "for count, levels, borrow, free in $requests:\n"
        "    held += (manager.qborrow if borrow else manager.qalloc)(count, levels)\n"
        "    if free:\n        manager.qfree(held)\n        held = []\n"
        "[len(set(held)), [wire.dimension for wire in held]]",
        "(lambda kept: [len(kept), kept])(edited([], [lambda old, r=r: [] if r[3] else old + [r[1]] * r[0] "
        "for r in $requests]))",
        manager=OneOf(
            SimpleQubitManager=Form("cirq.ops.SimpleQubitManager()"),
            GreedyQubitManager=Form(
                "cirq.GreedyQubitManager('a', size=$size, maximize_reuse=$reuse)", size=Integer(0, 2), reuse=FLAG
            ),
        ),
        requests=ListOf(
            Form(
                "($count, $levels, $borrow, $free)", count=Integer(0, 3), levels=Choice(2, 2, 3), borrow=FLAG, free=FLAG
            ),
            1,
            4,
        ),
    ),
    _law(
        "TransformerLogger",
        "context = cirq.TransformerContext(logger=cirq.TransformerLogger())\n"
        "cirq.optimize_for_target_gateset(cirq.Circuit(cirq.H(cirq.q(0)) ** $t), context=context, gateset=$a)\n"
        "[line.split()[-1] for line in printed_lines(context.logger.show) if 'Transformer-' in line][:2]",
        "['optimize_for_target_gateset', 'expand_composite']",
        weight=0.2,
        t=TURNS,
        a=Form("cirq.CZTargetGateset()"),
    ),
)

_misuse = partial(Law, depth=0, weight=1, **QUBIT_SIZES)
_OUTSIDE = Choice(1.001, -0.001, 2, -1)
_WRONG: dict[str, tuple[str, dict[str, Any]]] = {
    "Gate.on": ("$g.on(*cirq.LineQubit.range($n + $k))", {"g": GATE, "k": Choice(1, -1)}),
    "Gate.on with a repeated qubit": ("$g.on(*[cirq.q(0)] * 2)", {"g": Sized(GATE, n=2)}),
    "Gate.on with a qutrit": ("$g.on(*cirq.LineQid.range($n, dimension=3))", {"g": CHANNEL}),
    "Gate.controlled with a value out of range": (
        "cirq.unitary($g.controlled(control_values=[$v]))",
        {"g": GATE, "v": Choice(2, -1)},
    ),
    "Gate.controlled with too many values": ("$g.controlled(1, control_values=[1, 1])", {"g": GATE}),
    "Gate.with_probability": ("$g.with_probability($p)", {"g": CHANNEL, "p": _OUTSIDE}),
    "a probability out of range": (
        "$kind($p)",
        {
            "kind": Choice(
                "bit_flip",
                "phase_flip",
                "depolarize",
                "amplitude_damp",
                "phase_damp",
                "asymmetric_depolarize",
                write="cirq.{}".format,
            ),
            "p": _OUTSIDE,
        },
    ),
    "MatrixGate of no unitary": ("cirq.MatrixGate(cirq.unitary($g) * 1.001)", {"g": GATE}),
    "Moment with overlap": (f"cirq.Moment(cirq.X(cirq.q(0))).with_operation($g.on(*{QUBITS}))", {"g": Sized(CHANNEL)}),
    "simulate with a symbol": (
        f"cirq.Simulator().simulate(cirq.Circuit($g.on(*{QUBITS}), cirq.X(cirq.q(0)) ** sympy.Symbol('t')))",
        {"g": CHANNEL},
    ),
    "simulate from too large a state": (
        f"cirq.final_state_vector(cirq.I.on_each({QUBITS}), initial_state=np.eye(2 ** $n + 1)[0])",
        {},
    ),
}
MISUSE = tuple(
    _misuse(f"ValueError from {name}", f"refuses(lambda: {call})", "True", **parts)
    for name, (call, parts) in _WRONG.items()
)
