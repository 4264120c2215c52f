"""Operations on Cirq's circuits, each arranged so that the circuit keeps its meaning."""

from __future__ import annotations

from typing import Any

from qfuzz.targets.cirq.allowances import ALLCLOSE
from qfuzz.targets.cirq.options import FLAG, TENTHS, cut
from qfuzz.targets.cirq.state import (
    Fact,
    latest_records_only,
    measures,
    nested,
    numeric,
    rendering,
    symbolic,
    unconditional,
    unitary,
    unrollable,
)
from qfuzz.targets.contract import EXACT, UP_TO_PHASE, Contract
from qfuzz.targets.steps.entry import Entry, Text, Use, width

_DECOMPOSED = EXACT.allowing(ALLCLOSE)  # controlled and matrix gates leave out parts that are nearly the identity
_STRATEGIES = (None, "NEW", "INLINE", "NEW_THEN_INLINE", "LATEST")
_SPAN = {"start": TENTHS, "stop": TENTHS}


def _operation(name: str, source: Text, contract: Contract = EXACT, **fields: Any) -> Entry:
    return Entry(name, source, "operation", contract=contract, **fields)


def _strategy(use: Use) -> str:
    name = use.options.get("strategy")
    if name == "LATEST" and not use.compiler.since("1.7"):
        return ""
    return f", strategy=cirq.InsertStrategy.{name}" if name else ""


def _take_out(use: Use) -> str:
    """Moves the operations of some moments from `compiled` to `taken`."""
    return (
        f"start, stop = sorted([{cut(use, 'start', 'len(compiled)')}, {cut(use, 'stop', 'len(compiled)')}])\n"
        "taken = list(compiled[start:stop].all_operations())\n"
    )


def _reinsert(call: str) -> Text:
    return lambda use: (
        f"{_take_out(use)}compiled = cirq.Circuit(compiled[:start].moments, compiled[stop:].moments)\n"
        + call.format(strategy=_strategy(use))
    )


def _refill(call: str) -> Text:
    """Like `_reinsert`, but leaves the moments there, empty."""
    return lambda use: (
        f"{_take_out(use)}gap = [cirq.Moment()] * (stop - start)\n"
        f"compiled = cirq.Circuit(compiled[:start].moments, gap, compiled[stop:].moments)\n{call}"
    )


def _halves(use: Use) -> str:
    return f"cut = {cut(use, 'at', 'len(compiled)')}\nhead, tail = compiled[:cut], compiled[cut:]\n"


def _control(use: Use) -> str:
    """The control is a further qubit, on which the copy acts in full, or not at all."""
    value, active = int("open" not in use.options), "inactive" not in use.options
    flip = "cirq.X(control)" if value == active else "[]"
    values = "" if value else ", control_values=[0]"
    whole = "[cirq.CircuitOperation(compiled.freeze())]" if "whole" in use.options else "compiled.all_operations()"
    return (
        "control = cirq.NamedQubit('control')\n"
        f"controlled = [op.controlled_by(control{values}) for op in {whole}]\n"
        f"compiled = cirq.Circuit({flip}, controlled, {flip}{'' if active else ', compiled'})"
    )


def _control_both_ways(use: Use) -> str:
    """An operation under a control and then under the opposite one is that operation."""
    return (
        f"control = qubits[{cut(use, 'control', '(len(qubits) - 1)')}]\n"
        "both = lambda op: [op.controlled_by(control), cirq.ControlledOperation([control], op, [0])]\n"
        "compiled = cirq.Circuit(op if control in op.qubits else both(op) for op in compiled.all_operations())"
    )


def _split_powers(use: Use) -> str:
    part = use.options.get("exponent", 2)
    return (
        f"parts = lambda op: [cirq.pow(op, exponent, None) if op.gate else None for exponent in ({part}, {1 - part})]\n"
        "compiled = cirq.Circuit(op if None in parts(op) else parts(op) for op in compiled.all_operations())"
    )


def _phase_by(use: Use) -> str:
    turns = use.options.get("turns", 0.25)
    return (
        "def conjugated(op):\n"
        f"    index = {cut(use, 'operand', '(len(op.qubits) - 1)')}\n"
        f"    phased = cirq.phase_by(op, {turns}, index, None) if op.qubits and cirq.has_unitary(op) else None\n"
        "    if phased is None:\n"
        "        return op\n"
        f"    return cirq.Z(op.qubits[index]) ** {2 * turns}, phased, cirq.Z(op.qubits[index]) ** {-2 * turns}\n"
        "compiled = cirq.Circuit(map(conjugated, compiled.all_operations()))"
    )


def _rename_keys(use: Use) -> str:
    return (
        "keys = sorted({key.name for key in cirq.measurement_keys_touched(compiled)})\n"
        + ("others = keys[1:] + keys[:1]\n" if "rotate" in use.options else "others = [key + '*' for key in keys]\n")
        + "compiled = cirq.with_measurement_key_mapping(compiled, dict(zip(keys, others)))\n"
        "compiled = cirq.with_measurement_key_mapping(compiled, dict(zip(others, keys)))"
    )


