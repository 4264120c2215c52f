"""The passes and transforms that run others."""

from __future__ import annotations

import random
from typing import Any

from qfuzz.targets.compiler import Declined
from qfuzz.targets.tket.entry import OFF_ON, Entry, Kind, Site
from qfuzz.targets.tket.passes import BOXES, NUMERICAL, SWAPS

# These take any circuit without boxes. The settling ones stop reporting changes, so they can be repeated.
_SETTLING = ("RemoveRedundancies", "CommuteThroughMultis")
_TRANSFORMS = (*_SETTLING, "KAKDecomposition", "NormaliseTK2", "ZZPhaseToRz")
_PASSES = (*_TRANSFORMS, "SynthesiseTket", "CliffordSimp", "SquashTK1", "SquashRzPhasedX", "DecomposeMultiQubitsCX")


def _combinator(name: str, arguments: str, members: tuple[str, ...], kind: Kind = "pass", **more: Any) -> Entry:
    prefix = "Transform." if kind == "transform" else ""

    def source(site: Site) -> str:
        if not site["members"] or not set(site["members"]) <= set(members):
            raise Declined(f"{name} is not tested on these passes")
        return arguments.format(f"[{', '.join(f'{prefix}{member}()' for member in site['members'])}]")

    def draw(rng: random.Random) -> dict[str, Any]:
        return {"members": rng.choices(members, k=rng.randint(1, 3))}

    return Entry(
        name,
        source,
        kind,
        "sequence",
        0.04,
        NUMERICAL,
        options={"members": [members[:1]]},
        draw=draw,
        dislikes=BOXES,
        adds=SWAPS,
        **more,
    )


COMBINATORS = (
    _combinator("SequencePass", "{}", _PASSES, keywords={"strict": (True, False)}),
    _combinator("RepeatPass", "SequencePass({})", _SETTLING, keywords={"strict_check": OFF_ON}),
    _combinator("RepeatWithMetricPass", "SequencePass({}), lambda each: each.n_gates", _PASSES, serialisable=False),
    _combinator(
        "RepeatUntilSatisfiedPass",
        "SequencePass({} + [RemoveImplicitQubitPermutation()]), NoWireSwapsPredicate()",
        _PASSES,
        lead_ins=(("Circuit.replace_SWAPs",),),
    ),
    _combinator("Transform.sequence", "{}", _TRANSFORMS, "transform"),
    _combinator("Transform.repeat", "Transform.sequence({})", _SETTLING, "transform"),
    _combinator(
        "PassSelector", "compiled = PassSelector({}, lambda each: each.n_gates).apply(compiled)", _PASSES, "statements"
    ),
)
