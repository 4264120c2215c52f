"""Compiles a program for a patch of a heavy-hex device, with each compiler's lowest and highest optimising preset."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import networkx as nx

from qfuzz.api.equivalence import read_pair
from qfuzz.api.sdks import adapter_of, builder, pair_up
from qfuzz.oracles.pair import Output
from qfuzz.program.form import Program
from qfuzz.targets.pairing import Pairing

Edges = list[tuple[int, int]]


def heavy_hex_patch(width: int) -> Edges:
    """With no qubit to spare, since a fault on a qubit that stays in |0> may be harmless."""
    from qiskit.transpiler import CouplingMap

    lattice = nx.Graph(list(CouplingMap.from_heavy_hex(9).get_edges()))
    nearest = list(nx.bfs_tree(lattice, min(nx.center(lattice))))[:width]
    return list(nx.relabel_nodes(lattice.subgraph(nearest), {node: at for at, node in enumerate(nearest)}).edges)


def _qiskit(circuit: Any, edges: Edges, highest: bool) -> Pairing:
    from qiskit import transpile
    from qiskit.circuit import IfElseOp
    from qiskit.transpiler import CouplingMap, Target

    coupling = CouplingMap([*edges, *(edge[::-1] for edge in edges)])
    basis = ["rz", "sx", "x", "cz", "measure", "reset", "if_else"]
    target = Target.from_configuration(basis, coupling_map=coupling, custom_name_mapping={"if_else": IfElseOp})
    options = {"optimization_level": 3 if highest else 1, "seed_transpiler": 1, "qubits_initially_zero": False}
    return pair_up(circuit, transpile(circuit, target=target, **options))[0]


def _tket(circuit: Any, edges: Edges, highest: bool) -> Pairing:
    """Levels 1 and 3 of `routed-pipeline`. On the widest programs the router places the qubits, which is quicker."""
    from pytket import OpType, passes
    from pytket.architecture import Architecture
    from pytket.predicates import CompilationUnit

    device = Architecture(edges)
    singles = {OpType.Rz, OpType.SX, OpType.X}
    plain = {OpType.CX, OpType.H, OpType.Rx, OpType.Ry, OpType.Rz, OpType.XXPhase, OpType.YYPhase, OpType.ZZPhase}
    steps = [
        passes.DecomposeBoxes(),
        *([passes.AutoRebase(plain), passes.GreedyPauliSimp()] if highest else [passes.SynthesiseTket()]),
        passes.RoutingPass(device)
        if circuit.n_qubits > 100
        else passes.DefaultMappingPass(device, delay_measures=False),
        *([passes.KAKDecomposition(allow_swaps=False), passes.CliffordSimp(allow_swaps=False)] if highest else []),
        passes.SynthesiseTket(),
        passes.AutoRebase({OpType.CZ, *singles}),
        passes.AutoSquash(singles),
        passes.RemoveRedundancies(),
    ]
    unit = CompilationUnit(circuit)
    for step in steps:
        step.apply(unit)
    return pair_up(circuit, unit)[0]


def _cirq(circuit: Any, edges: Edges, highest: bool) -> Pairing:
    """One round of `optimize_for_target_gateset`, or rounds until nothing changes; then `RouteCQC`."""
    import cirq

    class Router(cirq.RouteCQC):
        @classmethod
        def _choose_pair_of_swaps(cls, *arguments: Any) -> None:
            """Cirq's own raises an IndexError where no two candidate swaps are disjoint, as on these sparse graphs."""

    rounds = None if highest else 1
    compiled = cirq.optimize_for_target_gateset(circuit, gateset=cirq.CZTargetGateset(), max_num_passes=rounds)
    if any(map(cirq.control_keys, compiled.all_operations())):  # the router puts such gates before their measurement
        return pair_up(circuit, compiled)[0]
    graph = nx.relabel_nodes(nx.Graph(edges), lambda node: cirq.NamedQubit(f"node{node}"))
    mapper = cirq.HardCodedInitialMapper(
        dict(zip(sorted(circuit.all_qubits()), nx.dfs_preorder_nodes(graph), strict=False))
    )
    routed, initial, swaps = Router(graph).route_circuit(compiled, initial_mapper=mapper)
    pairing = pair_up(circuit, routed)[0]
    starts = [initial[qubit] for qubit in pairing.qubits]
    return replace(pairing, initial=starts, final=[swaps[start] for start in starts])


COMPILERS: dict[str, Callable[[Any, Edges, bool], Pairing]] = {"qiskit": _qiskit, "tket": _tket, "cirq": _cirq}


def compile_program(program: Program, compiler: str, highest: bool) -> tuple[Program, Output]:
    """Both as the SDK holds them."""
    _, circuit = builder(compiler)(program)
    return read_pair(
        COMPILERS[compiler](circuit, heavy_hex_patch(program.num_qubits), highest), adapter_of(compiler), {}
    )
