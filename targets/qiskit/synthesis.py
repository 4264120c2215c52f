"""Qiskit's synthesis functions and plug-ins.

A function is tested by replacing each suitable run of a circuit's gates with what it makes of their matrix or tableau.
A plug-in is tested by having `HighLevelSynthesis` choose it.
"""

from __future__ import annotations

import random
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

from qfuzz.program.features import Feature
from qfuzz.program.wants import Wants
from qfuzz.targets.compiler import Declined
from qfuzz.targets.contract import EXACT, UP_TO_PHASE, Contract
from qfuzz.targets.qiskit.allowances import GRIDSYNTH, ISOMETRY, SOLOVAY_KITAEV, TWO_QUBIT_SYNTHESIS, WEYL_FIDELITY
from qfuzz.targets.qiskit.gates import CLIFFORD
from qfuzz.targets.qiskit.rows import INPUT, PRECISE_GRIDSYNTH, budget, row, within
from qfuzz.targets.qiskit.state import RESTRUCTURES, contents
from qfuzz.targets.steps.compiler import Composite
from qfuzz.targets.steps.drawing import Draft
from qfuzz.targets.steps.entry import Entry, Use, holding
from qfuzz.targets.steps.options import OFF, Option


@dataclass(frozen=True)
class Family:
    """The plug-ins for one kind of object. `collector` is a pass that makes such objects out of `collected` gates."""

    objects: Sequence[str]
    options: Mapping[str, Mapping[str, Sequence[Any]]] = field(default_factory=dict)  # by method
    collector: str = ""
    collected: Sequence[str] = ()


_SPARE, _WIDEST_WITH_SPARE = (1, 1, 2, 2, 3, 4, 6), 13  # some methods need an ancilla for each operand
_ORIENTATION = {"use_inverted": (True,), "use_transposed": (True,)}
_FAMILIES = {
    "mcx": Family(["mcx", "c3x", "c4x"]),
    "mcmt": Family(["mcmt"]),
    "clifford": Family(["clifford"], {}, "CollectCliffords", CLIFFORD),
    "linear_function": Family(
        ["linear_function"],
        {"kms": _ORIENTATION, "pmh": {**_ORIENTATION, "section_size": (1,)}},  # 2 is its default
        "CollectLinearFunctions",
        ["cx", "swap"],
    ),
    "permutation": Family(["permutation"], {"token_swapper": {"trials": (1, 3)}}),
    "qft": Family(["qft"], {"full": {"insert_barriers": (True,)}}),
    "PauliEvolution": Family(["pauli_evolution", "pauli_rotation"], {"rustiq": {"optimize_count": (False,)}}),
    "ModularAdder": Family(["modular_adder"]),
    "HalfAdder": Family(["half_adder"]),
    "Multiplier": Family(["multiplier"]),
    "IntComp": Family(["comparator"]),
    "annotated": Family([Feature.CONTROL, Feature.INVERSE, Feature.POWER, Feature.FRACTIONAL_POWER]),
}


def _draw_methods(rng: random.Random, plugin: str, offered: Sequence[str]) -> list[tuple[str, dict[str, Any]]]:
    """The plug-in with random options, and the default one behind it for the objects that it passes over."""
    kind, _, method = plugin.partition(".")
    choices = _FAMILIES[kind].options.get(method, {})
    options = {key: rng.choice(values) for key, values in choices.items() if rng.random() < 0.5}
    if method == "token_swapper":
        options["seed"] = rng.randrange(100)
    fallback = f"{kind}.default"
    return [(plugin, options), (fallback, {})] if fallback in offered and plugin != fallback else [(plugin, options)]


def draw_plugins(rng: random.Random, use: Use) -> list[tuple[str, dict[str, Any]]] | None:
    """A plug-in for each kind of object in the program."""
    chosen = []
    for kind, family in _FAMILIES.items():
        if not contents(use.program).isdisjoint(family.objects):
            offered = [name for name in use.compiler.info.passes if name.startswith(kind + ".")]
            chosen += _draw_methods(rng, rng.choice(offered), offered) if offered else []
    return chosen or None


