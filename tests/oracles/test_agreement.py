"""The reference against the SDKs' own simulators, on generated programs."""

import functools
import itertools
import random
from dataclasses import replace

import numpy as np
import pytest

from qfuzz.generators import grammar
from qfuzz.generators.base import Request
from qfuzz.oracles import statistics
from qfuzz.oracles.distribution import can_be_sampled, exact_outcomes
from qfuzz.oracles.equivalence import Output
from qfuzz.oracles.reference import unitary_of
from qfuzz.program.features import Feature, features_of
from qfuzz.program.form import Gate
from qfuzz.program.gates import GATES
from qfuzz.program.walk import count_ops
from qfuzz.targets.compiler import Declined
from qfuzz.targets.target import Target

UNITARY = {Feature.WIDE_GATES, Feature.GLOBAL_PHASE, Feature.IDLE_QUBITS, Feature.CUSTOM_GATES, Feature.INVERSE}
DYNAMIC = {Feature.MEASURE, Feature.MID_MEASURE, Feature.REWRITTEN_BITS, Feature.RESET, Feature.IF, Feature.ELSE}
MATRICES = {
    "qiskit": "Operator(circuit).reverse_qargs().data",
    "tket": "circuit.get_unitary()",
    "cirq": "circuit.unitary(qubit_order=qubits, qubits_that_should_be_present=qubits)",
}
SAMPLERS = {
    "qiskit": ("aer_counts(circuit, qubits, bits, 1500, 1)", {Feature.WHILE, Feature.FOR, Feature.SWITCH}),
    "cirq": ("cirq_counts(cirq.Simulator, circuit, qubits, bits, 100, 1)", set()),
}


@pytest.fixture(scope="module")
def targets():
    opened = []
    yield functools.cache(lambda name: opened.append(Target(name)) or opened[-1])
    for target in opened:
        target.close()


def rendered(target, gates, features):
    profile = target.compiler.profile
    request = Request(replace(profile, gates=profile.gates & gates, features=profile.features & features))
    for seed in itertools.count():
        program = grammar.generate(random.Random(seed), request)
        if 0 < program.num_qubits <= 4 and count_ops(program) <= 14:
            try:
                yield program, target.render(program)
            except Declined:
                continue


def superposed(program):
    turns = (Gate("ry", (qubit,), (1.0 + 0.4 * qubit,)) for qubit in range(program.num_qubits))
    return replace(program, body=(*turns, *program.body))


@pytest.mark.parametrize("name", MATRICES)
def test_matrices_agree_with_the_sdk_phase_included(targets, name):
    target = targets(name)
    for program, source in itertools.islice(rendered(target, set(GATES), UNITARY), 100):
        answer = target.evaluate(source, f"np.array({MATRICES[name]}, complex).ravel().view(float).tolist()")
        assert np.allclose(np.array(answer.value).view(complex), unitary_of(program).ravel(), atol=1e-9), source


@pytest.mark.parametrize(("name", "count"), [("qiskit", 40), ("cirq", 12)])
def test_dynamic_programs_agree_with_the_sdk(targets, name, count):
    target, (call, more) = targets(name), SAMPLERS[name]
    programs = rendered(target, {"h", "x", "s", "t", "rx", "ry", "cx", "cz", "swap"}, DYNAMIC | more)
    conditional = (superposed(program) for program, _ in programs if Feature.IF in features_of(program))
    spread = 0
    for program in itertools.islice(filter(can_be_sampled, conditional), count):
        source = target.render(program)
        counts = target.evaluate(source, call).value
        observed = statistics.Tally.of({int(outcome[::-1], 2): shots for outcome, shots in counts.items()})
        exact = exact_outcomes(program, Output(program))
        assert min(test(observed, exact).p_value for test in statistics.TESTS) > 1e-5, source
        spread += len(counts) > 2
    assert spread > count / 2
