"""Editing circuits and DAGs, each edit against the same edit on a plain list."""

from __future__ import annotations

from typing import Any

from qfuzz.targets.laws.inputs import FLAG, Choice, Form, Indices, Integer, ListOf, OneOf, Sized
from qfuzz.targets.laws.table import Law
from qfuzz.targets.qiskit.laws.common import ORDER, SOME_QUBITS, at_least

_QUBIT = Integer(0, lambda known: known["n"] - 1)
_SYMBOL = Choice("p", "q")
_VALUE = Choice(0.5, 1.5, "p", "q")
_NAME = Choice("h", "x", "rz", "cx", "measure", "barrier")
_GATES = {
    "h": Form("'h', [$q], []", q=_QUBIT),
    "x": Form("'x', [$q], []", q=_QUBIT),
    "rz": Form("'rz', [$q], [$x]", weight=3, q=_QUBIT, x=_VALUE),
    "cx": Form("'cx', $on, []", weight=2, when=at_least(2), on=Indices(2, "n")),
    "crx": Form("'crx', $on, [$x]", when=at_least(2), on=Indices(2, "n"), x=_VALUE),
    "ccx": Form("'ccx', $on, []", when=at_least(3), on=Indices(3, "n")),
}
ROW = OneOf(
    **_GATES,
    measure=Form("'measure', [$q, $c], []", q=_QUBIT, c=Choice("c0", "c1")),
    reset=Form("'reset', [$q], []", weight=0.5, q=_QUBIT),
    barrier=Form("'barrier', $on, []", weight=0.5, **SOME_QUBITS),
)
_GATE = OneOf(**_GATES)
ROWS, _FEW = ListOf(ROW, 0, 8), ListOf(ROW, 0, 3)
_AT = Integer(-5, 5)
_SLICE = Form(
    "slice($start, $stop, $step)",
    start=Choice(None, 0, 1, 2, -1, -3, 9),
    stop=Choice(None, 0, 1, 3, -1, -2, 9),
    step=Choice(None, 1, 2, -1, -2),
)


def _edit(call: str, on_list: str, **more: Any) -> Form:
    return Form(call, f"lambda rows: {on_list}", statement=True, **more)


