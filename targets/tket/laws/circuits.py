"""What a circuit says of itself, against a plain list of commands; and registers, predicates and passes as objects."""

from __future__ import annotations

from functools import partial
from typing import Any

from qfuzz.targets.laws.inputs import FLAG, Choice, Form, Indices, Integer, Letters, ListOf, OneOf
from qfuzz.targets.laws.table import Law
from qfuzz.targets.tket.laws.gates import GATE, TURNS


def _command(call: str, name: str, width: int, written: str = "[]", read: str = "[]") -> Form:
    return Form(
        f"c.{call}", f"({name!r}, $at, {written}, {read})", statement=True, at=Indices(width, 4), bit=Integer(0, 1)
    )


_COMMAND = dict(
    **{
        name: _command(f"{name}(*$at)", name, width)
        for name, width in (("H", 1), ("T", 1), ("CX", 2), ("CZ", 2), ("CCX", 3), ("Reset", 1))
    },
    Measure=_command("Measure(*$at, $bit)", "Measure", 1, "[$bit]"),
    Barrier=_command("add_barrier($at)", "Barrier", 2),
    Conditional=_command("CX(*$at, condition_bits=[$bit], condition_value=1)", "Conditional", 2, read="[$bit]"),
)


def _commands(*without: str) -> ListOf:
    return ListOf(OneOf(**{name: form for name, form in _COMMAND.items() if name not in without}), 1, 8, lines=True)


_COMMANDS, _UNCONDITIONAL = _commands(), _commands("Conditional")


def _query(name: str, call: str, meaning: str, **more: Any) -> Law:
    """The meaning is about the list `m`."""
    return Law(
        name,
        f"c = Circuit(4, 2)\n$commands\n{call}",
        f"(lambda m: {meaning})($commands)",
        **{"commands": _COMMANDS, **more},
    )


def _predicate(name: str, arguments: str, meaning: str, **more: Any) -> Law:
    call = (
        f"predicate = {name}({arguments})\n"
        "[predicate.verify(c), CompilationUnit(c, [predicate]).check_all_predicates()]"
    )
    return _query(name, call, f"[{meaning}] * 2", weight=0.4, **more)


_NAMED = Form("getattr(OpType, $name)", "$name", name=Choice("CX", "H", "Measure", "CCX"))
_GATES = "[one for one in m if one[0] not in ('Measure', 'Reset', 'Barrier')]"
_LINE = "Architecture([(0, 1), (1, 2), (2, 3)])"
_ON_NODES = "c.rename_units({Qubit(i): Node(i) for i in range(4)})\n"
_BOUNDS = "ResourceBounds($low, $low + $more)"
_PASS = Choice(
    "RemoveRedundancies",
    "SynthesiseTket",
    "CliffordSimp",
    "RebaseTket",
    "DecomposeBoxes",
    "SquashTK1",
    write="{}()".format,
)
_NAME = Letters("abq", 1)

