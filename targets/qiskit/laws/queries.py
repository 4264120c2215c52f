"""What instructions, circuits and library objects say of themselves."""

from __future__ import annotations

from typing import Any

from qfuzz.targets.laws.inputs import ANGLE, FLAG, Choice, Indices, Integer, ListOf, Real
from qfuzz.targets.laws.table import Law
from qfuzz.targets.qiskit.laws.common import BASIS_STATE, ORDER
from qfuzz.targets.qiskit.laws.editing import ROW, ROWS

_CIRCUIT: dict[str, Any] = {"n": Integer(2, 4), "start": ROWS}
_WEIGHTS = ListOf(Real(), 2)
_BLOCKS = """\
body, other, qc = from_rows($n, $start), from_rows($n, [$row]), QuantumCircuit($n, 2)
wires = qc.qubits, qc.clbits
qc.if_else((0, True), body, other, *wires)
qc.while_loop((qc.cregs[0], $k), body, *wires)
qc.for_loop(range($k), None, body, *wires)
qc.switch(qc.cregs[0], [($k, body), ((3, CASE_DEFAULT), other)], *wires)
made = [item.operation for item in qc.data]
exchanged = [op.replace_blocks([other, body][: len(op.blocks)]) for op in made]
[[list(map(rows_of, op.blocks)) for op in ops] for ops in (made, exchanged)] + [rows_of(exchanged[3].cases()[$k])]"""

QUERIES = (
    Law(
        "control flow blocks",
        _BLOCKS,
        "[[[one, two], [one], [one], [one, two]] for one, two in (($start, [$row]), ([$row], $start))] + [[$row]]",
        **_CIRCUIT,
        row=ROW,
        k=Integer(0, 2),
    ),
    Law(
        "CircuitInstruction",
        "item = from_rows($n, [$row]).data[0].copy()\n[item.is_standard_gate(), item.is_controlled_gate(),"
        " item.is_directive(), item.is_parameterized(), item.operation.is_parameterized(),"
        " item.operation.soft_compare(unpickled(item.operation))]",
        "[$row[0] not in ('measure', 'reset', 'barrier'), $row[0][0] == 'c', $row[0] == 'barrier',"
        " *[bool(symbols_in([$row]))] * 2, True]",
        n=_CIRCUIT["n"],
        row=ROW,
    ),
    Law(
        "QuantumCircuit.measure_all",
        "qc = from_rows($n, $start, $n)\nrows_of(qc.measure_all(False, $add_bits))",
        "[*$start, ('barrier', list(range($n)), [])]"
        " + [('measure', [at, 'c%d' % (at + $n * $add_bits)], []) for at in range($n)]",
        **_CIRCUIT,
        add_bits=FLAG,
    ),
    Law(
        "QuantumCircuit.ensure_physical",
        "qc = from_rows($n, $start)\nqc.ensure_physical($n + $spare)\nqc.noop(0)\n"
        "[rows_of(qc), qc.layout.final_index_layout(), qc.to_dag().num_qubits(), qc.qregs[0].index(qc.qubits[-1])]",
        "[$start, list(range($n)), $n + $spare, $n + $spare - 1]",
        since="2.6",
        **_CIRCUIT,
        spare=Integer(0, 2),
    ),
    Law(
        "QuantumCircuit.compose with var_remap",
        "inner, qc = QuantumCircuit(1), QuantumCircuit(1)\n"
        "with inner.if_test(expr.logic_not(inner.add_var('u', $k))):\n    inner.store(inner.get_var('u'), 0)\n"
        "qc.add_var('u', True)\nqc.compose(inner, var_remap={'u': 'v'}, inplace=True)\n"
        "[identifiers_in(qc), [one.name for one in qc.data[-1].operation.iter_captured_vars()],"
        " qc.data[-1].operation.blocks[0].data[0].operation.lvalue.name, qc.depth()]",
        "[{'u': 'declared', 'v': 'declared'}, ['v'], 'v', 1]",
        since="2.0",
        weight=0.3,
        k=Integer(0, 5),
    ),
    Law(
        "Delay",
        "op = Delay($k, $unit)\n[op.inverse().duration, op.inverse().unit, op.to_matrix(), op == unpickled(op)]",
        "[$k, $unit, np.eye(2), True]",
        weight=0.3,
        k=Integer(0, 99),
        unit=Choice("dt", "s", "ms", "us", "ns", "ps"),
    ),
    Law(
        "pi_check",
        "from qiskit.circuit.tools import pi_check\n"
        "eval(pi_check($x * pi**$e / $k, output='qasm').replace('^', '**'), {'pi': pi})",
        "$x * pi**$e / $k",
        tolerance=1e-7,
        weight=2,
        x=Real(-20, 20, (0.0, 1.0, -1.0, 2.0, 3.0, -7.0, 15.0)),
        e=Integer(-1, 2),
        k=Choice(1, 2, 3, 8, 16, 17, 64, 99),
    ),
    Law(
        "LinearFunction queries",
        "made = LinearFunction(np.eye($n, dtype=int)[$order])\nmixed = LinearFunction(invertible($x, $n))\n"
        "[made.is_permutation(), made.permutation_pattern(), mixed.is_permutation(),"
        " mixed.extend_with_identity($n + 1, $on).linear[np.ix_($on, $on)], LinearFunction(mixed.definition).linear,"
        " LinearFunction(Clifford(mixed)).linear]",
        "[True, $order, invertible($x, $n).sum() == $n] + [invertible($x, $n)] * 3",
        n=Integer(2, 4),
        order=ORDER,
        x=ListOf(Indices(2, "n"), 0, 4),
        on=Indices("n", lambda known: known["n"] + 1),
    ),
    *(
        Law(
            f"{name}.evaluate",
            f"{name}($n, [0, $k], {given}).evaluate($x)",
            f"piece_at($x, [0, $k], {pieces})",
            requires=name,
            weight=0.3,
            n=Integer(2, 3),
            k=Integer(1, 3),
            a=_WEIGHTS,
            b=_WEIGHTS,
            x=BASIS_STATE,
        )
        for name, given, pieces in (
            ("PiecewiseLinearPauliRotations", "$a, $b", "list(zip($b, $a)), True"),
            ("PiecewisePolynomialPauliRotationsGate", "[$a, $b]", "[$a, $b], False"),
        )
    ),
    Law(
        "QuantumCircuit rarer gate methods",
        "qc = QuantumCircuit(4)\nqc.rv($x, $y, 1, $on[0])\nqc.ms($x, $on[1:3])\nqc.rcccx(*$on)\noperator_of(qc)",
        "product_of(4, [(RVGate($x, $y, 1).to_matrix(), $on[:1]), (rotation('XX', $x), $on[1:3]), (RC3XGate(), $on)])",
        weight=0.5,
        x=ANGLE,
        y=ANGLE,
        on=Indices(4, 4),
    ),
)
