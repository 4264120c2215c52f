"""Compilation to a target gate set."""

from __future__ import annotations

import random

from qfuzz.program.form import Program
from qfuzz.targets.cirq.allowances import ALLCLOSE
from qfuzz.targets.cirq.entry import (
    CONTEXT,
    FLAG,
    NUMERICAL,
    OFF,
    RARE_FLAG,
    Entry,
    Use,
)
from qfuzz.targets.compiler import Declined

PRESET = "optimize_for_target_gateset"
_GATESETS = {
    "CZTargetGateset": ("allow_partial_czs", "preserve_moment_structure", "reorder_operations"),
    "SqrtIswapTargetGateset": ("required_sqrt_iswap_count", "use_sqrt_iswap_inv"),
}
GATESET_SHARES = {"CZTargetGateset": 0.5, "SqrtIswapTargetGateset": 0.3}


def foreign_options(gateset: str) -> tuple[str, ...]:
    """The options that belong to other gate sets."""
    return tuple(option for name, options in _GATESETS.items() if name != gateset for option in options)


def _optimize(use: Use) -> str:
    name = use.options.get("gateset", "CZTargetGateset")
    if "reorder_operations" in use.options and not (
        use.compiler.since("1.5") and use.options.get("preserve_moment_structure") is False
    ):
        raise Declined("reordering needs Cirq 1.5, and gives up the moment structure")
    arguments = use.keywords("atol", *_GATESETS[name])
    if "additional_gates" in use.options:
        arguments += f", additional_gates=[{', '.join('cirq.' + gate for gate in use.options['additional_gates'])}]"
    options = use.keywords("ignore_failures", "max_num_passes").replace("'until stable'", "None")
    return (
        f"gateset = cirq.{name}({arguments[2:]})\n"
        f"compiled = cirq.{PRESET}(compiled, gateset=gateset{options}{use.context()})"
    )


ADDITIONAL_GATES = (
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


def _additional_gates(rng: random.Random, program: Program) -> list[str] | None:
    return rng.sample(ADDITIONAL_GATES, rng.randint(1, 3)) if rng.random() < 0.25 else None


PRESETS = [
    Entry(
        PRESET,
        "preset",
        _optimize,
        NUMERICAL.allowing(ALLCLOSE),  # it decomposes gates, and may reorder them
        {
            **CONTEXT,
            "gateset": (None, "SqrtIswapTargetGateset"),
            "atol": (None, None, None, 1e-7),
            "additional_gates": _additional_gates,
            "allow_partial_czs": FLAG,
            "preserve_moment_structure": OFF,
            "reorder_operations": RARE_FLAG,
            "required_sqrt_iswap_count": (None, None, None, None, 3),
            "use_sqrt_iswap_inv": FLAG,
            "ignore_failures": (None, None, False),
            "max_num_passes": (None, None, None, None, 2, "until stable"),
        },
        problems=lambda use: f"outside_gateset(compiled, gateset, {use.options.get('tags_to_ignore', ())!r})",
    )
]
