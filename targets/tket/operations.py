"""Circuit operations and synthesis by boxes, each arranged so that the circuit keeps its meaning."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from qfuzz.program.features import Feature, features_of
from qfuzz.targets.compiler import Declined
from qfuzz.targets.contract import DISTRIBUTION, FROM_ZERO, UP_TO_PHASE
from qfuzz.targets.tket.allowances import SQUARED_EPSILON
from qfuzz.targets.tket.entry import (
    BIT_TRAFFIC,
    CX_CONFIGS,
    MEASURED,
    NOT_UNITARY,
    OFF_ON,
    Entry,
    Gates,
    Site,
    Text,
    Trait,
    gates,
    same_gates,
    traits,
)
from qfuzz.targets.tket.passes import BOXES, NUMERICAL, SWAPS, WIDE

_PURE = NOT_UNITARY | {Trait.BITS, Trait.MARKED_QUBITS, Trait.FEWER_QUBITS}
_NUMERIC = _PURE | {Trait.SYMBOLS}
_WHICH = {"all": "", "even": "[::2]", "odd": "[1::2]", "first": "[:1]"}
_QUERIES = (
    "depth_2q()",
    "depth()",
    "depth_by_type({OpType.CX, OpType.Measure, OpType.Conditional})",
    "n_2qb_gates()",
    "qubit_readout",
    "commands_of_type(OpType.Conditional)",
    "free_symbols()",
    "get_resources()",
)
QUERIES = {f"Circuit.{query.partition('(')[0]}": f"compiled.{query}" for query in _QUERIES}


def _operation(name: str, source: Text, share: float = 1.0, **more: Any) -> Entry:
    requires = name if name.startswith("Circuit.") else name.partition(".")[0]
    return replace(Entry(name, source, "statements", "operation", share, requires=requires), **more)


def _boxing(name: str, box: Callable[[Site], str], share: float = 1.0, **more: Any) -> Entry:
    """A step that replaces the whole circuit by one box."""

    def source(site: Site) -> str:
        return f"{box(site)}\ncompiled = blank_like(compiled).add_gate(box, compiled.qubits + compiled.bits)"

    return _operation(name, source, share, **{"adds": BOXES | WIDE, "rejects": _PURE, **more})


def _synthesis(name: str, box: Callable[[Site], str], share: float = 1.0, **more: Any) -> Entry:
    """A step that describes the circuit by a box, and takes the box's own circuit."""

    def source(site: Site) -> str:
        return f"{box(site)}\ncompiled = blank_like(compiled).add_circuit(box.get_circuit(), compiled.qubits)"

    defaults = {"rejects": _NUMERIC, "widest": 4, "adds": BOXES | WIDE | SWAPS, "contract": NUMERICAL}
    return _operation(name, source, share, category="synthesis", **{**defaults, **more})


def _marking(method: str) -> Callable[[Site], str]:
    def source(site: Site) -> str:
        if site["qubits"] == "all":
            return f"compiled.{method}_all()"
        return f"for qubit in compiled.qubits{_WHICH[site['qubits']]}:\n    compiled.{method}(qubit)"

    return source


def _replace_swaps(site: Site) -> str:
    """Further swaps at the end, which the layout accounts for, give any circuit an implicit permutation."""
    count, lines = site["cycle"], []
    if count > site.program.num_qubits or (count and Trait.FEWER_QUBITS in site.state.traits):
        raise Declined("too few qubits for the cycle")
    if count:
        lines.append(f"cycle = compiled.qubits[:{count}]")
        lines += [f"compiled.SWAP(cycle[{index}], cycle[{index + 1}])" for index in range(count - 1)]
    moved = "dict(zip(cycle, cycle[-1:] + cycle[:-1]))" if count else "{}"
    lines.append(f"moved{site.number} = {{qubit: qubit for qubit in compiled.qubits}} | {moved}")
    if site["replace_tk2_equivalents"] and "Circuit.replace_SWAPs(replace_tk2_equivalents)" in site.info.offers:
        return "\n".join([*lines, "compiled.replace_SWAPs(replace_tk2_equivalents=True)"])
    return "\n".join([*lines, "compiled.replace_SWAPs()"])


