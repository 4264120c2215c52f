import time
from unittest.mock import Mock

import pytest

from qfuzz.campaign.budget import Budget
from qfuzz.campaign.dispatch import Dispatcher
from qfuzz.store.database import Store
from qfuzz.targets.request import TargetRequest
from qfuzz.worker.grouping import Knowledge
from qfuzz.worker.jobs import Fuzz
from qfuzz.worker.messages import JobSettings, Sighting
from support.planted import planted_target
from support.runners import runner_on


@pytest.mark.parametrize(("length", "closing"), [(3, 1), (8, 2.5), (100, 15), (3600, 20)])
def test_generated_programs_get_time_until_the_closing_triage_and_given_ones_get_all(length, closing, tmp_path):
    pool, request = Mock(), TargetRequest("qiskit")
    with Store(tmp_path, create=True) as store:
        dispatcher = Dispatcher(store, pool, Budget(None, length, time.monotonic()), JobSettings(1, 30, False), 0)
        for numbers in (range(5), range(0)):
            dispatcher.submit(Fuzz(request, "grammar", numbers, {}, Knowledge()))
    assert [call.args[1].cpu_left for call in pool.submit.call_args_list] == [length - closing, length]


def test_a_job_stops_when_its_unexplained_failures_need_the_rest_of_its_time():
    with runner_on([planted_target()], "grammar", cpu_left=60) as runner:
        with runner.one_program():
            for name in map(str, range(40)):
                runner.fuzzed.sightings[name] = Sighting(runner.job.request, name, name, None, 1, Mock())
        with pytest.raises(TimeoutError), runner.one_program():
            pass
