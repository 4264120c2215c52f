import random

import pytest

from support.qasm_fuzzing import SEEDS, exercise, mutated


@pytest.mark.parametrize("index", range(len(SEEDS)))
def test_mutated_text_is_refused_with_a_cause_or_survives_being_written(index):
    rng = random.Random(index)
    assert exercise(SEEDS[index])
    assert 5 < sum(exercise(mutated(SEEDS[index], rng)) for _ in range(200)) < 200
