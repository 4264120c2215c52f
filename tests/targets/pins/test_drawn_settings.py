"""Drawn settings are those that a finding stores and replays."""

import json
import random

import pytest

from qfuzz.targets.compiler import Declined
from qfuzz.targets.settings import Case, decode_case, encode_case
from support import pins


@pytest.mark.parametrize("release", pins.RELEASES)
def test_drawn_settings_have_the_same_recipe_once_stored(release):
    compiler, rng, accepted = pins.compiler_for(release).base, random.Random(0), 0
    for subject in compiler.subjects:
        for program in rng.sample(pins.programs_for(compiler.name), 4):
            try:
                compiler.render(program)
                settings = compiler.draw(subject, program, rng)
            except Declined:
                continue
            recipe = compiler.recipe(program, settings)
            stored = decode_case(json.loads(json.dumps(encode_case(Case(program, settings)))))
            assert compiler.recipe(program, stored.settings) == recipe, settings.describe()
            accepted += 1
    assert accepted > len(compiler.subjects)
