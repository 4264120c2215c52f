"""Placement and routing, and the passes that work on a routed circuit."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from qfuzz.targets.compiler import Declined
from qfuzz.targets.tket.entry import OFF_ON, ON_OFF, Entry, Site, Trait, same_gates, traits
from qfuzz.targets.tket.passes import BOXES, SWAPS, WIDE

UNROUTED = traits(Trait.UNROUTED)
_LEXI = "LexiLabellingMethod(), LexiRouteRoutingMethod({lookahead})"
_METHODS = {
    "lexi": _LEXI,
    "reorder": "MultiGateReorderRoutingMethod(), " + _LEXI,
    "reorder-shallow": "MultiGateReorderRoutingMethod(2, 3), " + _LEXI,
    "boxes": _LEXI + ", BoxDecompositionRoutingMethod()",
    "aas": "AASLabellingMethod(), AASRouteRoutingMethod(1), " + _LEXI,
}
_ROUTING_OPTIONS: dict[str, Any] = {
    "methods": [*("lexi", "reorder", "reorder-shallow", "aas") * 5, "boxes"],
    "lookahead": (10, 10, 1, 2, 50),
}
_PLACERS = ("GraphPlacement", "LinePlacement", "NoiseAwarePlacement", "Placement", "shallow GraphPlacement")
_DIRECTED = "uncoupled(compiled, architecture, directed=True)"


def _placer(site: Site) -> str:
    device, placer = site.architecture(), site["placer"]
    if placer == "NoiseAwarePlacement":
        errors = f"{{Node(node): 0.01 * (node * 3 % 5) for node in range({device.num_qubits})}}"
        return f"NoiseAwarePlacement(architecture, node_errors={errors}, maximum_matches=100)"
    if placer == "shallow GraphPlacement":
        return "GraphPlacement(architecture, maximum_matches=1, maximum_pattern_gates=2, maximum_pattern_depth=2)"
    return f"{placer}(architecture)"


def _methods(site: Site) -> str:
    if site["methods"] == "aas" and site.architecture().num_qubits > 9:
        raise Declined("architecture-aware synthesis is for small devices")
    return f"[{_METHODS[site['methods']].format(lookahead=site['lookahead'])}]"


def _small_architecture(site: Site) -> str:
    if site.architecture().num_qubits > 9:
        raise Declined("architecture-aware synthesis is for small devices")
    return "architecture"


def _node_errors(site: Site) -> str:
    return f"{{Node(node): 0.01 * (node * {site['stride']} % 7) for node in range({site.architecture().num_qubits})}}"


def _placement(name: str, arguments: Any, **more: Any) -> Entry:
    return Entry(name, arguments, maps="unit", on_device=True, gives=same_gates, **more)


def _routing(name: str, arguments: Any = "architecture", **more: Any) -> Entry:
    entry = Entry(name, arguments, maps="unit", on_device=True, rejects=WIDE, dislikes=BOXES, removes=UNROUTED)
    return replace(entry, adds=traits(Trait.WIDE_GATES, Trait.MID_MEASUREMENTS), **more)


def _after_routing(name: str, arguments: Any = "architecture", **more: Any) -> Entry:
    return Entry(name, arguments, on_device=True, rejects=UNROUTED, keeps_coupling=True, **more)


MAPPING = (
    _placement("PlacementPass", _placer, share=1.5, options={"placer": _PLACERS}, rejects=WIDE),
    _placement("NaivePlacementPass", "architecture", share=0.4, lead_ins=((), ("PlacementPass",))),
    _routing("RoutingPass", share=4, lead_ins=((), (), ("PlacementPass",), ("NaivePlacementPass",))),
    _routing(
        "CustomRoutingPass",
        lambda site: f"architecture, {_methods(site)}",
        share=3,
        options=_ROUTING_OPTIONS,
        lead_ins=((), ("PlacementPass",), ("NaivePlacementPass",), ("NaivePlacementPass",)),
    ),
    _routing("DefaultMappingPass", category="preset", share=5, keywords={"delay_measures": ON_OFF}),
    _routing(
        "FullMappingPass",
        lambda site: f"architecture, {_placer(site)}, {_methods(site)}",
        category="preset",
        share=2,
        options={"placer": _PLACERS, **_ROUTING_OPTIONS},
    ),
    _routing(
        "CXMappingPass",
        lambda site: f"architecture, {_placer(site)}",
        category="preset",
        share=2.5,
        keywords={"directed_cx": OFF_ON, "delay_measures": ON_OFF},
        options={"placer": _PLACERS},
        problems=lambda site: _DIRECTED if site["directed_cx"] else "",
    ),
    _routing(
        "AASRouting",
        _small_architecture,
        share=2,
        keywords={"lookahead": (1, 1, 2), "cnotsynthtype": ("Rec", "Rec", "SWAP", "SWAP", "HamPath")},
        rejects=traits(Trait.CONDITIONS, Trait.CLASSICAL),
        dislikes=BOXES | SWAPS | {Trait.BARRIERS},
        lead_ins=((), ("FlattenRegisters",)),
        widest=8,
        serialisable=False,
    ),
    _after_routing(
        "DecomposeSwapsToCXs",
        keywords={"respect_direction": OFF_ON},
        lead_ins=(("DecomposeBoxes", "RebaseTket"),),
        runs=("RemoveRedundancies",),
        removes=WIDE,
        problems=lambda site: _DIRECTED if site["respect_direction"] else "",
    ),
    _after_routing("Transform.DecomposeSWAPtoCX", kind="transform", share=0.3),
    _after_routing("Transform.DecomposeCXDirected", kind="transform", share=0.3),
    _after_routing("Transform.CommuteSQThroughSWAP", _node_errors, kind="transform", options={"stride": (1, 3, 6)}),
)
