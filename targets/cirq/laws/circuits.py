"""Editing and searching moments and circuits, against a plain list of lists."""

from __future__ import annotations

from functools import partial
from typing import Any

from qfuzz.targets.cirq.laws.terms import QUBITS, Wires
from qfuzz.targets.laws.inputs import FLAG, Choice, Form, Integer, Letters, ListOf, OneOf
from qfuzz.targets.laws.table import Law

_PLACED: dict[str, Any] = {"k": Integer(1, 2), "at": Wires("k", "n")}
_KEY = Letters("ab", 1)
_GATE = Form("cirq.IdentityGate($k).on(*$at)", "($at, '', '')", weight=3, **_PLACED)
_OP = OneOf(
    gate=_GATE,
    measure=Form("cirq.measure(*$at, key=$key)", "($at, $key, '')", **_PLACED, key=_KEY),
    control=Form("cirq.X(*$at).with_classical_controls($key)", "($at, '', $key)", at=Wires(1, "n"), key=_KEY),
)
_OPS, _GATES = ListOf(_OP, 0, 7), ListOf(_GATE, 0, 5)
_STRATEGY = Choice("EARLIEST", "EARLIEST", "NEW", "INLINE", "NEW_THEN_INLINE")
_CIRCUIT = Form("cirq.Circuit($ops)", "appended([], $ops)", ops=_OPS)
_GATES_ONLY = Form("cirq.Circuit($ops)", "appended([], $ops)", ops=_GATES)
_INDEX, _SOME = Integer(0, 3), Wires(2, "n")


def _edit(call: str, meaning: str, **more: Any) -> Form:
    """A statement on the circuit `c`, and what it makes of the list `m`."""
    return Form(call, f"lambda m: {meaning}", statement=True, **more)


def _at_index(call: str, change: str, **more: Any) -> Form:
    return _edit(call, f"replaced_moment(m, $i, lambda old: {change})", i=_INDEX, **more)


_EDIT = OneOf(
    query=_edit("c.all_qubits(), c.freeze(), c.has_measurements(), cirq.parameter_names(c)", "m"),
    append=_edit("c.append($ops)", "appended(m, $ops)", weight=4, ops=ListOf(_OP, 1, 3)),
    strategy=_edit("c.append($op, getattr(cirq.InsertStrategy, $s))", "appended(m, [$op], $s)", op=_GATE, s=_STRATEGY),
    add=_edit("c = c + $b", "m + $b", b=_CIRCUIT),
    iadd=_edit("c += $op", "appended(m, [$op])", op=_OP),
    radd=_edit("c = $ops + c", "appended([], $ops) + m", ops=_OPS),
    mul=_edit("c = $r * c", "m * $r", r=Integer(0, 2)),
    imul=_edit("c *= $r", "m * $r", r=Integer(0, 2)),
    frozen_add=_edit("c = ($ops + c.freeze() + $b).unfreeze()", "appended([], $ops) + m + $b", ops=_OPS, b=_CIRCUIT),
    frozen_mul=_edit("c = ($r * (c.freeze() * 1)).unfreeze()", "m * $r", r=Integer(0, 2)),
    copy=_edit("c = c.unfreeze(copy=True)", "m"),
    with_tags=_edit("c = c.with_tags('tag')", "m", since="1.6"),
    untagged=_edit("c = c.freeze().with_tags('tag').untagged.unfreeze()", "m"),
    from_json=_edit("c = from_json(c)", "m"),
    slice=_edit("c = c[$i::$step]", "m[$i::$step]", i=Integer(-3, 3), step=Choice(1, 2, -1)),
    on_qubits=_edit("c = c[:, $at]", "[touching(one, $at) for one in m]", at=_SOME),
    insert=_edit("c.insert($i, cirq.Moment($op))", "m[:$i] + [[$op]] + m[$i:]", i=Integer(-5, 5), op=_OP),
    insert_new=_edit(
        "c.insert($i, $ops, cirq.InsertStrategy.NEW)", "m[:$i] + [[op] for op in $ops] + m[$i:]", i=_INDEX, ops=_OPS
    ),
    set_slice=_edit("c[$i:$j] = $b", "m[:$i] + $b + m[max($i, $j):]", i=_INDEX, j=_INDEX, b=_CIRCUIT),
    setitem=_at_index("c[$i] = cirq.Moment($op)", "[[$op]]", op=_OP),
    delitem=_at_index("del c[$i]", "[]"),
    moment_add=_at_index("c[$i] += $op", "[[*old, $op]]", op=_OP),
    moment_sub=_at_index("c[$i] -= c[$i][$at]", "[touching(old, $at, False)]", at=_SOME),
    expand_to=_at_index(
        f"c[$i] = c[$i].expand_to({QUBITS})", "[old + [([w], '', '') for w in range($n) if not touching(old, [w])]]"
    ),
    batch_insert_into=_at_index("c.batch_insert_into([($i, $op)])", "[[*old, $op]]", op=_OP),
    batch_remove=_at_index("c.batch_remove([($i, op) for op in c[$i][$at]])", "[touching(old, $at, False)]", at=_SOME),
    batch_replace=_at_index(
        "c.batch_replace([($i, op, cirq.identity_each(*op.qubits)) for op in c[$i]])",
        "[[(op[0], '', '') for op in old]]",
    ),
    clear_operations_touching=_edit(
        "c.clear_operations_touching($at, range($i, len(c) + 1))",
        "m[:$i] + [touching(one, $at, False) for one in m[$i:]]",
        i=_INDEX,
        at=_SOME,
    ),
    transform_qubits=_edit(
        "c = c.transform_qubits(lambda wire: $at[wire.x])",
        "[[([$at[wire] for wire in op[0]], *op[1:]) for op in one] for one in m]",
        at=Wires("n", "n"),
    ),
    map_operations=_edit("c = c.map_operations(lambda op: [op, op])", "[one for one in m if one for _ in range(2)]"),
)
_law = partial(Law, n=Integer(2, 4))
_query = partial(_law, a=_CIRCUIT)
_WIRES = "sorted({wire for moment in m for op in moment for wire in op[0]})"
_FOUND = "sorted((index, op_outline(op)) for index, op, *_ in {})".format
_BUSY = "[index for index, moment in enumerate($a) if touching(moment, $at)]"
_STARTS: dict[str, Any] = {"at": _SOME, "starts": ListOf(_INDEX, 2)}

