"""Compilation to a target gate set."""

from __future__ import annotations

import random
from typing import Any

from qfuzz.program.form import Gate, Program, per_program
from qfuzz.program.walk import walk_deep
from qfuzz.targets.cirq.allowances import ALLCLOSE, ATOL
from qfuzz.targets.cirq.options import CONTEXT, FLAG, context
from qfuzz.targets.cirq.state import numeric, unitary
from qfuzz.targets.compiler import Declined
from qfuzz.targets.contract import UP_TO_PHASE
from qfuzz.targets.steps.compiler import Composite
from qfuzz.targets.steps.entry import Entry, Use
from qfuzz.targets.steps.options import OFF, Option, fewer

PRESET = "optimize_for_target_gateset"
NUMERICAL = UP_TO_PHASE.allowing(ATOL)
_GATESETS = {
    "CZTargetGateset": ("allow_partial_czs", "preserve_moment_structure", "reorder_operations"),
    "SqrtIswapTargetGateset": ("required_sqrt_iswap_count", "use_sqrt_iswap_inv"),
}
_GATESET_SHARES = {"CZTargetGateset": 0.5, "SqrtIswapTargetGateset": 0.3}
_HEAVY = 200  # repeated rounds of a gate set take seconds on heavier programs


@per_program
def _weight(program: Program) -> int:
    """Roughly the number of gates after decomposition."""
    return sum(4 ** len(op.qubits) // 2 for op in walk_deep(program.body) if isinstance(op, Gate))


def _without_unsuited_options(rng: random.Random, use: Use) -> dict[str, Any]:
    gateset = use.options.get("gateset", "CZTargetGateset")
    unsuited = [option for name, options in _GATESETS.items() if name != gateset for option in options]
    unsuited += ["reorder_operations"] * ("preserve_moment_structure" not in use.options)
    unsuited += ["max_num_passes"] * (_weight(use.program) > _HEAVY)
    unsuited += ["ignore_failures"] * (not (numeric(use) and unitary(use)))
    return dict.fromkeys(unsuited)


def _optimize(use: Use) -> str:
    name = use.options.get("gateset", "CZTargetGateset")
    if "reorder_operations" in use.options and use.options.get("preserve_moment_structure") is not False:
        raise Declined("reordering gives up the moment structure")
    arguments = use.keywords("atol", *_GATESETS[name])
    if "additional_gates" in use.options:
        arguments += f", additional_gates=[{', '.join('cirq.' + gate for gate in use.options['additional_gates'])}]"
    options = use.keywords("ignore_failures", "max_num_passes").replace("'until stable'", "None")
    earlier = f"cirq.{PRESET}(compiled[::2], gateset=gateset)\n" * ("reused" in use.options)
    return (
        f"gateset = cirq.{name}({arguments[2:]})\n{earlier}"
        f"compiled = cirq.{PRESET}(compiled, gateset=gateset{options}{context(use)})"
    )


_ADDITIONAL_GATES = (
    "XPowGate",
    "ZPowGate",
    "H",
    "CNOT",
    "SWAP",
    "ISwapPowGate",
    "CCZ",
    "ZZPowGate",
    "FSimGate",
    "ResetChannel",
)


def _additional_gates(rng: random.Random, use: Use) -> list[str]:
    return rng.sample(_ADDITIONAL_GATES, rng.randint(1, 3))


def _to_gateset(name: str, share: float) -> Composite:
    return Composite(name, "preset", share, lambda draft: draft.add_subject(PRESETS[0], gateset=name))


GATESETS = [_to_gateset(name, share) for name, share in _GATESET_SHARES.items()]
PRESETS = [
    Entry(
        PRESET,
        _optimize,
        "preset",
        contract=NUMERICAL.allowing(ALLCLOSE),  # it decomposes gates, and may reorder them
        options={
            **CONTEXT,
            "gateset": Option(("SqrtIswapTargetGateset",), words=_GATESETS),
            "atol": (None, None, None, 1e-7),
            "additional_gates": Option(_additional_gates, chance=0.25, simpler=fewer, words=_ADDITIONAL_GATES),
            "allow_partial_czs": FLAG,
            "preserve_moment_structure": OFF,
            "reorder_operations": Option((True,), chance=0.25, since="1.5"),
            "required_sqrt_iswap_count": (None, None, None, None, 3),
            "use_sqrt_iswap_inv": FLAG,
            "reused": Option((True,), chance=0.05),
            "ignore_failures": (None, None, False),
            "max_num_passes": (None, None, None, None, 2, "until stable"),
        },
        adjust=_without_unsuited_options,
        share=1 - sum(_GATESET_SHARES.values()),
        problems=lambda use: f"outside_gateset(compiled, gateset, {use.options.get('tags_to_ignore', ())!r})",
    )
]
