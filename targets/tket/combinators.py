"""The passes and transforms that run others."""

from __future__ import annotations

from typing import Any

from qfuzz.targets.compiler import Declined
from qfuzz.targets.steps.entry import Entry, Use
from qfuzz.targets.tket.passes import NUMERICAL
from qfuzz.targets.tket.rows import OFF_ON, Kind, drawn_items, inner_passes, row
from qfuzz.targets.tket.state import Fact

# These take any circuit without boxes. The settling ones stop reporting changes, so they can be repeated.
_SETTLING = ("RemoveRedundancies", "CommuteThroughMultis")
_TRANSFORMS = (*_SETTLING, "KAKDecomposition", "NormaliseTK2", "ZZPhaseToRz")
_PASSES = (*_TRANSFORMS, "SynthesiseTket", "CliffordSimp", "SquashTK1", "SquashRzPhasedX", "DecomposeMultiQubitsCX")
_SCRIPTED = (*_SETTLING, "KAKDecomposition", "SynthesiseTket", "CliffordSimp", "DecomposeMultiQubitsCX", "RebaseTket")


def _combinator(name: str, arguments: str, members: tuple[str, ...], kind: Kind = "pass", **more: Any) -> Entry:
    prefix = "Transform." if kind == "transform" else ""

    def source(use: Use) -> str:
        if not use["members"] or not set(use["members"]) <= set(members):
            raise Declined(f"{name} is not tested on these passes")
        calls = ", ".join(f"{prefix}{member}()" for member in use["members"])
        return arguments.format(f"[{calls}]", names=", ".join(use["members"]))

    return row(
        name,
        source,
        kind,
        category="sequence",
        share=0.04,
        contract=NUMERICAL,
        options={"members": drawn_items(lambda rng: rng.choices(members, k=rng.randint(1, 3)), members[:1])},
        members=lambda step: inner_passes(step, step.options.get("members", members[:1])),
        prefers=Fact.NO_BOXES,
        breaks=Fact.NO_SWAPS,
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
        before=(("Circuit.replace_SWAPs",),),
    ),
    _combinator("compilation_pass_from_script", "'[{names}, repeat(RemoveRedundancies)]'", _SCRIPTED),
    _combinator(
        "CustomPass", "lambda each: PassSelector({}, Circuit.depth).apply(each), 'own'", _PASSES, serialisable=False
    ),
    _combinator(
        "Transform.while_repeat", "Transform.RemoveRedundancies(), Transform.sequence({})", _SETTLING, "transform"
    ),
    _combinator("Transform.sequence", "{}", _TRANSFORMS, "transform"),
    _combinator("Transform.repeat", "Transform.sequence({})", _SETTLING, "transform"),
    _combinator(
        "PassSelector", "compiled = PassSelector({}, lambda each: each.n_gates).apply(compiled)", _PASSES, "statements"
    ),
)
