"""The methods of `pytket.transform.Transform`. They check no preconditions, so their entries state all of them."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from qfuzz.targets.compiler import Declined
from qfuzz.targets.contract import DISTRIBUTION, UP_TO_PHASE
from qfuzz.targets.tket.allowances import SQUARED_EPSILON
from qfuzz.targets.tket.entry import (
    CX_CONFIGS,
    DYNAMIC,
    ON_OFF,
    STRATEGIES,
    TWO_QUBIT_TARGETS,
    Entry,
    Site,
    Trait,
    gates,
    traits,
)
from qfuzz.targets.tket.passes import (
    BOXES,
    CX_TK1,
    MULTI_CONTROLLED,
    NUMERICAL,
    PASSES,
    PAULI_GRAPH_GATES,
    SINGLE_QUBIT_GATES,
    SWAPS,
    TK2_TK1,
    WIDE,
)

_BY_NAME = {entry.name: entry for entry in PASSES}
_SYNTHESIS_KEYWORDS = {"synth_strat": STRATEGIES, "cx_config": CX_CONFIGS}


def _transform(name: str, share: float = 0.3, **more: Any) -> Entry:
    return Entry(f"Transform.{name}", kind="transform", share=share, **more)


def _behind(name: str, compiler_pass: str = "", **more: Any) -> Entry:
    """The transform that a pass wraps. The pass gets most of the time."""
    entry = _BY_NAME[compiler_pass or name]
    return replace(entry, name=f"Transform.{name}", kind="transform", share=0.15, **more)


def _rebase(name: str, gateset: str) -> Entry:
    return _transform(name, dislikes=BOXES, removes=WIDE, gives=gates(gateset))


def _one_entangler(site: Site) -> str:
    if site.state.gates is None or not site.state.gates <= SINGLE_QUBIT_GATES | {site["target_2qb_gate"]}:
        raise Declined("the transform takes no other gate on two qubits than its target")
    return ""


TRANSFORMS = (
    _rebase("RebaseToTket", "CX TK1"),
    _rebase("RebaseToCirq", "CZ PhasedX Rz"),
    _rebase("RebaseToQuil", "CZ Rx Rz"),
    _rebase("RebaseToPyZX", "Rx Rz X Z S T H CX CZ SWAP"),
    _rebase("RebaseToProjectQ", "Rx Ry Rz X Y Z S T V H CX CZ CRz SWAP"),
    _rebase("RebaseToIonQ", "GPI GPI2 AAMS"),
    _transform("RebaseToRzRx", lead_ins=((), ("DecomposeSingleQubitsTK1",))),
    _transform("RebaseToCliffordSingles", 0.7, keywords={"tk2_to_cx": ON_OFF}, lead_ins=((), ("SynthesiseTK",))),
    _transform("DecomposeCCX", wants=MULTI_CONTROLLED),
    _transform("DecomposeControlledRys", wants=gates("CnRy CRy")),
    _transform("DecomposeBRIDGE", wants=gates("BRIDGE")),
    _transform("DecomposeNPhasedX", wants=gates("NPhasedX")),
    _transform("DecomposeSWAP", arguments="SWAP_using_CX_1()", wants=gates("SWAP")),
    _transform("ReduceSingles", singles_only=True),
    _transform("OptimiseStandard", contract=NUMERICAL, dislikes=BOXES, removes=WIDE, gives=TK2_TK1),
    _transform("OptimisePostRouting", dislikes=BOXES, removes=WIDE, gives=CX_TK1, keeps_coupling=True),
    _transform(
        "OptimisePauliGadgets",
        1.5,
        contract=UP_TO_PHASE.allowing(SQUARED_EPSILON),
        keywords={"cx_config": CX_CONFIGS},
        rejects=DYNAMIC | BOXES | SWAPS | {Trait.BARRIERS, Trait.MEASUREMENTS},
        adds=WIDE | SWAPS,
    ),
    _transform(
        "ThreeQubitSquash",
        1.0,
        contract=NUMERICAL,
        keywords={"target_2qb_gate": TWO_QUBIT_TARGETS},
        arguments=_one_entangler,
        costly=True,
        lead_ins=(("RebaseTket",), ("SynthesiseTK",)),
    ),
    _transform(
        "SynthesisePauliGraph",
        contract=UP_TO_PHASE,
        keywords=_SYNTHESIS_KEYWORDS,
        accepts=PAULI_GRAPH_GATES,
        rejects=DYNAMIC | SWAPS | {Trait.BARRIERS},
        adds=BOXES | WIDE,
    ),
    _behind("UCCSynthesis", "GuidedPauliSimp", keywords=_SYNTHESIS_KEYWORDS),
    _behind("GreedyPauliSimp", rejects=traits(Trait.BARRIERS)),
    _behind("PushCliffordsThroughMeasures", "CliffordPushThroughMeasures", contract=DISTRIBUTION),
    _behind("OptimiseCliffords", "CliffordSimp"),
    _behind("OptimisePhaseGadgets", rejects=traits(Trait.CONDITIONS, Trait.WIRE_SWAPS)),
    _behind("round_angles", "RoundAngles"),
    *map(_behind, ("KAKDecomposition", "DecomposeTK2", "NormaliseTK2", "DecomposeBoxes", "RemoveRedundancies")),
    *map(_behind, ("CommuteThroughMultis", "ZZPhaseToRz", "CnXPairwiseDecomposition", "GlobalisePhasedX")),
)
