"""Gates and boxes, with each constructor argument and each way to add them, against their matrices."""

from __future__ import annotations

from collections.abc import Mapping
from functools import partial
from typing import Any

from qfuzz.targets.laws.inputs import (
    FLAG,
    SEED,
    Choice,
    Form,
    Indices,
    Input,
    Integer,
    Letters,
    ListOf,
    OneOf,
    Real,
    Sized,
    alike,
)
from qfuzz.targets.laws.table import Law

TURNS = Real(-4, 4, (0.0, 1.0, -1.0, 0.5, -0.5, 2.0, 0.25, 1.5, 3.0))
_ROOTS = {"S": ("Z", 0.5), "T": ("Z", 0.25), "SX": ("X", 0.5)}
_ONE_QUBIT = {
    **{name: f"pauli_matrix('{name}')" for name in "XYZ"},
    "H": "(pauli_matrix('X') + pauli_matrix('Z')) / 2**0.5",
    **{name: f"turned(pauli_matrix('{axis}'), {turns})" for name, (axis, turns) in _ROOTS.items()},
    **{f"{name}dg": f"turned(pauli_matrix('{axis}'), -{turns})" for name, (axis, turns) in _ROOTS.items()},
    "V": "rotations(('X', 0.5))",
    "Vdg": "rotations(('X', -0.5))",
    **{f"R{axis.lower()}": f"rotations(('{axis}', $a))" for axis in "XYZ"},
    "U1": "u3(0, 0, $a)",
    "U2": "u3(0.5, $a, $b)",
    "U3": "u3($a, $b, $c)",
    "TK1": "rotations(('Z', $c), ('X', $b), ('Z', $a))",
    "PhasedX": "about_axes(rotations(('X', $a)), $b)",
    "GPI": "about_axes(pauli_matrix('X'), $a)",
    "GPI2": "about_axes(rotations(('X', 0.5)), $a)",
}
_CONTROLLED = ("X", "Y", "Z", "H", "V", "Vdg", "SX", "SXdg", "S", "Sdg", "Rx", "Ry", "Rz", "U1", "U3")
_TWO_QUBIT = {
    **{f"C{name}": f"controlled_on({_ONE_QUBIT[name]}, [[1]], [2])" for name in _CONTROLLED},
    **{f"{axes}Phase": f"rotations(('{axes}', $a))" for axes in ("XX", "YY", "ZZ")},
    "ZZMax": "rotations(('ZZ', 0.5))",
    "TK2": "rotations(('XX', $a), ('YY', $b), ('ZZ', $c))",
    "SWAP": "wire_permutation([1, 0]) + 0j",
    "ESWAP": "evolution(wire_permutation([1, 0]), $a * pi / 2)",
    "ECR": "(pauli_matrix('XI') - pauli_matrix('YX')) / 2**0.5",
    "ISWAP": "phased_fsim(-$a * pi / 2)",
    "ISWAPMax": "phased_fsim(-pi / 2)",
    "PhasedISWAP": "phased_fsim(-$b * pi / 2, chi=2 * pi * $a)",
    "FSim": "phased_fsim($a * pi, phi=$b * pi)",
    "Sycamore": "phased_fsim(pi / 2, phi=pi / 6)",
    "AAMS": "about_axes(rotations(('XX', $a)), $b, $c)",
    "PhasedXX": "about_axes(rotations(('XX', $a)), $b, $b)",
    "TwinPhasedX": f"tensor(*[{_ONE_QUBIT['PhasedX']}] * 2)",
}
_THREE_QUBIT = {
    "CCX": "controlled_pauli('X', 2)",
    "CSWAP": "controlled_on(wire_permutation([1, 0]), [[1]], [2]) + 0j",
    "XXPhase3": "rotations(('XXI', $a), ('IXX', $a), ('XIX', $a))",
}
MATRICES = {
    name: (width, text)
    for width, table in enumerate((_ONE_QUBIT, _TWO_QUBIT, _THREE_QUBIT), 1)
    for name, text in table.items()
}


def _angles(meaning: str) -> dict[str, Any]:
    return {name: TURNS for name in "abc" if f"${name}" in meaning}


