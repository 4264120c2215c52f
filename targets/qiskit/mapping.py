"""Qiskit's layout, routing and scheduling passes."""

from __future__ import annotations

import itertools
import random
from collections.abc import Callable
from typing import Any

from qfuzz.program.features import Feature
from qfuzz.targets.compiler import Declined
from qfuzz.targets.contract import UP_TO_PHASE
from qfuzz.targets.devices import line, ring, star
from qfuzz.targets.qiskit.hardware import Hardware, is_target, is_timed
from qfuzz.targets.qiskit.rows import SEED, Writer, on_device, row
from qfuzz.targets.qiskit.state import RESTRUCTURES, REWRITES, TIMING, Fact
from qfuzz.targets.settings import Step
from qfuzz.targets.steps.entry import Entry, Use, holding, width
from qfuzz.targets.steps.options import OFF, ON, Option

CHIP = Hardware(coupled=1, directed=0.2, target=0.3)
_SPLIT_CHIP = Hardware(coupled=1, directed=0.2, disconnected=0.2, target=0.3)
_TIMED = Hardware(coupled=1, timed=1, fixed_angles=0)
_EMBED = "FullAncillaAllocation(coupling_map), EnlargeWithAncilla(), ApplyLayout()"
_SHAPES = {"line": line, "ring": ring, "star": star}
_ENTANGLING = holding("entangling")
_SEQUENCES = {
    "XX": "[XGate(), XGate()]",
    "XY4": "[XGate(), YGate(), XGate(), YGate()]",
    "YY": "[YGate(), YGate()]",
    "X": "[XGate()]",
}
_SPACINGS = {"early": "[0.0] * {0} + [1.0]", "late": "[0.75] + [0.0] * ({0} - 1) + [0.25]"}
_ROUTERS = {"BasicSwap": "BasicSwap(coupling_map)", "SabreSwap": "SabreSwap(coupling_map, seed=0, trials=1)"}
_BY_DURATIONS = Option((True,), chance=0.25, keyword=False)
_PLAIN = Fact.FLAT | Fact.NO_STORES
_READY = _PLAIN | Fact.ROUTED | Fact.TRANSLATED | Fact.DIRECTED
_coupled = on_device(None, "coupling_map", "target")


def device_width(use: Use) -> int:
    device = use.device
    return device.num_qubits if device and device.edges else use.state.width


def draw_layout(rng: random.Random, use: Use) -> list[int] | None:
    """Qubits strewn over a large device would be routed through more wires than can be simulated."""
    size = device_width(use)
    fits = use.device and use.device.edges and use.state.width <= size <= use.state.width + 8
    return rng.sample(range(size), use.state.width) if fits else None


def checked_layout(use: Use, key: str) -> list[int]:
    """Reduction removes qubits from under a stored layout, which is then cut to fit."""
    size = device_width(use)
    places = [place for place in use.options.get(key, ()) if place < size]
    return list(dict.fromkeys([*places, *range(size)]))[: use.state.width]


def _trivial(step: Step) -> list[Step]:
    return [Step("TrivialLayout")]


def _layout(name: str, choose: Writer, needs: int = 0, **fields: Any) -> Entry:
    def write(use: Use) -> str:
        coupled_device(use)
        return f"{choose(use)}, {_EMBED}"

    fields = {"device": CHIP, "gives": Fact.LAID_OUT, "breaks": TIMING | Fact.VIRTUAL | Fact.ROUTED, **fields}
    fields.setdefault("withheld", ["time_limit"])  # a result that goes by the clock does not repeat
    return row(name, write, needs=Fact.VIRTUAL | needs, moves="layout", width=device_width, **fields)


def coupled_device(use: Use) -> str:
    if not (use.device and use.device.edges):
        raise Declined(f"{use.entry.name} needs a coupling map")
    return "target" if is_target(use.device) else "coupling_map"


def _sabre_pre_layout(use: Use) -> str:
    device, seed = coupled_device(use), f"seed={use['seed']!r}"
    return f"SabrePreLayout({use.arguments(device)}), SabreLayout({device}, {seed}, swap_trials=1, layout_trials=1)"


def _sabre_layout(use: Use) -> str:
    device, seed = coupled_device(use), f"seed={use['seed']!r}"
    if "routing_pass" in use.options:  # it then only chooses a layout
        router = use.value("routing_pass", "")
        return f"SabreLayout({device}, {router}, {seed}{use.keywords('max_iterations')}), {_EMBED}"
    trials = [f"{key}=1" for key in ("swap_trials", "layout_trials") if key not in use.options]
    main = f"SabreLayout({use.arguments(device, seed, *trials)})"
    return f"{main}, {_EMBED}" if use.options.get("skip_routing") else main


