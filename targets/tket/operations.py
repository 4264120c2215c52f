"""Circuit operations and synthesis by boxes, each arranged so that the circuit keeps its meaning."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from qfuzz.program.features import Feature
from qfuzz.targets.compiler import Declined
from qfuzz.targets.contract import DISTRIBUTION, FROM_ZERO, UP_TO_PHASE
from qfuzz.targets.settings import Step
from qfuzz.targets.steps.compiler import Composite
from qfuzz.targets.steps.drawing import Draft
from qfuzz.targets.steps.entry import UNLIMITED, Entry, Gates, Text, Use
from qfuzz.targets.steps.options import fewer
from qfuzz.targets.tket.allowances import SQUARED_EPSILON
from qfuzz.targets.tket.passes import CLASSICAL, MEASURED, NUMERICAL
from qfuzz.targets.tket.rows import CX_CONFIGS, OFF_ON, listed, row
from qfuzz.targets.tket.state import UNITARY, Fact, gates, same_gates

_PURE = UNITARY | Fact.NO_BITS | Fact.UNMARKED | Fact.ALL_QUBITS
_NUMERIC = _PURE | Fact.BOUND
_DECOMPOSED = [[Step("DecomposeBoxes")]]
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
_QUERY_SOURCES = {f"Circuit.{query.partition('(')[0]}": f"compiled.{query}" for query in _QUERIES}


def _operation(name: str, source: Text, share: float = 1.0, **more: Any) -> Entry:
    requires = name if name.startswith("Circuit.") else name.partition(".")[0]
    return row(name, source, "statements", share=share, requires=requires, **{"category": "operation", **more})


def _boxing(name: str, box: Callable[[Use], str], share: float = 1.0, **more: Any) -> Entry:
    """A step that replaces the whole circuit by one box."""

    def source(use: Use) -> str:
        return f"{box(use)}\ncompiled = blank_like(compiled).add_gate(box, compiled.qubits + compiled.bits)"

    return _operation(
        name, source, share, **{"breaks": Fact.NO_BOXES | Fact.NARROW, "needs": _PURE, "after": _DECOMPOSED, **more}
    )


def _synthesis(name: str, box: Callable[[Use], str], share: float = 1.0, **more: Any) -> Entry:
    """A step that describes the circuit by a box, and takes the box's own circuit."""

    def source(use: Use) -> str:
        return f"{box(use)}\ncompiled = blank_like(compiled).add_circuit(box.get_circuit(), compiled.qubits)"

    defaults = {
        "needs": _NUMERIC,
        "max_width": 4,
        "breaks": Fact.NO_BOXES | Fact.NARROW | Fact.NO_SWAPS,
        "contract": NUMERICAL,
    }
    return _operation(name, source, share, category="synthesis", first="guard" in more, **{**defaults, **more})


def _marking(method: str) -> Callable[[Use], str]:
    def source(use: Use) -> str:
        if use["qubits"] == "all":
            return f"compiled.{method}_all()"
        return f"for qubit in compiled.qubits{_WHICH[use['qubits']]}:\n    compiled.{method}(qubit)"

    return source


def _replace_swaps(use: Use) -> str:
    """Further swaps at the end, which the layout accounts for, give any circuit an implicit permutation."""
    count, lines = use["cycle"], []
    if count > use.program.num_qubits or (count and not use.state.has(Fact.ALL_QUBITS)):
        raise Declined("too few qubits for the cycle")
    if count:
        lines.append(f"cycle = compiled.qubits[:{count}]")
        lines += [f"compiled.SWAP(cycle[{index}], cycle[{index + 1}])" for index in range(count - 1)]
    moved = "dict(zip(cycle, cycle[-1:] + cycle[:-1]))" if count else "{}"
    lines.append(f"moved{use.number} = {{qubit: qubit for qubit in compiled.qubits}} | {moved}")
    if use["replace_tk2_equivalents"] and "Circuit.replace_SWAPs(replace_tk2_equivalents)" in use.compiler.info.offers:
        return "\n".join([*lines, "compiled.replace_SWAPs(replace_tk2_equivalents=True)"])
    return "\n".join([*lines, "compiled.replace_SWAPs()"])


