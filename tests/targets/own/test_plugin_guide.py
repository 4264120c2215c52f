import random
import re
from pathlib import Path

from qfuzz.generators.base import Request
from qfuzz.oracles.equivalence import compare
from qfuzz.program.features import EVERYTHING, Feature

GUIDE = (Path(__file__).parents[3] / "docs" / "own-compiler.md").read_text()


def test_the_guides_plug_ins_work():
    plugin, rng = {}, random.Random(0)
    exec(re.findall(r"```python\n(.*?)```", GUIDE, re.DOTALL)[-1], plugin)
    program = plugin["LADDERS"].generate(rng, Request(EVERYTHING))
    follow_up, _ = plugin["REPEAT_HADAMARDS"].rewrite(program, rng, EVERYTHING)
    assert len(follow_up.body) == len(program.body) + 2 > 2
    assert compare(program, follow_up).distance < 1e-9


def test_the_guide_names_every_feature():
    assert [feature for feature in Feature if f"`{feature}`" not in GUIDE] == [Feature.OPAQUE]
