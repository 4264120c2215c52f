"""Symbolic expressions, and classical ones with their types."""

from __future__ import annotations

from typing import Any

from qfuzz.targets.laws.inputs import FLAG, Choice, Form, Indices, Integer, ListOf, OneOf, Real
from qfuzz.targets.laws.table import Law

_SIGNS = {"add": "+", "sub": "-", "mul": "*", "div": "/", "pow": "**"}
_SIGN = Choice(*_SIGNS, write=_SIGNS.__getitem__)
_LOOSER = Choice("add", "sub", "mul", write=_SIGNS.__getitem__)
_TIGHTER = Choice("mul", "div", "pow", write=_SIGNS.__getitem__)
_FACTOR = Choice(2, 3, -1, -2, 0.5, 4)
_NUMBER = Choice(2, 3, 1, -1, -2, 0.5, -0.5, 1.5, 2.0, 0, 4, 0.1)
_FUNCTION = Choice("sin", "cos", "tan", "arcsin", "arccos", "arctan", "exp", "log", write=str)

_E = OneOf(a=Form("a", "x"), b=Form("b", "y"), c=Form("c", "z"))
# A simplifier's rules need parts that are alike, which independent draws seldom give.
_E.grow(
    binary=Form("$u $op $v", weight=4, op=_SIGN, u=_E, v=_E),
    number_right=Form("$u $op $k", weight=3, op=_SIGN, u=_E, k=_NUMBER),
    number_left=Form("$k $op $u", weight=2, op=_SIGN, u=_E, k=_NUMBER),
    same_number=Form("($u $inner $k) $op ($v $inner $k)", op=_SIGN, inner=_SIGN, u=_E, v=_E, k=_NUMBER),
    # The shapes of the distributive laws, true or tempting.
    common_right=Form("($u $inner $k) $op ($v $inner $k)", weight=4, op=_LOOSER, inner=_TIGHTER, u=_E, v=_E, k=_FACTOR),
    common_left=Form("($k $inner $u) $op ($k $inner $v)", op=_LOOSER, inner=_TIGHTER, u=_E, v=_E, k=_FACTOR),
    same_term=Form("($u $inner $k) $op ($u $inner $m)", op=_SIGN, inner=_SIGN, u=_E, k=_NUMBER, m=_NUMBER),
    again_left=Form("$u $op ($u $inner $v)", op=_SIGN, inner=_SIGN, u=_E, v=_E),
    again_right=Form("($v $inner $u) $op $u", op=_SIGN, inner=_SIGN, u=_E, v=_E),
    negative=Form("-$u", u=_E),
    function=Form("$u.$f()", "np.$f($u)", weight=2, f=_FUNCTION, u=_E),
    same_function=Form("$u.$f() $op $v.$f()", "np.$f($u) $op np.$f($v)", op=_SIGN, f=_FUNCTION, u=_E, v=_E),
    abs=Form("abs($u)", "np.abs($u)", weight=0.5, u=_E),
    sign=Form("$u.sign()", "np.sign($u)", weight=0.3, u=_E),
    conjugate=Form("$u.conjugate()", "$u", weight=0.3, u=_E),
)
_POINT = ListOf(Real(-2.5, 2.5, (1.0, -1.0, 0.5, 2.0)), 3)
_SETUP = "a, b, c = map(Parameter, 'abc')\nvalues = dict(zip([a, b, c], $at))\n"
_VALUE = "float((lambda x, y, z: $e)(*$at))"


def _symbolic(name: str, actual: str, expected: str = _VALUE, **more: Any) -> Law:
    more = {"given": "is_tame('$e', $at)", "tolerance": 1e-7, "e": _E, "at": _POINT, **more}
    return Law(name, _SETUP + actual, expected, **more)


_ONE_BY_ONE = """\
bound = $e
for symbol in [[a, b, c][at] for at in $order]:
    bound = bound.assign(symbol, values[symbol]) if symbol in bound.parameters else bound
complex(bound)"""
_IN_CIRCUIT = "qc = QuantumCircuit(1)\nqc.rz($e, 0)\n"
_ITS_ANGLE = "float(qc.assign_parameters(own_part(qc, values)).data[0].operation.params[0])"
_THROUGH_QPY = "file = io.BytesIO()\nqiskit.qpy.dump(qc, file)\n(qc,) = qiskit.qpy.load(io.BytesIO(file.getvalue()))\n"
_VECTOR = "v = ParameterVector('v', $size)\nfirst = v[0]\nv.resize($new)\nqc = QuantumCircuit(1)\n"