def _router(name: str, extra: Callable[[Use], str] = lambda use: "", needs: int = 0, **fields: Any) -> Entry:
    """With `detour` it routes for a graph other than the device's, which leaves work for a second router."""

    def write(use: Use) -> str:
        device = coupled_device(use)
        if "detour" in use.options:
            edges = _SHAPES[use.options["detour"]](device_width(use))
            device = f"CouplingMap({edges + [edge[::-1] for edge in edges]!r})"
        seed = f"seed={use['seed']!r}" if "seed" in use.entry.options else ""
        return f"{name}({use.arguments(device, seed, extra(use))})"

    options = {
        **fields.pop("options", {}),
        "detour": Option(tuple(_SHAPES), chance=0.15, keyword=False, for_lead_ins=False),
    }
    return row(
        name,
        write,
        options=options,
        withheld=(),
        needs=Fact.NARROW | Fact.LAID_OUT | needs,
        gives=lambda use: 0 if "detour" in use.options else Fact.ROUTED,
        breaks=REWRITES & ~Fact.OWN_ANGLES | Fact.ROUTED,
        device=CHIP,
        wants=_ENTANGLING,
        after=lambda draft: [name] if "detour" in draft.uses[-1].options else [],
        moves="layout",
        **fields,
    )


def _has_solver(use: Use) -> bool:
    """Qiskit asks for python-constraint 1.4. Its last wheel, 1.3.1, fails only on a problem with one variable."""
    return use.state.width > 1 or not use.compiler.info.packages["python-constraint"].startswith("1.3")


def _post_layout(use: Use) -> str:
    main = on_device(None, None, "target")(use)
    return f"{main}, ConditionalController([ApplyLayout()], condition=lambda found: found['post_layout'] is not None)"


def _there_and_back(use: Use) -> list[str]:
    coupled_device(use)
    size = device_width(use)
    start, other = (
        f"Layout.from_intlist({places}, QuantumRegister({size}, 'q'))"
        for places in (list(range(size)), checked_layout(use, "to_layout"))
    )
    seed = f"seed={use['seed']!r}"
    return [f"LayoutTransformation(coupling_map, {a}, {b}, {seed})" for a, b in ((start, other), (other, start))]


def _misled_qubits(use: Use) -> str:
    """A fault that both ways make would cancel, so the swaps of the way there are followed by themselves."""
    places = checked_layout(use, "to_layout")
    sources = sorted(range(len(places)), key=places.__getitem__)
    swaps = f"{_there_and_back(use)[0]}(QuantumCircuit({len(places)}))"
    is_wrong = f"list(LinearFunction({swaps}).permutation_pattern()) != {sources}"
    return f"['wrong layout: the swaps do not lead to to_layout'] * ({is_wrong})"


def _timed(template: str) -> Writer:
    def write(use: Use) -> str:
        if not is_timed(use.device):
            raise Declined("scheduling needs durations")
        if "DynamicalDecoupling" in template and use.device and not {"x", "y"} <= set(use.device.basis):
            raise Declined("the target lacks the gates of the sequence")
        options = use.device.options if use.device else {}
        timing = "durations=target.durations()" if "by_durations" in use.options else "target=target"
        sequence = use.value("sequence", "XX") if "sequence" in use.entry.options else ""
        spacing = (
            "spacing=" + use.value("spacing", "").format(sequence.count("Gate")) if "spacing" in use.options else ""
        )
        return template.format(
            arguments=use.arguments(timing, spacing),
            sequence=sequence,
            latency=f"SetIOLatency({use.value('latency', 0)}), " if "latency" in use.options else "",
            acquire=int(options.get("acquire_alignment", 1)),
            pulse=int(options.get("pulse_alignment", 1)),
        )

    return write


def _line_order(use: Use) -> list[int]:
    qubits = list(range(use.state.width))
    return qubits[::2] + qubits[1::2] if "shuffled" in use.options else qubits


def _line_edges(use: Use) -> list[tuple[int, int]]:
    return [pair for edge in itertools.pairwise(_line_order(use)) for pair in (edge, edge[::-1])]


