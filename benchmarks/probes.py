"""What recording reach costs: the same cases in a host with probes and in one without, by turns.

Each case runs twice and the second run counts, since the first pays for imports and for retiring the probes it meets.

python benchmarks/probes.py CPU_SECONDS TARGET...
"""

from __future__ import annotations

import contextlib
import itertools
import random
import sys
import time

from qfuzz.generators.base import Request
from qfuzz.generators.registry import GENERATORS, nth_program
from qfuzz.oracles.examine import Examiner
from qfuzz.targets.compiler import Declined
from qfuzz.targets.request import TargetRequest, open_target
from qfuzz.targets.target import Target

SUBJECTS_PER_PROGRAM = 12
SLOW = ("quality", "simulator")  # they would use up the time in a few checks
LIMIT = 1.0  # CPU seconds of one case


def compare(plain: Target, probed: Target, seconds: float) -> str:
    compiler, rng, own = plain.compiler, random.Random(1), 0.0
    spent, checks = {plain: 0.0, probed: 0.0}, 0
    subjects, probed.host.is_recording = [one for one in compiler.subjects.values() if one.category not in SLOW], True
    end = plain.host.cpu_seconds + probed.host.cpu_seconds + seconds
    for number in itertools.count():
        if plain.host.cpu_seconds + probed.host.cpu_seconds + 2 * own > end:
            break
        program, batch = nth_program(GENERATORS["grammar"], Request(compiler.profile, ()), 1, number), []
        for subject in rng.choices(subjects, [one.share for one in subjects], k=SUBJECTS_PER_PROGRAM):
            with contextlib.suppress(Declined):
                settings = compiler.draw(subject.name, program, rng)
                batch.append((settings, compiler.recipe(program, settings)))
        with contextlib.suppress(Declined):
            costs, start = {}, time.process_time()
            for target in rng.sample(list(spent), 2):
                examination = Examiner(target, LIMIT).open(program)
                list(examination.run(batch))
                list(target.run(program, [None], LIMIT))  # its cost includes the retiring
                costs[target] = [reply.cost for reply in target.run(program, [recipe for _, recipe in batch], LIMIT)]
            own += (time.process_time() - start) / 2
            for pair in zip(costs[plain], costs[probed], strict=True):
                spent[plain], spent[probed], checks = spent[plain] + pair[0], spent[probed] + pair[1], checks + 1
    more = spent[probed] - spent[plain]
    return f"{checks} checks: {more / spent[plain]:+.1%} in the host, {more / (spent[plain] + own):+.1%} with judging"


if __name__ == "__main__":
    for request in map(TargetRequest, sys.argv[2:]):
        with open_target(request) as without, open_target(request, probed=True) as with_probes:
            print(request.text, compare(without, with_probes, float(sys.argv[1])), flush=True)
