"""Each kind of input that real compiler bugs have needed appears within a seeded budget."""

import itertools
import keyword
import math
import statistics
from math import pi

import numpy as np
import pytest

from qfuzz.program import form
from qfuzz.program.expressions import ARITHMETIC, LOGIC, as_equality, evaluate_angle, symbols_in
from qfuzz.program.features import EVERYTHING, features_of, gate_names
from qfuzz.program.features import Feature as F
from qfuzz.program.form import Arith, Call, Control, Gate, If, Logic, Measure
from qfuzz.program.gates import GATES
from qfuzz.program.inverses import inverse_of
from qfuzz.program.library import LIBRARY, square
from qfuzz.program.walk import bits_read, count_ops, num_controls, qubits_of, value_of, walk, walk_deep
from support.generated import sample


def of_kind(program, kind):
    return [op for op in walk_deep(program.body) if isinstance(op, kind)]


def gates(program, *names):
    return [gate for gate in of_kind(program, Gate) if not names or gate.name in names]


def runs(program, length):
    windows = zip(*(program.body[start:] for start in range(length)), strict=False)
    return [window for window in windows if all(isinstance(op, Gate) for op in window)]


def equalities(program):
    return [plain for op in of_kind(program, If) if (plain := as_equality(op.condition))]


def angles(program):
    return [angle for gate in gates(program) for angle in gate.params if isinstance(angle, float)]


def names(program):
    declared = [*program.qregs, *program.cregs, *(call.definition for call in of_kind(program, Call))]
    return [owner.name for owner in declared] + [name for values in program.bindings for name in values]


def matrices(program):
    return [square(gate.data["matrix"]) for gate in gates(program, "unitary") if len(gate.data["matrix"]) == 16]


def states(program):
    return [np.abs(gate.data["amplitudes"]) for gate in gates(program, "state_preparation") if len(gate.qubits) > 1]


def controlled(op):
    return any(isinstance(modifier, Control) for modifier in op.modifiers)


def on_grid(angle, step=pi / 4):
    return abs(angle / step - round(angle / step)) < 1e-14


def drifts(program):
    """How much each expression of one symbol changes with it."""
    expressions = [angle for gate in gates(program) for angle in gate.params if isinstance(angle, Arith)]
    return [
        abs(evaluate_angle(angle, dict.fromkeys(symbols, 1.3)) - evaluate_angle(angle, dict.fromkeys(symbols, 0.4)))
        for angle in expressions
        if len(symbols := list(symbols_in(angle))) > 1 and len(set(symbols)) == 1
    ]


def is_product(matrix):
    return np.linalg.matrix_rank(matrix.reshape(2, 2, 2, 2).transpose(0, 2, 1, 3).reshape(4, 4), tol=1e-9) == 1


def is_rewritten_after_a_read(program):
    pairs = itertools.combinations(program.body, 2)
    return any(isinstance(later, Measure) and bits_read([first]) & set(later.bits) for first, later in pairs)


def sums_to_special(first, second):
    if (first.name, first.qubits) != (second.name, second.qubits) or not first.params:
        return False
    left, right = first.params[0], second.params[0]
    return isinstance(left, float) and isinstance(right, float) and not on_grid(left) and on_grid(left + right, pi / 2)


def holds_object(block):
    return any(isinstance(op, Gate) and op.name in LIBRARY for op in walk(block))


def has_like_terms(angle):
    terms = angle.args if isinstance(angle, Arith) and angle.op in "+-" else ()
    return bool(terms) and all(getattr(term, "op", "") == "**" for term in terms) and terms[0] != terms[1]


