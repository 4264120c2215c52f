"""Seeded samples of generated programs, drawn once for all the tests that look at them."""

import functools

from qfuzz.generators.base import Request
from qfuzz.generators.registry import GENERATORS, nth_program
from qfuzz.program.features import EVERYTHING

SIZES = {"grammar": 6000, "peephole": 1500, "dataflow": 300, "template": 150, "mutation": 1500, "thresholds": 120}


@functools.cache
def sample(name):
    seeds = sample("grammar")[:100] if name == "mutation" else ()
    request = Request(EVERYTHING, seeds)
    return [nth_program(GENERATORS[name], request, 1, index) for index in range(SIZES[name])]
