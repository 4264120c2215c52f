"""Laws for what no program holds: PennyLane's own gates, arithmetic templates, observables and measurements."""

from __future__ import annotations

from typing import Any, ClassVar

from qfuzz.targets.compiler import Refusal
from qfuzz.targets.laws.inputs import (
    ANGLE,
    COMPLEX,
    FLAG,
    SEED,
    Choice,
    Form,
    Indices,
    Integer,
    Letters,
    ListOf,
    OneOf,
    Real,
)
from qfuzz.targets.laws.table import Law, Laws

_RULE = Integer(0, 5)
_FRACTION = Choice(0.5, -0.5, 0.25, 1.5)
_MOVED = "op.map_wires(dict(enumerate($to)))"
_BASIC = "qml.transforms.decompose, gate_set=['RX', 'RY', 'RZ', 'CNOT', 'GlobalPhase']"

# What is done with the gate `op` on `n` wires, and what that should make of its `matrix`.
_USE = OneOf(
    decomposition=Form("matrix_of(op.decomposition() if op.has_decomposition else [op], $n)", "matrix"),
    rule=Form("matrix_of(by_rule(op, $k), $n)", "matrix", k=_RULE, since="0.43"),
    simplify=Form("matrix_of([qml.simplify(op)], $n)", "matrix"),
    adjoint=Form("matrix_of([qml.adjoint(op, lazy=False)], $n)", "dagger(matrix)"),
    power=Form("matrix_of([qml.pow(op, $z, lazy=False)], $n)", "np.linalg.matrix_power(matrix, $z)", z=Integer(-3, 9)),
    control=Form(
        f"matrix_of(transformed([qml.ctrl(op, $n)], {_BASIC}), $n + 1)",
        "np.kron(matrix, np.diag([0, 1])) + np.kron(np.eye(2**$n), np.diag([1, 0]))",
        when=lambda known: known["n"] <= 3,
        weight=0.3,
    ),
    cancel=Form(
        f"matrix_of(transformed([op, qml.adjoint({_MOVED})], qml.transforms.cancel_inverses), $n)",
        "embedded(dagger(matrix), $to, $n) @ matrix",
        to=Indices("n", "n"),
    ),
    merge=Form(
        f"matrix_of(transformed([op, {_MOVED}], qml.compile), $n)",
        "embedded(matrix, $to, $n) @ matrix",
        to=Indices("n", "n"),
    ),
)
# The numbers of angles and of wires.
_SHAPES = {
    "SISWAP": (0, 2),
    "QubitSum": (0, 3),
    "QubitCarry": (0, 4),
    "CRot": (3, 2),
    **dict.fromkeys(("PSWAP", "IsingXY", "FermionicSWAP", "CPhaseShift00", "CPhaseShift01", "CPhaseShift10"), (1, 2)),
    **dict.fromkeys(("SingleExcitation", "SingleExcitationPlus", "SingleExcitationMinus"), (1, 2)),
    **dict.fromkeys(("DoubleExcitation", "DoubleExcitationPlus", "DoubleExcitationMinus", "OrbitalRotation"), (1, 4)),
}


def _gate(name: str, arguments: str, low: int, high: int, **parts: Any) -> Law:
    return Law(
        name,
        f"op = qml.{name}({arguments}wires=range($n))\nmatrix = op.matrix()\n$use",
        "(lambda matrix: $use)(matrix)",
        tolerance=1e-4,  # see `rows.ALLCLOSE`
        n=Integer(low, high),
        **parts,
        use=_USE,
    )