CIRCUITS = (
    _query("Circuit.depth by commands", "c.depth()", "longest_path(m, lambda one: one[0] != 'Barrier')"),
    _query(
        "Circuit.depth_2q by commands",
        "c.depth_2q()",
        "longest_path(m, lambda one: one[0] != 'Barrier' and len(one[1]) == 2)",
    ),
    _query(
        "Circuit.depth_by_type by commands",
        "c.depth_by_type($kind)",
        "longest_path(m, lambda one: one[0] == $kind)",
        commands=_UNCONDITIONAL,
        kind=_NAMED,
    ),
    _query(
        "Circuit.n_nqb_gates",
        "[c.n_gates, c.n_1qb_gates(), c.n_2qb_gates(), c.n_nqb_gates(3)]",
        f"[len(m), *[sum(len(one[1]) == width for one in {_GATES}) for width in (1, 2, 3)]]",
    ),
    _query(
        "Circuit.n_gates_of_type",
        "[c.n_gates_of_type($kind), len(c.ops_of_type($kind)), len(c.commands_of_type($kind))]",
        "[sum(one[0] == $kind for one in m)] * 3",
        kind=_NAMED,
    ),
    _query(
        "Circuit.qubit_to_bit_map",
        "[{qubit.index[0]: bit.index[0] for qubit, bit in c.qubit_to_bit_map.items()}, {qubit.index[0]: at for qubit, "
        "at in c.qubit_readout.items()}, "
        "{bit.index[0]: at for bit, at in c.bit_readout.items()}]",
        "[final_measurements(m), final_measurements(m), {0: 0, 1: 1}]",
        commands=_UNCONDITIONAL,
    ),
    _query(
        "Circuit.valid_connectivity",
        f"{_ON_NODES}c.valid_connectivity({_LINE}, $directed)",
        "all(one[0] == 'Barrier' or len(one[1]) == 1 or (len(one[1]) == 2 and one[1][1] - one[1][0] in ((1,) "
        "if $directed and one[0] == 'CX' else (1, -1))) for one in m)",
        commands=_UNCONDITIONAL,
        directed=FLAG,
    ),
    _query(
        "Circuit.from_json by commands",
        "copy = Circuit.from_json(c.to_json())\n"
        "[copy == c, sorted((one.op.type.name, [q.index[0] for q in one.qubits], [b.index[0] for b in one.bits]) "
        "for one in copy)]",
        "[True, sorted(one[:3] for one in m)]",
        weight=0.5,
        requires="Circuit.from_json",
    ),
    _query(
        "DummyBox",
        f"data = ResourceData({{OpType.T: {_BOUNDS}}}, {_BOUNDS}, {{OpType.T: {_BOUNDS}}}, {_BOUNDS})\n"
        "box = DummyBox(4, 2, data)\n"
        "total = c.add_dummybox(box, [0, 1, 2, 3], [0, 1]).get_resources()\n"
        "bounds = total.get_op_type_count()[OpType.T], total.get_op_type_depth()[OpType.T], "
        "total.get_two_qubit_gate_depth(), box.get_resource_data().get_gate_depth()\n"
        "[box.get_n_qubits(), box.get_n_bits(), *[[one.get_min() - $low, one.get_max() - $low - $more] "
        "for one in bounds]]",
        "[4, 2, [sum(one[0] == 'T' for one in m)] * 2, [longest_path(m, lambda one: one[0] == 'T')] * 2, "
        "[longest_path(m, lambda one: one[0] in ('CX', 'CZ'))] * 2, [0, 0]]",
        commands=_UNCONDITIONAL,
        low=Integer(0, 3),
        more=Integer(0, 3),
    ),
    _predicate(
        "GateSetPredicate",
        "{OpType.H, OpType.CX, $kind}",
        "all(one[0] in ('H', 'CX', 'Conditional', 'Barrier', $kind) for one in m)",
        kind=_NAMED,
    ),
    _predicate("NoClassicalControlPredicate", "", "not any(one[3] for one in m)"),
    _predicate("NoBarriersPredicate", "", "all(one[0] != 'Barrier' for one in m)"),
    _predicate("MaxTwoQubitGatesPredicate", "", "all(one[0] != 'CCX' for one in m)"),
    _predicate("MaxNQubitsPredicate", "$most", "$most >= 4", most=Integer(3, 5)),
    _predicate(
        "NoFastFeedforwardPredicate",
        "",
        "not any(set(one[3]) & set(earlier[2]) for at, one in enumerate(m) for earlier in m[:at])",
    ),
    _predicate(
        "NoMidMeasurePredicate",
        "",
        "len(final_measurements(m)) == sum(one[0] == 'Measure' for one in m)",
        commands=_commands("Conditional", "Barrier"),
    ),
    Law(
        "Circuit.add_q_register",
        "c = Circuit($width)\nc.add_blank_wires(1)\nsimple = c.is_simple\nc.add_q_register('r' + $name, $size)\n"
        "c.measure_register(c.get_q_register('r' + $name), 'm').measure_all()\n"
        "[simple, c.is_simple, [(one.name, one.size) for one in c.q_registers + c.c_registers], "
        "c.get_c_register('m').to_list() == c.bits[-$size:], c.n_gates]",
        "[True, False, [('q', $width + 1), ('r' + $name, $size), ('c', $width + 1 + $size), ('m', $size)], True, "
        "$width + 1 + 2 * $size]",
        width=Integer(0, 3),
        name=_NAME,
        size=Integer(1, 11),
    ),
    Law(
        "UnitID",
        "units = [$kind.from_list($kind(name, index).to_list()) for name, index in $units]\n"
        "[(one.reg_name, one.index, one.type.name) for one in sorted(set(units))]",
        "[(name, list(index), 'bit' if $kind is Bit else 'qubit') for name, index in sorted({(name, tuple(index)) "
        "for name, index in $units})]",
        kind=Choice("Qubit", "Bit", "Node", write=str),
        units=ListOf(Form("($name, $index)", name=_NAME, index=ListOf(Integer(0, 11), 1, 2)), 1, 4),
    ),
    Law(
        "Circuit.qubit_is_created",
        "c = Circuit(3).SWAP(0, 1)\nc.qubit_create(Qubit($i))\nc.qubit_discard(Qubit($j))\n"
        "before = c.has_implicit_wireswaps\nc.replace_SWAPs()\n"
        "c = Circuit.from_dict(c.to_dict())\n"
        "[before, c.has_implicit_wireswaps, list(map(c.qubit_is_created, c.qubits)), list(map(c.qubit_is_discarded, "
        "c.qubits)), "
        "[qubit.index[0] for qubit in c.created_qubits + c.discarded_qubits]]",
        "[False, True, [i == $i for i in range(3)], [j == $j for j in range(3)], [$i, $j]]",
        since="2.1",
        weight=0.5,
        i=Integer(0, 2),
        j=Integer(0, 2),
    ),
    *(
        Law(
            f"Circuit.{name}",
            "inner = Circuit()\nfirst, second = inner.add_q_register('a', 1), inner.add_q_register('b', 1)\n"
            f"inner.add_gate($op, [first[0], second[0]]).add_phase($t)\nc = blank_like(inner)\n{call}.get_unitary()",
            f"1j ** (2 * $t) * {meaning}",
            requires=f"Circuit.{name}",
            weight=0.5,
            n=Choice(2),
            op=GATE,
            t=TURNS,
        )
        for name, call, meaning in (
            (
                "add_circuit_with_map",
                "c.add_circuit_with_map(inner, {first[0]: second[0], second[0]: first[0]})",
                "placed_on($op, [1, 0], 2)",
            ),
            (
                "add_circbox_regwise",
                "c.add_circbox_regwise(CircBox(inner), [second, first], [])",
                "placed_on($op, [1, 0], 2)",
            ),
            (
                "add_circbox_with_regmap",
                "c.add_circbox_with_regmap(CircBox(inner), {'a': 'b', 'b': 'a'}, {})",
                "placed_on($op, [1, 0], 2)",
            ),
            ("__rshift__", "(inner >> c.H(first[0]))", "np.kron([[1, 1], [1, -1]], np.eye(2)) @ $op / 2**0.5"),
            ("__mul__", "(Circuit(1).X(0) * inner)", "np.kron($op, pauli_matrix('X'))"),
        )
    ),
    Law(
        "BasePass.to_dict",
        "inner = SequencePass([$a, $b], strict=False)\n"
        "repeated = RepeatPass(inner), RepeatWithMetricPass(inner, Circuit.depth), RepeatUntilSatisfiedPass(inner, "
        "NoBarriersPredicate())\n"
        "[[[member.to_dict() for member in one.get_pass().get_sequence()] for one in repeated], "
        "BasePass.from_dict(inner.to_dict()).to_dict(), "
        "repeated[1].get_metric()(Circuit(1).H(0)), type(repeated[2].get_predicate()).__name__]",
        "[[[$a.to_dict(), $b.to_dict()]] * 3, inner.to_dict(), 1, 'NoBarriersPredicate']",
        since="2.0",
        weight=0.3,
        a=_PASS,
        b=_PASS,
    ),
    _query(
        "PassSelector.get_scores",
        "selector, copy = PassSelector([RemoveBarriers(), AutoRebase({OpType.CX, OpType.TK1})], "
        "lambda one: one.n_gates), c.copy()\nbest = selector.apply(c)\n"
        "[selector.get_scores()[0], best.n_gates == min(selector.get_scores()), c == copy]",
        "[sum(one[0] != 'Barrier' for one in m), True, True]",
        requires="AutoRebase",
        weight=0.3,
    ),
    _query(
        "BasePass.get_gate_set",
        "tested = ZXGraphlikeOptimisation()\nallowed = tested.get_gate_set()\n"
        "[one.verify(c) for one in tested.get_preconditions() if isinstance(one, "
        "GateSetPredicate)] == [GateSetPredicate(allowed).verify(c)]",
        "True",
        since="2.1",
        weight=0.2,
    ),
)

_misuse = partial(Law, n=Integer(1, 3), op=GATE, weight=0.3)
_WRONG = {
    "add_gate on too many qubits": "Circuit(4).add_gate($op, list(range($n + 1)))",
    "add_gate on a repeated qubit": "Circuit(4).add_gate(QControlBox($op), [0, *range($n)])",
    "add_gate on a missing qubit": "Circuit($n).add_gate($op, list(range(1, $n + 1)))",
    "add_gate on a bit": "Circuit($n, 1).add_gate($op, [Bit(0), *map(Qubit, range(1, $n))])",
    "add_gate under a missing bit": "Circuit($n).add_gate($op, list(range($n)), condition_bits=[0], condition_value=1)",
    "QControlBox with too many values": "QControlBox($op, 1, [True, False])",
    "Unitary1qBox of no unitary": "Unitary1qBox($op.get_unitary()[:2, :2] * 1.001)",
}
MISUSE = tuple(
    _misuse(f"an error from {name}", f"refuses(lambda: {call}, (RuntimeError, ValueError, IndexError))", "True")
    for name, call in _WRONG.items()
)
