"""Classical operations and expressions, against Python's integers. The registers `a`, `b` and `r` have three bits."""

from __future__ import annotations

from functools import partial
from typing import Any

from qfuzz.targets.laws.inputs import FLAG, Choice, Form, Integer, Letters, ListOf, OneOf
from qfuzz.targets.laws.table import Law

_VALUE, _PLACE = Integer(0, 7), Integer(0, 2)
_SIGNS = {"and": "&", "or": "|", "xor": "^"}
_START = (
    "c = Circuit()\na, b, r = [c.add_c_register(name, 3) for name in 'abr']\n"
    "c.add_c_setreg($x, a).add_c_setreg($y, b).add_c_setreg($z, r)\n"
)
_RESULT = "sum(simulate(c, [], np.ones(()))[0][0][bit] << at for at, bit in enumerate(r.to_list()))"
_law = partial(Law, x=_VALUE, y=_VALUE, z=_VALUE)
_TABLE = ListOf(Choice(False, True), 4)
_BIT = "with_bits($z, {}, 1, $j)".format
# Each writes into `r`.
_WRITES: dict[str, tuple[str, str, dict[str, Any]]] = {
    **{f"add_c_{name}": ("a[$i], b[$i], r[$j]", _BIT(f"($x {sign} $y) >> $i"), {}) for name, sign in _SIGNS.items()},
    **{f"add_c_{name}_to_registers": ("a, b, r", f"$x {sign} $y", {}) for name, sign in _SIGNS.items()},
    "add_c_not": ("a[$i], r[$j]", _BIT("~$x >> $i"), {}),
    "add_c_not_to_registers": ("a, r", "7 - $x", {}),
    "add_c_copyreg": ("b, r", "$y", {}),
    "add_c_copybits": ("[a[$i]], [r[$j]]", _BIT("$x >> $i"), {}),
    "add_c_setbits": ("[$on], [r[$j]]", _BIT("$on"), {"on": FLAG}),
    "add_c_range_predicate": (
        "$low, $high, a.to_list(), r[$j]",
        _BIT("$low <= $x <= $high"),
        {"low": _VALUE, "high": _VALUE},
    ),
    "add_c_predicate": ("$table, [a[0], a[1]], r[$j]", _BIT("$table[$x & 3]"), {"table": _TABLE}),
    "add_c_modifier": ("$table, [a[0]], r[$j]", _BIT("$table[$x & 1 | ($z >> $j & 1) << 1]"), {"table": _TABLE}),
    "add_c_transform": ("$table, r.to_list()", "$table[$z]", {"table": ListOf(_VALUE, 8)}),
}
_COMPARISONS = {"eq": "==", "neq": "!=", "lt": "<", "gt": ">", "leq": "<=", "geq": ">="}
_REGISTER = OneOf(a=Form("a", "$x"), b=Form("b", "$y"))
_BITWISE = OneOf(**{name: Form(f"$u {sign} $v", u=_REGISTER, v=_REGISTER) for name, sign in _SIGNS.items()})
_BITWISE.grow(
    **{f"nested_{name}": Form(f"$u {sign} $v", u=_BITWISE, v=_BITWISE) for name, sign in _SIGNS.items()},
    **{f"constant_{name}": Form(f"$k {sign} $u", weight=0.5, k=_VALUE, u=_BITWISE) for name, sign in _SIGNS.items()},
)
_ARITHMETIC = OneOf(
    bitwise=Form("$u", u=_BITWISE),
    **{
        name: Form(f"$u {sign} $v", f"($u {sign} $v) % 8", u=_BITWISE, v=_REGISTER)
        for name, sign in (("add", "+"), ("subtract", "-"), ("multiply", "*"), ("left", "<<"), ("right", ">>"))
    },
    RegNot=Form("create_reg_logic_exp(RegWiseOp.NOT, [$u])", "7 - $u", u=_BITWISE),
)
_ONE_BIT = Form("[a, b][$which][$i]", "[$x, $y][$which] >> $i & 1", which=Integer(0, 1), i=_PLACE)
_LOGIC = OneOf(**{name: Form(f"$u {sign} $v", u=_ONE_BIT, v=_ONE_BIT) for name, sign in _SIGNS.items()})
_LOGIC.grow(
    **{f"nested_{name}": Form(f"$u {sign} $v", u=_LOGIC, v=_LOGIC) for name, sign in _SIGNS.items()},
    **{
        f"constant_{name}": Form(f"$k {sign} $u", weight=0.5, k=Integer(0, 1), u=_LOGIC)
        for name, sign in _SIGNS.items()
    },
    BitNot=Form("create_logic_exp(BitWiseOp.NOT, [$u])", "1 - $u", u=_LOGIC),
)
_CONDITION = OneOf(
    if_bit=Form("if_bit($u)", "$u", u=_LOGIC),
    if_not_bit=Form("if_not_bit($u)", "1 - $u", u=_LOGIC),
    **{
        f"reg_{name}": Form(f"reg_{name}($u, $k)", f"$u {sign} $k", u=_BITWISE, k=_VALUE)
        for name, sign in _COMPARISONS.items()
    },
)
_VALUES = "{a: $x, b: $y, **{one[at]: value >> at & 1 for one, value in ((a, $x), (b, $y)) for at in range(3)}}"
_WIDE = "c = Circuit()\nwide, narrow = c.add_c_register('w', 64), c.add_c_register('n', 32)\n"