GATES = (
    *(_gate(name, "*$angles, ", size, size, angles=ListOf(ANGLE, count)) for name, (count, size) in _SHAPES.items()),
    _gate("PCPhase", "$angle, $dim, ", 1, 4, angle=ANGLE, dim=Integer(0, lambda known: 2 ** known["n"])),
    _gate("GroverOperator", "", 2, 4),
    # Circuits that break these two have no one meaning, so no other subject judges them.
    Law(
        "Pow.matrix",
        "root = qml.pow(qml.RX($angle, 0), $z).matrix()\nroot @ dagger(root)",
        "np.eye(2)",
        angle=ANGLE,
        z=_FRACTION,
    ),
    Law(
        "Pow.decomposition",
        "op = qml.pow(qml.PhaseShift($angle, 0), $z)\nmatrix_of(op.decomposition(), 1)",
        "op.matrix()",
        given="abs(np.cos($angle / 2)) > 1e-3",  # at -1 the root is a matter of rounding
        angle=ANGLE,
        z=_FRACTION,
    ),
)

_OPENED = OneOf(
    fixed=Form("op.decomposition()"),
    rule=Form("by_rule(op, $k)", k=_RULE, since="0.43"),
)
_MOD = {"n": Integer(2, 3), "mod": Integer(2, lambda known: 2 ** known["n"])}
_BELOW_MOD = Integer(0, lambda known: known["mod"] - 1)
_X, _Y, _OUT = "register('x', $n)", "register('y', $n)", "register('out', $n)"


def _arithmetic(name: str, arguments: str, registers: str, result: str, **parts: Any) -> Law:
    """On one basis state. Work wires that it does not name must end in |0>, or the amplitude is not 1."""
    actual = f"op = qml.{name}({arguments})\nnumbers_after($opened, {registers})"
    return Law(name, actual, f"[{result}, 1.0]", tolerance=1e-6, **parts, opened=_OPENED)


def _below(size: str) -> Integer:
    return Integer(0, lambda known: 2 ** known[size] - 1)


TEMPLATES = (
    _arithmetic(
        "Adder",
        f"$k, {_X}, $mod, register('work', 2)",
        "x=($n, $x)",
        "($x + $k) % $mod",
        **_MOD,
        k=Integer(-9, 20),
        x=_BELOW_MOD,
    ),
    _arithmetic(
        "Multiplier",
        f"$k, {_X}, $mod, register('work', $n + 2)",
        "x=($n, $x)",
        "$x * $k % $mod",
        given="np.gcd($k, $mod) == 1",
        **_MOD,
        k=Integer(1, 20),
        x=_BELOW_MOD,
    ),
    *(
        _arithmetic(
            name,
            f"{_X}, {_Y}, {_OUT}, $mod, register('work', 2)",
            "x=($n, $x), y=($n, $y), out=($n, $b)",
            f"$x, $y, ($b + $x {sign} $y) % $mod",
            weight=0.4,
            **_MOD | {"n": Integer(2, 2)},
            x=_BELOW_MOD,
            y=_BELOW_MOD,
            b=_BELOW_MOD,
        )
        for name, sign in (("OutAdder", "+"), ("OutMultiplier", "*"))
    ),
    _arithmetic(
        "ModExp",
        f"{_X}, {_OUT}, $base, $mod, register('work', $n + 2)",
        "x=($n, $x), out=($n, $b)",
        "$x, $b * $base**$x % $mod",
        given="np.gcd($base, $mod) == 1",
        weight=0.1,
        **_MOD | {"n": Integer(2, 2)},
        base=Integer(1, 9),
        x=_BELOW_MOD,
        b=_BELOW_MOD,
    ),
    _arithmetic(
        "OutPoly",
        f"lambda x: $c[0] + $c[1] * x + $c[2] * x**2, [{_X}], {_OUT}, $mod, register('work', 2)",
        "x=($n, $x), out=($n, 0)",
        "$x, ($c[0] + $c[1] * $x + $c[2] * $x**2) % $mod",
        weight=0.4,
        **_MOD,
        c=ListOf(Integer(-3, 5), 3),
        x=_BELOW_MOD,
    ),
    _arithmetic(
        "SemiAdder",
        f"{_X}, register('y', $m), register('work', $m - 1 + $spare)",
        "x=($n, $x), y=($m, $y)",
        "$x, ($x + $y) % 2**$m",
        requires="SemiAdder",
        n=Integer(1, 4),
        m=Integer(1, 4),
        spare=Integer(0, 1),
        x=_below("n"),
        y=_below("m"),
    ),
    _arithmetic(
        "QROM",
        f"[format(entry, f'0{{$m}}b') for entry in $table], {_X}, register('out', $m), register('work', $w)",
        "x=($n, $x), out=($m, 0)",
        "$x, $table[$x]",
        given="$x < len($table)",
        weight=2,
        n=Integer(1, 3),
        m=Integer(1, 2),
        w=Integer(0, 5),
        table=ListOf(_below("m"), 1, lambda known: 2 ** known["n"]),
        x=_below("n"),
    ),
    _arithmetic(
        "Select",
        f"[qml.X('out0') if flip else qml.I('out0') for flip in $table], {_X}, register('work', $w), partial=$partial",
        "x=($n, $x), out=(1, 0)",
        "$x, int($x < len($table) and $table[$x])",
        given="$x < len($table) or not $partial",
        since="0.43",
        weight=2,
        n=Integer(1, 4),
        w=Integer(0, 3),
        partial=FLAG,
        table=ListOf(Integer(0, 1), 1, lambda known: 2 ** known["n"]),
        x=_below("n"),
    ),
)

