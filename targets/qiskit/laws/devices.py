"""The transpiler's own objects: coupling maps, layouts, targets, durations and pass managers."""

from __future__ import annotations

from typing import Any

from qfuzz.targets.laws.inputs import FLAG, SEED, Choice, Form, Indices, Integer, ListOf, OneOf
from qfuzz.targets.laws.table import Law

_QUBIT = Integer(0, lambda known: known["n"] - 1)
_GRAPH: dict[str, Any] = {"n": Integer(2, 6), "edges": ListOf(Indices(2, "n"), 1, 8)}
_MAP, _HOPS = "grown_map($n, $edges)", "hop_counts($n, $edges)"
_SHAPES = {
    "from_line($n, $both)": "grid_edges(1, $n)",
    "from_ring($n, $both)": "[*grid_edges(1, $n), ($n - 1, 0)]",
    "from_grid($k, $n, $both)": "grid_edges($k, $n)",
    "from_full($n, $both)": "[(a, b) for b in range($n) for a in range(b)]",
}
# Their numbers of qubits, and the most neighbours that one has.
_LATTICES = {
    "from_heavy_hex($d)": "[(5 * $d**2 - 2 * $d - 1) // 2, 3]",
    "from_heavy_square($d)": "[3 * $d**2 - 2 * $d, 4]",
    "from_hexagonal_lattice($d, 2)": "[6 * $d + 4, 3]",
}

_ORDER = Indices("n", "n")
_LAYOUT = OneOf(
    from_intlist=Form("Layout.from_intlist($x, qr)", "$x", x=_ORDER),
    from_dict=Form("Layout(dict(zip($x, qr)))", "$x", x=_ORDER),
    from_qubit_list=Form("Layout.from_qubit_list([qr[$x.index(at)] for at in range($n)], qr)", "$x", x=_ORDER),
    trivial=Form("Layout.generate_trivial_layout(*qr)", "list(range($n))"),
)
_LAYOUT.grow(
    compose=Form("$a.compose($b, list(qr))", "[$b[at] for at in $a]", a=_LAYOUT, b=_LAYOUT),
    inverse=Form("$a.inverse(list(qr), list(qr))", "np.argsort($a).tolist()", a=_LAYOUT),
    copy=Form("$a.copy()", "$a", a=_LAYOUT),
)

_TIMES: dict[str, Any] = {**_GRAPH, "ticks": Integer(1, 400), "other": Integer(1, 400), "q": _QUBIT}
_TARGET = (
    "durations = InstructionDurations([('x', None, $ticks), ('x', $q, $other), ('cx', None, $ticks, 'ns')], dt=1e-9)\n"
    f"target = Target.from_configuration(['x', 'cx'], $n, {_MAP}, instruction_durations=durations, dt=1e-9)\n"
    "target.durations(), target.build_coupling_map(), target.get_non_global_operation_names()\n"
    "target.add_instruction(CZGate(), {tuple($pair): InstructionProperties(error=0.5)})\n"
    "target = $copied\n"
)
_COPIED = OneOf(
    same=Form("target"), deepcopy=Form("copy.deepcopy(target)"), pickled=Form("pickle.loads(pickle.dumps(target))")
)
_DURATION = OneOf(
    **{
        unit: Form(f"Duration.{unit}($x)", f"$x * {ticks}", x=Integer(1, 50))
        for unit, ticks in (("dt", 1), ("ns", 1), ("us", 1000), ("ms", 10**6))
    }
)
_PASS = Choice("RemoveBarriers", "RemoveFinalReset", "Decompose")  # an analysis that is still valid would be skipped
_MANAGER = OneOf(
    listed=Form("PassManager([getattr(qiskit.transpiler.passes, name)() for name in $x])", "$x", x=ListOf(_PASS, 0, 3))
)
_MANAGER.grow(
    added=Form("$a + $b", a=_MANAGER, b=_MANAGER),
    whole=Form("$a[:]", a=_MANAGER),
    nested=Form("PassManager([$a.to_flow_controller()])", "$a", a=_MANAGER),
    staged=Form("StagedPassManager(['a', 'b'], pre_b=$b, a=$a)[:]", "$a + $b", a=_MANAGER, b=_MANAGER),
)


def _of_map(method: str, actual: str, expected: str, **more: Any) -> Law:
    return Law(f"CouplingMap.{method}", f"graph = {_MAP}\n{actual}", expected, **_GRAPH, **more)


def _of_layout(method: str, actual: str, expected: str, **more: Any) -> Law:
    source = f"qr = QuantumRegister($n, 'q')\nlayout = $a\n{actual}"
    return Law(f"Layout.{method}", source, expected, n=Integer(2, 5), a=_LAYOUT, **more)


