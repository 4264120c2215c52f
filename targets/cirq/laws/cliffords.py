"""Clifford gates, tableaux and stabilizer states, against matrices."""

from __future__ import annotations

from functools import partial
from typing import Any

from qfuzz.targets.cirq.laws.terms import GATE, QUBIT_SIZES, QUBITS, Wires
from qfuzz.targets.laws.inputs import FLAG, SEED, Choice, Form, Indices, Integer, Letters, ListOf, OneOf, Sized
from qfuzz.targets.laws.table import Law

_SINGLE = "cirq.SingleQubitCliffordGate"


def _quantised(name: str, *exponents: float) -> Form:
    form = GATE.forms[name]
    parts: dict[str, Any] = {**form.parts, "t": Choice(*exponents)}
    return Form(form.call.template, form.meaning.template, when=form.when, **parts)


_CLIFFORD_GATE = OneOf(
    IdentityGate=GATE.forms["IdentityGate"],
    **{f"{name}PowGate": _quantised(f"{name}PowGate", 0.5, 1, -0.5, 1.5, 2) for name in ("X", "Y", "Z", "XX", "ZZ")},
    **{f"{name}PowGate": _quantised(f"{name}PowGate", 1, 1, -1, 2, 3) for name in ("H", "CX", "CZ", "Swap", "ISwap")},
)
_OP = Form(
    "$g.on(*$at)",
    "placed_on($g, $at, $n)",
    k=Integer(1, lambda known: min(known["n"], 2)),
    at=Wires("k", "n"),
    g=Sized(_CLIFFORD_GATE, n="k", d=2),
)
CLIFFORD_OPS = Form("$ops", "in_turn($ops, 2 ** $n)", ops=ListOf(_OP, 1, 5))
_WIDE_OPS = Form("$ops", "in_turn($ops, 2 ** $n)", ops=ListOf(_OP, 1, 14))
_CLIFFORD = OneOf(from_op_list=Form(f"cirq.CliffordGate.from_op_list($ops, {QUBITS})", "$ops", ops=CLIFFORD_OPS))
_CLIFFORD.grow(
    power=Form("$a ** $k", "np.linalg.matrix_power($a, $k)", a=_CLIFFORD, k=Integer(-5, 5)),
    then=Form(
        "cirq.CliffordGate.from_clifford_tableau($a.clifford_tableau.then($b.clifford_tableau))",
        "$b @ $a",
        a=_CLIFFORD,
        b=_CLIFFORD,
    ),
    placed=Form(
        f"cirq.CliffordGate.from_op_list([$a.on(*$at)], {QUBITS})",
        "placed_on($a, $at, $n)",
        a=_CLIFFORD,
        at=Wires("n", "n"),
    ),
    from_json=Form("from_json($a)", "$a", weight=0.3, a=_CLIFFORD),
)
_LETTER = Letters("XYZ", 1)
_ONE = OneOf(
    from_quarter_turns=Form(
        f"{_SINGLE}.from_quarter_turns(getattr(cirq, $p), $k)",
        "turned(pauli_matrix($p), $k / 2)",
        p=_LETTER,
        k=Integer(-4, 4),
    ),
    named=Form(
        f"getattr({_SINGLE}, $p + ['_nsqrt', '_sqrt', ''][$k])",
        "turned(pauli_matrix($p), [-0.5, 0.5, 1][$k])",
        p=_LETTER,
        k=Integer(0, 2),
    ),
    H=Form(f"{_SINGLE}.H.merged_with({_SINGLE}.S)", "np.array([[1, 1], [1j, -1j]]) / 2**0.5"),
    from_unitary=Form(f"{_SINGLE}.from_unitary(matrix_on($ops, 1))", "$ops", ops=Sized(CLIFFORD_OPS, n=1)),
)
_ONE.grow(
    merged_with=Form("$a.merged_with($b)", "$b @ $a", a=_ONE, b=_ONE),
    power=Form("$a ** $k", "np.linalg.matrix_power($a, $k)", a=_ONE, k=Integer(-3, 25)),
    equivalent_gate_before=Form("$a.equivalent_gate_before($b)", "dagger($a) @ $b @ $a", a=_ONE, b=_ONE),
)
_law = partial(Law, depth=2, tolerance=1e-7, **QUBIT_SIZES)
_single = partial(Law, depth=2, tolerance=1e-7, a=_ONE)
_CH = f"acted_on(cirq.StabilizerChFormSimulationState(qubits={QUBITS}, initial_state=$start), $ops)"
_START = Integer(0, lambda known: 2 ** known["n"] - 1)
_state = partial(_law, n=Integer(1, 4), ops=_WIDE_OPS, start=_START)
_IMAGE = "{0} @ pauli_matrix({1}) @ dagger({0})".format