def _wrap(use: Use) -> str:
    opened = f".mapped_circuit({use.keywords('deep')[2:]})" if "mapped" in use.options else ""
    return f"compiled = cirq.Circuit(cirq.CircuitOperation(compiled.freeze()){opened})"


_QUERIES = """\
str(compiled), repr(compiled), compiled.to_text_diagram(transpose=True, use_unicode_characters=False)
compiled.all_measurement_key_names(), compiled.are_all_measurements_terminal(), compiled.get_independent_qubit_sets()
cirq.parameter_names(compiled), cirq.control_keys(compiled), cirq.has_unitary(compiled)
for op in compiled.all_operations():
    cirq.has_stabilizer_effect(op), cirq.trace_distance_bound(op), cirq.has_kraus(op), cirq.has_mixture(op)"""

_COMMUTE = """\
ops = list(compiled.all_operations())
for index in range(len(ops) - 1):
    if cirq.commutes(ops[index], ops[index + 1], default=False):
        ops[index], ops[index + 1] = ops[index + 1], ops[index]
compiled = cirq.Circuit.from_moments(*ops)"""

_DEDUPLICATE = """\
ops = list(compiled.all_operations())
compiled = cirq.Circuit.from_moments(*(next((other for other in ops if {same}), op) for op in ops))"""

_PAULI_MEASUREMENT = """\
def in_x_basis(op):
    if not isinstance(op.gate, cirq.MeasurementGate) or len(op.qubits) > 1 or op.qubits[0].dimension > 2:
        return op
    observable = cirq.X(*op.qubits) * (-1 if any(op.gate.invert_mask) else 1)
    return cirq.H(*op.qubits), cirq.measure_single_paulistring(observable, key=op.gate.mkey), cirq.H(*op.qubits)
compiled = cirq.Circuit(in_x_basis(op) for op in compiled.all_operations())"""

_QUTRIT = """\
qutrit = cirq.NamedQid('qutrit', dimension=3)
shift, clock = cirq.XPowGate(dimension=3), cirq.ZPowGate(dimension=3)
compiled = compiled + cirq.Circuit(shift(qutrit), clock(qutrit), shift(qutrit), cirq.measure(qutrit, key='trit'))"""

# The steps that are not written for two-level systems alone.
FOR_QUDITS = frozenset(
    {
        "add_qutrit",
        "align_left",
        "align_right",
        "stratified_circuit",
        "drop_empty_moments",
        "drop_negligible_operations",
        "expand_composite",
        "synchronize_terminal_measurements",
        "drop_terminal_measurements",
        "insertion_sort_transformer",
        "decompose",
        "to_json",
        "repr",
        "pickle",
    }
)

# Steps that only put the circuit in a form that the neutral one lacks.
PREPARATIONS = [
    _operation("add_qutrit", _QUTRIT, UP_TO_PHASE, breaks=Fact.NO_QUDITS, first=True, share=0),
    _operation("measure_single_paulistring", _PAULI_MEASUREMENT, wants=measures, share=0),
    _operation("Circuit.freeze", "compiled = compiled.freeze()", share=0),
]

