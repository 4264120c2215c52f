"""Pauli strings and sums, projectors and linear combinations, against their matrices."""

from __future__ import annotations

from functools import partial
from typing import Any

from qfuzz.targets.cirq.laws.cliffords import CLIFFORD_OPS
from qfuzz.targets.cirq.laws.terms import COMMON_GATE, QUBIT_SIZES, QUBITS, TURNS, Wires
from qfuzz.targets.laws.inputs import (
    COMPLEX,
    FLAG,
    SEED,
    Choice,
    Form,
    Input,
    Integer,
    Letters,
    ListOf,
    OneOf,
    Real,
    Sized,
    alike,
    among,
)
from qfuzz.targets.laws.table import Law

_law = partial(Law, depth=2, tolerance=1e-7, **QUBIT_SIZES)
_LETTERS = Letters("XYZI", "n")
_UNIT, _SIGN = among(1, -1, 1j, -1j), Choice(1, -1)
_FACTOR = among(2, -1, 1j, 0.5 - 2j)
_WIRE = Integer(0, lambda known: known["n"] - 1)
_ALL = Wires("n", "n")


def _string(coefficient: Input) -> Form:
    return Form(
        "cirq.PauliString(dict(zip($at, $p)), coefficient=$c)",
        "$c * placed_on(pauli_matrix($p), $at, $n)",
        at=_ALL,
        p=_LETTERS,
        c=coefficient,
    )


def _algebra(terms: OneOf, *signs: str) -> dict[str, Form]:
    """The operators that mean the same for matrices."""
    binary = {"+": ("add", "+"), "-": ("subtract", "-"), "*": ("multiply", "@")}
    return {
        **{binary[sign][0]: Form(f"$a {sign} $b", f"$a {binary[sign][1]} $b", a=terms, b=terms) for sign in signs},
        "negate": Form("-$a", weight=0.4, a=terms),
        "scale": Form("$a * $c", weight=0.4, a=terms, c=_FACTOR),
        "scale_left": Form("$c * $a", weight=0.4, a=terms, c=_FACTOR),
        "divide": Form("$a / $c", weight=0.4, a=terms, c=_FACTOR),
    }


def _in_place(terms: OneOf, copy: str, **meanings: str) -> dict[str, Form]:
    return {
        name: Form(f"$a.{copy}().__{name}__($b)", meaning, weight=0.5, a=terms, b=terms)
        for name, meaning in meanings.items()
    }


def _power(terms: OneOf, *exponents: int) -> Form:
    return Form("$a ** $k", "np.linalg.matrix_power($a, $k)", a=terms, k=Choice(*exponents))