_OTHER: dict[str, Any] = {**SOME_QUBITS, "other": Sized(_FEW, n="k")}
_NEW = "instruction_for(qc, $row)"
_ALL_NEW = "[instruction_for(qc, row) for row in $new]"
_CIRCUIT_EDIT = OneOf(
    append=_edit(f"qc.append({_NEW}, copy=$copy)", "rows.append($row)", row=ROW, copy=FLAG),
    append_data=_edit(f"qc.data.append({_NEW})", "rows.append($row)", row=ROW),
    insert=_edit(f"qc.data.insert(min($at, len(qc)), {_NEW})", "rows.insert($at, $row)", at=Integer(0, 5), row=ROW),
    pop=_edit("qc.data.pop($at)", "rows.pop($at)", at=_AT),
    remove=_edit("qc.data.remove(qc.data[$at])", "rows.remove(rows[$at])", at=_AT),
    set_item=_edit(f"qc.data[$at] = {_NEW}", "rows.__setitem__($at, $row)", at=_AT, row=ROW),
    delete_slice=_edit("del qc.data[$part]", "rows.__delitem__($part)", part=_SLICE),
    set_data=_edit("qc.data = qc.data[$part]", "refill(rows, rows[$part])", part=_SLICE),
    extend=_edit(f"qc.data.extend({_ALL_NEW})", "rows.extend($new)", new=_FEW),
    concatenate=_edit(f"qc.data = qc.data + {_ALL_NEW}", "rows.extend($new)", new=_FEW),
    double=_edit("qc.data = qc.data * 2", "rows.extend(rows[:])", weight=0.5),
    reverse=_edit("qc.data.reverse()", "rows.reverse()"),
    sort=_edit("qc.data.sort(key=lambda item: item.name)", "rows.sort(key=lambda row: row[0])", weight=0.3),
    clear=_edit("qc.clear()", "rows.clear()", weight=0.3),
    reverse_ops=_edit("qc = qc.reverse_ops()", "rows.reverse()"),
    compose=_edit(
        "qc.compose(from_rows($k, $other), $on, inplace=True)", "rows.extend(rewired($other, $on))", **_OTHER
    ),
    compose_front=_edit(
        "qc = qc.compose(from_rows($k, $other), $on, front=True)", "refill(rows, rewired($other, $on) + rows)", **_OTHER
    ),
    compose_itself=_edit("qc &= qc", "rows.extend(rows[:])", weight=0.5),
    assign=_edit(
        "qc.assign_parameters({$old: $x}, inplace=True, strict=False)",
        "refill(rows, substituted(rows, $old, $x))",
        old=_SYMBOL,
        x=Choice(2.5),
    ),
    rename=_edit(
        "qc = qc.assign_parameters({symbol_named('p'): symbol_named('q')}, strict=False)",
        "refill(rows, substituted(rows, 'p', 'q'))",
    ),
    copy=_edit("qc = $how(qc)", "None", how=Choice("own_copy", "deepcopy", "unpickled", write=str)),
    edit_a_copy=_edit(f"qc.copy().data.insert(0, {_NEW})", "None", row=ROW),
    bind_a_copy=_edit("qc.assign_parameters([7] * qc.num_parameters)", "None"),
    from_instructions=_edit(
        "qc = QuantumCircuit.from_instructions(qc.data, qubits=qc.qubits, clbits=qc.clbits)", "None"
    ),
    measure_all=_edit(
        "qc.measure([0, -1], [1, 0])",
        "rows.extend([('measure', [0, 'c1'], []), ('measure', [$n - 1, 'c0'], [])])",
        weight=0.5,
    ),
)
_START: dict[str, Any] = {"n": Integer(1, 4), "start": ROWS}
_EDITED = "after_edits($start, $edits)"


def _circuit(method: str, actual: str, expected: str, edits: int = 0, **more: Any) -> Law:
    lines = f"qc = from_rows($n, $start)\n$edits\n{actual}"
    inputs = {**_START, "edits": ListOf(_CIRCUIT_EDIT, 0, edits, lines=True), **more}
    return Law(f"QuantumCircuit.{method}", lines, f"(lambda rows: {expected})({_EDITED})", **inputs)


_NAMES = "tally(row[0] for row in rows)"
_WIRES = "[*range($n), 'c0', 'c1']"
_CIRCUIT_LAWS = (
    _circuit(
        "data",
        "[rows_of(qc), [one.name for one in qc.parameters], qc.count_ops()]",
        f"[rows, symbols_in(rows), {_NAMES}]",
        edits=4,
        weight=12,
    ),
    _circuit(
        "data.insert", f"qc.data.insert($at, {_NEW})\nrows_of(qc)", "[*rows[:$at], $row, *rows[$at:]]", at=_AT, row=ROW
    ),
    _circuit(
        "get_parameter",
        "[qc.has_parameter($name), str(qc.get_parameter($name, '')), qc.num_parameters]",
        "[(has := $name in symbols_in(rows)), $name * has, len(symbols_in(rows))]",
        name=_SYMBOL,
    ),
    _circuit(
        "count_ops",
        "[qc.count_ops(), len(qc), qc.size(), qc.depth(), qc.num_nonlocal_gates(), len(qc.get_instructions($name)),"
        " qc.width()]",
        f"[{_NAMES}, len(rows), len(real := [row for row in rows if row[0] != 'barrier']), len(layers_in(rows,"
        " ['barrier'])),"
        f" sum(row[0][0] == 'c' for row in real), {_NAMES}.get($name, 0), $n + 2]",
        name=_NAME,
    ),
    _circuit(
        "num_connected_components",
        "[qc.num_connected_components(), qc.num_unitary_factors(), qc.num_tensor_factors()]",
        f"[count_parts([row for row in rows if row[0] != 'barrier'], {_WIRES})] + [count_parts([row"
        " for row in rows if row[0][0] == 'c'], range($n))] * 2",
    ),
    _circuit(
        "__eq__",
        "[qc == from_rows($n, rows_of(qc)), qc == from_rows($n, $other)]",
        "[True, by_wire(rows) == by_wire($other)]",
        other=_FEW,
        start=_FEW,
    ),
    _circuit(
        "measure_active",
        "sorted(wires[0] for _, wires,"
        " _ in rows_of(qc.measure_active(inplace=False))[len(qc) :] if len(wires) == 2 and str(wires[1]) > 'c')",
        "sorted(wire for wire in by_wire(rows) if wire in range($n))",
    ),
)

