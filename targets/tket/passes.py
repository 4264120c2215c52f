"""The optimisation and decomposition passes of `pytket.passes`, each with its contract."""

from __future__ import annotations

from dataclasses import replace

from qfuzz.targets.compiler import Declined
from qfuzz.targets.contract import DISTRIBUTION, EXACT, FROM_ZERO, NO_MEANING, UP_TO_PHASE
from qfuzz.targets.tket.allowances import FIDELITY_CHOICE, FINE_ROUNDING, SQUARED_EPSILON, SYNTHESIS
from qfuzz.targets.tket.entry import (
    BOX_FILTERS,
    CX_CONFIGS,
    DYNAMIC,
    MEASURED,
    NOT_UNITARY,
    OFF_ON,
    ON_OFF,
    STRATEGIES,
    TWO_QUBIT_TARGETS,
    Entry,
    Gates,
    Site,
    Trait,
    gates,
    same_gates,
    traits,
)

NUMERICAL = EXACT.allowing(SYNTHESIS)
_SIMPLIFIED = UP_TO_PHASE.allowing(SQUARED_EPSILON)
BOXES, WIDE, SWAPS = traits(Trait.BOXES), traits(Trait.WIDE_GATES), traits(Trait.WIRE_SWAPS)
CX_TK1, TK2_TK1 = gates("CX TK1"), gates("TK2 TK1")
PAULI_GATES = gates("Z X Y S Sdg V Vdg H CX CY CZ SWAP Rz Rx Ry T Tdg ZZMax ZZPhase XXPhase YYPhase")
PAULI_GRAPH_GATES = PAULI_GATES | {"PhaseGadget", "PauliExpBox"}
GREEDY_GATES = PAULI_GRAPH_GATES | gates("PhasedX PauliExpPairBox PauliExpCommutingSetBox")
SINGLE_QUBIT_GATES = gates("Z X Y S Sdg T Tdg V Vdg SX SXdg H Rx Ry Rz U1 U2 U3 TK1 PhasedX noop")
MULTI_CONTROLLED = gates("CCX CnX CnY CnZ CnRx CnRy CnRz")
PAULI_KEYWORDS = {"strat": STRATEGIES, "cx_config": CX_CONFIGS}
GREEDY_KEYWORDS = {
    "discount_rate": (0.7, 0.7, 0.1, 1.0),
    "depth_weight": (0.3, 0.3, 0.0, 2.0),
    "max_lookahead": (500, 500, 1, 3),
    "max_tqe_candidates": (500, 500, 1, 3),
    "seed": (0, 1, 2, 3),
    "allow_zzphase": OFF_ON,
    "trials": (1, 1, 1, 2),
}
TK2_KEYWORDS = {
    "allow_swaps": ON_OFF,
    "CX_fidelity": (None, None, 1.0),
    "ZZMax_fidelity": (None, 1.0),
    "ZZPhase_fidelity": (None, None, 1.0),
}
_CREATE, _DISCARD = "Circuit.qubit_create", "Circuit.qubit_discard"
_NEW_NAMES = {
    "reversed": "compiled.qubits[::-1]",
    "rotated": "compiled.qubits[1:] + compiled.qubits[:1]",
    "grid": "[Qubit('grid', index % 2, index // 2) for index in range(compiled.n_qubits)]",
}
_XCIRC = (None, None, "SX SX", "H Z H")
_SOME_BOXES = ((), (), (), (), ("CircBox",), ("PauliExpBox", "QControlBox"), ("CustomGate",))


def target_gates(site: Site) -> Gates:
    return frozenset({site["target_2qb_gate"], "TK1"})


def _greedy_support(site: Site) -> str:
    """The release that added the keyword `seed` also added dynamic circuits."""
    if "GreedyPauliSimp(seed)" not in site.info.offers and site.state.traits & DYNAMIC:
        raise Declined("this release's GreedyPauliSimp takes no dynamic circuit")
    return ""


def _gone(*names: str) -> str:
    return f"left_over(compiled, [{', '.join(f'OpType.{name}' for name in names)}])"


