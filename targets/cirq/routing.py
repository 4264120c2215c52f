"""Routing onto a device."""

from __future__ import annotations

import random

from qfuzz.program.form import Program
from qfuzz.targets.cirq.entry import (
    FLAG,
    Entry,
    Steps,
    Use,
    width,
)
from qfuzz.targets.compiler import Declined
from qfuzz.targets.contract import UP_TO_PHASE

ROUTER = "RouteCQC"


def _route(use: Use) -> str:
    device = use.device
    if device is None or device.edges is None or device.num_qubits < use.program.num_qubits:
        raise Declined("routing needs a coupled device with room for the circuit")
    reached = {0}
    for _ in range(device.num_qubits):
        reached.update(*(edge for edge in device.edges if not reached.isdisjoint(edge)))
    if len(reached) < device.num_qubits or not device.edges:
        raise Declined("routing needs a connected device")
    if device.directed and not use.compiler.since("1.7"):
        raise Declined("this release routes on undirected graphs only")
    lines = [
        f"edges = {list(device.edges)}",
        f"graph = networkx.{'Di' * device.directed}Graph([(cirq.q(a), cirq.q(b)) for a, b in edges])",
    ]
    arguments = use.keywords("lookahead_radius", "tag_inserted_swaps") + use.context()
    if "placement_seed" in use.options:
        nodes = random.Random(use.options["placement_seed"]).sample(range(device.num_qubits), device.num_qubits)
        spare = device.num_qubits - use.program.num_qubits
        logical = f"qubits + cirq.NamedQubit.range({spare}, prefix='spare ')" if spare else "qubits"
        lines.append(f"mapper = cirq.HardCodedInitialMapper(dict(zip({logical}, map(cirq.q, {nodes}))))")
        arguments += ", initial_mapper=mapper"
    return "\n".join([*lines, f"compiled, placement, swaps = cirq.RouteCQC(graph).route_circuit(compiled{arguments})"])


def _before_routing(rng: random.Random, program: Program) -> Steps:
    return [("expand_composite", {"keep_width": 2})] if program.num_qubits > 2 else []


ROUTING = [
    Entry(
        ROUTER,
        "pass",
        _route,
        UP_TO_PHASE,
        {"lookahead_radius": (None, None, 1, 2, 20), "tag_inserted_swaps": FLAG, "placement_seed": (None, 0, 1, 2, 3)},
        needs=[width(1, 127)],
        before=_before_routing,
        layout=(
            "initial = [placement.get(qubit, cirq.NamedQubit(f'idle {qubit!r}')) for qubit in qubits]\n"
            "final = [swaps.get(qubit, qubit) for qubit in initial]"
        ),
        problems="off_device(compiled, graph)",
        share=4,
    ),
]