def _controlled(use: Use) -> str:
    """The box is applied once where its controls match, and once where they do not.

    With `idle_twice` the latter comes twice, or else a box that took one state for the other would pass.
    """
    state = list(use["control_state"])
    flips = [f"controlled.X(controls[{index}])" for index, value in enumerate(state) if value]
    box = f"QControlBox(CircBox(flattened(compiled)), {len(state)}, {state})"
    add = f"controlled.add_gate(box{'.dagger.dagger' if use['twice_inverted'] else ''}, controls + compiled.qubits)"
    toggle = "controlled.X(controls[-1])"
    return "\n".join(
        [
            f"box = {box}",
            "controlled = blank_like(compiled)",
            f"controls = controlled.add_q_register('controls{use.number}', {len(state)}).to_list()",
            *[*flips, add, toggle, *[add] * (1 + use["idle_twice"]), toggle, *flips],
            "compiled = controlled",
        ]
    )


def _conjugation(use: Use) -> str:
    uncompute = ", whole.dagger" if use["uncompute"] else ""
    return f"whole = CircBox(flattened(compiled))\nbox = ConjugationBox(whole, whole{uncompute})"


def _custom_gate(use: Use) -> str:
    return (
        "symbols = sorted(compiled.free_symbols(), key=str)\n"
        "box = CustomGate(CustomGateDef.define('whole', flattened(compiled), symbols), symbols)"
    )


def _substitution(use: Use) -> str:
    if not use.program.bindings:
        raise Declined("the program has no symbols")
    there, back = {
        "shift": ("symbol + 1", "symbol - 1"),
        "scale": ("-2 * symbol", "-symbol / 2"),
        "reverse": ("other", "other"),
    }[use["change"]]
    pairs = "symbol, other in zip(symbols, symbols[::-1])" if use["change"] == "reverse" else "symbol in symbols"
    calls = (f"compiled.symbol_substitution({{symbol: {value} for {pairs}}})" for value in (there, back))
    return "\n".join(["symbols = sorted(compiled.free_symbols(), key=str)", *calls])


def _substitute_named(use: Use) -> str:
    """Replaces the members of a group by a circuit that holds the same operation, where they all are the same."""
    if not use.has(Feature.TAGS):
        raise Declined("the program has no named operations")
    replacement = "CircBox(alone)" if use["replacement"] == "box" else "alone"
    return (
        "for group in sorted(compiled.opgroups):\n"
        "    first, *others = [command for command in compiled if command.opgroup == group]\n"
        "    if first.args and all((c.op.type, c.op.params) == (first.op.type, first.op.params) for c in others):\n"
        "        alone = Circuit(len(first.args)).add_gate(first.op, list(range(len(first.args))))\n"
        f"        compiled.substitute_named({replacement}, group)"
    )


def _matrix_box(use: Use) -> str:
    return "box = [Unitary1qBox, Unitary2qBox, Unitary3qBox][compiled.n_qubits - 1](compiled.get_unitary())"


def _exp_box(use: Use) -> str:
    if use.program.num_qubits != 2:
        raise Declined("an ExpBox has two qubits")
    return "box = ExpBox(hermitian_logarithm(compiled.get_unitary()), 1.0)"


def _state_box(use: Use) -> str:
    inverse = ", is_inverse=True).dagger" if use["through_inverse"] else ")"
    return f"box = StatePreparationBox(compiled.get_statevector(){inverse}"


def _term_sequence(use: Use) -> str:

    options = f"PauliSynthStrat.{use['strat']}, cx_config_type=CXConfigType.{use['cx_config']}"
    return f"box = TermSequenceBox(z_gadgets(compiled.get_unitary()), {options})"


def _zx_rewrites(use: Use) -> str:
    rewrites = ("to_graphlike_form", *use["rewrites"], "to_MBQC_diag")
    return "\n".join(
        [
            "diagram, boundary = circuit_to_zx(compiled)",
            *(f"Rewrite.{name}().apply(diagram)" for name in rewrites),
            "extracted, unit_of = diagram.to_circuit()",
            "qubit_of = {unit_of[boundary[qubit][0]]: qubit for qubit in compiled.qubits}",
            "compiled = blank_like(compiled).add_circuit(extracted, [qubit_of[unit] for unit in extracted.qubits])",
        ]
    )