def _test_plugin(plugin: str, draft: Draft) -> None:
    compiler, family, present = draft.compiler, _FAMILIES[plugin.partition(".")[0]], contents(draft.program)
    if present.isdisjoint(family.objects):
        if present.isdisjoint(family.collected):
            raise Declined("the program has nothing for this plug-in")
        draft.add(compiler.entry(family.collector))
    elif draft.rng.random() < 0.6:
        counts = [count for count in _SPARE if draft.state.width + count <= _WIDEST_WITH_SPARE]
        draft.add(compiler.entry("QuantumCircuit.tensor"), spare=draft.rng.choice(counts or [None]))
    draft.add(compiler.entry("HighLevelSynthesis"), methods=_draw_methods(draft.rng, plugin, compiler.info.passes))


def plugins(offered: Sequence[str]) -> list[Composite]:
    return [
        Composite(name, "synthesis", 0.1, partial(_test_plugin, name), Wants(frozenset(family.objects)))
        for name in offered
        if (family := _FAMILIES.get(name.partition(".")[0]))
    ]


def _function(
    name: str,
    call: str,
    widths: range,
    names: Sequence[str] = (),
    contract: Contract = EXACT,
    share: float = 0.3,
    **options: Option,
) -> Entry:
    """`call` makes a circuit from `run`. In it, `{}` stands for the keywords, and `{gate}` for that option."""

    def write(use: Use) -> str:
        positional = {
            key: use.value(key, next(iter(option.values)))  # type: ignore[arg-type]
            for key, option in options.items()
            if not option.keyword
        }
        made = call.format(use.arguments(), **positional).replace(", )", ")")
        return f"compiled = resynthesise({INPUT}, lambda run: {made}, {widths}{f', {list(names)}' if names else ''})"

    wanted = names or ["entangling"] * (widths[0] > 1)
    return row(
        name,
        write,
        "synthesis",
        share,
        contract,
        options,
        breaks=RESTRUCTURES,
        max_size=200,
        wants=holding(*wanted) if wanted else None,
        requires=name,
    )


_EULER = ("U3", "U321", "U", "PSX", "U1X", "RR", "ZYZ", "ZXZ", "XYX", "XZX", "ZSX", "ZSXX")
_ONE, _TWO, _ANY = range(1, 2), range(2, 3), range(1, 17)
_MATRIX, _LINEAR = "Operator(run).data", "LinearFunction(run).linear"
_ANGLE = "sum(item.params[0] for item in run.data)"
_EPSILON = Option((GRIDSYNTH.per_gate, *budget(-11).values), chance=1, keyword=False)  # type: ignore[misc]
_DIHEDRAL = ("x", "z", "s", "sdg", "t", "tdg", "cx", "cz", "cs", "csdg", "swap", "ccz")


def unitary_plugin(method: str, widths: range, config: str = "", names: Sequence[str] = (), **options: Any) -> Entry:
    synthesis = f"UnitarySynthesis(['h', 't', 'tdg'], method={method!r}, plugin_config={{{{{config}}}}})"
    call = f"{synthesis}(QuantumCircuit(run.num_qubits).compose(UnitaryGate({_MATRIX})))"
    return _function(f"unitary.{method}", call, widths, names, share=0.15, **options)


def _gridsynth(entry: Entry, name: str = "") -> Entry:
    def epsilon(use: Use) -> float:
        return float(use.value("epsilon", GRIDSYNTH.per_gate))

    def problems(use: Use) -> str:
        call = use.resolve(entry.source).removeprefix("compiled = ").replace(INPUT, "gates")
        return f"over_budget(lambda gates: {call}, circuit, {epsilon(use)!r}, {name!r})"

    entry = replace(entry, guard=PRECISE_GRIDSYNTH, max_size=40)
    return replace(entry, contract=lambda use: within(epsilon(use), GRIDSYNTH), problems=problems)


def _gates(*sources: str) -> Option:
    return Option({source: source for source in sources}, chance=0.8, keyword=False)