def _of_target(method: str, actual: str, expected: str, **more: Any) -> Law:
    return Law(
        f"Target.{method}",
        _TARGET + actual,
        expected,
        **_TIMES,
        pair=Indices(2, "n"),
        copied=_COPIED,
        since="2.0",
        **more,
    )


DEVICES = (
    _of_map("distance_matrix", "np.nan_to_num(graph.distance_matrix, posinf=-1)", _HOPS),
    _of_map(
        "shortest_undirected_path",
        "path = list(graph.shortest_undirected_path(*$ends))\n"
        "[path[0], path[-1], len(path) - 1, sum(map(graph.distance, path, path[1:]))]",
        f"[*$ends, *[{_HOPS}[tuple($ends)]] * 2]",
        given=f"{_HOPS}[tuple($ends)] > 0",
        ends=Indices(2, "n"),
    ),
    _of_map("neighbors", "sorted(graph.neighbors($q))", "[b for a, b in edge_set($edges) if a == $q]", q=_QUBIT),
    _of_map(
        "make_symmetric",
        "was = graph.is_symmetric\ngraph.make_symmetric()\n"
        "[was, graph.is_symmetric, sorted(graph), graph == CouplingMap($edges)]",
        "[edge_set($edges) == edge_set($edges, True), True, edge_set($edges, True), "
        "edge_set($edges) == edge_set($edges, True)]",
    ),
    _of_map(
        "connected_components",
        "parts = sorted(tuple(sorted(part.graph.nodes())) for part in graph.connected_components())\n"
        "[parts, graph.is_connected(), len(graph.largest_connected_component())]",
        "(lambda found: [found, len(found) == 1, max(map(len, found))])(graph_parts($n, $edges))",
    ),
    _of_map(
        "reduce",
        "sorted(graph.reduce($kept, check_if_connected=False))",
        "edge_set([($kept.index(a), $kept.index(b)) for a, b in $edges if {a, b} <= set($kept)])",
        k=Integer(1, "n"),
        kept=Indices("k", "n"),
    ),
    *(
        Law(
            f"CouplingMap.{call.partition('(')[0]}",
            f"sorted(CouplingMap.{call})",
            f"edge_set({edges}, $both)",
            n=Integer(3, 6),
            k=Integer(1, 3),
            both=FLAG,
            weight=0.2,
        )
        for call, edges in _SHAPES.items()
    ),
    *(
        Law(
            f"CouplingMap.{call.partition('(')[0]}",
            f"graph = CouplingMap.{call}\n"
            "[graph.size(), max(len(graph.neighbors(at)) for at in graph.physical_qubits)]",
            expected,
            d=Choice(3, 5),
            weight=0.1,
        )
        for call, expected in _LATTICES.items()
    ),
    Law(
        "SwapStrategy.distance_matrix",
        "strategy = SwapStrategy.from_line(list(range($n)), $layers)\n"
        "[strategy.distance_matrix, len(strategy.missing_couplings), 2 * len(strategy.new_connections(1))]",
        "(lambda found: [found, (found < 0).sum(), (found == 1).sum()])(swaps_until_adjacent($n, $layers))",
        n=Integer(2, 7),
        layers=Integer(0, 6),
    ),
    _of_layout(
        "reorder_bits", "[layout.reorder_bits(qr), layout.to_permutation(qr)]", "[$a, np.argsort($a)]", weight=2
    ),
    _of_layout(
        "swap",
        "layout.swap(*$pair)\n[layout[qubit] for qubit in qr]",
        "[dict([$pair, $pair[::-1]]).get(at, at) for at in $a]",
        pair=Indices(2, "n"),
    ),
    _of_layout(
        "add",
        "del layout[qr[0]], layout[layout[qr[1]]]\nlayout.add(qr[1])\nlayout.add_register(qr)\n"
        "[[layout[qubit] for qubit in qr], len(layout), layout.get_registers() == {qr}]",
        "[[max($a[:2]), min($a[:2]), *$a[2:]], $n, True]",
    ),
    _of_layout(
        "combine_into_edge_map",
        "[[qr.index(layout.combine_into_edge_map($b)[qubit]) for qubit in qr], layout == $b]",
        "[[$b.index(at) for at in $a], $a == $b]",
        b=_LAYOUT,
    ),
    Law(
        "TranspileLayout.final_virtual_layout",  # a circuit of x and swap gates shows where each qubit went
        "marked = QuantumCircuit($n)\nmarked.x($q)\nfor edge in $edges:\n    marked.swap(*edge)\n    marked.cz(*edge)\n"
        "made = transpile(marked, coupling_map=CouplingMap.from_line($n + 1), initial_layout=$at, "
        "optimization_level=$level, seed_transpiler=1)\n"
        "starts, ends = made.layout.initial_virtual_layout(True), made.layout.final_virtual_layout()\n"
        "found = int(np.argmax(abs(Statevector(made).data)))\n"
        "[[starts[qubit] for qubit in marked.qubits], made.layout.initial_index_layout(True), "
        "sum((found >> ends[qubit] & 1) << at for at, qubit in enumerate(marked.qubits))]",
        "[$at, $at, int(np.argmax(abs(Statevector(marked).data)))]",
        **_GRAPH,
        q=_QUBIT,
        at=Indices("n", lambda known: known["n"] + 1),
        level=Integer(0, 3),
    ),
    _of_target(
        "build_coupling_map",
        "[sorted(target.build_coupling_map(name, $filtered)) for name in (None, 'cx', 'cz')]",
        "[edge_set([*$edges, $pair]), edge_set($edges), [$pair]]",
        filtered=FLAG,
    ),
    _of_target(
        "instruction_supported",
        "[target.instruction_supported('cx', tuple($on)), 'cz' in target.operation_names_for_qargs(tuple($pair)), "
        "sorted(target.qargs_for_operation_name('cx')), target.get('h'), sorted(target.keys()), len(target.values())]",
        "[$on in $edges, True, edge_set($edges), None, ['cx', 'cz', 'x'], 3]",
        on=Indices(2, "n"),
    ),
    _of_target(
        "get_non_global_operation_names",
        "sorted(target.get_non_global_operation_names(strict_direction=True))",
        "['cx'] * ($pair not in $edges) + ['cz'] * (edge_set($edges) != edge_set([$pair]))",
    ),
    _of_target(
        "update_instruction_properties",
        "target.update_instruction_properties('x', (0,), InstructionProperties(7e-9, 0.25))\n"
        "at = [(op.name, on) for op, on in target.instructions].index(('x', (0,)))\n"
        "[[target.durations().get('x', q) for q in range($n)], target.instruction_properties(at).error]",
        "[[7] + [$other if q == $q else $ticks for q in range(1, $n)], 0.25]",
    ),
    _of_target(
        "dt",
        "target.dt = 5e-10\n[target.durations().get('cx', $edges[0]), target.seconds_to_dt($other * 1e-9)]",
        "[2 * $ticks, 2 * $other]",
    ),
    Law(
        "InstructionDurations.get",
        "durations = InstructionDurations([('rx', None, $ticks), ('rx', 0, 2 * $ticks, 'ns')], dt=1e-9)\n"
        "durations.update(InstructionDurations([('rx', 0, $other, 0.5, 'us')]))\n"
        "[[durations.get('rx', q, $unit, angles) * (1e9 if $unit == 's' else 1) "
        "for q, angles in ((1, None), (0, None), (0, [0.5]))], "
        "durations.get(Delay($ticks), 0), durations.get(Barrier(1), 0), sorted(durations.units_used())]",
        "[[float($ticks), 2.0 * $ticks, 1000.0 * $other], $ticks, 0, ['dt', 'ns']]",
        ticks=Integer(1, 400),
        other=Integer(1, 400),
        unit=Choice("dt", "s"),
    ),
    Law(
        "TimeUnitConversion.expression",
        "waiting = QuantumCircuit(1)\n"
        "waiting.delay(expr.sub(expr.add(expr.mul($a, float($k)), expr.div($b, 0.5)), $b), 0)\n"
        "TimeUnitConversion(target=Target(dt=1e-9))(waiting).data[0].operation.duration",
        "$k * $a + $b",
        a=_DURATION,
        b=_DURATION,
        k=Integer(1, 3),
        since="2.0",
    ),
    Law(
        "PassManagerConfig.from_backend",
        "backend = GenericBackendV2($n, coupling_map=[[0, $n - 1], *$edges], seed=$seed)\n"
        "config = PassManagerConfig.from_backend(backend, seed_transpiler=$seed)\n"
        "[sorted(config.coupling_map), config.seed_transpiler, config.instruction_durations.get('x', 0, 's') * 1e9]",
        "[edge_set([[0, $n - 1], *$edges]), $seed, backend.target['x'][0,].duration * 1e9]",
        **_GRAPH,
        seed=SEED,
        weight=0.3,
    ),
    Law("PassManager.run", "run_names($a, QuantumCircuit(1))", "$a", a=_MANAGER),
    Law(
        "PassManager.replace",
        "manager = PassManager()\nfor name in $x:\n    manager.append(getattr(qiskit.transpiler.passes, name)())\n"
        "manager.replace($at, NumTensorFactors())\nmanager.remove(0)\n"
        "[run_names(manager, QuantumCircuit(1)), len(manager)]",
        "[[*$x[:$at], 'NumTensorFactors', *$x[$at + 1 :]][1:], 2]",
        x=ListOf(_PASS, 3),
        at=Integer(0, 2),
        weight=0.3,
    ),
)
