"""What PennyLane's tables share: allowances, facts, conditions, and how a transform is called."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from enum import IntFlag
from typing import Any

from qfuzz.program.features import Feature
from qfuzz.program.form import per_program
from qfuzz.program.walk import is_unitary
from qfuzz.targets.contract import EXACT, Allowance
from qfuzz.targets.steps.entry import Entry, Use
from qfuzz.targets.steps.options import Option, Values

ALLCLOSE = Allowance(1e-4, "documented", "special angles and matrices are found by allclose, whose rtol is 1e-5")
EPSILON = Allowance(1e-4, "documented", "the default epsilon of clifford_t_decomposition, for the whole circuit")
NUMERICAL = EXACT.allowing(ALLCLOSE)
REUSED, LABELLED = "reused", "labelled"  # options that say more of a fault than its gates do


class Fact(IntFlag):
    NARROW = 1  # no operation has more than two wires
    STATIC = 2  # no wire is yet to be allocated


_is_unitary = per_program(lambda program: is_unitary(program.body))


def unitary(use: Use) -> bool:
    return _is_unitary(use.program)


def measures(use: Use) -> bool:
    return use.has(Feature.MEASURE, Feature.RESET)


def transform(
    name: str,
    options: Mapping[str, Option | Values] | None = None,
    module: str = "qml.transforms",
    given: Callable[[Use], str] = lambda use: "",
    **fields: Any,
) -> Entry:
    """`given` writes further arguments. With the option `reused`, the input tape must still mean the same."""

    def source(use: Use) -> str:
        call = f"{module}.{name.rpartition('.')[2]}({use.arguments('compiled', given(use))})"
        return f"{call}  # tapes are immutable, so this one stays in use" if use[REUSED] else f"[compiled], _ = {call}"

    reuse = Option((True,), chance=0.03, keyword=False, for_lead_ins=False)
    return Entry(name, source, options={**(options or {}), REUSED: reuse}, **{"requires": name, **fields})


def rewrite(name: str, replacement: str, applies: str = "", category: Any = "operation", **fields: Any) -> Entry:
    """Replaces each gate `op` by a list of operations. `{key}` stands for an option's value."""

    def source(use: Use) -> str:
        values = {key: use.value(key, option.default) for key, option in use.entry.choices.items()}
        rule = f"{replacement} if {applies} else [op]" if applies else replacement
        return f"compiled = rewritten(compiled, lambda op: {rule.format(**values)})"

    return Entry(name, source, category, **fields)