_NODE: dict[str, Any] = {"q": _QUBIT, "at": Integer(0, 2)}
_THE_NODE, _ITS_PLACE = "node_on(dag, $q, $at)", "place_on(rows, $q, $at)"
_APPLIED = "(item := instruction_for(dag, $row)).operation, item.qubits, item.clbits"
_ANCESTORS, _DESCENDANTS = (f"cone_of(rows, {_ITS_PLACE}, {step})" for step in (-1, 1))
_DAG_EDIT = OneOf(
    apply_operation_back=_edit(f"dag.apply_operation_back({_APPLIED})", "rows.append($row)", row=ROW),
    apply_operation_front=_edit(f"dag.apply_operation_front({_APPLIED})", "rows.insert(0, $row)", row=ROW),
    remove_op_node=_edit(f"dag.remove_op_node({_THE_NODE})", f"rows.pop({_ITS_PLACE})", **_NODE),
    remove_all_ops_named=_edit(
        "dag.remove_all_ops_named($name)", "refill(rows, [row for row in rows if row[0] != $name])", name=_NAME
    ),
    substitute_node=_edit(
        f"dag.substitute_node({_THE_NODE}, instruction_for(dag, $row).operation, inplace=$inplace)",
        f"splice(rows, {_ITS_PLACE}, 1, [$row], [0])",
        **_NODE,
        row=Sized(_GATE, n=1),
        inplace=FLAG,
    ),
    substitute_node_with_dag=_edit(
        f"dag.substitute_node_with_dag({_THE_NODE}, (inner := circuit_to_dag(from_rows($k, $other, 0))),"
        " [inner.qubits[at] for at in $order])",
        f"splice(rows, {_ITS_PLACE}, $k, $other, $order)",
        weight=3,
        **_NODE,
        k=Integer(1, 2),
        other=Sized(ListOf(_GATE, 0, 3), n="k"),
        order=Indices("k", "k"),
    ),
    replace_block_with_op=_edit(
        f"dag.replace_block_with_op([{_THE_NODE}, node_on(dag, $q, $at + 1)], XGate(), {{dag.qubits[$q]: 0}})",
        f"[splice(rows, {_ITS_PLACE}, 1, new, [0]) for new in ([], [('x', [0], [])])]",
        **_NODE,
    ),
    compose=_edit(
        "dag.compose(circuit_to_dag(from_rows($k, $other)), $on, [0, 1])", "rows.extend(rewired($other, $on))", **_OTHER
    ),
    reverse_ops=_edit("dag = dag.reverse_ops()", "rows.reverse()"),
    copy=_edit("dag = $how(dag)", "None", how=Choice("deepcopy", "unpickled", write=str)),
    convert=_edit("dag = circuit_to_dag(dag_to_circuit(dag, $copy), $copy)", "None", copy=FLAG),
)


def _dag(method: str, actual: str, expected: str, edits: int = 0, **more: Any) -> Law:
    lines = f"dag = circuit_to_dag(from_rows($n, $start))\n$edits\n{actual}"
    inputs = {**_START, "edits": ListOf(_DAG_EDIT, 0, edits, lines=True), **more}
    return Law(f"DAGCircuit.{method}", lines, f"(lambda rows: {expected})({_EDITED})", **inputs)