def _listed(meaning: str) -> str:
    return "".join(f"${name}, " for name in _angles(meaning))


def _gate(name: str) -> Form:
    width, meaning = MATRICES[name]
    call = f"Op.create(OpType.{name}, [{_listed(meaning)}])"
    return Form(call, meaning, when=lambda known: known["n"] == width, requires=f"OpType.{name}", **_angles(meaning))


def _method(name: str) -> Law:
    width, meaning = MATRICES[name]
    call = f"Circuit(3).{name}({_listed(meaning)}*(map(Qubit, $at) if $named else $at)).get_unitary()"
    parts = {**_angles(meaning), "at": Indices(width, 3), "named": FLAG}
    return Law(
        f"Circuit.{name}", call, f"placed_on({meaning}, $at, 3)", requires=f"Circuit.{name}", weight=0.2, **parts
    )


def _size(known: Mapping[str, Any]) -> int:
    return int(2 ** known["n"])


def _enum(kind: str, *members: str) -> Choice:
    return Choice(*members, write=f"{kind}.{{}}".format)


_IDENTITY = Form("CircBox(Circuit($n))", "np.eye(2 ** $n, dtype=complex)", weight=0.2)
GATE = OneOf(identity=_IDENTITY, **{name: _gate(name) for name in MATRICES})
_SINGLE = Sized(OneOf(**{name: GATE.forms[name] for name in _ONE_QUBIT}), n=1)
_CONFIG = _enum("CXConfigType", "Tree", "Snake", "Star", "MultiQGate")
PAULIS = Form("[getattr(Pauli, letter) for letter in $p]", "$p", p=Letters("ZXYI", "n"))
_GADGETS = ListOf(Form("($p, $t)", p=PAULIS, t=TURNS), 1, 3)
_COMMUTE = (
    "all(vanishes(pauli_matrix(a) @ pauli_matrix(b) - pauli_matrix(b) @ pauli_matrix(a)) for a, _ in $g for b, _ in $g)"
)
_REVERSED = "wire_permutation(range($n)[:: -1 if $dlo else 1])"
_ORDERED = "BasisOrder.dlo if $dlo else BasisOrder.ilo"
_CASES: dict[str, Any] = {"k": Integer(1, 2), "n": Integer(lambda known: known["k"] + 1, lambda known: known["k"] + 1)}
_PER_CASE = partial(ListOf, low=lambda known: 2 ** known["k"])
_WIDTH = Integer(1, 3)


def _box(adding: str, box: str, meaning: str, getters: Mapping[str, str], phase: bool = True, **parts: Any) -> Law:
    """`adding` is a method of `Circuit` and its operands. `getters` maps more source about `box` to its meaning."""
    method, _, operands = adding.partition(" ")
    if not box.startswith("PhasePolyBox"):  # it has none
        getters = {"box.dagger.get_unitary()": "dagger(u)", **getters}
    return Law(
        f"Circuit.{method}",
        f"box = {box}\n[Circuit($n).{method}(box, {operands or '$at'}).get_unitary(), box.get_circuit().get_unitary(), "
        f"Circuit.from_dict(box.get_circuit().to_dict()).get_unitary(), {', '.join(getters)}]",
        f"(lambda u: [placed_on(u, $at, $n), u, u, {', '.join(getters.values())}])({meaning})",
        tolerance=1e-6,
        phase=phase,
        **{**({} if "n" in parts else {"n": _WIDTH}), **parts, "at": Indices("n", "n")},
    )


def _multiplexor(method: str, kind: str, ops: Input, matrices: str = "$ops", **getters: str) -> Law:
    again = {
        f"{kind}(box.{getter}()).get_circuit().get_unitary()": "u"
        for getter in ("get_op_map", "get_bitstring_op_pair_list")
    }
    box = f"{kind}(list(zip(truth_rows($k), $ops)))"
    return _box(method, box, f"blocks({matrices})", {**again, **getters}, **_CASES, ops=_PER_CASE(ops))


