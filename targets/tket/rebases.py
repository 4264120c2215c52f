"""The passes that rebase and squash to a gate set of the caller's choice, and the sets to try."""

from __future__ import annotations

import random
from typing import Any

from qfuzz.targets.compiler import Declined
from qfuzz.targets.steps.entry import Gates, Use
from qfuzz.targets.steps.options import fewer
from qfuzz.targets.tket.rows import (
    OFF_ON,
    SAME_ENTANGLERS,
    drawn_items,
    listed,
    op_types,
    require_name,
    require_types,
    row,
    without_swaps,
)
from qfuzz.targets.tket.state import Fact, gates

# The replacement circuits of `pytket.circuit_library`, and the gates that each uses.
TK1_REPLACEMENTS = {
    "TK1_to_TK1": "TK1",
    "TK1_to_PhasedXRz": "PhasedX Rz",
    "TK1_to_RzRx": "Rx Rz",
    "TK1_to_RzH": "H Rz",
    "TK1_to_RzSX": "Rz SX",
    "TK1_to_RzXSX": "Rz SX X",
    "TK1_to_RxRy": "Rx Ry",
    "TK1_to_U3": "U3",
    "TK1_to_PhasedX": "PhasedX",
    "TK1_using_GPI": "GPI GPI2",
}
TWO_QUBIT_REPLACEMENTS = {
    "CX": "CX",
    "H_CZ_H": "CZ",
    "CX_using_flipped_CX": "CX",
    "CX_using_TK2": "TK2",
    "CX_using_ECR": "ECR",
    "CX_using_ZZMax": "ZZMax",
    "CX_using_ZZPhase": "ZZPhase",
    "CX_using_XXPhase_0": "XXPhase",
    "CX_using_XXPhase_1": "XXPhase",
    "CX_using_AAMS": "AAMS",
    "CX_using_ISWAPMax": "ISWAPMax",
    "CX_using_ISWAPMax_and_swap": "ISWAPMax",
    "TK2_using_CX": "CX",
    "TK2_using_3xCX": "CX",
    "TK2_using_CX_and_swap": "CX",
    "TK2_using_ZZMax": "ZZMax",
    "TK2_using_ZZMax_and_swap": "ZZMax",
    "TK2_using_ZZPhase": "ZZPhase",
    "TK2_using_ZZPhase_and_swap": "ZZPhase",
    "TK2_using_AAMS": "AAMS",
    "TK2_using_ISWAPMax": "ISWAPMax",
    "TK2_using_ISWAPMax_and_swap": "ISWAPMax",
}
_ENTANGLERS = ("CX", "CX", "CZ", "ZZMax", "ZZPhase", "XXPhase", "ECR", "TK2", "AAMS", "ISWAPMax")
_SINGLE_EXTRAS = ("H", "X", "Z", "S", "T", "V", "SX", "Rx", "Ry", "Rz", "U1", "U3", "PhasedX", "TK1")
_OTHER_EXTRAS = ("SWAP", "CY", "CRz", "CU1", "YYPhase", "ISWAP", *_ENTANGLERS)


def _singles(rng: random.Random) -> set[str]:
    extras = rng.sample(_SINGLE_EXTRAS, rng.choice((0, 0, 1, 3)))
    return {*rng.choice([*TK1_REPLACEMENTS.values(), "PhasedX Rz", "Rz SX X"]).split(), *extras}


def _draw_gateset(rng: random.Random) -> list[str]:
    gateset = {rng.choice(_ENTANGLERS), *_singles(rng), *rng.sample(_OTHER_EXTRAS, rng.choice((0, 0, 1, 2)))}
    return sorted(gateset)


def _singles_of_the_rebase(rng: random.Random, use: Use) -> dict[str, Any]:
    if not (use.previous and "gateset" in use.previous.options):
        return {}
    return {"singleqs": sorted({*_SINGLE_EXTRAS, "GPI", "GPI2"}.intersection(use.state.gates or ["TK1"]))}


def _listed_types(use: Use, option: str) -> str:
    require_types(use, use[option])
    return op_types(use[option])


def _custom_gateset(use: Use) -> Gates:
    return gates(f"{TWO_QUBIT_REPLACEMENTS[use['entangler']]} {TK1_REPLACEMENTS[use['tk1_replacement']]}")


def _rebase_custom(use: Use) -> str:
    entangler, single = require_name(use, use["entangler"]), require_name(use, use["tk1_replacement"])
    return f"{op_types(_custom_gateset(use))}, {entangler}{'' if entangler.startswith('TK2') else '()'}, {single}"


def _squash_custom(use: Use) -> str:
    replacement = require_name(use, use["tk1_replacement"])
    return f"{op_types({*TK1_REPLACEMENTS[replacement].split(), *use['also_squash']})}, {replacement}"


def _euler_axes(use: Use) -> str:
    first, second = use["axes"]
    if first == second:
        raise Declined("the two axes must differ")
    return f"OpType.R{first}, OpType.R{second}"


REBASES = (
    row(
        "AutoRebase",
        lambda use: _listed_types(use, "gateset"),
        share=4,
        keywords={"allow_swaps": OFF_ON},
        options={"gateset": drawn_items(_draw_gateset, ("CX", "TK1"))},
        keeps_coupling=without_swaps,
        prefers=Fact.NO_BOXES,
        output_gates=lambda use: frozenset(use["gateset"]),
    ),
    row(
        "RebaseCustom",
        _rebase_custom,
        share=2,
        options={"entangler": list(TWO_QUBIT_REPLACEMENTS), "tk1_replacement": list(TK1_REPLACEMENTS)},
        prefers=Fact.NO_BOXES,
        breaks=Fact.NO_SWAPS,
        output_gates=_custom_gateset,
        serialisable=False,
    ),
    row(
        "AutoSquash",
        lambda use: _listed_types(use, "singleqs"),
        share=3,
        options={"singleqs": drawn_items(lambda rng: sorted(_singles(rng)), ("TK1",))},
        adjust=_singles_of_the_rebase,
        problems=SAME_ENTANGLERS,
        before=((), ("AutoRebase",), ("AutoRebase",)),
        keeps_coupling=True,
    ),
    row(
        "SquashCustom",
        _squash_custom,
        share=1.5,
        keywords={"always_squash_symbols": OFF_ON},
        problems=SAME_ENTANGLERS,
        options={
            "tk1_replacement": list(TK1_REPLACEMENTS),
            "also_squash": listed([(), _SINGLE_EXTRAS, _SINGLE_EXTRAS], simpler=fewer),
        },
        before=((), ("AutoRebase",)),
        keeps_coupling=True,
        serialisable=False,
    ),
    row(
        "EulerAngleReduction",
        _euler_axes,
        share=2,
        keywords={"strict": OFF_ON},
        options={"axes": ("xz", "zx", "yz", "zy", "xy", "yx")},
        before=((), (), ("AutoRebase",), ("Transform.RebaseToQuil",)),
        keeps_coupling=True,
    ),
)
