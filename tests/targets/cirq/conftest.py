import pytest

from qfuzz.generators.base import Request
from qfuzz.generators.registry import GENERATORS, nth_program
from qfuzz.oracles.examine import Examiner
from qfuzz.targets.target import Target


@pytest.fixture(scope="session")
def cirq_target():
    with Target("cirq") as target:
        yield target


@pytest.fixture(scope="session")
def cirq_examiner(cirq_target):
    return Examiner(cirq_target, limit=20)


@pytest.fixture(scope="session")
def cirq_programs(cirq_target):
    request = Request(cirq_target.compiler.profile)
    return [nth_program(GENERATORS["grammar"], request, 1, index) for index in range(600)]