SYMBOLIC = (
    _symbolic("ParameterExpression.bind", "number_at($e, values)", weight=4),
    _symbolic("ParameterExpression.bind_all", "complex($e.bind_all(values))", since="2.2"),
    _symbolic("ParameterExpression.assign", _ONE_BY_ONE, order=Indices(3, 3)),
    _symbolic("ParameterExpression.simplify", "number_at($e.simplify(), values)", since="2.6", weight=2),
    _symbolic(
        "ParameterExpression.subs",
        "number_at($e.subs({a: $inner}, allow_unknown_parameters=True), values)",
        "float((lambda x, y, z: (lambda x: $e)($inner))(*$at))",
        given="is_tame('$inner', $at) and is_tame('$e', [(lambda x, y, z: $inner)(*$at), *$at[1:]])",
        depth=2,
        inner=_E,
    ),
    _symbolic(
        "ParameterExpression.gradient",
        "number_at($e.gradient(a), values)",
        "slope(lambda x, y, z: $e, $at, 0)",
        given="is_tame('$e', $at) and 'sign' not in '$e'",
        tolerance=1e-4,
        weight=2,
    ),
    _symbolic(
        "ParameterExpression.sympify",
        "formula = $e.sympify()\n"
        "complex(formula.subs({one: dict(zip('abc', $at))[one.name] for one in formula.free_symbols}))",
        requires="sympy",
        weight=0.3,
    ),
    _symbolic(
        "ParameterExpression.__eq__",
        "[$e == $e, hash($e) == hash($e), $e == $other]",
        "[True, True, False]",
        given="is_tame('$e + $other', $at) and abs((lambda x, y, z: $e - $other)(*$at)) > 1e-3",
        depth=2,
        other=_E,
    ),
    _symbolic(
        "ParameterExpression.numeric",
        "bound = $e.bind(own_part($e, values))\n[bound.numeric(), bound.is_real()]",
        f"[{_VALUE}, True]",
    ),
    _symbolic("ParameterExpression.__reduce__", "number_at(pickle.loads(pickle.dumps($e)), values)"),
    _symbolic("symbolic angle", _IN_CIRCUIT + _ITS_ANGLE),
    _symbolic("symbolic angle in QPY", _IN_CIRCUIT + _THROUGH_QPY + _ITS_ANGLE),
    Law(
        "ParameterVector",
        _VECTOR + "for one in v[::-1]:\n    qc.rz(one, 0)\n"
        "bound = qc.assign_parameters({v: range(len(v))} if $by_vector else range(len(v)))\n"
        "[[float(one.params[0]) for one in bound.data], [v.index(one) for one in v.params], v[0] == first]",
        "[list(range($new))[::-1], list(range($new)), True]",
        weight=0.3,
        size=Integer(1, 12),
        new=Integer(1, 12),
        by_vector=FLAG,
    ),
)

# The register `r` has `w` bits and the value `x`. The register `s` has as many, and the value `y`; `t` is one bit.
_LITERAL = Integer(0, lambda known: 2 ** known["w"] - 1)
_BITWISE = {"bit_and": "&", "bit_or": "|", "bit_xor": "^"}
_ARITHMETIC = {"add": "+", "sub": "-", "mul": "*"}
_ORDERS = {"equal": "==", "not_equal": "!=", "less": "<", "less_equal": "<=", "greater": ">", "greater_equal": ">="}
_UINT = OneOf(
    r=Form("expr.lift(r)", "x"),
    s=Form("expr.lift(s)", "y"),
    literal=Form("expr.lift($k, types.Uint($w))", "$k", k=_LITERAL),
)
_BOOL = OneOf(t=Form("expr.lift(t)", "z"), truth=Form("expr.lift($k)", "$k", k=FLAG))
_OPERAND = OneOf(bare=Form("$k", k=_LITERAL), register=Form("s", "y"))
_OPERAND.grow(term=Form("$u", weight=3, u=_UINT))


def _wrapping(signs: dict[str, str], other: Any, since: str = "") -> dict[str, Form]:
    return {
        name: Form(f"expr.{name}($u, $v)", f"($u {sign} $v) % 2**$w", since=since, u=_UINT, v=other)
        for name, sign in signs.items()
    }