KINDS = {
    "nested conditions": lambda p: any(isinstance(inner, If) for op in of_kind(p, If) for inner in op.body),
    "condition on 0": lambda p: any(value == 0 for _, value in equalities(p)),
    "condition on a register": lambda p: any(len(bits) == p.num_bits > 1 for bits, _ in equalities(p)),
    "condition on a selection": lambda p: any(list(bits) != sorted(bits) for bits, _ in equalities(p)),
    "bit rewritten after a read": is_rewritten_after_a_read,
    "block on high qubits": lambda p: any(min(qubits_of([op]), default=0) > 1 for op in of_kind(p, If)),
    "conditional measurement": lambda p: any(isinstance(inner, Measure) for op in of_kind(p, If) for inner in op.body),
    "conditional object": lambda p: any(holds_object(op.body) for op in of_kind(p, If)),
    "controlled object": lambda p: any(map(controlled, gates(p, *LIBRARY))),
    "object in a definition": lambda p: any(holds_object(call.definition.body) for call in of_kind(p, Call)),
    "nested definitions": lambda p: any(of_kind(call.definition, Call) for call in of_kind(p, Call)),
    "conditional call": lambda p: any(isinstance(inner, Call) for op in of_kind(p, If) for inner in op.body),
    "controlled call": lambda p: any(map(controlled, of_kind(p, Call))),
    "call with bits": lambda p: any(call.bits for call in of_kind(p, Call)),
    "symbols that cancel": lambda p: any(drift < 1e-15 for drift in drifts(p)),
    "symbols that nearly cancel": lambda p: any(1e-14 < drift < 1e-2 for drift in drifts(p)),
    "terms of one shape": lambda p: any(map(has_like_terms, (angle for gate in gates(p) for angle in gate.params))),
    "loop variable in an expression": lambda p: any(
        isinstance(angle, Arith) and loop.variable in symbols_in(angle)
        for loop in of_kind(p, form.For)
        for gate in gates(loop)
        for angle in gate.params
    ),
    "four modifiers of three kinds": lambda p: any(
        len(gate.modifiers) > 3 and len(set(map(type, gate.modifiers))) == 3 for gate in gates(p)
    ),
    "register that a compiler adds": lambda p: any(register.name == "meas" for register in p.cregs),
    "vector element": lambda p: any(name.endswith("]") for name in names(p)),
    "symbolic phase": lambda p: any(list(symbols_in(gate.params[0])) for gate in gates(p, "gphase")),
    "conjugation": lambda p: any(a != c == inverse_of(a) and set(a.qubits) & set(b.qubits) for a, b, c in runs(p, 3)),
    "reversed operands": lambda p: any(
        a.name == b.name and a.qubits == b.qubits[::-1] != b.qubits for a, b in runs(p, 2)
    ),
    "special sum": lambda p: any(sums_to_special(*pair) for pair in runs(p, 2)),
    "name of a gate": lambda p: any(call.definition.name in GATES for call in of_kind(p, Call)),
    "keyword as a name": lambda p: any(map(keyword.iskeyword, names(p))),
    "function as a name": lambda p: any(name in ARITHMETIC for name in names(p)),
    "odd first character": lambda p: any(not name[0].isalpha() for name in names(p)),
    "quote in a name": lambda p: any(set(name) & set("'\"") for name in names(p)),
    "name beyond ASCII": lambda p: not all(map(str.isascii, names(p))),
    "shifted gate": lambda p: any(gate.params[1] for gate in gates(p, "xpow", "zpow", "czpow")),
    "stacked modifiers": lambda p: any(len(gate.modifiers) > 1 for gate in gates(p)),
    "both ends of the grid": lambda p: any(abs(angle) == 4 * pi for angle in angles(p)),
    "angle out of range": lambda p: any(angle < -5 * pi for angle in angles(p)),
    "tiny angle": lambda p: any(1e-14 < abs(angle) % (pi / 2) < 1e-5 for angle in angles(p)),
    "tensor product": lambda p: any(map(is_product, matrices(p))),
    "diagonal matrix": lambda p: any(not (m - np.diag(m.diagonal())).any() for m in matrices(p)),
    "permutation matrix": lambda p: any(set(m.flat) == {0, 1} and m.trace() != 4 for m in matrices(p)),
    "real dense matrix": lambda p: any(m.all() and not m.imag.any() for m in matrices(p)),
    "Fourier matrix": lambda p: any(np.allclose(m, LIBRARY["qft"].matrix(2, {}, ())) for m in matrices(p)),
    "matrix near the identity": lambda p: any(0 < abs(m - np.eye(4)).max() < 1e-2 for m in matrices(p)),
    "descending qubits": lambda p: any(gate.qubits == (2, 1, 0) for gate in gates(p, "unitary")),
    "basis state": lambda p: any(state.max() == 1 for state in states(p)),
    "label state": lambda p: any(np.ptp(state) < 1e-12 for state in states(p)),
    "swaps before gates": lambda p: any(a.name == b.name == "swap" != c.name for a, b, c in runs(p, 3)),
    "needs routing": lambda p: len({frozenset(gate.qubits) for gate in gates(p) if len(gate.qubits) == 2}) > 5,
    "empty circuit": lambda p: p.num_qubits and not p.body,
    "large circuit": lambda p: p.num_qubits > 6 and count_ops(p) > 40,
}