def _controlled(site: Site) -> str:
    """The box is applied once where its controls match, and once where they do not."""
    state = list(site["control_state"])
    flips = [f"controlled.X(controls[{index}])" for index, value in enumerate(state) if value]
    box = f"QControlBox(CircBox(flattened(compiled)), {len(state)}, {state})"
    add = f"controlled.add_gate(box{'.dagger.dagger' if site['twice_inverted'] else ''}, controls + compiled.qubits)"
    toggle = "controlled.X(controls[-1])"
    return "\n".join(
        [
            f"box = {box}",
            "controlled = blank_like(compiled)",
            f"controls = controlled.add_q_register('controls{site.number}', {len(state)}).to_list()",
            *[*flips, add, toggle, add, toggle, *flips],
            "compiled = controlled",
        ]
    )


def _conjugation(site: Site) -> str:
    uncompute = ", whole.dagger" if site["uncompute"] else ""
    return f"whole = CircBox(flattened(compiled))\nbox = ConjugationBox(whole, whole{uncompute})"


def _custom_gate(site: Site) -> str:
    return (
        "symbols = sorted(compiled.free_symbols(), key=str)\n"
        "box = CustomGate(CustomGateDef.define('whole', flattened(compiled), symbols), symbols)"
    )


def _substitution(site: Site) -> str:
    if not site.program.bindings:
        raise Declined("the program has no symbols")
    there, back = {
        "shift": ("symbol + 1", "symbol - 1"),
        "scale": ("-2 * symbol", "-symbol / 2"),
        "reverse": ("other", "other"),
    }[site["change"]]
    pairs = "symbol, other in zip(symbols, symbols[::-1])" if site["change"] == "reverse" else "symbol in symbols"
    calls = (f"compiled.symbol_substitution({{symbol: {value} for {pairs}}})" for value in (there, back))
    return "\n".join(["symbols = sorted(compiled.free_symbols(), key=str)", *calls])


def _substitute_named(site: Site) -> str:
    """Replaces the members of a group by a circuit that holds the same operation, where they all are the same."""
    if Feature.TAGS not in features_of(site.program):
        raise Declined("the program has no named operations")
    replacement = "CircBox(alone)" if site["replacement"] == "box" else "alone"
    return (
        "for group in sorted(compiled.opgroups):\n"
        "    first, *others = [command for command in compiled if command.opgroup == group]\n"
        "    if first.args and all((c.op.type, c.op.params) == (first.op.type, first.op.params) for c in others):\n"
        "        alone = Circuit(len(first.args)).add_gate(first.op, list(range(len(first.args))))\n"
        f"        compiled.substitute_named({replacement}, group)"
    )


def _matrix_box(site: Site) -> str:
    return "box = [Unitary1qBox, Unitary2qBox, Unitary3qBox][compiled.n_qubits - 1](compiled.get_unitary())"


def _exp_box(site: Site) -> str:
    if site.program.num_qubits != 2:
        raise Declined("an ExpBox has two qubits")
    return "box = ExpBox(hermitian_logarithm(compiled.get_unitary()), 1.0)"


def _state_box(site: Site) -> str:
    inverse = ", is_inverse=True).dagger" if site["through_inverse"] else ")"
    return f"box = StatePreparationBox(compiled.get_statevector(){inverse}"


def _term_sequence(site: Site) -> str:

    options = f"PauliSynthStrat.{site['strat']}, cx_config_type=CXConfigType.{site['cx_config']}"
    return f"box = TermSequenceBox(z_gadgets(compiled.get_unitary()), {options})"


def _zx_rewrites(site: Site) -> str:
    rewrites = ("to_graphlike_form", *site["rewrites"], "to_MBQC_diag")
    return "\n".join(
        [
            "diagram, boundary = circuit_to_zx(compiled)",
            *(f"Rewrite.{name}().apply(diagram)" for name in rewrites),
            "extracted, unit_of = diagram.to_circuit()",
            "qubit_of = {unit_of[boundary[qubit][0]]: qubit for qubit in compiled.qubits}",
            "compiled = blank_like(compiled).add_circuit(extracted, [qubit_of[unit] for unit in extracted.qubits])",
        ]
    )


def _only_on(types: Gates, source: str) -> Callable[[Site], str]:
    def checked(site: Site) -> str:
        if site.state.gates is None or not site.state.gates <= types:
            raise Declined("the box does not hold these gates")
        return source

    return checked