_WIRE = Integer(0, lambda known: known["n"] - 1)
_PAULIS = {name: Form(f"qml.{name}($w)", f"embedded(pauli_matrix({name!r}), [$w], $n)", w=_WIRE) for name in "XYZI"}
_HERMITIAN = {
    **_PAULIS,
    "H": Form("qml.H($w)", "embedded(pauli_sum([('X', 0.5**0.5), ('Z', 0.5**0.5)]), [$w], $n)", w=_WIRE),
    "projector": Form(
        "qml.Projector([$bit], $w)", "embedded(np.diag([1 - $bit, $bit]), [$w], $n)", bit=Integer(0, 1), w=_WIRE
    ),
}
OPERATOR = OneOf(
    **_HERMITIAN,
    S=Form("qml.S($w)", "embedded(np.diag([1, 1j]), [$w], $n)", w=_WIRE),
    **{
        f"R{axis}": Form(
            f"qml.R{axis}($t, $w)", f"embedded(evolution(pauli_matrix({axis!r}), $t / 2), [$w], $n)", t=ANGLE, w=_WIRE
        )
        for axis in "XZ"
    },
)
OPERATOR.grow(
    product=Form("$a @ $b", a=OPERATOR, b=OPERATOR, weight=3),
    sum=Form("$a + $b", a=OPERATOR, b=OPERATOR, weight=2),
    difference=Form("$a - $b", a=OPERATOR, b=OPERATOR),
    scaled=Form("$c * $a", c=COMPLEX, a=OPERATOR),
    adjoint=Form("qml.adjoint($a, lazy=$lazy)", "dagger($a)", lazy=Choice(True, False), a=OPERATOR),
    power=Form("$a ** $z", "np.linalg.matrix_power($a, $z)", z=Integer(0, 3), a=OPERATOR),
    commutator=Form("qml.commutator($a, $b)", "$a @ $b - $b @ $a", a=OPERATOR, b=OPERATOR, weight=0.5),
    combination=Form(
        "qml.Hamiltonian([$x, $y], [$a, $b])", "$x * $a + $y * $b", x=Real(), y=Real(), a=OPERATOR, b=OPERATOR
    ),
)
OBSERVABLE = OneOf(
    **_HERMITIAN,
    word=Form(
        "qml.pauli.string_to_pauli_word($p, dict(zip(range($n), range($n))))",
        "pauli_matrix($p)",
        p=Letters("IXYZ", "n"),
        weight=4,
    ),
)
OBSERVABLE.grow(
    sum=Form("$a + $b", a=OBSERVABLE, b=OBSERVABLE, weight=2),
    scaled=Form("$x * $a", x=Real(), a=OBSERVABLE),
    combination=Form(
        "qml.Hamiltonian([$x, $y], [$a, $b])", "$x * $a + $y * $b", x=Real(), y=Real(), a=OBSERVABLE, b=OBSERVABLE
    ),
)