def _unitary(width: int) -> Law:
    order: dict[str, Any] = {"dlo": FLAG if width > 1 else Choice(False)}
    return _box(
        f"add_unitary{width}qbox *$at",
        f"Unitary{width}qBox(some_unitary(2 ** $n, $seed){f', {_ORDERED}' * (width > 1)})",
        f"{_REVERSED} @ some_unitary(2 ** $n, $seed) @ {_REVERSED}",
        {"box.get_matrix()": "u", "box.transpose.get_unitary()": "u.T"},
        n=Choice(width),
        seed=SEED,
        **order,
    )


_HERMITIAN = "(some_matrix(4, 4, $seed) + dagger(some_matrix(4, 4, $seed)))"
_PROJECTOR = "sum(map(pure, some_unitary(2 ** $n, $seed)[:$rank]))"
_NAMES = "[[pauli.name for pauli in string] for string, _ in box.get_paulis()]"
_CONFIGURED = {"box.get_cx_config().name": "$config.name"}

BOXES = (
    *map(_unitary, (1, 2, 3)),
    _box(
        "add_expbox *$at",
        f"ExpBox({_HERMITIAN}, $t, {_ORDERED})",
        f"{_REVERSED} @ evolution({_HERMITIAN}, -$t) @ {_REVERSED}",
        {},
        n=Choice(2),
        seed=SEED,
        t=TURNS,
        dlo=FLAG,
    ),
    _box(
        "add_pauliexpbox",
        "PauliExpBox($p, $t, $config)",
        "rotations(($p, $t))",
        {"[pauli.name for pauli in box.get_paulis()]": "list($p)", "float(box.get_phase())": "$t", **_CONFIGURED},
        p=PAULIS,
        t=TURNS,
        config=_CONFIG,
    ),
    _box(
        "add_pauliexppairbox",
        "PauliExpPairBox($p, $t, $r, $s, $config)",
        "rotations(($p, $t), ($r, $s))",
        {
            "[[pauli.name for pauli in one] for one in box.get_paulis_pair()]": "[list($p), list($r)]",
            "list(map(float, box.get_phase_pair()))": "[$t, $s]",
            **_CONFIGURED,
        },
        **alike("pr", PAULIS),
        **alike("ts", TURNS),
        config=_CONFIG,
    ),
    _box(
        "add_pauliexpcommutingsetbox",
        "PauliExpCommutingSetBox($g, $config)",
        "rotations(*$g)",
        {_NAMES: "[list(p) for p, _ in $g]", **_CONFIGURED},
        given=_COMMUTE,
        g=_GADGETS,
        config=_CONFIG,
    ),
    _box(
        "add_termsequencebox",
        "TermSequenceBox($g, $strategy, $partition, $colouring, $config, 0.5)",
        "rotations(*$g)",
        {
            _NAMES: "[list(p) for p, _ in $g]",
            "box.get_synthesis_strategy().name": "$strategy.name",
            "box.get_partition_strategy().name": "$partition.name",
            "box.get_graph_colouring_method().name": "$colouring.name",
            "box.get_depth_weight()": "0.5",
            **_CONFIGURED,
        },
        phase=False,
        given=_COMMUTE,
        g=_GADGETS,
        strategy=_enum("PauliSynthStrat", "Sets", "Pairwise", "Individual"),
        partition=_enum("PauliPartitionStrat", "CommutingSets", "NonConflictingSets"),
        colouring=_enum("GraphColourMethod", "Lazy", "LargestFirst", "Exhaustive"),
        config=_CONFIG,
    ),
    _box(
        "add_toffolibox",
        "ToffoliBox([(truth_rows($n)[old], truth_rows($n)[new]) for old, new in enumerate($images)], $strategy, $axis)",
        "np.eye(2 ** $n, dtype=complex)[$images].T",
        {
            "ToffoliBox(box.get_permutation()).get_circuit().get_unitary()": "u",
            "[box.get_strat().name, box.get_rotation_axis().name]": "[$strategy.name, $axis.name]",
        },
        images=Indices(_size, _size),
        strategy=_enum("ToffoliBoxSynthStrat", "Matching", "Cycle"),
        axis=_enum("OpType", "Ry", "Rx"),
    ),
    _box(
        "add_qcontrolbox",
        "QControlBox($op, $k, $state)",
        "controlled_on($op, [np.unravel_index($state, [2] * $k)], [2] * $k)",
        {
            "[box.get_n_controls(), box.get_control_state()]": "[$k, $state]",
            "box.get_control_state_bits()": "truth_rows($k)[$state]",
            "box.get_op().get_unitary()": "$op",
        },
        k=Integer(1, 2),
        n=Integer(lambda known: known["k"] + 1, 4),
        state=Integer(0, lambda known: 2 ** known["k"] - 1),
        op=Sized(GATE, n=lambda known: known["n"] - known["k"]),
        weight=4,
    ),
    _box(
        "add_phasepolybox",
        "PhasePolyBox($n, {Qubit(i): i for i in range($n)}, [(truth_rows($n)[$parity], $t)], "
        "np.eye($n, dtype=bool)[np.argsort($ends)])",
        "wire_permutation($ends) @ rotations((''.join('IZ'[bit] for bit in truth_rows($n)[$parity]), $t))",
        {
            f"PhasePolyBox(box.n_qubits, box.qubit_indices, box.{name}, box.linear_transformation)"
            ".get_circuit().get_unitary()": "u"
            for name in ("phase_polynomial", "phase_polynomial_as_list")
        },
        parity=Integer(1, lambda known: _size(known) - 1),
        t=TURNS,
        ends=Indices("n", "n"),
    ),
    _multiplexor("add_multiplexor", "MultiplexorBox", _SINGLE),
    _multiplexor("add_multiplexedrotation", "MultiplexedRotationBox", Sized(GATE.forms["Ry"], n=1)),
    _multiplexor("add_multiplexedu2", "MultiplexedU2Box", _SINGLE, **{"box.get_impl_diag()": "True"}),
    _multiplexor(
        "add_multiplexed_tensored_u2", "MultiplexedTensoredU2Box", ListOf(_SINGLE, 1), "[one for one, in $ops]"
    ),
    _box(
        "add_diagonal_box",
        "DiagonalBox(1j ** np.array($t), not $lower)",
        "np.diag(1j ** np.array($t))",
        {"box.get_diagonal()": "np.diag(u)", "box.is_upper_triangle()": "not $lower"},
        t=ListOf(TURNS, _size),
        lower=FLAG,
    ),
    _box(
        "add_conjugation_box",
        "ConjugationBox($a, $b, $a.dagger if $uncompute else None)",
        "dagger($a) @ $b @ $a",
        {
            "box.get_compute().get_unitary()": "$a",
            "box.get_action().get_unitary()": "$b",
            "box.get_uncompute() is None": "not $uncompute",
        },
        a=GATE,
        b=GATE,
        uncompute=FLAG,
    ),
    _box(
        "add_circbox",
        "CircBox(Circuit($n, 'inner').add_gate($a, list(range($n))).Phase($t))",
        "1j ** (2 * $t) * $a",
        {"box.circuit_name": "'inner'", "box.n_qubits": "$n"},
        a=GATE,
        t=TURNS,
    ),
    Law(
        "Circuit.add_state_preparation_box",
        "box = StatePreparationBox(some_state(2 ** $n, $seed), $inverse)\n"
        "matrix = Circuit($n).add_state_preparation_box(box, $at).get_unitary()\n"
        "[(dagger(matrix) if box.is_inverse() else matrix)[:, 0], box.get_statevector(), box.with_initial_reset()]",
        "[wire_permutation($at) @ some_state(2 ** $n, $seed), some_state(2 ** $n, $seed), False]",
        tolerance=1e-6,
        n=_WIDTH,
        seed=SEED,
        inverse=FLAG,
        at=Indices("n", "n"),
    ),
    Law(
        "CustomGateDef",
        "x, y = fresh_symbol('x'), fresh_symbol('x')\nbody = Circuit(2).Rx(x + $t, 0).ZZPhase(x * y, 0, 1)\n"
        "definition = CustomGateDef.from_dict(CustomGateDef.define('own', body, [y, x]).to_dict())\n"
        "c = Circuit(2).add_custom_gate(definition, [$b, $a], $at)\ngate = c.get_commands()[0].op\n"
        "[c.get_unitary(), gate.gate.name, gate.gate.arity, gate.gate.args == [y, x], "
        "gate.gate.definition.is_symbolic(), list(map(float, gate.params)), gate.name[:3]]",
        "[placed_on(rotations(('XI', $a + $t), ('ZZ', $a * $b)), $at, 2), 'own', 2, True, True, [$b, $a], 'own']",
        **alike("abt", Real(0.1, 1.9, (0.5, 1.0))),
        at=Indices(2, 2),
    ),
    Law(
        "CircBox.symbol_substitution",
        "x = sympy.Symbol('x')\n"
        "box = CircBox(Circuit(2).add_gate(PauliExpBox([Pauli.X, Pauli.Y], x * $a), [1, 0]).Rz(x, 0))\n"
        "before = [box.free_symbols(), Circuit(2).add_gate(box, [0, 1]).get_commands()[0].free_symbols()]\n"
        "box.symbol_substitution({x: $b})\n"
        "[box.get_circuit().get_unitary(), list(map(len, [*before, box.free_symbols()]))]",
        "[rotations(('YX', $a * $b), ('ZI', $b)), [1, 1, 0]]",
        a=TURNS,
        b=TURNS,
    ),
    *(
        Law(
            kind,
            f"box = {kind}({argument})\nc = Circuit($n + 1).add_assertion(box, list(range($n)), $n)\n"
            "DecomposeBoxes().apply(c)\n"
            "start = np.kron(some_state(2 ** $n, 0), [1, 0]).reshape([2] * ($n + 1))\n"
            "passed = [state for record, state in simulate(c, c.qubits, start) "
            "if all(bool(record.get(bit)) == ('_ONE_' in bit.reg_name) for bit in c.bits)]\n"
            f"[sum(np.linalg.norm(state) ** 2 for state in passed), {getter}]",
            f"[np.linalg.norm({projector} @ some_state(2 ** $n, 0)) ** 2, {given}]",
            tolerance=1e-6,
            n=Integer(1, 2),
            **parts,
        )
        for kind, argument, projector, getter, given, parts in (
            (
                "ProjectorAssertionBox",
                _PROJECTOR,
                _PROJECTOR,
                "box.get_matrix()",
                _PROJECTOR,
                {"seed": SEED, "rank": Integer(1, lambda known: _size(known) - 1)},
            ),
            (
                "StabiliserAssertionBox",
                "['-' * $minus + 'X' + $p]",
                "((np.eye(2 ** $n) + (-1) ** $minus * pauli_matrix('X' + $p)) / 2)",
                "[[one.coeff, ''.join(pauli.name for pauli in one.string)] for one in box.get_stabilisers()]",
                "[[(-1) ** $minus, 'X' + $p]]",
                {"minus": FLAG, "p": Letters("IXYZ", lambda known: known["n"] - 1)},
            ),
        )
    ),
)

