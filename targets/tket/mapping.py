"""Placement and routing, and the passes that work on a routed circuit."""

from __future__ import annotations

import random
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from qfuzz.targets.compiler import Declined
from qfuzz.targets.devices import components, draw_device
from qfuzz.targets.settings import Device
from qfuzz.targets.steps.entry import Entry, Use
from qfuzz.targets.steps.signatures import Parameter
from qfuzz.targets.tket.rows import OFF_ON, ON_OFF, Kind, inner_passes, row
from qfuzz.targets.tket.state import Fact, same_gates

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


def _draw_device(rng: random.Random, use: Use) -> Device:
    """TKET's couplings always have a direction, which most passes ignore."""
    device = draw_device(rng, use.state.width, directed=rng.random() < 0.5)
    if device.num_qubits > max(27, 2 * use.state.width):  # placement would search until its time limit
        return _draw_device(rng, use)
    return replace(device, directed=False)


def _architecture(use: Use) -> Device:
    """The device, which the source calls `architecture`."""
    device = use.device
    if device is None or not device.edges or device.num_qubits < use.state.width:
        raise Declined("the step needs a coupled device with room for the circuit")
    if len(components(device.num_qubits, device.edges)) > 1:
        raise Declined("TKET does not route on a disconnected device")
    return device


def _placer(use: Use) -> str:
    device, placer = _architecture(use), use["placer"]
    if placer == "NoiseAwarePlacement":
        errors = f"{{Node(node): 0.01 * (node * 3 % 5) for node in range({device.num_qubits})}}"
        return f"NoiseAwarePlacement(architecture, node_errors={errors}, maximum_matches=100)"
    if placer == "shallow GraphPlacement":
        return "GraphPlacement(architecture, maximum_matches=1, maximum_pattern_gates=2, maximum_pattern_depth=2)"
    return f"{placer}(architecture)"


def _methods(use: Use) -> str:
    if use["methods"] == "aas":
        _small_architecture(use)
    return f"[{_METHODS[use['methods']].format(lookahead=use['lookahead'])}]"


def _small_architecture(use: Use) -> str:
    if _architecture(use).num_qubits > 9:
        raise Declined("architecture-aware synthesis is for small devices")
    return "architecture"


def _node_errors(use: Use) -> str:
    return f"{{Node(node): 0.01 * (node * {use['stride']} % 7) for node in range({_architecture(use).num_qubits})}}"


def _seldom_delay_measures(rng: random.Random, use: Use) -> dict[str, bool]:
    """A measurement in mid-circuit can seldom be delayed, and the pass then refuses."""
    return {"delay_measures": False} if not use.state.has(Fact.NO_MID_MEASUREMENTS) and rng.random() < 0.85 else {}


def _boxes_removed(use: Use) -> int:
    return 0 if use.options.get("methods") == "boxes" else Fact.NO_BOXES


# A router that cannot handle a box may search until the time limit, so these are seldom left unprepared.
_on_device = partial(row, device=_draw_device, conditions=[_architecture], unprepared=0.002)
_moving = partial(_on_device, moves="unit", width=lambda use: _architecture(use).num_qubits)
_placement = partial(_moving, output_gates=same_gates)
_routing = partial(
    _moving,
    needs=Fact.NARROW,
    prefers=_boxes_removed,
    gives=Fact.ROUTED,
    breaks=Fact.NARROW | Fact.NO_MID_MEASUREMENTS,
)
_after_routing = partial(_on_device, needs=Fact.ROUTED, keeps_coupling=True)


def newcomer(name: str, arguments: Sequence[Parameter]) -> Entry:
    """A pass or transform without an entry. One that takes an architecture may route."""
    kind: Kind = "transform" if name.startswith("Transform.") else "pass"
    if arguments and arguments[0].name.startswith("arc"):
        return _on_device(name, "architecture", kind, withheld=[arguments[0].name], needs=Fact.NARROW | Fact.NO_BOXES)
    return row(name, kind=kind, prefers=Fact.NO_BOXES)


MAPPING = (
    _placement("PlacementPass", _placer, share=1.5, options={"placer": _PLACERS}, needs=Fact.NARROW),
    _placement("NaivePlacementPass", "architecture", share=0.4, before=((), ("PlacementPass",))),
    _routing("RoutingPass", "architecture", share=4, before=((), (), ("PlacementPass",), ("NaivePlacementPass",))),
    _routing(
        "CustomRoutingPass",
        lambda use: f"architecture, {_methods(use)}",
        share=3,
        options=_ROUTING_OPTIONS,
        before=((), ("PlacementPass",), ("NaivePlacementPass",), ("NaivePlacementPass",)),
    ),
    _routing(
        "DefaultMappingPass",
        "architecture",
        category="preset",
        share=5,
        keywords={"delay_measures": ON_OFF},
        adjust=_seldom_delay_measures,
    ),
    _routing(
        "FullMappingPass",
        lambda use: f"architecture, {_placer(use)}, {_methods(use)}",
        category="preset",
        share=2,
        options={"placer": _PLACERS, **_ROUTING_OPTIONS},
    ),
    _routing(
        "CXMappingPass",
        lambda use: f"architecture, {_placer(use)}",
        category="preset",
        share=2.5,
        keywords={"directed_cx": OFF_ON, "delay_measures": ON_OFF},
        adjust=_seldom_delay_measures,
        options={"placer": _PLACERS},
        problems=lambda use: _DIRECTED if use["directed_cx"] else "",
    ),
    _routing(
        "AASRouting",
        _small_architecture,
        share=2,
        keywords={"lookahead": (1, 1, 2), "cnotsynthtype": ("Rec", "Rec", "SWAP", "SWAP", "HamPath")},
        needs=Fact.NO_CONDITIONS | Fact.NO_CLASSICAL,
        prefers=Fact.NO_BOXES | Fact.NO_SWAPS | Fact.NO_BARRIERS,
        before=((), ("FlattenRegisters",)),
        max_width=8,
        serialisable=False,
    ),
    _after_routing(
        "DecomposeSwapsToCXs",
        "architecture",
        keywords={"respect_direction": OFF_ON},
        before=(("DecomposeBoxes", "RebaseTket"),),
        members=inner_passes,
        gives=Fact.NARROW,
        problems=lambda use: _DIRECTED if use["respect_direction"] else "",
    ),
    _after_routing("Transform.DecomposeSWAPtoCX", "architecture", kind="transform", share=0.3),
    _after_routing("Transform.DecomposeCXDirected", "architecture", kind="transform", share=0.3),
    _after_routing("Transform.CommuteSQThroughSWAP", _node_errors, kind="transform", options={"stride": (1, 3, 6)}),
)