def _commuting_router(use: Use) -> str:
    """The swap strategy is that of a line, with as many layers as asked for or as reach every pair."""
    colours = {edge: at // 2 % 2 for at, edge in enumerate(_line_edges(use))}
    strategy = f"SwapStrategy.from_line({_line_order(use)}{use.keywords('num_swap_layers')})"
    colouring = f", {colours}" * ("coloured" in use.options)
    return f"FindCommutingPauliEvolutions(), Commuting2qGateRouter({strategy}{colouring})"


def _gate_direction(use: Use) -> str:
    if use.device and is_target(use.device) and "fixed_angles" in use.device.options:
        raise Declined("translation goes by name, so it may give this pass angles that the target lacks")
    return on_device(None, "coupling_map", "coupling_map, target")(use)


MAPPING = (
    _layout("TrivialLayout", _coupled, share=0.3),
    _layout(
        "SetLayout",
        lambda use: f"SetLayout({checked_layout(use, 'layout')})",
        share=0.5,
        options={"layout": Option(draw_layout, chance=1, keyword=False)},
        members=_trivial,
    ),
    _layout(
        "DenseLayout",
        on_device(None, "coupling_map", "target=target"),
        Fact.NARROW,
        share=0.5,
        device=_SPLIT_CHIP,
        members=_trivial,
    ),
    _layout(
        "VF2Layout",
        lambda use: f"TrivialLayout(coupling_map), {on_device(None, 'coupling_map', 'target=target')(use)}",
        needs=Fact.NARROW,
        options={
            "seed": SEED,
            "strict_direction": ON,
            "call_limit": Option((1000, 30000), chance=1),
            "max_trials": Option((1, 10), chance=1),
        },
        device=_SPLIT_CHIP,
        members=_trivial,
    ),
    _layout(
        "CSPLayout",
        lambda use: f"TrivialLayout(coupling_map), {on_device(None, 'coupling_map')(use)}",
        needs=Fact.NARROW,
        share=0.3,
        options={"seed": SEED, "strict_direction": ON},
        harmless=["call_limit"],
        conditions=[_has_solver],
        requires="python-constraint",
    ),
    row(
        "SabreLayout",
        _sabre_layout,
        share=2.5,
        options={
            "seed": SEED,
            "max_iterations": Option((1, 2, 4)),
            "swap_trials": Option((2, 4)),
            "layout_trials": Option((2, 4)),
            "skip_routing": Option((True,), chance=0.15),
            "routing_pass": Option(_ROUTERS, chance=0.1, keyword=False),
        },
        needs=lambda use: Fact.VIRTUAL | Fact.NARROW | (_PLAIN if "routing_pass" in use.options else 0),
        gives=lambda use: Fact.LAID_OUT | (0 if {"skip_routing", "routing_pass"} & set(use.options) else Fact.ROUTED),
        breaks=REWRITES | Fact.VIRTUAL | Fact.ROUTED,
        device=_SPLIT_CHIP,
        wants=_ENTANGLING,
        before=((), (), (), ("ElidePermutations",)),
        moves="layout",
        width=device_width,
    ),
    row(
        "SabrePreLayout",
        _sabre_pre_layout,
        withheld=["min_distance"],
        harmless=["error_rate", "max_trials_vf2"],
        share=0.4,
        options={
            "seed": SEED,
            "max_distance": Option((1, 3)),
            "improve_layout": OFF,
            "call_limit_vf2": Option((1000,), 1),
        },
        needs=Fact.VIRTUAL | Fact.NARROW,
        gives=Fact.LAID_OUT | Fact.ROUTED,
        breaks=REWRITES | Fact.VIRTUAL,
        device=CHIP,
        wants=_ENTANGLING,
        moves="layout",
        width=device_width,
        max_width=8,
        max_size=80,
    ),
    row(
        "VF2PostLayout",
        _post_layout,
        withheld=["time_limit"],
        harmless=["max_trials"],
        options={"seed": SEED, "strict_direction": OFF, "call_limit": Option((1000, 30000), chance=1)},
        needs=Fact.LAID_OUT | Fact.ROUTED | Fact.TRANSLATED,
        breaks=TIMING | Fact.TRANSLATED | Fact.DIRECTED,
        device=Hardware(coupled=1, target=1),
        moves="layout",
    ),
    _router(
        "SabreSwap",
        lambda use: "" if "trials" in use.options else "trials=1",
        share=2.5,
        options={"seed": SEED, "heuristic": Option(("lookahead", "decay"), chance=0.7), "trials": Option((2, 4))},
    ),
    _router("BasicSwap", needs=Fact.FLAT),
    _router(
        "LookaheadSwap",
        needs=Fact.FLAT,
        share=0.7,
        options={"search_depth": Option((1, 2), chance=1), "search_width": Option((1, 2, 3), chance=1)},
        max_width=12,
    ),
    _router("StochasticSwap", options={"seed": SEED, "trials": Option((5, 10))}),
    row(
        "StarPreRouting",
        on_device(""),
        needs=Fact.VIRTUAL | Fact.NARROW,
        breaks=RESTRUCTURES & ~Fact.NARROW,
        wants=_ENTANGLING,
        moves="layout",
    ),
    row(
        "Commuting2qGateRouter",
        _commuting_router,
        share=2,
        options={"num_swap_layers": Option((0, 1, 2, 3, 5)), "shuffled": Option((True,), chance=0.2), "coloured": ON},
        conditions=[width(2, 8), lambda use: use.previous and use.previous.entry.name == "with_commuting_blocks"],
        needs=Fact.VIRTUAL,
        breaks=RESTRUCTURES | Fact.VIRTUAL,
        problems=lambda use: f"uncoupled(compiled, {_line_edges(use)}, only='PauliEvolution')",
        wants=width(4, 8),  # on a shorter line, hardly a block needs a swap
        device=Hardware(bases=(("rz", "rx", "rzz"), ("rz", "rx", "ry", "rzz", "rxx", "ryy", "rzx"))),
        before=(("with_commuting_blocks",),),
        moves="layout",
        max_size=150,
    ),
    row(
        "LayoutTransformation",
        lambda use: ", ".join(_there_and_back(use)),
        problems=_misled_qubits,
        share=0.3,
        options={"seed": SEED, "to_layout": Option(draw_layout, chance=1, keyword=False)},
        needs=Fact.LAID_OUT,
        max_width=10,
        device=CHIP,
    ),
    row(
        "GateDirection",
        _gate_direction,
        share=1.5,
        needs=lambda use: Fact.ROUTED | (Fact.TRANSLATED if is_target(use.device) else 0),
        gives=Fact.DIRECTED,
        device=Hardware(coupled=1, directed=1, target=0.4),
        wants=_ENTANGLING,
        before=((), ("BasisTranslator",), ("BasisTranslator",), ("BasisTranslator",)),
    ),
    row(
        "TimeUnitConversion",
        _timed("TimeUnitConversion({arguments})"),
        share=0.3,
        breaks=TIMING,
        device=_TIMED,
        wants=holding(Feature.DELAY),
    ),
    *(
        row(
            name,
            _timed(f"{{latency}}TimeUnitConversion(target=target), {name}({{arguments}})"),
            share=0.5,
            options={
                "by_durations": _BY_DURATIONS,
                "latency": Option((1, 2), 0.2, keyword=False, for_lead_ins=False),
            },
            needs=_READY,
            gives=Fact.SCHEDULED,
            breaks=TIMING,
            device=_TIMED,
            after=((), ("PadDelay",)),
        )
        for name in ("ALAPScheduleAnalysis", "ASAPScheduleAnalysis")
    ),
    row(
        "ConstrainedReschedule",
        _timed("ConstrainedReschedule({acquire}, {pulse}, {arguments})"),
        needs=Fact.SCHEDULED,
        gives=Fact.ALIGNED,
        breaks=0,
        device=_TIMED,
        after=(("PadDelay",),),
    ),
    row(
        "PadDelay",
        _timed("PadDelay({arguments})"),
        share=0.5,
        options={"fill_very_end": OFF},
        needs=Fact.SCHEDULED,
        gives=Fact.PADDED,
        breaks=Fact.SCHEDULED,
        device=_TIMED,
    ),
    row(
        "PadDynamicalDecoupling",
        _timed("PadDynamicalDecoupling(dd_sequence={sequence}, pulse_alignment={pulse}, {arguments})"),
        options={
            "sequence": Option(_SEQUENCES, keyword=False),
            "skip_reset_qubits": OFF,
            "extra_slack_distribution": Option(("edges",)),
            "spacing": Option(_SPACINGS, chance=0.3, keyword=False),
            "qubits": Option(((0,), (1, 2)), chance=0.2),
            "by_durations": _BY_DURATIONS,
        },
        needs=Fact.SCHEDULED,
        gives=Fact.PADDED,
        breaks=Fact.SCHEDULED | Fact.ALIGNED,
        device=_TIMED,
    ),
    row(
        "ContextAwareDynamicalDecoupling",
        _timed("ContextAwareDynamicalDecoupling({arguments})"),
        contract=UP_TO_PHASE,
        max_size=60,
        withheld=(),
        harmless=["skip_dd_threshold"],
        options={"skip_reset_qubits": OFF, "min_duration": Option((0, 16, 100))},
        needs=Fact.SCHEDULED,
        breaks=TIMING,
        device=_TIMED,
    ),
)
