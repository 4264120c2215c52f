import os
import random
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

from qfuzz.generators.base import Request
from qfuzz.generators.rules import fits
from qfuzz.generators.templates import FAMILIES, GENERATOR, instance
from qfuzz.generators.templates.answers import State
from qfuzz.generators.templates.spelling import Speller, under
from qfuzz.oracles.reference import distribution_of, state_of, unitary_of
from qfuzz.program.features import CONTROL_FLOW, EVERYTHING, Feature, Profile, features_of, gate_names
from qfuzz.program.form import Assign, Data, Gate, Inverse, Measure, Program, Reset
from qfuzz.program.gates import GATES
from qfuzz.program.validate import validate
from qfuzz.program.walk import bound, count_ops

MEASURING = frozenset({Feature.MEASURE, Feature.MID_MEASURE, Feature.IF, Feature.REWRITTEN_BITS})
BARE = Profile("bare", frozenset({"h", "x", "y", "z", "s", "sdg", "rx", "ry", "rz", "p", "cx"}), MEASURING)
KEYED = replace(
    EVERYTHING,
    name="keyed",
    features=EVERYTHING.features - {Feature.WHILE, Feature.SWITCH, Feature.BREAK, Feature.IDLE_QUBITS},
    measure_before_read=True,
    unconditional=(Measure, Reset, Assign),
)
NON_UNITARY = CONTROL_FLOW - {Feature.FOR} | {Feature.MEASURE, Feature.RESET, Feature.ASSIGN, Feature.BREAK}
UNITARY = Profile("unitary", frozenset(GATES), EVERYTHING.features - NON_UNITARY)
NO_GATES = Profile("no gates", frozenset(), frozenset())


def programs(profile, count):
    return [GENERATOR.generate(random.Random(seed), Request(profile)) for seed in range(count)]


def first_binding(program):
    return bound(program, program.bindings[0]) if program.bindings else program


def distance_from(answer, program):
    if isinstance(answer, State):
        expected, state = answer.amplitudes(), state_of(program)
        return np.linalg.norm(state - expected * np.exp(1j * np.angle(np.vdot(expected, state))))
    seen = np.zeros(2 ** len(answer.bits))
    for record, probability in distribution_of(program).items():
        seen[int("".join(str(record >> bit & 1) for bit in answer.bits), 2)] += probability
    return abs(seen - answer.probabilities()).sum()


@pytest.mark.parametrize("growth", range(3))
@pytest.mark.parametrize("name", FAMILIES)
def test_family_gives_its_known_answer(name, growth):
    family = FAMILIES[name]
    for seed, profile in enumerate([EVERYTHING] * 8 + [KEYED] * 2 + [BARE] * 2):
        program, answer = instance(family, min(family.sizes) + growth, random.Random(f"{name}{growth}{seed}"), profile)
        validate(program)
        assert fits(program, replace(profile, features=profile.features | {Feature.IDLE_QUBITS})), seed
        assert distance_from(answer, first_binding(program)) < 1e-8, seed