def _resynthesis(name: str, **more: object) -> Entry:
    return replace(
        Entry(
            name, contract=UP_TO_PHASE, keywords=PAULI_KEYWORDS, accepts=PAULI_GRAPH_GATES, adds=BOXES | WIDE | SWAPS
        ),
        rejects=DYNAMIC,
        dislikes=traits(Trait.BARRIERS),
        **more,  # type: ignore[arg-type]
    )


PASSES = (
    Entry(
        "FullPeepholeOptimise",
        costly=True,
        category="preset",
        share=6,
        contract=NUMERICAL,
        keywords={"allow_swaps": ON_OFF, "target_2qb_gate": TWO_QUBIT_TARGETS},
        dislikes=BOXES,
        removes=WIDE,
        gives=target_gates,
    ),
    Entry(
        "PeepholeOptimise2Q",
        share=2,
        contract=NUMERICAL,
        keywords={"allow_swaps": ON_OFF},
        dislikes=BOXES,
        removes=WIDE,
        gives=CX_TK1,
    ),
    Entry("SynthesiseTket", share=2, dislikes=BOXES, removes=WIDE, gives=CX_TK1, keeps_coupling=True),
    Entry("SynthesiseTK", share=2, contract=NUMERICAL, dislikes=BOXES, removes=WIDE, gives=TK2_TK1),
    Entry("SynthesiseUMD", dislikes=BOXES, removes=WIDE, gives=gates("XXPhase PhasedX Rz")),
    Entry("RebaseTket", dislikes=BOXES, removes=WIDE, gives=CX_TK1, keeps_coupling=True),
    Entry(
        "KAKDecomposition",
        share=4,
        contract=NUMERICAL,
        keywords={"target_2qb_gate": TWO_QUBIT_TARGETS, "allow_swaps": ON_OFF},
        lead_ins=((), (), ("DecomposeBoxes", "DecomposeMultiQubitsCX")),
    ),
    Entry(
        "ThreeQubitSquash",
        costly=True,
        share=2,
        contract=NUMERICAL,
        keywords={"allow_swaps": ON_OFF},
        accepts=SINGLE_QUBIT_GATES | {"CX"},
        dislikes=traits(Trait.BARRIERS),
    ),
    Entry(
        "CliffordSimp",
        share=4,
        contract=NUMERICAL,
        keywords={"allow_swaps": ON_OFF, "target_2qb_gate": TWO_QUBIT_TARGETS},
        dislikes=BOXES,
    ),
    Entry(
        "CliffordResynthesis",
        share=3,
        contract=UP_TO_PHASE,
        keywords={"allow_swaps": ON_OFF, "transform": (*[None] * 5, "RemoveRedundancies", "CliffordSimp")},
        serialisable=False,
    ),
    Entry(
        "CliffordPushThroughMeasures",
        share=3,
        contract=DISTRIBUTION,
        wants=MEASURED,
        adds=traits(Trait.CLASSICAL, Trait.BITS),
    ),
    Entry("RemoveRedundancies", share=3, gives=same_gates, keeps_coupling=True),
    Entry("CommuteThroughMultis", share=2, gives=same_gates, keeps_coupling=True),
    Entry("SquashTK1", singles_only=True, share=1.5, keeps_coupling=True),
    Entry("SquashRzPhasedX", singles_only=True, share=2.5, lead_ins=((), (), ("AutoRebase",)), keeps_coupling=True),
    Entry("GlobalisePhasedX", keywords={"squash": ON_OFF}, dislikes=BOXES, adds=WIDE),
    Entry(
        "NormaliseTK2",
        lead_ins=((), ("SynthesiseTK",)),
        removes=traits(Trait.UNNORMALISED),
        keeps_coupling=True,
    ),
    Entry(
        "DecomposeTK2",
        share=2.5,
        contract=EXACT.allowing(FIDELITY_CHOICE),
        keywords=TK2_KEYWORDS,
        serialisable=False,
        lead_ins=((), ("SynthesiseTK",), ("SynthesiseTK",)),
        rejects=traits(Trait.UNNORMALISED),
    ),
    Entry("ZZPhaseToRz", share=0.5, lead_ins=((), ("AutoRebase",)), keeps_coupling=True),
    Entry("RxFromSX", wants=gates("SX SXdg"), singles_only=True, share=0.3, keeps_coupling=True),
    Entry(
        "DecomposeArbitrarilyControlledGates",
        wants=MULTI_CONTROLLED | BOXES,
        dislikes=BOXES,
        problems=_gone("CCX", "CnX", "CnY", "CnZ", "CnRy"),
    ),
    Entry(
        "CnXPairwiseDecomposition",
        wants=MULTI_CONTROLLED | BOXES,
        lead_ins=((), ("DecomposeBoxes",)),
        runs=("RemoveRedundancies",),
    ),
    Entry("DecomposeMultiQubitsCX", dislikes=BOXES, removes=WIDE, problems="too_wide(compiled)"),
    Entry("DecomposeSingleQubitsTK1", singles_only=True, share=0.5, keeps_coupling=True),
    Entry(
        "DecomposeBoxes",
        share=4,
        keywords={
            "excluded_types": _SOME_BOXES,
            "included_types": (*[None] * 12, ("CircBox",), ("CircBox", "QControlBox", "CustomGate")),
            "excluded_opgroups": (*[()] * 12, ("keep_1", "keep_2", "keep_3")),
        },
        wants=BOXES,
        lead_ins=(*[()] * 6, ("CircBox",), ("CombineCondPass",)),
        removes=BOXES,
        adds=SWAPS,
        problems=lambda site: "" if any(site[option] for option in BOX_FILTERS) else "boxes_left(compiled)",
    ),
    Entry(
        "DecomposeClassicalExp",
        share=3,
        wants=traits(Trait.CLASSICAL),
        gives=same_gates,
        keeps_coupling=True,
        serialisable=False,
    ),
    Entry("CombineCondPass", share=1.5, wants=traits(Trait.CONDITIONS), adds=BOXES | WIDE, serialisable=False),
    Entry(
        "scratch_reg_resize_pass",
        lambda site: str(site["max_size"]),
        share=0.2,
        options={"max_size": (1, 2)},
        wants=traits(Trait.CLASSICAL),
        lead_ins=((), ("DecomposeClassicalExp",)),
        serialisable=False,
    ),
    Entry(
        "DecomposeSwapsToCircuit",
        lambda site: f"SWAP_using_CX_{site['variant']}()",
        share=0.3,
        options={"variant": (0, 1)},
        wants=gates("SWAP"),
    ),
    Entry(
        "OptimisePhaseGadgets",
        share=2,
        keywords={"cx_config": CX_CONFIGS},
        rejects=traits(Trait.CONDITIONS),
        dislikes=BOXES | SWAPS,
        removes=WIDE,
        gives=CX_TK1,
    ),
    _resynthesis("PauliSimp", share=3),
    _resynthesis("PauliExponentials", share=1.5),
    _resynthesis("PauliSquash", costly=True, category="preset", share=1.5, contract=replace(NUMERICAL, phase=False)),
    Entry(
        "GuidedPauliSimp",
        share=1.5,
        contract=UP_TO_PHASE,
        keywords=PAULI_KEYWORDS,
        lead_ins=((), *[("Transform.RebaseToPyZX", "CircBox")] * 3),
        rejects=DYNAMIC,
        adds=WIDE | SWAPS,
    ),
    Entry(
        "GreedyPauliSimp",
        _greedy_support,
        share=6,
        contract=UP_TO_PHASE,
        keywords={**GREEDY_KEYWORDS, "only_reduce": (False, False, False, True)},
        accepts=GREEDY_GATES,
        dislikes=traits(Trait.BARRIERS),
        adds=SWAPS,
    ),
    Entry(
        "ZXGraphlikeOptimisation",
        share=4,
        contract=UP_TO_PHASE,
        keywords={"allow_swaps": ON_OFF},
        accepts=gates("CX CZ Rx Rz H X Z SWAP"),
        rejects=NOT_UNITARY | {Trait.MARKED_QUBITS, Trait.BITS},
        dislikes=traits(Trait.BARRIERS),
        adds=SWAPS,
    ),
    Entry(
        "ComposePhasePolyBoxes",
        share=1.5,
        keywords={"min_size": (0, 0, 1, 3)},
        lead_ins=((), ("FlattenRegisters",)),
        rejects=traits(Trait.CONDITIONS, Trait.CLASSICAL),
        dislikes=BOXES,
        adds=BOXES | WIDE,
    ),
    Entry(
        "SimplifyInitial",
        share=2.5,
        contract=lambda options: _SIMPLIFIED & FROM_ZERO if options["create_all_qubits"] else _SIMPLIFIED,
        keywords={
            "allow_classical": ON_OFF,
            "create_all_qubits": OFF_ON,
            "remove_redundancies": ON_OFF,
            "xcirc": _XCIRC,
        },
        lead_ins=((), (_CREATE,)),
        adds=traits(Trait.CLASSICAL, Trait.MARKED_QUBITS),
    ),
    Entry("SimplifyMeasured", share=2, wants=MEASURED, lead_ins=((_DISCARD,),), adds=traits(Trait.CLASSICAL)),
    Entry("RemoveDiscarded", wants=MEASURED, lead_ins=((_DISCARD,),), gives=same_gates),
    Entry(
        "ContextSimp",
        category="preset",
        share=1.5,
        contract=_SIMPLIFIED,
        keywords={"allow_classical": ON_OFF, "xcirc": _XCIRC},
        lead_ins=((_CREATE, _DISCARD), (_CREATE, _DISCARD), (_CREATE,), (_DISCARD,)),
        adds=traits(Trait.CLASSICAL),
    ),
    Entry(
        "DelayMeasures",
        share=2,
        wants=traits(Trait.MID_MEASUREMENTS),
        keywords={"allow_partial": (True, True, True, False)},
        gives=same_gates,
    ),
    Entry(
        "RemoveBarriers",
        wants=traits(Trait.BARRIERS),
        share=0.3,
        removes=traits(Trait.BARRIERS),
        gives=same_gates,
        keeps_coupling=True,
    ),
    Entry(
        "RemovePhaseOps",
        share=0.3,
        wants=gates("Phase") | BOXES,
        contract=UP_TO_PHASE,
        problems=_gone("Phase"),
        keeps_coupling=True,
    ),
    Entry(
        "RemoveImplicitQubitPermutation",
        share=0.5,
        lead_ins=(("Circuit.replace_SWAPs",),),
        removes=SWAPS,
        adds=traits(Trait.MID_MEASUREMENTS),
    ),
    Entry(
        "RoundAngles",
        lambda site: str(site["n"]),
        share=0.5,
        contract=lambda options: EXACT.allowing(FINE_ROUNDING) if options["n"] > 28 else NO_MEANING,
        keywords={"only_zeros": OFF_ON},
        options={"n": (31, 30, 10, 3, 3, 0)},
        problems=lambda site: (
            "" if site["n"] > 28 else f"wrongly_rounded(compiled, previous, {site['n']!r}, {site['only_zeros']!r})"
        ),
        rejects=traits(Trait.SYMBOLS),
    ),
    Entry("FlattenRegisters", share=0.7, gives=same_gates, maps="unit"),
    Entry(
        "FlattenRelabelRegistersPass",
        share=0.7,
        keywords={"label": ("q", "flat", "flat")},
        adds=traits(Trait.FEWER_QUBITS),
        gives=same_gates,
        maps="unit",
    ),
    Entry(
        "RenameQubitsPass",
        lambda site: f"dict(zip(compiled.qubits, {_NEW_NAMES[site['names']]}))",
        share=0.5,
        options={"names": ("reversed", "rotated", "grid")},
        gives=same_gates,
        maps="unit",
    ),
)

SKIPPED = {
    "CustomPass": "it only runs the caller's function; CombineCondPass is one",
    "CustomPassMap": "it only runs the caller's function",
    "compilation_pass_from_script": "it only names other passes",
    "compilation_pass_grammar": "it is the text of a grammar",
    "auto_rebase_pass": "an earlier name of AutoRebase",
    "auto_squash_pass": "an earlier name of AutoSquash",
    "Transform.while_repeat": "it need not end, and only applies other transforms",
}
