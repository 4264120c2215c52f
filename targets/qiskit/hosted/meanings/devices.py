"""Coupling maps, layouts and targets as plain lists."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
from qiskit.transpiler import CouplingMap

Edges = Sequence[Sequence[int]]


def grown_map(size: int, edges: Edges) -> Any:
    """It is asked about after each edge, so that a stale cache shows."""
    coupling_map = CouplingMap()
    for qubit in range(size):
        coupling_map.add_physical_qubit(qubit)
        coupling_map.size()
    for edge in edges:
        coupling_map.compute_distance_matrix()
        coupling_map.is_symmetric  # noqa: B018
        coupling_map.add_edge(*edge)
    return coupling_map


def edge_set(edges: Edges, both_ways: bool = False) -> list[tuple[int, int]]:
    return sorted({(a, b) for a, b in edges} | {(b, a) for a, b in edges if both_ways})


def hop_counts(size: int, edges: Edges) -> Any:
    """Undirected distances, with -1 where there is no path."""
    hops = np.where(np.eye(size), 0, np.inf)
    for edge in edge_set(edges, both_ways=True):
        hops[edge] = 1
    for via in range(size):
        hops = np.minimum(hops, hops[:, [via]] + hops[[via]])
    return np.nan_to_num(hops, posinf=-1)


def graph_parts(size: int, edges: Edges) -> list[tuple[int, ...]]:
    return sorted({tuple(np.flatnonzero(row >= 0).tolist()) for row in hop_counts(size, edges)})


def grid_edges(rows: int, columns: int) -> list[tuple[int, int]]:
    nodes = range(rows * columns)
    return [(at, at + 1) for at in nodes if (at + 1) % columns] + [(at, at + columns) for at in nodes[:-columns]]


def swaps_until_adjacent(size: int, layers: int) -> Any:
    """On a line whose even and odd edges are swapped in turn; -1 for qubits that never meet."""
    order, found = list(range(size)), np.eye(size) - 1
    for layer in range(layers + 1):
        for pair in edge_set([order[at : at + 2] for at in range(size - 1)], both_ways=True):
            found[pair] = layer if found[pair] < 0 else found[pair]
        for at in range(layer % 2, size - 1, 2):
            order[at], order[at + 1] = order[at + 1], order[at]
    return found


def run_names(manager: Any, circuit: Any) -> list[str]:
    names: list[str] = []
    manager.run(circuit, callback=lambda pass_, **_: names.append(pass_.name()))
    return names