def _only_on(types: Gates, source: str) -> Callable[[Use], str]:
    def checked(use: Use) -> str:
        if not use.state.is_within(types):
            raise Declined("the box does not hold these gates")
        return source

    return checked


def _ask_queries(draft: Draft) -> None:
    """A query costs less than reading the circuit back, so one case asks many. They walk the wires of bits too."""
    if not draft.program.num_bits and draft.rng.random() < 0.8:
        raise Declined("the program has no bits")
    names = [name for name in _QUERY_SOURCES if name in draft.compiler.entries and draft.rng.random() < 0.8]
    for name in ["DecomposeBoxes"] * (draft.rng.random() < 0.2) + (names or ["Circuit.depth"]):
        draft.append(Step(name))


QUERIES = Composite("queries", "operation", 2.5, _ask_queries)
_CLIFFORD_TYPES = gates("X Y Z H S Sdg V Vdg SX SXdg noop Phase CX CY CZ SWAP BRIDGE ZZMax ECR ISWAPMax")
_IS_DIAGONAL = "np.allclose(abs(circuit.get_unitary()), np.eye(2**circuit.n_qubits), rtol=0, atol=1e-12)"

OPERATIONS = (
    _operation("Circuit.copy", "compiled = compiled.copy()", 0.1, output_gates=same_gates),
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
        needs=Fact.NO_SWAPS,
    ),
    *(_operation(name, source, 0.1, output_gates=same_gates) for name, source in _QUERY_SOURCES.items()),
    _operation(
        "Circuit.dagger",
        "original = compiled.copy()\ncompiled.append(original.dagger())\ncompiled.append(original)",
        2,
        needs=_PURE,
    ),
    _operation(
        "Circuit.transpose",
        "original = compiled\ntransposed = original.transpose()\ncompiled = transposed.transpose()",
        1.5,
        needs=_PURE,
        problems=lambda use: (
            "" if not use.state.has(Fact.BOUND) or use.state.width > 6 else "not_transposed(transposed, original)"
        ),
    ),
    _operation(
        "Circuit.append",
        "whole = blank_like(compiled)\nwhole.append(compiled)\ncompiled = whole",
        0.5,
        before=((), ("Circuit.replace_SWAPs",)),
        output_gates=same_gates,
    ),
    _operation(
        "Circuit.add_circuit",
        "compiled = blank_like(compiled).add_circuit(flattened(compiled), compiled.qubits, compiled.bits)",
        0.5,
        before=((), ("Circuit.replace_SWAPs",)),
        output_gates=same_gates,
    ),
    _operation(
        "Circuit.replace_SWAPs",
        _replace_swaps,
        0.5,
        options={"cycle": (0, 2, 2, 3, 3), "replace_tk2_equivalents": (False, False, False, True)},
        breaks=Fact.NO_SWAPS,
        output_gates=same_gates,
        moves="moved",
    ),
    _operation(
        "Circuit.replace_implicit_wire_swaps",
        "compiled.replace_implicit_wire_swaps()",
        0.3,
        before=(("Circuit.replace_SWAPs",),),
        gives=Fact.NO_SWAPS,
        breaks=Fact.NO_MID_MEASUREMENTS,
    ),
    _operation(
        "Circuit.remove_blank_wires",
        "compiled.remove_blank_wires()",
        0.3,
        before=((), ("Circuit.replace_SWAPs",)),
        breaks=Fact.ALL_QUBITS,
        output_gates=same_gates,
    ),
    _operation(
        "Circuit.flatten_registers",
        lambda use: (
            f"renamed{use.number} = {{unit: unit for unit in compiled.qubits + compiled.bits}}\n"
            f"renamed{use.number}.update(compiled.flatten_registers())"
        ),
        0.3,
        output_gates=same_gates,
        moves="renamed",
    ),
    _operation(
        "Circuit.rename_units",
        lambda use: (
            f"renamed{use.number} = dict(zip(compiled.qubits + compiled.bits, "
            f"compiled.qubits[::-1] + compiled.bits[::-1]))\ncompiled.rename_units(renamed{use.number})"
        ),
        0.3,
        output_gates=same_gates,
        moves="renamed",
    ),
    _operation(
        "Circuit.substitute_named",
        _substitute_named,
        0.3,
        options={"replacement": ("circuit", "box")},
        breaks=Fact.NO_BOXES,
    ),
    _operation(
        "Circuit.symbol_substitution",
        _substitution,
        options={"change": ("shift", "scale", "reverse")},
        output_gates=same_gates,
    ),
    *(
        _operation(
            f"Circuit.{method}",
            _marking(method),
            0.05,
            contract=contract,
            options={"qubits": ("all", "all", *_WHICH)},
            breaks=Fact.UNMARKED,
            output_gates=same_gates,
            keeps_coupling=True,
        )
        for method, contract in (("qubit_create", FROM_ZERO), ("qubit_discard", DISTRIBUTION))
    ),
    _operation(
        "prepare_circuit",
        lambda use: (
            f"compiled, afterwards = prepare_circuit(compiled, allow_classical={use['allow_classical']})\n"
            "compiled.append(afterwards)"
        ),
        contract=FROM_ZERO.allowing(SQUARED_EPSILON) & DISTRIBUTION,
        options={"allow_classical": (True, False)},
        wants=MEASURED,
        breaks=Fact.NO_CLASSICAL | Fact.UNMARKED,
    ),
    _operation(
        "separate_classical",
        "compiled, afterwards = separate_classical(compiled)\ncompiled.append(afterwards)",
        0.7,
        wants=lambda use: use.has(Feature.MEASURE, Feature.IF) or CLASSICAL(use),
        contract=UP_TO_PHASE,  # it prepares circuits for sampling
    ),
    _boxing(
        "CircBox",
        lambda use: "box = CircBox(flattened(compiled))",
        0.4,
        needs=Fact.UNMARKED | Fact.ALL_QUBITS,
        before=((), ("Circuit.replace_SWAPs",)),
    ),
    _boxing("CustomGate", _custom_gate, 0.4),
    _boxing("ConjugationBox", _conjugation, 0.4, options={"uncompute": OFF_ON}),
    _operation(
        "QControlBox",
        _controlled,
        3,
        options={
            "control_state": ([True], [True], [False], [True, False], [True] * 3),
            "twice_inverted": OFF_ON,
            "idle_twice": (False, False, True),
        },
        before=((), (), (), ("ConjugationBox",), ("Circuit.replace_SWAPs",)),
        needs=_PURE | Fact.NO_BARRIERS,
        max_width=5,
        breaks=Fact.NO_BOXES | Fact.NARROW | Fact.UNCONTROLLED,
        width=lambda use: use.state.width + len(use["control_state"]),
        after=_DECOMPOSED,
    ),
    _synthesis("Unitary3qBox", _matrix_box, 2, max_width=3),
    _synthesis("ExpBox", _exp_box, 0.3, max_width=2),
    _synthesis(
        "StatePreparationBox",
        _state_box,
        contract=FROM_ZERO.allowing(SQUARED_EPSILON),
        options={"through_inverse": OFF_ON},
        max_width=5,
    ),
    _synthesis(
        "DiagonalBox",
        lambda use: f"box = DiagonalBox(compiled.get_unitary().diagonal(), {use['upper_triangle']})",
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
        needs=_PURE | Fact.NO_BARRIERS,
        max_width=UNLIMITED,
        guard="all(command.op.type in (OpType.CX, OpType.Rz) for command in circuit)",
    ),
    _synthesis(
        "UnitaryTableauBox",
        _only_on(_CLIFFORD_TYPES, "box = UnitaryTableauBox(UnitaryTableau(flattened(compiled)))"),
        contract=UP_TO_PHASE,
        needs=_NUMERIC | Fact.NO_BARRIERS | Fact.NO_BOXES,
        max_width=UNLIMITED,
        guard="all(command.op.is_clifford_type() for command in circuit)",
    ),
    _operation(
        "circuit_to_zx",
        _zx_rewrites,
        category="synthesis",
        contract=UP_TO_PHASE,
        options={
            "rewrites": listed(
                (
                    (),
                    ("reduce_graphlike_form",),
                    ("remove_interior_cliffords",),
                    ("remove_interior_paulis",),
                    ("extend_at_boundary_paulis", "remove_interior_paulis"),
                ),
                simpler=fewer,
            )
        },
        accepts=gates("CX CZ Rx Rz H X Z"),
        needs=_NUMERIC | Fact.NO_SWAPS | Fact.NO_BARRIERS,
        breaks=Fact.NO_SWAPS,
    ),
)
