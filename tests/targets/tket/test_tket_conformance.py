"""Each conformance check finds a planted violation, and accepts the circuit without it."""

import pytest

IF = "condition_bits=[0], condition_value=1"
LINE = "Architecture([(0, 1), (1, 2)])"
ON_NODES = ".add_gate(CircBox({}), [0, 1, 2]); c.rename_units({{Qubit(i): Node(i) for i in range(3)}})"


@pytest.mark.parametrize(
    ("check", "good", "bad", "rule"),
    [
        ("outside_basis(c, {OpType.CX})", f".CX(0, 1, {IF}).Measure(0, 0)", f".H(0, {IF})", "gate outside the basis"),
        ("left_over(c, [OpType.CCX])", ".CX(0, 1)", f".CCX(0, 1, 2, {IF})", "operation left over"),
        ("boxes_left(c)", ".X(0)", f".add_gate(CircBox(Circuit(1)), [0], {IF})", "box left over"),
        ("too_wide(c)", ".add_barrier([0, 1, 2])", ".CSWAP(0, 1, 2)", "gate on more than two qubits"),
        (
            f"uncoupled(c, {LINE})",
            ON_NODES.format("Circuit(3).CX(1, 0).add_gate(OpType.BRIDGE, [0, 1, 2])"),
            ON_NODES.format("Circuit(3).CX(0, 2)"),
            "gate on uncoupled qubits",
        ),
        (
            f"uncoupled(c, {LINE}, directed=True)",
            ON_NODES.format("Circuit(3).CX(0, 1)"),
            ON_NODES.format("Circuit(3).CX(1, 0)"),
            "gate against the coupling's direction",
        ),
        ("unmet(c, RemoveBarriers())", ".X(0)", ".add_barrier([0])", "NoBarriersPredicate does not hold"),
        ("unmet(c, RebaseTket())", f".CX(0, 1, {IF})", ".H(0)", "gate outside the basis"),
        ("changed_entanglers(c, 1)", ".H(0).CZ(0, 1)", ".H(0)", "a single-qubit pass changed two-qubit gates"),
        ("not_finite(c)", ".Rz(sympy.pi, 0)", ".Rz(sympy.oo, 0)", "angle without a finite value"),
        ("not_transposed(c, Circuit(3).Ry(0.3, 0))", ".Ry(-0.3, 0)", ".Ry(0.3, 0)", "the matrix is not the transpose"),
    ],
)
def test_check(tket_target, check, good, bad, rule):
    assert tket_target.evaluate(f"c = Circuit(3, 1){good}", check).value == []
    (problem,) = tket_target.evaluate(f"c = Circuit(3, 1){bad}", check).value
    assert problem.partition(":")[0] == rule


@pytest.mark.parametrize(
    ("listing", "rule"), [("[]", "commands are missing"), ("[][0]", "the commands cannot be listed")]
)
def test_a_corrupt_circuit_is_malformed(tket_target, listing, rule):
    source = f"class Corrupt:\n    n_gates = 2\n    get_commands = lambda self: {listing}"
    sound, (problem,) = tket_target.evaluate(source, "[malformed(Circuit(1).X(0)), malformed(Corrupt())]").value
    assert sound == [] and problem.partition(":")[0] == rule


def test_a_box_with_an_angle_that_is_no_number_is_unreadable_and_no_error(tket_target):
    source = (
        "name = sympy.Symbol('nan')\n"
        "defined = CustomGateDef.define('g', Circuit(1).add_gate(OpType.Phase, [name], []).H(0), [name])\n"
        "box = QControlBox(CircBox(Circuit(1).add_custom_gate(defined, [0], [0])), 1)\n"
        "circuit = Circuit.from_dict(Circuit(2).add_gate(box, [0, 1]).to_dict())\n"
        "qubits, bits = circuit.qubits, []"
    )
    (reply,) = tket_target.host.ask("compile", [{}], 10, build=source, bindings=[])
    assert reply.answer.reason == "a QControlBox that TKET cannot unpack"
