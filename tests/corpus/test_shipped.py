import pytest

from qfuzz.corpus import shipped, shipped_files
from qfuzz.oracles.reference import distribution_of, unitary_of
from qfuzz.program.features import EVERYTHING, Feature, features_of
from qfuzz.program.gates import GATES
from qfuzz.program.validate import validate
from qfuzz.program.walk import bound, count_ops

NAMES = [path.stem for path in shipped_files()]


def seed(name):
    return shipped()[NAMES.index(name)]


@pytest.mark.parametrize("name", NAMES)
def test_seed_is_small_valid_and_runs_to_its_end(name):
    program = seed(name)
    validate(program)
    assert EVERYTHING.admits(program)
    assert 1 <= program.num_qubits <= 6 and 3 <= count_ops(program) <= 40
    runnable = bound(program, program.bindings[0]) if program.bindings else program
    assert sum(distribution_of(runnable).values()) == pytest.approx(1, abs=1e-8)


def test_seeds_are_distinct_and_sorted():
    assert len(set(shipped())) == len(NAMES) >= 40
    assert sorted(NAMES) == NAMES


def test_seeds_are_read_once_and_callers_cannot_change_them():
    first = shipped()[0]
    shipped().clear()
    assert shipped()[0] is first


def test_seeds_cover_what_openqasm_can_say():
    unwritable = {Feature.MOMENTS, Feature.TAGS, Feature.MATRIX_GATES, Feature.LIBRARY, Feature.INVERTED_MEASURE}
    left_to_the_reader = {Feature.LOOSE_WIRES, Feature.JOINT_MEASURE, Feature.REPEAT_UNTIL}
    reached = frozenset().union(*map(features_of, shipped()))
    assert EVERYTHING.features - reached <= unwritable | left_to_the_reader


def test_toffoli_seed_is_a_toffoli_gate():
    assert unitary_of(seed("toffoli_clifford_t")) == pytest.approx(GATES["ccx"].matrix())


def test_superdense_coding_delivers_its_message():
    assert distribution_of(seed("superdense_coding"))[0b11] == pytest.approx(1)