FUNCTIONS = (
    _function(
        "OneQubitEulerDecomposer",
        f"OneQubitEulerDecomposer({{}})({_MATRIX})",
        _ONE,
        share=0.6,
        basis=Option(_EULER, chance=0.95),
    ),
    _function(
        "TwoQubitBasisDecomposer",
        f"TwoQubitBasisDecomposer({{gate}}, {{}})({_MATRIX})",
        _TWO,
        contract=EXACT.allowing(TWO_QUBIT_SYNTHESIS),
        share=1,
        gate=_gates("CXGate()", "CZGate()", "ECRGate()", "iSwapGate()", "RXXGate(pi / 2)", "CHGate()", "DCXGate()"),
        euler_basis=Option(_EULER, chance=0.8),
        pulse_optimize=OFF,
    ),
    _function(
        "TwoQubitWeylDecomposition",
        f"TwoQubitWeylDecomposition({_MATRIX}).circuit({{}})",
        _TWO,
        contract=EXACT.allowing(WEYL_FIDELITY),
        share=0.6,
        euler_basis=Option(_EULER),
        simplify=Option((True,)),
    ),
    _function(
        "TwoQubitControlledUDecomposer",
        f"TwoQubitControlledUDecomposer({{gate}}, {{}})({_MATRIX})",
        _TWO,
        contract=EXACT.allowing(TWO_QUBIT_SYNTHESIS),
        share=0.6,
        gate=_gates("RXXGate", "RZZGate", "RYYGate", "RZXGate", "CPhaseGate", "CRXGate", "CRYGate", "CRZGate"),
        euler_basis=Option(_EULER, since="2.0"),
    ),
    _function(
        "XXDecomposer",
        f"XXDecomposer({{}})({_MATRIX}, approximate=False)",
        _TWO,
        contract=EXACT.allowing(TWO_QUBIT_SYNTHESIS),
        euler_basis=Option(("U", "ZSX", "ZYZ")),
    ),
    _function(
        "qs_decomposition",
        f"qs_decomposition({_MATRIX}, {{}})",
        range(2, 5),
        contract=EXACT.allowing(TWO_QUBIT_SYNTHESIS),
        share=0.8,
        opt_a1=Option((True, False)),
        opt_a2=Option((True, False)),
    ),
    _function("Isometry", f"Isometry({_MATRIX}, 0, 0).definition", range(1, 4), contract=EXACT.allowing(ISOMETRY)),
    _gridsynth(_function("gridsynth_unitary", f"gridsynth_unitary({_MATRIX}, {{epsilon}})", _ONE, epsilon=_EPSILON)),
    _gridsynth(_function("gridsynth_rz", f"gridsynth_rz({_ANGLE}, {{epsilon}})", _ONE, ["rz"], epsilon=_EPSILON), "rz"),
    _gridsynth(unitary_plugin("gridsynth", _ONE, "'epsilon': {epsilon}", epsilon=_EPSILON)),
    unitary_plugin("clifford", range(1, 4), "'max_qubits': {widest}", CLIFFORD, widest=Option((3, 2), keyword=False)),
    replace(
        unitary_plugin("sk", _ONE, "'recursion_degree': 4"),
        contract=EXACT.allowing(SOLOVAY_KITAEV),
        conditions=[lambda use: use.compiler.since("2.1")],  # earlier, its table takes many seconds to make
        max_size=8,
    ),
    *(
        _function(name, f"{name}(Clifford(run))", widths, CLIFFORD, UP_TO_PHASE, share=0.15)
        for name, widths in (
            ("synth_clifford_full", _ANY),
            ("synth_clifford_ag", _ANY),
            ("synth_clifford_bm", range(1, 4)),
            ("synth_clifford_greedy", _ANY),
            ("synth_clifford_layers", _ANY),
            ("synth_clifford_depth_lnn", _ANY),
        )
    ),
    *(
        _function(name, f"{name}(CNOTDihedral(run))", widths, _DIHEDRAL, UP_TO_PHASE, share=0.15)
        for name, widths in (
            ("synth_cnotdihedral_full", range(1, 6)),
            ("synth_cnotdihedral_general", range(1, 6)),
            ("synth_cnotdihedral_two_qubits", range(1, 3)),
        )
    ),
    _function(
        "synth_cnot_count_full_pmh",
        f"synth_cnot_count_full_pmh({_LINEAR}, {{}})",
        _ANY,
        ("cx", "swap"),
        share=0.15,
        section_size=Option((1, 2)),
    ),
    _function("synth_cnot_depth_line_kms", f"synth_cnot_depth_line_kms({_LINEAR})", _ANY, ("cx", "swap"), share=0.15),
    *(
        _function(name, f"{name}(LinearFunction(run).permutation_pattern())", _ANY, ("swap",), share=0.1)
        for name in ("synth_permutation_basic", "synth_permutation_acg", "synth_permutation_depth_lnn_kms")
    ),
)
