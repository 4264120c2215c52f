"""The options that Cirq's entries share. A choice of None leaves the option out."""

from __future__ import annotations

import random

from qfuzz.program.form import Call, Gate, Program, per_program
from qfuzz.program.walk import walk_deep
from qfuzz.targets.cirq.state import nested
from qfuzz.targets.steps.entry import Use
from qfuzz.targets.steps.options import Option, Values, fewer

FLAG = (None, True)
TENTHS = range(11)
TOLERANCES = (None, None, None, 1e-10, 1e-7)
SEEDS = range(1000)


@per_program
def tags_of(program: Program) -> list[str]:
    return sorted({tag for op in walk_deep(program.body) if isinstance(op, Gate | Call) for tag in op.tags})


def some_tags(rng: random.Random, use: Use) -> list[str] | None:
    tags = tags_of(use.program)
    return rng.sample(tags, rng.randint(1, len(tags))) if tags and rng.random() < 0.6 else None


def maybe_deep(rng: random.Random, use: Use) -> bool | None:
    return True if rng.random() < (0.6 if nested(use) else 0.1) else None


IGNORED_TAGS = {"tags_to_ignore": Option(some_tags, chance=1, keyword=False, simpler=fewer)}
DEEP = {"deep": Option(maybe_deep, chance=1, keyword=False)}
CONTEXT: dict[str, Option | Values] = {**DEEP, **IGNORED_TAGS}


def context(use: Use) -> str:
    """The transformer's context, as a further argument."""
    is_logged = use.traced and use.entry.category == "preset"
    fields = use.keywords(*CONTEXT) + ", logger=StageLogger(snapshot)" * is_logged
    return f", context=cirq.TransformerContext({fields[2:]})" if fields else ""


def cut(use: Use, option: str, length: str) -> str:
    """An index below `length`. The option counts tenths, so that it outlives reduction."""
    return f"{length} * {use.options.get(option, 5)} // 10"
