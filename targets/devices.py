"""Coupling graphs: random ones for fuzzing, and simpler ones for reduction."""

from __future__ import annotations

import itertools
import math
import random
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import TypeAlias

from qfuzz.targets.settings import Device

Edges: TypeAlias = list[tuple[int, int]]


def line(size: int) -> Edges:
    return list(itertools.pairwise(range(size)))


def ring(size: int) -> Edges:
    return line(size) + ([(size - 1, 0)] if size > 2 else [])


def star(size: int) -> Edges:
    return [(0, leaf) for leaf in range(1, size)]


def grid(size: int) -> Edges:
    columns = math.isqrt(size - 1) + 1
    across = [(node, node + 1) for node in range(size - 1) if (node + 1) % columns]
    return across + [(node, node + columns) for node in range(size - columns)]


def heavy_hex(size: int) -> Edges:
    """Rows of qubits, joined through a bridge qubit at every fourth place; the last row may be cut short."""
    length = 4 * max(1, math.isqrt(size) // 3) + 3
    edges: Edges = []
    start = 0
    for row in itertools.count():
        places = range(2 * (row % 2), length, 4)
        bridges = range(start + length, start + length + len(places))
        edges += itertools.pairwise(range(start, start + length))
        for place, bridge in zip(places, bridges, strict=True):
            edges += [(start + place, bridge), (bridge, bridges.stop + place)]
        start = bridges.stop
        if start >= size:
            break
    kept = [edge for edge in edges if max(edge) < size]
    cut_off = [part for part in components(size, kept) if 0 not in part]
    return kept + [(min(part) - 1, min(part)) for part in cut_off]


SHAPES: tuple[Callable[[int], Edges], ...] = (line, line, ring, star, grid, heavy_hex)


def components(size: int, edges: Edges | tuple[tuple[int, int], ...]) -> list[set[int]]:
    """The connected parts of a graph, largest first."""
    part_of = {node: {node} for node in range(size)}
    for first, second in edges:
        if part_of[first] is not part_of[second]:
            merged = part_of[first] | part_of[second]
            part_of.update(dict.fromkeys(merged, merged))
    return sorted({min(part): part for part in part_of.values()}.values(), key=len, reverse=True)


def _connected(rng: random.Random, size: int) -> Edges:
    if size < 2:
        return []
    if size > 20:
        return rng.choice((heavy_hex, grid))(size)
    if rng.random() < 0.7:
        return rng.choice(SHAPES)(size)
    tree = {(rng.randrange(node), node) for node in range(1, size)}
    chords = {(min(pair), max(pair)) for pair in (rng.sample(range(size), 2) for _ in range(rng.randrange(3)))}
    return sorted(tree | chords)


def draw_device(rng: random.Random, width: int, *, directed: bool = False, disconnected: bool = False) -> Device:
    """A coupled device with room for `width` qubits. The largest part of a disconnected one may be too small."""
    size = max(2, width + rng.choice((0, 0, 0, 1, 1, 2, 3)))
    if rng.random() < 0.02:
        size = max(size, rng.choice((27, 65, 127)))
    edges = _connected(rng, size)
    if disconnected:
        main = size if rng.random() < 0.6 else max(2, size - rng.randint(1, 2))
        island = rng.randint(2, 3)
        edges = _connected(rng, main) + [(main + first, main + second) for first, second in line(island)]
        size = main + island
    if rng.random() < 0.4:
        label = rng.sample(range(size), size)
        edges = [(label[first], label[second]) for first, second in edges]
    if directed:
        edges = [(second, first) if rng.random() < 0.5 else (first, second) for first, second in edges]
    return Device(size, tuple(edges), directed)


def simpler_devices(device: Device, width: int) -> Iterator[Device]:
    for key in device.options:
        yield replace(device, options=device.options.without(key))
    if device.basis:
        yield replace(device, basis=())
    for name in device.basis:
        yield replace(device, basis=tuple(other for other in device.basis if other != name))
    if device.edges is None:
        if device.num_qubits > width:
            yield replace(device, num_qubits=width)
        return
    yield replace(device, edges=None, directed=False)
    if device.directed:
        yield replace(device, directed=False)
    for size in range(max(2, width), min(device.num_qubits, width + 2) + 1):
        yield replace(device, num_qubits=size, edges=tuple(line(size)))
    if device.num_qubits > max(2, width):
        for node in reversed(range(device.num_qubits)):
            kept = tuple((a - (a > node), b - (b > node)) for a, b in device.edges if node not in (a, b))
            if kept:
                yield replace(device, num_qubits=device.num_qubits - 1, edges=kept)