_DAG_LAWS = (
    _dag(
        "edits",
        "[by_wire([row_of(dag, node) for node in dag.topological_op_nodes()]), dag.count_ops(), dag.size(),"
        " dag.depth()]",
        f"[by_wire(rows), {_NAMES}, len(rows), len(layers_in(rows))]",
        edits=4,
        weight=12,
    ),
    _dag(
        "count_ops",
        "[dag.count_ops(), dag.size(), dag.depth(), len(list(dag.idle_wires())), dag.num_tensor_factors(),"
        " len(dag.two_qubit_ops())]",
        f"[{_NAMES}, len(rows), len(layers_in(rows)), $n + 2 - len(by_wire(rows)), count_parts(rows, {_WIRES}),"
        " sum(row[0] in ('cx', 'crx') for row in rows)]",
    ),
    _dag(
        "layers", "[node_rows(layer['graph'], layer['graph'].op_nodes()) for layer in dag.layers()]", "layers_in(rows)"
    ),
    *(
        _dag(
            f"remove_{kin}_of",
            f"dag.remove_{kin}_of({_THE_NODE})\n[dag.count_ops(), dag.size(), len(dag.op_nodes())]",
            f"[tally(row[0] for at, row in enumerate(rows) if at not in {cone})] + [len(rows) - len({cone})] * 2",
            **_NODE,
        )
        for kin, cone in {"ancestors": _ANCESTORS, "descendants": _DESCENDANTS}.items()
    ),
    _dag("front_layer", "node_rows(dag, dag.front_layer())", "sum(layers_in(rows)[:1], [])"),
    _dag(
        "ancestors",
        f"[node_rows(dag, find({_THE_NODE})) for find in (dag.ancestors, dag.descendants)]",
        f"[unordered(rows[at] for at in cone) for cone in ({_ANCESTORS}, {_DESCENDANTS})]",
        **_NODE,
    ),
    _dag(
        "collect_runs",
        "sorted(str([row_of(dag, node) for node in run]) for run in dag.collect_runs(['h', 'x']))",
        "runs_in(rows, ['h', 'x'])",
    ),
    _dag(
        "separable_circuits",
        "[len(parts := dag.separable_circuits()) <= $n + 2, by_wire([row_of(dag, node) for part in parts"
        " for node in part.topological_op_nodes()])]",
        "[True, by_wire(rows)]",
    ),
    _dag(
        "__eq__",
        "[dag == deepcopy(dag), dag == circuit_to_dag(from_rows($n, $other))]",
        "[True, by_wire(rows) == by_wire($other)]",
        start=_FEW,
        other=_FEW,
    ),
)

_CONVERTERS = (
    Law(
        "circuit_to_dag with qubit_order",
        "qc = from_rows($n, $start)\n"
        "by_wire(rows_of(dag_to_circuit(circuit_to_dag(qc, qubit_order=[qc.qubits[at] for at in $order]))))",
        "by_wire(rewired($start, np.argsort($order).tolist()))",
        **_START,
        order=ORDER,
    ),
    *(
        Law(
            f"{name} with parameter_map",
            "qc = from_rows($n, $start, 0)\n"
            f"made = {name}(qc, {{one: symbol_named(one.name.upper()) for one in qc.parameters}}, label=$label)\n"
            "[rows_of(made.definition), list(map(str, made.params)), made.label, rows_of(qc)]",
            "[(rows := substituted(substituted($start, 'p', 'P'), 'q', 'Q')), symbols_in(rows), $label, $start]",
            n=_START["n"],
            start=ListOf(_GATE, 0, 5),
            label=Choice(None, "mine"),
        )
        for name in ("circuit_to_gate", "circuit_to_instruction")
    ),
)

EDITING = (*_CIRCUIT_LAWS, *_DAG_LAWS, *_CONVERTERS)