OPERATIONS = [
    _operation(
        "decompose",
        lambda use: f"compiled = cirq.Circuit(cirq.decompose(compiled{use.keywords('preserve_structure')}))",
        _DECOMPOSED,
        options={"preserve_structure": FLAG},
        conditions=[unrollable],
        share=3,
    ),
    _operation(
        "decompose_once",
        "compiled = cirq.Circuit(cirq.decompose_once(op, [op]) for op in compiled.all_operations())",
        _DECOMPOSED,
        conditions=[unrollable],
        share=1.5,
    ),
    _operation("inverse", "compiled = compiled + cirq.inverse(compiled) + compiled", conditions=[unitary], share=1.5),
    _operation("pow", _split_powers, options={"exponent": (None, -1, 0.5, 0.25, -0.5, 3, 0.3)}, conditions=[unitary]),
    _operation(
        "controlled_by",
        _control,
        options={"open": FLAG, "inactive": (None, None, True), "whole": FLAG},
        conditions=[unitary],
        breaks=Fact.OWN_WIRES,
        first=True,
    ),
    _operation(
        "ControlledOperation",
        _control_both_ways,
        options={"control": TENTHS},
        conditions=[unitary, width(1, 127)],
        first=True,
    ),
    _operation(
        "phase_by", _phase_by, UP_TO_PHASE, options={"turns": (None, 0.125, -0.25, 0.5, 0.1), "operand": (0, 5, 10)}
    ),
    _operation("commutes", _COMMUTE, EXACT.allowing(ALLCLOSE), share=1.5),
    _operation("Operation.__eq__", _DEDUPLICATE.format(same="other == op"), share=0.5),
    _operation(
        "equal_up_to_global_phase",
        _DEDUPLICATE.format(same="cirq.equal_up_to_global_phase(other, op)"),
        UP_TO_PHASE.allowing(ALLCLOSE),
        conditions=[unitary, numeric],
        share=0.5,
    ),
    _operation(
        "Circuit.insert",
        _reinsert("compiled.insert(start, taken{strategy})"),
        options={**_SPAN, "strategy": _STRATEGIES},
        share=2,
    ),
    _operation("Circuit.batch_insert", _reinsert("compiled.batch_insert([(start, taken)])"), options=_SPAN, share=0.5),
    _operation("Circuit.insert_into_range", _refill("compiled.insert_into_range(taken, start, stop)"), options=_SPAN),
    _operation("Circuit.insert_at_frontier", _reinsert("compiled.insert_at_frontier(taken, start)"), options=_SPAN),
    _operation(
        "Circuit.append",
        lambda use: (
            f"{_halves(use)}compiled = head.unfreeze()\n"
            f"for op in tail.all_operations():\n    compiled.append(op{_strategy(use)})"
        ),
        options={"at": TENTHS, "strategy": _STRATEGIES},
    ),
    _operation(
        "Circuit.__add__",
        lambda use: f"{_halves(use)}compiled = list(head.all_operations()) + tail.unfreeze()",
        options={"at": TENTHS},
        share=0.3,
    ),
    _operation(
        "Circuit.concat_ragged",
        lambda use: f"{_halves(use)}compiled = cirq.Circuit.concat_ragged(head, tail{use.keywords('align')})",
        options={"at": TENTHS, "align": (None, "right", "first")},
    ),
    _operation(
        "Circuit.zip",
        "head = cirq.Circuit.from_moments(*(moment.operations[:1] for moment in compiled))\n"
        "tail = cirq.Circuit.from_moments(*(moment.operations[1:] for moment in compiled))\n"
        "compiled = cirq.Circuit.zip(head, tail)",
        share=0.3,
    ),
    _operation(
        "Circuit.factorize",
        "compiled = cirq.Circuit.zip(cirq.Circuit(), *compiled.factorize())",
        UP_TO_PHASE,
        conditions=[unconditional, latest_records_only],  # its factors are sets of qubits, whatever their keys
        share=0.3,
    ),
    _operation(
        "Circuit.transform_qubits",
        "wires = sorted(qubit for qubit in compiled.all_qubits() if qubit.dimension == 2)\n"
        "there = dict(zip(wires, wires[1:] + wires[:1]))\n"
        "operands = [tuple(there.get(qubit, qubit) for qubit in op.qubits) for op in compiled.all_operations()]\n"
        "moved = compiled.unfreeze().transform_qubits(there)\n"
        "compiled = moved.transform_qubits(dict(zip(wires[1:] + wires[:1], wires)))",
        # A fault that both calls make may cancel.
        problems="['wrong operands: after one call'] * ([op.qubits for op in moved.all_operations()] != operands)",
        share=0.5,
    ),
    _operation("with_measurement_key_mapping", _rename_keys, options={"rotate": FLAG}, wants=measures),
    _operation(
        "with_key_path_prefix",
        "compiled = cirq.with_key_path_prefix(compiled, ('outer',))",
        layout="final_bits = [('outer:' + key, record, digit) for key, record, digit in bits]",
        # It does not promise to rebind the keys that a subcircuit reads from outside.
        conditions=[lambda use: unconditional(use) or "cirq.CircuitOperation(" not in rendering(use).source],
        wants=measures,
        breaks=Fact.RECORDS | Fact.UNMOVED,
        first=True,
        share=0.5,
    ),
    _operation(
        "CircuitOperation",
        _wrap,
        options={"mapped": FLAG, "deep": FLAG},
        conditions=[lambda use: unrollable(use) or "deep" not in use.options],
        wants=lambda use: nested(use) or measures(use),
    ),
    _operation(
        "resolve_parameters",
        "symbols = sorted(cirq.parameter_symbols(compiled), key=str)\n"
        "compiled = cirq.resolve_parameters_once(compiled, {a: 2 * b + 1 for a, b in zip(symbols, symbols[::-1])})\n"
        "compiled = cirq.resolve_parameters_once(compiled, {b: (a - 1) / 2 for a, b in zip(symbols, symbols[::-1])})",
        wants=symbolic,
        share=0.7,
    ),
    _operation(
        "flatten",
        "compiled, names = cirq.flatten(compiled)\n"
        "compiled = cirq.resolve_parameters_once(compiled, {symbol: formula for formula, symbol in names.items()})",
        wants=symbolic,
        share=0.5,
    ),
    _operation("Circuit.queries", _QUERIES, conditions=[width(0, 6)], share=0.7),
]
