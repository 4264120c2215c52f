"""Routing onto a device."""

from __future__ import annotations

import random

from qfuzz.targets.cirq.options import DEEP, FLAG, context
from qfuzz.targets.cirq.state import Fact
from qfuzz.targets.compiler import Declined
from qfuzz.targets.contract import UP_TO_PHASE
from qfuzz.targets.devices import components, draw_device
from qfuzz.targets.settings import Device
from qfuzz.targets.steps.entry import Entry, Use, width
from qfuzz.targets.steps.options import Option


def _route(use: Use) -> str:
    device = use.device
    if device is None or device.edges is None or device.num_qubits < use.program.num_qubits:
        raise Declined("routing needs a coupled device with room for the circuit")
    if not device.edges or len(components(device.num_qubits, device.edges)) > 1:
        raise Declined("routing needs a connected device")
    if device.directed and not use.compiler.since("1.7"):
        raise Declined("this release routes on undirected graphs only")
    lines = [
        f"edges = {list(device.edges)}",
        f"graph = networkx.{'Di' * device.directed}Graph([(cirq.q(a), cirq.q(b)) for a, b in edges])",
    ]
    arguments = use.keywords("lookahead_radius", "tag_inserted_swaps") + context(use)
    if "placement_seed" in use.options:
        nodes = random.Random(use.options["placement_seed"]).sample(range(device.num_qubits), device.num_qubits)
        spare = device.num_qubits - use.program.num_qubits
        logical = f"qubits + cirq.NamedQubit.range({spare}, prefix='spare ')" if spare else "qubits"
        lines.append(f"mapper = cirq.HardCodedInitialMapper(dict(zip({logical}, map(cirq.q, {nodes}))))")
        arguments += ", initial_mapper=mapper"
    router = "cirq.RouteCQC(graph)"
    if "reused" in use.options:
        lines += [f"router = {router}", f"router(compiled[len(compiled) // 2 :]{arguments})"]
        router = "router"
    return "\n".join([*lines, f"compiled, placement, swaps = {router}.route_circuit(compiled{arguments})"])


def _draw_device(rng: random.Random, use: Use) -> Device:
    return draw_device(rng, use.program.num_qubits, directed=use.compiler.since("1.7") and rng.random() < 0.08)


def _draw_placement(rng: random.Random, use: Use) -> int | None:
    """Qubits scattered over a large device would draw in too many others to simulate."""
    return rng.randrange(4) if use.device and use.device.num_qubits <= use.program.num_qubits + 4 else None


ROUTING = [
    Entry(
        "RouteCQC",
        _route,
        contract=UP_TO_PHASE,
        options={
            "lookahead_radius": (None, None, 1, 2, 20),
            "tag_inserted_swaps": FLAG,
            "reused": Option((True,), chance=0.1),
            **DEEP,
            "placement_seed": Option(_draw_placement, chance=0.8, words=()),
        },
        conditions=[width(1, 127)],
        needs=Fact.UNMOVED | Fact.OWN_WIRES,
        prefers=Fact.NARROW,
        breaks=Fact.UNMOVED | Fact.UNROUTED,
        device=_draw_device,
        layout=(
            "initial = [placement.get(qubit, cirq.NamedQubit(f'idle {qubit!r}')) for qubit in qubits]\n"
            "final = [swaps.get(qubit, qubit) for qubit in initial]"
        ),
        problems="off_device(compiled, graph)",
        share=4,
    ),
]