_SINGLE = Form("getattr(cirq, $p)(cirq.q($i))", "placed_on(pauli_matrix($p), [$i], $n)", p=Letters("XYZ", 1), i=_WIRE)
STRING = OneOf(PauliString=_string(_UNIT), single=_SINGLE)
STRING.grow(
    **_algebra(STRING, "*"),
    contents=Form("cirq.PauliString($a, $c, [$b])", "$c * $a @ $b", a=STRING, b=STRING, c=_FACTOR),
    map_qubits=Form(f"$a.map_qubits(dict(zip({QUBITS}, $at)))", "placed_on($a, $at, $n)", a=STRING, at=_ALL),
    dense=Form("$a.dense($at).on(*$at)", "$a", a=STRING, at=_ALL),
    mutable=Form("(+-$a.mutable_copy()).mutable_copy().frozen()", "-$a", a=STRING),
    from_json=Form("from_json($a)", "$a", weight=0.3, a=STRING),
)
DENSE = OneOf(
    DensePauliString=Form("cirq.DensePauliString($p, coefficient=$c)", "$c * pauli_matrix($p)", p=_LETTERS, c=_UNIT),
    one_hot=Form(
        "cirq.MutableDensePauliString.one_hot(index=$i, length=$n, pauli=$p)",
        "placed_on(pauli_matrix($p), [$i], $n)",
        i=_WIRE,
        p=Letters("XYZI", 1),
    ),
)
DENSE.grow(
    **_algebra(DENSE, "*"),
    **_in_place(DENSE, "mutable_copy", imul="$a @ $b"),
    power=_power(DENSE, 2, 3, -1, 0, -2),
    copy=Form("+$a.copy().frozen().copy(pauli_mask=$a.pauli_mask)", "$a", a=DENSE),
    itruediv=Form("$a.mutable_copy().__itruediv__($c)", "$a / $c", weight=0.4, a=DENSE, c=_FACTOR),
)
SUM = OneOf(
    from_pauli_strings=Form(
        "cirq.PauliSum.from_pauli_strings($terms)", "sum($terms)", terms=ListOf(_string(COMPLEX), 1, 3)
    ),
    wrap=Form("cirq.PauliSum.wrap($a)", "$a", a=_string(_UNIT)),
    strings=Form("$a + $b - $c", a=_SINGLE, b=_string(_UNIT), c=_SINGLE),
)
SUM.grow(
    **_algebra(SUM, "+", "-", "*"),
    **_in_place(SUM, "copy", iadd="$a + $b", isub="$a - $b", imul="$a @ $b"),
    power=_power(SUM, 2, 0, 1, 3),
    with_string=Form("$s * $a * $s - $s", "$s @ $a @ $s - $s", a=SUM, s=_string(_UNIT)),
    with_number=Form("$c + ($c - $a)", "2 * $c * np.eye(2 ** $n) - $a", a=SUM, c=_FACTOR),
    from_json=Form("from_json($a)", "$a", weight=0.3, a=SUM),
)
_PROJECTOR = Form(
    "cirq.ProjectorString(dict(zip($at, $v)), $c)",
    "$c * placed_on(tensor(*[np.diag([1 - bit, bit]) for bit in $v]), $at, $n)",
    k=Integer(1, "n"),
    at=Wires("k", "n"),
    v=ListOf(Integer(0, 1), "k"),
    c=_FACTOR,
)
_PROJECTORS = OneOf(
    ProjectorSum=Form("cirq.ProjectorSum.from_projector_strings($terms)", "sum($terms)", terms=ListOf(_PROJECTOR, 1, 3))
)
_PROJECTORS.grow(
    **_algebra(_PROJECTORS, "+", "-"),
    with_strings=Form("$a + $b - $c", a=_PROJECTORS, b=_PROJECTOR, c=_PROJECTOR),
    from_json=Form("from_json($a)", "$a", weight=0.3, a=_PROJECTORS),
)
_GATES = OneOf(
    weighted_gate=Form("$g * $c", g=COMMON_GATE, c=_FACTOR),
    gates=Form("$g / 2 + $h - $i", **alike("ghi", COMMON_GATE)),
)
_GATES.grow(**_algebra(_GATES, "+", "-"), **_in_place(_GATES, "copy", iadd="$a + $b", isub="$a - $b"))
_OBSERVABLE = OneOf(
    string=_string(Real()),
    sum=Form("cirq.PauliSum.from_pauli_strings($terms)", "sum($terms)", terms=ListOf(_string(Real()), 1, 3)),
    projectors=_PROJECTORS.forms["ProjectorSum"],
)
_PHASOR = Form(
    "cirq.PauliStringPhasor($s, exponent_neg=$t, exponent_pos=$u)",
    "turned($s, $t - $u) * 1j ** (2 * $u)",
    s=Form(
        "$c * cirq.PauliString(dict(zip($at, $p)))",
        "$c * placed_on(pauli_matrix($p), $at, $n)",
        at=_ALL,
        p=Letters("XYZ", "n"),
        c=_SIGN,
    ),
    t=TURNS,
    u=TURNS,
)
_NOT_TRIVIAL = "'I' * $n not in pauli_weights($a)"


def _of_string(name: str, call: str, expected: str, **more: Any) -> Law:
    """The call gives a string or a sum."""
    return _law(name, f"({call}).matrix({QUBITS})", expected, **{"depth": 0, "a": STRING, **more})