def _of_operator(name: str, actual: str, **more: Any) -> Law:
    return Law(name, actual, "$a + 0j", tolerance=1e-4, n=Integer(1, 3), a=OPERATOR, **more)


ARITHMETIC = (
    _of_operator("Operator.matrix", "qml.matrix($a, wire_order=range($n))"),
    _of_operator("Operator.simplify", "qml.matrix(qml.simplify($a), wire_order=range($n))", weight=3),
    _of_operator("Operator.map_wires", "qml.matrix($a.map_wires({0: 'a'}), wire_order=['a', *range(1, $n)])"),
    Law(
        "Operator.eigvals",
        "np.sort(np.real(qml.eigvals($a + 0 * qml.I(range($n)))))",
        "np.linalg.eigvalsh($a)",
        tolerance=1e-6,
        n=Integer(1, 3),
        a=OBSERVABLE,
    ),
    Law(
        "pauli_decompose",
        "qml.matrix(qml.pauli_decompose(some_density(2**$n, 2, $seed)), wire_order=range($n))",
        "some_density(2**$n, 2, $seed)",
        tolerance=1e-6,
        weight=0.2,
        n=Integer(1, 3),
        seed=SEED,
    ),
)

_STATE = "some_state(2**$n, $seed)"
_MEASUREMENT = OneOf(
    expval=Form("qml.expval($a)", "lambda state: mean_of($a, state)", a=OBSERVABLE, weight=4),
    var=Form("qml.var($a)", "lambda state: mean_of($a @ $a, state) - mean_of($a, state) ** 2", a=OBSERVABLE),
)


def _measured(name: str, transform: str, options: str = "", **parts: Any) -> Law:
    return Law(
        name,
        f"results_after({transform}, [qml.StatePrep({_STATE}, range($n))], $asked{options})",
        f"np.array([result({_STATE}) for result in $asked])",
        tolerance=1e-6,
        depth=2,
        n=Integer(1, 3),
        seed=SEED,
        asked=ListOf(_MEASUREMENT, 1, 3),
        **parts,
    )


def _batched(name: str, options: str = "") -> Law:
    return Law(
        name,
        f"results_after(qml.transforms.{name}, [qml.RY(np.array($angles), 0)], [qml.expval($a)]{options})",
        "np.array([mean_of($a, np.array([np.cos(angle / 2), np.sin(angle / 2)])) for angle in $angles])",
        tolerance=1e-6,
        weight=0.2,
        n=Integer(1, 1),
        angles=ListOf(ANGLE, 1, 3),
        a=OneOf(**_PAULIS),
    )


MEASUREMENTS = (
    _measured("default.qubit.expval", "qml.transforms.convert_to_numpy_parameters"),
    _measured(
        "split_non_commuting",
        "qml.transforms.split_non_commuting",
        ", grouping_strategy=$strategy or None",
        strategy=Choice("default", "wires", "qwc", ""),
        weight=2,
    ),
    _measured("split_to_single_terms", "qml.transforms.split_to_single_terms"),
    _measured("diagonalize_measurements", "qml.transforms.diagonalize_measurements", ", to_eigvals=$eig", eig=FLAG),
    _batched("broadcast_expand"),
    _batched("batch_params", ", all_operations=True"),
)


class PennyLaneLaws(Laws):
    table: ClassVar = {"gates": GATES, "templates": TEMPLATES, "arithmetic": ARITHMETIC, "measurements": MEASUREMENTS}
    refusals = (
        Refusal("ValueError", r"(?i)commut", ("diagonalize_measurements",)),
        Refusal("RuntimeError", r"^Cannot split up terms in sums for MeasurementProcess"),
    )