CIRCUITS = (
    _law(
        "Circuit editing",
        "c = $a\n$edits\n"
        "[circuit_outline(c), circuit_outline(c.freeze()), sorted(places(c.all_qubits())), c.has_measurements()]",
        f"(lambda m: [outline(m), outline(m), {_WIRES}, bool(terminal_measurements(m))])(edited($a, $edits))",
        weight=14,
        a=_CIRCUIT,
        edits=ListOf(_EDIT, 1, 4, lines=True),
    ),
    *(
        _query(
            f"Circuit.{side}_moment_operating_on",
            f"[$a.{side}_moment_operating_on($at, $i, $most)]",
            f"[{nearest}([t for t in {_BUSY} if {within}], default=None)]",
            at=_SOME,
            i=Integer(0, 6),
            most=OneOf(max_distance=Form("$k", k=Integer(1, 9)), unlimited=Form("None")),
        )
        for side, nearest, within in (
            ("next", "min", "0 <= t - $i < ($most or 99)"),
            ("prev", "max", "0 < $i - t <= ($most or 99)"),
        )
    ),
    _query(
        "Circuit.operation_at",
        "[op and op_outline(op) for op in [$a.operation_at(*$at, $i)]] + [any(one.operates_on_single_qubit(*$at) "
        "for one in $a)]",
        f"[next(iter(touching(sum($a[$i : $i + 1], []), $at)), None), bool({_BUSY})]",
        at=Wires(1, "n"),
        i=_INDEX,
    ),
    _query(
        "Circuit.earliest_available_moment",
        "$a.earliest_available_moment($op, end_moment_index=$i)",
        "max([t + 1 for t, moment in enumerate($a[:$i]) if clashes($op, moment)], default=0)",
        op=_OP,
        i=_INDEX,
    ),
    _query(
        "Circuit.reachable_frontier_from",
        "ends = $a.reachable_frontier_from(dict(zip($at, $starts)), is_blocker=cirq.is_measurement)\n"
        "{wire.x: end for wire, end in ends.items()}",
        "reachable($a, dict(zip($at, $starts)))",
        weight=2,
        **_STARTS,
    ),
    _query(
        "Circuit.findall_operations_between",
        _FOUND("$a.findall_operations_between(dict(zip($at, $starts)), dict.fromkeys($at, $end), $within)"),
        "sorted((t, op) for t, moment in enumerate($a[:$end]) for op in moment if (not $within "
        "or set(op[0]) <= set($at))"
        " and any(wire in op[0] and t >= start for wire, start in zip($at, $starts)))",
        **_STARTS,
        end=Integer(0, 6),
        within=FLAG,
    ),
    _query(
        "Circuit.findall_operations_until_blocked",
        _FOUND(f"$a.findall_operations_until_blocked(dict.fromkeys({QUBITS}, $i), cirq.is_measurement)"),
        "(lambda ends: sorted((t, op) for t, moment in enumerate($a) for op in moment if $i <= t < ends[op[0][0]]))"
        "(reachable($a, dict.fromkeys(range($n), $i)))",
        i=_INDEX,
    ),
    _query(
        "Circuit.are_all_measurements_terminal",
        "c = cirq.FrozenCircuit($a.freeze().to_op()) if $nested else $a\n"
        "[c.are_all_measurements_terminal(), c.are_any_measurements_terminal(), "
        "c.has_measurements(), sorted(c.all_measurement_key_names()), sorted(map(str, c.all_measurement_key_objs()))]",
        "(lambda found: [all(one[2] for one in found), any(one[2] for one in found), bool(found), "
        "*[sorted({one[1][1] for one in found})] * 2])"
        "(terminal_measurements($a))",
        nested=FLAG,
    ),
    _query(
        "Circuit.findall_operations_with_gate_type",
        _FOUND("$a.findall_operations_with_gate_type(cirq.MeasurementGate)"),
        "sorted(one[:2] for one in terminal_measurements($a))",
        weight=0.3,
    ),
    _query(
        "find_terminal_measurements",
        _FOUND("find_terminal_measurements($a)"),
        "sorted((t, op) for t, op, is_last in terminal_measurements($a) if is_last and not any(op[1] == other[2] "
        "for other in sum($a[t + 1 :], [])))",
        given="len({one[1][1] for one in terminal_measurements($a)}) == len(terminal_measurements($a))",
    ),
    _law(
        "FrozenCircuit.concat_ragged",
        "circuit_outline($a.freeze().concat_ragged($b, align=$side))",
        "outline(slid_together($a, $b, $side))",
        a=_GATES_ONLY,
        b=_GATES_ONLY,
        side=Choice("left", "right", "first"),
    ),
    _law(
        "FrozenCircuit.zip",
        "circuit_outline($a.freeze().zip($b, align='right' if $right else 'left'))",
        "outline(without_overlap(zipped($a, $b, (len($a) - len($b)) * $right)))",
        a=_GATES_ONLY,
        b=_GATES_ONLY,
        right=FLAG,
    ),
    _law(
        "FrozenCircuit.__pow__",
        "circuit_outline($a.freeze() ** -1)",
        "outline($a[::-1])",
        weight=0.3,
        a=_GATES_ONLY,
    ),
    _query(
        "Moment.__eq__",
        "first, second = $a.freeze(), cirq.FrozenCircuit(cirq.Moment(one.operations[::-1]) for one in $b)\n"
        "[first == second, first != second, cirq.approx_eq(first, second), len({first, second, "
        "pickle.loads(pickle.dumps(first))})]",
        "[same := outline($a) == outline($b), not same, same, 2 - same]",
        n=Choice(2),
        a=Form("cirq.Circuit($ops)", "appended([], $ops)", ops=ListOf(OneOf(measure=_OP.forms["measure"]), 0, 2)),
        b=Form("cirq.Circuit($ops)", "appended([], $ops)", ops=ListOf(OneOf(measure=_OP.forms["measure"]), 0, 2)),
    ),
    _query(
        "Moment.with_tags",
        "c = cirq.Circuit([one.with_tags('a').with_tags('b') for one in $a], tags=['c']).with_tags('d')\n"
        "copy = from_json(c)\n[[one.tags for one in copy], copy.tags, copy.untagged.tags, circuit_outline(copy)]",
        "[[['a', 'b']] * len($a), ['c', 'd'], [], outline($a)]",
        since="1.7",
        weight=0.3,
    ),
    _law(
        "transform_op_tree",
        "tree = cirq.transform_op_tree([$a, [cirq.Moment($op), [$b]]], lambda op: op.with_qubits(*op.qubits[::-1]), "
        "preserve_moments=$kept)\n"
        "list(map(op_outline, cirq.flatten_op_tree(cirq.freeze_op_tree(tree))))",
        "[(op[0][:: 1 if $kept and index == len($a) else -1], *op[1:]) for index, op in enumerate([*$a, $op, *$b])]",
        weight=0.3,
        a=_OPS,
        op=_OP,
        b=_OPS,
        kept=FLAG,
    ),
)
