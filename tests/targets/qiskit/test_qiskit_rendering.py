"""Rendering, readback and the toolkit, each against the reference."""

import numpy as np
import pytest

from qfuzz.oracles.reference import distribution_of, unitary_of
from qfuzz.oracles.verdict import Verdict
from qfuzz.program.features import Feature, features_of, gate_names
from qfuzz.program.form import Bits, Break, Call, Data, Definition, For, Gate, If, Measure, Program, Register, Symbol
from qfuzz.program.library import LIBRARY
from qfuzz.program.walk import bound, is_unitary
from qfuzz.targets.compiler import Declined
from qfuzz.targets.host.answers import Evaluated, Raised
from qfuzz.targets.settings import Case, Settings, Step

# Qiskit refuses to control a gate that holds an annotated one, so such a circuit is never built.
REFUSAL = "Instruction annotated not found in equivalence library"
RECORDS = """
start = np.zeros((2,) * len(qubits), dtype=complex)
start.flat[0] = 1
records = [
    [sum(values.get(bit, 0) << k for k, bit in enumerate(bits) if bit is not None), float(np.vdot(state, state).real)]
    for values, state in simulate(circuit, qubits, start)
]
"""


def built(qiskit, programs, count, wanted):
    """The first programs that are wanted, bound, with source that builds them."""
    found = []
    for program in programs:
        if len(found) < count and Feature.FRACTIONAL_POWER not in features_of(program) and wanted(program):
            values = dict(program.bindings[0]) if program.bindings else {}
            try:
                source = qiskit.render(program) + f"circuit = bind(circuit, {values!r})\n"
            except Declined:
                continue
            found.append((bound(program, values), source))
    assert len(found) == count
    return found


def test_generated_programs_read_back_as_the_reference_has_them(examiner, programs):
    passed = []
    for program in programs[:500]:
        try:
            judgement = examiner.open(program).construction
        except Declined:
            continue
        assert judgement.verdict is not Verdict.ERROR, examiner.target.render(program)
        passed += [program] * (judgement.verdict is Verdict.PASS)
    assert len(passed) > 485  # the rest are declined, or show Qiskit's own faults
    assert {Feature.SWITCH, Feature.WHILE, Feature.VARIABLES, Feature.OPEN_CONTROL, Feature.SYMBOLS} <= {
        feature for program in passed for feature in features_of(program)
    }


def test_the_toolkits_unitary_agrees_with_the_reference(qiskit, programs):
    def fully_defined(program):
        objects = [LIBRARY[name] for name in gate_names(program) if name in LIBRARY]
        return is_unitary(program.body) and all(spec.has_phase and not spec.zeroed(4) for spec in objects)

    unbuilt = []
    for program, source in built(qiskit, programs, 82, lambda each: fully_defined(each) and not each.num_bits):
        answer = qiskit.evaluate(source, "np.array(unitary(circuit, qubits)).ravel().view(float).tolist()")
        if isinstance(answer, Raised) and REFUSAL in answer.message:
            unbuilt.append(source)
            assert len(unbuilt) <= 2 and isinstance(qiskit.evaluate(source, "0"), Raised), source
            continue
        assert isinstance(answer, Evaluated), (source, answer)
        assert np.allclose(np.array(answer.value).view(complex), unitary_of(program).ravel(), atol=1e-6), source


def test_the_toolkits_branches_agree_with_the_reference(qiskit, programs):
    def dynamic(program):
        return Feature.MID_MEASURE in features_of(program) and Feature.LIBRARY not in features_of(program)

    for program, source in built(
        qiskit, programs, 60, lambda each: dynamic(each) and Feature.WHILE not in features_of(each)
    ):
        difference = dict(distribution_of(program))
        for record, weight in qiskit.evaluate(source + RECORDS, "records").value:
            difference[record] = difference.get(record, 0) - weight
        assert max(map(abs, difference.values())) < 1e-6, source


def test_a_custom_gate_is_read_by_its_definition_and_not_its_name(examiner):
    program = Program.of(1, [Call(Definition("h", 1, (Gate("t", (0,)),)), (0,))])
    assert examiner.open(program).construction.verdict is Verdict.PASS


def test_a_break_ends_a_loop_whose_variable_is_used(examiner):
    body = (Gate("rx", (0,), (Symbol("i"),)), Measure((0,), (0,)), If(Bits((0,)), (Break(),)))
    assert examiner.open(Program.of(1, [For((1, 2, 3), body, "i")], 1)).construction.verdict is Verdict.PASS


def test_binding_inside_a_block_leaves_the_circuit_for_the_next_binding(examiner):
    gate = Gate("mcp", (0, 1), (Symbol("theta"),), data=Data(values=(0,)))
    program = Program((Register("q", 2),), (), (For((0,), (gate,)),), (Data(theta=0.3), Data(theta=1.1)))
    assert examiner.judge(Case(program, Settings((Step("RemoveBarriers"),)))).verdict is Verdict.PASS


@pytest.mark.parametrize("name", ["a'b\"c", "x\nraise SystemExit", "CIRCUIT", "{0}"])
def test_names_stay_text(qiskit, name):
    call = Call(Definition(name, 1, (Gate("x", (0,)),)), (0,))
    source = qiskit.render(Program((Register(name, 1),), (), (call,)))
    assert qiskit.evaluate(source, "[circuit.qregs[0].name, circuit.data[0].name]").value == [name, name]