_CLIFFORD_TYPES = gates("X Y Z H S Sdg V Vdg SX SXdg noop Phase CX CY CZ SWAP BRIDGE ZZMax ECR ISWAPMax")
_IS_DIAGONAL = "np.allclose(abs(circuit.get_unitary()), np.eye(2**circuit.n_qubits), rtol=0, atol=1e-12)"

OPERATIONS = (
    _operation("Circuit.copy", "compiled = compiled.copy()", 0.1, gives=same_gates),
    _operation(
        "Circuit.get_commands",
        "rebuilt = blank_like(compiled).add_phase(compiled.phase)\n"
        "for command in compiled:\n"
        "    if command.op.type == OpType.Barrier:\n"
        "        rebuilt.add_barrier(command.args)\n"
        "    else:\n"
        "        rebuilt.add_gate(command.op, command.args)\n"
        "compiled = rebuilt",
        0.3,
        rejects=SWAPS,
    ),
    *(_operation(name, source, 0.1, gives=same_gates) for name, source in QUERIES.items()),
    _operation(
        "Circuit.dagger",
        "original = compiled.copy()\ncompiled.append(original.dagger())\ncompiled.append(original)",
        2,
        rejects=_PURE,
    ),
    _operation(
        "Circuit.transpose",
        "original = compiled\ntransposed = original.transpose()\ncompiled = transposed.transpose()",
        1.5,
        rejects=_PURE,
        problems=lambda site: (
            "" if Trait.SYMBOLS in site.state.traits or site.state.width > 6 else "not_transposed(transposed, original)"
        ),
    ),
    _operation(
        "Circuit.append",
        "whole = blank_like(compiled)\nwhole.append(compiled)\ncompiled = whole",
        0.5,
        lead_ins=((), ("Circuit.replace_SWAPs",)),
        gives=same_gates,
    ),
    _operation(
        "Circuit.add_circuit",
        "compiled = blank_like(compiled).add_circuit(flattened(compiled), compiled.qubits, compiled.bits)",
        0.5,
        lead_ins=((), ("Circuit.replace_SWAPs",)),
        gives=same_gates,
    ),
    _operation(
        "Circuit.replace_SWAPs",
        _replace_swaps,
        0.5,
        options={"cycle": (0, 2, 2, 3, 3), "replace_tk2_equivalents": (False, False, False, True)},
        adds=SWAPS,
        gives=same_gates,
        maps="moved",
    ),
    _operation(
        "Circuit.replace_implicit_wire_swaps",
        "compiled.replace_implicit_wire_swaps()",
        0.3,
        lead_ins=(("Circuit.replace_SWAPs",),),
        removes=SWAPS,
        adds=traits(Trait.MID_MEASUREMENTS),
    ),
    _operation(
        "Circuit.remove_blank_wires",
        "compiled.remove_blank_wires()",
        0.3,
        lead_ins=((), ("Circuit.replace_SWAPs",)),
        adds=traits(Trait.FEWER_QUBITS),
        gives=same_gates,
    ),
    _operation(
        "Circuit.flatten_registers",
        lambda site: (
            f"renamed{site.number} = {{unit: unit for unit in compiled.qubits + compiled.bits}}\n"
            f"renamed{site.number}.update(compiled.flatten_registers())"
        ),
        0.3,
        gives=same_gates,
        maps="renamed",
    ),
    _operation(
        "Circuit.rename_units",
        lambda site: (
            f"renamed{site.number} = dict(zip(compiled.qubits + compiled.bits, "
            f"compiled.qubits[::-1] + compiled.bits[::-1]))\ncompiled.rename_units(renamed{site.number})"
        ),
        0.3,
        gives=same_gates,
        maps="renamed",
    ),
    _operation(
        "Circuit.substitute_named",
        _substitute_named,
        0.3,
        options={"replacement": ("circuit", "box")},
        adds=BOXES,
    ),
    _operation(
        "Circuit.symbol_substitution",
        _substitution,
        options={"change": ("shift", "scale", "reverse")},
        gives=same_gates,
    ),
    *(
        _operation(
            f"Circuit.{method}",
            _marking(method),
            0.05,
            contract=contract,
            options={"qubits": ("all", "all", *_WHICH)},
            adds=traits(Trait.MARKED_QUBITS),
            gives=same_gates,
            keeps_coupling=True,
        )
        for method, contract in (("qubit_create", FROM_ZERO), ("qubit_discard", DISTRIBUTION))
    ),
    _operation(
        "prepare_circuit",
        lambda site: (
            f"compiled, afterwards = prepare_circuit(compiled, allow_classical={site['allow_classical']})\n"
            "compiled.append(afterwards)"
        ),
        contract=FROM_ZERO.allowing(SQUARED_EPSILON) & DISTRIBUTION,
        options={"allow_classical": (True, False)},
        wants=MEASURED,
        adds=traits(Trait.CLASSICAL, Trait.MARKED_QUBITS),
    ),
    _operation(
        "separate_classical",
        "compiled, afterwards = separate_classical(compiled)\ncompiled.append(afterwards)",
        0.7,
        wants=MEASURED | BIT_TRAFFIC,
        contract=UP_TO_PHASE,  # it prepares circuits for sampling
    ),
    _boxing(
        "CircBox",
        lambda site: "box = CircBox(flattened(compiled))",
        0.4,
        rejects=traits(Trait.MARKED_QUBITS, Trait.FEWER_QUBITS),
        lead_ins=((), ("Circuit.replace_SWAPs",)),
    ),
    _boxing("CustomGate", _custom_gate, 0.4),
    _boxing("ConjugationBox", _conjugation, 0.4, options={"uncompute": OFF_ON}),
    _operation(
        "QControlBox",
        _controlled,
        3,
        options={"control_state": ([True], [True], [False], [True, False], [True] * 3), "twice_inverted": OFF_ON},
        lead_ins=((), (), (), ("ConjugationBox",), ("Circuit.replace_SWAPs",)),
        rejects=_PURE | {Trait.BARRIERS},
        widest=5,
        adds=BOXES | WIDE,
    ),
    _synthesis("Unitary3qBox", _matrix_box, 2, widest=3),
    _synthesis("ExpBox", _exp_box, 0.3, widest=2),
    _synthesis(
        "StatePreparationBox",
        _state_box,
        contract=FROM_ZERO.allowing(SQUARED_EPSILON),
        options={"through_inverse": OFF_ON},
        widest=5,
    ),
    _synthesis(
        "DiagonalBox",
        lambda site: f"box = DiagonalBox(compiled.get_unitary().diagonal(), {site['upper_triangle']})",
        0.3,
        options={"upper_triangle": (True, False)},
        guard=_IS_DIAGONAL,
    ),
    _synthesis(
        "TermSequenceBox",
        _term_sequence,
        0.5,
        contract=UP_TO_PHASE,
        options={"strat": ("Sets", "Greedy", "Greedy", "Pairwise"), "cx_config": CX_CONFIGS},
        guard=_IS_DIAGONAL,
    ),
    _synthesis(
        "PhasePolyBox",
        _only_on(gates("CX Rz"), "box = PhasePolyBox(flattened(compiled))"),
        0.5,
        rejects=_PURE | {Trait.BARRIERS},
        widest=1000,
        guard="all(command.op.type in (OpType.CX, OpType.Rz) for command in circuit)",
    ),
    _synthesis(
        "UnitaryTableauBox",
        _only_on(_CLIFFORD_TYPES, "box = UnitaryTableauBox(UnitaryTableau(flattened(compiled)))"),
        contract=UP_TO_PHASE,
        rejects=_NUMERIC | {Trait.BARRIERS, Trait.BOXES},
        widest=1000,
        guard="all(command.op.is_clifford_type() for command in circuit)",
    ),
    _operation(
        "circuit_to_zx",
        _zx_rewrites,
        category="synthesis",
        contract=UP_TO_PHASE,
        options={
            "rewrites": (
                (),
                ("reduce_graphlike_form",),
                ("remove_interior_cliffords",),
                ("remove_interior_paulis",),
                ("extend_at_boundary_paulis", "remove_interior_paulis"),
            )
        },
        accepts=gates("CX CZ Rx Rz H X Z"),
        rejects=_NUMERIC | SWAPS | {Trait.BARRIERS},
        adds=SWAPS,
    ),
)