@pytest.mark.parametrize("kind", KINDS)
def test_the_grammar_reaches(kind):
    assert any(map(KINDS[kind], sample("grammar")))


def test_the_grammar_reaches_every_feature_gate_and_object():
    assert {feature for program in sample("grammar") for feature in features_of(program)} == EVERYTHING.features
    assert {name for program in sample("grammar") for name in gate_names(program)} == EVERYTHING.gates


def operators(expression):
    if not isinstance(expression, Logic | Arith):
        return set()
    return {expression.op}.union(*map(operators, expression.args))


def test_the_grammar_reaches_every_operator_unit_and_style():
    ops = [op for program in sample("grammar") for op in walk_deep(program.body)]
    assert set().union(*(operators(value_of(op)) for op in ops)) == set(LOGIC)
    assert set().union(*(operators(angle) for op in ops for angle in getattr(op, "params", ()))) == set(ARITHMETIC)
    assert {op.unit for op in ops if isinstance(op, form.Delay)} == set(form.TIME_UNITS)
    styles = [op.style for op in ops if hasattr(op, "style")]
    assert set(styles) == set(range(8))
    assert 0.25 < statistics.mean(map(bool, styles)) < 0.4


def test_most_programs_are_small_and_many_are_plain():
    programs = sample("grammar")
    assert 0.35 < statistics.mean(features_of(program) <= {F.WIDE_GATES, F.IDLE_QUBITS} for program in programs) < 0.45
    assert statistics.mean(program.num_qubits <= 4 for program in programs) > 0.8
    assert statistics.median(map(count_ops, programs)) <= 9
    assert statistics.median(len(gate_names(program)) for program in programs) <= 4


def test_one_program_in_twenty_has_an_angle_that_a_loose_tolerance_would_swallow():
    def has_one(program):
        return any(2e-6 < abs(math.remainder(angle, pi / 2)) < 1e-3 for angle in angles(program))

    with_angles = [program for program in sample("grammar") if angles(program)]
    assert statistics.mean(map(has_one, with_angles)) > 0.05


PAST_THRESHOLDS = {
    "controls": lambda p: any(num_controls(gate) > 5 for gate in gates(p)),
    "symbols": lambda p: p.bindings and len(p.bindings[0]) > 10,
    "a value above 32 bits": lambda p: any(value >> 32 for _, value in equalities(p)),
    "registers": lambda p: len(p.qregs) > 10,
    "gates": lambda p: len(p.body) > 64,
    "definitions": lambda p: len(of_kind(p, Call)) > 10,
    "rounds": lambda p: any(len(loop.values) > 16 for loop in of_kind(p, form.For)),
}


@pytest.mark.parametrize("kind", PAST_THRESHOLDS)
def test_the_thresholds_generator_reaches(kind):
    assert any(map(PAST_THRESHOLDS[kind], sample("thresholds")))