PAULIS = (
    _of_string("PauliString", "$a", "$a", depth=3, weight=4),
    _of_string("PauliSum", "$a", "$a", depth=2, weight=4, a=SUM),
    _of_string("DensePauliString", "$a.sparse()", "$a", depth=3, weight=3, a=DENSE),
    _law("ProjectorSum", f"$a.matrix({QUBITS}).toarray()", "$a + 0j", given="np.any($a)", weight=2, a=_PROJECTORS),
    _law("LinearCombinationOfGates", "$a.matrix()", "$a + 0j", given="abs($a).max() > 1e-6", weight=2, a=_GATES),
    _law(
        "PauliSum.sparse_matrix",
        "$a.sparse_matrix($at).toarray()",
        "placed_on($a, np.argsort($at), $n)",
        depth=0,
        since="1.7",
        a=SUM,
        at=_ALL,
    ),
    _law(
        "PauliString._unitary_",
        f"string = $a\n[matrix_on(string, $n), cirq.Circuit(string).unitary({QUBITS}), "
        "matrix_on(cirq.decompose_once(string, string), $n)]",
        "[$a] * 3",
        a=_string(_UNIT),
    ),
    _law(
        "PauliString._commutes_",
        f"[cirq.commutes($a, $b), cirq.commutes($a.dense({QUBITS}), $b.dense({QUBITS}))]",
        "[vanishes($a @ $b - $b @ $a)] * 2",
        depth=0,
        a=STRING,
        b=STRING,
    ),
    _law(
        "PauliString.items",
        f"first, second = [cirq.PauliString(dict(zip({QUBITS}, letters))) for letters in ($p, $r)]\n"
        f"[[''.join(str(one.get(wire, 'I')) for wire in {QUBITS}), len(one), bool(one), sorted(places(one)), "
        "sorted(map(str, one.values())), cirq.q(0) in one] for one in (first, first.mutable_copy())]"
        " + [sorted(str(a) + str(b) for a, b in first.zip_paulis(second)), first.equal_up_to_coefficient(-second)]",
        "[[$p, len(kept := $p.replace('I', '')), bool(kept), [i for i in range($n) if $p[i] != 'I'], sorted(kept), "
        "$p[0] != 'I']] * 2"
        " + [sorted(a + b for a, b in zip($p, $r) if 'I' not in a + b), $p == $r]",
        p=_LETTERS,
        r=_LETTERS,
    ),
    _law(
        "PauliString.__pow__",
        "matrix_on($a ** $k, $n)",
        "np.linalg.matrix_power($a, $k)",
        given=_NOT_TRIVIAL,
        a=_string(_UNIT),
        k=Choice(2, 3, -1, 1, -2),
    ),
    _law(
        "PauliString.__rpow__",
        "matrix_on(np.exp(1j * $t * $a), $n)",
        "evolution($a, -$t)",
        given=_NOT_TRIVIAL,
        a=_string(_SIGN),
        t=Real(),
    ),
    _law(
        "PauliString.to_z_basis_ops",
        f"string = $a\nframe = matrix_on(string.to_z_basis_ops(), $n)\nframe @ string.matrix({QUBITS}) @ dagger(frame)",
        "placed_on(pauli_matrix('Z' * len(string)), places(string), $n)",
        a=_string(Choice(1)),
    ),
    _of_string("PauliString.conjugated_by", "$a.conjugated_by($ops)", "dagger($ops) @ $a @ $ops", ops=CLIFFORD_OPS),
    _of_string(
        "PauliString.after",
        "$a.after($ops).before($more)",
        "dagger($more) @ $ops @ $a @ dagger($ops) @ $more",
        ops=CLIFFORD_OPS,
        more=CLIFFORD_OPS,
    ),
    _of_string(
        "MutablePauliString.inplace_after",
        "$a.mutable_copy().inplace_after($ops).frozen()",
        "$ops @ $a @ dagger($ops)",
        ops=CLIFFORD_OPS,
    ),
    # The names say on which side the string itself stands.
    _of_string(
        "MutablePauliString.inplace_left_multiply_by",
        "$a.mutable_copy().inplace_left_multiply_by($b).frozen()",
        "$a @ $b",
        b=STRING,
    ),
    _of_string(
        "MutablePauliString.inplace_right_multiply_by",
        "$a.mutable_copy().inplace_right_multiply_by([$b, $c]).frozen()",
        "$b @ $c @ $a",
        b=STRING,
        c=STRING,
    ),
    _of_string(
        "MutablePauliString.__mul__", "$c * cirq.MutablePauliString($a) * $b", "$c * $a @ $b", b=STRING, c=_FACTOR
    ),
    _of_string(
        "MutablePauliString.transform_qubits",
        "from_json($a.mutable_copy()).transform_qubits(lambda wire: $at[wire.x], inplace=$inplace).frozen()",
        "placed_on($a, $at, $n)",
        at=_ALL,
        inplace=FLAG,
    ),
    _law(
        "MutablePauliString.__setitem__",
        f"sparse, dense = cirq.MutablePauliString(dict(zip({QUBITS}, $p))), cirq.MutableDensePauliString($p)\n"
        "sparse[cirq.q($i)] = dense[$i] = $r\ndense[:$i] = dense[:$i]\n"
        f"[sparse.frozen().matrix({QUBITS}), cirq.unitary(dense), ''.join(map(str, dense))]",
        "[pauli_matrix(new := $p[:$i] + $r + $p[$i + 1 :]), pauli_matrix(new), new]",
        p=_LETTERS,
        i=_WIRE,
        r=Letters("XYZI", 1),
    ),
    _of_string("DensePauliString.__mul__", "($a * $b).sparse()", "$a @ $b", since="1.7", a=DENSE, b=STRING),
    _law(
        "DensePauliString.tensor_product",
        "cirq.unitary(abs($c * $a.tensor_product($b)))",
        "pauli_matrix(*pauli_weights(np.kron($a, $b)))",
        depth=0,
        n=Integer(1, 2),
        a=DENSE,
        b=Sized(DENSE, n=1),
        c=_UNIT,
    ),
    _law(
        "MutableDensePauliString.inline_gaussian_elimination",
        "rows = [cirq.MutableDensePauliString(letters) for letters in $p]\n"
        "cirq.MutableDensePauliString.inline_gaussian_elimination(rows)\n"
        "[pauli_group([cirq.unitary(row) for row in rows]), 2 ** sum(row.pauli_mask.any() for row in rows)]",
        "[group := pauli_group(map(pauli_matrix, $p)), len(group)]",
        p=ListOf(_LETTERS, 1, 4),
    ),
    _law(
        "PauliSum.with_qubits",
        "total = $a\nmoved = $at[: len(total.qubits)]\n"
        "[total.with_qubits(*moved).matrix(moved), len(total), bool(total)]",
        "[total.matrix(), len(list(total)), bool(list(total))]",
        depth=0,
        a=SUM,
        at=_ALL,
    ),
    *(
        _law(
            f"expectation_from_{kind}",
            f"$a.expectation_from_{kind}({state}, dict(zip({QUBITS}, places($at))))",
            f"np.trace(placed_on($a, $at, $n) @ {density})",
            weight=2,
            a=_OBSERVABLE,
            at=_ALL,
            seed=SEED,
        )
        for kind, state, density in (
            ("state_vector", "some_state(2 ** $n, $seed)", "pure(some_state(2 ** $n, $seed))"),
            ("density_matrix", *["some_density(2 ** $n, 2, $seed)"] * 2),
        )
    ),
    _law(
        "PauliStringPhasor",
        f"matrix_on(cirq.PauliStringPhasor(cirq.PauliString(dict(zip({QUBITS}, $p))), {QUBITS}, exponent_neg=$t), $n)",
        "turned(pauli_matrix($p), $t)",
        p=_LETTERS,
        t=TURNS,
    ),
    _law(
        "PauliStringPhasor.conjugated_by",
        "matrix_on($a.conjugated_by($ops), $n)",
        "dagger($ops) @ $a @ $ops",
        since="1.5",
        a=_PHASOR,
        ops=CLIFFORD_OPS,
    ),
    _law(
        "PauliStringPhasor.map_qubits",
        f"matrix_on($a.map_qubits(dict(zip({QUBITS}, $at))), $n)",
        "placed_on($a, $at, $n)",
        a=_PHASOR,
        at=_ALL,
    ),
    _law(
        "PauliStringPhasor.merged_with",
        "first, second = $a, $b\n"
        "matrix_on(first.merged_with(second) if first.can_merge_with(second) else [first, second], $n)",
        "$b @ $a",
        n=Integer(1, 2),
        a=_PHASOR,
        b=_PHASOR,
    ),
    _law(
        "PauliStringPhasor.equal_up_to_global_phase",
        "first = $a\nsecond = cirq.PauliStringPhasor(first.pauli_string, exponent_neg=$t, exponent_pos=$u)\n"
        "said = first.equal_up_to_global_phase(second), first.gate.equal_up_to_global_phase(second.gate)\n"
        "[matrix_on(second if any(said) else first, $n), "
        "first.exponent_relative % 2 - (first.exponent_neg - first.exponent_pos) % 2]",
        "[$a, 0.0]",
        phase=False,
        a=_PHASOR,
        t=TURNS,
        u=TURNS,
    ),
    *(
        _law(
            f"PauliSumExponential.{name}",
            f"whole = cirq.PauliSumExponential(cirq.PauliSum.from_pauli_strings($terms), $t) ** 2\n{call}",
            "evolution(sum($terms), -2 * $t)",
            given=(
                "all(np.allclose(a @ b, b @ a) for a in $terms for b in $terms) "
                "and len(set(map(str, map(list, map(pauli_weights, $terms))))) == len($terms)"
            ),
            terms=ListOf(_PHASOR.parts["s"], 2, 3),
            n=Integer(2, 3),
            t=TURNS,
        )
        for name, call in (
            ("__iter__", "matrix_on(whole.with_qubits(*whole.qubits), $n)"),
            ("matrix", "whole.matrix()"),
        )
    ),
    _law(
        "LinearCombinationOfOperations",
        "total = cirq.LinearCombinationOfOperations({$g.on(*$at): $c}) + "
        "cirq.LinearCombinationOfOperations({$h.on($at[0]): 3})\n"
        "[total.matrix(), pauli_sum(cirq.pauli_expansion(total).items())]",
        "[$c * placed_on($g, $at, $n) + 3 * placed_on($h, $at[:1], $n)] * 2",
        at=_ALL,
        g=COMMON_GATE,
        h=Sized(COMMON_GATE, n=1),
        c=_FACTOR,
    ),
    Law(
        "pow_pauli_combination",
        "terms = dict(zip([cirq.I, cirq.X, cirq.Y, cirq.Z], $c))\n"
        "ops = cirq.LinearCombinationOfOperations({gate(cirq.q(0)): c for gate, c in terms.items()})\n"
        "[(cirq.LinearCombinationOfGates(terms) ** $k).matrix(), (ops ** $k).matrix()]",
        "[np.linalg.matrix_power(pauli_sum(list(zip('IXYZ', $c))), $k)] * 2",
        given="abs(np.linalg.matrix_power(pauli_sum(list(zip('IXYZ', $c))), $k)).max() > 1e-6",
        tolerance=1e-7,
        c=ListOf(_FACTOR, 4),
        k=Integer(0, 5),
    ),
    Law(
        "Pauli.phased_pauli_product",
        "first, second = cirq.Pauli.by_index($i), cirq.Pauli.by_relative_index(cirq.Pauli.by_index($i), $k)\n"
        "factor, product = first.phased_pauli_product(second)\n"
        "[factor * cirq.unitary(product), second.relative_index(first), first < second, first > second, "
        "cirq.unitary(first) @ first.basis[-1].on(cirq.q(0)).state_vector()]",
        "[pauli_matrix('XYZ'[$i]) @ pauli_matrix('XYZ'[($i + $k) % 3]), $k, $k == 1, $k == -1, "
        "-first.basis[-1].on(cirq.q(0)).state_vector()]",
        weight=0.5,
        i=Integer(0, 2),
        k=Integer(-1, 1),
    ),
)