_of_gate = partial(Law, n=Choice(1, 1, 2, 2, 2, 3), op=GATE, weight=2)
GATES = (
    *map(_method, MATRICES),
    _of_gate("Op.get_unitary", "$op.get_unitary()", "$op"),
    _of_gate("Op.dagger", "$op.dagger.get_unitary()", "dagger($op)"),
    _of_gate("Op.transpose", "$op.transpose.get_unitary()", "$op.T"),
    _of_gate(
        "Op.params",
        "op = $op\n[(Op.create(op.type, op.params) if op.is_gate() else op).get_unitary(), op.n_qubits, "
        "OpType.from_name(op.type.name) == op.type, op.get_name() == str(op)]",
        "[$op, $n, True, True]",
    ),
    _of_gate(
        "Op.is_clifford",
        "op = $op\nnot (op.is_clifford() or op.is_clifford_type()) or is_clifford(op.get_unitary())",
        "True",
        since="2.0",
    ),
    _of_gate(
        "Circuit.get_unitary_times_other",
        "Circuit($n).add_gate($op, $at).get_unitary_times_other(some_matrix(2 ** $n, 3, 0))",
        "placed_on($op, $at, $n) @ some_matrix(2 ** $n, 3, 0)",
        at=Indices("n", "n"),
    ),
)