@pytest.mark.parametrize("name", FAMILIES)
def test_known_answer_notices_a_missing_operation(name):
    family = FAMILIES[name]

    def distances():
        for seed in range(4):
            program, answer = instance(family, min(family.sizes) + 1, random.Random(seed), BARE)
            for index in range(len(program.body) // 2, len(program.body)):
                if not isinstance(program.body[index], Measure):
                    yield distance_from(answer, replace(program, body=program.body[:index] + program.body[index + 1 :]))

    assert any(distance > 0.01 for distance in distances())


def test_size_below_the_smallest_is_refused():
    with pytest.raises(ValueError, match="smallest repetition-code has size 3"):
        instance(FAMILIES["repetition-code"], 2, random.Random(0), EVERYTHING)


@pytest.mark.parametrize(
    "gate",
    [
        *(Gate(name, (0,)) for name in ("x", "y", "z", "h", "s", "sdg")),
        *(Gate(name, (0,), (0.7,)) for name in ("rx", "ry", "rz", "p")),
        *(Gate(name, (1, 0), (0.7,)) for name in ("rxx", "ryy", "rzz", "rzx", "cry", "cp")),
        Gate("swap", (0, 1)),
        Gate("cswap", (1, 2, 0)),
        Gate("qft", (2, 0, 1)),
        Gate("mcp", (0, 2, 1), (0.7,), data=Data(values=(1, 0))),
        Gate("pauli_evolution", (0, 1, 2), (0.7,), data=Data(terms=[("XYZ", 0.3), ("YXI", -1.1)])),
        Gate("bit_oracle", (0, 1, 2), data=Data(table=(0, 1, 1, 1))),
        Gate("phase_oracle", (0, 1), data=Data(table=(1, 1, 0, 1))),
    ],
    ids=lambda gate: gate.name,
)
def test_plain_spelling_keeps_the_matrix_and_its_phase(gate):
    inverse = replace(gate, modifiers=(Inverse(),))
    for rich in (gate, inverse, under([3], [1], gate), under([4, 3], [0, 1], inverse)):
        plain = Program.of(5, Speller(BARE).block([rich]))
        assert gate_names(plain) <= BARE.gates and features_of(plain) <= {Feature.IDLE_QUBITS}
        np.testing.assert_allclose(unitary_of(plain), unitary_of(Program.of(5, [rich])), atol=1e-10)


@pytest.mark.parametrize("profile", [EVERYTHING, KEYED, BARE, UNITARY], ids=lambda profile: profile.name)
def test_programs_are_valid_small_and_within_the_profile(profile):
    drawn = programs(profile, 300)
    for program in drawn:
        validate(program)
        assert fits(program, profile)
    assert sum(2 <= program.num_qubits <= 6 and count_ops(program) <= 60 for program in drawn) > 270


def test_programs_fit_random_profiles():
    rng = random.Random(0)
    for _ in range(150):
        gates = frozenset(name for name in sorted(EVERYTHING.gates) if rng.random() < 0.8)
        features = frozenset(feature for feature in sorted(EVERYTHING.features) if rng.random() < 0.7)
        profile = replace(rng.choice((EVERYTHING, KEYED)), gates=gates, features=features)
        program = GENERATOR.generate(rng, Request(profile))
        validate(program)
        assert fits(program, profile)
    assert programs(NO_GATES, 1)[0].body == ()


def test_programs_are_defined_on_zeros_and_their_loops_end():
    for program in programs(EVERYTHING, 200):
        assert sum(distribution_of(first_binding(program)).values()) == pytest.approx(1, abs=1e-8)


def test_spellings_reach_the_rich_features():
    drawn = programs(EVERYTHING, 800)
    reached = frozenset().union(*map(features_of, drawn))
    assert reached >= {
        *(Feature.CUSTOM_GATES, Feature.LIBRARY, Feature.CONTROL, Feature.OPEN_CONTROL, Feature.INVERSE),
        *(Feature.POWER, Feature.SYMBOLS, Feature.FOR, Feature.LOOP_VARIABLE, Feature.WHILE, Feature.REPEAT_UNTIL),
        *(Feature.SWITCH, Feature.EXPRESSIONS, Feature.RESET, Feature.SEVERAL_REGISTERS, Feature.GLOBAL_PHASE),
    }
    assert any(GATES[name].origin == "cirq" for program in drawn for name in gate_names(program) & set(GATES)), (
        "no family writes these, so they show that fragments are mixed in"
    )


def test_programs_do_not_depend_on_string_hashing():
    script = """
import random
from qfuzz.generators.base import Request
from qfuzz.generators.templates import GENERATOR
from qfuzz.program.features import EVERYTHING
for seed in range(100):
    print(GENERATOR.generate(random.Random(seed), Request(EVERYTHING)))
"""
    first, second = (
        subprocess.check_output([sys.executable, "-c", script], env={**os.environ, "PYTHONHASHSEED": seed})
        for seed in "12"
    )
    assert first == second