_UINT.grow(
    **_wrapping(_BITWISE, _OPERAND),
    **_wrapping(_ARITHMETIC, _OPERAND, "2.0"),
    **_wrapping({"shift_left": "<<", "shift_right": ">>"}, Integer(0, 5)),
    reversed_operands=Form("expr.bit_xor($k, $u)", "$k ^ $u", k=_LITERAL, u=_UINT),
    bit_not=Form("expr.bit_not($u)", "~$u % 2**$w", u=_UINT),
    from_bool=Form("expr.cast($u, types.Uint($w))", "int($u)", u=_BOOL),
)
_BOOL.grow(
    **{name: Form(f"expr.{name}($u, $v)", f"$u {sign} $v", u=_UINT, v=_OPERAND) for name, sign in _ORDERS.items()},
    **{name: Form(f"expr.{name}($u, $v)", f"$u {sign} $v", u=_BOOL, v=_BOOL) for name, sign in _BITWISE.items()},
    wider=Form("expr.less($u, expr.lift($k, types.Uint(9)))", "$u < $k", u=_UINT, k=Integer(0, 300)),
    logic_and=Form("expr.logic_and($u, $v)", "bool($u and $v)", u=_BOOL, v=_UINT),
    logic_or=Form("expr.logic_or($u, $v)", "bool($u or $v)", u=_UINT, v=_BOOL),
    logic_not=Form("expr.logic_not($u)", "not $u", u=_UINT),
    index=Form("expr.index($u, $k)", "$u >> $k & 1", u=_UINT, k=Integer(0, lambda known: known["w"] - 1)),
    legacy=Form("expr.lift_legacy_condition((r, $k))", "(x) == $k", k=Integer(0, 40)),
)
_REGISTERS = "r, s, t = ClassicalRegister($w, 'r'), ClassicalRegister($w, 's'), Clbit()\n"
_CLASSICAL_INPUTS: dict[str, Any] = {"w": Integer(1, 5), "at": ListOf(_LITERAL, 2), "bit": FLAG}
_READ = "classical_value(node, [*r, *s, t], $at[0] | $at[1] << $w | $bit << 2 * $w)"
_MEANT = "int((lambda x, y, z: $e)(*$at, $bit))"
_MOVED = """\
inner = QuantumCircuit([Qubit(), t], r, s)
with inner.if_test($e):
    inner.x(0)
r, s, t = ClassicalRegister($w, 'u'), ClassicalRegister($w, 'v'), Clbit()
outer = QuantumCircuit([Qubit()], s, r, [t]).compose(inner, [0], [t, *r, *s])
node = outer.data[0].operation.condition
"""
_TYPE = OneOf(
    Bool=Form("types.Bool()", "'Bool', 0"),
    Uint=Form("types.Uint($k)", "'Uint', $k", weight=3, k=Integer(1, 3)),
    Float=Form("types.Float()", "'Float', 0", since="2.0"),
    Duration=Form("types.Duration()", "'Duration', 0", since="2.0"),
)

CLASSICAL = (
    Law(
        "expr of Uint",
        f"{_REGISTERS}node = $e\n[{_READ}, node.type.width]",
        f"[{_MEANT}, $w]",
        **_CLASSICAL_INPUTS,
        e=_UINT,
    ),
    Law(
        "expr of Bool",
        f"{_REGISTERS}node = $e\n[{_READ}, node.type == types.Bool()]",
        f"[{_MEANT}, True]",
        **_CLASSICAL_INPUTS,
        e=_BOOL,
    ),
    Law("expr after compose", _REGISTERS + _MOVED + _READ, _MEANT, **_CLASSICAL_INPUTS, e=_BOOL),
    Law(
        "expr.structurally_equivalent",
        _REGISTERS + "[expr.structurally_equivalent($e, one) for one in (deepcopy($e), $other)] + [$e == $other]",
        "[True, False, False]",
        given="(lambda x, y, z: bool($e) != bool($other))(*$at, $bit)",
        **_CLASSICAL_INPUTS,
        e=_BOOL,
        other=_BOOL,
    ),
    Law(
        "expr.iter_vars",
        _REGISTERS + "sorted({getattr(one.var, 'name', 't') for one in expr.iter_vars($e)})",
        "[name for name, value in zip('rst', 'xyz') if f'({value})' in '$e']",
        w=Integer(1, 5),
        e=_UINT,
    ),
    Law(
        "types.order",
        "[types.is_subtype($u, $v, $strict), types.is_supertype($v, $u, $strict), types.order($u, $v).name == 'NONE',"
        " types.cast_kind($u, $v).name == 'EQUAL', types.order($u, $v).name == 'NONE' or types.greater($u, $v) == $v]",
        "[$u[0] == $v[0] and $u[1] + $strict <= $v[1]] * 2 + [$u[0] != $v[0], $u == $v, $u[0] != $v[0] or $u <= $v]",
        weight=0.3,
        u=_TYPE,
        v=_TYPE,
        strict=FLAG,
    ),
)