CLIFFORDS = (
    _law("CliffordGate", "tableau_images($a.clifford_tableau)", "generator_images($a)", weight=3, a=_CLIFFORD),
    _law("CliffordGate._decompose_", "cirq.unitary($a)", "$a", phase=False, depth=0, a=_CLIFFORD),
    Law(
        "CliffordGate.CNOT",
        "[cirq.unitary(getattr(cirq.CliffordGate, name)) for name in ('CNOT', 'CZ', 'SWAP')]",
        "[controlled_pauli('X', 1), controlled_pauli('Z', 1), wire_permutation([1, 0])]",
        phase=False,
        weight=0.1,
    ),
    _single("SingleQubitCliffordGate", "cirq.unitary($a)", "$a", phase=False, weight=3),
    _single(
        "SingleQubitCliffordGate.decompose_rotation",
        "gate = $a\n[in_turn([turned(cirq.unitary(axis), k / 2) for axis, k in gate.decompose_rotation()], 2), "
        "matrix_on(cirq.decompose_once(gate(cirq.q(0))), 1), cirq.unitary(gate.to_phased_xz_gate())]",
        "[$a] * 3",
        phase=False,
    ),
    _single(
        "SingleQubitCliffordGate.pauli_tuple",
        "cirq.unitary($a.dense_pauli_string(getattr(cirq, $p)))",
        _IMAGE("$a", "$p"),
        p=_LETTER,
    ),
    _single(
        "SingleQubitCliffordGate._commutes_",
        "[cirq.commutes($a, $b), cirq.commutes($a, getattr(cirq, $p))]",
        f"[vanishes(phase_aligned($a @ $b, $b @ $a) - $b @ $a), vanishes({_IMAGE('$a', '$p')} - pauli_matrix($p))]",
        b=_ONE,
        p=_LETTER,
    ),
    _single(
        "SingleQubitCliffordGate.from_unitary_with_global_phase",
        f"gate, factor = {_SINGLE}.from_unitary_with_global_phase(1j ** $k * cirq.unitary($a))\n"
        "factor * cirq.unitary(gate)",
        "1j ** $k * cirq.unitary(gate)",
        depth=0,
        k=Choice(0, 0.3, 1, 2),
    ),
    Law(
        "SingleQubitCliffordGate.from_double_map",
        "given = {cirq.Pauli.by_index(a): (cirq.Pauli.by_index(b), bool(flip)) for a, b, flip in zip($old, $new, "
        "$flips)}\n"
        f"gate = cirq.unitary(({_SINGLE}.from_single_map if $k == 1 else {_SINGLE}.from_double_map)(given))\n"
        "[gate @ cirq.unitary(pauli) @ dagger(gate) for pauli in given]",
        "[(-1) ** flip * pauli_matrix('XYZ'[b]) for b, flip in zip($new, $flips)]",
        k=Integer(1, 2),
        old=Indices("k", 3),
        new=Indices("k", 3),
        flips=ListOf(Integer(0, 1), "k"),
    ),
    Law(
        "SingleQubitCliffordGate.from_xz_map",
        f"tableau_images({_SINGLE}.from_xz_map((cirq.Pauli.by_index($new[0]), $flip), (cirq.Pauli.by_index($new[1]), "
        "False)).clifford_tableau)",
        "[(-1) ** $flip * pauli_matrix('XYZ'[$new[0]]), pauli_matrix('XYZ'[$new[1]])]",
        weight=0.3,
        new=Indices(2, 3),
        flip=FLAG,
    ),
    Law(
        "SingleQubitCliffordGate.__pow__",
        f"cirq.unitary({_SINGLE}.from_pauli(getattr(cirq, $p)) ** ($k / 2))",
        "turned(pauli_matrix($p), $k / 2)",
        phase=False,
        weight=0.3,
        since="1.6",
        p=_LETTER,
        k=Integer(-5, 5),
    ),
    _law(
        "StabilizerSimulationState",
        f"gate = $a\nstate = cirq.StabilizerChFormSimulationState(qubits={QUBITS})\n"
        "op = gate.on(*$at) if cirq.has_stabilizer_effect(gate) else []\n"
        "acted_on(state, [$ops, op]).state.state_vector()",
        "matrix_on(op, $n) @ $ops[:, 0]",
        depth=1,
        phase=False,
        weight=3,
        ops=CLIFFORD_OPS,
        at=Wires("n", "n"),
        a=GATE,
    ),
    _state("StabilizerStateChForm", f"{_CH}.state.state_vector()", "$ops[:, $start]", weight=3),
    _state(
        "StabilizerStateChForm.reindex",
        f"state = from_json({_CH}.state.copy())\n"
        "[state.reindex(places($at)).to_state_vector(), state.kron(cirq.StabilizerStateChForm(1, 1)).state_vector()]",
        "[wire_permutation($at).T @ $ops[:, $start], np.kron($ops[:, $start], [0, 1])]",
        at=Wires("n", "n"),
    ),
    _state(
        "CliffordState",
        f"state = cirq.CliffordState(dict(zip({QUBITS}, range($n))), $start)\nfor op in $ops:\n"
        "    state.apply_unitary(op)\n"
        "results = {}\nstate.apply_measurement(cirq.measure(*$at, key='a'), results, np.random.RandomState($seed), "
        "$collapse)\n"
        "from_json(state).copy().to_numpy()",
        "collapsed($ops[:, $start], $at, results['a'], $collapse)",
        at=Wires(1, "n"),
        seed=SEED,
        collapse=FLAG,
    ),
    _state(
        "CliffordSimulator.simulate_moment_steps",
        f"steps = cirq.CliffordSimulator().simulate_moment_steps(cirq.Circuit($ops), qubit_order={QUBITS}, "
        "initial_state=$start)\n"
        "list(steps)[-1].state.state_vector()",
        "$ops[:, $start]",
    ),
)
