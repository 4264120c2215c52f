"""Each conformance function finds a planted violation, and is quiet on a circuit without one."""

import pytest

NESTED = """
circuit = QuantumCircuit(3, 1)
body = QuantumCircuit(2)
body.cx(0, 1)
circuit.if_test((0, 1), body, [2, 1], [])
"""
TIMED = """
target = make_target(2, ['x', 'cx'], durations=[16], pulse_alignment=16)
circuit = QuantumCircuit(2)
"""
ROUTED = """
circuit = QuantumCircuit(3)
circuit.cx(0, 2)
circuit = transpile(circuit, coupling_map=CouplingMap.from_line(3), initial_layout=[0, 1, 2])
"""
JUMPING = """
circuit = QuantumCircuit(1, 1)
with circuit.for_loop(range(2)), circuit.if_test((0, 1)):
    circuit.continue_loop()
"""
STRAY = """
circuit, body = QuantumCircuit(1, 1), QuantumCircuit(1)
circuit.if_test((0, 1), body, [0], [])
broken = QuantumCircuit(1, 1)
broken._append(CircuitInstruction(IfElseOp((Clbit(), 1), body), broken.qubits))
"""


@pytest.mark.parametrize(
    ("source", "check", "rule"),
    [
        (NESTED, "outside_basis(circuit, ['cx'])", None),
        (NESTED, "outside_basis(circuit, ['cz'])", "outside the basis"),
        (NESTED, "uncoupled(circuit, [(1, 2)])", None),
        (NESTED, "uncoupled(circuit, [(0, 1)])", "not coupled"),
        (NESTED, "uncoupled(circuit, [(1, 2)], directed=True)", "wrong direction"),
        (NESTED, "unsupported(circuit, make_target(3, ['cz', 'cx'], [(0, 1), (2, 1)], one_gate_per_edge=True))", None),
        (
            NESTED,
            "unsupported(circuit, make_target(3, ['cx', 'cz'], [(0, 1), (2, 1)], one_gate_per_edge=True))",
            "not in the target",
        ),
        (NESTED, "left_over(circuit, ['barrier'])", None),
        (NESTED, "left_over(circuit, ['cx'])", "not removed"),
        (NESTED, "not_lowered(circuit, ['u'])", None),
        (
            NESTED.replace("body.cx(0, 1)", "body.append(QFTGate(2), [0, 1])"),
            "not_lowered(circuit, ['u'])",
            "not synthesised",
        ),
        (NESTED, "too_wide(circuit)", None),
        (NESTED + "circuit.ccx(0, 1, 2)", "too_wide(circuit)", "more than two qubits"),
        (NESTED + "circuit.rx(0.5, 0)", "wrong_angles(circuit, 'rx', 0.5)", None),
        (NESTED + "circuit.rx(0.4, 0)", "wrong_angles(circuit, 'rx', 0.5)", "not the fixed angle"),
        (TIMED + "circuit.x(0); circuit.delay(16, 1); circuit.cx(0, 1)", "mistimed(circuit, target, True)", None),
        (TIMED + "circuit.x(0); circuit.cx(0, 1)", "mistimed(circuit, target)", "idle time is not padded"),
        (TIMED + "circuit.delay(3, 0); circuit.x(0)", "mistimed(circuit, target, True)", "not aligned"),
        (ROUTED, "broken_routing(circuit)", None),
        (
            ROUTED + "del circuit.layout.final_layout[2]",
            "broken_routing(circuit)",
            "the routing permutation is incomplete",
        ),
        (STRAY, "malformed(circuit)", None),
        (STRAY, "malformed(broken)", "undeclared classical value"),
        (JUMPING, "malformed(circuit) + [one for scope in scopes(circuit) for one in malformed(scope, True)]", None),
        (JUMPING, "malformed(circuit.data[0].operation.blocks[0])", "a jump is outside any loop"),
    ],
)
def test_conformance(qiskit, source, check, rule):
    found = qiskit.evaluate(source, check).value
    assert [problem.partition(":")[0] for problem in found] == ([rule] if rule else [])


def test_a_phase_that_binding_does_not_reach_is_reported(qiskit):
    source = "circuit = QuantumCircuit(1, global_phase=Parameter('theta'))"
    assert qiskit.evaluate(source, "stays_symbolic(circuit, {'theta': 1.0})").value == []
    assert len(qiskit.evaluate(source, "stays_symbolic(circuit, {})").value) == 1


def test_an_operation_that_loses_its_definition_is_reported(qiskit):
    source = (
        "circuit = QuantumCircuit(2)\ncircuit.append(UniformSuperpositionGate(3, 2), [0, 1])\n"
        "compiled = circuit.copy()\ncompiled.data[0].operation.params = [3.0]"
    )
    pairs = "[lost_definitions(compiled, circuit), lost_definitions(compiled, compiled)]"
    assert qiskit.evaluate(source, pairs).value == [["its definition now raises: USup"], []]