CLASSICAL = (
    *(
        _law(
            f"Circuit.{name}",
            f"{_START}c.{name}({arguments})\nc = Circuit.from_dict(c.to_dict())\n{_RESULT}",
            meaning,
            weight=0.3,
            i=_PLACE,
            j=_PLACE,
            **parts,
        )
        for name, (arguments, meaning, parts) in _WRITES.items()
    ),
    _law(
        "Circuit.add_clexpr_from_logicexp",
        f"{_START}c.add_clexpr_from_logicexp($e, r.to_list())\n{_RESULT}",
        "$e",
        requires="Circuit.add_clexpr_from_logicexp",
        depth=2,
        e=_ARITHMETIC,
    ),
    _law(
        "a condition on an expression",
        f"{_START}c.add_c_setreg(7 - $z, r, condition=$e)\n{_RESULT}",
        "7 - $z if $e else $z",
        depth=2,
        weight=2,
        e=_CONDITION,
    ),
    _law(
        "LogicExp.eval_vals",
        f"{_START}formula = LogicExp.from_dict($e.to_dict())\nfor name in formula.all_inputs():\n"
        f"    formula.set_value(name, {_VALUES}[name])\n"
        "int(formula.eval_vals())",
        "int($e)",
        depth=2,
        e=_CONDITION,
    ),
    _law(
        "LogicExp.rename_args",
        f"{_START}formula = $e\nformula.rename_args(dict(zip(a.to_list() + b.to_list(), b.to_list() + a.to_list())))\n"
        "for name in formula.all_inputs_ordered():\n"
        f"    formula.set_value(name, {_VALUES.replace('(a, $x), (b, $y)', '(b, $x), (a, $y)')}[name])\n"
        "int(formula.eval_vals())",
        "$e",
        depth=2,
        e=_LOGIC,
    ),
    _law(
        "ClExpr.as_qasm",
        f"{_START}wired, arguments = wired_clexpr_from_logic_exp($e, r.to_list())\n"
        "wired = WiredClExpr.from_dict(wired.to_dict())\n"
        "registers = {index: c.get_c_register(arguments[at[0]].reg_name) for index, at in wired.reg_posn.items()}\n"
        "[eval(wired.expr.as_qasm({}, registers), {'a': $x, 'b': $y}), Circuit.from_dict(c.add_clexpr(wired, "
        "arguments).to_dict()) == c]",
        "[$e, True]",
        requires="wired_clexpr_from_logic_exp",
        since="2.0",
        depth=2,
        e=_BITWISE,
    ),
    _law(
        "MultiBitOp",
        f"{_START}(multi,) = c.add_c_and_to_registers(a, b, r).ops_of_type(OpType.MultiBit)\n"
        "[multi.basic_op.n_inputs, multi.basic_op.n_input_outputs, multi.basic_op.n_outputs, multi.multiplier]",
        "[2, 0, 1, 3]",
        since="2.1",
        weight=0.1,
    ),
    Law(
        "Circuit.add_conditional_barrier",
        "c = Circuit(1, 4).add_conditional_barrier(*$wires, [1, 2, 3], $x, $data)\n"
        "[[one.op.value, one.op.width, one.op.op.data] for one in Circuit.from_dict(c.to_dict())]",
        "[[$x, 3, $data]]",
        weight=0.3,
        wires=OneOf(qubit=Form("[[0], []]"), both=Form("[[0], [0]]"), bit=Form("[[], [0]]")),
        x=_VALUE,
        data=Letters("ab ", 2),
    ),
    Law(
        "Circuit.get_rng_num",
        f"{_WIDE}for name in $calls:\n    getattr(c, name)(wide if name == 'set_rng_seed' else narrow)\n"
        "[command.op.type.name for command in Circuit.from_dict(c.to_dict()) if command.op.type != OpType.JobShotNum]",
        "['RNG' + name.split('_')[-1].title() for name in $calls if 'rng' in name]",
        requires="Circuit.get_rng_num",
        weight=0.3,
        calls=ListOf(Choice("set_rng_seed", "set_rng_bound", "set_rng_index", "get_rng_num", "get_job_shot_num"), 1, 5),
    ),
    Law(
        "Circuit.add_wasm_to_reg",
        "c, module = Circuit(), pytket.wasm.WasmModuleHandler(b'', check=False)\n"
        "registers = [c.add_c_register('r' + str(at), size) for at, size in enumerate($inputs + $outputs)]\n"
        "c.add_wasm_to_reg('f', module, registers[: len($inputs)], registers[len($inputs) :])\n"
        "[[op.func_name, op.input_widths, op.output_widths, op.num_bits, op.n_i32, op.num_w, "
        "op.wasm_uid == c.wasm_uid] for op in Circuit.from_dict(c.to_dict()).ops_of_type(OpType.WASM)]",
        "[['f', $inputs, $outputs, sum($inputs + $outputs), len($inputs + $outputs), 1, True]]",
        since="2.1",
        weight=0.3,
        inputs=ListOf(Integer(1, 4), 0, 2),
        outputs=ListOf(Integer(1, 4), 1, 2),
    ),
)
